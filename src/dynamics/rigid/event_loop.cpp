#include "dynamics/rigid/event_loop.hpp"

namespace carom::detail {

const EventReport& EventLoop::take_next_event() {
  using Kind = EventQueue::Kind;
  world_.now = world_.events.first_time();
  report_.start(world_.now);
  const auto [kind, subject] = world_.events.first();
  switch (kind) {
  case Kind::step_end: time_stepping_.end_step(subject); break;
  case Kind::step_start:
    if (const std::optional<Index> struck = time_stepping_.begin_step(subject)) event_driven_.meet(*struck);
    break;
  case Kind::impact: event_driven_.meet(subject); break;
  case Kind::series_end: event_driven_.continue_series(subject); break;
  case Kind::fat_box: collisions.broad_phase.follow(subject); break;
  case Kind::passage: collisions.sensors.look(subject, report_.contacts); break;
  case Kind::pair: look_at(subject); break;
  }
  return report_;
}

void EventLoop::look_at(Index index) {
  if (world_.pairs[index].role == ContactPair::Role::scout) {
    collisions.broad_phase.look_for_facets(index);
    return;
  }
  if (!collisions.time_of_impact.look(index)) return;
  const auto [a, b] = world_.bodies_of(world_.pairs[index]);
  if (world_.is_stepping(a) || world_.is_stepping(b)) {
    time_stepping_.end_step(world_.bodies[world_.is_stepping(a) ? a : b].island);
  } else if (world_.bodies[a].piled || world_.bodies[b].piled) {
    graph.wake(world_.bodies[world_.bodies[a].piled ? a : b].island);
  } else {
    event_driven_.meet(world_.bodies[world_.bodies[a].fixed ? b : a].island);
  }
}

const EventReport& EventLoop::end_step(Index leader, const StepOutcome* known) {
  report_.start(world_.now);
  time_stepping_.end_step(leader, known);
  return report_;
}

} // namespace carom::detail
