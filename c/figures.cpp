// What a program needs to draw a scene.
#include "frontend/outlines.hpp"
#include "io/svg/canvas.hpp"
#include "io/write/json_text.hpp"
#include "world_handle.hpp"

#include <numeric>

namespace carom::c {
namespace {

using namespace detail;

std::string json_of_points(std::span<const Vector> points) {
  return json_list(points, [](const Vector& point) { return json_of(point, 3); });
}

std::string json_of_outline(const frontend::Outline& outline) {
  JsonLine line;
  line.add("kind", json_of(outline.kind)).add("points", json_of_points(outline.points));
  return line.add("radius", json_of(outline.radius)).text();
}

std::string json_of_look(const Model<double>& model, Index index, const Vector& up, double plane_size) {
  const Body& body = model.body(index);
  const int dimension = model.scene().dimension;
  JsonLine line;
  line.add("name", json_of(model.name(index))).add("color", json_of(body.color));
  line.add("fixed", json_of_flag(is_scenery(body))).add("pocket", json_of_flag(body.pocket));
  line.add("sensor", json_of_flag(body.sensor)).add("removed", json_of_flag(body.removed));
  line.add("size", json_of(body.shape.kind == ShapeKind::plane ? 0 : model.size(index)));
  line.add("position", json_of(body.position, 3)).add("velocity", json_of(body.velocity, 3));
  line.add("orientation",
           json_of(dimension == 3 ? unit_turn(body.orientation) : after_spinning({}, {0, 0, body.angle}, 1)));
  return line.add("outlines", json_list(frontend::outlines_of(body, {}, dimension, up, plane_size), json_of_outline))
      .text();
}

std::string json_of_links(const Scene& scene) {
  return json_list(Canvas(scene, Canvas::region_of(scene)).links(), [](const Canvas::Link& link) {
    return JsonLine().add("ends", json_of_points(link.ends)).add("spring", json_of_flag(link.spring)).text();
  });
}

std::string json_of_figure(const Model<double>& model) {
  const Scene& scene = model.scene();
  const Bounds region = Canvas::region_of(scene);
  const View view = View::of(scene, region);
  std::vector<Index> bodies(model.own_body_count());
  std::iota(bodies.begin(), bodies.end(), 0);
  const auto look_of = [&](Index body) { return json_of_look(model, body, view.up, length(region.extent()) / 2); };
  JsonLine line;
  line.add("dimension", std::to_string(scene.dimension)).add("bodies", json_list(bodies, look_of));
  line.add("links", json_of_links(scene)).add("region", json_of_points(std::array{region.min, region.max}));
  line.add("up", json_of(view.up, 3)).add("toward", json_of(view.toward, 3));
  if (scene.domain) {
    line.add("domain", json_of_points(std::array{scene.domain->min, scene.domain->max}));
    line.add("periodic", json_list(scene.domain->periodic, json_of_flag));
  }
  return line.text();
}

} // namespace
} // namespace carom::c

using namespace carom::c;

carom_status carom_scene_figure(const char* scene, char** json) {
  return guarded(
      [&] { give_text(json, json_of_figure(Model<double>(carom::parse_scene(needed_text(scene, "scene"))))); });
}

carom_status carom_world_links(const carom_world* world, char** json) {
  return guarded([&] {
    const carom::World& own = world_of(world);
    give_text(json, model_of(own).has_links() ? json_of_links(WorldParts::of(own).present_scene()) : "[]");
  });
}
