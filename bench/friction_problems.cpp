#include "benchmarks.hpp"
#include "siconos.hpp"
#include "timing.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace carom::bench {
namespace {

constexpr double wanted_error = 1e-8;

/// Reads a problem in the text form of Siconos Numerics.
class ProblemFile {
public:
  explicit ProblemFile(const std::filesystem::path& path) : in_(path), name_(path.string()) {
    problem.dimension = next<int>();
    const auto contacts = next<std::size_t>();
    const int storage = next<int>();
    const auto size = next<std::size_t>();
    problem.response = Matrix::zero(size, next<std::size_t>());
    in_blocks = storage == 1;
    if (in_blocks) {
      read_blocks();
    } else {
      list<std::size_t>(2);
      read_block(0, 0, size);
    }
    problem.free_speed = list<double>(size);
    problem.friction = list<double>(contacts);
  }

  FrictionProblem problem;
  bool in_blocks = false;

private:
  template <class Value> Value next() {
    Value value{};
    if (!(in_ >> value)) throw InputError(name_ + " is not a frictional contact problem.");
    return value;
  }

  template <class Value> std::vector<Value> list(std::size_t count) {
    std::vector<Value> values(count);
    for (Value& value : values) value = next<Value>();
    return values;
  }

  void read_block(std::size_t top, std::size_t left, std::size_t side) {
    for (std::size_t k = 0; k < side * side; ++k) {
      const auto value = next<double>();
      if (value != 0) problem.response.entries.push_back({top + k % side, left + k / side, value});
    }
  }

  void read_blocks() {
    const auto side = static_cast<std::size_t>(problem.dimension);
    const auto counts = list<std::size_t>(3);
    list<std::size_t>(counts[1] + counts[2]);
    const auto lengths = list<std::size_t>(2);
    const auto starts = list<std::size_t>(lengths[0]);
    const auto columns = list<std::size_t>(lengths[1]);
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
      for (std::size_t block = starts[row]; block < starts[row + 1]; ++block) {
        next<std::size_t>();
        read_block(row * side, columns.at(block) * side, side);
      }
    }
  }

  std::ifstream in_;
  std::string name_;
};

/// Siconos' measure: |r - P(r - u - μ |u_t| n)| / |q|, where P projects on to the cones.
double siconos_error(const FrictionProblem& problem, const std::vector<double>& impulse) {
  std::vector<double> speed = problem.free_speed;
  for (const auto& [row, column, value] : problem.response.entries) speed[row] += value * impulse[column];
  const auto side = static_cast<std::size_t>(problem.dimension);
  double error = 0;
  double scale = 0;
  for (std::size_t i = 0; i < problem.friction.size(); ++i) {
    const double mu = problem.friction[i];
    std::array<double, 3> u{};
    std::array<double, 3> z{};
    std::copy_n(&speed[i * side], side, u.begin());
    u[0] += mu * std::hypot(u[1], u[2]);
    for (std::size_t k = 0; k < side; ++k) z[k] = impulse[i * side + k] - u[k];
    const double across = std::hypot(z[1], z[2]);
    if (mu * across <= -z[0]) {
      z = {};
    } else if (across > mu * z[0]) {
      const double normal = (z[0] + mu * across) / (1 + mu * mu);
      z = {normal, z[1] * mu * normal / across, z[2] * mu * normal / across};
    }
    for (std::size_t k = 0; k < side; ++k) {
      error = std::hypot(error, impulse[i * side + k] - z[k]);
      scale = std::hypot(scale, problem.free_speed[i * side + k]);
    }
  }
  return scale > 0 ? error / scale : error;
}

void measure_problem(const std::filesystem::path& path) {
  const ProblemFile file(path);
  const FrictionProblem& problem = file.problem;
  // Carom's own residual has no units. Its tolerance is tightened until Siconos' measure is met too.
  FrictionOptions options{wanted_error};
  FrictionSolution solution = solve_friction(problem, options);
  while (solution.converged && siconos_error(problem, solution.impulse) > wanted_error && options.tolerance > 1e-14) {
    options.tolerance /= 10;
    solution = solve_friction(problem, options);
  }
  fmt::print("{:<36} {:>8} {:>9.1e} {:>9.1e}", path.stem().string(), problem.friction.size(), solution.residual,
             siconos_error(problem, solution.impulse));
  const auto ours = [&] { return seconds_a_call([&] { solve_friction(problem, options); }, 0.02); };
  const std::optional<PeerSolver> peer = siconos_friction_solver(problem, file.in_blocks, wanted_error);
  if (!peer) {
    fmt::print(" {:>10.1f}   no Siconos in this build\n", 1e6 * ours());
    return;
  }
  std::vector<double> impulse;
  const Contest contest = take_turns(ours, [&] { return seconds_a_call([&] { impulse = peer->solve(); }, 0.02); });
  // Its own test for stopping rounds differently, so it is given a little grace.
  const double error = siconos_error(problem, impulse);
  fmt::print(" {:>10.1f} {:>10.1f} {:>9.1e} {:>7.2f} ({:.2f} to {:.2f}){}\n", 1e6 * contest.ours, 1e6 * contest.theirs,
             error, contest.ratio, contest.worst, contest.best,
             error <= 1.1 * wanted_error ? "" : "  Siconos fell short");
}

} // namespace

void friction_problems() {
  fmt::print("\nFrictional contact problems, to an error of {:.0e} by Siconos' measure\n", wanted_error);
  const char* folder = std::getenv("CAROM_CONTACT_PROBLEMS"); // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) {
    fmt::print("Skipped: CAROM_CONTACT_PROBLEMS names no folder of them.\n");
    return;
  }
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".dat") paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  fmt::print("{:<36} {:>8} {:>9} {:>9} {:>10} {:>10} {:>9} {:>7}\n", "problem", "contacts", "residual", "error",
             "Carom µs", "Siconos µs", "its error", "ratio");
  for (const std::filesystem::path& path : paths) measure_problem(path);
}

} // namespace carom::bench
