// Setting up, and the clock. The events themselves are in ball_events.cpp.
#include "dynamics/balls/ball_engine.hpp"

#include "dynamics/balls/ball_editor.hpp"
#include "numeric/sum.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

Balls balls_of(const WorldModel& model, std::vector<Vector> positions, std::vector<Vector> velocities) {
  const Scene& scene = model.start().scene();
  Balls balls;
  balls.dimension = scene.dimension;
  balls.touch = scene.touch;
  balls.periods = Periods::of(model.period());
  balls.longest_period = largest_component(model.period());
  if (scene.domain) balls.domain = {scene.domain->min, scene.domain->max};
  balls.flights.reserve(with_headroom(model.bodies().count()));
  for (Index i = 0; i < positions.size(); ++i) {
    balls.flights.emplace_back(Flight{.radius = model.radius(i)}).restart(0, positions[i], velocities[i]);
  }
  positions = std::vector<Vector>();
  velocities = std::vector<Vector>();
  for (Index i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    if (is_fixed(body)) continue;
    balls.flights.emplace_back(Flight{.radius = body.shape.radius}).restart(0, body.position, body.velocity);
    balls.bodies.push_back(model.bodies().id_at(i));
  }
  if (balls.count() == model.bodies().count() && !model.bodies().has_changed()) balls.bodies = std::vector<Index>();
  balls.records.reserve(balls.flights.capacity());
  balls.records.resize(balls.count());
  balls.contact_time = scene.contact_time;
  if (scene.contact_time > 0) balls.last_collisions.assign(balls.count(), -infinity);
  return balls;
}

Bounds periodic_part(const Balls& balls) {
  Bounds bounds = Bounds::around({}, infinity);
  for (int axis = 0; axis < 3; ++axis) {
    if (balls.periods.lengths[axis] == 0) continue;
    bounds.min[axis] = balls.domain.min[axis];
    bounds.max[axis] = balls.domain.max[axis];
  }
  return bounds;
}

double common_restitution(const WorldModel& model, const Balls& balls) {
  if (balls.count() == 0) return -1;
  const Surface& first = model.body(balls.body_of(0)).surface;
  for (Index ball = 1; ball < balls.count(); ++ball) {
    const Surface& surface = model.body(balls.body_of(ball)).surface;
    if (surface.restitution != first.restitution || surface.material != first.material) return -1;
  }
  return model.restitution(balls.body_of(0), balls.body_of(0));
}

double common_inverse_mass(const WorldModel& model, const Balls& balls) {
  for (Index ball = 1; ball < balls.count(); ++ball) {
    if (model.mass(balls.body_of(ball)) != model.mass(balls.body_of(0))) return -1;
  }
  return balls.count() == 0 ? -1 : 1 / model.mass(balls.body_of(0));
}

} // namespace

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
    : Engine(model), balls_(balls_of(model, std::move(positions), std::move(velocities))), obstacles_(model, balls_),
      predictor_(balls_, vicinity_, obstacles_), cluster_(model, balls_, vicinity_, obstacles_),
      bath_(model.settings(), balls_.count()), inside_(periodic_part(balls_)), origin_(model.settings().time),
      time_(model.settings().time) {
  if (balls_.count() < model.bodies().count() || model.bodies().has_changed())
    ball_of_body_.resize(model.bodies().id_end(), no_index);
  for (Index ball = 0; ball < balls_.bodies.size(); ++ball) ball_of_body_[balls_.bodies[ball]] = ball;
  const std::vector<Body>& bodies = model.start().scene().bodies;
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    if (is_fixed(bodies[index]) || !is_zero(bodies[index].spin))
      coasting_[model.bodies().id_at(index)] = {state_of(bodies[index]), time_};
  }
  make_obstacles();
  file_all();
  restart_averages();
  allow_for_moving_walls();
}

void BallEngine::make_obstacles() {
  obstacles_ = Obstacles(model(), balls_);
  const Roster& bodies = model().bodies();
  for (Index wall = bodies.first_reserved(); bodies.is_reserved(wall); ++wall)
    obstacles_.add(wall, state_of(model().body(wall)), model().settings().time, origin_);
  for (const auto& [id, coasting] : std::map(coasting_.begin(), coasting_.end())) {
    if (is_fixed(model().body(id))) obstacles_.add(id, coasting.start, coasting.since, origin_);
  }
}

void BallEngine::file_all() {
  ball_restitution_ = common_restitution(model(), balls_);
  common_inverse_mass_ = common_inverse_mass(model(), balls_);
  balls_.planned_count = balls_.count();
  for (Index ball = 0; ball < balls_.count(); ++ball) {
    lightest_ = std::min(lightest_, mass_of(ball));
    balls_.largest_radius = std::max(balls_.largest_radius, balls_.flights[ball].radius);
    balls_.records[ball] = {};
    wrap(ball);
  }
  vicinity_ = {};
  vicinity_.cells = Cells::if_they_suit(balls_, balls_.domain);
  if (vicinity_.cells) {
    for (Index ball = 0; ball < balls_.count(); ++ball) obstacles_.survey(ball);
  } else {
    give_shells();
  }
  unannounced_.clear();
  predictor_.events() = Calendar(balls_.count());
  restart_predictions();
}

