#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Adds the low stop and then the high one of the joint whose first link this is. They count from the present pose.
void add_limits(WorldState& world, Index first, const std::array<double, 2>& limits);
/// Sets the limit that this stop stands for, as it counts from these poses of its bodies.
void describe_limit(const WorldState& world, const Constraint& stop, const Motion& a, const Motion& b,
                    std::array<double, 2>& limits);

/// A pose in 3D does not show whole turns. This is the turn, forwards or back, that puts a hinge between its stops
/// if the nearest angle is not, and otherwise zero. The stop may be either of its two.
double missing_turn(const WorldState& world, const Constraint& stop, const Motion& a, const Motion& b);
/// Adds those to the hinges of a body that has been placed.
void add_missing_turns(WorldState& world, Index body);

} // namespace carom::detail
