// What an edit must pass before anything is changed. Each throws InputError, and costs what the bodies touch.
#pragma once

#include "world/world_parts.hpp"

namespace carom::detail {

/// Of a value for a body, which is `axial` if it is a spin or a torque.
void check_vector(const WorldParts& world, Index id, const Vector& value, std::string_view what, bool axial);

/// The bodies as a scene of their own, checked as any scene is.
Model<double> checked_bodies(const WorldParts& world, std::vector<Body> bodies);

/// The `newcomers` must not overlap each other, or the world's bodies. `ids` are theirs, if they are in the world now.
void check_room(const WorldParts& world, const Model<double>& newcomers, const std::vector<Index>& ids);

} // namespace carom::detail
