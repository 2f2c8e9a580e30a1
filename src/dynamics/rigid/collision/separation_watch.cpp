#include "dynamics/rigid/collision/separation_watch.hpp"

#include "numeric/series_terms.hpp"

namespace carom::detail {
namespace {

Series<double> length_series(const Series<Vector>& vector) {
  const Series<double> squared = dot(vector, vector);
  Series<double> root{.degree = squared.degree > 0 ? series_order : 0};
  root[0] = std::sqrt(squared[0]);
  for (int k = 1; k <= root.degree; ++k) {
    double rest = squared.term_or_zero(k);
    for (int j = 1; j < k; ++j) rest -= root[j] * root[k - j];
    root[k] = rest / (2 * root[0]);
  }
  return root;
}

} // namespace

SeparationWatch::Verdict SeparationWatch::verdict_on(const Feature& feature) const {
  if (pair_.a.collider->own.is_cylinder() || pair_.b.collider->own.is_cylinder()) return watch_cylinder(feature);
  switch (feature.kind) {
  case Feature::Kind::face_of_a: return watch_face(pair_.a, feature.of_a, pair_.b, feature.of_b, 1);
  case Feature::Kind::face_of_b: return watch_face(pair_.b, feature.of_b, pair_.a, feature.of_a, -1);
  case Feature::Kind::edge_of_a: return watch_edge(pair_.a, feature.of_a, pair_.b, feature.of_b, 1);
  case Feature::Kind::edge_of_b: return watch_edge(pair_.b, feature.of_b, pair_.a, feature.of_a, -1);
  case Feature::Kind::edges: return watch_crossing(feature);
  default: return watch_corners(feature);
  }
}

void SeparationWatch::watch_gap(const Series<double>& gap, Verdict& verdict) const {
  const double trusted = trusted_span(gap, pair_.sink / threshold::gap_errors_a_sink, verdict.until);
  if (trusted < verdict.until) verdict = {trusted, false, verdict.closing};
  const double level =
      std::min(std::max(pair_.floor, pair_.floor_under(gap[0])), gap[0] - pair_.sink / threshold::least_falls_a_sink);
  const double time = closing_time(gap, level, pair_.sink, verdict.until);
  if (time == infinity) return;
  verdict = {time, true,
             verdict.closing || (gap[0] <= pair_.touch && gap.term_or_zero(1) < 0 && gap.at(time / 2) <= gap[0])};
}

/// `sense` is 1 if the face is a's.
SeparationWatch::Verdict SeparationWatch::watch_face(const Side& base, Index face, const Side& other, Index lowest,
                                                     double sense) const {
  const Convex& piece = base.collider->own;
  const Series<Vector> normal = base.sweep.carried(piece.normals[face]);
  Series<double> centre;
  centre.add(dot(normal, pair_.between), sense);
  centre[0] -= dot(piece.normals[face], piece.corners[piece.face_start(face)]) + pair_.radii;
  std::array<Series<double>, 3> slants;
  for (int axis = 0; axis < pair_.dimension && other.sim->arm > 0; ++axis)
    slants[axis] = dot(normal, other.sweep.axes[axis]);
  // The lowest corner goes first: it most likely ends the watch, and the others are then soon ruled out.
  Verdict verdict;
  const Convex& facing = other.collider->own;
  for (Index count = 0, corner = lowest; count < facing.corner_count(); ++count, corner = facing.next(corner)) {
    Series<double> gap = centre;
    for (int axis = 0; axis < pair_.dimension; ++axis) gap.add(slants[axis], facing.corners[corner][axis]);
    watch_gap(gap, verdict);
  }
  return verdict;
}

Series<Vector> SeparationWatch::offset_between(const Side& base, Index from, const Side& other, Index to,
                                               double sense) const {
  Series<Vector> offset;
  offset.add(pair_.between, sense);
  offset.add(other.sweep.carried(other.collider->own.corners[to]), 1);
  offset.add(base.sweep.carried(base.collider->own.corners[from]), -1);
  return offset;
}

void SeparationWatch::watch_behind(const Side& side, const Vector& own, const Series<Vector>& outward, double scale,
                                   Verdict& verdict) const {
  const Series<double> behind = dot(side.sweep.carried(own * -scale), outward);
  const double trusted = trusted_span(behind, pair_.sink, verdict.until);
  const double time = first_fall(behind, std::min(behind[0], 0.0) - pair_.sink, 0, trusted);
  if (std::min(time, trusted) < verdict.until) verdict = {std::min(time, trusted), time < infinity, verdict.closing};
}

void SeparationWatch::watch_shrinking(const Series<Vector>& direction, double share, Verdict& verdict) {
  Series<double> kept{.degree = direction.degree};
  const Vector first = direction[0] / length_squared(direction[0]);
  for (int k = 0; k <= kept.degree; ++k) kept[k] = dot(direction[k], first);
  const double time = first_fall(kept, share, 0, verdict.until);
  if (time < verdict.until) verdict = {time, false, verdict.closing};
}

SeparationWatch::Verdict SeparationWatch::watch_distance(const Series<Vector>& offset) const {
  const double distance = length(offset[0]);
  // Near zero this is the gap, and it has the same root.
  Series<double> gap;
  gap.add(dot(offset, offset), 1 / (distance + pair_.radii));
  gap[0] = distance - pair_.radii;
  Verdict verdict;
  // From afar, the dip of very fine pieces would be too shallow to count.
  if (pair_.dimension == 3 && square(pair_.radii) < threshold::fine_dip * pair_.sink * distance &&
      distance > threshold::fine_distance * pair_.radii)
    watch_shrinking(offset, threshold::fine_approach, verdict);
  watch_gap(gap, verdict);
  return verdict;
}

SeparationWatch::Verdict SeparationWatch::watch_corners(const Feature& feature) const {
  const Series<Vector> offset = offset_between(pair_.a, feature.of_a, pair_.b, feature.of_b, 1);
  Verdict verdict = watch_distance(offset);
  // The corners must stay the nearest parts of their pieces.
  const double scale = pair_.dimension == 2 ? 1 : pair_.size / length(offset[0]);
  pair_.a.collider->own.for_each_spoke(
      feature.of_a, [&](const Vector& edge) { watch_behind(pair_.a, edge, offset, scale, verdict); });
  pair_.b.collider->own.for_each_spoke(
      feature.of_b, [&](const Vector& edge) { watch_behind(pair_.b, edge, offset, -scale, verdict); });
  return verdict;
}

SeparationWatch::Verdict SeparationWatch::watch_edge(const Side& base, Index edge, const Side& other, Index corner,
                                                     double sense) const {
  const Convex& piece = base.collider->own;
  const Series<Vector> along = base.sweep.carried(piece.alongs[edge]);
  const Series<Vector> offset = cross_series(
      cross_series(along, offset_between(base, piece.topology->edges[edge].from, other, corner, sense)), along);
  Verdict verdict = watch_distance(offset);
  const double scale = pair_.size / length(offset[0]);
  if (!piece.inwards.empty()) {
    for (const Index way : {edge, Topology::way_back(edge)})
      watch_behind(base, piece.inwards[way], offset, scale, verdict);
  }
  other.collider->own.for_each_spoke(corner,
                                     [&](const Vector& spoke) { watch_behind(other, spoke, offset, -scale, verdict); });
  return verdict;
}

/// The direction is left at the length of the sine between the edges, so that it stays a polynomial.
SeparationWatch::Verdict SeparationWatch::watch_crossing(const Feature& feature) const {
  const Convex& piece_a = pair_.a.collider->own;
  const Convex& piece_b = pair_.b.collider->own;
  const Series<Vector> along = pair_.a.sweep.carried(piece_a.alongs[feature.of_a]);
  Series<Vector> aside = pair_.b.sweep.carried(piece_b.alongs[feature.of_b]);
  aside.add(along, -dot(along[0], aside[0])); // which keeps the digits of edges that are near to parallel
  const double sine = length(cross(along[0], aside[0]));
  if (!(sine > 0)) return {0, true};
  Series<Vector> normal;
  normal.add(cross_series(along, aside), 1 / sine);

  Verdict verdict;
  watch_shrinking(normal, threshold::crossing_shrink, verdict);
  Series<double> gap = dot(normal, offset_between(pair_.a, piece_a.topology->edges[feature.of_a].from, pair_.b,
                                                  piece_b.topology->edges[feature.of_b].from, 1));
  if (pair_.radii > 0) gap.add(length_series(normal), -pair_.radii);
  watch_gap(gap, verdict);
  for (const Index way : {0U, 1U}) {
    if (!piece_a.inwards.empty())
      watch_behind(pair_.a, piece_a.inwards[feature.of_a ^ way], normal, pair_.size, verdict);
    if (!piece_b.inwards.empty())
      watch_behind(pair_.b, piece_b.inwards[feature.of_b ^ way], normal, -pair_.size, verdict);
  }
  return verdict;
}

/// Where flush corners meet, several directions are as good as the best. One that holds is enough.
SeparationWatch::Verdict SeparationWatch::best_verdict(const Separation& best,
                                                       const std::vector<Separation>& others) const {
  Verdict longest = verdict_on(best.feature);
  // The direction across two edges is soon lost if they are near to parallel.
  bool fleeting = best.feature.kind == Feature::Kind::edges;
  for (const Separation& other : others) {
    if (!longest.fails && !(fleeting && longest.until < 1)) break;
    if (other.gap < best.gap - pair_.touch || other.feature == best.feature) continue;
    const Verdict verdict = verdict_on(other.feature);
    if (verdict.until <= longest.until) continue;
    longest = verdict;
    fleeting = other.feature.kind == Feature::Kind::edges;
  }
  return longest;
}

} // namespace carom::detail
