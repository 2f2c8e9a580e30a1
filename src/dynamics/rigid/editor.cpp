#include "dynamics/rigid/editor.hpp"

#include "dynamics/rigid/constraints/joint.hpp"
#include "dynamics/rigid/constraints/joint_position.hpp"
#include "dynamics/rigid/constraints/limit.hpp"
#include "dynamics/rigid/constraints/link.hpp"
#include "dynamics/rigid/constraints/motor.hpp"
#include "dynamics/rigid/constraints/spring.hpp"
#include "dynamics/rigid/state/bodies.hpp"
#include "numeric/sort_uniquely.hpp"

namespace carom::detail {
namespace {

/// No force can keep a joint between fixed bodies, so they must move as one.
bool can_be_kept(const WorldState& world, const Constraint& link, const BodyState& a, const BodyState& b) {
  if (!link.is_rigid() || !world.bodies[link.a].fixed || !world.bodies[link.b].fixed) return true;
  const bool shakes = world.bodies[link.a].path.shake.acts() || world.bodies[link.b].path.shake.acts();
  return !shakes && a.velocity == b.velocity && is_zero(a.spin) && is_zero(b.spin);
}

/// A length for points that are joined to nothing with a length of its own.
double scene_length(const Scene& scene) {
  Bounds bounds;
  for (const Body& body : scene.bodies) bounds.include(body.position);
  for (const Spring& spring : scene.springs) {
    for (const Vector& point : spring.points) bounds.include(point);
  }
  const double span = bounds.empty() ? 0 : std::max(largest_component(bounds.extent()), bounds.farthest_coordinate());
  return span > 0 ? span : 1;
}

} // namespace

void check_joints(const WorldState& world, std::span<const Restatement> changes,
                  const std::function<BodyState(Index)>& state_of) {
  if (world.links.empty()) return;
  std::map<Index, BodyState> next;
  for (const Restatement& change : changes) next[world.body_of(change.id)] = change.state;
  const auto next_state = [&](Index body) { return Motion::of(next.contains(body) ? next[body] : state_of(body)); };
  for (const Restatement& change : changes) {
    for (const Index index : world.bodies[world.body_of(change.id)].links) {
      const Constraint& link = world.links[index];
      const Motion a = next_state(link.a);
      const Motion b = next_state(link.b);
      if (!link.is_rigid() || a.removed || b.removed) continue;
      if (!can_be_kept(world, link, a, b)) {
        refuse("the fixed bodies {} have a joint, so they must move as one and cannot spin.", world.name(link));
      }
      const auto miss = [&](double gap) { return link.is_one_sided_link() ? std::max(0.0, -gap) : std::abs(gap); };
      const double before = miss(JacobianRow::of(link, Motion::of(state_of(link.a)), Motion::of(state_of(link.b))).gap);
      const double after = miss(JacobianRow::of(link, a, b).gap);
      const Margins margins(world.precision, link.size,
                            std::max(largest_component(a.position), largest_component(b.position)));
      if (after <= before + step_tolerance(world.precision, link.size, margins) || missing_turn(world, link, a, b) != 0)
        continue;
      if (link.is_one_sided_link() && world.model->joint(link.source).limits)
        refuse("the joint between {} would be {:.3g} past one of its limits. Give a pose within them.",
               world.name(link), after / link.lever());
      refuse("the joint between {} would miss by {:.3g}. Give its bodies their new states in one call, in a pose that "
             "keeps it.",
             world.name(link), after);
    }
  }
}

void Editor::add_links() {
  const Scene& scene = world_.model->start().scene();
  const Rosters& rosters = world_.model->rosters();
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    if (!is_cut(scene, scene.joints[i])) add_joint(world_, rosters.joints.id_at(i));
  }
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    if (!is_cut(scene, scene.springs[i])) add_spring(world_, rosters.springs.id_at(i));
  }
  attach_links(world_);
  for (const Constraint& link : world_.links) {
    if (!can_be_kept(world_, link, world_.motion(link.a), world_.motion(link.b))) world_.give_up({link});
  }
}

void Editor::populate() {
  const WorldModel& model = *world_.model;
  if (model.has_friction()) require_law_for_friction(model.settings().options);
  world_.point_size = scene_length(model.start().scene());
  world_.bodies.reserve(with_headroom(model.bodies().id_end()));
  world_.islands.reserve(world_.bodies.capacity());
  world_.colliders.reserve(world_.bodies.capacity());
  world_.make_room_for(model.bodies().id_end());
  for (Index id = 0; id < model.bodies().id_end(); ++id) {
    if (model.bodies().has(id) || model.is_wall(id)) make_body(world_, id, state_of(model.body(id)));
  }
  add_links();
  for (Index body = 0; body < world_.bodies.size(); ++body) broad_phase_.add(body);
  for (Index pair = 0; pair < world_.pairs.size(); ++pair) allow_overlap(pair);
  for (Index body = 0; body < world_.bodies.size(); ++body) {
    raise_crush_limit(body);
    if (world_.bodies[body].fixed) {
      broad_phase_.follow(body);
    } else {
      graph_.wake(body);
    }
  }
  // What starts in a sensor has not entered it.
  std::vector<ContactResult> passages;
  for (Index body = 0; world_.has_sensors && body < world_.bodies.size(); ++body)
    SensorWatch(world_).look(body, passages);
}

