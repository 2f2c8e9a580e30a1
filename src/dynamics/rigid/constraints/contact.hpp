// The constraints of contacts, from the features that meet.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

Constraint contact_at(const WorldState& world, Index pair_index, const Feature& feature);
/// For corners that meet with no feature to give the normal, which runs from a to b.
Constraint passing_contact(WorldState& world, Index pair_index, const Vector& point, const Vector& normal, double gap);
/// Replaces `fences` with those of a contact.
void fences_of(const WorldState& world, const Constraint& constraint, std::vector<Fence>& fences);

} // namespace carom::detail
