#include "io/svg/canvas.hpp"

#include "geometry/flat_touch.hpp"
#include "scene/keywords.hpp"
#include "scene/model.hpp"
#include "text/words.hpp"

#include <numeric>

namespace carom::detail {
namespace {

constexpr double page_width = 880;
constexpr double margin = 28;
constexpr double heading = 58;
constexpr double footing = 34;
constexpr double row_height = 22;
constexpr std::size_t keys_a_row = 5;
constexpr std::size_t most_labels = 40;

// The 3D view: to the right, down the page, and towards the eye.
constexpr Vector right{0.8829, 0.4695, 0};
constexpr Vector down{0.1759, -0.3308, -0.9272};
constexpr Vector toward{0.4353, -0.8187, 0.3746};

std::string pixel_pair(const Vector& pixel) { return fmt::format("{:.2f},{:.2f}", pixel.x, pixel.y); }

std::array<Vector, 8> corners_of(const Bounds& bounds) {
  std::array<Vector, 8> corners;
  for (unsigned sides = 0; sides < corners.size(); ++sides) {
    for (int axis = 0; axis < 3; ++axis)
      corners.at(sides)[axis] = ((sides >> axis) & 1U) != 0 ? bounds.max[axis] : bounds.min[axis];
  }
  return corners;
}

std::vector<Piece<double>> pieces_of(const Body& body, const Vector& origin, int dimension) {
  Pose<double> pose = pose_of(body);
  pose.origin = origin;
  std::vector<Piece<double>> pieces;
  add_pieces(body.shape, pose, dimension, 0, pieces);
  return pieces;
}

/// A scene's colour is used only if it is plainly a colour, so it can neither run nor fetch.
std::string color_of(const Body& body) {
  std::string color = lower_case(body.color);
  const std::string_view allowed = color.starts_with("rgb") || color.starts_with("hsl")
                                       ? "rgbahsl(),.% 0123456789"
                                       : "#0123456789abcdefghijklmnopqrstuvwxyz";
  if (!color.empty() && color.find_first_not_of(allowed) == std::string::npos) return color;
  return std::string(is_fixed(body) ? ink::fixed : ink::body);
}

} // namespace

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '<' || letter == '>' || letter == '&' || letter == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

Bounds Canvas::region_of(const Body& body, int dimension) {
  Bounds region{body.position, body.position};
  for (const Piece<double>& piece : pieces_of(body, body.position, dimension)) region.include(piece.bounds());
  return region;
}

Bounds Canvas::region_of(const Scene& scene) {
  Bounds region = scene.domain ? Bounds{scene.domain->min, scene.domain->max} : Bounds{};
  for (const Body& body : scene.bodies) {
    if (body.shape.kind == ShapeKind::plane) continue;
    region.include(region_of(body, scene.dimension));
  }
  for (const Joint& joint : scene.joints) {
    region.include(joint.points[0]);
    if (has_two_points(joint.kind)) region.include(joint.points[1]);
  }
  for (const Spring& spring : scene.springs) {
    for (const Vector& point : spring.points) region.include(point);
  }
  if (region.empty()) region.include(Vector{});
  const Vector middle = region.centre();
  for (const Body& body : scene.bodies) {
    if (body.shape.kind == ShapeKind::plane)
      region.include(nearest(pieces_of(body, body.position, scene.dimension)[0], middle).point);
  }
  if (is_zero(region.extent())) return region.grown(1);
  const bool has_plane = std::any_of(scene.bodies.begin(), scene.bodies.end(),
                                     [](const Body& body) { return body.shape.kind == ShapeKind::plane; });
  return has_plane ? region.grown(0.15 * largest_component(region.extent())) : region;
}

Canvas::Canvas(const Scene& scene, const Bounds& region) : scene_(scene), region_(region) {
  if (scene.dimension == 2) region_.min.z = region_.max.z = 0;
  Bounds seen;
  for (const Vector& corner : corners_of(region_)) seen.include(projected(corner));
  const double least = 1e-6 * length(seen.extent());
  const double tallest = scene.bodies.size() < 10 ? 420 : 620;
  scale_ = std::min((page_width - 2 * margin) / std::max(seen.extent().x, least),
                    tallest / std::max(seen.extent().y, least));
  height_ = std::max(seen.extent().y * scale_, 60.0) + 2 * margin;
  shift_ = Vector{page_width / 2, heading + height_ / 2} - seen.centre() * scale_;
  line_width_ = std::clamp(25 / std::sqrt(static_cast<double>(scene.bodies.size())), 0.1, 1.4);
}

Vector Canvas::projected(const Vector& vector) const {
  return (scene_.dimension == 2 ? Vector{vector.x, -vector.y} : Vector{dot(vector, right), dot(vector, down)}) * scale_;
}

std::string Canvas::at(const Vector& point) const { return pixel_pair(projected(point) + shift_); }
std::string Canvas::offset(const Vector& vector) const { return pixel_pair(projected(vector)); }

std::string Canvas::points(const std::vector<Vector>& corners) const {
  std::string text;
  for (const Vector& corner : corners) text += (text.empty() ? "" : " ") + offset(corner);
  return text;
}

std::vector<std::size_t> Canvas::painting_order() const {
  std::vector<std::size_t> order(scene_.bodies.size());
  std::iota(order.begin(), order.end(), 0);
  const auto nearness = [this](std::size_t index) {
    const Body& body = scene_.bodies[index];
    if (body.shape.kind == ShapeKind::plane) return -infinity;
    if (scene_.dimension == 3) return dot(body.position, toward);
    return is_fixed(body) ? 0.0 : 1.0;
  };
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return nearness(a) < nearness(b); });
  return order;
}

