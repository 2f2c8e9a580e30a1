// Distances between convex pieces, and how far one can move in a line before it meets another. The gap is convex in
// that travel, so Newton's method closes in from one side.
#pragma once

#include "collision/manifold/convex.hpp"

namespace carom::detail {

struct PieceGap {
  /// Negative if they overlap.
  double width = infinity;
  /// From the first piece to the second, and of unit length.
  Vector normal{};
};

/// The true distance, where `separations` gives only a bound. At most one is a plane.
PieceGap gap_of(const ConvexPair& pair);

/// A point of the first piece that faces the second across that gap: the middle, if there are many.
Vector facing_point(const ConvexPair& pair, const PieceGap& gap);

struct CastEnd {
  double distance = infinity;
  /// Out of what is hit.
  Vector normal{};
};

// The direction is of unit length, and a gap of `touch` is none. The distance is infinite if it is past `longest`.

/// A ray that starts on the surface or inside does not hit.
CastEnd ray_travel(const Piece<double>& piece, const Vector& origin, const Vector& direction, double longest,
                   double touch);
/// Of the pair's second piece.
CastEnd piece_travel(const ConvexPair& pair, const Vector& direction, double longest, double touch);

} // namespace carom::detail
