#pragma once

#include "world/stopping.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace carom::frontend {

/// Cuts a run into calls that each take a moment, whatever the scene, so that signals are answered promptly.
/// Where it is cut changes no result.
class Slices {
public:
  /// No slice on one thread spans more than `longest`. That is infinite if the run has no time to stop at, so that the
  /// world can tell when collisions cease.
  void plan(std::uint64_t most_collisions, double longest) {
    most_collisions_ = most_collisions;
    span_ = longest_ < never && longest < never ? std::clamp(span_, longest * 1e-15, longest) : longest * 1e-9;
    longest_ = longest;
  }

  /// Advances by one slice. True if that has reached `time`, with every impact of that instant.
  bool advance(World& world, double time) {
    const double now = world.time();
    const double end = std::max(now, std::min(time, std::max(now + span_, std::nextafter(now, never))));
    // Threads gain little in short slices, and a signal can stop them in the midst of a long one.
    const bool shares = longest_ < never && detail::shares_work(world);
    const std::uint64_t limit = std::min(most_collisions_, world.collisions() + (shares ? most_a_slice : collisions_));
    const Clock::time_point before = Clock::now();
    world.advance_to(end, limit);
    const bool reached_end = world.collisions() < limit;

    // The span stays near what a slice has really covered, or it would be no bound once collisions cease.
    const bool quick = Clock::now() - before < std::chrono::milliseconds(shares ? 200 : 20);
    if (longest_ < never && !(quick && reached_end && end >= time)) {
      const double covered = reached_end ? span_ : std::max(world.time() - now, span_ / 4);
      span_ = std::clamp(quick ? 2 * covered : covered / 2, longest_ * 1e-15, shares ? 16 * longest_ : longest_);
    }
    if (!quick) collisions_ = collisions_ / 2 + 1;
    if (quick && !reached_end) collisions_ = std::min(2 * collisions_, most_a_slice);
    return reached_end && end >= time;
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr double never = std::numeric_limits<double>::infinity();
  static constexpr std::uint64_t most_a_slice = 20'000;

  std::uint64_t most_collisions_ = World::no_limit;
  std::uint64_t collisions_ = 16;
  double longest_ = never;
  double span_ = never;
};

} // namespace carom::frontend
