#include "resuming.hpp"

#include "commands.hpp"
#include "plan.hpp"
#include "storage/file_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

using TextFlag = std::pair<const char*, std::optional<std::string> Request::*>;

/// A resumed run has these again, unless it gives its own.
constexpr std::array lasting_flags{
    TextFlag{"--until", &Request::until},
    TextFlag{"--collisions", &Request::collisions},
    TextFlag{"--until-pressure", &Request::until_pressure},
    TextFlag{"--warmup", &Request::warmup},
    TextFlag{"--every", &Request::every},
    TextFlag{"--checkpoint-every", &Request::checkpoint_every},
};

struct SavedOutput {
  bool is_events = false;
  fs::path file;
  std::string bookmark;
};

fs::path folder_of(const std::string& checkpoint) { return full_path(path_of(checkpoint)).parent_path(); }

std::vector<SavedOutput> saved_outputs(const Attachments& saved, const std::string& checkpoint) {
  std::vector<SavedOutput> outputs;
  for (const auto& [key, bookmark] : saved) {
    for (const std::string_view prefix : {"carom.--output ", "carom.--events "}) {
      if (!key.starts_with(prefix)) continue;
      outputs.push_back({prefix.ends_with("events "),
                         full_path(folder_of(checkpoint) / path_of(key.substr(prefix.size()))), bookmark});
    }
  }
  return outputs;
}

void add_saved_outputs(Request& request, const Attachments& saved) {
  const Request given = request;
  const fs::path here = full_path(".");
  for (const SavedOutput& output : saved_outputs(saved, request.scene)) {
    const auto is_alike = [&](const std::string& name) { return path_of(name).extension() == output.file.extension(); };
    if (output.is_events ? given.events.has_value() : std::any_of(given.outputs.begin(), given.outputs.end(), is_alike))
      continue;
    // A checkpoint from a stranger must not be able to overwrite the rest of the disk.
    if (!lies_in(output.file, here) && !lies_in(output.file, folder_of(request.scene))) {
      throw InputError(
          fmt::format("{}: its run writes {}, which is outside this folder and the checkpoint's. Name that "
                      "file with {} to continue it, or another in its place.",
                      request.scene, name_of(output.file), output.is_events ? "--events" : "--output"));
    }
    const std::string name = name_of(lies_in(output.file, here) ? output.file.lexically_relative(here) : output.file);
    if (output.is_events) {
      request.events = name;
    } else {
      request.outputs.push_back(name);
    }
  }
}

} // namespace

bool lies_in(const fs::path& file, const fs::path& folder) {
  const fs::path inside = file.lexically_relative(folder);
  return !inside.empty() && *inside.begin() != "..";
}

void save_request(Attachments& saved, const Request& request, bool ended) {
  for (const auto& [name, member] : lasting_flags) {
    if (const std::optional<std::string>& text = request.*member) save_text(saved, name, *text);
  }
  if (ended) save_text(saved, "ended", "");
}

void refuse_changes(const Request& request) {
  const std::initializer_list<std::pair<const char*, bool>> flags{
      {"--law", request.law.has_value()},           {"--restitution", request.restitution.has_value()},
      {"--friction", request.friction.has_value()}, {"--touch", request.touch.has_value()},
      {"--accuracy", request.accuracy.has_value()}, {"--seed", request.seed.has_value()},
      {"--order", request.order.has_value()},       {"--separate-joints", request.separate_joints},
      {"--no-last-pass", request.no_last_pass},     {"--radius", request.radius.has_value()},
      {"--no-stepping", request.no_stepping}};
  for (const auto& [name, is_given] : flags) {
    if (!is_given) continue;
    throw InputError(
        fmt::format("{}: a checkpoint goes on with the physics that it had, so {} cannot be given. Leave it "
                    "out, or save the state with --output state.json and run that.",
                    request.scene, name));
  }
}

Request resumed(Request request, const Attachments& saved) {
  const Request given = request;
  for (const auto& [name, member] : lasting_flags) {
    if (!(request.*member)) request.*member = saved_text(saved, name);
  }
  if (saved_text(saved, "ended") && (given.until || given.collisions || given.until_pressure)) {
    request.until_pressure = given.until_pressure;
    request.until = given.until;
    request.collisions = given.collisions;
  }
  add_saved_outputs(request, saved);
  if (request.outputs.empty()) request.every = given.every; // they were pipes, which are not kept
  if (!request.checkpoint) request.checkpoint = request.scene;
  return request;
}

std::vector<std::string> output_names(const Request& request) {
  std::vector<std::string> names = request.outputs;
  if (request.events) names.push_back(*request.events);
  return names;
}

/// Names are relative to the checkpoint, so that a run's folder can be moved or copied.
void save_bookmark(Attachments& saved, const Request& request, std::size_t output, std::string bookmark) {
  const fs::path file = output_path(output_names(request).at(output));
  if (detail::is_stream(file)) return;
  const fs::path name = full_path(file).lexically_relative(folder_of(request.checkpoint.value_or("")));
  save_text(saved, (output < request.outputs.size() ? "--output " : "--events ") + name_of(name), std::move(bookmark));
}

std::optional<std::string> saved_bookmark(const Attachments& saved, const Request& request, std::size_t output) {
  const fs::path file = full_path(output_path(output_names(request).at(output)));
  for (SavedOutput& earlier : saved_outputs(saved, request.scene)) {
    if (earlier.file == file && earlier.is_events == (output == request.outputs.size()))
      return std::move(earlier.bookmark);
  }
  return std::nullopt;
}

} // namespace carom::cli