void BallEngine::fit_lists_to_count() {
  balls_.records.resize(balls_.count());
  if (balls_.contact_time > 0) balls_.last_collisions.resize(balls_.count(), -infinity);
  if (counts_crossings_) count_crossings();
  vicinity_.fit_to_count();
  obstacles_.fit_to_count();
  predictor_.events().set_count(balls_.count());
}

void BallEngine::allow_for_moving_walls() {
  constexpr double growth = 1e6;
  if (!obstacles_.any_moving()) return;
  const double energy = std::max(0.0, averages_.kinetic_energy()) + bath_.temperature;
  const double limit = growth * (std::sqrt(2 * energy / lightest_) + obstacles_.fastest_speed());
  crush_speed_ = crush_speed_ < infinity ? std::max(crush_speed_, limit) : limit;
}

double BallEngine::next_announcement() const {
  double time = infinity;
  for (const auto& [id, deadline] : unannounced_) time = std::min(time, deadline);
  return time;
}

void BallEngine::announce_obstacles() {
  unannounced_.clear();
  for (Index ball = 0; ball < balls_.count(); ++ball) obstacles_.survey(ball);
  restart_predictions();
}

void BallEngine::give_shells() {
  vicinity_.cells.reset();
  for (BallRecord& record : balls_.records) record = {};
  Shells& shells = vicinity_.shells.emplace(balls_, balls_.domain);
  vicinity_.further_images = shells.further_images();
  for (Index ball = 0; ball < balls_.count(); ++ball) {
    for (leaving_.assign(1, ball); !leaving_.empty();) {
      const Index next = leaving_.back();
      leaving_.pop_back();
      wrap(next);
      (shells.*(balls_.dimension == 2 ? &Shells::renew<2> : &Shells::renew<3>))(next, leaving_);
      obstacles_.survey(next);
    }
  }
}

BallEngine::BallEngine(const BallEngine& other, const WorldModel& model)
    : Engine(model), balls_(other.balls_), ball_of_body_(other.ball_of_body_), coasting_(other.coasting_),
      unannounced_(other.unannounced_), vicinity_(other.vicinity_), obstacles_(other.obstacles_),
      predictor_(other.predictor_), cluster_(model, balls_, vicinity_, obstacles_), bath_(other.bath_),
      ball_restitution_(other.ball_restitution_), common_inverse_mass_(other.common_inverse_mass_),
      inside_(other.inside_), origin_(other.origin_), time_(other.time_), shown_now_(other.shown_now_),
      precise_until_(other.precise_until_), crush_speed_(other.crush_speed_), lightest_(other.lightest_),
      events_since_origin_(other.events_since_origin_), events_at_this_time_(other.events_at_this_time_),
      exits_since_collision_(other.exits_since_collision_), averages_(other.averages_), crossings_(other.crossings_),
      counts_crossings_(other.counts_crossings_) {
  tally = other.tally;
  vicinity_.attach(balls_);
  obstacles_.attach(model, balls_);
  predictor_.attach(balls_, vicinity_, obstacles_);
  cluster_.impacts = other.cluster_.impacts;
}

Carryover BallEngine::carryover() const {
  Carryover carryover{averages_, true, {}, {}};
  carryover.averages.move_origin(shown_now_, 0);
  return carryover;
}

void BallEngine::resume(const Carryover& carryover) {
  if (carryover.only_impacts) {
    averages_ = carryover.averages;
    averages_.move_origin(0, kinetic_energy());
  }
  if (carryover.crossings.size() != std::size_t{model().bodies().count()} * balls_.dimension ||
      carryover.crossings.empty())
    return;
  count_crossings();
  for (Index ball = 0; ball < balls_.count(); ++ball) {
    const std::size_t index = model().index_of(balls_.body_of(ball));
    for (int axis = 0; axis < balls_.dimension; ++axis)
      crossings(ball, axis) = carryover.crossings[index * balls_.dimension + axis];
  }
}

void BallEngine::count_crossings() {
  counts_crossings_ = true;
  crossings_.resize(std::size_t{balls_.count()} * balls_.dimension);
}

BodyState BallEngine::state(Index id) const {
  const Body& body = model().body(id);
  BodyState state = state_of(body);
  if (const auto found = coasting_.find(id); found != coasting_.end()) {
    const auto& [start, since] = found->second;
    const double elapsed = time_ - since;
    state = start;
    state.position += start.velocity * elapsed;
    if (balls_.dimension == 2) {
      state.angle += start.spin.z * elapsed;
    } else {
      state.orientation = after_spinning(start.orientation, start.spin, elapsed);
    }
  }
  if (!is_fixed(body)) {
    const Flight& flight = balls_.flights[ball_of(id)];
    state.position = flight.position_at(shown_now_);
    state.velocity = flight.velocity();
  }
  return state;
}

