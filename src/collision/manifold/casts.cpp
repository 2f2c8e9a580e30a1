#include "collision/manifold/casts.hpp"

#include "collision/manifold/cylinder_pair.hpp"
#include "collision/manifold/piece_touch.hpp"

namespace carom::detail {
namespace {

/// A graze halves its distance in each step, and anything else is done in a few.
constexpr int most_cast_steps = 128;
/// In a cosine: a slower approach is the round-off of sliding past.
constexpr double least_closing = 1e-12;

/// `gap_at(distance)` has its normal out of what stands still.
template <class GapAt>
CastEnd close_in(PieceGap gap, const Vector& direction, double longest, double touch, GapAt gap_at) {
  double distance = 0;
  for (int step = 0; step < most_cast_steps; ++step) {
    const double closing = -dot(gap.normal, direction);
    if (closing <= least_closing) break;
    const bool is_last = gap.width <= touch;
    distance += std::max(0.0, gap.width) / closing;
    if (distance > longest) break;
    const PieceGap next = gap_at(distance);
    if (is_last && next.width > touch) break;
    // Where sharp pieces meet, several directions have no gap, and the one that led there is that of the hit.
    if (next.width <= touch && (is_last || !(dot(next.normal, direction) < -least_closing)))
      return {distance, gap.normal};
    gap = next;
  }
  return {};
}

/// On the first of two segments that cut each other.
Vector crossing_of(const Piece<double>& a, const Piece<double>& b) {
  const Vector span = a.vertices[1] - a.vertices[0];
  const Vector other = b.vertices[1] - b.vertices[0];
  const Vector across = cross(span, other);
  if (is_zero(across)) return nearest(a, b.bounds().centre()).point;
  const double share = dot(cross(b.vertices[0] - a.vertices[0], other), across) / length_squared(across);
  return a.vertices[0] + span * std::clamp(share, 0.0, 1.0);
}

} // namespace

PieceGap gap_of(const ConvexPair& pair) {
  std::vector<Separation> all;
  if (pair.has_cylinder()) {
    const Separation best = CylinderPair(pair).separations(infinity, all);
    return {best.gap, pair.normal_of(best.feature)};
  }
  if (pair.has_topology() && !pair.has_plane()) {
    SeparationSearch<double>(pair.cores(), 0, all).find(infinity, true);
  } else {
    pair.separations(all);
    if (!pair.has_plane() && pair.radii() == 0) all.push_back(pair.between_corners());
  }
  PieceGap best{-infinity};
  const auto consider = [&](double gap, const Vector& normal) {
    if (gap > best.width) best = {gap, normal};
  };
  for (const auto& [feature, gap] : all) {
    // Corners and edges that coincide give no direction.
    if (feature.has_face() || !is_zero(pair.cores().direction(feature))) consider(gap, pair.normal_of(feature));
  }
  // Balls and segments part sideways, however their cores lie in each other.
  if (pair.a.normals.empty() && pair.b.normals.empty()) {
    const Vector span = pair.a.corners.back() - pair.a.corners[0];
    const Vector other = pair.b.corners.back() - pair.b.corners[0];
    const Vector along = is_zero(span) ? other : span;
    const Vector aside = is_zero(along) ? Vector{1, 0} : unit(perpendiculars(along)[0]);
    consider(pair.along({}, aside).gap, aside);
  }
  best.width += pair.radii() - pair.a.radius - pair.b.radius;
  return best;
}

Vector facing_point(const ConvexPair& pair, const PieceGap& gap) {
  Piece<double> a;
  Piece<double> b;
  pair.a.copy_to(a);
  pair.b.copy_to(b);
  a.wings = b.wings = {};
  b = b.shifted(pair.shift - gap.normal * gap.width);
  const Bounds bounds = (a.core == Core::plane ? b : a).bounds();
  const double size = largest_component(bounds.extent());
  std::vector<Touch<double>> touches;
  touch_pieces(a, b, closeness(Scene().touch, 0, size, 4 * (bounds.farthest_coordinate() + std::abs(gap.width))),
               touches);
  std::erase_if(touches, [](const Touch<double>& touch) { return is_zero(touch.direction); });
  if (touches.empty() && a.core == Core::segment && b.core == Core::segment) return crossing_of(a, b);
  Vector sum;
  for (const Touch<double>& touch : touches) sum += touch.point;
  return touches.empty() ? bounds.centre() : sum / static_cast<double>(touches.size());
}

CastEnd ray_travel(const Piece<double>& piece, const Vector& origin, const Vector& direction, double longest,
                   double touch) {
  if (piece.core == Core::plane) {
    const Vector normal = unit(piece.axes[0]);
    const double height = dot(origin - piece.centre, normal);
    const double closing = -dot(direction, normal);
    return height > touch && closing > least_closing && height <= longest * closing ? CastEnd{height / closing, normal}
                                                                                    : CastEnd{};
  }
  const auto gap_at = [&](double distance) {
    const Nearest<double> spot = nearest(piece, origin + direction * distance);
    return PieceGap{spot.distance - piece.radius, is_zero(spot.outward) ? Vector{} : unit(spot.outward)};
  };
  const PieceGap start = gap_at(0);
  return start.width <= touch ? CastEnd{} : close_in(start, direction, longest, touch, gap_at);
}

CastEnd piece_travel(const ConvexPair& pair, const Vector& direction, double longest, double touch) {
  const auto gap_at = [&](double distance) { return gap_of({pair.a, pair.b, pair.shift + direction * distance}); };
  const PieceGap start = gap_at(0);
  if (start.width < -touch) return {0, start.normal};
  const CastEnd travel = close_in(start, direction, longest, touch, gap_at);
  if (travel.distance == infinity || pair.a.thickness() + pair.b.thickness() == 0) return travel;
  // It must cut in, and not only brush past, as it does at the seam between two tiles.
  constexpr double cut = 8;
  return gap_at(travel.distance - cut * touch / dot(travel.normal, direction)).width < -touch ? travel : CastEnd{};
}

} // namespace carom::detail
