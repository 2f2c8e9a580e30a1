// Touches between segments and polyhedra in 3D.
#pragma once

#include "collision/manifold/face_overlap.hpp"
#include "collision/manifold/rounded_meetings.hpp"
#include "collision/manifold/touch.hpp"

namespace carom::detail {

/// Whether the cores themselves meet along a separation, so that faces and edges give the direction.
template <class Real> bool cores_meet(const PolytopePair<Real>& pair, const Separation& separation, double slack) {
  const double gap = separation.gap + pair.radii;
  if (!pair.a.has_faces() && !pair.b.has_faces())
    return separation.feature.kind == Feature::Kind::edges && gap < -slack;
  return pair.radii == 0 || gap <= slack;
}

/// The separations that are as good as the best: faces first, and then edges that cross.
inline void keep_tied(std::vector<Separation>& all, double best, double slack) {
  std::erase_if(all, [&](const Separation& next) {
    return next.gap < best - slack || !(next.feature.has_face() || next.feature.kind == Feature::Kind::edges);
  });
}

template <class Real> class SpaceTouch {
public:
  SpaceTouch(const Piece<Real>& a, const Piece<Real>& b, const Closeness& near)
      : a_(a), b_(b), near_(near), pair_{polytope_of(a), polytope_of(b), to_double(a.radius + b.radius)} {}

  void add_touches(std::vector<Touch<Real>>& touches);

private:
  using Kind = Feature::Kind;

  Vec<Real> midway(const Meeting<Real>& meeting, const Vec<Real>& direction) const {
    Vec<Real> middle = (meeting.on_a + meeting.on_b) / Real(2);
    if (a_.radius == b_.radius || is_zero(direction)) return middle;
    return middle + unit(direction) * ((a_.radius - b_.radius) / Real(2));
  }

  bool is_parallel(const Feature& feature) const {
    return feature.kind == Kind::edges &&
           sine_between(pair_.a.span(feature.of_a), pair_.b.span(feature.of_b)) <= tolerance::same_direction;
  }

  void add_sharp_touches(double best, std::vector<Touch<Real>>& touches) {
    std::erase_if(separations_,
                  [this](const Separation& axis) { return !is_exposed(a_, b_, pair_.direction(axis.feature)); });
    std::vector<Separation> tied = separations_;
    keep_tied(tied, best, near_.touch);
    std::vector<Vec<Real>> choices;
    for (const Separation& axis : tied) {
      const Vec<Real> direction = pair_.direction(axis.feature);
      if (choices.empty() || (!is_parallel(axis.feature) && is_new_direction(direction, choices)))
        choices.push_back(direction);
    }
    if (choices.empty()) return;
    const bool sharp = std::any_of(separations_.begin(), separations_.end(), [&](const Separation& axis) {
      const Vec<Real> direction = pair_.direction(axis.feature);
      return axis.gap >= -near_.overlap && !is_parallel(axis.feature) && !is_zero(direction) &&
             is_new_direction(direction, {choices.front()});
    });
    if (choices.size() == 1) choices.clear();
    FaceOverlap<Real> overlap;
    for (const Separation& axis : tied) {
      overlap.find(pair_, axis.feature, {near_.touch, near_.touch}, meetings_);
      const Vec<Real> direction = pair_.direction(axis.feature);
      for (const Meeting<Real>& meeting : meetings_) {
        touches.push_back({.point = midway(meeting, direction),
                           .direction = direction,
                           .gap = std::max(meeting.gap, best),
                           .sharpness = (sharp ? 1 : 0) + (choices.empty() ? 0 : 1),
                           .choices = choices});
      }
      if (!meetings_.empty()) return;
    }
  }

  /// A capsule that lies flat on a face is as blunt at the rim as within it.
  int sharpness_of(const Feature& feature, const Vec<Real>& direction) const {
    if (feature.has_face() || is_zero(direction)) return 0;
    const bool on_a = pair_.a.has_faces();
    if (!on_a && !pair_.b.has_faces()) {
      const bool side_by_side = sine_between(pair_.a.span(0), pair_.b.span(0)) <= tolerance::same_direction;
      if (feature.kind == Kind::corners) return 2;
      return feature.kind == Kind::edges || side_by_side ? 0 : 1;
    }
    const bool end_on_edge = feature.kind == (on_a ? Kind::edge_of_a : Kind::edge_of_b);
    const bool at_end = end_on_edge || feature.kind == Kind::corners;
    const std::span<const Vec<Real>> normals = (on_a ? pair_.a : pair_.b).normals;
    const auto is_its = [&](const Vec<Real>& normal) { return same_direction(normal, on_a ? direction : -direction); };
    if (!at_end && std::any_of(normals.begin(), normals.end(), is_its)) return 0;
    return end_on_edge || feature.kind == Kind::edges ? 1 : 2;
  }

  void add_rounded_touches(std::vector<Touch<Real>>& touches) {
    RoundedMeetings<Real>().find(pair_, a_.radius + b_.radius, {near_.touch, near_.touch}, meetings_);
    for (const Meeting<Real>& meeting : meetings_) {
      // Thin segments that meet exactly have no side to be on.
      const bool sideless = pair_.radii == 0 && meeting.gap <= (is_exact<Real> ? 0 : 1e-6 * near_.touch);
      const Vec<Real> direction = sideless ? Vec<Real>{} : pair_.direction(meeting.feature);
      if (!is_exposed(a_, b_, direction)) continue;
      touches.push_back({.point = midway(meeting, direction),
                         .direction = direction,
                         .gap = meeting.gap,
                         .sharpness = sharpness_of(meeting.feature, direction)});
    }
  }

  const Piece<Real>& a_;
  const Piece<Real>& b_;
  Closeness near_;
  PolytopePair<Real> pair_;
  std::vector<Separation> separations_;
  std::vector<Meeting<Real>> meetings_;
};

template <class Real> void SpaceTouch<Real>::add_touches(std::vector<Touch<Real>>& touches) {
  const double apart = near_.touch + near_.overlap;
  const bool rounded = pair_.radii > 0 || !(pair_.a.has_faces() || pair_.b.has_faces());
  const Separation best = SeparationSearch<Real>(pair_, apart, separations_).find(apart, rounded);
  if (best.gap > apart) return;
  if (best.gap < -near_.overlap) {
    touches.push_back({.gap = best.gap});
  } else if (cores_meet(pair_, best, near_.touch)) {
    if (best.gap <= near_.touch) add_sharp_touches(best.gap, touches);
  } else {
    add_rounded_touches(touches);
  }
}

extern template class SpaceTouch<double>;

} // namespace carom::detail
