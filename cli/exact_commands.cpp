#include "io/write/csv_cells.hpp"
#include "numeric/interruption.hpp"
#include "scene_flags.hpp"
#include "storage/whole_file.hpp"

#include <fmt/format.h>

#include <cmath>

namespace carom::cli {

#ifdef CAROM_HAS_EXACT
namespace {

void refuse_with_exact(std::initializer_list<std::pair<bool, const char*>> flags) {
  for (const auto& [given, flag] : flags) {
    if (given) throw InputError(fmt::format("--exact does not go with {}. Leave one of them out.", flag));
  }
}

ExactScene load_exact_scene(const Request& request, std::istream& in) {
  if (request.radius) throw InputError("--exact takes radii only from the file. Add radius=R to its second line.");
  if (names_checkpoint(request))
    throw InputError("a checkpoint holds rounded numbers. Save an exact run with --output FILE.json, and run that.");
  const auto read = [](const std::string& file) { return read_exact_scene(path_of(file)); };
  ExactScene scene = find_scene(request, in, read, parse_exact_scene);
  apply_flags(request, scene, Exact::parse);
  return scene;
}

ExactRunOptions exact_options_of(const Request& request) {
  if (!request.until && !request.collisions && !request.find_period)
    throw InputError("run needs to know when to stop. Give --until T, --collisions N or --find-period.");
  ExactRunOptions options{.find_period = request.find_period, .reverse = request.reverse};
  if (request.until) options.until = frontend::naming("--until", [&] { return Exact::parse(*request.until); });
  if (request.collisions) {
    options.collisions = static_cast<std::uint64_t>(
        std::ceil(flag_number("--collisions", *request.collisions, 0, 1e19, "from 0 to 1e19")));
  }
  return options;
}

/// With the columns of any other event log.
class ExactEventLog {
public:
  ExactEventLog(const std::string& name, const ExactScene& scene) : file_(output_path(name)), scene_(scene) {
    file_.stream() << "time,a,b" << detail::headings("", scene.dimension) << detail::headings("n", scene.dimension)
                   << ",impulse\n";
  }

  void add(const Exact& time, const ExactContact& contact) {
    std::ostream& out = file_.stream();
    out << time.text() << ',' << detail::text_cell(body_name(scene_, contact.a)) << ','
        << detail::text_cell(body_name(scene_, contact.b));
    for (const BasicVector<Exact>& vector : {contact.point, contact.normal}) {
      for (int axis = 0; axis < scene_.dimension; ++axis) out << ',' << vector[axis].text();
    }
    out << ',' << contact.impulse.text() << '\n';
  }
  void finish() { file_.commit(); }

private:
  detail::WholeFile file_;
  const ExactScene& scene_;
};

} // namespace

void resolve_exact_command(const Request& request, const Streams& streams) {
  refuse_with_exact({{request.derivative, "--derivative"}, {request.gaps.has_value(), "--gaps"}});
  ExactScene scene = load_exact_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  const ExactResult result = naming_scene(request, [&] { return resolve_exactly(std::move(scene)); });
  save_and_print(request, result, outputs, [&](Output& output) { finish_exactly(output, result); }, streams);
}

void run_exact_command(const Request& request, const Streams& streams) {
  refuse_with_exact(
      {{request.every.has_value(), "--every"},
       {request.warmup.has_value(), "--warmup"},
       {request.until_pressure.has_value(), "--until-pressure"},
       {request.measure || request.sample_every || request.profile_axis || request.profile_bins, "--measure"},
       {request.force_chains.has_value(), "--force-chains"},
       {request.checkpoint || request.checkpoint_every, "--checkpoint"}});
  ExactRunOptions options = exact_options_of(request);
  const ExactScene scene = load_exact_scene(request, streams.in);
  std::vector<Output> outputs = open_outputs(request);
  std::optional<ExactEventLog> events;
  if (request.events) {
    outputs.pop_back();
    ExactEventLog& log = events.emplace(*request.events, scene);
    options.on_collision = [&log](const Exact& time, const ExactContact& contact) { log.add(time, contact); };
  }
  const Interruption interruption;
  const ExactRun run = naming_scene(request, [&] {
    const detail::Interruptible interruptible([] {
      if (Interruption::requested()) throw detail::Interrupted();
    });
    return run_exactly(scene, options);
  });
  Saving saving;
  if (events) saving.attempt([&] { events->finish(); });
  save_and_print(request, run, outputs, [&](Output& output) { finish_exactly(output, run.result); }, streams);
  streams.out.flush();
  saving.throw_first_failure();
  if (run.stopped) throw Error(run.stopped->text);
}

#else

void resolve_exact_command(const Request& /*request*/, const Streams& /*streams*/) {
  throw Error("this carom was built without exact arithmetic. Install GMP (libgmp-dev) and build it again.");
}

void run_exact_command(const Request& request, const Streams& streams) { resolve_exact_command(request, streams); }

#endif

} // namespace carom::cli
