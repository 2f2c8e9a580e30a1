// Adding, moving and removing a scene's bodies, with every index, name and spring kept right.
#pragma once

#include "carom/world.hpp"

namespace carom::detail {

void add_to(Scene& scene, Body body);
void remove_from(Scene& scene, std::size_t body);
void take_state(Body& body, const BodyState& state);
/// One for each body. Throws InputError if that would move one that has a joint.
void put_in(Scene& scene, const std::vector<BodyState>& states);

} // namespace carom::detail
