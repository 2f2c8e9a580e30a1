// The ball engine's state, for checkpoints. A change here needs a new number in io/checkpoint/layouts.hpp.
#pragma once

#include "dynamics/balls/ball_world.hpp"

namespace carom::detail {

/// To load, the world has been made from its model. Loading throws InputError unless it can be run on from.
void persist_world(Archive& archive, BallWorld& world);
void load_world_of_first_layout(Archive& archive, BallWorld& world);

} // namespace carom::detail
