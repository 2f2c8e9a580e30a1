// Where any two pieces touch.
#pragma once

#include "collision/manifold/cylinder_touch.hpp"
#include "collision/manifold/flat_touch.hpp"
#include "collision/manifold/space_touch.hpp"

namespace carom::detail {

template <class Real> void reverse_from(std::vector<Touch<Real>>& touches, std::size_t first) {
  for (std::size_t i = first; i < touches.size(); ++i) touches[i].reverse();
}

/// Each corner of `a` as a ball against `b`, where that corner is the part of `a` that faces `b`.
template <class Real>
void touch_corners(const Piece<Real>& a, const Piece<Real>& b, const Closeness& near,
                   std::vector<Touch<Real>>& touches) {
  for (const Vec<Real>& corner : a.corners()) {
    const std::size_t before = touches.size();
    touch_ball(corner, a.radius, b, near, touches);
    if (touches.size() == before || touches.back().sharpness == 0) continue;
    const Touch<Real>& touch = touches.back();
    const double behind = to_double(a.core_reach(touch.direction) - dot(corner, touch.direction));
    if (touch.gap >= -near.overlap &&
        (behind > near.touch * rough_length(touch.direction) || !is_exposed(a, b, touch.direction)))
      touches.pop_back();
  }
}

/// Adds the touches of `a` and `b`. An overlap deeper than `near` allows gives a touch with that gap
/// and nothing else of use.
template <class Real>
void touch_pieces(const Piece<Real>& a, const Piece<Real>& b, const Closeness& near,
                  std::vector<Touch<Real>>& touches) {
  const std::size_t first = touches.size();
  if constexpr (!is_exact<Real>) {
    if (a.core == Core::cylinder || b.core == Core::cylinder) return touch_cylinder(a, b, near, touches);
  }
  if (a.core == Core::point || b.core == Core::plane) {
    touch_corners(a, b, near, touches);
    return;
  }
  if (b.core == Core::point || a.core == Core::plane) {
    touch_corners(b, a, near, touches);
    reverse_from(touches, first);
    return;
  }
  if (a.topology) {
    SpaceTouch<Real>(a, b, near).add_touches(touches);
    return;
  }
  const FlatTouch<Real> flat(a, b, near);
  const double radii = to_double(a.radius + b.radius);
  if (flat.separation() - radii < -near.overlap && flat.separation() <= 0) {
    touches.push_back({.gap = flat.separation() - radii});
  } else if (radii <= near.overlap && flat.separation() <= near.touch) {
    flat.add_touches(touches);
  } else if (radii > 0) {
    touch_corners(a, b, near, touches);
    const std::size_t second = touches.size();
    touch_corners(b, a, near, touches);
    reverse_from(touches, second);
  }
}

/// The same for soft bodies, which may overlap to any depth.
template <class Real>
void touch_soft_pieces(const Piece<Real>& a, const Piece<Real>& b, const Closeness& near,
                       std::vector<Touch<Real>>& touches) {
  const std::size_t first = touches.size();
  touch_pieces(a, b, near, touches);
  double depth = 0;
  for (std::size_t i = first; i < touches.size(); ++i) depth = std::max(depth, -touches[i].gap);
  if (depth <= near.overlap) return;
  touches.resize(first);
  touch_pieces(a, b, {near.touch, 2 * depth}, touches);
}

} // namespace carom::detail
