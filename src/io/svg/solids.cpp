#include "io/svg/solids.hpp"

#include "io/svg/depth_order.hpp"
#include "io/svg/drawn_forms.hpp"
#include "io/svg/figures.hpp"

#include <fmt/format.h>

namespace carom::detail {
namespace {

constexpr std::size_t most_shadows = 40;

struct Wall {
  Vector point;
  /// Of unit length, towards the open side.
  Vector normal;
  std::string color{ink::fixed};

  double height(const Vector& place) const { return dot(place - point, normal); }
};

Wall side_of(const Bounds& bounds, int axis, bool low) {
  return {low ? bounds.min : bounds.max, axis_vector<double>(axis) * (low ? 1.0 : -1.0)};
}

std::vector<Wall> walls_of(const Scene& scene, const std::vector<Body>& bodies) {
  std::vector<Wall> walls;
  for (const Body& body : bodies) {
    if (body.shape.kind == ShapeKind::plane)
      walls.push_back({body.position, unit(pose_of(body).turned(body.shape.normal)), color_of(body)});
  }
  for (int axis = 0; scene.domain && axis < 3; ++axis) {
    for (const bool low : {true, false}) {
      if (!scene.domain->periodic.at(axis)) walls.push_back(side_of({scene.domain->min, scene.domain->max}, axis, low));
    }
  }
  return walls;
}

/// The part of a convex polygon that is on the wall's open side, or within `slack` of it.
std::vector<Vector> cut_by(const std::vector<Vector>& polygon, const Wall& wall, double slack) {
  std::vector<Vector> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vector& next = polygon[(i + 1) % polygon.size()];
    const double from = wall.height(polygon[i]) + slack;
    const double to = wall.height(next) + slack;
    if (from >= 0) kept.push_back(polygon[i]);
    if ((from < 0) != (to < 0)) kept.push_back(polygon[i] + (next - polygon[i]) * (from / (from - to)));
  }
  return kept;
}

std::vector<Vector> patch_of(const Wall& wall, const std::vector<Wall>& walls, const Bounds& region) {
  const double reach = length(region.extent());
  const Vector middle = region.centre() - wall.normal * wall.height(region.centre());
  const Vector along = unit(perpendiculars(wall.normal)[0]) * reach;
  const Vector across = cross(wall.normal, along);
  std::vector<Vector> patch{middle - along - across, middle + along - across, middle + along + across,
                            middle - along + across};
  const double slack = 1e-6 * reach;
  for (int side = 0; side < 6; ++side) patch = cut_by(patch, side_of(region, side / 2, side % 2 == 0), slack);
  for (const Wall& other : walls) patch = cut_by(patch, other, slack);
  return patch;
}

/// The piece's outline on the floor, lit along the floor's normal.
std::string shadow_of(const Canvas& canvas, const Piece<double>& piece, const Wall& floor) {
  constexpr int directions = 24;
  const Vector along = unit(perpendiculars(floor.normal)[0]);
  Stroke corners(piece.corners().begin(), piece.corners().end());
  for (std::size_t cap = 0; piece.core == Core::cylinder && cap < 2; ++cap) {
    const Stroke rim = drawn_rim(piece, cap);
    corners.insert(corners.end(), rim.begin(), rim.end());
  }
  std::vector<Vector> outline;
  for (int step = 0; step < directions; ++step) {
    const auto [sine, cosine] = sine_cosine(2 * pi * (step + 0.5) / directions);
    const Vector outward = along * cosine + cross(floor.normal, along) * sine;
    const auto nearer = [&](const Vector& a, const Vector& b) { return dot(a, outward) < dot(b, outward); };
    const Vector rim = *std::max_element(corners.begin(), corners.end(), nearer) + outward * piece.radius;
    outline.push_back(rim - floor.normal * floor.height(rim));
  }
  return fmt::format(R"(<path class="dim" d="{}"/>)", canvas.short_path(outline, canvas.origin()));
}

} // namespace

std::string backdrop(const Canvas& canvas, const std::vector<Body>& bodies) {
  const std::vector<Wall> walls = walls_of(canvas.scene(), bodies);
  std::string svg;
  for (const Wall& wall : walls) {
    const std::vector<Vector> patch = patch_of(wall, walls, canvas.region());
    if (patch.empty()) continue;
    // A wall that is seen from behind would hide the bodies, so it has only its edges.
    const bool facing = dot(wall.normal, canvas.view().toward) > 0;
    svg += fmt::format(R"(<path d="{}" fill="{}" fill-opacity="{}" stroke="{}" stroke-width="1"/>)"
                       "\n",
                       canvas.short_path(patch, canvas.origin()), facing ? wall.color : "none",
                       dot(wall.normal, canvas.view().up) > 0.5 ? ".6" : ".3", ink::before);
  }
  for (const Body& body : bodies) {
    if (body.shape.kind == ShapeKind::mesh) svg += mesh_figure(canvas, body);
    if (is_backdrop(body)) svg += belt_figure(canvas, body, canvas.projected(body.position) + canvas.origin());
  }
  return svg;
}

std::vector<std::string> solid_figures(const Canvas& canvas, const std::vector<Body>& bodies) {
  std::vector<Piece<double>> pieces;
  for (Index index = 0; index < bodies.size(); ++index) {
    const Body& body = bodies[index];
    if (body.removed || is_backdrop(body)) continue;
    const bool point = body.shape.kind == ShapeKind::point;
    add_pieces(point ? Shape::ball(4 / canvas.pixels(1)) : body.shape, pose_of(body), 3, index, pieces);
  }
  const std::vector<Wall> walls = walls_of(canvas.scene(), bodies);
  const auto floor = std::find_if(walls.begin(), walls.end(),
                                  [&](const Wall& wall) { return dot(wall.normal, canvas.view().up) > 0.5; });
  std::vector<std::string> figures;
  for (const Piece<double>& piece : pieces) {
    if (floor != walls.end() && pieces.size() <= most_shadows && !bodies[piece.body].pocket &&
        !bodies[piece.body].sensor)
      figures.push_back(shadow_of(canvas, piece, *floor));
  }
  for (const std::size_t index : depth_order(pieces, canvas.view())) {
    const Body& body = bodies[pieces[index].body];
    figures.push_back(fmt::format(R"(<g class="solid" fill="{}"{}>{}{}{}</g>)", color_of(body),
                                  body.sensor ? R"( stroke-dasharray="4 3")" : "",
                                  piece_figure(canvas, pieces[index], canvas.origin()),
                                  spin_mark(canvas, body, canvas.projected(body.position) + canvas.origin()),
                                  belt_figure(canvas, body, canvas.projected(body.position) + canvas.origin())));
  }
  return figures;
}

} // namespace carom::detail
