// The rows of each kind of joint.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Adds the links of the model's joint with that id, which holds as the bodies stand now.
void add_joint(WorldState& world, Index source);

} // namespace carom::detail
