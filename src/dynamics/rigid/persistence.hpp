// The rigid engine's state, for checkpoints. A change here needs a new number in io/checkpoint/layouts.hpp.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// To load, the world has been filled from its model. Loading throws InputError unless it can be run on from.
void persist_world(Archive& archive, WorldState& world);

} // namespace carom::detail
