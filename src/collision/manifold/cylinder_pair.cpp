#include "collision/manifold/cylinder_pair.hpp"

#include "collision/manifold/touch.hpp"

#include <algorithm>

namespace carom::detail {

namespace {

using FeatureKind = Feature::Kind;

/// How contacts are chosen. All are sines.
struct CylinderStyle {
  /// How far a contact's normal may be from the pair's.
  double askew;
  /// A cap that is tilted less lies on spots, whatever their gaps.
  double flat;
  /// A side that crosses an edge at less has a pin in its place.
  double pinned;
};

constexpr CylinderStyle cylinder_in_a_step{0.1, 0.05, 0.25};
constexpr CylinderStyle cylinder_followed{lying_flat, 0, 1e-4};
/// A rim that crosses at a smaller sine has a contact that races round it. It serves only where no other does.
constexpr double racing_sine = 0.01;
/// Of the smaller extent: a shallower overlap may be taken for the best without a look at the others.
constexpr double shallow_share = 1e-6;

Index face_count_of(const Convex& piece) { return piece.is_cylinder() ? 2 : static_cast<Index>(piece.normals.size()); }
Index edge_count_of(const Convex& piece) { return piece.topology ? piece.topology->edge_count() : 0; }

/// How far a point is from being past a side of the face.
double room_on_face(const Convex& piece, Index face, const Vector& point) {
  if (piece.core == Core::plane) return infinity;
  if (piece.is_cylinder()) return piece.rim - length(cross(point - piece.corners[face], piece.normals[face]));
  const Polytope<double> core = piece.polytope();
  double room = infinity;
  for (const Index edge : piece.topology->sides[face])
    room = std::min(room, dot(core.start(edge) - point, unit(core.beyond(edge))));
  return room;
}

double room_on_edge(const Convex& piece, Index edge, const Vector& point) {
  const Polytope<double> core = piece.polytope();
  const double along = dot(point - core.start(edge), unit(core.span(edge)));
  return std::min(along, length(core.span(edge)) - along);
}

/// Whether the feature's place is on the parts themselves, and not only on their planes and lines.
bool is_on_parts(const ConvexPair& pair, const Feature& feature, const ConvexPair::Point& point, double slack) {
  const Vector on_b = point.on_b - pair.shift;
  switch (feature.kind) {
  case FeatureKind::face_of_a: return room_on_face(pair.a, feature.of_a, point.on_a) >= -slack;
  case FeatureKind::face_of_b: return room_on_face(pair.b, feature.of_b, on_b) >= -slack;
  case FeatureKind::edge_of_a: return room_on_edge(pair.a, feature.of_a, point.on_a) >= -slack;
  case FeatureKind::edge_of_b: return room_on_edge(pair.b, feature.of_b, on_b) >= -slack;
  case FeatureKind::edges:
    return std::min(room_on_edge(pair.a, feature.of_a, point.on_a), room_on_edge(pair.b, feature.of_b, on_b)) >= -slack;
  default: return true;
  }
}

/// Whether no face of the edge leans out along the direction by more than `askew`.
bool is_foremost_edge(const Convex& piece, Index edge, const Vector& direction, double askew) {
  if (piece.normals.empty() || piece.is_cylinder()) return true;
  const Polytope<double> core = piece.polytope();
  const auto leans = [&](Index way) { return dot(core.beyond(way), direction) < -askew * length(core.span(way)); };
  return !leans(edge) && !leans(Topology::way_back(edge));
}

/// A pair in which a has the face or the edge of each feature.
struct Seen {
  ConvexPair pair;
  bool is_mirrored;

  static std::array<Seen, 2> both_ways(const ConvexPair& pair) {
    return {{{pair, false}, {{pair.b, pair.a, -pair.shift}, true}}};
  }
  Feature as_given(const Feature& feature) const { return is_mirrored ? feature.mirrored() : feature; }

