#include "commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <iterator>
#include <set>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

/// A file wins over an example of the same name.
Scene find_scene(const Request& request, std::istream& in) {
  const std::string& name = request.scene;
  if (name == "-") return parse_scene(std::string(std::istreambuf_iterator<char>(in), {}), scene_label(request));
  std::error_code ignored;
  const bool is_file = fs::exists(name, ignored) && !fs::is_directory(name, ignored);
  if (is_file || name.find_first_of("./\\") != std::string::npos) return read_scene(name);
  try {
    return parse_scene(example(name).text, name);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: there is no such file, and {}", name, error.what()));
  }
}

} // namespace

std::string scene_label(const Request& request) { return request.scene == "-" ? "standard input" : request.scene; }

Scene load_scene(const Request& request, std::istream& in) {
  Scene scene = find_scene(request, in);
  if (request.law) scene.options.law = law_named(*request.law);
  if (request.restitution) scene.restitution = flag_number("--restitution", *request.restitution, 0, 1, "from 0 to 1");
  if (request.friction) flag_number("--friction", *request.friction, 0, 0, "0: friction is not supported yet");
  if (request.touch) scene.touch = flag_number("--touch", *request.touch, 0, 0.1, "from 0 to 0.1");
  return scene;
}

std::vector<Output> open_outputs(const Request& request) {
  std::set<fs::path> taken;
  const auto claimed = [&](const std::string& name) {
    std::error_code ignored;
    if (!taken.insert(fs::weakly_canonical(fs::absolute(name, ignored), ignored)).second) {
      throw InputError(name + ": it is named for two outputs. Give each its own file.");
    }
    return name;
  };
  std::vector<Output> outputs;
  outputs.reserve(request.outputs.size() + 1);
  for (const std::string& name : request.outputs) outputs.push_back(Output::by_ending(claimed(name)));
  if (request.events) outputs.push_back(Output::events(claimed(*request.events)));
  return outputs;
}

void print_result(const Request& request, const Result& result, std::ostream& out) {
  const Listing listing = request.summary ? Listing::summary : Listing::everything;
  if (request.json) {
    write_json(out, result, listing);
  } else {
    write_table(out, result, listing);
  }
}

void resolve_command(const Request& request, const Streams& streams) {
  Scene scene = load_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  const Result result = naming_scene(request, [&] { return resolve(std::move(scene)); });
  print_result(request, result, streams.out);
  for (Output& output : outputs) output.finish(result);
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
