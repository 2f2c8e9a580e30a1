// Seeded scenes to be run, and the guarantees that every run must keep.
#pragma once

#include "support/random_scenes.hpp"

#include <carom/world.hpp>

namespace carom::test {

/// Mixed shapes in a walled yard, scattered or in exact stacks, with joints, springs and any restitution.
Scene random_world(std::uint64_t seed);
/// The same in 3D, with y up: balls, capsules, thin rods, boxes, hulls and compounds.
Scene random_world_3d(std::uint64_t seed);

/// As a share of the smaller body's size, by the geometry that `resolve` uses.
double deepest_overlap(const Scene& scene);

/// Runs the scene, looking at it now and then. Returns the first guarantee that it breaks, or nothing.
std::string broken_guarantee(const Scene& scene, double until, int looks = 8);
/// The same, where `advance_to` may stop early and return false.
std::string broken_guarantee(World& world, double until, int looks, const std::function<bool(double)>& advance_to);

} // namespace carom::test