std::string Canvas::begin(const std::string& subtitle, const std::vector<Key>& keys) const {
  const std::string title = xml_text(scene_.title.empty() ? "Carom" : scene_.title);
  std::string svg = fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1:.0f}" width="{0}" height="{1:.0f}" font-family="system-ui, sans-serif" font-size="13">
<title>{2}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{3}" y="28" font-size="17" font-weight="600" fill="{5}">{2}</text>
<text x="{3}" y="48" fill="{5}">{4}</text>
<clipPath id="stage"><rect y="{6}" width="{0}" height="{7:.0f}"/></clipPath>
)svg",
      page_width, heading + height_ + footing + (keys.size() > keys_a_row ? row_height : 0), title, margin,
      xml_text(subtitle), ink::line, heading, height_);
  double x = margin;
  double y = heading + height_ + footing / 2;
  for (const Key& key : keys) {
    svg += fmt::format(
        R"svg(<g transform="translate({:.0f},{:.0f})"><path d="{}" fill="{}"/><text x="28" y="4.5" fill="{}">{}</text></g>)svg"
        "\n",
        x, y, key.arrow ? "M0,-1.5H13V-5L22,0L13,5V1.5H0Z" : "M12,0a4,4 0 1 0 0,-.01Z", key.color, ink::line,
        xml_text(key.label));
    x += keys.size() > keys_a_row ? 130 : 48 + 7 * static_cast<double>(key.label.size());
    if (x < margin + 130 * keys_a_row) continue;
    x = margin;
    y += row_height;
  }
  return svg +
         fmt::format(
             R"svg(<g clip-path="url(#stage)" stroke-width="{:.2f}" stroke-linejoin="round" stroke-linecap="round">)svg"
             "\n",
             line_width_) +
         domain();
}

std::string Canvas::domain() const {
  if (!scene_.domain) return "";
  const std::array<Vector, 8> corners = corners_of({scene_.domain->min, scene_.domain->max});
  std::string svg;
  for (unsigned from = 0; from < (1U << scene_.dimension); ++from) {
    for (int axis = 0; axis < scene_.dimension; ++axis) {
      if (((from >> axis) & 1U) != 0) continue;
      const bool open = scene_.domain->periodic.at((axis + 1) % scene_.dimension);
      svg += fmt::format(R"(<path d="M{}L{}" stroke="{}" stroke-width="{}"{}/>)"
                         "\n",
                         at(corners.at(from)), at(corners.at(from | (1U << axis))), ink::before,
                         open || scene_.dimension == 3 ? 1 : 3, open ? R"( stroke-dasharray="5 5")" : "");
    }
  }
  return svg;
}