  /// With the direction from a to b. None if they are parallel.
  std::optional<Feature> crossing(Index edge_b) const {
    const PolytopePair<double> cores = pair.cores();
    if (sine_between(cores.a.span(0), cores.b.span(edge_b)) <= parallel_sine) return std::nullopt;
    const bool flipped =
        dot(cores.direction(Feature::crossing(0, edge_b)), cores.b.start(edge_b) - cores.a.start(0)) < 0;
    return Feature::crossing(flipped ? 1 : 0, edge_b);
  }
  /// Of two cylinders, only one way round has the features that they share alike.
  bool has_shared_features() const { return !is_mirrored || !pair.a.is_cylinder() || !pair.b.is_cylinder(); }
};

/// Calls `visit` with each feature of an edge or a corner against a rim, where `may_meet(edge or no_index, cap)`.
template <class MayMeet, class Visit> void for_each_on_rims(const Seen& seen, MayMeet may_meet, Visit visit) {
  const auto& [a, b, shift] = seen.pair;
  for (Index cap = 0; b.is_cylinder() && cap < 2; ++cap) {
    for (Index edge = 0; edge < edge_count_of(a); ++edge) {
      if (may_meet(edge, cap)) visit(Feature{FeatureKind::edge_of_a, edge, cap});
    }
    for (Index corner = 0; a.core != Core::plane && seen.has_shared_features() && corner < a.corner_count(); ++corner) {
      if (!may_meet(no_index, cap)) break;
      visit(Feature{FeatureKind::corners, corner, cap, no_index, 1});
      if (a.is_cylinder()) visit(Feature{FeatureKind::corners, corner, cap, no_index, -1});
    }
  }
}

/// The same for a cylinder's side against corners and edges.
template <class Visit> void for_each_on_side(const Seen& seen, Visit visit) {
  const auto& [a, b, shift] = seen.pair;
  if (!a.is_cylinder() || b.core == Core::plane) return;
  for (Index corner = 0; !b.is_cylinder() && corner < b.corner_count(); ++corner)
    visit(Feature{FeatureKind::edge_of_a, 0, corner});
  for (Index edge = 0; seen.has_shared_features() && edge < edge_count_of(b); edge += 2) {
    if (const std::optional<Feature> crossing = seen.crossing(edge)) visit(*crossing);
  }
}

class CylinderManifold {
public:
  CylinderManifold(const ConvexPair& pair, const Separation& separation, const Nearness& near,
                   const CylinderStyle& style)
      : pair_(pair), normal_(pair.normal_of(separation.feature)), near_(near), style_(style) {}

  std::vector<CylinderPair::Contact> find() {
    for (const Seen& seen : Seen::both_ways(pair_)) {
      const Vector normal = seen.is_mirrored ? -normal_ : normal_;
      add_on_faces(seen, normal);
      for_each_on_side(seen, [&](const Feature& feature) { add_on_side(seen, feature); });
      for_each_on_rims(
          seen, [&](Index edge, Index cap) { return may_meet(seen.pair, normal, edge, cap); },
          [&](const Feature& feature) { add(seen.as_given(feature), near_.margin); });
    }
    drop_repeats();
    if (found_.empty()) found_ = racing_;
    return found_;
  }

private:
  bool may_meet(const ConvexPair& pair, const Vector& normal, Index edge, Index cap) const {
    if (dot(pair.b.normals[cap], normal) > style_.askew) return false;
    if (edge == no_index) return pair.a.is_cylinder() || pair.a.radius > 0;
    const double distance = pair.a.polytope().nearest_on_edge(edge, pair.b.corners[cap] + pair.shift).distance;
    return distance <= pair.b.rim + pair.a.rim + pair.radii() + near_.margin + near_.slack &&
           is_foremost_edge(pair.a, edge, normal, 2 * style_.askew);
  }

  void add(const Feature& feature, double margin, bool on_ring = false) {
    const ConvexPair::Point point = pair_.point_of(feature);
    if (!(point.gap <= margin) || length(point.normal - normal_) > style_.askew ||
        !is_on_parts(pair_, feature, point, near_.slack))
      return;
    (point.sine < racing_sine ? racing_ : found_).push_back({feature, point, on_ring});
  }

  void add_on_side(const Seen& seen, Feature feature) {
    const PolytopePair<double> cores = seen.pair.cores();
    const double sine =
        feature.kind == FeatureKind::edges ? sine_between(cores.a.span(0), cores.b.span(feature.of_b)) : 1;
    if (sine < style_.pinned) {
      const double share = cores.crossing(0, feature.of_b).second;
      const Topology::Edge& ends = cores.b.topology.edges[feature.of_b];
      // It is of use only where the gap sags between the ends of the stretch that touches.
      const double stretch = std::min(length(cores.a.span(0)), length(cores.b.span(feature.of_b)));
      if (share < 0 || share > 1 || square(sine * stretch) < seen.pair.a.rim * near_.slack / 8) return;
      feature = {FeatureKind::edge_of_a, 0, ends.from, ends.to, share};
    }
    add(seen.as_given(feature), near_.margin);
  }

  void add_on_faces(const Seen& seen, const Vector& normal) {
    const auto& [a, b, shift] = seen.pair;
    for (Index face = 0; b.core != Core::plane && face < face_count_of(a); ++face) {
      if (length(a.normals[face] - normal) > style_.askew) continue;
      for (Index corner = 0; corner < b.corner_count(); ++corner) {
        const Feature feature{FeatureKind::face_of_a, face, corner};
        const double sine = b.is_cylinder() ? length(cross(a.normals[face], b.normals[1])) : 1;
        if (!b.is_cylinder() || (sine > style_.flat && 2 * b.rim * sine > near_.slack)) {
          add(seen.as_given(feature), near_.margin);
        } else if (dot(b.normals[corner], normal) < 0) {
          add_spots(seen, feature, sine);
        }
      }
    }
  }

