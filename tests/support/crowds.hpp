// Seeded scenes whose impacts come thick enough to be stepped, in 2D and 3D. A grain is about one unit wide.
#pragma once

#include <carom/scene.hpp>

namespace carom::test {

/// Grains in a free box that spins and drifts, at times with joints and springs among them.
Scene free_drum(std::uint64_t seed);
/// Elastic grains without friction, which lie all but in touch in a bin under gravity.
Scene elastic_bed(std::uint64_t seed);
/// Grains in a box that swings, or on a plate on a spring. That is the first body, and is far
/// too heavy to feel them.
Scene heavy_among_grains(std::uint64_t seed);
/// Inelastic balls without friction that fall into a bin, whose floor may shake. Each `sample` starts them a little
/// differently.
Scene poured_grains(std::uint64_t seed, std::uint64_t sample);

} // namespace carom::test
