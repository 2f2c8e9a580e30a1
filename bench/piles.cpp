#include "benchmarks.hpp"
#include "peer_command.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>

#include <filesystem>

namespace carom::bench {
namespace {

constexpr double pile_duration = 8;

double seconds_to_settle(Scene scene, double accuracy) {
  scene.accuracy = accuracy;
  const double start = cpu_seconds();
  World world(std::move(scene));
  world.advance_to(pile_duration);
  return cpu_seconds() - start;
}

void compare_on_pile(const std::filesystem::path& file) {
  const Scene scene = read_scene(file);
  const PeerCommand peer("CAROM_PEER_PILE", World(scene).result(), ".json");
  const auto theirs = [&] { return peer.is_set() ? peer.numbers<1>(fmt::format("{}", pile_duration))[0] : 0.0; };
  const int turns = scene.bodies.size() > 1500 ? 1 : 3;
  fmt::print("| {} |", file.stem().string());
  for (const double accuracy : {1e-9, 1e-2}) {
    const Contest contest = take_turns([&] { return seconds_to_settle(scene, accuracy); }, theirs, turns);
    if (peer.is_set()) {
      fmt::print(" {:.3g} | {:.3g} | {:.2g} ({:.2g} to {:.2g}) |", contest.ours, contest.theirs, 1 / contest.ratio,
                 1 / contest.best, 1 / contest.worst);
    } else {
      fmt::print(" {:.3g} | not run | |", contest.ours);
    }
  }
  fmt::print("\n");
}

} // namespace

void piles() {
  fmt::print("\nCPU seconds to time {}, for each scene in the folder CAROM_PILES. CAROM_PEER_PILE names the peer.\n\n"
             "| Scene | Carom | Peer | Times as long | At accuracy 1e-2 | Peer | Times as long |\n"
             "|---|---|---|---|---|---|---|\n",
             pile_duration);
  const char* folder = std::getenv("CAROM_PILES"); // NOLINT(concurrency-mt-unsafe): only read
  if (folder == nullptr) return;
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::sort(files.begin(), files.end());
  for (const std::filesystem::path& file : files) compare_on_pile(file);
}

} // namespace carom::bench
