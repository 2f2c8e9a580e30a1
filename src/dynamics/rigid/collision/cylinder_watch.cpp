// Any direction bounds the gap between convex pieces. Along that of their nearest parts, which turns as they move, the
// bound is the gap itself, so a cylinder that rolls on something costs few looks.
#include "dynamics/rigid/collision/separation_watch.hpp"

#include "collision/manifold/rim_series.hpp"
#include "dynamics/rigid/state/thresholds.hpp"
#include "numeric/series_terms.hpp"

namespace carom::detail {

namespace {

/// A series with a larger last term is about to have none that are finite.
constexpr double wildest_term = 1e140;

Series<Vector> unit_series(const Series<Vector>& vector, Series<double>& norm) {
  Series<Vector> direction{.degree = vector.degree > 0 ? series_order : 0};
  norm.degree = direction.degree;
  for (int k = 0; k <= direction.degree; ++k) add_unit_term(vector.term_or_zero(k), k, norm, direction);
  return direction;
}

Series<Vector> normal_at_rim(const RimContact& contact, const Sweep& a, const Sweep& b, const Series<Vector>& between) {
  const Series<Vector> point_a = a.carried(contact.a.point);
  const Series<Vector> direction_a = a.carried(contact.a.direction);
  const Series<Vector> direction_b = b.carried(contact.b.direction);
  Series<Vector> point_b = b.carried(contact.b.point);
  point_b.add(between, 1);
  RimSeries series;
  series.start(contact);
  for (int k = 0; k <= series_order; ++k) {
    series.a.point[k] = point_a.term_or_zero(k);
    series.a.direction[k] = direction_a.term_or_zero(k);
    series.b.point[k] = point_b.term_or_zero(k);
    series.b.direction[k] = direction_b.term_or_zero(k);
    series.add_term(k);
  }
  series.normal.degree = series_order;
  return series.normal;
}

/// A bound on how far a rim reaches beyond its centre along the normal, for a time that it may shorten. `across` is the
/// normal × the axis, times the radius.
Series<double> rim_reach(const Series<Vector>& across, double sink, double& until) {
  Series<double> reach{.degree = across.degree};
  // Where the cap lies flat, the length has no series.
  if (length(across[0]) > sink / threshold::flat_rises_a_sink) {
    unit_series(across, reach);
    if (std::abs(reach[reach.degree]) < wildest_term) {
      until = trusted_span(reach, sink / threshold::gap_errors_a_sink, until);
      until = std::min(until, first_fall(reach, 0, 0, until));
      return reach;
    }
  }
  reach.degree = across.degree;
  for (int k = 0; k <= reach.degree; ++k) reach[k] = length(across[k]);
  return reach;
}

} // namespace

Series<Vector> SeparationWatch::normal_of(const Feature& feature, const Side& base, const Side& other,
                                          double sense) const {
  const Convex& a = base.collider->own;
  const Convex& b = other.collider->own;
  if (feature.has_face()) return base.sweep.carried(a.normals[feature.of_a]);
  if (const std::optional<RimContact> contact = rim_contact_of(feature, a, b)) {
    Series<Vector> between;
    between.add(pair_.between, sense);
    return normal_at_rim(*contact, base.sweep, other.sweep, between);
  }
  const Series<Vector> along = base.sweep.carried(a.alongs[feature.of_a]);
  Series<double> norm;
  if (feature.kind == Feature::Kind::edges) {
    Series<Vector> aside = other.sweep.carried(b.alongs[feature.of_b]);
    aside.add(along, -dot(along[0], aside[0])); // which keeps the digits of edges that are near to parallel
    return unit_series(cross_series(along, aside), norm);
  }
  const Series<Vector> offset = offset_between(base, a.topology->edges[feature.of_a].from, other, feature.of_b, sense);
  return unit_series(cross_series(cross_series(along, offset), along), norm);
}

SeparationWatch::Verdict SeparationWatch::watch_along(const Series<Vector>& normal, double until) const {
  Series<double> centres = dot(normal, pair_.between);
  centres[0] -= pair_.radii;
  std::array<std::array<Series<double>, 3>, 2> slants;
  for (std::size_t end = 0; end < 2; ++end) {
    const Side& side = end == 0 ? pair_.a : pair_.b;
    const Convex& piece = side.collider->own;
    for (int axis = 0; axis < 3; ++axis) slants.at(end).at(axis) = dot(normal, side.sweep.axes[axis]);
    if (piece.is_cylinder())
      centres.add(rim_reach(cross_series(normal, side.sweep.carried(piece.normals[1] * piece.rim)), pair_.sink, until),
                  -1);
  }
  Verdict verdict{until};
  for (const Vector& of_a : pair_.a.collider->own.corners) {
    for (const Vector& of_b : pair_.b.collider->own.corners) {
      Series<double> gap = centres;
      for (int axis = 0; axis < 3; ++axis) {
        if (of_a[axis] != 0) gap.add(slants[0].at(axis), -of_a[axis]);
        if (of_b[axis] != 0) gap.add(slants[1].at(axis), of_b[axis]);
      }
      // Where parts are all but parallel, round-off can give them another direction here than it did before.
      if (!(gap[0] >= pair_.gap - 2 * pair_.touch)) return {0, true};
      watch_gap(gap, verdict);
    }
  }
  return verdict;
}

SeparationWatch::Verdict SeparationWatch::watch_cylinder(const Feature& feature) const {
  Series<Vector> normal;
  if (feature.rests_on_b()) {
    normal.add(normal_of(feature.mirrored(), pair_.b, pair_.a, -1), -1);
  } else {
    normal = normal_of(feature, pair_.a, pair_.b, 1);
  }
  if (feature.has_face()) return watch_along(normal, 1);
  Verdict turning{0, true};
  if (size_of(normal[normal.degree]) < wildest_term)
    turning = watch_along(normal, trusted_span(normal, pair_.sink / pair_.size / threshold::gap_errors_a_sink, 1));
  if (turning.until == 1 || (turning.fails && turning.closing)) return turning;
  // The nearest parts may change fast though the pieces move little.
  const Verdict steady = watch_along({{pair_.normal}}, 1);
  return steady.until > turning.until ? steady : turning;
}

} // namespace carom::detail
