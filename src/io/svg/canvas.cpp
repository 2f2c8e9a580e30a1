#include "io/svg/canvas.hpp"

#include "collision/manifold/nearest.hpp"
#include "scene/keywords.hpp"
#include "scene/model.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom::detail {
namespace {

constexpr double margin = 28;
constexpr double heading = 58;
constexpr double footing = 34;
constexpr double row_height = 22;
constexpr std::size_t keys_a_row = 5;
constexpr std::size_t most_labels = 40;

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

/// Without the far walls that stand for the open sides of a slab, beside which the bodies would vanish.
Bounds part_near(const Domain& domain, const Bounds& bodies) {
  Bounds part{domain.min, domain.max};
  for (int axis = 0; axis < 3 && !bodies.empty(); ++axis) {
    const double clearance = std::min(bodies.min[axis] - domain.min[axis], domain.max[axis] - bodies.max[axis]);
    if (domain.periodic.at(axis) || clearance <= 1e5 * largest_component(bodies.extent())) continue;
    part.min[axis] = bodies.min[axis];
    part.max[axis] = bodies.max[axis];
  }
  return part;
}

} // namespace

std::string pixel_pair(const Vector& pixel) { return fmt::format("{:.2f},{:.2f}", pixel.x, pixel.y); }

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '<' || letter == '>' || letter == '&' || letter == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    // XML has no way to write U+FFFE or U+FFFF.
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF")) escaped.back() = '\xBD';
  }
  return escaped;
}

Bounds Canvas::region_of(const Body& body, int dimension) {
  Bounds region{body.position, body.position};
  for (const Piece<double>& piece : pieces_of(body, body.position, dimension)) region.include(piece.bounds());
  return region;
}

Bounds Canvas::region_of(const Scene& scene) {
  Bounds region;
  for (const Body& body : scene.bodies) {
    if (body.shape.kind == ShapeKind::plane) continue;
    region.include(region_of(body, scene.dimension));
  }
  if (scene.domain) region.include(part_near(*scene.domain, region));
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
  return has_plane && !needs_shading(scene) ? region.grown(0.15 * largest_component(region.extent())) : region;
}

Canvas::Canvas(const Scene& scene, const Bounds& region)
    : scene_(scene), region_(region), view_(View::of(scene, region)), crowd_(crowd_of(scene)),
      shows_spin_(has_friction(scene)) {
  if (view_.is_shaded()) { // a floor reaches a little past what is on it
    const Vector level = Vector{1, 1, 1} - view_.up * dot(view_.up, Vector{1, 1, 1});
    const Vector border =
        level * ((view_.kind == View::Kind::above ? 0.03 : 0.08) * largest_component(region.extent()));
    region_ = {region.min - border, region.max + border};
  }
  if (scene.dimension == 2) region_.min.z = region_.max.z = 0;
  Bounds seen;
  for (const Vector& corner : corners_of(region_)) seen.include(projected(corner));
  const double least = 1e-6 * length(seen.extent());
  const double tallest = scene.bodies.size() < 10 ? 420 : 620;
  scale_ = std::min((page_width - 2 * margin) / std::max(seen.extent().x, least),
                    tallest / std::max(seen.extent().y, least));
  height_ = std::max(seen.extent().y * scale_, 60.0) + 2 * margin;
  shift_ = Vector{page_width / 2, heading + height_ / 2} - seen.centre() * scale_;
  line_width_ =
      std::clamp((view_.is_shaded() ? 8 : 25) / std::sqrt(static_cast<double>(scene.bodies.size())), 0.1, 1.4);
}

Vector Canvas::projected(const Vector& vector) const {
  return (scene_.dimension == 2 ? Vector{vector.x, -vector.y}
                                : Vector{dot(vector, view_.right), dot(vector, view_.down)}) *
         scale_;
}

