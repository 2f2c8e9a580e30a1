#pragma once

#include "carom/error.hpp"
#include "numeric/portable_math.hpp"
#include "numeric/vector_math.hpp"

namespace carom::detail {

/// Where a frame is, and where its axes point.
template <class Real> struct Pose {
  Vec<Real> origin{};
  std::array<Vec<Real>, 3> axes{axis_vector<Real>(0), axis_vector<Real>(1), axis_vector<Real>(2)};

  Vec<Real> turned(const Vec<Real>& v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  Vec<Real> placed(const Vec<Real>& point) const { return origin + turned(point); }
  Vec<Real> turned_back(const Vec<Real>& v) const { return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)}; }

  Pose placed(const Pose& inner) const {
    return {placed(inner.origin), {turned(inner.axes[0]), turned(inner.axes[1]), turned(inner.axes[2])}};
  }

  BasicInertia<Real> turned(const BasicInertia<Real>& inertia) const {
    BasicInertia<Real> result;
    for (int i = 0; i < 3; ++i) result.rows[i] = turned(inertia * turned_back(axis_vector<Real>(i)));
    return result;
  }
};

template <class Real>
Pose<Real> pose_from(const Vec<Real>& position, const Real& angle, const BasicQuaternion<Real>& orientation) {
  Pose<Real> pose{position};
  if (angle != Real(0)) {
    if constexpr (is_exact<Real>) {
      throw InputError("an angle other than 0 has no exact sine. Give the turned shape as a polygon.");
    } else {
      const auto [sine, cosine] = sine_cosine(angle);
      pose.axes[0] = {cosine, sine};
      pose.axes[1] = {-sine, cosine};
    }
  }
  const Real& w = orientation.w;
  const Vec<Real> u{orientation.x, orientation.y, orientation.z};
  if (is_zero(u)) return pose;
  const Real scale = Real(2) / (w * w + dot(u, u));
  for (Vec<Real>& axis : pose.axes) axis += cross(u, cross(u, axis) + axis * w) * scale;
  return pose;
}

/// The pose of a body or a part.
template <class Real, template <class> class Placed> Pose<Real> pose_of(const Placed<Real>& placed) {
  return pose_from(placed.position, placed.angle, placed.orientation);
}

/// The orientation after turning at a constant `spin` for `duration`.
inline Quaternion after_spinning(const Quaternion& start, const Vector& spin, double duration) {
  const double rate = length(spin);
  if (rate == 0) return start;
  const auto [sine, cosine] = sine_cosine(rate * duration / 2);
  const Vector turn = spin * (sine / rate);
  const Vector axis{start.x, start.y, start.z};
  const Vector result = axis * cosine + turn * start.w + cross(turn, axis);
  return {cosine * start.w - dot(turn, axis), result.x, result.y, result.z};
}

} // namespace carom::detail
