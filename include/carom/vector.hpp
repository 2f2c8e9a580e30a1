// Vectors, rotations and inertia. 2D is 3D with z = 0: a 2D spin is the z of a vector.
//
// The Basic templates let the core work in other number types. Programs use the aliases.
#pragma once

#include <array>

namespace carom {

template <class Real> struct BasicVector {
  Real x{};
  Real y{};
  Real z{};

  Real& operator[](int axis) { return axis == 0 ? x : *(axis == 1 ? &y : &z); }
  const Real& operator[](int axis) const { return axis == 0 ? x : *(axis == 1 ? &y : &z); }

  using V = BasicVector;
  friend bool operator==(const V& a, const V& b) = default;
  friend V operator+(const V& a, const V& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend V operator-(const V& a, const V& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend V operator-(const V& a) { return {-a.x, -a.y, -a.z}; }
  friend V operator*(const V& a, const Real& k) { return {a.x * k, a.y * k, a.z * k}; }
  friend V operator*(const Real& k, const V& a) { return a * k; }
  friend V operator/(const V& a, const Real& k) { return {a.x / k, a.y / k, a.z / k}; }
  V& operator+=(const V& b) { return *this = *this + b; }
  V& operator-=(const V& b) { return *this = *this - b; }

  friend Real dot(const V& a, const V& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend V cross(const V& a, const V& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

/// A rotation in 3D. It need not have unit length.
template <class Real> struct BasicQuaternion {
  Real w{1};
  Real x{};
  Real y{};
  Real z{};

  friend bool operator==(const BasicQuaternion& a, const BasicQuaternion& b) = default;
};

/// An inertia tensor about the centre of mass. In 2D only its zz entry matters.
template <class Real> struct BasicInertia {
  std::array<BasicVector<Real>, 3> rows{};

  BasicInertia() = default;
  /// The same moment about every axis.
  BasicInertia(const Real& moment) : BasicInertia(moment, moment, moment) {}
  /// Principal moments.
  BasicInertia(const Real& xx, const Real& yy, const Real& zz) {
    rows[0].x = xx;
    rows[1].y = yy;
    rows[2].z = zz;
  }
};

using Vector = BasicVector<double>;
using Quaternion = BasicQuaternion<double>;
using Inertia = BasicInertia<double>;

} // namespace carom
