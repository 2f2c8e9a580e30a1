// What the engine tells about its present state. None of it changes what happens next.
#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "numeric/sum.hpp"
#include "scene/keywords.hpp"

namespace carom::detail {

BodyState RigidEngine::state(Index body) {
  const BodySim& sim = world_.bodies[body];
  if (sim.reach == 0) {
    BodyState state = sim.path.state_at(world_.now, world_.dimension);
    state.removed = sim.removed;
    return state;
  }
  const std::vector<Index>& bodies = world_.islands[sim.island].bodies;
  const StepPlan& plan = world_.islands[sim.island].plan;
  const bool early = 2 * elapsed(plan.start, world_.now) < elapsed(plan.start, plan.outcome_time);
  const std::vector<Motion>& nearer_end = early ? plan.starts : plan.outcome.ends;
  const std::vector<Motion>& ends =
      hasty && !plan.is_known_at(world_.now) ? nearer_end : outcome_so_far(sim.island).ends;
  if (sim.slot >= bodies.size() || bodies[sim.slot] != body) world_.enrol(bodies);
  return ends[sim.slot];
}

/// A joint's or spring's points are where its bodies have carried them.
void RigidEngine::describe_links(Result& result) {
  for (const Constraint& constraint : world_.links) {
    const Pose<double>& pose_a = world_.motion(constraint.a).pose;
    const auto ends = [&](std::size_t first) {
      const std::array points{pose_a.placed(constraint.on_a), world_.motion(constraint.b).pose.placed(constraint.on_b)};
      return world_.public_index(constraint.a) == first ? points : std::array{points[1], points[0]};
    };
    if (constraint.role == Constraint::Role::spring) {
      Spring& spring = result.scene.springs[constraint.source];
      spring.points = ends(spring.a);
      spring.length = constraint.rest;
    } else if (constraint.form != Constraint::Form::turn) {
      Joint& joint = result.scene.joints[constraint.source];
      joint.points =
          has_two_points(joint.kind) ? ends(joint.a) : std::array{ends(world_.public_index(constraint.b))[0], Vector{}};
      if (joint.kind == JointKind::rope) joint.length = constraint.rest;
      if (!has_axis(joint.kind)) continue;
      const Vector& axis = world_.model->scene().joints[constraint.source].axis;
      joint.axis = constraint.a == world_.ground_index()
                       ? axis
                       : pose_a.turned(pose_of(world_.model->body(constraint.a)).turned_back(axis));
    }
  }
}

void RigidEngine::describe_forces(const Constraint& constraint, Result& result) {
  if (constraint.role == Constraint::Role::spring || constraint.force == 0 || !result.run) return;
  const JacobianRow row = world_.row(constraint);
  if (constraint.is_contact()) {
    result.contacts.push_back(world_.result_of(constraint, row));
    result.contacts.back().force = constraint.force;
    result.contacts.back().friction_force = world_.on_later(constraint, constraint.frictions[Friction::sliding].force);
    return;
  }
  const bool on_b = world_.public_index(constraint.b) == result.scene.joints[constraint.source].a;
  const double force = on_b ? constraint.force : -constraint.force;
  JointLoad& load = result.run->joints[constraint.source];
  load.force += row.normal * force;
  if (constraint.form == Constraint::Form::turn) load.torque += row.torque_b * force;
}

void RigidEngine::describe(Result& result) {
  const std::vector<Index> bodies = moving_bodies();
  std::vector<BodyState> states;
  states.reserve(bodies.size());
  for (const Index body : bodies) states.push_back(state(body));
  for (Index k = 0; k < bodies.size(); ++k) world_.set_motion(bodies[k], Motion::of(states[k]));
  describe_links(result);

  ContactForces forces(world_);
  for (const Index body : bodies) {
    const Island& island = world_.islands[body];
    if (island.is_stepping()) {
      // A step that has only begun has no forces of its own yet.
      const StepOutcome& so_far = world_.now == island.plan.glimpse_time ? island.plan.glimpse : island.plan.outcome;
      note_step(result.notes, so_far);
      for (const ClosedConstraint& closed : (so_far.stepped ? so_far : island.plan.outcome).closed)
        describe_forces(closed.constraint, result);
      continue;
    }
    if (island.constraints.empty()) continue;
    result.after.energy += contact_energy(island.constraints);
    Group group{island.bodies, island.constraints};
    std::vector<JacobianRow> rows;
    rows.reserve(group.constraints.size());
    for (const Constraint& constraint : group.constraints) rows.push_back(world_.row(constraint));
    constexpr std::size_t quickly_weighed = 200;
    const bool keeps_forces = (world_.model->has_friction() && world_.bodies[body].path.is_still()) ||
                              (hasty && island.constraints.size() > quickly_weighed);
    for (const Constraint& constraint :
         !keeps_forces && forces.weigh(group, rows) ? group.constraints : island.constraints)
      describe_forces(constraint, result);
  }
  std::stable_sort(result.contacts.begin(), result.contacts.end(), [](const ContactResult& p, const ContactResult& q) {
    return std::tie(p.a, p.b, p.point.x, p.point.y) < std::tie(q.a, q.b, q.point.x, q.point.y);
  });
  for (const Index body : bodies) world_.forget_motion(body);
}

double RigidEngine::contact_energy(const std::vector<Constraint>& constraints) {
  double energy = 0;
  for (const Constraint& constraint : constraints) {
    if (constraint.role == Constraint::Role::soft)
      energy += stored_energy(world_, constraint, world_.row(constraint).gap);
  }
  return energy;
}

double RigidEngine::starting_contact_energy() {
  double energy = 0;
  Flags counted(world_.bodies.size(), 0);
  for (const Index body : moving_bodies()) {
    if (counted[body]) continue;
    island_builder_.gather(body, group_);
    energy += contact_energy(group_.constraints);
    for (const Index member : group_.bodies) counted[member] = 1;
  }
  return energy;
}

std::vector<Index> RigidEngine::moving_bodies() const {
  std::vector<Index> bodies;
  for (Index body = 0; body < world_.bodies.size(); ++body) {
    if (!world_.bodies[body].fixed) bodies.push_back(body);
  }
  return bodies;
}

/// Of translation, which is what a temperature and a pressure count.
double RigidEngine::kinetic_energy(const std::vector<Index>& bodies) {
  Sum<double> energy;
  for (const Index body : bodies) {
    const Vector velocity = world_.bodies[body].reach > 0 ? state(body).velocity : world_.motion(body).velocity;
    energy.add(world_.bodies[body].mass * length_squared(velocity) / 2);
  }
  return energy.value();
}

void RigidEngine::restart_averages() {
  backup_.leads_here = false;
  books_.averages.restart(elapsed(books_.start, world_.now), kinetic_energy(moving_bodies()));
}

Measurements RigidEngine::measure(const Domain& domain) {
  const std::vector<Index> bodies = moving_bodies();
  Measurements measurements = books_.averages.measure(elapsed(books_.start, world_.now), kinetic_energy(bodies),
                                                      world_.dimension, static_cast<double>(bodies.size()), domain);
  if (!books_.only_impacts) return {measurements.temperature, {}, {}, {}};
  if (is_zero(world_.model->scene().gravity)) return measurements;
  // Gravity changes the kinetic energy between impacts, which the averages do not see.
  return {measurements.temperature, {}, {}, measurements.mean_free_time, measurements.wall_pressure};
}

} // namespace carom::detail