/// An overlap that a body was placed with is kept, since pushing it out would add energy.
void Editor::allow_overlap(Index index) {
  ContactPair& pair = world_.pairs[index];
  if (pair.a == no_index || pair.role != ContactPair::Role::contact || world_.bounding_gap(pair) > 0) return;
  const double depth = -world_.placed(pair).separations(separations_).gap;
  if (depth > threshold::kept_overlap * step_tolerance(world_.precision, pair.size, world_.margins(pair)))
    pair.allowance = depth;
}

void Editor::raise_crush_limit(Index body) {
  const BodySim& sim = world_.bodies[body];
  const Motion& motion = world_.motion(body);
  const double speed = sim.arm < infinity ? fastest_point(sim, motion) : length(motion.velocity);
  CrushLimit& limit = world_.crush_limit;
  if (sim.fixed) {
    limit.wall_speed =
        std::max(limit.wall_speed, speed + length(sim.path.shake.peak_velocity()) + length(sim.surface_velocity));
    return;
  }
  limit.speed_squared =
      std::max(limit.speed_squared, square(speed) + size_of(world_.free_acceleration(sim).linear) * sim.size);
  limit.lightest = std::min(limit.lightest, sim.mass);
  limit.heaviest = std::max(limit.heaviest, sim.mass);
}

std::vector<Index> Editor::steps_around(Index body) const {
  std::vector<Index> leaders;
  const auto take = [&](Index other) {
    if (world_.is_stepping(other)) leaders.push_back(world_.bodies[other].island);
  };
  take(body);
  if (!world_.bodies[body].fixed) return leaders;
  world_.for_each_pair(body, [&](Index pair, Index other) {
    if (world_.pairs[pair].in_step) take(other);
  });
  for (const Index link : world_.bodies[body].links) take(world_.links[link].b);
  sort_uniquely(leaders);
  return leaders;
}

/// For a body that has just been made or placed.
void Editor::enter(Index body) {
  BodySim& sim = world_.bodies[body];
  if (!sim.fixed && sim.size == infinity) sim.size = world_.point_size;
  sim.placed_time = world_.now;
  broad_phase_.add(body);
  // A body in a time step is not where its path is, so its overlaps wait for the end of that.
  world_.for_each_pair(body, [this](Index pair, Index other) {
    if (!world_.is_stepping(other)) allow_overlap(pair);
  });
  raise_crush_limit(body);
  if (sim.fixed) {
    broad_phase_.follow(body);
  } else {
    graph_.wake(body);
  }
}

void Editor::add(Index id) {
  make_body(world_, id, state_of(world_.model->body(id)));
  enter(world_.body_of(id));
}

void Editor::set_motion(Index body, const BodyState& state) {
  for (const Index leader : graph_.wake_those_on(body)) world_.update_compressions(leader);
  Motion& motion = world_.motion(body);
  motion.velocity = state.velocity;
  motion.spin = state.spin;
  world_.let_fly(body);
  raise_crush_limit(body);
  if (!world_.bodies[body].fixed) return;
  broad_phase_.change_course(body);
  world_.for_each_pair_of_any_role(body, [this](Index index, Index) {
    world_.pairs[index].armed = false;
    world_.pairs[index].idle_looks = 0;
    world_.make_due(index);
  });
}

void Editor::restate(const Restatement& change) {
  const Index body = world_.body_of(change.id);
  BodySim& sim = world_.bodies[body];
  if (!change.moved) {
    set_motion(body, change.state);
    return;
  }
  if (sim.removed || change.state.removed) {
    if (!sim.removed) graph_.take_out(body);
    const Twist push = sim.push;
    const bool has_stepped = sim.has_stepped;
    make_body(world_, change.id, change.state);
    sim.push = push;
    sim.has_stepped = has_stepped;
  } else {
    graph_.isolate(body);
    world_.set_motion(body, Motion::of(change.state));
    world_.let_fly(body);
  }
  enter(body);
}

void Editor::set_motor(Index joint, const Motor& motor) {
  const Index first = first_link_of(world_, joint);
  const double lever = position_row(world_, first).lever;
  const Index body = world_.links[first].b;
  if (world_.bodies[body].fixed) return;
  const auto change = [&](Constraint& constraint) {
    if (constraint.is_box() && constraint.source == joint) drive_with(world_, constraint, motor, lever);
  };
  for (const Index link : world_.bodies[body].links) change(world_.links[link]);
  for (const Index leader : graph_.wake_those_on(body)) {
    for (Constraint& constraint : world_.islands[leader].constraints) change(constraint);
  }
}

void Editor::remove(Index body) {
  const auto id = static_cast<Index>(world_.bodies[body].id);
  world_.for_each_pair_of_any_role(body, [&](Index, Index other) { std::erase(world_.bodies[other].sensed, id); });
  graph_.take_out(body);
}

void Editor::take_drag(Index body) {
  BodySim& sim = world_.bodies[body];
  if (!sim.fixed) graph_.wake_those_on(body);
  sim.drag = world_.model->drag(static_cast<Index>(sim.id));
}

void Editor::set_push(Index body, const Twist& push) {
  if (!world_.bodies[body].fixed) graph_.wake_those_on(body);
  world_.bodies[body].push = push;
  if (!world_.bodies[body].fixed) raise_crush_limit(body);
}

} // namespace carom::detail
