// The point of a piece's core nearest to a given point. It takes no square root, so exact numbers
// stay in their field until a contact is certain.
#pragma once

#include "collision/manifold/casts.hpp"
#include "collision/manifold/polytope_pair.hpp"
#include "collision/shapes/piece.hpp"

namespace carom::detail {

template <class Real> struct Nearest {
  Vec<Real> point{};
  /// Out of the core, not of unit length. On a face it is the face's own normal.
  Vec<Real> outward{};
  /// Negative inside the core.
  double distance = 0;
  /// 0 on a face, and one more for each further face that meets there.
  int sharpness = 0;
};

template <class Real> Nearest<Real> nearest_on_corner(const Vec<Real>& corner, const Vec<Real>& to, int sharpness) {
  return {corner, to - corner, rough_length(to - corner), sharpness};
}

template <class Real>
Nearest<Real> nearest_on_face(const Vec<Real>& on_face, const Vec<Real>& normal, const Vec<Real>& to) {
  const Real height = dot(to - on_face, normal);
  return {to - normal * (height / dot(normal, normal)), normal, to_double(height) / rough_length(normal), 0};
}

template <class Real> Nearest<Real> nearest_on_segment(const Vec<Real>& a, const Vec<Real>& b, const Vec<Real>& to) {
  const Vec<Real> span = b - a;
  if (dot(to - a, span) < Real(0)) return nearest_on_corner(a, to, 1);
  if (dot(to - b, span) > Real(0)) return nearest_on_corner(b, to, 1);
  if (span.z == Real(0) && to.z == a.z) {
    const Vec<Real> normal = left_of(span);
    return nearest_on_face(a, dot(to - a, normal) < Real(0) ? -normal : normal, to);
  }
  return nearest_on_corner(a + span * (dot(to - a, span) / dot(span, span)), to, 0);
}

template <class Real> Nearest<Real> nearest_on_polygon(const Outline<Real>& vertices, const Vec<Real>& to) {
  Nearest<Real> outside{.distance = infinity};
  Nearest<Real> inside{.distance = -infinity};
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vec<Real>& a = vertices[i];
    const Vec<Real>& b = vertices[i + 1 == vertices.size() ? 0 : i + 1];
    const Nearest<Real> on_line = nearest_on_face(a, -left_of(b - a), to);
    if (on_line.distance > inside.distance) inside = on_line;
    if (on_line.distance <= 0) continue;
    const Nearest<Real> on_side = nearest_on_segment(a, b, to);
    if (on_side.sharpness == 0) return on_line;
    if (on_side.distance < outside.distance) outside = on_side;
  }
  return inside.distance > 0 ? outside : inside;
}

template <class Real> Nearest<Real> nearest_on_box(const Piece<Real>& box, const Vec<Real>& to) {
  Nearest<Real> highest{.distance = -infinity};
  Vec<Real> beyond;
  int faces_passed = 0;
  for (const Vec<Real>& axis : box.axes) {
    const Vec<Real> half_edge = dot(to - box.centre, axis) < Real(0) ? -axis : axis;
    const Nearest<Real> on_face = nearest_on_face(box.centre + half_edge, half_edge, to);
    if (on_face.distance > highest.distance) highest = on_face;
    if (on_face.distance <= 0) continue;
    beyond += to - on_face.point;
    ++faces_passed;
  }
  return faces_passed <= 1 ? highest : nearest_on_corner(to - beyond, to, faces_passed - 1);
}

template <class Real> Nearest<Real> nearest_on_hull(const Piece<Real>& hull, const Vec<Real>& to) {
  const auto spot = polytope_of(hull).nearest(to);
  const int off_face = spot.kind == Feature::Kind::corners ? 2 : 1;
  return {spot.point, spot.outward, spot.distance, spot.kind == Feature::Kind::face_of_a ? 0 : off_face};
}

inline Nearest<double> nearest_on_cylinder(const Piece<double>& cylinder, const Vector& to) {
  const std::size_t cap =
      dot(to - (cylinder.vertices[0] + cylinder.vertices[1]) / 2.0, cylinder.normals[1]) < 0 ? 0 : 1;
  const Nearest<double> on_cap = nearest_on_face(cylinder.vertices[cap], cylinder.normals[cap], to);
  const Vector aside = part_across(to - cylinder.vertices[cap], cylinder.normals[cap]);
  const double beyond = length(aside) - cylinder.rim;
  const Vector radial = is_zero(aside) ? cylinder.normals[2] : unit(aside);
  if (beyond > 0 && on_cap.distance > 0)
    return nearest_on_corner(cylinder.vertices[cap] + radial * cylinder.rim, to, 1);
  return on_cap.distance > beyond ? on_cap : Nearest<double>{to - radial * beyond, radial, beyond};
}

template <class Real> Nearest<Real> nearest(const Piece<Real>& piece, const Vec<Real>& to) {
  if constexpr (!is_exact<Real>) {
    if (piece.core == Core::cylinder) return nearest_on_cylinder(piece, to);
  }
  switch (piece.core) {
  case Core::segment: return nearest_on_segment(piece.vertices[0], piece.vertices[1], to);
  case Core::polygon: return nearest_on_polygon(piece.vertices, to);
  case Core::box: return nearest_on_box(piece, to);
  case Core::facet:
  case Core::hull: return nearest_on_hull(piece, to);
  case Core::plane: return nearest_on_face(piece.centre, piece.axes[0], to);
  default: return nearest_on_corner(piece.centre, to, 0);
  }
}

/// From the piece's surface; negative inside.
template <class Real> double distance_to(const Piece<Real>& piece, const Vec<Real>& point) {
  return nearest(piece, point).distance - to_double(piece.radius);
}

/// The gap between two pieces that do not overlap, of which `a` is no plane.
template <class Real> double gap_between(const Piece<Real>& a, const Piece<Real>& b) {
  if constexpr (!is_exact<Real>) {
    if (a.core == Core::cylinder || b.core == Core::cylinder) return gap_of({Convex::of(a), Convex::of(b), {}}).width;
  }
  if (a.topology && b.topology) {
    std::vector<Separation> separations;
    const PolytopePair<Real> pair{polytope_of(a), polytope_of(b), to_double(a.radius + b.radius)};
    return SeparationSearch<Real>(pair, 0, separations).find(infinity, true).gap;
  }
  Nearest<Real> best{.distance = infinity};
  for (const Vec<Real>& corner : a.corners()) {
    const Nearest<Real> on_b = nearest(b, corner);
    if (on_b.distance < best.distance) best = on_b;
  }
  if (is_exact<Real> && a.core == Core::point) return excess_length(a.centre - best.point, a.radius + b.radius);
  double distance = best.distance;
  for (const Vec<Real>& corner : b.corners()) distance = std::min(distance, nearest(a, corner).distance);
  return distance - to_double(a.radius + b.radius);
}

} // namespace carom::detail
