// Changes to a world between calls. One that is refused with an InputError leaves it as it was.
#pragma once

#include "world/world_parts.hpp"

namespace carom::detail {

void add_body(WorldParts& world, Body body);
void remove_body(WorldParts& world, std::size_t index);
/// `states` has one for each index.
void set_states(WorldParts& world, std::span<const std::size_t> indices, std::span<const BodyState> states);
/// From the body's centre of mass.
Vector arm_to(const WorldParts& world, std::size_t index, const Vector& point);
void apply_impulse(WorldParts& world, std::size_t index, const Vector& impulse, const Vector& point);
void set_drag(WorldParts& world, std::size_t index, const DragRates& drag);
void set_push(WorldParts& world, std::size_t index, const Twist& push);

} // namespace carom::detail
