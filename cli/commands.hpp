#pragma once

#include "command_line.hpp"
#include "frontend/saving.hpp"
#include "frontend/scene_names.hpp"
#include "request.hpp"
#include "scene/tabled_scene.hpp"
#include "signals.hpp"
#include "system/system.hpp"

namespace carom::cli {

using detail::os::name_of;
using detail::os::path_of;

void resolve_command(const Request& request, const Streams& streams);
void run_command(const Request& request, const Streams& streams);
void compare_command(const Request& request, const Streams& streams);
void outcomes_command(const Request& request, const Streams& streams);
void resolve_exact_command(const Request& request, const Streams& streams);
void run_exact_command(const Request& request, const Streams& streams);
void list_laws(std::ostream& out);
void list_examples(const Request& request, std::ostream& out);

// What the commands share.

using frontend::Saving;

/// The request's scene, with its flags applied.
Scene load_scene(const Request& request, std::istream& in);
/// The same, but a file's plain balls stay a table.
detail::TabledScene load_tabled_scene(const Request& request, std::istream& in);
std::string scene_label(const Request& request);
bool names_checkpoint(const Request& request);
/// Zero for all cores.
int threads_of(const Request& request);
/// The same for any two names of one file.
std::filesystem::path full_path(const std::filesystem::path& file);
/// Standard output for "-".
std::filesystem::path output_path(const std::string& name);
/// Those of --output in order, and last that of --events.
std::vector<Output> open_outputs(const Request& request);

/// An output named "-" has standard output to itself.
bool gives_away_standard_output(const Request& request);

template <class Outcome> void print_result(const Request& request, const Outcome& outcome, const Streams& streams) {
  std::ostream& out = gives_away_standard_output(request) ? streams.errors : streams.out;
  const Listing listing = request.summary ? Listing::summary : Listing::everything;
  if (request.json) {
    write_json(out, outcome, listing);
  } else {
    write_table(out, outcome, listing);
  }
}

/// Signals wait until the files are in place.
template <class Outcome, class Finish>
void save_and_print(const Request& request, const Outcome& outcome, std::vector<Output>& outputs, Finish finish,
                    const Streams& streams) {
  Saving saving;
  {
    const Interruption interruption;
    for (Output& output : outputs) saving.attempt([&] { finish(output); });
  }
  print_result(request, outcome, streams);
  saving.throw_first_failure();
}

template <class Work> auto naming_scene(const Request& request, Work work) {
  return frontend::naming(scene_label(request), work);
}

} // namespace carom::cli
