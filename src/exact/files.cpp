#include "exact/exact_traits.hpp"
#include "io/read/scene_reader.hpp"
#include "io/write/format.hpp"
#include "io/write/result_json.hpp"
#include "io/write/result_table.hpp"
#include "io/write/scene_json.hpp"
#include "system/system.hpp"

namespace carom {

std::string json_of(const Exact& value) { return '"' + value.text() + '"'; }

std::string short_number(const Exact& value, double /*scale*/) {
  constexpr std::size_t widest = 48;
  const std::string text = value.text();
  return text.size() <= widest ? text : "~" + detail::short_number(to_double(value));
}

ExactScene read_exact_scene(const std::filesystem::path& file) {
  const std::string source = detail::os::name_of(file);
  return detail::SceneReader<Exact>(detail::parse_any(detail::Input::of_file(file)), source, true).read();
}

ExactScene parse_exact_scene(std::string_view text, std::string_view source) {
  return detail::SceneReader<Exact>(detail::parse_any({text, source}), source, false).read();
}

void write_scene(std::ostream& out, const ExactScene& scene) { detail::SceneJson<Exact>(scene).write(out); }

void write_json(std::ostream& out, const ExactResult& result, Listing listing) {
  detail::write_result(out, result, listing);
}

void write_table(std::ostream& out, const ExactResult& result, Listing listing) {
  detail::ResultTable<Exact>(result).write(out, listing);
}

void write_json(std::ostream& out, const ExactRun& run, Listing listing) {
  using namespace detail;
  JsonBlock top(out);
  add_result(top, run.result, listing);
  top.add("period", run.period ? json_of(*run.period) : "null");
  JsonLine stop;
  if (run.stopped) {
    stop.add("text", detail::json_of(run.stopped->text))
        .add("bodies", json_list(run.stopped->bodies, [](const std::string& name) { return detail::json_of(name); }))
        .add("time", detail::json_of(run.stopped->time));
  }
  top.add("stopped", run.stopped ? stop.text() : "null");
  top.close();
  out << '\n';
}

void write_table(std::ostream& out, const ExactRun& run, Listing listing) {
  write_table(out, run.result, listing);
  if (run.period) out << "\nThe state repeats with the period " << short_number(*run.period) << ".\n";
}

void finish_exactly(Output& output, const ExactResult& result) {
  Output::Format::of(output).write_state = [&result](std::ostream& out) { write_scene(out, result.scene); };
  output.finish(rounded(result));
}

} // namespace carom
