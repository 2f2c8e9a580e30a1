// A vector for the event loop: x and y share a register, and 2D does no work for z. It gives the bits of `Vector`.
#pragma once

#include "collision/broad_phase/periods.hpp"
#include "system/lanes.hpp"

#include <cstring>

namespace carom::detail {

template <int Dimension> struct Point {
  TwoDoubles xy{};
  double z = 0;

  static Point of(double x, double y, double z) { return {TwoDoubles{x, y}, Dimension == 3 ? z : 0}; }
  static Point of(const Vector& v) { return of(v.x, v.y, v.z); }
  Vector vector() const { return {xy[0], xy[1], Dimension == 3 ? z : 0}; }

  Point operator+(const Point& other) const { return {xy + other.xy, Dimension == 3 ? z + other.z : 0}; }
  Point operator-(const Point& other) const { return {xy - other.xy, Dimension == 3 ? z - other.z : 0}; }
  Point operator*(double factor) const { return {xy * factor, Dimension == 3 ? z * factor : 0}; }

  double dot(const Point& other) const {
    const TwoDoubles products = xy * other.xy;
    return Dimension == 3 ? products[0] + products[1] + z * other.z : products[0] + products[1];
  }
  double length_squared() const { return dot(*this); }
  double taxicab_length() const {
    const double flat = std::abs(xy[0]) + std::abs(xy[1]);
    return Dimension == 3 ? flat + std::abs(z) : flat;
  }

  /// The offset to the nearest image.
  Point shortest(const Periods& periods) const {
    const TwoDoubles turns = (xy * of(periods.inverses).xy + Periods::rounder) - Periods::rounder;
    return {xy - turns * of(periods.lengths).xy,
            Dimension == 3 ? Periods::shortest(z, periods.lengths.z, periods.inverses.z) : 0};
  }
};

} // namespace carom::detail
