// What an edit and a frame cost, and what threads gain.
#include "benchmarks.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>
#include <fmt/format.h>

#include <chrono>
#include <numeric>

namespace carom::bench {
namespace {

double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Scene cubes_on_a_floor() {
  Scene scene;
  scene.dimension = 3;
  scene.gravity = {0, -10, 0};
  scene.friction = 0.5;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column)
      scene.bodies.push_back({.shape = Shape::box({1, 1, 1}), .position = {2.0 * column, 0.5, 2.0 * row}});
  }
  scene.bodies.push_back({.shape = Shape::plane({0, 1, 0})});
  return scene;
}

/// Each round takes a body out and puts it back, so there is always room. The means include the first round, in which
/// the world makes its lists.
void time_edits(std::string_view label, Scene scene, const Shape& shape, bool fixed) {
  constexpr int rounds = 500;
  World world(std::move(scene));
  std::array<double, 4> seconds{};
  for (int round = 0; round < rounds; ++round) {
    world.advance_to(0.01 + 1e-5 * round);
    const std::size_t body = round * 7919 % 9000;
    BodyState state = world.state(body);
    if (fixed) state.velocity = {};
    std::size_t added = 0;
    const double removal = wall_seconds([&] { world.remove_body(body); });
    seconds[0] += wall_seconds([&] {
      added = world.add_body({.shape = shape, .position = state.position, .velocity = state.velocity, .fixed = fixed});
    });
    state.position.y += 1e-7;
    seconds[2] += wall_seconds([&] { world.set_state(added, state); });
    seconds[3] += wall_seconds([&] { world.set_velocity(added, {0.1, 0}); });
    seconds[1] += fixed ? wall_seconds([&] { world.remove_body(added); }) : removal;
  }
  fmt::print("| {} |", label);
  for (const double total : seconds) fmt::print(" {:.1f} |", 1e6 * total / rounds);
  fmt::print("\n");
}

/// Bins of disks and boxes that are far apart on one floor.
Scene separate_heaps() {
  Scene scene;
  scene.restitution = 0.2;
  scene.gravity = {0, -10};
  scene.friction = 0.5;
  scene.bodies.push_back({.shape = Shape::plane({0, 1})});
  for (int heap = 0; heap < 16; ++heap) {
    const double left = 40.0 * heap;
    for (const double x : {left - 1.5, left + 9.5})
      scene.bodies.push_back({.shape = Shape::box({1, 12}), .position = {x, 6}, .fixed = true});
    for (int row = 0; row < 8; ++row) {
      for (int column = 0; column < 6; ++column) {
        const double nudge = 0.05 * ((7 * column + 3 * row + heap) % 5);
        scene.bodies.push_back(
            {.shape = (row + column) % 2 == 0 ? Shape::ball(0.4 + nudge / 2) : Shape::box({0.9, 0.8}),
             .position = {left + 1.5 * column + nudge, 1 + 1.4 * row},
             .angle = 6 * nudge + 0.01 * heap});
      }
    }
  }
  return scene;
}

/// Balls of diameter 0.8 to 1, on a loose lattice over a bin. The lowest are `drop` above its floor.
Scene balls_over_a_bin(int dimension, int across, int count, double drop) {
  constexpr double pitch = 1.3;
  const double width = pitch * (across + 0.5);
  Scene scene{.dimension = dimension, .restitution = 0.2, .gravity = {0, -10}};
  scene.friction = 0.5;
  scene.domain = Domain{{}, {width, 1e3, dimension == 3 ? width : 0}};
  const int layer = dimension == 3 ? across * across : across;
  for (int k = 0; k < count; ++k) {
    const std::div_t level = std::div(k, layer);
    const std::div_t cell = std::div(level.rem, across);
    const Vector nudge{0.01 * (k * 7 % 23), 0, 0.01 * (k * 11 % 19)};
    Vector place = Vector{cell.rem + 0.5, level.quot + 0.5, cell.quot + 0.5} * pitch + nudge + Vector{0, drop};
    if (dimension == 2) place.z = 0;
    scene.bodies.push_back({.shape = Shape::ball(0.4 + 0.1 * (k * 37 % 101) / 100), .position = place});
  }
  return scene;
}

