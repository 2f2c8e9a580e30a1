// Making and unmaking a world's bodies and their colliders.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Makes the model's body of that id, in this state and in free flight. It has no pairs or events yet.
void make_body(WorldState& world, Index id, const BodyState& state);
/// Makes the body's colliders anew from this one on, where there must be room.
void make_colliders_at(WorldState& world, Index body, Index first);
/// They must have no pairs, and be out of the tree.
void free_colliders(WorldState& world, Index body);
/// Its joints, ropes and springs act no more.
void cut_links(WorldState& world, Index body);

} // namespace carom::detail
