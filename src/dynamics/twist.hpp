#pragma once

#include "carom/vector.hpp"

namespace carom::detail {

/// A pair of a linear and an angular quantity, such as a force and a torque.
struct Twist {
  Vector linear;
  Vector angular;

  friend Twist operator+(const Twist& a, const Twist& b) { return {a.linear + b.linear, a.angular + b.angular}; }
  friend Twist operator-(const Twist& a, const Twist& b) { return {a.linear - b.linear, a.angular - b.angular}; }
  friend Twist operator*(const Twist& a, double k) { return {a.linear * k, a.angular * k}; }
  Twist& operator+=(const Twist& b) { return *this = *this + b; }

  template <class Archive> void persist(Archive& archive) { archive(linear, angular); }
};

inline bool is_zero(const Twist& twist) { return twist.linear == Vector{} && twist.angular == Vector{}; }

} // namespace carom::detail
