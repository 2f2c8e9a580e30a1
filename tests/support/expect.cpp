#include "support/expect.hpp"

#include "numeric/vector_math.hpp"
#include "system/system.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>
#include <sstream>

void carom::PrintTo(const Vector& vector, std::ostream* out) {
  *out << fmt::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

namespace carom::test {

namespace fs = std::filesystem;

Scene example_scene(std::string_view name, Law law) {
  Scene scene = parse_scene(example(name).text);
  scene.options.law = law;
  return scene;
}

Body ball(Vector position, Vector velocity, double mass, double radius) {
  return {.shape = Shape::ball(radius), .position = position, .velocity = velocity, .mass = mass};
}

Body box(Vector size, Vector position, Vector velocity) {
  return {.shape = Shape::box(size), .position = position, .velocity = velocity};
}

Body plane(Vector normal, Vector position, Vector velocity) {
  return {.shape = Shape::plane(normal), .position = position, .velocity = velocity};
}

Body fixed(Body body) {
  body.fixed = true;
  return body;
}

Result run(Scene scene, double until) {
  World world(std::move(scene));
  world.advance_to(until);
  return world.result();
}

double first_impact_time(Scene scene) {
  World world(std::move(scene));
  return world.advance_to_next_impact(100) ? world.time() : forever;
}

Measurements measured_in(const World& world) {
  return world.summary().run.value_or(RunReport{}).measurements.value_or(Measurements{});
}

std::string file_of(const Scene& scene) {
  std::ostringstream text;
  write_scene(text, scene);
  return text.str();
}

bool has_note(const std::vector<Note>& notes, std::string_view code) {
  return std::any_of(notes.begin(), notes.end(), [&](const Note& note) { return note.code == code; });
}

testing::AssertionResult near(const Vector& actual, const Vector& expected, double tolerance) {
  if (detail::length(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not within " << tolerance << " of "
                                     << testing::PrintToString(expected);
}

testing::AssertionResult has_velocities(const Result& result, const std::vector<Vector>& expected, double tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    testing::AssertionResult same = near(result.scene.bodies.at(i).velocity, expected[i], tolerance);
    if (!same) return same << ", for body " << i;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult refuses(const std::function<void()>& work, const std::vector<std::string>& words) {
  try {
    work();
  } catch (const InputError& error) {
    for (const std::string& word : words) {
      if (std::string(error.what()).find(word) == std::string::npos) {
        return testing::AssertionFailure() << "the message lacks '" << word << "': " << error.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was refused";
}

ScratchFolder::ScratchFolder()
    : folder_(fs::temp_directory_path() / fmt::format("carom-test-{:x}", std::random_device()())) {
  fs::create_directory(folder_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string ScratchFolder::path(std::string_view name) const {
  return detail::os::name_of(folder_ / detail::os::path_of(name));
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = folder_ / detail::os::path_of(name);
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return path(name);
}

std::string ScratchFolder::read(std::string_view name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(folder_ / detail::os::path_of(name), std::ios::binary).rdbuf();
  return bytes.str();
}

std::size_t ScratchFolder::file_count() const {
  return std::distance(fs::directory_iterator(folder_), fs::directory_iterator());
}

} // namespace carom::test
