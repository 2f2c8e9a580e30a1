// What each kind of output file implements.
#pragma once

#include "carom/io.hpp"
#include "io/write/whole_file.hpp"

namespace carom {

namespace detail {

/// A scene at one moment, from a world or from a final state.
struct Moment {
  const Scene& scene;
  double time;
  std::function<BodyState(std::size_t)> state;

  static Moment of(const World& world) {
    return {world.scene(), world.time(), [&world](std::size_t body) { return world.state(body); }};
  }
  static Moment of(const Scene& scene) {
    return {scene, scene.time, [&scene](std::size_t index) {
              const Body& body = scene.bodies[index];
              return BodyState{body.position, body.velocity, body.angle, body.orientation, body.spin};
            }};
  }
};

} // namespace detail

class Output::Format {
public:
  explicit Format(const std::filesystem::path& path) : file(path) {}
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;
  virtual ~Format() = default;

  static Format& of(Output& output) { return *output.format_; }

  virtual bool is_picture() const { return false; }
  virtual bool wants_collisions() const { return false; }
  virtual void add_frame(const detail::Moment& /*moment*/) {}
  virtual void add_collision(const World& /*world*/, const ContactResult& /*contact*/) {}
  /// Called after the last frame.
  virtual void finish(const Result& /*result*/) {}

  detail::WholeFile file;
  /// If set, a saved state is written by this in place of the result's scene.
  std::function<void(std::ostream&)> write_state;
  /// The time and the number of collisions at the last frame.
  std::optional<std::pair<double, std::uint64_t>> last_frame;
};

namespace detail {

std::unique_ptr<Output::Format> csv_frames(const std::filesystem::path& path);
std::unique_ptr<Output::Format> csv_events(const std::filesystem::path& path);
std::unique_ptr<Output::Format> xyz_frames(const std::filesystem::path& path);
std::unique_ptr<Output::Format> svg_picture(const std::filesystem::path& path);

} // namespace detail
} // namespace carom
