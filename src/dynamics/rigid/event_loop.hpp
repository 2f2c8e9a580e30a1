// Takes a world's events one after another, each to the part that handles its kind.
#pragma once

#include "dynamics/rigid/event_driven/event_driven.hpp"
#include "dynamics/rigid/time_stepping/time_stepping.hpp"

namespace carom::detail {

/// It keeps nothing between events but scratch space. After an interruption that is in disorder, and it must be made
/// anew.
class EventLoop {
public:
  explicit EventLoop(WorldState& world) : collisions(world), graph(world, collisions.broad_phase), world_(world) {}

  CollisionDetection collisions;
  IslandGraph graph;

  // What these return is valid until the next call.

  /// Moves the clock to it.
  const EventReport& take_next_event();
  /// As `TimeStepping::end_step`.
  const EventReport& end_step(Index leader, const StepOutcome* known);

private:
  void look_at(Index index);

  WorldState& world_;
  EventReport report_;
  EventDriven event_driven_{world_, collisions, graph, report_};
  TimeStepping time_stepping_{world_, collisions, graph, report_};
};

} // namespace carom::detail
