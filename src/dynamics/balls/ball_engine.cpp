#include "dynamics/balls/ball_engine.hpp"

#include "dynamics/balls/ball_editor.hpp"
#include "dynamics/balls/ball_events.hpp"
#include "dynamics/balls/persistence.hpp"
#include "text/words.hpp"

namespace carom::detail {

bool BallEngine::suits(const Body& body, const BodyState& state, int dimension) {
  if (body.pocket || state.removed || is_rough(body.surface)) return false;
  if (body.shape.kind != ShapeKind::ball)
    return (body.fixed || body.shape.kind == ShapeKind::plane) && is_zero(state.spin);
  return dimension == 2 || is_zero(state.spin) || has_one_moment(body);
}

bool BallEngine::can_run(const Scene& scene) {
  return is_zero(scene.gravity) && scene.joints.empty() && scene.springs.empty() && !is_soft(scene) &&
         !has_friction(scene) && std::all_of(scene.bodies.begin(), scene.bodies.end(), [&](const Body& body) {
           return suits(body, state_of(body), scene.dimension);
         });
}

BallEngine::BallEngine(const WorldModel& model, std::vector<Vector> positions, std::vector<Vector> velocities)
    : Engine(model), world_(model, std::move(positions), std::move(velocities)) {}

BallEngine::BallEngine(const BallEngine& other, const WorldModel& model) : Engine(model), world_(other.world_, model) {
  tally = other.tally;
}

void BallEngine::persist(Archive& archive) { persist_world(archive, world_); }
void BallEngine::load_first_layout(Archive& archive) { load_world_of_first_layout(archive, world_); }

Carryover BallEngine::carryover() const {
  Carryover carryover{world_.averages, true, {}, {}};
  carryover.averages.move_origin(world_.shown_now, 0);
  return carryover;
}

void BallEngine::resume(const Carryover& carryover) {
  if (carryover.only_impacts) {
    world_.averages = carryover.averages;
    world_.averages.move_origin(0, world_.kinetic_energy());
  }
  if (carryover.crossings.size() != std::size_t{model().bodies().count()} * world_.balls.dimension ||
      carryover.crossings.empty())
    return;
  world_.count_crossings();
  for (Index ball = 0; ball < world_.balls.count(); ++ball) {
    const std::size_t index = model().index_of(world_.balls.body_of(ball));
    for (int axis = 0; axis < world_.balls.dimension; ++axis)
      world_.crossings_of(ball, axis) = carryover.crossings[index * world_.balls.dimension + axis];
  }
}

Vector BallEngine::unwrapped(Index id) const {
  const Balls& balls = world_.balls;
  Vector position = state(id).position;
  if (world_.crossings.empty() || is_fixed(model().body(id))) return position;
  for (int axis = 0; axis < balls.dimension; ++axis) {
    position[axis] +=
        world_.crossings[std::size_t{world_.ball_of(id)} * balls.dimension + axis] * balls.periods.lengths[axis];
  }
  return position;
}

void BallEngine::find_near(const Bounds& region, std::vector<Index>& ids) const {
  const std::size_t first = ids.size();
  world_.vicinity.add_near(region, ids);
  for (std::size_t k = first; k < ids.size(); ++k) ids[k] = world_.balls.body_of(ids[k]);
  world_.obstacles.find_near(region, ids);
}

void BallEngine::add(Index id) { BallEditor(world_).add(id); }
void BallEngine::remove(Index id) { BallEditor(world_).remove(id); }
void BallEngine::restate(std::span<const Restatement> changes) { BallEditor(world_).restate(changes); }

void BallEngine::advance_to(double time, std::uint64_t collision_limit) {
  if (tally.collisions >= collision_limit) return;
  const bool endless = time == infinity;
  BallEvents events(world_, tally, listener);
  while (tally.collisions < collision_limit) {
    const double until = endless ? infinity : to_double(DoubleDouble(time) - world_.origin);
    events.handle_routine(until, collision_limit);
    if (tally.collisions >= collision_limit) break;
    Calendar::Event next = world_.predictor.events().first();
    const double announcement = world_.next_announcement();
    const bool announced = announcement < std::min(next.time, world_.bath.next_kick);
    const bool kicked = !announced && world_.bath.next_kick < next.time;
    next.time = std::min({next.time, world_.bath.next_kick, announcement});
    if (next.time > until) {
      world_.time = time;
      world_.shown_now = until;
      return;
    }
    check_progress(next, endless);
    if (world_.origin_is_due(next.time)) {
      world_.move_origin(next.time);
      continue;
    }
    world_.balls.now = next.time;
    ++world_.events_since_origin;
    if (announced) {
      world_.announce_obstacles();
    } else if (kicked) {
      events.kick();
    } else {
      events.handle(next.ball);
    }
  }
  world_.show_event_time();
}

void BallEngine::check_progress(const Calendar::Event& next, bool endless) {
  world_.events_at_this_time = next.time == world_.balls.now ? world_.events_at_this_time + 1 : 0;
  if (world_.events_at_this_time > world_.patience()) give_up(next, true);
  if (endless && (next.time > 1e100 || world_.exits_since_collision > world_.patience() || world_.balls.count() == 0))
    give_up(next, false);
}

void BallEngine::give_up(const Calendar::Event& next, bool stuck) {
  world_.show_event_time();
  if (stuck) {
    throw Error(fmt::format("the clock is stuck at time {}, at body {}. Try a larger \"touch\".", world_.time,
                            in_quotes(model().name(world_.balls.body_of(next.ball)))));
  }
  refuse("no collision follows the first {}, so the run would never end. Give a time to stop at.", tally.collisions);
}

} // namespace carom::detail
