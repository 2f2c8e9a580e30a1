// Touches between segments and polygons in 2D. The axis that best separates them gives the direction, and
// the corners of the overlap of their facing sides give the points.
#pragma once

#include "collision/manifold/touch.hpp"

namespace carom::detail {

template <class Real> struct Face {
  Vec<Real> normal;
  /// Two in 2D. In 3D, anticlockwise seen from outside.
  Outline<Real> corners;
};

/// A segment counts as a box of no width in 2D, and has none in 3D.
template <class Real> std::vector<Face<Real>> faces_of(const Piece<Real>& piece) {
  std::vector<Face<Real>> faces;
  const Outline<Real>& v = piece.vertices;
  if (piece.topology) {
    faces.reserve(piece.normals.size());
    for (Index face = 0; face < piece.topology->face_count(); ++face) {
      faces.push_back({piece.normals[face], {}});
      for (const Index corner : piece.topology->faces[face]) faces.back().corners.push_back(v[corner]);
    }
    return faces;
  }
  for (std::size_t i = 0; i < v.size(); ++i) {
    const Vec<Real>& next = v[(i + 1) % v.size()];
    faces.push_back({-left_of(next - v[i]), {v[i], next}});
    if (piece.core == Core::segment) faces.push_back({next - v[i], {next, next}});
  }
  return faces;
}

template <class Real> class FlatTouch {
public:
  FlatTouch(const Piece<Real>& a, const Piece<Real>& b, const Closeness& near)
      : a_(a), b_(b), near_(near), faces_a_(faces_of(a)), faces_b_(faces_of(b)) {
    for (const Face<Real>& face : faces_a_) consider({face.normal, &face, true});
    for (const Face<Real>& face : faces_b_) consider({-face.normal, &face, false});
  }

  /// Of the cores. Negative if they overlap; otherwise no more than their distance.
  double separation() const { return best_; }

  void add_touches(std::vector<Touch<Real>>& touches) const {
    if (best_ > near_.touch) return;
    std::vector<const Axis*> tied;
    std::vector<Vec<Real>> choices;
    int sharpness = 0;
    for (const Axis& axis : axes_) {
      if (axis.separation < best_ - near_.touch) continue;
      tied.push_back(&axis);
      if (is_new_direction(axis.direction, choices)) choices.push_back(axis.direction);
    }
    for (const Axis& axis : axes_) {
      if (axis.separation >= -near_.overlap && is_new_direction(axis.direction, {choices.front()})) sharpness = 1;
    }
    if (choices.size() == 1) choices.clear();

    const std::size_t first = touches.size();
    for (const Axis* axis : tied) {
      add_overlap_corners(*axis, touches);
      if (touches.size() > first) break;
    }
    for (std::size_t i = first; i < touches.size(); ++i) {
      touches[i].sharpness = sharpness;
      touches[i].choices = choices;
    }
  }

private:
  struct Axis {
    Vec<Real> direction; // from a to b
    const Face<Real>* face = nullptr;
    bool face_is_a = true;
    double separation = 0;
  };

  void consider(Axis axis) {
    if (best_ > near_.touch) return;
    axis.separation =
        -to_double(a_.core_reach(axis.direction) + b_.core_reach(-axis.direction)) / rough_length(axis.direction);
    best_ = std::max(best_, axis.separation);
    axes_.push_back(axis);
  }

  /// Cuts off what lies beyond a plane. What is beyond by less than a touch stays whole.
  void clip(Outline<Real>& outline, const Vec<Real>& on_plane, const Vec<Real>& outward) const {
    const double slack = near_.touch * rough_length(outward);
    Outline<Real> kept;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec<Real>& from = outline[i];
      const Vec<Real>& to = outline[(i + 1) % outline.size()];
      const Real from_height = dot(from - on_plane, outward);
      const Real to_height = dot(to - on_plane, outward);
      if (to_double(from_height) <= slack) kept.push_back(from);
      const auto [low, high] = std::minmax({to_double(from_height), to_double(to_height)});
      if (low < -slack && high > slack) kept.push_back(from + (to - from) * (from_height / (from_height - to_height)));
    }
    outline = std::move(kept);
  }

  void add_overlap_corners(const Axis& axis, std::vector<Touch<Real>>& touches) const {
    const auto& [normal, corners] = *axis.face;
    const std::vector<Face<Real>>& others = axis.face_is_a ? faces_b_ : faces_a_;
    const Vector towards = to_double(normal);
    const auto facing = [&](const Face<Real>& face) { return dot(unit(to_double(face.normal)), towards); };
    Outline<Real> overlap = std::min_element(others.begin(), others.end(), [&](const auto& p, const auto& q) {
                              return facing(p) < facing(q);
                            })->corners;
    clip(overlap, corners[0], -left_of(normal));
    clip(overlap, corners[1], left_of(normal));
    const std::size_t first = touches.size();
    for (const Vec<Real>& corner : overlap) {
      const Nearest<Real> below = nearest_on_face(corners[0], normal, corner);
      const Vec<Real> point = (corner + below.point) / Real(2);
      const bool repeated =
          std::any_of(touches.begin() + static_cast<std::ptrdiff_t>(first), touches.end(),
                      [&](const Touch<Real>& t) { return rough_length(t.point - point) <= near_.touch; });
      if (below.distance <= near_.touch && !repeated) {
        touches.push_back({.point = point, .direction = axis.direction, .gap = below.distance});
      }
    }
  }

  const Piece<Real>& a_;
  const Piece<Real>& b_;
  Closeness near_;
  std::vector<Face<Real>> faces_a_;
  std::vector<Face<Real>> faces_b_;
  std::vector<Axis> axes_;
  double best_ = -infinity;
};

} // namespace carom::detail
