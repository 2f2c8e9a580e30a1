#include "fuzz/readers.hpp"

#include "io/read/mesh_file.hpp"
#include "numeric/interruption.hpp"

#include <carom/carom.hpp>

#include <cmath>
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

/// Whatever is accepted must be fit to read, to edit, to run on from and to save.
std::string fault_in_checkpoint(std::string_view bytes) {
  World world = parse_checkpoint(bytes).world;
  // A few bytes may rightly ask for hours of work.
  int patience = 100;
  const detail::Interruptible limited([&] {
    if (--patience < 0) throw detail::Interrupted();
  });
  try {
    double rate = 1;
    const Result result = world.result();
    for (const Body& body : result.scene.bodies) {
      if (body.shape.radius > 0)
        rate = std::max(rate, std::sqrt(dot(body.velocity, body.velocity)) / body.shape.radius);
    }
    world.advance_to(world.time() + 0.2 / rate, world.collisions() + 50);
    if (world.body_count() > 0) world.remove_body(0);
    world.advance_to(world.time() + 0.2 / rate, world.collisions() + 50);
    std::ostringstream text;
    write_json(text, world.result());
    return checkpoint_bytes(world).empty() ? "nothing was saved" : "";
  } catch (const detail::Interrupted&) {
    return "";
  }
}

} // namespace

std::string fault_in_reading(std::string_view reader, std::string_view bytes) {
  try {
    if (reader == "expression") return fault_in_expression(bytes);
    if (reader == "checkpoint") return fault_in_checkpoint(bytes);
    if (reader == "scene") return fault_in_scene(parse_scene(bytes, "fuzz.json"));
    if (reader == "obj" || reader == "stl") {
      const TriangleMesh mesh = detail::parse_mesh({bytes, "fuzz." + std::string(reader)}, 1);
      return fault_in_scene(
          {.dimension = 3, .bodies = {{.shape = Shape::ball(1)}, {.shape = Shape::mesh(mesh), .fixed = true}}});
    }
    if (reader == "csv" || reader == "xyz" || reader == "dump" || reader == "sph")
      return fault_in_scene(parse_scene(bytes, "fuzz." + std::string(reader)));
  } catch (const Error& error) {
    return *error.what() == 0 ? "the refusal gives no cause" : "";
  }
  return "there is no such reader";
}

} // namespace carom::test
