#include "dynamics/balls/ball_editor.hpp"

#include "numeric/sort_uniquely.hpp"

#include <numeric>

namespace carom::detail {

BallEditor::BallEditor(BallWorld& world) : world_(world), balls_(world.balls) {
  balls_.now = std::max(balls_.now, world.shown_now);
}

void BallEditor::add(Index id) {
  list_bodies();
  world_.ball_of_body.resize(world_.model.bodies().id_end(), no_index);
  const Body& body = world_.model.body(id);
  if (is_fixed(body) || !is_zero(body.spin)) set_coasting(id, state_of(body));
  if (is_fixed(body)) {
    add_obstacle(id);
  } else {
    add_ball(id, state_of(body));
  }
  finish();
}

void BallEditor::remove(Index id) {
  list_bodies();
  if (is_fixed(world_.model.body(id))) {
    remove_obstacle(id);
  } else {
    remove_ball(std::exchange(world_.ball_of_body[id], no_index));
  }
  world_.coasting.erase(id);
  finish();
}

void BallEditor::restate(std::span<const Restatement> changes) {
  for (const Restatement& change : changes) {
    const bool fixed = is_fixed(world_.model.body(change.id));
    const BodyState now = world_.body_state(change.id);
    BodyState next = change.state;
    if (!change.moved) next.position = now.position;
    if (fixed || next.spin != now.spin || next.angle != now.angle || next.orientation != now.orientation)
      set_coasting(change.id, next);
    if (!fixed) {
      restate_ball(world_.ball_of(change.id), change);
    } else {
      remove_obstacle(change.id);
      add_obstacle(change.id);
    }
  }
  finish();
}

void BallEditor::list_bodies() {
  std::vector<Index>& ball_of_body = world_.ball_of_body;
  if (!ball_of_body.empty()) return;
  for (std::vector<Index>* list : {&balls_.bodies, &ball_of_body}) {
    list->reserve(with_headroom(balls_.count()));
    list->resize(balls_.count());
    std::iota(list->begin(), list->end(), 0);
  }
}

void BallEditor::set_coasting(Index id, const BodyState& state) { world_.coasting[id] = {state, world_.time}; }

void BallEditor::count_balls(int change, double energy) {
  world_.averages.add_energy(balls_.now, energy);
  world_.averages.add_bodies(balls_.now, change);
  world_.bath.set_count(world_.model.settings(), balls_.count(), balls_.now);
  outgrown_ = outgrown_ || balls_.count() > 2 * balls_.planned_count || 4 * balls_.count() < balls_.planned_count;
}

void BallEditor::allow_for(Index ball) {
  const Flight& flight = balls_.flights[ball];
  world_.precise_until =
      std::min(world_.precise_until, BallWorld::precise_radii * flight.radius / taxicab_length(flight.velocity()));
  balls_.largest_radius = std::max(balls_.largest_radius, flight.radius);
  world_.lightest = std::min(world_.lightest, world_.mass_of(ball));
}

void BallEditor::file(Index ball) {
  world_.wrap(ball);
  Vicinity& vicinity = world_.vicinity;
  const double radius = balls_.flights[ball].radius;
  outgrown_ = outgrown_ ||
              !(vicinity.cells ? vicinity.cells->holds(radius) : vicinity.shells && vicinity.shells->holds(radius));
  stale_.push_back(ball);
  if (outgrown_) return;
  balls_.records[ball] = {};
  if (vicinity.cells) {
    vicinity.cells->place(ball);
    outgrown_ = vicinity.cells->are_crowded();
  } else if (vicinity.shells) {
    // Those that it crowds will thin their shells when they next leave them.
    std::vector<Index> crowded;
    if (balls_.dimension == 2) {
      vicinity.shells->renew<2>(ball, crowded);
    } else {
      vicinity.shells->renew<3>(ball, crowded);
    }
  }
}

void BallEditor::add_ball(Index id, const BodyState& state) {
  const WorldModel& model = world_.model;
  const Index ball = balls_.count();
  balls_.flights.emplace_back(Flight{.radius = model.radius(id)}).restart(balls_.now, state.position, state.velocity);
  balls_.bodies.push_back(id);
  world_.ball_of_body[id] = ball;
  world_.fit_lists_to_count();
  const Surface& first = model.body(balls_.body_of(0)).surface;
  const Surface& own = model.body(id).surface;
  if (own.restitution != first.restitution || own.material != first.material || ball == 0) world_.ball_restitution = -1;
  if (1 / model.mass(id) != world_.common_inverse_mass) world_.common_inverse_mass = -1;
  count_balls(1, model.mass(id) * length_squared(state.velocity) / 2);
  allow_for(ball);
  file(ball);
}

void BallEditor::renumber_last(Index ball) {
  const Index last = balls_.count() - 1;
  Vicinity& vicinity = world_.vicinity;
  for (const Index other : vicinity.of(last, balls_.dimension)) {
    if (balls_.records[other].partner == last) balls_.records[other].partner = ball;
    if (vicinity.cells && vicinity.cells->outlook(other).partner == last) vicinity.cells->outlook(other).partner = ball;
  }
  vicinity.unfile(last);
  balls_.flights[ball] = balls_.flights[last];
  balls_.records[ball] = balls_.records[last];
  world_.ball_of_body[balls_.bodies[ball] = balls_.bodies[last]] = ball;
  if (!balls_.last_collisions.empty()) balls_.last_collisions[ball] = balls_.last_collisions[last];
  if (auto quiet = balls_.quiet.extract(last)) balls_.quiet[ball] = quiet.mapped();
  for (int axis = 0; axis < balls_.dimension && world_.counts_crossings; ++axis)
    world_.crossings_of(ball, axis) = world_.crossings_of(last, axis);
  if (vicinity.cells) vicinity.cells->outlook(ball) = vicinity.cells->outlook(last);
  vicinity.file(ball);
  world_.obstacles.resurvey(ball);
  world_.predictor.events().set(ball, world_.predictor.events().time_of(last));
}

/// An event of another ball that names this one is found to be stale when its time comes.
void BallEditor::remove_ball(Index ball) {
  const double energy = world_.mass_of(ball) * length_squared(balls_.flights[ball].velocity()) / 2;
  world_.vicinity.unfile(ball);
  balls_.quiet.erase(ball);
  if (ball + 1 < balls_.count()) renumber_last(ball);
  balls_.flights.pop_back();
  balls_.bodies.pop_back();
  world_.fit_lists_to_count();
  count_balls(-1, -energy);
}

void BallEditor::restate_ball(Index ball, const Restatement& change) {
  Flight& flight = balls_.flights[ball];
  const Vector& velocity = change.state.velocity;
  const Vector shown = world_.model.wrapped(flight.position_at(world_.shown_now));
  const bool placed = change.moved && change.state.position != shown;
  if (!placed && velocity == flight.velocity()) return;
  world_.averages.add_energy(balls_.now, world_.mass_of(ball) *
                                             dot(velocity - flight.velocity(), velocity + flight.velocity()) / 2);
  if (placed && !outgrown_) world_.vicinity.unfile(ball);
  flight.restart(balls_.now, placed ? change.state.position : balls_.position(ball), velocity);
  balls_.quiet.erase(ball);
  allow_for(ball);
  if (placed) {
    file(ball);
  } else {
    stale_.push_back(ball);
  }
}

/// One that moves could meet any ball in the end. Those near it look for it at once, and the rest before it can reach
/// them.
void BallEditor::add_obstacle(Index id) {
  const BodyState& state = world_.coasting.at(id).start;
  world_.obstacles.add(id, state, world_.time, world_.origin);
  const double speed = length(state.velocity);
  const double size = world_.model.size(id);
  const double lead = speed > 0 ? std::max(size < infinity ? size / 2 : 0, 4 * balls_.largest_radius) : 0;
  if (speed > 0 && lead > 0) world_.unannounced[id] = balls_.now + lead / speed;
  if (outgrown_) return;
  for (const Bounds& region : world_.obstacles.regions_of(id, lead)) world_.vicinity.add_near(region, stale_);
}

void BallEditor::remove_obstacle(Index id) {
  if (!outgrown_) {
    for (const Bounds& region : world_.obstacles.regions_of(id, 0)) world_.vicinity.add_near(region, stale_);
  }
  world_.obstacles.remove(id);
  world_.unannounced.erase(id);
}

void BallEditor::finish() {
  // So many times past the time that is precise, the clock's origin cannot wait for events to pay for moving it.
  constexpr double overdue = 64;
  world_.exits_since_collision = 0;
  world_.allow_for_moving_walls();
  if (outgrown_) {
    world_.file_all();
  } else {
    sort_uniquely(stale_);
    for (const Index ball : stale_) world_.obstacles.survey(ball);
    for (const Index ball : stale_) world_.predictor.predict(ball);
  }
  if (balls_.now > overdue * world_.precise_until) world_.move_origin(balls_.now);
}

} // namespace carom::detail
