// What must hold of a world between events. A state that was loaded is checked for it before it is used.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// The first thing that does not hold, or nothing. It does not look at the tree, or the lists of what is free or
/// stepping.
std::string_view fault_in(const WorldState& world);

} // namespace carom::detail
