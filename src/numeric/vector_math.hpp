#pragma once

#include "carom/vector.hpp"
#include "numeric/real.hpp"

#include <algorithm>

namespace carom::detail {

template <class Real> using Vec = BasicVector<Real>;

template <class Real> Vector to_double(const Vec<Real>& v) { return {to_double(v.x), to_double(v.y), to_double(v.z)}; }

template <class Real> Real length_squared(const Vec<Real>& v) { return dot(v, v); }
template <class Real> Real length(const Vec<Real>& v) { return square_root(dot(v, v)); }
template <class Real> Vec<Real> unit(const Vec<Real>& v) { return v / length(v); }
template <class Real> bool is_zero(const Vec<Real>& v) { return v == Vec<Real>{}; }

/// The length as a double, for scales and tolerances. It never leaves an exact number's field.
template <class Real> double rough_length(const Vec<Real>& v) { return length(to_double(v)); }

template <class Real> double largest_component(const Vec<Real>& v) {
  const Vector rough = to_double(v);
  return std::max({std::abs(rough.x), std::abs(rough.y), std::abs(rough.z)});
}

inline bool is_finite(const Vector& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

template <class Real> Vec<Real> axis_vector(int axis) {
  Vec<Real> v;
  v[axis] = Real(1);
  return v;
}

/// A quarter turn anticlockwise in the plane.
template <class Real> Vec<Real> left_of(const Vec<Real>& v) { return {-v.y, v.x, Real(0)}; }

/// Two directions at right angles to `v` and to each other, not of unit length.
template <class Real> std::array<Vec<Real>, 2> perpendiculars(const Vec<Real>& v) {
  int least = 2;
  for (int axis = 0; axis < 2; ++axis) {
    if (magnitude(v[axis]) < magnitude(v[least])) least = axis;
  }
  const Vec<Real> first = cross(axis_vector<Real>(least), v);
  return {first, cross(v, first)};
}

template <class Real> Vec<Real> operator*(const BasicInertia<Real>& inertia, const Vec<Real>& v) {
  return {dot(inertia.rows[0], v), dot(inertia.rows[1], v), dot(inertia.rows[2], v)};
}

template <class Real> bool is_positive_definite(const BasicInertia<Real>& inertia) {
  const Real scale = inertia.rows[0].x;
  if (!(scale > Real(0))) return false;
  const Vec<Real> x = inertia.rows[0] / scale;
  const Vec<Real> y = inertia.rows[1] / scale;
  const Vec<Real> z = inertia.rows[2] / scale;
  const Real asymmetry = magnitude(x.y - y.x) + magnitude(x.z - z.x) + magnitude(y.z - z.y);
  return asymmetry <= allowance<Real>(1e-9) * (x.x + y.y + z.z) && cross(x, y).z > Real(0) &&
         dot(cross(x, y), z) > Real(0);
}

} // namespace carom::detail
