// Fixed bodies that stop where they would crush something, such as a game's paddle.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

#include <functional>

namespace carom::detail {

/// Whether the contact is a blow from such a body on one that rattles ever faster in a closing gap. That would gain
/// speed without bound before it was pinched, so it is to be pushed along instead.
bool squeezes(WorldState& world, const Constraint& contact, const JacobianRow& row);
/// Whether it is a blow from such a body that would shoot the other out of a narrow wedge. `velocity_after(slot)` is
/// the answer of the impact, which the bodies have not yet taken.
bool shoots_out(WorldState& world, const std::vector<Index>& group, const Constraint& contact,
                const std::function<Vector(Index)>& velocity_after);
/// For each contact that takes an impulse, while its bodies still approach.
void note_blow(WorldState& world, const Constraint& contact, const JacobianRow& row);

/// Those that move, and are joined to or in touch with the jammed bodies, or with what these touch in turn.
std::vector<Index> yielding_bodies_at(WorldState& world, const std::vector<Index>& jammed);

} // namespace carom::detail
