#include "io/svg/figures.hpp"

#include "collision/manifold/flat_touch.hpp"
#include "io/svg/drawn_forms.hpp"
#include "io/svg/solids.hpp"
#include "text/words.hpp"

#include <numeric>

namespace carom::detail {
namespace {

std::string polygon_figure(const Canvas& canvas, const std::vector<Vector>& corners, std::string_view style = "") {
  std::string text;
  for (const Vector& corner : corners) text += (text.empty() ? "" : " ") + canvas.offset(corner);
  return fmt::format(R"(<polygon points="{}"{}/>)", text, style);
}

std::string plane_figure(const Canvas& canvas, const Piece<double>& piece) {
  const bool flat = canvas.scene().dimension == 2;
  const Vector normal = unit(piece.axes[0]);
  const Vector middle = nearest_on_face(Vector{}, normal, canvas.region().centre() - piece.centre).point;
  const auto [first, second] = perpendiculars(normal);
  const double reach = flat ? 2 * Canvas::page_width / canvas.pixels(1) : 0.3 * length(canvas.region().extent());
  const Vector along = (flat ? left_of(normal) : unit(first)) * reach;
  const Vector near = flat ? Vector{} : unit(second) * reach;
  const Vector far = flat ? -normal * reach : -near;
  return polygon_figure(canvas,
                        {middle - along + near, middle + along + near, middle + along + far, middle - along + far},
                        R"( fill-opacity=".55")");
}

std::string capsule_figure(const Canvas& canvas, const Piece<double>& piece, const Vector& origin) {
  const double radius = canvas.pixels(piece.radius);
  const Vector from = canvas.projected(piece.vertices[0]) + origin;
  const Vector to = canvas.projected(piece.vertices[1]) + origin;
  if (radius < 1.25 || from == to) {
    return fmt::format(R"(<polyline points="{} {}" stroke-width="{:.2f}"/>)", pixel_pair(from), pixel_pair(to),
                       std::max(2 * radius, 2.5));
  }
  const Vector side = left_of(unit(to - from)) * radius;
  return fmt::format(R"(<path d="M{0}A{4:.2f},{4:.2f} 0 0 1 {1}L{2}A{4:.2f},{4:.2f} 0 0 1 {3}Z"/>)",
                     pixel_pair(from + side), pixel_pair(from - side), pixel_pair(to - side), pixel_pair(to + side),
                     radius);
}

Vector light_of(const View& view) { return unit(view.toward * 0.45 - view.down * 0.8 - view.right * 0.4); }

/// Its outline, the part of its side that is turned from the light, and the cap that can be seen, with a spoke.
std::string cylinder_figure(const Canvas& canvas, const Piece<double>& piece, const Vector& origin, bool shaded) {
  const View& view = canvas.view();
  const std::size_t near = dot(piece.normals[1], view.toward) > 0 ? 1 : 0;
  const Stroke front = drawn_rim(piece, near);
  const Stroke back = drawn_rim(piece, 1 - near);
  Stroke outline;
  std::string dim;
  const auto side_normal = [&](std::size_t k) {
    return unit(front[k] + front[(k + 1) % front.size()] - piece.vertices[near] * 2.0);
  };
  for (std::size_t k = 0; k < front.size(); ++k) {
    const std::size_t next = (k + 1) % front.size();
    const bool is_seen = dot(side_normal(k), view.toward) > 0;
    const Stroke& rim = is_seen ? back : front;
    outline.insert(outline.end(), {rim[k], rim[next]});
    if (is_seen && dot(side_normal(k), light_of(view)) < 0.4)
      dim += canvas.short_path({front[k], front[next], back[next], back[k]}, origin);
  }
  if (dot(piece.normals[near], light_of(view)) < 0.6) dim += canvas.short_path(front, origin);
  const std::string svg = fmt::format(R"(<path d="{}"/><path d="{}{}" fill="none"/>)",
                                      canvas.short_path(outline, origin), canvas.short_path(front, origin),
                                      canvas.short_path({(piece.vertices[near] + front[0]) / 2.0, front[0]}, origin));
  return shaded && !dim.empty() ? svg + R"(<path class="dim" d=")" + dim + R"("/>)" : svg;
}

/// The faces that can be seen, with those that are turned from the light darkened.
std::string polyhedron_figure(const Canvas& canvas, const Piece<double>& piece, const Vector& origin, bool shaded) {
  const View& view = canvas.view();
  const Vector light = light_of(view);
  std::string plain;
  std::string all;
  std::string dim;
  std::string dark;
  for (const Face<double>& face : faces_of(piece)) {
    if (dot(face.normal, view.toward) <= 0) continue;
    if (!shaded) {
      plain += polygon_figure(canvas, face.corners);
      continue;
    }
    const std::string path = canvas.short_path(face.corners, origin);
    const double lit = dot(unit(face.normal), light);
    all += path;
    if (lit < 0.6) (lit < 0.1 ? dark : dim) += path;
  }
  if (!shaded) return plain;
  return fmt::format(R"(<path d="{}"/>)", all) + (dim.empty() ? "" : R"(<path class="dim" d=")" + dim + R"("/>)") +
         (dark.empty() ? "" : R"(<path class="dark" d=")" + dark + R"("/>)");
}

/// From above, a hole's rim is where the centre of the smallest ball is when the pocket takes it.
double rim_of(const Canvas& canvas, const Body& pocket) {
  if (!pocket.pocket || canvas.view().kind != View::Kind::above) return 0;
  double smallest = infinity;
  for (const Body& body : canvas.scene().bodies) {
    if (!is_scenery(body)) smallest = std::min(smallest, body.shape.radius);
  }
  return smallest < infinity ? smallest : 0;
}

} // namespace

/// A scene's colour is used only if it is plainly a colour, so it can neither run nor fetch.
std::string color_of(const Body& body) {
  std::string color = lower_case(body.color);
  const std::string_view allowed = color.starts_with("rgb") || color.starts_with("hsl")
                                       ? "rgbahsl(),.% 0123456789"
                                       : "#0123456789abcdefghijklmnopqrstuvwxyz";
  if (!color.empty() && color.find_first_not_of(allowed) == std::string::npos) return color;
  if (body.pocket) return std::string(ink::hole);
  if (body.sensor) return std::string(ink::sensor);
  return std::string(is_scenery(body) ? ink::fixed : ink::body);
}

std::string piece_figure(const Canvas& canvas, const Piece<double>& piece, const Vector& origin, bool filled) {
  if (piece.core == Core::segment) return capsule_figure(canvas, piece, origin);
  if (piece.core == Core::polygon) return polygon_figure(canvas, piece.vertices);
  if (piece.core == Core::mesh) return ""; // it is in the backdrop
  if (piece.core == Core::cylinder) return cylinder_figure(canvas, piece, origin, filled && canvas.view().is_shaded());
  if (piece.core != Core::point) return polyhedron_figure(canvas, piece, origin, filled && canvas.view().is_shaded());
  const Vector centre = canvas.projected(piece.centre) + origin;
  return fmt::format(R"(<circle{} r="{:.2f}"/>)",
                     is_zero(centre) ? "" : fmt::format(R"( cx="{:.2f}" cy="{:.2f}")", centre.x, centre.y),
                     std::max(canvas.pixels(piece.radius), 0.5));
}

std::string mesh_figure(const Canvas& canvas, const Body& body) {
  const Pose<double> pose = pose_of(body);
  std::vector<std::pair<double, Stroke>> polygons;
  for (Stroke& polygon : drawn_facets(*body.shape.triangles.facets())) {
    double depth = 0;
    for (Vector& corner : polygon)
      depth += dot(corner = pose.placed(corner), canvas.view().toward) / static_cast<double>(polygon.size());
    polygons.emplace_back(depth, std::move(polygon));
  }
  std::stable_sort(polygons.begin(), polygons.end(), [](const auto& p, const auto& q) { return p.first < q.first; });
  std::string svg = fmt::format(R"(<g fill="{}" stroke="{}" stroke-width=".3">)", color_of(body), ink::before);
  for (const auto& [depth, polygon] : polygons) {
    const Vector normal = cross(polygon[1] - polygon[0], polygon[2] - polygon[0]);
    if (is_zero(normal)) continue;
    const double lit = dot(unit(dot(normal, canvas.view().toward) < 0 ? -normal : normal), light_of(canvas.view()));
    svg += fmt::format(R"(<path d="{0}"/><path d="{0}" fill="#000" fill-opacity="{1:.2f}"/>)",
                       canvas.short_path(polygon, canvas.origin()), 0.3 * (1 - lit));
  }
  return svg + "</g>\n";
}

std::string belt_figure(const Canvas& canvas, const Body& body, const Vector& origin) {
  constexpr double plane_share = 0.5;
  std::string path;
  for (const Stroke& mark :
       belt_marks(body, canvas.scene().dimension, canvas.view().up, plane_share * length(canvas.region().extent()))) {
    for (std::size_t k = 0; k < mark.size(); ++k)
      path += (k == 0 ? 'M' : 'L') + pixel_pair(canvas.projected(pose_of(body).turned(mark[k])) + origin);
  }
  return path.empty() ? "" : fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="2"/>)", path, ink::mark);
}

