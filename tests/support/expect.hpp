#pragma once

#include <carom/carom.hpp>
#include <gtest/gtest.h>

#include <functional>

namespace carom {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
void PrintTo(const Vector& vector, std::ostream* out);
// NOLINTNEXTLINE(readability-identifier-naming)
inline void PrintTo(const LawInfo& info, std::ostream* out) { *out << info.name; }

} // namespace carom

namespace carom::test {

inline constexpr double forever = std::numeric_limits<double>::infinity();

Scene example_scene(std::string_view name, Law law = Law::cascade);
Body ball(Vector position, Vector velocity = {}, double mass = 1, double radius = 0.5);
Body box(Vector size, Vector position, Vector velocity = {});
Body plane(Vector normal, Vector position, Vector velocity = {});
Body fixed(Body body);
Result run(Scene scene, double until);
/// `forever` if there is none by time 100.
double first_impact_time(Scene scene);
Measurements measured_in(const World& world);
/// The text of a scene file.
std::string file_of(const Scene& scene);

bool has_note(const std::vector<Note>& notes, std::string_view code);

testing::AssertionResult near(const Vector& actual, const Vector& expected, double tolerance = 1e-12);
/// Of the first bodies.
testing::AssertionResult has_velocities(const Result& result, const std::vector<Vector>& expected,
                                        double tolerance = 1e-12);
/// Whether `work` throws an InputError that holds all the words.
testing::AssertionResult refuses(const std::function<void()>& work, const std::vector<std::string>& words);

/// A folder that is removed with all in it.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view name) const;
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;
  std::size_t file_count() const;

private:
  std::filesystem::path folder_;
};

} // namespace carom::test
