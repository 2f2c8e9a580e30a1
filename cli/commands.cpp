#include "commands.hpp"

#include "numeric/limits.hpp"
#include "scene_flags.hpp"
#include "storage/file_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

std::optional<double> radius_of(const Request& request) {
  if (!request.radius) return std::nullopt;
  std::error_code ignored;
  if (request.scene == "-" || names_checkpoint(request) || !fs::exists(path_of(request.scene), ignored))
    throw InputError("--radius is for the atoms of an .xyz file or a LAMMPS dump, and " + scene_label(request) +
                     " is none.");
  return flag_number("--radius", *request.radius, 1e-50, 1e50, "positive");
}

/// A stream has no ending to tell what to write.
std::string ending_for(const Request& request, const fs::path& file) {
  if (file.has_extension() || !detail::descriptor_named(file)) return name_of(file.extension());
  if (request.command == Command::compare || request.command == Command::outcomes) return ".svg";
  return request.every ? ".csv" : ".json";
}

std::vector<double> gaps_of(const Request& request) {
  std::vector<double> gaps;
  std::istringstream list(request.gaps.value_or(""));
  for (std::string gap; std::getline(list, gap, ',');)
    gaps.push_back(flag_number("--gaps", gap, detail::limit::smallest_size, detail::limit::largest_number, "positive"));
  if (request.gaps && gaps.empty())
    throw InputError("--gaps is empty. Give one for each contact, with commas between.");
  return gaps;
}

/// A result and its derivative, as `print_result` takes them.
struct Differentiated {
  const Result& result;
  const Derivative& derivative;

  friend void write_json(std::ostream& out, const Differentiated& both, Listing listing) {
    carom::write_json(out, both.result, both.derivative, listing);
  }
  friend void write_table(std::ostream& out, const Differentiated& both, Listing listing) {
    carom::write_table(out, both.result, both.derivative, listing);
  }
};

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

detail::TabledScene load_tabled_scene(const Request& request, std::istream& in) {
  const std::optional<double> radius = radius_of(request);
  const auto read = [&](const std::string& file) { return frontend::read_any_tabled_scene(file, radius); };
  detail::TabledScene tabled = find_scene(request, in, read, frontend::parse_tabled_scene);
  apply_flags(request, tabled.scene, parse_number);
  return tabled;
}

Scene load_scene(const Request& request, std::istream& in) { return load_tabled_scene(request, in).listed(); }

int threads_of(const Request& request) {
  if (!request.threads) return 0;
  const std::string wanted = fmt::format("a whole number from 1 to {}, or 0 for all cores", detail::limit::threads);
  return static_cast<int>(flag_count("--threads", *request.threads, 0, detail::limit::threads, wanted));
}

fs::path output_path(const std::string& name) { return path_of(name == "-" ? "/dev/stdout" : name); }

bool gives_away_standard_output(const Request& request) {
  return request.events == "-" || std::count(request.outputs.begin(), request.outputs.end(), "-") > 0;
}

std::vector<Output> open_outputs(const Request& request) {
  std::set<fs::path> taken;
  const auto claimed = [&](const std::string& name) {
    fs::path file = output_path(name);
    if (!taken.insert(full_path(detail::link_target(file))).second) {
      throw InputError(name + ": it is named for two outputs. Give each its own file.");
    }
    return file;
  };
  if (request.checkpoint) claimed(*request.checkpoint);
  if (request.force_chains) claimed(*request.force_chains);
  std::vector<Output> outputs;
  outputs.reserve(request.outputs.size() + 1);
  for (const std::string& name : request.outputs) {
    const fs::path file = claimed(name);
    outputs.push_back(Output::by_ending(file, ending_for(request, file)));
  }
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
  const std::vector<double> gaps = gaps_of(request);
  std::optional<Derivative> slopes;
  if (request.derivative) slopes = naming_scene(request, [&] { return derivative(scene, gaps); });
  const Result result = naming_scene(request, [&] { return resolve_with_gaps(std::move(scene), gaps); });
  const auto finish = [&](Output& output) { output.finish(result); };
  if (slopes) {
    save_and_print(request, Differentiated{result, *slopes}, outputs, finish, streams);
  } else {
    save_and_print(request, result, outputs, finish, streams);
  }
}

void outcomes_command(const Request& request, const Streams& streams) {
  OutcomeOptions options{.threads = threads_of(request)};
  if (request.samples) {
    const std::string wanted = fmt::format("a whole number from 1 to {}", detail::limit::samples);
    options.samples = flag_count("--samples", *request.samples, 1, detail::limit::samples, wanted);
  }
  Scene scene = load_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  for (const Output& output : outputs) {
    if (!output.is_picture())
      throw InputError("outcomes can be drawn, but have no single state to save. Name an .svg file.");
  }
  const Outcomes found = naming_scene(request, [&] { return outcomes(std::move(scene), options); });
  save_and_print(request, found, outputs, [&](Output& output) { finish_outcomes(output, found); }, streams);
}

void compare_command(const Request& request, const Streams& streams) {
  Scene scene = load_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  const Comparison comparison = naming_scene(request, [&] { return compare(std::move(scene)); });
  const Interruption interruption;
  for (Output& output : outputs) finish_comparison(output, comparison);
  print_result(request, comparison, streams);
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
