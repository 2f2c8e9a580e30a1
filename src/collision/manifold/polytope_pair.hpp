// The directions that can keep two convex cores apart in 3D: the normals of faces, those of edges that
// cross, and for rounded pieces the line between their nearest corners and edges.
#pragma once

#include "collision/shapes/polytope.hpp"

namespace carom::detail {

/// Edges with a smaller sine between them have no direction across both.
inline constexpr double parallel_sine = 1e-13;

template <class Real> struct PolytopePair {
  using Kind = Feature::Kind;

  Polytope<Real> a;
  Polytope<Real> b;
  double radii = 0;

  PolytopePair mirrored() const { return {b, a, radii}; }

  /// From a to b, and not of unit length.
  Vec<Real> direction(const Feature& feature) const {
    switch (feature.kind) {
    case Kind::face_of_a: return a.normals[feature.of_a];
    case Kind::face_of_b: return -b.normals[feature.of_b];
    case Kind::edge_of_a: return part_across(b.corner(feature.of_b) - a.start(feature.of_a), a.span(feature.of_a));
    case Kind::edge_of_b: return part_across(b.start(feature.of_b) - a.corner(feature.of_a), b.span(feature.of_b));
    case Kind::edges: return steady_cross(a.span(feature.of_a), b.span(feature.of_b));
    default: return b.corner(feature.of_b) - a.corner(feature.of_a);
    }
  }
  Vector normal(const Feature& feature) const { return unit(to_double(direction(feature))); }

  double gap_along(const Vec<Real>& way) const {
    if (is_zero(way)) return -radii;
    const Vec<Real> base = a.corner(0);
    return to_double(b.lowest(base, way).height + a.lowest(base, -way).height) / rough_length(way) - radii;
  }

  /// Where the lines of two edges come nearest, as shares of each. They must not be parallel.
  std::pair<Real, Real> crossing(Index edge_a, Index edge_b) const {
    const Vec<Real> span_a = a.span(edge_a);
    const Vec<Real> span_b = b.span(edge_b);
    const Vec<Real> offset = b.start(edge_b) - a.start(edge_a);
    const Vec<Real> across = steady_cross(span_a, span_b);
    const Real on_b = dot(cross(offset, span_a), across) / dot(across, across);
    return {dot(offset + span_b * on_b, span_a) / dot(span_a, span_a), on_b};
  }
};

/// A direction is ruled out by any one point of the other core that lies behind it. That leaves only the
/// few faces and edges that look at each other.
template <class Real> class SeparationSearch {
public:
  /// Lists in `all` the directions within `slack` of the best, and every face along which the cores overlap by
  /// less than that.
  SeparationSearch(const PolytopePair<Real>& pair, double slack, std::vector<Separation>& all)
      : pair_(pair), slack_(slack), all_(all) {}

  /// The best. A face that gives a gap above `enough` will do. With `to_corners`, the gap of cores that
  /// are apart is their true distance, less the radii.
  Separation find(double enough, bool to_corners) {
    all_.clear();
    const Vec<Real> in_b = try_faces(pair_.a, pair_.b, false);
    const Vec<Real> in_a = try_faces(pair_.b, pair_.a, true);
    if (best_.gap > enough) return best_;
    EdgeList edges_a;
    EdgeList edges_b;
    const std::span<const Index> of_a = edges_that_see(pair_.a, in_b, edges_a);
    const std::span<const Index> of_b = edges_that_see(pair_.b, in_a, edges_b);
    try_crossings(of_a, of_b);
    if (to_corners) try_corners(of_a, of_b);
    return best_;
  }

private:
  using Kind = Feature::Kind;
  /// Among more, to walk to the lowest is quicker than to try them all.
  static constexpr Index few_corners = 16;
  using EdgeList = std::array<Index, 3 * most_corners>;

  /// A gap of the cores below this is of no interest.
  double least() const { return std::min(0.0, best_.gap + pair_.radii) - slack_; }

  void add(const Feature& feature, double gap) {
    all_.push_back({feature, gap});
    if (gap > best_.gap) best_ = all_.back();
  }

  /// Returns the corner of `other` that is lowest over the best face.
  Vec<Real> try_faces(const Polytope<Real>& base, const Polytope<Real>& other, bool mirrored) {
    Vec<Real> witness = other.corner(0);
    if (!base.has_faces()) return witness;
    const Vec<Real> middle = (witness + other.corner(other.corner_count() - 1)) / Real(2);
    const Index count = base.topology.face_count();
    Index face = 0;
    double highest = -infinity;
    for (Index next = 0; next < count; ++next) {
      const double height = base.height(next, middle);
      if (height > highest) face = next;
      highest = std::max(highest, height);
    }
    highest = -infinity;
    for (Index tried = 0; tried < count; ++tried, face = face + 1 == count ? 0 : face + 1) {
      if (tried > 0 && base.height(face, witness) < least()) continue;
      const auto lowest = other.lowest(base.on_face(face), base.normals[face]);
      const double gap = base.as_length(lowest.height, face);
      if (gap > highest) witness = other.corner(lowest.corner);
      highest = std::max(highest, gap);
      if (gap < least()) continue;
      add(mirrored ? Feature{Kind::face_of_b, lowest.corner, face} : Feature{Kind::face_of_a, face, lowest.corner},
          gap - pair_.radii);
    }
    return witness;
  }

  std::span<const Index> edges_that_see(const Polytope<Real>& core, const Vec<Real>& point, EdgeList& list) const {
    std::array<bool, 2 * most_corners> sees;
    for (Index face = 0; face < core.topology.face_count(); ++face) sees[face] = core.height(face, point) >= least();
    std::size_t count = 0;
    for (Index edge = 0; edge < core.topology.edge_count(); edge += 2) {
      if (!core.has_faces() || sees[core.topology.edges[edge].face] || sees[core.topology.edges[edge + 1].face])
        list[count++] = edge;
    }
    return {list.data(), count};
  }

  /// An edge, with the normals of its faces. A segment's has none.
  struct Arc {
    Vec<Real> span;
    const Vec<Real>* left;
    const Vec<Real>* right;
    bool is_flat = false;

    static Arc of(const Polytope<Real>& core, Index edge) {
      if (!core.has_faces()) return {core.span(edge), nullptr, nullptr};
      return {core.span(edge), &core.normal_beside(edge), &core.normal_beside(edge + 1), core.is_flat()};
    }
    /// Whether it is on the outline of its core, seen along `view`.
    bool is_outline(const Vec<Real>& view) const {
      return left == nullptr || (dot(*left, view) < Real(0)) != (dot(*right, view) < Real(0));
    }
    Vec<Real> outward() const {
      if (is_flat) return cross(span, *left);
      if constexpr (is_exact<Real>) {
        return *left / Real(rough_length(*left)) + *right / Real(rough_length(*right));
      } else {
        return *left + *right;
      }
    }
  };

  /// Two edges can meet only if their arcs of normals cross on the Gauss map.
  void try_crossings(std::span<const Index> of_a, std::span<const Index> of_b) {
    for (const Index edge_b : of_b) {
      const Arc b = Arc::of(pair_.b, edge_b);
      for (const Index edge_a : of_a) {
        const Arc a = Arc::of(pair_.a, edge_a);
        if (a.is_outline(b.span) && b.is_outline(a.span)) try_crossing(edge_a, a, edge_b, b);
      }
    }
  }

  void try_crossing(Index edge_a, const Arc& a, Index edge_b, const Arc& b) {
    const Vec<Real> across = steady_cross(a.span, b.span);
    const Vec<Real> offset = pair_.b.start(edge_b) - pair_.a.start(edge_a);
    Vec<Real> a_to_b = b.left != nullptr ? -b.outward() : offset;
    if (a.left != nullptr) a_to_b = a.outward();
    const bool flipped = dot(across, a_to_b) < Real(0);
    const Vec<Real> way = flipped ? -across : across;
    const double size = rough_length(way);
    if (is_zero(way) || to_double(dot(way, offset)) < (best_.gap + pair_.radii - slack_) * size) return;
    if (b.left != nullptr && dot(way, b.outward()) > Real(0)) return;
    if (size <= parallel_sine * rough_length(a.span) * rough_length(b.span)) return;
    // The gap of the lines alone would be too great where round-off has passed the tests above.
    const Vec<Real> base = pair_.a.corner(0);
    const auto lowest = [&](const Polytope<Real>& core, Index edge, const Vec<Real>& direction) {
      return core.corner_count() > few_corners
                 ? core.lowest_from(core.topology.edges[edge].from, base, direction).height
                 : core.lowest(base, direction).height;
    };
    add(Feature::crossing(flipped ? Topology::way_back(edge_a) : edge_a, edge_b),
        to_double(lowest(pair_.b, edge_b, way) + lowest(pair_.a, edge_a, -way)) / size - pair_.radii);
  }

  void try_corners(std::span<const Index> of_a, std::span<const Index> of_b) {
    Feature corners;
    Feature line;
    double nearest = infinity;
    const auto search = [&](const Polytope<Real>& base, std::span<const Index> edges, const Polytope<Real>& other,
                            bool mirrored) {
      for (Index corner = 0; corner < other.corner_count(); ++corner) {
        typename Polytope<Real>::Spot best;
        Index best_edge = 0;
        for (const Index edge : edges) {
          const auto spot = base.nearest_on_edge(edge, other.corner(corner));
          if (!base.is_nearer(spot, best)) continue;
          best = spot;
          best_edge = edge;
        }
        if (best.distance >= nearest) continue;
        nearest = best.distance;
        const auto seen = [&](const Feature& feature) { return mirrored ? feature.mirrored() : feature; };
        corners = seen({best.kind, best.index, corner});
        line = seen({Kind::edge_of_a, best_edge, corner});
      }
    };
    search(pair_.a, of_a, pair_.b, false);
    search(pair_.b, of_b, pair_.a, true);
    if (nearest == infinity) return;
    add(corners, pair_.gap_along(pair_.direction(corners)));
    // At the very end of an edge, round-off may tilt the line between the corners.
    if (line != corners) add(line, pair_.gap_along(pair_.direction(line)));
  }

  const PolytopePair<Real>& pair_;
  double slack_;
  std::vector<Separation>& all_;
  Separation best_;
};

} // namespace carom::detail
