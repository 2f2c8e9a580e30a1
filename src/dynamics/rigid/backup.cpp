// An event changes the world as it goes, so one that is interrupted cannot be undone. But the same state always gives
// the same events. So the engine keeps a recent copy of itself, and plays that forward to just before the event.
#include "dynamics/rigid/rigid_engine.hpp"

namespace carom::detail {

void RigidEngine::back_up() {
  using Clock = std::chrono::steady_clock;
  // The time between copies is the most that rewinding takes. A large world waits longer, to keep them cheap.
  constexpr Clock::duration least_interval = std::chrono::milliseconds(250);
  constexpr int interval_in_copies = 10;

  backup_.now = world_.now;
  backup_.time = books_.time;
  const Clock::time_point start = Clock::now();
  if (backup_.leads_here && start < backup_.renewal) return;
  backup_.leads_here = false;
  if (backup_.engine) {
    backup_.engine->world_ = world_;
    backup_.engine->books_ = books_;
    backup_.engine->tally = tally;
  } else {
    backup_.engine = std::make_unique<RigidEngine>(*this);
  }
  backup_.events_since = 0;
  const Clock::time_point end = Clock::now();
  backup_.renewal = end + std::max(least_interval, interval_in_copies * (end - start));
}

std::unique_ptr<RigidEngine> RigidEngine::rewound() {
  std::unique_ptr<RigidEngine> earlier = std::move(backup_.engine);
  for (std::uint64_t event = 0; event < backup_.events_since; ++event) earlier->take_next_event(false);
  earlier->world_.now = backup_.now;
  earlier->books_.time = backup_.time;
  earlier->listener = std::move(listener);
  return earlier;
}

void RigidEngine::catch_up() {
  for (Index leader = 0; leader < world_.islands.size(); ++leader) {
    if (!world_.islands[leader].is_stepping() || world_.islands[leader].plan.is_known_at(world_.now)) continue;
    if (backs_up) back_up();
    backup_.leads_here = false;
    outcome_so_far(leader);
    backup_.leads_here = backs_up;
  }
}

} // namespace carom::detail
