#pragma once

#include "carom/vector.hpp"

namespace carom::detail {

/// A pair of a linear and an angular quantity, such as a force and a torque.
struct Twist {
  Vector linear;
  Vector angular;

  template <class Archive> void persist(Archive& archive) { archive(linear, angular); }
};

inline bool is_zero(const Twist& twist) { return twist.linear == Vector{} && twist.angular == Vector{}; }

} // namespace carom::detail
