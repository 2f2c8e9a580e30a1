// What joints, ropes and springs share. Each is one or more constraints in the world's `links`.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// A constraint between two points in space, with no measure yet. Its ends are ids, or the ground. `source` is the id
/// of its joint or spring.
Constraint link_between(WorldState& world, std::size_t from, std::size_t to, const std::array<Vector, 2>& points,
                        Index source);
/// Adds a link that measures the offset of its points along a direction, which its a carries.
void add_along(WorldState& world, Constraint constraint, const Vector& direction);
/// Once all have been added: gives them their sizes, and lists them with their bodies.
void attach_links(WorldState& world);

} // namespace carom::detail
