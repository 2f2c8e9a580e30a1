#include "boundary.hpp"

#include "io/write/json_text.hpp"

using namespace carom::c;

namespace {

/// `write(out, scene)` gives the answer.
template <class Write> carom_status answer_in_json(const char* scene, char** json, Write write) {
  return guarded([&] {
    give_written(json, [&](std::ostream& out) { write(out, carom::parse_scene(needed_text(scene, "scene"))); });
  });
}

} // namespace

carom_status carom_laws(char** json) {
  using carom::detail::json_of;
  const auto json_of_law = [](const carom::LawInfo& law) {
    carom::detail::JsonLine line;
    line.add("name", json_of(law.name)).add("summary", json_of(law.summary));
    return line.add("takes_friction", json_of_flag(law.takes_friction)).text();
  };
  return guarded([&] { give_text(json, carom::detail::json_list(carom::laws(), json_of_law)); });
}

carom_status carom_examples(char** json) {
  const auto name_of = [](const carom::Example& example) { return carom::detail::json_of(example.name); };
  return guarded([&] { give_text(json, carom::detail::json_list(carom::examples(), name_of)); });
}

carom_status carom_example(const char* name, char** scene) {
  return guarded([&] { give_text(scene, carom::example(needed_text(name, "name")).text); });
}

carom_status carom_read_scene(const char* bytes, size_t size, const char* name, char** scene) {
  return guarded([&] {
    const carom::Scene read =
        carom::parse_scene({needed_array(bytes, size, "bytes").data(), size}, name == nullptr ? "scene" : name);
    give_written(scene, [&](std::ostream& out) { write_scene(out, read); });
  });
}

carom_status carom_resolve_scene(const char* scene, char** json) {
  return answer_in_json(scene, json,
                        [](std::ostream& out, const carom::Scene& read) { write_json(out, resolve(read)); });
}

carom_status carom_trace_scene(const char* scene, char** json) {
  return answer_in_json(scene, json, [](std::ostream& out, carom::Scene read) {
    read.options.trace = true;
    write_json(out, resolve(std::move(read)));
  });
}

carom_status carom_differentiate_scene(const char* scene, char** json) {
  return answer_in_json(scene, json, [](std::ostream& out, const carom::Scene& read) {
    write_json(out, resolve(read), derivative(read));
  });
}

carom_status carom_compare_scene(const char* scene, char** json) {
  return answer_in_json(scene, json,
                        [](std::ostream& out, const carom::Scene& read) { write_json(out, compare(read)); });
}

carom_status carom_scene_outcomes(const char* scene, size_t samples, char** json) {
  const carom::OutcomeOptions options{.samples = samples == 0 ? carom::OutcomeOptions().samples : samples};
  return answer_in_json(scene, json,
                        [&](std::ostream& out, const carom::Scene& read) { write_json(out, outcomes(read, options)); });
}