  /// In time steps they keep their places on the cap, and one more follows its lowest point.
  void add_spots(const Seen& seen, Feature feature, double sine) {
    const auto& [a, b, shift] = seen.pair;
    const Index cap = feature.of_b;
    const bool is_tilted = b.rim * sine > near_.slack / 64;
    const double lowest = is_tilted ? spot_angle(b.normals[1], b.normals[2], -a.normals[feature.of_a]) : 0;
    const bool steps = style_.flat > 0;
    const bool is_whole = !steps && room_on_face(a, feature.of_a, b.corners[cap] + shift) >= b.rim - near_.slack;
    for (Index k = 0; k < ring_spots + (steps && is_tilted ? 1 : 0); ++k) {
      feature.of_b = cap + 2 * (k + 1);
      feature.along = (steps && k < ring_spots ? 0 : lowest) + 2 * pi * k / ring_spots;
      add(seen.as_given(feature), near_.margin + (steps ? 0 : 2 * b.rim * sine), is_whole);
    }
  }

  /// Beside a contact on a curve, the gap grows only with the square of the distance, so other parts seem to touch too.
  /// They are told by how far the normal has turned on the way there.
  void drop_repeats() {
    using Contact = CylinderPair::Contact;
    const auto rank = [this](const Contact& contact) {
      const double turn = length(contact.point.normal - normal_);
      return std::pair(turn > 64 * epsilon ? turn : 0, !contact.feature.has_face());
    };
    std::stable_sort(found_.begin(), found_.end(),
                     [&](const Contact& p, const Contact& q) { return rank(p) < rank(q); });
    const double radius = pair_.radii() + pair_.a.rim + pair_.b.rim;
    std::vector<Contact> kept;
    for (const Contact& contact : found_) {
      const auto serves = [&](const Contact& known) {
        const double apart =
            std::min(length(known.point.on_a - contact.point.on_a), length(known.point.on_b - contact.point.on_b));
        return apart <= 2 * near_.slack + 2 * radius * length(known.point.normal - contact.point.normal);
      };
      if (contact.on_ring || std::none_of(kept.begin(), kept.end(), serves)) kept.push_back(contact);
    }
    found_ = std::move(kept);
  }

  const ConvexPair& pair_;
  Vector normal_;
  Nearness near_;
  CylinderStyle style_;
  std::vector<CylinderPair::Contact> found_;
  std::vector<CylinderPair::Contact> racing_;
};

} // namespace

double spot_angle(const Vector& axis, const Vector& first_spot, const Vector& direction) {
  const double cosine = dot(direction, first_spot);
  const double sine = dot(direction, cross(axis, first_spot));
  const double acute = sine == 0 ? 0 : acute_angle(std::abs(sine), std::abs(cosine));
  return std::copysign(cosine < 0 ? pi - acute : acute, sine);
}

Separation CylinderPair::separations(double enough, std::vector<Separation>& all) const {
  all.clear();
  Separation best;
  const auto add = [&](const Feature& feature, const Vector& normal) {
    all.push_back(pair_.along(feature, normal));
    if (all.back().gap > best.gap) best = all.back();
  };
  const std::array<Seen, 2> ways = Seen::both_ways(pair_);
  for (const Seen& seen : ways) {
    for (Index face = 0; seen.pair.b.core != Core::plane && face < face_count_of(seen.pair.a); ++face) {
      const Feature feature = seen.as_given(seen.pair.along_face(FeatureKind::face_of_a, face).feature);
      add(feature, pair_.normal_of(feature));
    }
  }
  const double shallow = -shallow_share * std::min(pair_.a.extent, pair_.b.extent);
  if (pair_.has_plane() || best.gap > enough ||
      (best.gap > shallow && is_on_parts(pair_, best.feature, pair_.point_of(best.feature), 0)))
    return best;

  for (const Seen& seen : ways) {
    const auto consider = [&](const Feature& feature) {
      const ConvexPair::Point point = seen.pair.point_of(feature);
      // No gap along its normal is wider than its own.
      if (point.gap < best.gap + shallow) return;
      if (feature.kind == FeatureKind::edge_of_a &&
          !is_foremost_edge(seen.pair.a, feature.of_a, point.normal, lying_flat))
        return;
      add(seen.as_given(feature), seen.is_mirrored ? -point.normal : point.normal);
    };
    for_each_on_side(seen, consider);
    for_each_on_rims(seen, [](Index, Index) { return true; }, consider);
  }
  return best;
}

std::vector<CylinderPair::Contact> CylinderPair::touches(const Separation& separation, double touch) const {
  return CylinderManifold(pair_, separation, {touch, touch}, cylinder_followed).find();
}

std::vector<CylinderPair::Contact> CylinderPair::step_contacts(const Separation& separation,
                                                               const Nearness& near) const {
  return CylinderManifold(pair_, separation, near, cylinder_in_a_step).find();
}

} // namespace carom::detail
