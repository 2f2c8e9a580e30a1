#pragma once

#include "collision/manifold/nearest.hpp"
#include "numeric/tolerances.hpp"

namespace carom::detail {

/// What counts as near between two bodies, in lengths.
struct Closeness {
  /// A smaller gap is a contact.
  double touch = 0;
  /// A deeper overlap is an error.
  double overlap = 0;
};

/// As a share of a size. A state that a run has saved must be fit to start from.
inline double most_overlap(double accuracy) { return std::max(tolerance::overlap, 1.5 * accuracy); }

inline Closeness closeness(double touch_share, double accuracy, double smaller_size, double farthest_coordinate) {
  const double round_off = tolerance::position_round_off * farthest_coordinate;
  return {std::max(touch_share * smaller_size, round_off),
          std::max(most_overlap(accuracy) * smaller_size, 4 * round_off)};
}

/// A place where two pieces touch.
template <class Real> struct Touch {
  Index a = 0;
  Index b = 0;
  /// Midway between the surfaces.
  Vec<Real> point{};
  /// From `a` to `b`, not of unit length.
  Vec<Real> direction{};
  double gap = 0;
  /// 0 where a face fixes the direction, and more at an edge or a corner.
  int sharpness = 0;
  /// Where corner meets corner, every direction that separates them.
  std::vector<Vec<Real>> choices{};
  /// The periodic image of `b` that is touched.
  Vec<Real> shift{};
  double tolerance = 0;
  /// Only where one is a cylinder.
  std::optional<Feature> feature{};
  /// It is one of the spots of a cap that lies wholly on a face, which may be turned about their axis.
  bool on_ring = false;

  void reverse() {
    std::swap(a, b);
    direction = -direction;
    for (Vec<Real>& choice : choices) choice = -choice;
    if (feature) feature = feature->mirrored();
    point -= shift;
    shift = -shift;
  }
};

template <class Real>
bool same_direction(const Vec<Real>& a, const Vec<Real>& b, double within = tolerance::same_direction) {
  return length(unit(to_double(a)) - unit(to_double(b))) <= within;
}

/// Faces that lie on each other within the allowed overlap are this near to parallel.
inline constexpr double lying_flat = 20 * tolerance::overlap;

template <class Real> bool is_new_direction(const Vec<Real>& direction, const std::vector<Vec<Real>>& known) {
  return std::none_of(known.begin(), known.end(),
                      [&](const Vec<Real>& other) { return same_direction(direction, other, lying_flat); });
}

/// Whether a direction from a to b is none that a mesh hides.
template <class Real> bool is_exposed(const Piece<Real>& a, const Piece<Real>& b, const Vec<Real>& direction) {
  if constexpr (is_exact<Real>) {
    return true;
  } else {
    const Piece<Real>& facet = a.core == Core::facet ? a : b;
    if (facet.core != Core::facet || is_zero(direction)) return true;
    return is_exposed(facet.vertices, facet.normals[0], facet.wings, unit(&facet == &a ? direction : -direction),
                      tolerance::hidden_direction);
  }
}

/// Adds the touch, if any, of a ball with a piece. Its direction is from the ball.
template <class Real>
void touch_ball(const Vec<Real>& centre, const Real& radius, const Piece<Real>& piece, const Closeness& near,
                std::vector<Touch<Real>>& touches) {
  const Nearest<Real> found = nearest(piece, centre);
  const double gap = is_exact<Real> && found.distance > 0 ? excess_length(centre - found.point, radius + piece.radius)
                                                          : found.distance - to_double(radius + piece.radius);
  if (gap > near.touch) return;
  Touch<Real>& touch = touches.emplace_back(
      Touch<Real>{.point = centre, .direction = -found.outward, .gap = gap, .sharpness = found.sharpness});
  if (gap < -near.overlap || is_zero(found.outward)) return;
  touch.point = (centre + found.point + unit(touch.direction) * (radius - piece.radius)) / Real(2);
}

} // namespace carom::detail