void time_threads(std::string_view label, const Scene& scene, double duration) {
  const auto seconds_on = [&](int count) {
    World world(scene);
    world.set_threads(count);
    return wall_seconds([&] { world.advance_to(duration); });
  };
  const Contest contest = take_turns([&] { return seconds_on(2); }, [&] { return seconds_on(1); }, 3);
  fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} ({:.2f} to {:.2f}) |\n", label, contest.theirs, contest.ours,
             contest.ratio, contest.worst, contest.best);
}

} // namespace

void edits() {
  fmt::print("\nMicroseconds an edit.\n\n| World | Add | Remove | Place | Re-aim |\n|---|---|---|---|---|\n");
  for (const bool fixed : {false, true}) {
    const char* body = fixed ? "a fixed body" : "one of them";
    time_edits(fmt::format("10,000 cubes on a floor, {}", body), cubes_on_a_floor(), Shape::box({1, 1, 1}), fixed);
    for (const int dimension : {2, 3}) {
      for (const double packing : {0.1, 0.45}) {
        Scene gas;
        gas.dimension = dimension;
        gas.gas = Gas{100'000, packing};
        time_edits(fmt::format("A gas of 100,000 at {} in {}D, {}", packing, dimension, body), gas, Shape::ball(0.5),
                   fixed);
      }
    }
  }
}

void threads() {
  fmt::print("\nSeconds by the wall clock.\n\n| Scene | One thread | Two | Ratio |\n|---|---|---|---|\n");
  time_threads("Sixteen heaps", separate_heaps(), 4);
  time_threads("5,000 disks", balls_over_a_bin(2, 100, 5000, 0), 4);
  time_threads("10,000 spheres", balls_over_a_bin(3, 22, 10'000, 0), 3);
}

void paddle() {
  constexpr int frames = 600;
  constexpr double frame_time = 1.0 / 60;
  fmt::print("\nCPU milliseconds a frame.\n\n| Balls | Mean | Worst | Frames over 16 |\n|---|---|---|---|\n");
  for (const bool flat : {true, false}) {
    Scene scene = flat ? balls_over_a_bin(2, 32, 1000, 12) : balls_over_a_bin(3, 10, 1000, 3);
    scene.accuracy = 1e-2;
    scene.bodies.push_back(
        flat ? Body{.shape = Shape::box({9, 0.6}), .position = {21, 7}, .spin = {0, 0, 2}, .fixed = true}
             : Body{.shape = Shape::box({8, 2, 0.6}), .position = {6.8, 1.05, 6.8}, .spin = {0, 2, 0}, .fixed = true});
    World world(scene);
    std::vector<BodyState> states(scene.bodies.size());
    std::vector<double> times;
    for (int frame = 1; frame <= frames; ++frame) {
      const double start = cpu_seconds();
      world.advance_to(frame * frame_time);
      for (std::size_t body = 0; body < states.size(); ++body) states[body] = world.state(body);
      times.push_back(1e3 * (cpu_seconds() - start));
    }
    fmt::print("| 1,000 {} | {:.1f} | {:.1f} | {} |\n", flat ? "disks" : "spheres",
               std::accumulate(times.begin(), times.end(), 0.0) / frames, *std::max_element(times.begin(), times.end()),
               std::count_if(times.begin(), times.end(), [](double time) { return time > 16; }));
  }
}

void touching_pairs() {
  Scene scene;
  for (int pair = 0; pair < 5000; ++pair) {
    const std::div_t place = std::div(pair, 70);
    scene.bodies.push_back(
        {.shape = Shape::ball(0.5), .position = {3.0 * place.rem, 2.0 * place.quot}, .velocity = {1, 0}});
    scene.bodies.push_back({.shape = Shape::ball(0.5), .position = {3.0 * place.rem + 1, 2.0 * place.quot}});
  }
  fmt::print("\nSeconds to resolve 10,000 balls in touching pairs: {:.5f}\n",
             seconds_a_call([&] { resolve(scene); }, 0.3));
}

} // namespace carom::bench
