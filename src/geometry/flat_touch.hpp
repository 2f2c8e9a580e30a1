// Touches between pieces with flat faces. The axis that best separates them gives the direction, and
// the corners of the overlap of their facing sides give the points.
#pragma once

#include "geometry/touch.hpp"

namespace carom::detail {

template <class Real> struct Face {
  Vec<Real> normal;
  /// Two in 2D. In 3D, anticlockwise seen from outside or the reverse.
  Outline<Real> corners;
};

/// A segment counts as a box of no width.
template <class Real> std::vector<Face<Real>> faces_of(const Piece<Real>& piece) {
  std::vector<Face<Real>> faces;
  const Outline<Real>& v = piece.vertices;
  if (piece.core == Core::box) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      const unsigned p = 1U << ((axis + 1) % 3);
      const unsigned q = 1U << ((axis + 2) % 3);
      for (const unsigned side : {0U, 1U << axis}) {
        faces.push_back(
            {side == 0 ? -piece.axes[axis] : piece.axes[axis], {v[side], v[side + p], v[side + p + q], v[side + q]}});
      }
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
    for (Index i = 0; i < a.axes.size(); ++i) {
      for (Index j = 0; j < b.axes.size(); ++j) consider_edges(i, j);
    }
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
      if (is_new(axis.direction, choices)) choices.push_back(axis.direction);
    }
    for (const Axis& axis : axes_) {
      if (axis.separation >= -near_.overlap && is_new(axis.direction, {choices.front()})) sharpness = 1;
    }
    if (choices.size() == 1) choices.clear();

    const std::size_t first = touches.size();
    for (const Axis* axis : tied) {
      if (axis->face != nullptr) add_overlap_corners(*axis, touches);
      if (axis->face == nullptr) add_edge_crossing(*axis, touches);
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
    Index edge_a = 0;
    Index edge_b = 0;
    double separation = 0;
  };

  /// Faces that lie on each other within the allowed overlap are this near to parallel.
  static bool is_new(const Vec<Real>& direction, const std::vector<Vec<Real>>& known) {
    return std::none_of(known.begin(), known.end(), [&](const Vec<Real>& other) {
      return same_direction(direction, other, 20 * tolerance::overlap);
    });
  }

  void consider(Axis axis) {
    if (best_ > near_.touch) return;
    axis.separation =
        -to_double(a_.core_reach(axis.direction) + b_.core_reach(-axis.direction)) / rough_length(axis.direction);
    best_ = std::max(best_, axis.separation);
    axes_.push_back(axis);
  }

  void consider_edges(Index i, Index j) {
    const Vec<Real> normal = cross(a_.axes[i], b_.axes[j]);
    if (rough_length(normal) <= tolerance::same_direction * rough_length(a_.axes[i]) * rough_length(b_.axes[j])) return;
    consider({dot(normal, b_.centre - a_.centre) < Real(0) ? -normal : normal, nullptr, true, i, j});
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
    if (corners.size() == 2) {
      clip(overlap, corners[0], -left_of(normal));
      clip(overlap, corners[1], left_of(normal));
    } else {
      for (std::size_t i = 0; i < 4; ++i) clip(overlap, corners[i], corners[i] - corners[(i + 1) % 4]);
    }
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

  static Vec<Real> edge_middle(const Piece<Real>& box, Index along, const Vec<Real>& towards) {
    Vec<Real> middle = box.centre;
    for (Index k = 0; k < 3; ++k) {
      if (k != along) middle += dot(box.axes[k], towards) < Real(0) ? -box.axes[k] : box.axes[k];
    }
    return middle;
  }

  void add_edge_crossing(const Axis& axis, std::vector<Touch<Real>>& touches) const {
    const Vec<Real> from = edge_middle(a_, axis.edge_a, axis.direction);
    const Vec<Real> to = edge_middle(b_, axis.edge_b, -axis.direction);
    const Vec<Real>& edge_a = a_.axes[axis.edge_a];
    const Vec<Real>& edge_b = b_.axes[axis.edge_b];
    const Vec<Real> normal = cross(edge_a, edge_b);
    const auto along = [&](const Vec<Real>& other_edge) {
      return std::clamp(dot(cross(to - from, other_edge), normal) / dot(normal, normal), Real(-1), Real(1));
    };
    const Vec<Real> on_a = from + edge_a * along(edge_b);
    const Vec<Real> on_b = to + edge_b * along(edge_a);
    if (rough_length(on_b - on_a) > std::abs(axis.separation) + near_.touch && axis.separation >= 0) return;
    touches.push_back({.point = (on_a + on_b) / Real(2), .direction = axis.direction, .gap = axis.separation});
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
