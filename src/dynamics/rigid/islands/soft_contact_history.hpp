// Contacts are found afresh at each event, but a soft one's force depends on how deep it has been.
#pragma once

#include "dynamics/rigid/islands/group.hpp"

namespace carom::detail {

/// Throws InputError past the middle, where the bodies would be pushed on through each other.
void check_soft_depth(const WorldState& world, const ContactPair& pair, double depth);

/// Makes the group's new contacts soft, each with the past of the one that it follows. Replaces `ended` with those that
/// have no heir, each with all its impulse.
void continue_soft_contacts(WorldState& world, Group& group, std::vector<ContactResult>& ended);

} // namespace carom::detail
