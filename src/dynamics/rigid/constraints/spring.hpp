#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Adds the links of the model's spring with that id.
void add_spring(WorldState& world, Index source);

} // namespace carom::detail
