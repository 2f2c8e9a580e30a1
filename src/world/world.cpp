#include "world/world_parts.hpp"

#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "numeric/limits.hpp"
#include "scene/contact_search.hpp"
#include "world/scene_edits.hpp"

#include <ctime>

namespace carom {
namespace {

using namespace detail;

/// Adds the processor time of its own life to a total.
class Stopwatch {
public:
  explicit Stopwatch(double& total) : total_(total) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { total_ += static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC; }

private:
  double& total_;
  std::clock_t start_ = std::clock();
};

/// Raises a flag for its own life.
class Raised {
public:
  explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

private:
  bool& flag_;
};

bool is_push(const Twist& push) { return !is_zero(push.linear) || !is_zero(push.angular); }

std::unique_ptr<Engine> rigid_engine_for(const Model<double>& model, const std::vector<Twist>& pushes) {
  if (model.scene().thermostat || model.scene().contact_time > 0) {
    refuse("a \"{}\" is only for balls with no friction, force, joint or pocket. Remove it, or those.",
           model.scene().thermostat ? "thermostat" : "contact_time");
  }
  auto engine = std::make_unique<RigidEngine>(model);
  for (Index body = 0; body < pushes.size(); ++body) {
    if (is_push(pushes[body])) engine->set_push(body, pushes[body]);
  }
  return engine;
}

} // namespace

RigidEngine* WorldParts::rigid() const { return dynamic_cast<RigidEngine*>(engine.get()); }

void WorldParts::start(Scene scene, const std::vector<Twist>& pushes) {
  if (scene.contacts) refuse("listed \"contacts\" hold for one instant. Remove them to run the scene, or resolve it.");
  const bool only_balls = BallEngine::can_run(scene) && std::none_of(pushes.begin(), pushes.end(), is_push);
  if (scene.gas && only_balls) {
    GasBalls balls = make_balls(scene);
    start_gas(std::move(scene), std::move(balls));
    return;
  }
  if (model) list_first_velocities();
  auto next_model = std::make_shared<const Model<double>>(std::move(scene));
  Tally tally = engine ? engine->tally : Tally{};
  add_notes(tally.notes, next_model->notes());
  std::vector<Note> overlaps;
  ContactSearch<double>(*next_model).touches(engine ? overlaps : tally.notes);

  std::unique_ptr<Engine> next;
  if (only_balls) {
    next = std::make_unique<BallEngine>(*next_model);
  } else {
    next = rigid_engine_for(*next_model, pushes);
  }
  next->tally = std::move(tally);
  if (engine) next->listener = std::move(engine->listener);
  engine = std::move(next);
  model = std::move(next_model);
  listed_gas.reset();
}

void WorldParts::start_gas(Scene scene, GasBalls balls) {
  model = std::make_shared<const Model<double>>(std::move(scene), balls.domain, std::move(balls.radii),
                                                std::move(balls.masses));
  engine = std::make_unique<BallEngine>(*model, std::move(balls.positions), std::move(balls.velocities));
}

void WorldParts::list_first_velocities() {
  if (model->is_gas() && history.first_velocities.empty())
    history.first_velocities = starting_velocities(model->scene());
}

Vector WorldParts::shown(const Vector& position) const {
  return has_points_in_space(model->scene()) ? position : model->wrapped(position);
}

void WorldParts::check_idle() const {
  if (busy) refuse("a listener may not advance or change the world that calls it.");
}

void WorldParts::check_index(std::size_t body) const {
  if (body >= model->own_body_count())
    refuse("there is no body {}. Give an index below {}.", body, model->own_body_count());
}

void WorldParts::check_vector(std::size_t index, const Vector& value, std::string_view what, bool axial) const {
  check_idle();
  check_index(index);
  const bool point = model->body(index).shape.kind == ShapeKind::point;
  const auto fail = [&](std::string_view cause) {
    refuse("body {}: its {} {}", in_quotes(model->name(index)), what, cause);
  };
  if (!is_finite(value) || largest_component(value) > limit::largest_number) fail("must be finite and within 1e50.");
  if (axial && point && !is_zero(value)) fail("must be zero, because a point does not turn.");
  if (engine->state(static_cast<Index>(index)).removed)
    fail("cannot be set, because a pocket took it. Add a new body.");
  if (model->scene().dimension == 3) return;
  if (axial ? value.x != 0 || value.y != 0 : value.z != 0)
    fail(axial ? "is about z only, in 2D." : "has a z, but the scene is 2D.");
}

void WorldParts::set_motion(const World& world, std::size_t index, const Vector& velocity, const Vector& spin) {
  if (rigid() != nullptr && !is_fixed(model->body(index))) {
    const Raised working(busy);
    rigid()->set_motion(static_cast<Index>(index), velocity, spin);
    return;
  }
  Scene scene = world.result().scene;
  scene.bodies[index].velocity = velocity;
  scene.bodies[index].spin = spin;
  start(std::move(scene), history.pushes);
}

World::World(std::unique_ptr<WorldParts> parts) : parts_(std::move(parts)) {}

World::World(Scene scene) : parts_(std::make_unique<WorldParts>()) {
  parts_->start(std::move(scene), {});
  History& history = parts_->history;
  const Scene& start = parts_->model->scene();
  history.first_totals = parts_->model->is_gas() ? parts_->gas_totals() : parts_->model->totals(start);
  if (is_soft(start)) history.first_totals.energy += parts_->rigid()->starting_contact_energy();
  for (const Body& body : start.bodies) history.first_velocities.push_back(body.velocity);
}

World::World(const World& other)
    : parts_(std::make_unique<WorldParts>(
          WorldParts{other.parts_->model, other.parts_->engine->clone(), other.parts_->history})) {}

World& World::operator=(const World& other) {
  if (parts_) parts_->check_idle();
  if (this != &other) *this = World(other);
  return *this;
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::advance_to(double time, std::uint64_t collision_limit) {
  parts_->check_idle();
  if (!(time >= this->time()))
    refuse("cannot advance to time {}: the clock is at {}, and only runs forward.", time, this->time());
  if (time > limit::largest_number && (time != infinity || collision_limit == no_limit)) {
    refuse("cannot advance to time {}. Give one within {}, or a limit on collisions.", time, limit::largest_number);
  }
  const Stopwatch stopwatch(parts_->history.cpu_seconds);
  const Raised busy(parts_->busy);
  parts_->engine->advance_to(time, collision_limit);
}

bool World::advance_to_next_impact(double latest) {
  const std::uint64_t before = collisions();
  advance_to(latest, before + 1);
  return collisions() > before;
}

void World::on_collision(std::function<void(double, const ContactResult&)> listener) {
  if (parts_->busy) refuse("a listener may not replace itself while it is being called.");
  parts_->engine->listener = std::move(listener);
}

std::size_t World::add_body(Body body) {
  parts_->check_idle();
  const Vector velocity = body.velocity;
  Scene next = result().scene;
  add_to(next, std::move(body));
  parts_->start(std::move(next), parts_->history.pushes);
  parts_->history.first_velocities.push_back(velocity);
  return body_count() - 1;
}

void World::remove_body(std::size_t body) {
  parts_->check_idle();
  parts_->check_index(body);
  parts_->list_first_velocities();
  History history = parts_->history;
  const auto place = static_cast<std::ptrdiff_t>(body);
  history.first_velocities.erase(history.first_velocities.begin() + place);
  if (body < history.pushes.size()) history.pushes.erase(history.pushes.begin() + place);
  Scene next = result().scene;
  remove_from(next, body);
  parts_->start(std::move(next), history.pushes);
  parts_->history = std::move(history);
}

void World::set_velocity(std::size_t body, const Vector& velocity) {
  parts_->check_vector(body, velocity, "velocity", false);
  parts_->set_motion(*this, body, velocity, state(body).spin);
}

void World::set_spin(std::size_t body, const Vector& spin) {
  parts_->check_vector(body, spin, "spin", true);
  parts_->set_motion(*this, body, state(body).velocity, spin);
}

void World::set_states(const std::vector<BodyState>& states) {
  parts_->check_idle();
  if (states.size() != body_count()) refuse("there are {} states for {} bodies.", states.size(), body_count());
  std::vector<Index> changed;
  bool afresh = parts_->rigid() == nullptr;
  for (Index body = 0; body < states.size(); ++body) {
    const BodyState& next = states[body];
    const BodyState now = state(body);
    const bool moved = next.position != now.position || next.angle != now.angle ||
                       next.orientation != now.orientation || next.removed != now.removed;
    if (!moved && next.velocity == now.velocity && next.spin == now.spin) continue;
    if (!moved) {
      parts_->check_vector(body, next.velocity, "velocity", false);
      parts_->check_vector(body, next.spin, "spin", true);
    }
    changed.push_back(body);
    afresh = afresh || moved || is_fixed(parts_->model->body(body));
  }
  if (afresh && !changed.empty()) {
    Scene next = result().scene;
    put_in(next, states);
    parts_->start(std::move(next), parts_->history.pushes);
    return;
  }
  for (const Index body : changed) parts_->set_motion(*this, body, states[body].velocity, states[body].spin);
}

void World::set_force(std::size_t body, const Vector& force, const Vector& torque) {
  parts_->check_vector(body, force, "force", false);
  parts_->check_vector(body, torque, "torque", true);
  if (is_fixed(parts_->model->body(body))) {
    refuse("body {}: no force moves a fixed body. Set its velocity instead.", in_quotes(parts_->model->name(body)));
  }
  std::vector<Twist>& pushes = parts_->history.pushes;
  if (pushes.size() <= body) pushes.resize(body + 1);
  const Twist push{force, torque};
  if (force == pushes[body].linear && torque == pushes[body].angular) return;
  if (RigidEngine* rigid = parts_->rigid()) {
    const Raised busy(parts_->busy);
    rigid->set_push(static_cast<Index>(body), push);
  } else {
    std::vector<Twist> next = pushes;
    next[body] = push;
    parts_->start(result().scene, next);
  }
  pushes[body] = push;
}

void World::restart_averages() {
  parts_->engine->restart_averages();
  parts_->history.cpu_seconds = 0;
  parts_->history.untimed_collisions = collisions();
}

double World::time() const { return parts_->engine->time(); }
std::uint64_t World::collisions() const { return parts_->engine->tally.collisions; }
std::size_t World::body_count() const { return parts_->model->own_body_count(); }

} // namespace carom
