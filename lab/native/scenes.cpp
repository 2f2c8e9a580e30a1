// Reading a scene, how to draw it, and the rounds of its impact.
#include "calls.hpp"
#include "frontend/outlines.hpp"
#include "io/svg/canvas.hpp"
#include "scene/model.hpp"
#include "text/words.hpp"

#include <numeric>

namespace carom::lab {
namespace {

using namespace detail;

constexpr std::size_t most_bodies = 20'000;

std::string json_of_points(std::span<const Vector> points) {
  return json_list(points, [](const Vector& point) { return json_of(point, 3); });
}

std::string json_of_look(const Model<double>& model, Index index, const Vector& up, double plane_size) {
  const Body& body = model.body(index);
  const auto json_of_outline = [](const frontend::Outline& outline) {
    JsonLine line;
    line.add("kind", json_of(outline.kind)).add("points", json_of_points(outline.points));
    return line.add("radius", json_of(outline.radius)).text();
  };
  JsonLine line;
  line.add("name", json_of(model.name(index))).add("color", json_of(body.color));
  line.add("fixed", is_scenery(body) ? "true" : "false").add("pocket", body.pocket ? "true" : "false");
  line.add("sensor", body.sensor ? "true" : "false");
  line.add("size", json_of(body.shape.kind == ShapeKind::plane ? 0 : model.size(index)));
  return line
      .add("outlines",
           json_list(frontend::outlines_of(body, {}, model.scene().dimension, up, plane_size), json_of_outline))
      .text();
}

} // namespace

Scene parse_small_scene(std::string_view text, std::string_view name) {
  Scene scene = parse_scene(text, name);
  const std::size_t count = scene.gas ? scene.gas->count : scene.bodies.size();
  if (count > most_bodies)
    refuse("the lab takes at most {} bodies, and this scene has {}. Run it with the command line.", most_bodies, count);
  return scene;
}

std::string add_poses(const Scene& scene, Message& message) {
  for (const Body& body : scene.bodies) {
    message.add(body.position);
    message.add(body.velocity);
    const Quaternion turn = scene.dimension == 3 ? body.orientation : after_spinning({}, {0, 0, body.angle}, 1);
    message.numbers.insert(message.numbers.end(), {turn.w, turn.x, turn.y, turn.z, body.removed ? 1.0 : 0.0});
  }
  if (scene.joints.empty() && scene.springs.empty()) return "[]";
  return json_list(Canvas(scene, Canvas::region_of(scene)).links(), [](const Canvas::Link& link) {
    return JsonLine().add("ends", json_of_points(link.ends)).add("spring", link.spring ? "true" : "false").text();
  });
}

Message list_all(const Message& /*none*/) {
  const auto json_of_law = [](const LawInfo& law) {
    return JsonLine().add("name", json_of(law.name)).add("summary", json_of(law.summary)).text();
  };
  const auto json_of_example = [](const Example& entry) {
    return JsonLine()
        .add("name", json_of(entry.name))
        .add("text", json_of(text_of_scene(parse_scene(entry.text))))
        .text();
  };
  return {JsonLine()
              .add("laws", json_list(laws(), json_of_law))
              .add("examples", json_list(examples(), json_of_example))
              .text()};
}

Message read_file(const Message& file) {
  const std::string_view text = file.text;
  const std::size_t line_end = text.find('\n');
  return {text_of_scene(parse_small_scene(text.substr(line_end + 1), text.substr(0, line_end)))};
}

Message describe(const Message& scene) {
  const Model<double> model(parse_small_scene(scene.text));
  const Scene& start = model.scene();
  const Bounds region = Canvas::region_of(start);
  const View view = View::of(start, region);
  std::vector<Index> bodies(model.own_body_count());
  std::iota(bodies.begin(), bodies.end(), 0);
  Message figure;
  JsonLine line;
  line.add("dimension", std::to_string(start.dimension)).add("links", add_poses(start, figure));
  line.add("bodies", json_list(bodies, [&](Index body) {
             return json_of_look(model, body, view.up, length(region.extent()) / 2);
           }));
  line.add("region", json_of_points(std::array{region.min, region.max}));
  line.add("up", json_of(view.up, 3)).add("toward", json_of(view.toward, 3));
  if (start.domain) {
    line.add("domain", json_of_points(std::array{start.domain->min, start.domain->max}));
    line.add("periodic", json_list(start.domain->periodic, [](bool is) { return std::string(is ? "true" : "false"); }));
  }
  figure.text = line.text();
  return figure;
}

/// The text is the result's JSON, and the numbers are the poses before. It takes the law's index.
Message trace_impact(const Message& scene) {
  Scene before = Model<double>(parse_small_scene(scene.text)).scene();
  before.options.law = laws()[scene.index(0) % laws().size()].law;
  before.options.trace = true;
  Message traced;
  const std::string links = add_poses(before, traced);
  std::ostringstream result;
  write_json(result, resolve(std::move(before)));
  traced.text = JsonLine().add("links", links).add("result", result.str()).text();
  return traced;
}

} // namespace carom::lab