Vector BallEngine::unwrapped(Index id) const {
  Vector position = state(id).position;
  if (crossings_.empty() || is_fixed(model().body(id))) return position;
  for (int axis = 0; axis < balls_.dimension; ++axis) {
    position[axis] += crossings_[std::size_t{ball_of(id)} * balls_.dimension + axis] * balls_.periods.lengths[axis];
  }
  return position;
}

void BallEngine::find_near(const Bounds& region, std::vector<Index>& ids) const {
  const std::size_t first = ids.size();
  vicinity_.add_near(region, ids);
  for (std::size_t k = first; k < ids.size(); ++k) ids[k] = balls_.body_of(ids[k]);
  obstacles_.find_near(region, ids);
}

void BallEngine::add(Index id) { BallEditor(*this).add(id); }
void BallEngine::remove(Index id) { BallEditor(*this).remove(id); }
void BallEngine::restate(std::span<const Restatement> changes) { BallEditor(*this).restate(changes); }

double BallEngine::kinetic_energy() const {
  Sum<double> energy;
  for (Index ball = 0; ball < balls_.count(); ++ball) {
    energy.add(length_squared(balls_.flights[ball].velocity()) * mass_of(ball) / 2);
  }
  return energy.value();
}

void BallEngine::advance_to(double time, std::uint64_t collision_limit) {
  if (tally.collisions >= collision_limit) return;
  const bool endless = time == infinity;
  while (tally.collisions < collision_limit) {
    const double until = endless ? infinity : to_double(DoubleDouble(time) - origin_);
    if (balls_.dimension == 2) {
      handle_routine_events<2>(until, collision_limit);
    } else {
      handle_routine_events<3>(until, collision_limit);
    }
    if (tally.collisions >= collision_limit) break;
    Calendar::Event next = predictor_.events().first();
    const double announcement = next_announcement();
    const bool announced = announcement < std::min(next.time, bath_.next_kick);
    const bool kicked = !announced && bath_.next_kick < next.time;
    next.time = std::min({next.time, bath_.next_kick, announcement});
    if (next.time > until) {
      time_ = time;
      shown_now_ = until;
      return;
    }
    check_progress(next, endless);
    if (origin_is_due(next.time)) {
      move_origin(next.time);
      continue;
    }
    balls_.now = next.time;
    ++events_since_origin_;
    if (announced) {
      announce_obstacles();
    } else if (kicked) {
      kick();
    } else {
      handle_any_event(next.ball);
    }
  }
  show_event_time();
}

void BallEngine::show_event_time() {
  shown_now_ = balls_.now;
  time_ = std::max(time_, to_double(origin_ + DoubleDouble(balls_.now)));
}

void BallEngine::check_progress(const Calendar::Event& next, bool endless) {
  events_at_this_time_ = next.time == balls_.now ? events_at_this_time_ + 1 : 0;
  if (events_at_this_time_ > patience()) give_up(next, true);
  if (endless && (next.time > 1e100 || exits_since_collision_ > patience() || balls_.count() == 0))
    give_up(next, false);
}

void BallEngine::give_up(const Calendar::Event& next, bool stuck) {
  show_event_time();
  if (stuck) {
    throw Error(fmt::format("the clock is stuck at time {}, at body {}. Try a larger \"touch\".", time_,
                            in_quotes(model().name(balls_.body_of(next.ball)))));
  }
  refuse("no collision follows the first {}, so the run would never end. Give a time to stop at.", tally.collisions);
}

/// Moving the origin costs a prediction for each ball, so it waits for enough events to pay for it.
bool BallEngine::origin_is_due(double next_event) const {
  return events_since_origin_ > events_an_origin() ||
         (next_event > precise_until_ && 4 * events_since_origin_ >= balls_.count());
}

void BallEngine::move_origin(double to) {
  for (Flight& flight : balls_.flights) flight.restart(0, flight.position_at(to), flight.velocity());
  for (auto& [ball, quiet] : balls_.quiet) quiet.since -= to;
  for (double& last : balls_.last_collisions) last -= to;
  for (auto& [id, deadline] : unannounced_) deadline -= to;
  bath_.next_kick -= to;
  origin_ += DoubleDouble(to);
  shown_now_ -= to;
  balls_.now = 0;
  obstacles_.set_origin(origin_);
  averages_.move_origin(to, kinetic_energy());
  restart_predictions();
}

void BallEngine::restart_predictions() {
  events_since_origin_ = 0;
  predictor_.events().close_year();
  double fastest = obstacles_.fastest_speed();
  double smallest = infinity;
  for (Index ball = 0; ball < balls_.count(); ++ball) {
    fastest = std::max(fastest, taxicab_length(balls_.flights[ball].velocity()));
    smallest = std::min(smallest, balls_.flights[ball].radius);
    fastest = std::max(fastest, std::sqrt(bath_.temperature / mass_of(ball)));
    predictor_.predict(ball);
  }
  precise_until_ = fastest > 0 ? precise_radii * smallest / fastest : infinity;
}

} // namespace carom::detail
