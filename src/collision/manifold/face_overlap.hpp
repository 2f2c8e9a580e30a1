// Where two cores with sharp edges meet in 3D. Seen along the normal of a face, the other core is lowest
// at one of its own corners, over a corner of the face, or where an edge crosses the face's rim.
#pragma once

#include "collision/manifold/meeting.hpp"

namespace carom::detail {

template <class Real> class FaceOverlap {
public:
  /// Replaces `meetings` with those along the direction of a face or of two edges.
  void find(const PolytopePair<Real>& pair, const Feature& axis, const Nearness& near,
            std::vector<Meeting<Real>>& meetings) {
    near_ = near;
    meetings_ = &meetings;
    meetings.clear();
    const Feature face = axis.has_face() ? axis : face_beside(pair, axis);
    const bool mirrored = face.kind == Kind::face_of_b;
    const PolytopePair<Real> seen = mirrored ? pair.mirrored() : pair;
    pair_ = &seen;
    face_ = mirrored ? face.of_b : face.of_a;
    if (face.has_face()) look_over_face();
    if (axis.kind == Kind::edges) add_axis_crossing(mirrored ? axis.mirrored() : axis);
    for (std::size_t i = 0; mirrored && i < meetings.size(); ++i) meetings[i].mirror();
    pair_ = nullptr;
  }

private:
  using Kind = Feature::Kind;

  struct Side {
    Index edge = 0;
    Vec<Real> start;
    Vec<Real> outward;
    /// In the units of `outward`.
    Real slack;

    Real past(const Vec<Real>& point) const { return dot(point - start, outward); }
  };

  /// Of the faces at two crossing edges, that which is nearest to their normal. Segments have none.
  static Feature face_beside(const PolytopePair<Real>& pair, const Feature& edges) {
    const Vector normal = pair.normal(edges);
    Feature best = edges;
    double nearest = -infinity;
    const auto consider = [&](const Feature& face) {
      const double cosine = dot(pair.normal(face), normal);
      if (cosine > nearest) best = face;
      nearest = std::max(nearest, cosine);
    };
    for (const Index way : {0U, 1U}) {
      if (pair.a.has_faces()) consider({Kind::face_of_a, pair.a.topology.edges[edges.of_a ^ way].face, 0});
      if (pair.b.has_faces()) consider({Kind::face_of_b, 0, pair.b.topology.edges[edges.of_b ^ way].face});
    }
    return best;
  }

  auto meeting_at(const Vec<Real>& on_b) const {
    return std::find_if(meetings_->begin(), meetings_->end(), [&](const Meeting<Real>& known) {
      return to_double(length_squared(known.on_b - on_b)) <= square(2 * near_.slack);
    });
  }
  bool is_new(const Vec<Real>& on_b) const { return meeting_at(on_b) == meetings_->end(); }

  void look_over_face() {
    const Polytope<Real>& a = pair_->a;
    const Polytope<Real>& b = pair_->b;
    sides_.clear();
    for (const Index edge : a.topology.sides[face_]) {
      const Vec<Real> outward = a.beyond(edge);
      sides_.push_back({edge, a.start(edge), outward, Real(near_.slack * rough_length(outward))});
    }
    gaps_.resize(b.corner_count());
    for (Index corner = 0; corner < b.corner_count(); ++corner) {
      const Vec<Real> point = b.corner(corner);
      gaps_[corner] = a.height(face_, point) - pair_->radii;
      const auto within = [&](const Side& side) { return side.past(point) <= side.slack; };
      if (gaps_[corner] > near_.margin || !std::all_of(sides_.begin(), sides_.end(), within) || !is_new(point))
        continue;
      meetings_->push_back({{Kind::face_of_a, face_, corner}, a.foot(face_, point), point, gaps_[corner]});
    }
    for (const Index corner : a.topology.faces[face_]) add_corner_of_face(corner);
    for (Index edge = 0; edge < b.topology.edge_count(); edge += 2) {
      const Topology::Edge& ends = b.topology.edges[edge];
      if (std::min(gaps_[ends.from], gaps_[ends.to]) <= near_.margin && is_underneath(edge)) add_crossings(edge);
    }
  }

  bool is_underneath(Index edge) const {
    const Polytope<Real>& b = pair_->b;
    const auto looks_down = [&](Index way) { return dot(b.normal_beside(way), pair_->a.normals[face_]) < Real(0); };
    return !b.has_faces() || looks_down(edge) || looks_down(edge + 1);
  }

  /// A line along the normal enters the other core through the last face that it passes inwards.
  void add_corner_of_face(Index corner) {
    const Polytope<Real>& b = pair_->b;
    const Vec<Real> point = pair_->a.corner(corner);
    const Vec<Real>& normal = pair_->a.normals[face_];
    Index entry = no_index;
    double last = -infinity;
    for (Index face = 0; face < b.topology.face_count(); ++face) {
      const double descent = -b.as_length(dot(b.normals[face], normal), face);
      if (descent <= 0) continue;
      const double reached = (b.height(face, point) - near_.slack) / descent;
      if (reached > last) entry = face;
      last = std::max(last, reached);
    }
    // Under a steep face, the corner is beside the other core rather than beneath it.
    if (entry == no_index || -b.as_length(dot(b.normals[entry], normal), entry) < rough_length(normal) / 2) return;
    const Vec<Real> on_b =
        point + normal * (dot(b.on_face(entry) - point, b.normals[entry]) / dot(normal, b.normals[entry]));
    const double gap = pair_->a.height(face_, on_b) - pair_->radii;
    if (!(gap <= near_.margin) || (b.is_flat() && b.is_beside(entry, on_b, near_.slack))) return;
    // Two corners that are one place meet midway, or it would matter which core has the face.
    if (const auto known = meeting_at(on_b); known != meetings_->end()) {
      known->on_a = (known->on_a + point) / Real(2);
      known->on_b = (known->on_b + on_b) / Real(2);
      return;
    }
    for (Index face = 0; face < b.topology.face_count(); ++face) {
      if (face != entry && b.height(face, on_b) > near_.slack) return;
    }
    meetings_->push_back({{Kind::face_of_b, corner, entry}, point, on_b, gap});
  }

  /// Cuts the edge down to the part that is over the face.
  void add_crossings(Index edge) {
    const Vec<Real> from = pair_->b.start(edge);
    const Vec<Real> to = pair_->b.start(edge + 1);
    Real first(0);
    Real last(1);
    const Side* entry = nullptr;
    const Side* exit = nullptr;
    for (const Side& side : sides_) {
      const Real before = side.past(from) - side.slack;
      const Real after = side.past(to) - side.slack;
      if (before > Real(0) && after > Real(0)) return;
      if (before <= Real(0) && after <= Real(0)) continue;
      const Real share = before / (before - after);
      if (before > Real(0) && share > first) {
        first = share;
        entry = &side;
      } else if (after > Real(0) && share < last) {
        last = share;
        exit = &side;
      }
    }
    if (first > last) return;
    if (entry != nullptr) add_crossing(*entry, edge, last);
    if (exit != nullptr) add_crossing(*exit, edge + 1, Real(1) - first);
  }

  /// The edge comes in over the side, and is over the face up to the share `last` of its length.
  void add_crossing(const Side& side, Index edge, const Real& last) {
    const Polytope<Real>& a = pair_->a;
    const Polytope<Real>& b = pair_->b;
    const Real before = side.past(b.start(edge));
    const Real after = side.past(b.start(Topology::way_back(edge)));
    if (after >= -side.slack) return; // it only runs along the side, or ends on it
    const Real share = std::min(before / (before - after), last);
    const Vec<Real> on_b = b.start(edge) + b.span(edge) * share;
    const double gap = a.height(face_, on_b) - pair_->radii;
    if (gap > near_.margin || !is_new(on_b)) return;
    meetings_->push_back({Feature::crossing(side.edge, edge), a.foot(face_, on_b), on_b, gap, pin_on(edge, share),
                          sine_between(a.span(side.edge), b.span(edge))});
  }

  Feature pin_on(Index edge, const Real& share) const {
    const Topology::Edge& ends = pair_->b.topology.edges[edge];
    return {pair_->a.has_faces() ? Kind::face_of_a : Kind::edge_of_a, face_, ends.from, ends.to, to_double(share)};
  }

  /// The edges that give the direction meet where their lines are nearest, however steep that is to the face.
  void add_axis_crossing(const Feature& axis) {
    const Polytope<Real>& a = pair_->a;
    const Polytope<Real>& b = pair_->b;
    const std::pair<Real, Real> shares = pair_->crossing(axis.of_a, axis.of_b);
    const Real share_b = std::clamp(shares.second, Real(0), Real(1));
    const Vec<Real> on_a = a.start(axis.of_a) + a.span(axis.of_a) * std::clamp(shares.first, Real(0), Real(1));
    const Vec<Real> on_b = b.start(axis.of_b) + b.span(axis.of_b) * share_b;
    const Vec<Real> way = pair_->direction(axis);
    const double gap = to_double(dot(on_b - on_a, way)) / rough_length(way) - pair_->radii;
    const double aside = rough_length(part_across(on_b - on_a, way));
    const auto known = std::find_if(meetings_->begin(), meetings_->end(),
                                    [&](const Meeting<Real>& meeting) { return meeting.feature == axis; });
    if (gap > near_.margin || aside > 2 * near_.slack) return;
    if (known != meetings_->end()) {
      *known = {axis, on_a, on_b, gap, known->pin, known->sine};
    } else if (is_new(on_b)) {
      meetings_->push_back(
          {axis, on_a, on_b, gap, pin_on(axis.of_b, share_b), sine_between(a.span(axis.of_a), b.span(axis.of_b))});
    }
  }

  /// Turned so that the face is a's.
  const PolytopePair<Real>* pair_ = nullptr;
  Index face_ = 0;
  Nearness near_;
  std::vector<Meeting<Real>>* meetings_ = nullptr;
  std::vector<Side> sides_;
  /// Of b's corners over the face.
  std::vector<double> gaps_;
};

} // namespace carom::detail
