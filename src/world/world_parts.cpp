#include "world/world_parts.hpp"

#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "scene/contact_search.hpp"

namespace carom::detail {
namespace {

std::unique_ptr<Engine> engine_for(const WorldModel& model, EngineKind kind, const std::vector<Twist>& pushes) {
  if (kind == EngineKind::balls) return std::make_unique<BallEngine>(model);
  const Scene& settings = model.settings();
  if (settings.thermostat || settings.contact_time > 0) {
    refuse("a \"{}\" is only for balls with no friction, force, joint or pocket. Remove it, or those.",
           settings.thermostat ? "thermostat" : "contact_time");
  }
  auto engine = std::make_unique<RigidEngine>(model);
  for (std::size_t index = 0; index < std::min<std::size_t>(pushes.size(), model.bodies().count()); ++index) {
    if (!is_zero(pushes[index])) engine->set_push(model.bodies().id_at(index), pushes[index]);
  }
  return engine;
}

} // namespace

void take_state(Body& body, const BodyState& state) {
  body.position = state.position;
  body.velocity = state.velocity;
  body.angle = state.angle;
  body.orientation = state.orientation;
  body.spin = state.spin;
  body.removed = state.removed;
}

std::unique_ptr<WorldParts> WorldParts::clone() const {
  auto copy = std::make_unique<WorldParts>();
  copy->model = std::make_unique<WorldModel>(*model);
  copy->engine = engine->clone(*copy->model);
  copy->history = history;
  copy->threads = threads;
  copy->epoch = epoch;
  copy->outdated_ = outdated_;
  return copy;
}

RigidEngine* WorldParts::rigid() const { return dynamic_cast<RigidEngine*>(engine.get()); }

void WorldParts::start(Scene scene, std::optional<Rosters> rosters) {
  if (scene.contacts) refuse("listed \"contacts\" hold for one instant. Remove them to run the scene, or resolve it.");
  const auto is_push = [](const Twist& push) { return !is_zero(push); };
  const bool only_balls =
      BallEngine::can_run(scene) && std::none_of(history.pushes.begin(), history.pushes.end(), is_push);
  if (scene.gas && only_balls) {
    GasBalls balls = make_balls(scene);
    start_gas(std::move(scene), std::move(balls));
    return;
  }
  const auto first = std::make_shared<const Model<double>>(std::move(scene));
  std::vector<Note> notes = first->notes();
  ContactSearch<double>(*first).touches(notes);
  model = std::make_unique<WorldModel>(first, rosters ? std::move(*rosters) : Rosters::of(*first));
  engine = engine_for(*model, only_balls ? EngineKind::balls : EngineKind::rigid, history.pushes);
  engine->tally.notes = std::move(notes);
}

void WorldParts::start_gas(Scene scene, GasBalls balls) {
  model = std::make_unique<WorldModel>(std::make_shared<const Model<double>>(
      std::move(scene), balls.domain, std::move(balls.radii), std::move(balls.masses)));
  engine = std::make_unique<BallEngine>(*model, std::move(balls.positions), std::move(balls.velocities));
}

void WorldParts::change_engine(EngineKind kind) {
  auto next_model =
      std::make_unique<WorldModel>(std::make_shared<const Model<double>>(present_scene()), model->rosters());
  std::unique_ptr<Engine> next = engine_for(*next_model, kind, pushes());
  next->resume(carryover());
  next->tally = engine->tally;
  history.first_velocities = first_velocities();
  next->listener = std::move(engine->listener);
  engine = std::move(next);
  model = std::move(next_model);
  outdate();
  outdated_ = false;
}

BodyState WorldParts::state(std::size_t index) const {
  BodyState state = engine->state(id_at(index));
  state.position = shown(state.position);
  return state;
}

std::vector<Vector> WorldParts::first_velocities() const {
  std::vector<Vector> at_start =
      model->start().is_gas() ? starting_velocities(model->start().scene()) : history.first_velocities;
  if (!model->bodies().has_changed()) return at_start;
  std::vector<Vector> velocities(model->bodies().count());
  for (std::size_t index = 0; index < velocities.size(); ++index) {
    const Index start = model->start_index(id_at(index));
    velocities[index] = start < at_start.size() ? at_start[start] : model->body(id_at(index)).velocity;
  }
  return velocities;
}

std::vector<Twist> WorldParts::pushes() const {
  std::vector<Twist> pushes;
  for (std::size_t index = 0; index < model->bodies().count(); ++index) {
    const Twist push = engine->push(id_at(index));
    if (is_zero(push)) continue;
    pushes.resize(index);
    pushes.push_back(push);
  }
  return pushes;
}

Carryover WorldParts::carryover() const {
  Carryover carryover = engine->carryover();
  const Vector& period = model->period();
  if (is_zero(period) || !engine->counts_crossings()) return carryover;
  for (std::size_t index = 0; index < model->bodies().count(); ++index) {
    const Vector offset = engine->unwrapped(id_at(index)) - state(index).position;
    for (int axis = 0; axis < model->settings().dimension; ++axis)
      carryover.crossings.push_back(crossings_in(offset[axis], period[axis]));
  }
  return carryover;
}

Scene WorldParts::present_scene() const {
  Scene scene = model->scene_without_bodies();
  scene.time = engine->time();
  scene.bodies.reserve(model->bodies().count());
  for (std::size_t index = 0; index < model->bodies().count(); ++index)
    take_state(scene.bodies.emplace_back(model->listed_body(index)), state(index));
  engine->describe_links(scene);
  return scene;
}

/// It needs no list of the bodies, which a large gas could not afford.
Totals WorldParts::present_totals() const {
  Scene links = model->scene_without_bodies();
  engine->describe_links(links);
  std::erase_if(links.springs, [this](const Spring& spring) {
    return (spring.a != ground && state(spring.a).removed) || (spring.b != ground && state(spring.b).removed);
  });
  Body body;
  double fallen = 0;
  Totals totals = model->start().totals(links.springs, model->bodies().count(), [&](Index index) -> const Body& {
    const Index id = id_at(index);
    const Body& made = model->body(id);
    const BodyState now = engine->state(id);
    take_state(body, now);
    body.position = shown(now.position);
    body.fixed = made.fixed || made.shape.kind == ShapeKind::plane;
    body.mass = model->mass(id);
    if (!body.fixed && !is_zero(now.spin)) {
      body.shape = made.shape;
      if (made.shape.kind == ShapeKind::ball) body.shape.radius = model->radius(id);
      body.inertia = made.inertia;
    }
    // Along a periodic axis a body keeps on falling.
    if (!body.fixed && !now.removed) fallen -= body.mass * dot(links.gravity, now.position - body.position);
    return body;
  });
  totals.energy += fallen;
  return totals;
}

void WorldParts::outdate() {
  outdated_ = true;
  listed_.reset();
  listed_gas_.reset();
  epoch = std::make_shared<char>();
}

const Model<double>& WorldParts::listed() const {
  if (!outdated_) return model->start();
  const std::scoped_lock lock(mutex_);
  if (!listed_) listed_ = std::make_shared<const Model<double>>(present_scene());
  return *listed_;
}

const Scene& WorldParts::listed_scene() const {
  const Model<double>& bodies = listed();
  if (!bodies.is_gas()) return bodies.scene();
  const std::scoped_lock lock(mutex_);
  if (!listed_gas_) {
    auto scene = std::make_shared<Scene>(bodies.scene());
    scene->domain.reset();
    make_gas(*scene);
    listed_gas_ = std::move(scene);
  }
  return *listed_gas_;
}

void WorldParts::check_idle() const {
  if (busy) refuse("a listener may not advance or change the world that calls it.");
}

void WorldParts::check_index(std::size_t body) const {
  const Index count = model->bodies().count();
  if (body >= count) refuse("there is no body {}. Give an index below {}.", body, count);
}

} // namespace carom::detail
