#pragma once

#include <algorithm>
#include <cstdint>

namespace carom::detail {

/// Tells from the wall clock when a window is worth its cost, and how long it should be. No result depends on it.
class WindowPacer {
public:
  /// For tests: if positive, every window is of this length, whatever it costs.
  double fixed_span = 0;

  /// The seconds to spend on single events before the next window.
  double pause() const { return fixed_span > 0 ? 0 : pause_; }
  /// In the scene's time, for a window that is unlikely to make so many collisions. Negative if there is none.
  double span(std::uint64_t collisions) const {
    if (fixed_span > 0) return fixed_span;
    if (collisions < fewest_collisions) return -1;
    return collision_rate_ > 0 ? std::min(span_, static_cast<double>(collisions) / (2 * collision_rate_)) : span_;
  }

  void after_events(double seconds, double span, std::uint64_t collisions) {
    pause_ -= seconds;
    if (span == 0) return;
    // One quiet stretch must not make a window that takes for ever.
    const double guess = span * first_seconds / std::max(seconds, first_seconds);
    span_ = span_ > 0 ? std::clamp(span * best_seconds / seconds, span_ / 2, 2 * span_) : guess;
    collision_rate_ = static_cast<double>(collisions) / span;
  }

  /// `work` is the jobs' seconds that were of use, and `whole` tells whether it had the span that was asked for.
  void after_window(double seconds, double work, double span, bool whole, bool had_conflicts,
                    std::uint64_t collisions) {
    // Each loss makes the next try rarer, so that they cost little in sum.
    setbacks_ = seconds < work ? 0 : std::min(setbacks_ + 1, most_setbacks);
    pause_ = setbacks_ == 0 ? 0 : std::max(first_seconds, (seconds - work) * (1 << setbacks_));
    if (had_conflicts || work > 2 * best_seconds) {
      span_ = std::min(span_, span) / 2;
    } else if (whole && work > 0 && work < best_seconds) {
      span_ *= 2;
    }
    if (work > 0 && span > 0) collision_rate_ = static_cast<double>(collisions) / span;
    if (span_ == 0) pause_ = std::max(pause_, first_seconds);
  }

private:
  /// A shorter run never starts a thread.
  static constexpr double first_seconds = 0.004;
  /// Of a window's work: long enough for its jobs to even out, and short enough to lose.
  static constexpr double best_seconds = 0.2;
  static constexpr std::uint64_t fewest_collisions = 64;
  static constexpr int most_setbacks = 6;

  double pause_ = first_seconds;
  double span_ = 0;
  double collision_rate_ = 0;
  int setbacks_ = 0;
};

} // namespace carom::detail
