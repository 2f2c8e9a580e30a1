// A body as the few kinds of figure that a plotting library can draw.
#pragma once

#include "collision/shapes/piece.hpp"

namespace carom::frontend {

struct Outline {
  /// "ball" with its centre, "segment" with its ends, "polygon", a solid's "face" anticlockwise from outside, or
  /// "plane" with a point and its normal.
  const char* kind = "";
  std::vector<Vector> points;
  double radius = 0;
};

inline std::vector<Outline> outlines_of(const Shape& shape, const detail::Pose<double>& pose, int dimension) {
  using detail::Core;
  std::vector<Outline> outlines;
  if (shape.kind == ShapeKind::polygon) { // in one piece, even if it is concave
    Outline& whole = outlines.emplace_back(Outline{"polygon", {}});
    for (const Vector& vertex : shape.vertices) whole.points.push_back(pose.placed(vertex));
    return outlines;
  }
  std::vector<detail::Piece<double>> pieces;
  detail::add_pieces(shape, pose, dimension, 0, pieces);
  for (const detail::Piece<double>& piece : pieces) {
    if (piece.core == Core::point) {
      outlines.push_back({"ball", {piece.centre}, piece.radius});
    } else if (piece.core == Core::plane) {
      outlines.push_back({"plane", {piece.centre, piece.axes[0]}});
    } else if (piece.core == Core::segment || !piece.mesh) {
      outlines.push_back({piece.core == Core::segment ? "segment" : "polygon", piece.vertices, piece.radius});
    } else {
      for (const std::vector<detail::Index>& corners : piece.mesh->faces) {
        Outline& face = outlines.emplace_back(Outline{"face", {}});
        for (const detail::Index corner : corners) face.points.push_back(piece.vertices[corner]);
      }
    }
  }
  return outlines;
}

} // namespace carom::frontend