std::string body_figure(const Canvas& canvas, const Body& body, bool outline_only) {
  const std::string color = outline_only ? "none" : color_of(body);
  std::string svg;
  const auto draw = [&](const auto& self, const Shape& shape, const Pose<double>& pose) -> void {
    if (shape.kind == ShapeKind::compound) {
      for (const Part& part : shape.parts) self(self, part.shape, pose.placed(pose_of(part)));
      return;
    }
    std::vector<Piece<double>> pieces;
    if (shape.kind == ShapeKind::polygon) { // whole, without the cuts between its convex pieces
      pieces.push_back({.core = Core::polygon});
      for (const Vector& vertex : shape.vertices) pieces[0].vertices.push_back(pose.placed(vertex));
    } else {
      add_pieces(shape, pose, canvas.scene().dimension, 0, pieces);
    }
    for (Piece<double>& part : pieces) {
      if (part.core == Core::plane) part.centre = body.position;
      part.radius += rim_of(canvas, body);
      svg += part.core == Core::plane ? plane_figure(canvas, part) : piece_figure(canvas, part, {}, !outline_only);
    }
  };
  Pose<double> pose = pose_of(body);
  pose.origin = {};
  draw(draw, body.shape, pose);
  if (body.shape.kind == ShapeKind::point) svg = R"(<circle r="4"/>)";
  if (body.sensor) svg = R"(<g stroke-dasharray="4 3">)" + svg + "</g>";
  svg += belt_figure(canvas, body, {});
  return fmt::format(R"(<g fill="{}" stroke="{}"{}>{}</g>)", color, outline_only ? ink::before : ink::line,
                     outline_only ? R"( stroke-dasharray="2 3" stroke-width=".8")" : "", svg);
}

