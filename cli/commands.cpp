#include "commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <iterator>
#include <set>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

template <class Read, class Parse> auto find_scene(const Request& request, std::istream& in, Read read, Parse parse) {
  if (request.scene == "-") return parse(std::string(std::istreambuf_iterator<char>(in), {}), scene_label(request));
  return frontend::find_scene(request.scene, read, parse);
}

Scene read_atoms(const std::string& file, const std::string& radius) {
  if (!file.ends_with("xyz") && !file.ends_with("XYZ"))
    throw InputError("--radius is for the atoms of an .xyz file. Leave it out for " + file + '.');
  return read_xyz(file, flag_number("--radius", radius, 1e-50, 1e50, "positive"));
}

Order order_named(std::string name) {
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (name == "random") return Order::random;
  if (name == "fastest") return Order::fastest;
  if (name == "listed") return Order::listed;
  throw InputError("--order is " + name + ", but must be random, fastest or listed.");
}

template <class Real, class Parse> void apply_flags(const Request& request, BasicScene<Real>& scene, Parse parse) {
  ImpactOptions& options = scene.options;
  if (request.law) options.law = law_named(*request.law);
  if (request.restitution) {
    flag_number("--restitution", *request.restitution, 0, 1, "from 0 to 1");
    scene.restitution = parse(*request.restitution);
  }
  if (request.friction) {
    flag_number("--friction", *request.friction, 0, 1e6, "from 0 to 1e6");
    scene.friction = parse(*request.friction);
  }
  if (request.touch) scene.touch = flag_number("--touch", *request.touch, 0, 0.1, "from 0 to 0.1");
  if (request.accuracy)
    scene.accuracy = flag_number("--accuracy", *request.accuracy, 1e-12, 1e-4, "from 1e-12 to 1e-4");
  options.trace = request.trace;

  if (request.seed)
    options.seed = static_cast<std::uint64_t>(flag_number("--seed", *request.seed, 0, 1e15, "from 0 to 1e15"));
  if (request.order) options.order = order_named(*request.order);
  options.separate_joints = options.separate_joints || request.separate_joints;
  options.last_pass = options.last_pass && !request.no_last_pass;
}

void resolve_exact_command([[maybe_unused]] const Request& request, [[maybe_unused]] const Streams& streams) {
#ifdef CAROM_HAS_EXACT
  if (request.radius) throw InputError("--exact takes radii only from the file. Add radius=R to its second line.");
  ExactScene scene = find_scene(request, streams.in, read_exact_scene, parse_exact_scene);
  apply_flags(request, scene, Exact::parse);
  std::vector<Output> outputs = open_outputs(request);
  const ExactResult result = naming_scene(request, [&] { return resolve_exactly(std::move(scene)); });
  print_result(request, result, streams.out);
  for (Output& output : outputs) finish_exactly(output, result);
#else
  throw Error("this carom was built without exact arithmetic. Install GMP (libgmp-dev) and build it again.");
#endif
}

} // namespace

std::string scene_label(const Request& request) { return request.scene == "-" ? "standard input" : request.scene; }

bool names_checkpoint(const Request& request) {
  return request.scene != "-" && frontend::names_checkpoint(request.scene);
}

fs::path full_path(const fs::path& file) {
  std::error_code error;
  const fs::path full = fs::weakly_canonical(fs::absolute(file, error), error);
  return error ? file : full;
}

Scene load_scene(const Request& request, std::istream& in) {
  Scene scene = request.radius ? read_atoms(request.scene, *request.radius)
                               : find_scene(request, in, frontend::read_any_scene, parse_scene);
  apply_flags(request, scene, parse_number);
  return scene;
}

std::vector<Output> open_outputs(const Request& request) {
  std::set<fs::path> taken;
  const auto claimed = [&](const std::string& name) {
    if (!taken.insert(full_path(name)).second) {
      throw InputError(name + ": it is named for two outputs. Give each its own file.");
    }
    return name;
  };
  if (request.checkpoint) claimed(*request.checkpoint);
  std::vector<Output> outputs;
  outputs.reserve(request.outputs.size() + 1);
  for (const std::string& name : request.outputs) outputs.push_back(Output::by_ending(claimed(name)));
  if (request.events) outputs.push_back(Output::events(claimed(*request.events)));
  return outputs;
}

void resolve_command(const Request& request, const Streams& streams) {
  if (request.exact) {
    resolve_exact_command(request, streams);
    return;
  }
  Scene scene = load_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  const Result result = naming_scene(request, [&] { return resolve(std::move(scene)); });
  print_result(request, result, streams.out);
  for (Output& output : outputs) output.finish(result);
}

void compare_command(const Request& request, const Streams& streams) {
  Scene scene = load_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  const Comparison comparison = naming_scene(request, [&] { return compare(std::move(scene)); });
  for (Output& output : outputs) finish_comparison(output, comparison);
  print_result(request, comparison, streams.out);
}

void list_laws(std::ostream& out) {
  for (const LawInfo& info : laws()) out << fmt::format("{:<14}{}\n", info.name, info.summary);
}

void list_examples(const Request& request, std::ostream& out) {
  if (!request.scene.empty()) {
    out << example(request.scene).text;
    return;
  }
  std::size_t width = 0;
  for (const Example& entry : examples()) width = std::max(width, entry.name.size());
  for (const Example& entry : examples())
    out << fmt::format("{:<{}}  {}\n", entry.name, width, parse_scene(entry.text).title);
}

} // namespace carom::cli
