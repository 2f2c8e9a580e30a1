// A view of a convex core in 3D: a point, a segment or a polyhedron. Nothing here takes a root of an
// exact number.
#pragma once

#include "collision/shapes/feature.hpp"
#include "collision/shapes/topology.hpp"
#include "numeric/vector_math.hpp"

#include <span>

namespace carom::detail {

/// The cross product, still at right angles to both where they are all but parallel.
template <class Real> Vec<Real> steady_cross(const Vec<Real>& a, const Vec<Real>& b) {
  if constexpr (is_exact<Real>) {
    return cross(a, b);
  } else {
    return cross(a, b - a * (dot(a, b) / dot(a, a)));
  }
}

template <class Real> double sine_between(const Vec<Real>& a, const Vec<Real>& b) {
  return rough_length(cross(a, b)) / (rough_length(a) * rough_length(b));
}

/// |offset| - reach. In exact numbers its sign is exact, without a square root.
template <class Real> double excess_length(const Vec<Real>& offset, const Real& reach) {
  return to_double(length_squared(offset) - square(reach)) / (rough_length(offset) + to_double(reach));
}

/// The part of `offset` at right angles to `span`.
template <class Real> Vec<Real> part_across(const Vec<Real>& offset, const Vec<Real>& span) {
  return cross(cross(span, offset) / dot(span, span), span);
}

template <class Real> struct Polytope {
  const Topology& topology;
  std::span<const Vec<Real>> corners;
  /// Of the faces. They are of unit length unless the numbers are exact.
  std::span<const Vec<Real>> normals;
  /// By which the corners are moved on.
  Vec<Real> shift{};

  struct Lowest {
    Index corner = 0;
    /// Times the length of the direction.
    Real height{};
  };

  /// The part that is nearest to a point.
  struct Spot {
    /// As if this were a, and the point a corner of b.
    Feature::Kind kind = Feature::Kind::corners;
    Index index = 0;
    Vec<Real> point{};
    /// Not of unit length.
    Vec<Real> outward{};
    /// Negative inside.
    double distance = infinity;
  };

  bool has_faces() const { return !normals.empty(); }
  /// It is a polygon, with no inside.
  bool is_flat() const { return topology.face_count() == 2; }
  /// Whether the point is more than `slack` beyond a side of the face.
  bool is_beside(Index face, const Vec<Real>& point, double slack) const {
    return std::any_of(topology.sides[face].begin(), topology.sides[face].end(), [&](Index edge) {
      return to_double(dot(point - start(edge), beyond(edge))) > slack * rough_length(beyond(edge));
    });
  }
  Index corner_count() const { return static_cast<Index>(corners.size()); }
  Vec<Real> corner(Index index) const { return corners[index] + shift; }
  Vec<Real> start(Index edge) const { return corner(topology.edges[edge].from); }
  Vec<Real> span(Index edge) const { return corners[topology.edges[edge].to] - corners[topology.edges[edge].from]; }
  Vec<Real> on_face(Index face) const { return corner(topology.faces[face][0]); }
  const Vec<Real>& normal_beside(Index edge) const { return normals[topology.edges[edge].face]; }
  /// In the plane of the edge's face, and out of it.
  Vec<Real> beyond(Index edge) const { return cross(span(edge), normal_beside(edge)); }

  /// A product with a face's normal, as a length.
  double as_length(const Real& product, Index face) const {
    return is_exact<Real> ? to_double(product) / rough_length(normals[face]) : to_double(product);
  }
  double height(Index face, const Vec<Real>& point) const {
    return as_length(dot(point - on_face(face), normals[face]), face);
  }
  Vec<Real> foot(Index face, const Vec<Real>& point) const {
    const Vec<Real>& normal = normals[face];
    return point - normal * (dot(point - on_face(face), normal) / dot(normal, normal));
  }

  Lowest lowest(const Vec<Real>& base, const Vec<Real>& direction) const {
    const Vec<Real> from = base - shift;
    Lowest found{0, dot(corners[0] - from, direction)};
    for (Index i = 1; i < corner_count(); ++i) {
      const Real next = dot(corners[i] - from, direction);
      if (next < found.height) found = {i, next};
    }
    return found;
  }

  /// The same, by walking down the edges from a corner that is near to it.
  Lowest lowest_from(Index start, const Vec<Real>& base, const Vec<Real>& direction) const {
    const Vec<Real> from = base - shift;
    Lowest found{start, dot(corners[start] - from, direction)};
    for (Index last = no_index; found.corner != last;) {
      last = found.corner;
      for (const Index edge : topology.spokes[last]) {
        const Real next = dot(corners[topology.edges[edge].to] - from, direction);
        if (next < found.height) found = {topology.edges[edge].to, next};
      }
    }
    return found;
  }

  Spot nearest_on_corner(Index index, const Vec<Real>& to) const {
    return {Feature::Kind::corners, index, corner(index), to - corner(index), rough_length(to - corner(index))};
  }

  Spot nearest_on_edge(Index edge, const Vec<Real>& to) const {
    const Vec<Real> along = span(edge);
    if (dot(to - start(edge), along) < Real(0)) return nearest_on_corner(topology.edges[edge].from, to);
    if (dot(to - start(Topology::way_back(edge)), along) > Real(0))
      return nearest_on_corner(topology.edges[edge].to, to);
    const Vec<Real> outward = part_across(to - start(edge), along);
    return {Feature::Kind::edge_of_a, edge & ~1U, to - outward, outward, rough_length(outward)};
  }

  Spot nearest(const Vec<Real>& to) const {
    if (!has_faces()) return topology.edges.empty() ? nearest_on_corner(0, to) : nearest_on_edge(0, to);
    Index top = 0;
    double highest = -infinity;
    for (Index face = 0; face < topology.face_count(); ++face) {
      const double next = height(face, to);
      if (next > highest) top = face;
      highest = std::max(highest, next);
    }
    const auto on = [&](Index face) {
      return Spot{Feature::Kind::face_of_a, face, foot(face, to), normals[face], height(face, to)};
    };
    const auto is_past = [&](Index edge) { return dot(to - start(edge), beyond(edge)) > Real(0); };
    const auto is_over = [&](Index face) {
      return std::none_of(topology.sides[face].begin(), topology.sides[face].end(), is_past);
    };
    if ((highest <= 0 && !is_flat()) || is_over(top)) return on(top);
    Spot best;
    for (Index face = 0; face < topology.face_count(); ++face) {
      const double above = height(face, to);
      if (is_flat() ? face != top : above <= 0) continue;
      // Among faces that are all but coplanar, round-off decides which is the highest.
      if (above >= highest / 2 && is_over(face)) return on(face);
      for (const Index edge : topology.sides[face]) {
        if (!is_past(edge)) continue;
        const Spot spot = nearest_on_edge(edge, to);
        if (is_nearer(spot, best)) best = spot;
      }
    }
    return best;
  }

  /// Beside a corner, distances differ by less than their round-off. An edge then wins over its own end.
  bool is_nearer(const Spot& spot, const Spot& other) const {
    const auto ends_at = [this](const Spot& edge, const Spot& end) {
      return edge.kind == Feature::Kind::edge_of_a && end.kind == Feature::Kind::corners && end.distance < infinity &&
             (topology.edges[edge.index].from == end.index || topology.edges[edge.index].to == end.index);
    };
    return ends_at(spot, other) || (spot.distance < other.distance && !ends_at(other, spot));
  }
};

} // namespace carom::detail
