#pragma once

#include "collision/broad_phase/periods.hpp"
#include "io/write/moment.hpp"
#include "storage/archive.hpp"

namespace carom::detail {

/// Where each body was, and when, within a budget. Every bounce is kept while the budget allows;
/// past it only frames are, and ever fewer of those.
class Tracks {
public:
  struct Key {
    double time = 0;
    Vector position;
    Vector velocity;
    double angle = 0;
    /// Its number if it is from a frame.
    std::optional<std::size_t> frame;
    Quaternion orientation{};
    /// A pocket has taken it.
    bool removed = false;

    void persist(Archive& archive);
  };

  void add_frame(const Moment& moment);
  void add_bounce(const Moment& moment, std::size_t body, bool removed);

  /// Empty if the scene has too many bodies to animate.
  const std::vector<std::vector<Key>>& keys() const { return keys_; }
  bool has_every_bounce() const { return every_bounce_; }

  void persist(Archive& archive);

private:
  static constexpr std::size_t most_keys = 120'000;
  static constexpr std::size_t most_bounces = 20'000;
  static constexpr std::size_t most_bodies = 5'000;

  void keep_only_frames();
  void follow_names(const Moment& moment);

  std::vector<std::vector<Key>> keys_;
  std::vector<std::string> names_;
  double start_ = 0;
  std::size_t frames_ = 0;
  std::size_t frame_stride_ = 1;
  std::size_t bounces_ = 0;
  bool every_bounce_ = true;
};

/// A body's state between the keys on either side of `time`. There must be two keys or more.
Tracks::Key key_at(const std::vector<Tracks::Key>& keys, double time, const Periods& periods = {});

} // namespace carom::detail