std::string Canvas::at(const Vector& point) const { return pixel_pair(projected(point) + shift_); }
std::string Canvas::offset(const Vector& vector) const { return pixel_pair(projected(vector)); }

std::string Canvas::short_path(const std::vector<Vector>& corners, const Vector& origin) const {
  const double grid = crowd_ > most_labels ? 2 : 10;
  std::string path;
  Vector last;
  for (const Vector& corner : corners) {
    const Vector exact = (projected(corner) + origin) * grid;
    const Vector pixel{std::round(exact.x), std::round(exact.y)};
    if (!path.empty() && pixel == last) continue;
    const Vector step = (pixel - last) / grid;
    if (!path.empty()) path += path.find('l') == std::string::npos ? 'l' : ' ';
    path += fmt::format("{}{:g},{:g}", path.empty() ? "M" : "", step.x, step.y);
    last = pixel;
  }
  return path + 'z';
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
  if (view_.is_shaded()) {
    svg += fmt::format("<style>.solid{{stroke:{}}}.dim,.dark{{fill:#000;stroke:none}}.dim{{fill-opacity:.13}}.dark{{"
                       "fill-opacity:.28}}</style>\n",
                       ink::line);
  }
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

std::string Canvas::label(std::size_t body) const {
  const Body& labelled = scene_.bodies[body];
  const bool ball = labelled.shape.kind == ShapeKind::ball;
  const double room = ball ? pixels(labelled.shape.radius) : 30;
  if (view_.is_shaded() && (is_scenery(labelled) || !ball)) return "";
  if (crowd_ > most_labels || labelled.name.empty() || room < 8 || labelled.shape.kind == ShapeKind::plane) return "";
  const double size = std::min(13.0, room);
  // A ball's name has room on it, but those of limbs would be written over each other.
  const auto is_in_the_way = [&](const Body& other) {
    const Vector apart = other.position - labelled.position;
    const auto letters = static_cast<double>(other.name.size() + labelled.name.size());
    return &other != &labelled && !other.name.empty() && other.shape.kind != ShapeKind::plane &&
           pixels(std::abs(apart.y)) < size && pixels(std::abs(apart.x)) < letters * size / 4;
  };
  if (!ball && std::any_of(scene_.bodies.begin(), scene_.bodies.end(), is_in_the_way)) return "";
  return fmt::format(
      R"(<text y="{:.1f}" font-size="{:.1f}" text-anchor="middle" fill="{}" stroke="#fff" stroke-width="2" stroke-opacity="{}" paint-order="stroke">{}</text>)",
      (room < 24 && !has_points_in_space(scene_)) || is_scenery(labelled) ? 0.35 * size : -9.0, size, ink::line,
      view_.is_shaded() ? ".9" : ".6", xml_text(labelled.name));
}

std::string Canvas::labels() const {
  std::string svg;
  for (std::size_t body = 0; body < scene_.bodies.size(); ++body) {
    const std::string text = label(body);
    if (!text.empty() && !scene_.bodies[body].removed)
      svg += fmt::format(R"svg(<g transform="translate({})">{}</g>)svg"
                         "\n",
                         at(scene_.bodies[body].position), text);
  }
  return svg;
}

std::vector<Canvas::Link> Canvas::links() const {
  std::vector<Link> links;
  for (const Joint& joint : scene_.joints) {
    if (is_cut(scene_, joint)) continue;
    if (has_two_points(joint.kind)) {
      links.push_back({{joint.a, joint.b}, joint.points, false, joint.length.value_or(0)});
    } else { // its point is carried by a body that moves
      const std::size_t body = joint.b == ground || is_fixed(scene_.bodies[joint.b]) ? joint.a : joint.b;
      links.push_back({{body, body}, {joint.points[0], joint.points[0]}});
    }
  }
  for (const Spring& spring : scene_.springs) {
    if (!is_cut(scene_, spring)) links.push_back({{spring.a, spring.b}, spring.points, true});
  }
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
