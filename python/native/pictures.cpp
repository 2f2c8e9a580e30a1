// Files and figures of results, from the form in which Python stores them.
#include "io/svg/pictures.hpp"
#include "calls.hpp"
#include "frontend/outlines.hpp"
#include "io/svg/canvas.hpp"
#include "scene/model.hpp"

namespace carom::python {
namespace {

/// The final scene; the velocities before; a point and an impulse for each contact; the collisions; the energy before
/// and after; and whether it was run.
using Drawable = std::tuple<Source, Numbers, Numbers, std::uint64_t, double, double, bool>;

Result rebuilt(const Drawable& drawable) {
  const auto& [source, before, contacts, collisions, energy_before, energy_after, ran] = drawable;
  const Scene scene = source.scene();
  Result result{.scene = frontend::naming(source.name, [&] { return detail::Model<double>(scene).scene(); }),
                .before = {energy_before},
                .after = {energy_after},
                .collisions = collisions};
  const auto vector_at = [](const double* three) { return Vector{three[0], three[1], three[2]}; };
  for (std::size_t k = 0; k + 3 <= before.size(); k += 3)
    result.velocities_before.push_back(vector_at(before.data() + k));
  result.velocities_before.resize(result.scene.bodies.size());
  for (std::size_t k = 0; k + 4 <= contacts.size(); k += 4)
    result.contacts.push_back({.point = vector_at(contacts.data() + k), .impulse = contacts.data()[k + 3]});
  if (ran) result.run.emplace();
  return result;
}

void save_result(const nb::bytes& file, const Drawable& drawable) {
  const std::filesystem::path name = file_of(file);
  unlocked([&] { Output::by_ending(name).finish(rebuilt(drawable)); });
}

Comparison comparison_of(const std::vector<Drawable>& outcomes) {
  Comparison comparison;
  for (const Drawable& outcome : outcomes)
    comparison.outcomes.push_back({.result = rebuilt(outcome), .keeps_symmetry = {}});
  return comparison;
}

void save_comparison(const nb::bytes& file, const std::vector<Drawable>& outcomes) {
  Output picture = Output::by_ending(file_of(file));
  finish_comparison(picture, comparison_of(outcomes));
}

/// As a run that has not begun.
Result result_at_start(const Source& source) {
  const detail::Model<double> model(source.scene());
  Result result{.scene = model.scene()};
  result.before = result.after = model.totals(result.scene);
  result.run.emplace();
  return result;
}

void save_scene(const nb::bytes& file, const Source& source) {
  const std::filesystem::path name = file_of(file);
  unlocked([&] {
    const Result result = result_at_start(source);
    Output::by_ending(name).finish(result);
  });
}

nb::object points_of(std::span<const Vector> points) {
  std::vector<double> values;
  for (const Vector& point : points) append(values, point);
  return array_of(std::move(values));
}

/// The outlines of every body in place, and the view that Carom's own pictures take of them.
nb::dict figure_of(const Source& source) {
  using namespace detail;
  const Model<double> model(source.scene());
  const Scene& scene = model.scene();
  const Bounds region = Canvas::region_of(scene);
  const Canvas canvas(scene, region);
  std::vector<double> balls;
  nb::list others;
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    const Body& body = scene.bodies[index];
    if (body.removed) continue;
    for (const frontend::Outline& outline :
         frontend::outlines_of(body, pose_of(body), scene.dimension, canvas.view().up, length(region.extent()) / 2)) {
      if (outline.kind != std::string_view("ball")) {
        others.append(nb::make_tuple(outline.kind, index, points_of(outline.points), outline.radius));
        continue;
      }
      balls.insert(balls.end(), {static_cast<double>(index), outline.radius});
      append(balls, outline.points[0]);
    }
  }
  std::vector<Vector> link_ends;
  for (const Canvas::Link& link : canvas.links()) link_ends.insert(link_ends.end(), link.ends.begin(), link.ends.end());
  const View& view = canvas.view();
  nb::dict figure;
  figure["scene"] = written([&](std::ostream& out) { write_scene(out, scene); });
  figure["balls"] = array_of(std::move(balls));
  figure["others"] = others;
  figure["links"] = points_of(link_ends);
  figure["region"] = points_of(std::array{region.min, region.max});
  figure["view"] = points_of(std::array{view.right, -view.down, view.toward});
  return figure;
}

} // namespace

void bind_pictures(nb::module_& module) {
  module.def("save_result", save_result);
  module.def("save_comparison", save_comparison);
  module.def("save_scene", save_scene);
  module.def("result_picture", [](const Drawable& drawable) {
    return unlocked([&] { return detail::still_picture(rebuilt(drawable)); });
  });
  module.def("comparison_picture",
             [](const std::vector<Drawable>& outcomes) { return detail::comparison_picture(comparison_of(outcomes)); });
  module.def("scene_picture", [](const Source& source) {
    return unlocked([&] { return detail::still_picture(result_at_start(source)); });
  });
  module.def("figure", figure_of);
}

} // namespace carom::python
