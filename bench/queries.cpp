#include "benchmarks.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>
#include <fmt/format.h>

namespace carom::bench {
namespace {

/// From the places of some bodies, along the velocities of others.
void ray_row(std::string_view name, const Scene& scene) {
  World world(scene);
  world.advance_to(0.1);
  const std::vector<Body> bodies = world.result().scene.bodies;
  std::size_t ray = 0;
  const auto cast = [&] {
    ray = (ray + 4099) % bodies.size();
    cast_ray(world, bodies[ray].position, bodies[(ray + 7) % bodies.size()].velocity);
  };
  // The time includes that of any index that is built for them.
  const auto microseconds_each = [&](int rays) {
    std::vector<double> turns;
    for (int turn = 0; turn < 9; ++turn) {
      world.advance_to(world.time() + 0.001);
      const double start = cpu_seconds();
      for (int i = 0; i < rays; ++i) cast();
      turns.push_back(1e6 * (cpu_seconds() - start) / rays);
    }
    return median(turns);
  };
  const double many = microseconds_each(30'000);
  fmt::print("| {} | {:.1f} | {:.1f} |\n", name, microseconds_each(1000), many);
}

} // namespace

void rays() {
  fmt::print("\n| 10,000 bodies | Microseconds a ray, of 1,000 at an instant | Of 30,000 |\n|---|---|---|\n");
  for (const int dimension : {2, 3}) {
    for (const bool boxes : {false, true}) {
      Gas gas{.count = 10'000, .packing = 0.1, .periodic = false};
      if (boxes) gas.shape = Shape::box({1, 1, dimension - 2.0});
      Scene scene = World({.dimension = dimension, .gas = gas}).result().scene;
      const std::string name = fmt::format("{} in {}D", boxes ? "Boxes" : "Balls", dimension);
      ray_row(name + ", ball engine", scene);
      scene.springs.push_back({.stiffness = 1e-9, .length = 0});
      ray_row(name + ", rigid engine", scene);
    }
  }
}

} // namespace carom::bench
