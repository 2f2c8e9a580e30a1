// The parts of two convex pieces that meet.
#pragma once

#include "numeric/real.hpp"

namespace carom::detail {

/// A face or an edge against a corner, two corners, or two edges that cross. Edges are in 3D only.
///
/// A cylinder's faces are its caps, and its one edge is its side. Its corners are its two rims, which meet the other
/// piece wherever they are nearest to it. A rim can cross an edge in two places, and the way along the edge tells
/// which. For two rims, the sign of `along` does. Corner 2k + c, for k > 0, is a spot: the point of rim c at the angle
/// `along`.
struct Feature {
  enum class Kind : std::uint8_t {
    face_of_a,
    face_of_b,
    corners,
    edge_of_a,
    edge_of_b,
    /// The direction from a to b is a's edge × b's.
    edges,
  };

  Kind kind = Kind::corners;
  Index of_a = 0;
  Index of_b = 0;
  /// In place of the corner, a pin is the point that lies the share `along` of the way to this other
  /// corner. It stands in for a crossing of edges that are too near to parallel to have a steady normal.
  Index towards = no_index;
  double along = 0;

  friend bool operator==(const Feature& a, const Feature& b) = default;

  static Feature crossing(Index edge_a, Index edge_b) { return {Kind::edges, edge_a ^ (edge_b & 1U), edge_b & ~1U}; }

  bool is_pin() const { return towards != no_index; }
  /// It may differ only in where its pin lies, which is found anew wherever the edges now cross.
  bool has_parts_of(const Feature& other) const {
    return kind == other.kind && of_a == other.of_a && of_b == other.of_b && towards == other.towards;
  }
  bool has_face() const { return kind == Kind::face_of_a || kind == Kind::face_of_b; }
  /// Whether it is a's corner that meets a face or an edge.
  bool rests_on_b() const { return kind == Kind::face_of_b || kind == Kind::edge_of_b; }

  /// The same with a and b exchanged.
  Feature mirrored() const {
    const auto as = [this](Kind other) { return Feature{other, of_b, of_a, towards, along}; };
    switch (kind) {
    case Kind::face_of_a: return as(Kind::face_of_b);
    case Kind::face_of_b: return as(Kind::face_of_a);
    case Kind::edge_of_a: return as(Kind::edge_of_b);
    case Kind::edge_of_b: return as(Kind::edge_of_a);
    case Kind::edges: return crossing(of_b, of_a);
    default: return as(kind);
    }
  }
};

/// The direction of a feature, and the gap between two pieces along it.
struct Separation {
  Feature feature;
  double gap = -infinity;
};

} // namespace carom::detail
