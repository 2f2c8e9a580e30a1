// Reading scenes, and their first impact.
#include "calls.hpp"
#include "storage/whole_file.hpp"

namespace carom::python {
namespace {

#ifdef CAROM_HAS_EXACT
ExactScene exact_scene(const Source& source) { return source.load(read_exact_scene, parse_exact_scene); }

std::string exact_text(const Source& source) {
  return written([&](std::ostream& out) { write_scene(out, exact_scene(source)); });
}

Record exact_record(const Source& source, bool trace) {
  ExactScene scene = exact_scene(source);
  scene.options.trace = trace;
  const ExactResult result = frontend::naming(source.name, [&] { return resolve_exactly(std::move(scene)); });
  return Record::of(result, rounded(result).velocities_before);
}
#else
[[noreturn]] std::string exact_text(const Source& /*source*/) {
  throw Error("this carom was built without exact arithmetic. Install GMP (libgmp-dev) and build it again.");
}
Record exact_record(const Source& source, bool /*trace*/) { exact_text(source); }
#endif

std::string scene_text(const Source& source, bool exact) {
  return unlocked([&] {
    return exact ? exact_text(source) : written([&](std::ostream& out) { write_scene(out, source.scene()); });
  });
}

Result resolve_scene(const Source& source, bool trace) {
  return interruptibly([&] {
    Scene scene = source.scene();
    scene.options.trace = trace;
    return frontend::naming(source.name, [&] { return resolve(std::move(scene)); });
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
    const TriangleMesh mesh = interruptibly([&, path = text_of(name)] { return read_mesh(path, scale); });
    std::vector<double> vertices;
    std::vector<double> triangles;
    for (const Vector& vertex : mesh.vertices()) append(vertices, vertex, 3);
    for (const TriangleMesh::Triangle& triangle : mesh.triangles())
      triangles.insert(triangles.end(), triangle.begin(), triangle.end());
    return nb::make_tuple(array_of(std::move(vertices)), array_of(std::move(triangles)));
  });
  module.def("scene_text", scene_text);
  module.def("save_text", [](const nb::bytes& name, const std::string& text) {
    unlocked([&, path = text_of(name)] {
      detail::WholeFile file(path);
      file.stream() << text;
      file.commit();
    });
  });
  module.def("resolve", resolve_scene);
  module.def("resolve_exactly", [](const Source& source, bool trace) {
    return interruptibly([&] { return exact_record(source, trace); }).to_python();
  });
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
