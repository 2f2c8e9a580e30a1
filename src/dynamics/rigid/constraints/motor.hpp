#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Adds the box row that drives the joint whose first link this is.
void add_motor(WorldState& world, Index first, const Motor& motor);

} // namespace carom::detail
