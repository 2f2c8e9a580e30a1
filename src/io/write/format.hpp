// What each kind of output file implements.
#pragma once

#include "carom/io.hpp"
#include "io/write/leftover.hpp"
#include "io/write/moment.hpp"
#include "scene/model.hpp"
#include "storage/archive.hpp"
#include "storage/whole_file.hpp"

namespace carom {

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
  /// The same, for a file that grows.
  virtual void finish_run(const World& /*world*/) {}
  /// Whether it is written as the run goes, and not all at the end.
  virtual bool grows() const { return false; }
  /// What it must remember in a checkpoint, which every later release must be able to read.
  virtual void persist(detail::Archive& /*archive*/) {}

  detail::WholeFile file;
  /// If set, a saved state is written by this in place of the result's scene.
  std::function<void(std::ostream&)> write_state;
  /// The time and the number of collisions at the last frame.
  std::optional<std::pair<double, std::uint64_t>> last_frame;

  // For a file that is continued, in output.cpp.
  detail::FrameLayout layout = detail::FrameLayout::rows;
  /// Where the frame that is being written begins, and its time.
  std::uint64_t frame_start = 0;
  double frame_time = 0;
  /// That frame is the one with which the run ends.
  bool closing = false;
};

namespace detail {

/// For an end of a contact, which may be a wall or the ground.
inline std::string_view event_name(const ContactResult& contact, bool has_pocket) {
  if (contact.passage != Passage::none) return contact.passage == Passage::enter ? "enter" : "leave";
  return has_pocket ? "pocket" : "impact";
}

inline bool is_pocket(const Scene& scene, std::size_t body) {
  return body < scene.bodies.size() && scene.bodies[body].pocket;
}

/// Calls `visit` with each body that a frame lists: those that can move and are still there.
template <class Visit> void for_each_listed(const Moment& moment, Visit visit) {
  const std::vector<Body>& bodies = moment.scene.bodies; // empty for a gas
  const bool pockets = has_pockets(moment.scene);
  for (std::size_t body = 0; body < moment.count; ++body) {
    const bool fixed = body < bodies.size() && is_fixed(bodies[body]);
    if (!fixed && !(pockets && moment.state(body).removed)) visit(body);
  }
}

std::unique_ptr<Output::Format> csv_frames(const std::filesystem::path& path);
std::unique_ptr<Output::Format> csv_events(const std::filesystem::path& path);
std::unique_ptr<Output::Format> xyz_frames(const std::filesystem::path& path);
std::unique_ptr<Output::Format> dump_frames(const std::filesystem::path& path);
std::unique_ptr<Output::Format> svg_picture(const std::filesystem::path& path);

} // namespace detail
} // namespace carom
