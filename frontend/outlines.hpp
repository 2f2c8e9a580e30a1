// A body as the few kinds of figure that a plotting library can draw.
#pragma once

#include "collision/shapes/piece.hpp"
#include "io/svg/drawn_forms.hpp"

namespace carom::frontend {

struct Outline {
  /// "ball" with its centre, "segment" with its ends, "polygon", a solid's "face" anticlockwise from outside,
  /// "plane" with a point and its normal, or a "mark", which is a line drawn on the body.
  const char* kind = "";
  std::vector<Vector> points;
  double radius = 0;
};

/// As a prism, with a spoke on each cap to show its turns.
inline void add_cylinder(const detail::Piece<double>& piece, std::vector<Outline>& outlines) {
  const detail::Stroke low = detail::drawn_rim(piece, 0);
  const detail::Stroke high = detail::drawn_rim(piece, 1);
  for (std::size_t k = 0; k < low.size(); ++k) {
    const std::size_t next = (k + 1) % low.size();
    outlines.push_back({"face", {low[k], low[next], high[next], high[k]}});
  }
  outlines.push_back({"face", {low.rbegin(), low.rend()}});
  outlines.push_back({"face", high});
  outlines.push_back(
      {"mark", {(piece.vertices[0] + low[0]) / 2.0, low[0], high[0], (piece.vertices[1] + high[0]) / 2.0}});
}

/// Each facet has a face on either side.
inline void add_mesh(const detail::Facets& facets, const detail::Pose<double>& pose, std::vector<Outline>& outlines) {
  for (detail::Stroke& polygon : detail::drawn_facets(facets)) {
    for (Vector& corner : polygon) corner = pose.placed(corner);
    outlines.push_back({"face", {polygon.rbegin(), polygon.rend()}});
    outlines.push_back({"face", std::move(polygon)});
  }
}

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
    } else if (piece.core == Core::cylinder) {
      add_cylinder(piece, outlines);
    } else if (piece.core == Core::mesh) {
      add_mesh(*piece.facets, pose, outlines);
    } else if (piece.core == Core::plane) {
      outlines.push_back({"plane", {piece.centre, piece.axes[0]}});
    } else if (piece.core == Core::segment || !piece.topology) {
      outlines.push_back({piece.core == Core::segment ? "segment" : "polygon", piece.vertices, piece.radius});
    } else {
      for (const std::vector<detail::Index>& corners : piece.topology->faces) {
        Outline& face = outlines.emplace_back(Outline{"face", {}});
        for (const detail::Index corner : corners) face.points.push_back(piece.vertices[corner]);
      }
    }
  }
  return outlines;
}

/// With the arrowheads of a belt. Those of a plane are spread over `plane_size`.
inline std::vector<Outline> outlines_of(const Body& body, const detail::Pose<double>& pose, int dimension,
                                        const Vector& up, double plane_size) {
  std::vector<Outline> outlines = outlines_of(body.shape, pose, dimension);
  for (detail::Stroke& mark : detail::belt_marks(body, dimension, up, plane_size)) {
    for (Vector& point : mark) point = pose.placed(point);
    outlines.push_back({"mark", std::move(mark)});
  }
  return outlines;
}

} // namespace carom::frontend
