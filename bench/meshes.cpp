#include "benchmarks.hpp"
#include "timing.hpp"

#include <carom/carom.hpp>
#include <fmt/format.h>

#include <cmath>

namespace carom::bench {
namespace {

/// Hills of this height, on a square of side 10.
TriangleMesh hills(std::uint32_t cuts, double height) {
  std::vector<Vector> vertices;
  std::vector<TriangleMesh::Triangle> triangles;
  for (std::uint32_t vertex = 0; vertex < (cuts + 1) * (cuts + 1); ++vertex) {
    const std::uint32_t row = vertex / (cuts + 1);
    const std::uint32_t column = vertex % (cuts + 1);
    const double x = 10.0 * row / cuts - 5;
    const double y = 10.0 * column / cuts - 5;
    vertices.push_back({x, y, height * std::sin(x) * std::cos(y)});
    if (row == cuts || column == cuts) continue;
    triangles.insert(triangles.end(),
                     {{vertex, vertex + 1, vertex + cuts + 2}, {vertex, vertex + cuts + 2, vertex + cuts + 1}});
  }
  return {vertices, triangles};
}

/// Each call gives the seconds for one impact.
std::function<double()> bouncing(const Shape& shape, const TriangleMesh& ground) {
  const Body body{.shape = shape, .position = {0.3, 0.2, 2}, .velocity = {1, 0.3, 0}, .spin = {1, 2, 3}};
  World world({.dimension = 3,
               .gravity = {0, 0, -10},
               .domain = Domain{{-4, -4, -9}, {4, 4, 99}},
               .bodies = {body, {.shape = Shape::mesh(ground), .fixed = true}}});
  return [world]() mutable {
    const double start = cpu_seconds();
    world.advance_to(1e9, world.collisions() + 1000);
    return (cpu_seconds() - start) / 1000;
  };
}

} // namespace

void meshes() {
  fmt::print("\n| Microseconds an impact | 968 triangles | 100,352 | Ratio |\n|---|--:|--:|--:|\n");
  for (const double height : {0.0, 0.2}) {
    const TriangleMesh coarse = hills(22, height);
    const TriangleMesh fine = hills(224, height);
    for (const Shape& shape : {Shape::ball(0.3), Shape::box({0.5, 0.5, 0.5})}) {
      const Contest contest = take_turns(bouncing(shape, coarse), bouncing(shape, fine));
      fmt::print("| A {} on {} | {:.0f} | {:.0f} | {:.1f} |\n", shape.kind == ShapeKind::ball ? "ball" : "box",
                 height == 0 ? "a floor" : "hills", 1e6 * contest.ours, 1e6 * contest.theirs, contest.ratio);
    }
  }
}

} // namespace carom::bench
