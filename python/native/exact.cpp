// Impacts and runs in exact numbers, which cross as text.
#include "calls.hpp"

namespace carom::python {

#ifdef CAROM_HAS_EXACT
namespace {

ExactScene exact_scene(const Source& source) {
  const auto read = [](const std::string& file) { return read_exact_scene(detail::os::path_of(file)); };
  return source.load(read, parse_exact_scene);
}

Record record_of(const ExactResult& result) { return Record::of(result, rounded(result).velocities_before); }

nb::tuple resolve_in_fractions(const Source& source, bool trace) {
  const Record record = interruptibly([&] {
    ExactScene scene = exact_scene(source);
    scene.options.trace = trace;
    return record_of(frontend::naming(source.name, [&] { return resolve_exactly(std::move(scene)); }));
  });
  return record.to_python();
}

/// The result, the period, why it stopped, and for each collision its time, its bodies and its impulse.
nb::tuple run_in_fractions(const Source& source, const std::optional<std::string>& until,
                           std::optional<std::uint64_t> collisions, bool find_period, bool reverse, bool lists_events) {
  std::vector<std::tuple<std::string, std::string, std::string, std::string>> events;
  Record record;
  const ExactRun run = interruptibly([&] {
    const ExactScene scene = exact_scene(source);
    ExactRunOptions options{
        .collisions = collisions.value_or(World::no_limit), .find_period = find_period, .reverse = reverse};
    if (until) options.until = frontend::naming("until", [&] { return Exact::parse(*until); });
    if (lists_events) {
      options.on_collision = [&](const Exact& time, const ExactContact& contact) {
        events.emplace_back(time.text(), body_name(scene, contact.a), body_name(scene, contact.b),
                            contact.impulse.text());
      };
    }
    ExactRun ended = frontend::naming(source.name, [&] { return run_exactly(scene, options); });
    record = record_of(ended.result);
    return ended;
  });
  const nb::object stopped =
      run.stopped ? nb::object(nb::make_tuple(run.stopped->text, run.stopped->bodies, run.stopped->time)) : nb::none();
  return nb::make_tuple(record.to_python(), run.period ? nb::cast(run.period->text()) : nb::none(), stopped, events);
}

} // namespace

std::string exact_text(const Source& source) {
  return written([&](std::ostream& out) { write_scene(out, exact_scene(source)); });
}

void bind_exact(nb::module_& module) {
  using nb::arg;
  module.def("resolve_exactly", resolve_in_fractions);
  module.def("run_exactly", run_in_fractions, arg(), arg().none(), arg().none(), arg(), arg(), arg());
}

#else

std::string exact_text(const Source& /*source*/) {
  throw Error("this carom was built without exact arithmetic. Install GMP (libgmp-dev) and build it again.");
}

void bind_exact(nb::module_& module) {
  for (const char* name : {"resolve_exactly", "run_exactly"}) module.def(name, [](const nb::args&) { exact_text({}); });
}

#endif

} // namespace carom::python
