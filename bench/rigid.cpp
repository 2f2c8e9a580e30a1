#include "benchmarks.hpp"
#include "peer_command.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>

#include <cmath>
#include <random>

namespace carom::bench {
namespace {

double seconds_to_run(const Scene& scene, double duration) {
  return seconds_a_call([&] { World(scene).advance_to(duration); });
}

void beside_peer(std::string_view label, const Scene& scene, double duration, bool with_peer = true) {
  World world(scene);
  const PeerCommand peer("CAROM_PEER_RIGID", world.result(), ".json");
  world.advance_to(duration);
  const Result result = world.result();
  const auto ours = [&] { return seconds_to_run(scene, duration); };
  fmt::print("| {} | {} | ", label, duration);
  const double change = result.after.energy / result.before.energy - 1;
  if (!peer.is_set() || !with_peer) {
    fmt::print("{:.3g} | not run | | {:.2g} | |\n", duration / median({ours(), ours(), ours()}), change);
    return;
  }
  double their_change = 0;
  const auto theirs = [&] {
    const auto [seconds, change_of_energy] = peer.numbers<2>(fmt::format("{}", duration));
    their_change = change_of_energy;
    return seconds;
  };
  const Contest contest = take_turns(ours, theirs, 3);
  fmt::print("{:.3g} | {:.3g} | {:.0f} ({:.0f} to {:.0f}) | {:.2g} | {:.2g} |\n", duration / contest.ours,
             duration / contest.theirs, contest.ratio, contest.worst, contest.best, change, their_change);
}

/// Boxes with sides from 0.6 to 1, at any angle, on a grid of pitch 1.5.
std::vector<Body> loose_boxes(int count, int columns) {
  std::mt19937 bits(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same scene every time
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(bits()) * 0x1p-32;
  };
  std::vector<Body> boxes;
  for (int i = 0; i < count; ++i) {
    const int row = i / columns;
    boxes.push_back({.shape = Shape::box({uniform(0.6, 1), uniform(0.6, 1)}),
                     .position = {0.75 + 1.5 * (i % columns), 0.75 + 1.5 * row},
                     .velocity = {uniform(-1, 1), uniform(-1, 1)},
                     .angle = uniform(-3, 3)});
  }
  return boxes;
}

/// Microseconds for each collision, once the start is over.
double collision_cost(const Scene& scene) {
  constexpr std::uint64_t collisions = 50'000;
  constexpr double endless = std::numeric_limits<double>::infinity();
  World world(scene);
  world.advance_to(2);
  const std::uint64_t before = world.collisions();
  const double start = cpu_seconds();
  world.advance_to(endless, before + collisions);
  return 1e6 * (cpu_seconds() - start) / static_cast<double>(world.collisions() - before);
}

/// The tumbling example, with boxes at rest on a shelf outside its room.
Scene tumbling_beside(int count) {
  Scene scene = parse_scene(example("tumbling").text);
  scene.domain.reset();
  const auto add_slab = [&](const Vector& size, const Vector& position) {
    scene.bodies.push_back({.shape = Shape::box(size), .position = position, .fixed = true});
  };
  for (const double side : {-1.0, 1.0}) {
    add_slab({14, 1}, {6, 3.5 + 4 * side});
    add_slab({1, 7}, {6 + 6.5 * side, 3.5});
  }
  add_slab({2.0 * count, 1}, {100.0 + count, -0.5});
  for (int i = 0; i < count; ++i)
    scene.bodies.push_back({.shape = Shape::box({1, 1}), .position = {101.0 + 2 * i, 0.5}});
  return scene;
}

Scene gas_of_boxes(int count) {
  const int columns = static_cast<int>(std::lround(std::sqrt(count)));
  return {.domain = Domain{{}, {1.5 * columns, 1.5 * columns}, {true, true}}, .bodies = loose_boxes(count, columns)};
}

} // namespace

void rigid() {
  fmt::print(
      "\nSimulated seconds a CPU second, with set-up, and the relative change in energy. CAROM_PEER_RIGID names the "
      "peer.\n\n"
      "| Scene | Seconds | Carom | Peer | Ratio | Carom's energy | Peer's energy |\n|---|---|---|---|---|---|---|\n");
  Scene table = parse_scene(example("break-on-a-table").text);
  table.restitution = 1;
  if (table.domain) table.domain->surface = {};
  beside_peer("Elastic break", table, 10);
  beside_peer("Hanging cradle", parse_scene(example("hanging-cradle").text), 60);
  beside_peer("Pile of 50", parse_scene(example("pile").text), 2);
  // The peer slows too much once the blocks lie on each other.
  beside_peer("Pile of 50, until it settles", parse_scene(example("pile").text), 10, false);
}

void far_bodies() {
  fmt::print("\nMicroseconds a collision.\n\n| The other bodies | 100 | 10,000 | Ratio |\n|---|---|---|---|\n");
  for (const auto& [label, make] :
       {std::pair("At rest, far away", &tumbling_beside), std::pair("All in one gas of boxes", &gas_of_boxes)}) {
    const Scene few = make(100);
    const Scene many = make(10'000);
    const Contest contest = take_turns([&] { return collision_cost(few); }, [&] { return collision_cost(many); }, 3);
    fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} ({:.2f} to {:.2f}) |\n", label, contest.ours, contest.theirs,
               contest.ratio, contest.worst, contest.best);
  }
}

} // namespace carom::bench
