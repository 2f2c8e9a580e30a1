#include "fuzz/readers.hpp"

#include <carom/carom.hpp>

#include <cmath>
#include <fstream>
#include <sstream>

namespace carom::test {
namespace {

template <class AnyScene> std::string saved_text(const AnyScene& scene) {
  std::ostringstream text;
  write_scene(text, scene);
  return text.str();
}

std::string fault_in_scene(Scene scene) {
  // A few bytes may rightly ask for hours of work.
  if (scene.gas && scene.gas->count > 16) return "";
  scene.options.step_limit = std::min<std::uint64_t>(scene.options.step_limit, 100);
  const Result result = resolve(std::move(scene));
  for (const Body& body : result.scene.bodies) {
    if (!std::isfinite(dot(body.velocity + body.spin, Vector{1, 1, 1}))) return "a velocity is not finite";
  }
  const std::string saved = saved_text(result.scene);
  try {
    return saved_text(parse_scene(saved)) == saved ? "" : "the saved state reads back changed:\n" + saved;
  } catch (const InputError& error) {
    return "the saved state is refused: " + std::string(error.what());
  }
}

std::string fault_in_expression(std::string_view text) {
  if (!std::isfinite(parse_number(text))) return "the number is not finite";
#ifdef CAROM_HAS_EXACT
  const Exact exact = Exact::parse(text);
  if (Exact::parse(exact.text()) != exact) return "the exact number reads back changed";
#endif
  return "";
}

std::string fault_in_checkpoint(std::string_view bytes, const std::filesystem::path& scratch) {
  std::ofstream(scratch, std::ios::binary) << bytes;
  const Checkpoint checkpoint = read_checkpoint(scratch);
  // An engine's own section is vouched for by its checksum alone, so a world from a forged one is not used.
  if (checkpoint.exact) return "";
  std::ostringstream text;
  write_json(text, checkpoint.world.result());
  return "";
}

} // namespace

std::string fault_in_reading(std::string_view reader, std::string_view bytes, const std::filesystem::path& scratch) {
  try {
    if (reader == "expression") return fault_in_expression(bytes);
    if (reader == "checkpoint") return fault_in_checkpoint(bytes, scratch);
    if (reader == "scene") return fault_in_scene(parse_scene(bytes, "fuzz.json"));
    if (reader == "csv" || reader == "xyz") return fault_in_scene(parse_scene(bytes, "fuzz." + std::string(reader)));
  } catch (const Error& error) {
    return *error.what() == 0 ? "the refusal gives no cause" : "";
  }
  return "there is no such reader";
}

} // namespace carom::test
