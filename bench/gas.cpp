#include "benchmarks.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace carom::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t collisions_a_turn = 2'000'000;

/// Runs `command STATE.xyz WARMUP DURATION`, which prints its collisions and its CPU seconds.
double peer_seconds_a_collision(const std::string& command, const fs::path& state, double duration) {
  const fs::path answer = fs::path(state).replace_extension("txt");
  const std::string line =
      fmt::format("{} '{}' {} {} > '{}'", command, state.string(), duration / 10, duration, answer.string());
  double collisions = 0;
  double seconds = 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): running the user's own command is the point
  if (std::system(line.c_str()) != 0 || !(std::ifstream(answer) >> collisions >> seconds)) {
    throw Error("the peer did not print its collisions and seconds: " + line);
  }
  fs::remove(answer);
  return seconds / collisions;
}

void measure(int dimension, double packing, std::size_t count) {
  World world(Scene{.dimension = dimension, .gas = Gas{.count = count, .packing = packing}});
  world.advance_to(std::numeric_limits<double>::infinity(), 200 * count);
  const double duration = world.time() * collisions_a_turn / static_cast<double>(world.collisions());
  const auto ours = [&] {
    const std::uint64_t before = world.collisions();
    const double start = cpu_seconds();
    world.advance_to(world.time() + duration);
    return (cpu_seconds() - start) / static_cast<double>(world.collisions() - before);
  };
  fmt::print("| {}D | {:.2f} | {} | ", dimension, packing, count);

  const char* peer = std::getenv(dimension == 2 ? "CAROM_PEER_2D" : "CAROM_PEER_3D"); // NOLINT(concurrency-mt-unsafe)
  if (peer == nullptr) {
    fmt::print("{:.2f} | not set | |\n", 1e-6 / median({ours(), ours(), ours()}));
    return;
  }
  const fs::path state = fs::temp_directory_path() / fmt::format("carom-bench-{}.xyz", getpid());
  Output::by_ending(state).finish(world.result());
  const Contest contest = take_turns(ours, [&] { return peer_seconds_a_collision(peer, state, duration); });
  fs::remove(state);
  fmt::print("{:.2f} | {:.2f} | {:.2f} ({:.2f} to {:.2f}) |\n", 1e-6 / contest.ours, 1e-6 / contest.theirs,
             contest.ratio, contest.worst, contest.best);
}

} // namespace

void gas() {
  fmt::print("\nMillion collisions a CPU second. CAROM_PEER_2D and CAROM_PEER_3D name the peers.\n\n"
             "| | Packing | Balls | Carom | Peer | Ratio |\n|---|---|---|---|---|---|\n");
  measure(3, 0.49, 4'000);
  measure(3, 0.49, 32'000);
  measure(2, 0.70, 4'096);
  measure(2, 0.70, 65'536);
}

} // namespace carom::bench
