#include "carom/world.hpp"

#include "dynamics/balls/ball_engine.hpp"
#include "scene/contact_search.hpp"
#include "scene/limits.hpp"

#include <ctime>

namespace carom {
namespace {

using namespace detail;

void check_runnable(const Body& body, const std::string& name, int dimension) {
  const bool ball = body.shape.kind == ShapeKind::ball;
  if (!ball && !is_fixed(body)) {
    refuse("body {}: a moving {} cannot be run yet, only balls. Make it fixed, or resolve the scene.", in_quotes(name),
           name_of(body.shape.kind));
  }
  if (is_zero(body.spin)) return;
  if (!ball)
    refuse("body {}: a spinning {} cannot be run yet. Remove its \"spin\".", in_quotes(name), name_of(body.shape.kind));
  if (dimension == 3 && body.inertia && body.inertia->rows != Inertia(body.inertia->rows[0].x).rows) {
    refuse("body {}: a spinning ball with unequal moments of inertia cannot be run yet. Give one moment.",
           in_quotes(name));
  }
}

/// Refuses what the ball engine cannot do, and overlaps. Returns the notes on the starting state.
std::vector<Note> check_runnable(const Model<double>& model) {
  const Scene& scene = model.scene();
  for (const auto& [present, key] : {std::pair(!is_zero(scene.gravity), "gravity"),
                                     {!scene.joints.empty(), "joints"},
                                     {!scene.springs.empty(), "springs"}}) {
    if (present) refuse("a scene with \"{}\" cannot be run yet. Remove that key, or resolve the scene.", key);
  }
  if (scene.contacts) refuse("listed \"contacts\" hold for one instant. Remove them to run the scene, or resolve it.");
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) check_runnable(scene.bodies[i], model.name(i), scene.dimension);
  std::vector<Note> notes = model.notes();
  ContactSearch<double>(model).touches(notes);
  return notes;
}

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

} // namespace

struct World::Parts {
  explicit Parts(Scene scene) : model(std::move(scene)), notes(check_runnable(model)), engine(model) {}

  Model<double> model;
  std::vector<Note> notes;
  BallEngine engine;
  double cpu_seconds = 0;
  std::uint64_t untimed_collisions = 0;
  bool advancing = false;
};

World::World(Scene scene) : parts_(std::make_unique<Parts>(std::move(scene))) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::advance_to(double time, std::uint64_t collision_limit) {
  if (parts_->advancing) refuse("a listener may not advance the world that calls it.");
  if (!(time >= this->time()))
    refuse("cannot advance to time {}: the clock is at {}, and only runs forward.", time, this->time());
  if (time > limit::largest_number && (time != infinity || collision_limit == no_limit)) {
    refuse("cannot advance to time {}. Give one within {}, or a limit on collisions.", time, limit::largest_number);
  }
  const Stopwatch stopwatch(parts_->cpu_seconds);
  parts_->advancing = true;
  try {
    parts_->engine.advance_to(time, collision_limit);
  } catch (...) {
    parts_->advancing = false;
    throw;
  }
  parts_->advancing = false;
}

void World::on_collision(std::function<void(double, const ContactResult&)> listener) {
  if (parts_->advancing) refuse("a listener may not replace itself while it is being called.");
  parts_->engine.listener = std::move(listener);
}

void World::restart_averages() {
  parts_->engine.restart_averages();
  parts_->cpu_seconds = 0;
  parts_->untimed_collisions = collisions();
}

double World::time() const { return parts_->engine.time(); }
std::uint64_t World::collisions() const { return parts_->engine.collisions(); }
const Scene& World::scene() const { return parts_->model.scene(); }

BodyState World::state(std::size_t body) const {
  if (body >= scene().bodies.size())
    refuse("there is no body {}. Give an index below {}.", body, scene().bodies.size());
  const Body& start = scene().bodies[body];
  const double elapsed = time() - scene().time;
  BodyState state{start.position + start.velocity * elapsed, start.velocity, start.angle, start.orientation,
                  start.spin};
  if (!is_fixed(start)) {
    state.position = parts_->engine.position_of(static_cast<Index>(body));
    state.velocity = parts_->engine.velocity_of(static_cast<Index>(body));
  }
  state.position = parts_->model.wrapped(state.position);
  if (scene().dimension == 2) {
    state.angle += start.spin.z * elapsed;
  } else {
    state.orientation = after_spinning(start.orientation, start.spin, elapsed);
  }
  return state;
}

Result World::result() const {
  Result result{
      .scene = scene(), .collisions = collisions(), .residual = parts_->engine.residual(), .notes = parts_->notes};
  result.scene.time = time();
  for (std::size_t i = 0; i < result.scene.bodies.size(); ++i) {
    const BodyState now = state(i);
    Body& body = result.scene.bodies[i];
    result.velocities_before.push_back(body.velocity);
    body.position = now.position;
    body.velocity = now.velocity;
    body.angle = now.angle;
    body.orientation = now.orientation;
  }
  result.before = parts_->model.totals(scene());
  result.after = parts_->model.totals(result.scene);
  add_notes(result.notes, parts_->engine.notes());

  RunReport& report = result.run.emplace();
  report.cpu_seconds = parts_->cpu_seconds;
  if (report.cpu_seconds > 0) {
    report.collisions_per_second = static_cast<double>(collisions() - parts_->untimed_collisions) / report.cpu_seconds;
  }
  if (const std::optional<Domain>& domain = scene().domain) {
    const Vector sides = domain->max - domain->min;
    report.measurements = parts_->engine.measure(sides.x * sides.y * (scene().dimension == 2 ? 1 : sides.z));
  }
  return result;
}

} // namespace carom
