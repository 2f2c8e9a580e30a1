// Reading scenes, and their first impact.
#include "calls.hpp"
#include "storage/whole_file.hpp"

namespace carom::python {
namespace {

std::string scene_text(const Source& source, bool exact) {
  return unlocked([&] {
    return exact ? exact_text(source) : written([&](std::ostream& out) { write_scene(out, source.scene()); });
  });
}

Result resolve_scene(const Source& source, bool trace, const Numbers& gaps) {
  return interruptibly([&] {
    Scene scene = source.scene();
    scene.options.trace = trace;
    return frontend::naming(source.name, [&] { return resolve_with_gaps(std::move(scene), values_of(gaps)); });
  });
}

nb::tuple compare_laws(const Source& source) {
  std::string json;
  std::string table;
  std::vector<Result> results;
  interruptibly([&] {
    Scene scene = source.scene();
    const Comparison comparison = frontend::naming(source.name, [&] { return compare(std::move(scene)); });
    json = written([&](std::ostream& out) { write_json(out, comparison, Listing::summary); });
    table = written([&](std::ostream& out) { write_table(out, comparison); });
    for (const LawOutcome& outcome : comparison.outcomes) results.push_back(outcome.result);
  });
  return nb::make_tuple(json, table, std::move(results));
}

} // namespace

void bind_scenes(nb::module_& module) {
  const nb::class_<BallTable> table(module, "BallTable");
  module.def("later_balls", later_balls);
  nb::class_<Source>(module, "Source")
      .def(
          "__init__",
          [](Source* self, const nb::bytes& name, std::optional<std::string> text, std::optional<std::string> law,
             std::optional<BallTable> more_balls) {
            new (self) Source{text_of(name), std::move(text), std::move(law), std::move(more_balls)};
          },
          nb::arg("name"), nb::arg("text") = nb::none(), nb::arg("law") = nb::none(),
          nb::arg("more_balls") = nb::none())
      .def("is_checkpoint", &Source::is_checkpoint);
  module.def("read_mesh", [](const nb::bytes& name, double scale) {
    const TriangleMesh mesh = interruptibly([&, path = file_of(name)] { return read_mesh(path, scale); });
    std::vector<double> vertices;
    std::vector<double> triangles;
    for (const Vector& vertex : mesh.vertices()) append(vertices, vertex, 3);
    for (const TriangleMesh::Triangle& triangle : mesh.triangles())
      triangles.insert(triangles.end(), triangle.begin(), triangle.end());
    return nb::make_tuple(array_of(std::move(vertices)), array_of(std::move(triangles)));
  });
  module.def("scene_text", scene_text);
  module.def("save_text", [](const nb::bytes& name, const std::string& text) {
    unlocked([&, path = file_of(name)] {
      detail::WholeFile file(path);
      file.stream() << text;
      file.commit();
    });
  });
  module.def("resolve", resolve_scene);
  module.def("compare", compare_laws);
  module.def("laws", [] {
    nb::dict summaries;
    for (const LawInfo& info : laws()) summaries[std::string(info.name).c_str()] = std::string(info.summary);
    return summaries;
  });
  module.def("examples", [] {
    nb::dict titles;
    for (const Example& entry : examples()) titles[std::string(entry.name).c_str()] = parse_scene(entry.text).title;
    return titles;
  });
}

} // namespace carom::python