std::string Canvas::plane(const Piece<double>& piece) const {
  const Vector normal = unit(piece.axes[0]);
  const Vector middle = nearest_on_face(Vector{}, normal, region_.centre() - piece.centre).point;
  const auto [first, second] = perpendiculars(normal);
  const double reach = scene_.dimension == 2 ? 2 * page_width / scale_ : 0.3 * length(region_.extent());
  const Vector along = (scene_.dimension == 2 ? left_of(normal) : unit(first)) * reach;
  const Vector near = scene_.dimension == 2 ? Vector{} : unit(second) * reach;
  const Vector far = scene_.dimension == 2 ? -normal * reach : -near;
  return fmt::format(
      R"(<polygon points="{}" fill-opacity=".55"/>)",
      points({middle - along + near, middle + along + near, middle + along + far, middle - along + far}));
}

std::string Canvas::piece(const Piece<double>& piece) const {
  const Vector centre = projected(piece.centre);
  switch (piece.core) {
  case Core::point:
    return fmt::format(R"(<circle{} r="{:.2f}"/>)",
                       is_zero(centre) ? "" : fmt::format(R"( cx="{:.2f}" cy="{:.2f}")", centre.x, centre.y),
                       std::max(pixels(piece.radius), 0.5));
  case Core::segment: {
    const double radius = pixels(piece.radius);
    const Vector from = projected(piece.vertices[0]);
    const Vector to = projected(piece.vertices[1]);
    if (radius < 1.25 || from == to)
      return fmt::format(R"(<polyline points="{}" stroke-width="{:.2f}"/>)", points(piece.vertices),
                         std::max(2 * radius, 2.5));
    const Vector side = left_of(unit(to - from)) * radius;
    return fmt::format(R"(<path d="M{0}A{4:.2f},{4:.2f} 0 0 1 {1}L{2}A{4:.2f},{4:.2f} 0 0 1 {3}Z"/>)",
                       pixel_pair(from + side), pixel_pair(from - side), pixel_pair(to - side), pixel_pair(to + side),
                       radius);
  }
  case Core::box: {
    std::string svg;
    for (const Face<double>& face : faces_of(piece)) {
      if (dot(face.normal, toward) > 0) svg += fmt::format(R"(<polygon points="{}"/>)", points(face.corners));
    }
    return svg;
  }
  default: return fmt::format(R"(<polygon points="{}"/>)", points(piece.vertices));
  }
}

std::string Canvas::shape(const Body& body, bool outline_only) const {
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
      add_pieces(shape, pose, scene_.dimension, 0, pieces);
    }
    for (Piece<double>& part : pieces) {
      if (part.core == Core::plane) part.centre = body.position;
      svg += part.core == Core::plane ? plane(part) : piece(part);
    }
  };
  Pose<double> pose = pose_of(body);
  pose.origin = {};
  draw(draw, body.shape, pose);
  if (body.shape.kind == ShapeKind::point) svg = R"(<circle r="4"/>)";
  return fmt::format(R"(<g fill="{}" stroke="{}"{}>{}</g>)", color, outline_only ? ink::before : ink::line,
                     outline_only ? R"( stroke-dasharray="2 3" stroke-width=".8")" : "", svg);
}

std::string Canvas::label(std::size_t body) const {
  const Body& labelled = scene_.bodies[body];
  const bool ball = labelled.shape.kind == ShapeKind::ball;
  const double room = ball ? pixels(labelled.shape.radius) : 30;
  if (scene_.bodies.size() > most_labels || labelled.name.empty() || room < 8 ||
      labelled.shape.kind == ShapeKind::plane)
    return "";
  const double size = std::min(13.0, room);
  return fmt::format(
      R"(<text y="{:.1f}" font-size="{:.1f}" text-anchor="middle" fill="{}" stroke="#fff" stroke-width="2" stroke-opacity=".6" paint-order="stroke">{}</text>)",
      (room < 24 && !has_points_in_space(scene_)) || is_fixed(labelled) ? 0.35 * size : -9.0, size, ink::line,
      xml_text(labelled.name));
}

std::string Canvas::labels() const {
  std::string svg;
  for (std::size_t body = 0; body < scene_.bodies.size(); ++body) {
    const std::string text = label(body);
    if (!text.empty())
      svg += fmt::format(R"svg(<g transform="translate({})">{}</g>)svg"
                         "\n",
                         at(scene_.bodies[body].position), text);
  }
  return svg;
}

