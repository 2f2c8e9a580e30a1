#pragma once

#include "collision/shapes/piece.hpp"

namespace carom::detail {

/// A box round the piece, grown by `margin`. That of a plane is endless, on all sides but one at most.
inline Bounds reach_of(const Piece<double>& piece, double margin) {
  if (piece.core != Core::plane) return piece.bounds().grown(margin);
  Bounds bounds = Bounds::around({}, infinity);
  const Vector& normal = piece.axes[0];
  for (int axis = 0; axis < 3; ++axis) {
    if (normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
    if (normal[axis] > 0) bounds.max[axis] = piece.centre[axis] + margin;
    if (normal[axis] < 0) bounds.min[axis] = piece.centre[axis] - margin;
  }
  return bounds;
}

} // namespace carom::detail
