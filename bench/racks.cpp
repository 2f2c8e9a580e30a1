#include "benchmarks.hpp"
#include "siconos.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdio>

namespace carom::bench {
namespace {

/// The `break` example, with more rows.
Scene rack(int rows, Law law, double restitution) {
  Scene scene = parse_scene(example("break").text);
  scene.options.law = law;
  scene.restitution = restitution;
  scene.bodies.resize(1);
  for (int row = 0; row < rows; ++row) {
    for (int place = 0; place <= row; ++place) {
      scene.bodies.push_back({.shape = Shape::ball(0.5), .position = {row * std::sqrt(0.75), place - row / 2.0}});
    }
  }
  return scene;
}

/// A rack as each side wants it: bodies and contacts for Carom, and the finished W and q for the peer.
struct RackProblem {
  std::vector<RigidBody> bodies;
  std::vector<Contact> contacts;
  Matrix response;
  std::vector<double> slack;

  explicit RackProblem(int rows) {
    const Scene scene = rack(rows, Law::simultaneous, 1);
    for (const Body& body : scene.bodies) bodies.push_back({body.position, body.velocity});
    for (const ContactResult& found : resolve(scene).contacts) {
      contacts.push_back({found.a, found.b, found.point, found.normal});
      slack.push_back(2 * found.before);
    }
    response = Matrix::zero(contacts.size(), contacts.size());
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      for (std::size_t j = 0; j < contacts.size(); ++j) {
        const Contact& p = contacts[i];
        const Contact& q = contacts[j];
        const auto same = [](std::size_t a, std::size_t b) { return a == b ? 1 : 0; };
        const int shared = same(p.a, q.a) + same(p.b, q.b) - same(p.a, q.b) - same(p.b, q.a);
        if (shared != 0) response.entries.push_back({i, j, shared * dot(p.normal, q.normal)});
      }
    }
  }

  bool is_solved_by(const std::vector<double>& impulse) const {
    std::vector<double> speed = slack;
    for (const auto& [row, column, value] : response.entries) speed[row] += value * impulse[column];
    for (std::size_t i = 0; i < speed.size(); ++i) {
      if (!(std::abs(std::min(speed[i], impulse[i])) <= 1e-7)) return false;
    }
    return true;
  }
};

/// Calls `work` in a child process, which may crash or overrun, and returns its two numbers or zeros.
std::array<double, 2> in_child(unsigned most_seconds, const std::function<std::array<double, 2>()>& work) {
  std::array<int, 2> ends{};
  std::array<double, 2> answer{};
  static_cast<void>(std::fflush(stdout));
  if (pipe(ends.data()) != 0) throw Error("no pipe could be made.");
  const pid_t child = fork();
  if (child == 0) {
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    alarm(most_seconds);
    answer = work();
    _exit(write(ends[1], answer.data(), sizeof answer) > 0 ? 0 : 1);
  }
  close(ends[1]);
  if (read(ends[0], answer.data(), sizeof answer) != sizeof answer) answer = {};
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return answer;
}

const PeerSolver* fastest_that_converges(const std::vector<PeerSolver>& solvers, const RackProblem& problem) {
  const PeerSolver* fastest = nullptr;
  double least = 2;
  for (const PeerSolver& solver : solvers) {
    const double seconds = in_child(static_cast<unsigned>(2 * least) + 1, [&] {
      std::vector<double> impulse;
      const double taken = seconds_a_call([&] { impulse = solver.solve(); }, 0.05);
      return std::array{problem.is_solved_by(impulse) ? taken : 0, 0.0};
    })[0];
    if (seconds == 0 || seconds >= least) continue;
    fastest = &solver;
    least = seconds;
  }
  return fastest;
}

void measure_rack(int rows, bool sparse) {
  const RackProblem problem(rows);
  const auto solve = [&] { return resolve(problem.bodies, problem.contacts, {Law::simultaneous}).impulse; };
  if (!problem.is_solved_by(solve())) throw Error("Carom's impulses do not solve the peer's problem.");
  const auto ours = [&] { return seconds_a_call(solve); };
  const std::vector<PeerSolver> solvers = siconos_solvers(problem.response, problem.slack, sparse);
  const PeerSolver* peer = fastest_that_converges(solvers, problem);
  fmt::print("| {} | {} | ", problem.contacts.size(), sparse ? "sparse" : "dense");
  if (peer == nullptr) {
    fmt::print("{:.3g} | {} | |\n", 1e3 * ours(), solvers.empty() ? "not installed" : "none converged");
    return;
  }
  const Contest contest = take_turns(ours, [&] { return seconds_a_call(peer->solve); });
  fmt::print("{:.3g} | {:.3g} ({}) | {:.1f} ({:.1f} to {:.1f}) |\n", 1e3 * contest.ours, 1e3 * contest.theirs,
             peer->name, contest.ratio, contest.worst, contest.best);
}

void measure_large_rack(int rows, Law law, double restitution) {
  constexpr unsigned most_seconds = 120;
  const auto [seconds, megabytes] = in_child(most_seconds, [&] {
    const Scene scene = rack(rows, law, restitution);
    const double taken = seconds_a_call([&] { resolve(scene); }, 0);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return std::array{taken, static_cast<double>(usage.ru_maxrss) / 1024};
  });
  fmt::print("| {} | {} | {} | {} |\n", rows * (rows + 1) / 2, law_name(law), restitution,
             seconds == 0 ? fmt::format("over {} | ", most_seconds)
                          : fmt::format("{:.3g} | {:.0f}", seconds, megabytes));
}

void measure_chain(Law law) {
  Scene scene = rack(0, law, 1);
  for (int i = 0; i + 1 < 10'000; ++i) scene.bodies.push_back({.shape = Shape::ball(0.5), .position = {1.0 * i, 0}});
  fmt::print("| {} | {:.3g} |\n", law_name(law), seconds_a_call([&] { resolve(scene); }, 0));
}

} // namespace

void racks() {
  fmt::print("\nMilliseconds for one simultaneous impact, beside the fastest Siconos solver that converges.\n\n"
             "| Contacts | Siconos' storage | Carom | Siconos | Ratio |\n|---|---|---|---|---|\n");
  for (const int rows : {5, 10, 20}) {
    for (const bool sparse : {false, true}) measure_rack(rows, sparse);
  }
}

void chains() {
  fmt::print("\nA chain of 10,000 balls, struck at one end.\n\n| Law | CPU seconds |\n|---|---|\n");
  for (const Law law : {Law::cascade, Law::spring, Law::hertz}) measure_chain(law);
}

void large_racks() {
  fmt::print("\nLarge racks, with the search for contacts.\n\n| Balls | Law | Restitution | CPU seconds | Peak MB "
             "|\n|---|---|---|---|---|\n");
  for (const double restitution : {0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0}) {
    measure_large_rack(100, Law::cascade, restitution);
  }
  measure_large_rack(100, Law::simultaneous, 1);
  measure_large_rack(200, Law::cascade, 0.95);
  for (const double restitution : {0.95, 0.99, 1.0}) measure_large_rack(447, Law::cascade, restitution);
  measure_large_rack(447, Law::simultaneous, 1);
}

} // namespace carom::bench
