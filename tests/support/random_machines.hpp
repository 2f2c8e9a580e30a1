// Random worlds with the parts that games and robots use.
#pragma once

#include "support/random_worlds.hpp"

namespace carom::test {

/// A yard in 2D or 3D with some of each: cylinders, a mesh, motors, limits, drag, sensors, a belt, a paddle that
/// yields, and bodies that pass through each other.
Scene random_machine(std::uint64_t seed);

/// A square about the origin, of twice `cuts`² triangles. Its y is `height(x, z)`.
TriangleMesh terrain(std::uint32_t cuts, double side, const std::function<double(double, double)>& height);

} // namespace carom::test
