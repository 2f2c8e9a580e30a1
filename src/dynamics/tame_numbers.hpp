// Whether the numbers of a state that was loaded are ones that an engine can work with.
#pragma once

#include "carom/world.hpp"

#include <cmath>

namespace carom::detail {

/// The bound is far beyond what a scene may hold, since a run can go on from there, but it is safe to square.
inline bool is_tame(double value) { return std::abs(value) <= 1e150; }
inline bool is_tame(const Vector& vector) {
  return is_tame(std::abs(vector.x) + std::abs(vector.y) + std::abs(vector.z));
}
inline bool is_length(double value) { return value > 0 && is_tame(value); }
inline bool is_turn(const Quaternion& q) { return is_length(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z); }

inline bool is_sound(const BodyState& state) {
  return is_tame(state.position) && is_tame(state.velocity) && is_tame(state.spin) && is_tame(state.angle) &&
         is_turn(state.orientation);
}

} // namespace carom::detail
