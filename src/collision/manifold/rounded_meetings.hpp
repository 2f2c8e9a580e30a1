// Where a ball or a capsule meets another core in 3D, while the cores themselves are apart. The distance
// is convex along a capsule, so it touches at its nearest place, and at the ends of any stretch that lies flat.
#pragma once

#include "collision/manifold/meeting.hpp"

namespace carom::detail {

template <class Real> class RoundedMeetings {
public:
  /// Replaces `meetings`. `radii` is the pair's, without round-off.
  void find(const PolytopePair<Real>& pair, const Real& radii, const Nearness& near,
            std::vector<Meeting<Real>>& meetings) {
    near_ = near;
    radii_ = radii;
    candidates_.clear();
    add_corners(pair, false);
    add_corners(pair.mirrored(), true);
    for (Index edge_a = 0; edge_a < pair.a.topology.edge_count(); edge_a += 2) {
      for (Index edge_b = 0; edge_b < pair.b.topology.edge_count(); edge_b += 2) add_crossing(pair, edge_a, edge_b);
    }
    meetings.clear();
    while (!candidates_.empty()) {
      const Candidate best = *std::min_element(candidates_.begin(), candidates_.end(),
                                               [](const Candidate& p, const Candidate& q) { return p.lean < q.lean; });
      meetings.push_back(best.meeting);
      std::erase_if(candidates_, [&](const Candidate& other) { return is_same_place(best, other); });
    }
  }

private:
  using Kind = Feature::Kind;

  /// Edges at a smaller sine lie along each other, and cross only where the gap sags between the ends.
  static constexpr double alongside = 1e-2;

  struct Candidate {
    Meeting<Real> meeting;
    Vector normal;
    /// How much nearer than here the cores come along the normal. It is zero at the nearest place.
    double lean = 0;
  };

  /// Near a touch the gap grows only with the square of the distance, so other features seem to touch too.
  /// They are told by how fast the normal turns on the way there.
  bool is_same_place(const Candidate& p, const Candidate& q) const {
    const double apart =
        std::min(rough_length(p.meeting.on_a - q.meeting.on_a), rough_length(p.meeting.on_b - q.meeting.on_b));
    return !(apart > 2 * near_.slack + 16 * to_double(radii_) * length(p.normal - q.normal));
  }

  double gap_across(const Vec<Real>& offset) const {
    return is_exact<Real> && !is_zero(offset) ? excess_length(offset, radii_)
                                              : rough_length(offset) - to_double(radii_);
  }

  /// Unless another part of a polyhedron is nearer to the same place on the capsule.
  void add(const PolytopePair<Real>& pair, Meeting<Real> meeting, bool mirrored) {
    const double distance = meeting.gap + pair.radii;
    const double least = distance * (1 - 16 * epsilon) - near_.slack / 4 - std::max(0.0, meeting.gap) / 4;
    const bool from_segment = meeting.feature.kind == Kind::edges || pair.b.has_faces();
    if (from_segment && pair.a.has_faces() && pair.a.nearest(meeting.on_b).distance < least) return;
    if (from_segment && pair.b.has_faces() && pair.b.nearest(meeting.on_a).distance < least) return;
    const Vec<Real> way = pair.direction(meeting.feature);
    const Vector normal = is_zero(way) ? Vector{} : unit(to_double(way));
    const double lean = meeting.gap - pair.gap_along(way);
    if (mirrored) meeting.mirror();
    candidates_.push_back({meeting, mirrored ? -normal : normal, lean});
  }

  /// Those of b.
  void add_corners(const PolytopePair<Real>& pair, bool mirrored) {
    if (pair.a.topology.edges.empty()) return; // a ball has but one nearest place
    for (Index corner = 0; corner < pair.b.corner_count(); ++corner) {
      const Vec<Real> point = pair.b.corner(corner);
      const auto spot = pair.a.nearest(point);
      const double gap = is_exact<Real> ? gap_across(point - spot.point) : spot.distance - pair.radii;
      if (gap <= near_.margin) add(pair, {{spot.kind, spot.index, corner}, spot.point, point, gap}, mirrored);
    }
  }

  void add_crossing(const PolytopePair<Real>& pair, Index edge_a, Index edge_b) {
    const Vec<Real> span_a = pair.a.span(edge_a);
    const Vec<Real> span_b = pair.b.span(edge_b);
    const double sine = sine_between(span_a, span_b);
    if (sine <= parallel_sine) return;
    const std::pair<Real, Real> shares = pair.crossing(edge_a, edge_b);
    const auto within = [](const Real& share) { return share >= Real(0) && share <= Real(1); };
    if (!within(shares.first) || !within(shares.second)) return;
    const Vec<Real> on_a = pair.a.start(edge_a) + span_a * shares.first;
    const Vec<Real> on_b = pair.b.start(edge_b) + span_b * shares.second;
    const double gap = gap_across(on_b - on_a);
    const auto as_low = [&](const Candidate& other) {
      return other.meeting.feature.kind != Kind::edges && other.meeting.gap <= gap + near_.slack / 64;
    };
    if (gap > near_.margin || (sine < alongside && std::any_of(candidates_.begin(), candidates_.end(), as_low))) return;
    const bool flipped = dot(steady_cross(span_a, span_b), on_b - on_a) < Real(0);
    const Topology::Edge& ends = pair.b.topology.edges[edge_b];
    add(pair,
        {Feature::crossing(flipped ? Topology::way_back(edge_a) : edge_a, edge_b), on_a, on_b, gap,
         Feature{Kind::edge_of_a, edge_a, ends.from, ends.to, to_double(shares.second)}, sine},
        false);
  }

  Nearness near_;
  Real radii_{};
  std::vector<Candidate> candidates_;
};

} // namespace carom::detail