std::string spin_mark_path(const Canvas& canvas, const Body& body, const Vector& origin) {
  const double radius = canvas.pixels(body.shape.radius);
  if (!canvas.shows_spin() || body.shape.kind != ShapeKind::ball || body.fixed || radius < 4) return "";
  const Pose<double> pose = pose_of(body);
  std::string path;
  // In 3D each axis has a dot at either end, and one is on the near side. A turn about one axis moves the other.
  for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 0.8, 0.6}}) {
    const Vector spoke = pose.turned(axis) * (0.72 * body.shape.radius);
    const Vector dot_at = canvas.projected(dot(spoke, canvas.view().toward) < 0 ? -spoke : spoke) + origin;
    path += fmt::format("M{:.1f},{:.1f}h0", dot_at.x, dot_at.y);
    if (canvas.scene().dimension == 2) break;
  }
  return path;
}

std::string spin_mark(const Canvas& canvas, const Body& body, const Vector& origin, std::string_view animation) {
  const std::string path = spin_mark_path(canvas, body, origin);
  if (path.empty()) return "";
  return fmt::format(R"(<path d="{}" stroke="{}" stroke-width="{:.1f}">{}</path>)", path, ink::mark,
                     0.3 * canvas.pixels(body.shape.radius), animation);
}

std::vector<std::size_t> painting_order(const Canvas& canvas) {
  const Scene& scene = canvas.scene();
  std::vector<std::size_t> order(scene.bodies.size());
  std::iota(order.begin(), order.end(), 0);
  const auto nearness = [&](std::size_t index) {
    const Body& body = scene.bodies[index];
    if (body.shape.kind == ShapeKind::plane) return -infinity;
    if (body.pocket) return std::numeric_limits<double>::lowest();
    if (canvas.view().kind == View::Kind::sketch) return dot(body.position, canvas.view().toward);
    return is_scenery(body) ? 0.0 : 1.0;
  };
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return nearness(a) < nearness(b); });
  // A shaded view has its planes in the backdrop.
  std::erase_if(order,
                [&](std::size_t index) { return canvas.view().is_shaded() && is_backdrop(scene.bodies[index]); });
  return order;
}

std::string bodies_and_joints(const Canvas& canvas) {
  const std::vector<Body>& bodies = canvas.scene().bodies;
  std::string svg = canvas.view().is_shaded() ? backdrop(canvas, bodies) : "";
  if (canvas.view().kind == View::Kind::solid) {
    for (const std::string& figure : solid_figures(canvas, bodies)) svg += figure + '\n';
  } else {
    for (const std::size_t index : painting_order(canvas)) {
      const Body& body = bodies[index];
      if (body.removed) continue;
      svg += fmt::format(R"svg(<g transform="translate({})">{}{}</g>)svg"
                         "\n",
                         canvas.at(body.position), body_figure(canvas, body), spin_mark(canvas, body));
    }
  }
  for (const Canvas::Link& each : canvas.links()) svg += canvas.link(each);
  return svg;
}

} // namespace carom::detail
