#include "carom/world.hpp"

#include "dynamics/rigid/rigid_engine.hpp"
#include "numeric/limits.hpp"
#include "numeric/threads.hpp"
#include "world/edit_checks.hpp"
#include "world/edits.hpp"
#include "world/joint_edits.hpp"
#include "world/pressure_stop.hpp"
#include "world/snapshot.hpp"

#include <ctime>
#include <numeric>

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

template <class Id> bool lists(const Roster& roster, const Id& id) {
  return roster.has(id.index) && roster.generation(id.index) == id.generation;
}

Result report_of(const WorldParts& parts, Scene scene) {
  const Tally& tally = parts.engine->tally;
  Result result{.scene = std::move(scene),
                .before = parts.history.first_totals,
                .after = parts.present_totals(),
                .collisions = tally.collisions,
                .residual = tally.residual,
                .notes = tally.notes};
  result.scene.time = parts.engine->time();
  RunReport& report = result.run.emplace();
  report.joints.resize(parts.model->rosters().joints.count());
  report.body_count = parts.model->bodies().count();
  report.cpu_seconds = parts.history.cpu_seconds;
  if (report.cpu_seconds > 0) {
    report.collisions_per_second =
        static_cast<double>(tally.collisions - parts.history.untimed_collisions) / report.cpu_seconds;
  }
  if (result.scene.domain) report.measurements = parts.engine->measure(*result.scene.domain);
  parts.engine->describe_forces(result);
  add_snapshot(parts, result);
  return result;
}

} // namespace

World::World(std::unique_ptr<WorldParts> parts) : parts_(std::move(parts)) {}

World::World(Scene scene) : parts_(std::make_unique<WorldParts>()) {
  parts_->start(std::move(scene));
  History& history = parts_->history;
  const Model<double>& start = parts_->model->start();
  history.first_totals = start.is_gas() ? parts_->present_totals() : start.totals(start.scene());
  if (is_soft(start.scene())) history.first_totals.energy += parts_->rigid()->make_first_soft_contacts();
  for (const Body& body : start.scene().bodies) history.first_velocities.push_back(body.velocity);
}

World::World(const World& other) : parts_(other.parts_->clone()) {}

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
  parts_->advance_to(time, collision_limit);
}

bool World::advance_to_next_impact(double latest) {
  const std::uint64_t before = collisions();
  advance_to(latest, before + 1);
  return collisions() > before;
}

bool World::advance_to_pressure(double reduced_pressure, double latest) {
  check_pressure_stop(*this, reduced_pressure, latest == infinity);
  while (!has_reached_pressure(*this, reduced_pressure)) {
    const std::uint64_t end = open_pressure_window(*this);
    advance_to(latest, end);
    if (collisions() < end) return false;
  }
  return true;
}

void World::on_collision(std::function<void(double, const ContactResult&)> listener) {
  if (parts_->busy) refuse("a listener may not replace itself while it is being called.");
  parts_->engine->listener = std::move(listener);
  parts_->listener_is_passive = false;
}

void World::set_threads(int count) {
  if (count < 0 || count > limit::threads)
    refuse("threads is {}, but must be from 1 to {}, or 0 for all cores.", count, limit::threads);
  parts_->threads = count == 0 ? core_count() : count;
}

int World::threads() const { return static_cast<int>(parts_->threads); }

BodyId World::body_id(std::size_t body) const {
  parts_->check_index(body);
  const Index id = parts_->id_at(body);
  return {id, parts_->model->bodies().generation(id)};
}

JointId World::joint_id(std::size_t joint) const {
  const Index id = parts_->joint_id_at(joint);
  return {id, parts_->model->rosters().joints.generation(id)};
}

bool World::contains(BodyId body) const { return lists(parts_->model->bodies(), body); }
bool World::contains(JointId joint) const { return lists(parts_->model->rosters().joints, joint); }

std::size_t World::index_of(BodyId body) const {
  if (!contains(body))
    refuse("no body has the id ({}, {}). It was removed, or is of another world.", body.index, body.generation);
  return parts_->model->bodies().index_of(body.index);
}

std::size_t World::index_of(JointId joint) const {
  if (!contains(joint))
    refuse("no joint has the id ({}, {}). It was removed, or is of another world.", joint.index, joint.generation);
  return parts_->model->rosters().joints.index_of(joint.index);
}

