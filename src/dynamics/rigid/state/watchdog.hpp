#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Sees to it that a run gets on.
struct Watchdog {
  Instant start;
  Instant last_event;
  std::uint64_t events_at_this_time = 0;
  std::uint64_t events_since_collision = 0;

  /// Before each event. Throws if the clock is stuck.
  void check_clock(const WorldState& world);
  /// The same for a run with no time to stop at. Throws InputError if the collisions have ceased.
  void check_collisions(const WorldState& world, std::uint64_t collisions);
};

} // namespace carom::detail