std::string Canvas::bodies_and_joints() const {
  std::string svg;
  for (const std::size_t index : painting_order()) {
    const Body& body = scene_.bodies[index];
    svg += fmt::format(R"svg(<g transform="translate({})">{}</g>)svg"
                       "\n",
                       at(body.position), shape(body));
  }
  for (const Link& each : links()) svg += link(each);
  return svg;
}

std::vector<Canvas::Link> Canvas::links() const {
  std::vector<Link> links;
  for (const Joint& joint : scene_.joints) {
    if (has_two_points(joint.kind)) {
      links.push_back({{joint.a, joint.b}, joint.points, false, joint.length.value_or(0)});
    } else { // its point is carried by a body that moves
      const std::size_t body = joint.b == ground || is_fixed(scene_.bodies[joint.b]) ? joint.a : joint.b;
      links.push_back({{body, body}, {joint.points[0], joint.points[0]}});
    }
  }
  for (const Spring& spring : scene_.springs) links.push_back({{spring.a, spring.b}, spring.points, true});
  return links;
}

std::string Canvas::link(const Link& link, std::string_view line_animation, std::string_view ends_animation) const {
  return fmt::format(R"(<g stroke="{}"><path d="{}" fill="none">{}</path><path d="{}" fill="#fff">{}</path></g>)"
                     "\n",
                     ink::line, line_path(link), line_animation, ends_path(link), ends_animation);
}

std::string Canvas::line_path(const Link& link) const {
  const Vector from = projected(link.ends[0]) + shift_;
  const Vector span = projected(link.ends[1] - link.ends[0]);
  std::string path = fmt::format("M{}", pixel_pair(from));
  if (link.spring) {
    constexpr int bends = 10;
    const Vector side = is_zero(span) ? Vector{} : left_of(unit(span)) * 6.0;
    for (int bend = 1; bend <= bends; ++bend) {
      path += ' ' + pixel_pair(from + span * ((bend + 0.5) / (bends + 2)) + (bend % 2 == 0 ? side : -side));
    }
  } else if (link.length > 0) {
    const double sag = std::sqrt(std::max(0.0, square(link.length) - length_squared(link.ends[1] - link.ends[0])));
    path += 'Q' + pixel_pair(from + span / 2.0 + Vector{0, 0.9 * pixels(sag)});
  }
  return path + ' ' + pixel_pair(from + span);
}

std::string Canvas::ends_path(const Link& link) const {
  return fmt::format("M{}m-3.5,0a3.5,3.5 0 1 0 0,-.01M{}m-3.5,0a3.5,3.5 0 1 0 0,-.01", at(link.ends[0]),
                     at(link.ends[1]));
}

std::string Canvas::arrow_path(const Vector& vector, double weight) const {
  const Vector tip = projected(vector);
  const double span = length(tip);
  if (span < 1) return "M0,0Z";
  const Vector along = tip / span;
  const double head = std::min(span, 8 * line_width_ * std::sqrt(weight));
  const Vector neck = tip - along * head;
  const Vector shaft = left_of(along) * std::min(line_width_ * weight, head / 4);
  const Vector barb = left_of(along) * (head / 2);
  return fmt::format("M{} {} {} {} {} {} {}Z", pixel_pair(shaft), pixel_pair(neck + shaft), pixel_pair(neck + barb),
                     pixel_pair(tip), pixel_pair(neck - barb), pixel_pair(neck - shaft), pixel_pair(-shaft));
}

std::string Canvas::arrow(const Vector& from, const Vector& vector, std::string_view color, double weight) const {
  if (length(projected(vector)) < 1) return "";
  return fmt::format(R"svg(<path transform="translate({})" d="{}" fill="{}"/>)svg"
                     "\n",
                     at(from), arrow_path(vector, weight), color);
}

std::string Canvas::spin_arrow(const Vector& centre, double radius, double share, std::string_view color) const {
  if (std::abs(share) < 0.03) return "";
  constexpr int steps = 24;
  std::string path;
  Vector rim;
  for (int step = 0; step <= steps; ++step) {
    const auto [sine, cosine] = sine_cosine(pi / 2 + 1.5 * pi * share * step / steps);
    rim = Vector{cosine, sine} * radius;
    path += (step == 0 ? "M" : " ") + at(centre + rim);
  }
  return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="2"/>)"
                     "\n",
                     path, color) +
         arrow(centre + rim, left_of(unit(rim)) * ((share > 0 ? 9 : -9) / scale_), color);
}

} // namespace carom::detail
