// Bodies as SVG elements.
#pragma once

#include "io/svg/canvas.hpp"

namespace carom::detail {

std::string color_of(const Body& body);
/// In a shaded view, it is behind all the rest.
inline bool is_backdrop(const Body& body) {
  return body.shape.kind == ShapeKind::plane || body.shape.kind == ShapeKind::mesh;
}

/// A convex piece round the pixel `origin`, without its colour. Not for planes.
std::string piece_figure(const Canvas& canvas, const Piece<double>& piece, const Vector& origin, bool filled = true);

/// In place on the page. It is drawn behind the other bodies, so that it hides none.
std::string mesh_figure(const Canvas& canvas, const Body& body);
/// The arrowheads on a belt, with the body's position at the pixel `origin`. Empty for other bodies.
std::string belt_figure(const Canvas& canvas, const Body& body, const Vector& origin);

/// The body's shape round the pixel 0,0, to be moved into place.
std::string body_figure(const Canvas& canvas, const Body& body, bool outline_only = false);

/// Path data for the dots on a ball that show its turns; empty if it needs none.
std::string spin_mark_path(const Canvas& canvas, const Body& body, const Vector& origin = {});
std::string spin_mark(const Canvas& canvas, const Body& body, const Vector& origin = {},
                      std::string_view animation = "");

/// The bodies' indices, with the farthest first.
std::vector<std::size_t> painting_order(const Canvas& canvas);

/// Every body, joint and spring, in place.
std::string bodies_and_joints(const Canvas& canvas);

} // namespace carom::detail