std::size_t World::add_body(Body body) {
  detail::add_body(*parts_, std::move(body));
  return body_count() - 1;
}

void World::remove_body(std::size_t body) { detail::remove_body(*parts_, body); }

void World::set_velocity(std::size_t body, const Vector& velocity) {
  BodyState next = state(body);
  check_vector(*parts_, parts_->id_at(body), velocity, "velocity", false);
  next.velocity = velocity;
  set_state(body, next);
}

void World::set_spin(std::size_t body, const Vector& spin) {
  BodyState next = state(body);
  check_vector(*parts_, parts_->id_at(body), spin, "spin", true);
  next.spin = spin;
  set_state(body, next);
}

void World::set_state(std::size_t body, const BodyState& state) {
  detail::set_states(*parts_, {&body, 1}, {&state, 1});
}

void World::set_states(const std::vector<BodyState>& states) {
  if (states.size() != body_count()) refuse("there are {} states for {} bodies.", states.size(), body_count());
  std::vector<std::size_t> all(states.size());
  std::iota(all.begin(), all.end(), 0);
  detail::set_states(*parts_, all, states);
}

void World::set_states(const std::vector<std::size_t>& bodies, const std::vector<BodyState>& states) {
  if (states.size() != bodies.size()) refuse("there are {} states for {} bodies.", states.size(), bodies.size());
  std::vector<std::size_t> sorted = bodies;
  std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
    refuse("body {} is given two states. List it once.", *twice);
  detail::set_states(*parts_, bodies, states);
}

void World::set_force(std::size_t body, const Vector& force, const Vector& torque) {
  set_push(*parts_, body, {force, torque});
}

void World::set_force_at(std::size_t body, const Vector& force, const Vector& point) {
  const Vector arm = arm_to(*parts_, body, point);
  const bool turns = parts_->model->body(parts_->id_at(body)).shape.kind != ShapeKind::point;
  set_force(body, force, turns ? cross(arm, force) : Vector{});
}

void World::set_drag(std::size_t body, double linear, double angular) {
  detail::set_drag(*parts_, body, {linear, angular});
}

void World::apply_impulse(std::size_t body, const Vector& impulse, const Vector& point) {
  detail::apply_impulse(*parts_, body, impulse, point);
}

std::size_t World::add_joint(Joint joint) {
  detail::add_joint(*parts_, std::move(joint));
  return joint_count() - 1;
}

void World::remove_joint(std::size_t joint) { detail::remove_joint(*parts_, joint); }

void World::set_motor(std::size_t joint, const std::optional<Motor>& motor) {
  detail::set_motor(*parts_, joint, motor);
}

/// A motor that never reaches its speed.
void World::set_joint_force(std::size_t joint, double force) {
  if (!(std::abs(force) <= limit::largest_number)) refuse("joint {}: its force must be finite and within 1e50.", joint);
  set_motor(joint, Motor{std::copysign(limit::largest_number, force), std::abs(force)});
}

std::size_t World::joint_count() const { return parts_->model->rosters().joints.count(); }
JointState World::joint_state(std::size_t joint) const { return detail::joint_state(*parts_, joint); }

std::optional<std::size_t> World::find_joint(std::string_view name) const {
  for (std::size_t joint = 0; joint < joint_count() && !name.empty(); ++joint) {
    if (parts_->model->joint(parts_->joint_id_at(joint)).name == name) return joint;
  }
  return std::nullopt;
}

void World::restart_averages() {
  parts_->engine->restart_averages();
  parts_->history.cpu_seconds = 0;
  parts_->history.untimed_collisions = collisions();
}

double World::time() const { return parts_->engine->time(); }
std::uint64_t World::collisions() const { return parts_->engine->tally.collisions; }
std::size_t World::body_count() const { return parts_->model->bodies().count(); }
const Scene& World::scene() const { return parts_->listed_scene(); }

BodyState World::state(std::size_t body) const {
  parts_->check_index(body);
  return parts_->state(body);
}

Result World::result() const {
  Result result = report_of(*parts_, parts_->present_scene());
  result.velocities_before = parts_->first_velocities();
  return result;
}

Result World::summary() const {
  Result brief = report_of(*parts_, parts_->present_settings());
  brief.contacts = {};
  if (brief.run) brief.run->joints = {};
  return brief;
}

} // namespace carom
