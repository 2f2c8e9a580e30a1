// What the engine tells about its present state. None of it changes what happens next.
#include "dynamics/rigid/rigid_engine.hpp"
#include "dynamics/rigid/soft.hpp"
#include "numeric/sum.hpp"
#include "scene/keywords.hpp"

namespace carom::detail {

BodyState RigidEngine::state(Index body) {
  const Mover& mover = stage_.movers[body];
  if (mover.reach == 0) {
    BodyState state = mover.path.state_at(stage_.now, stage_.dimension);
    state.removed = mover.removed;
    return state;
  }
  const std::vector<Index>& bodies = stage_.islands[mover.island].bodies;
  const CrowdPlan& plan = stage_.islands[mover.island].plan;
  const bool early = 2 * elapsed(plan.start, stage_.now) < elapsed(plan.start, plan.outcome_time);
  const std::vector<Motion>& nearer_end = early ? plan.starts : plan.outcome.ends;
  const std::vector<Motion>& ends =
      hasty && !plan.is_known_at(stage_.now) ? nearer_end : outcome_so_far(mover.island).ends;
  if (mover.slot >= bodies.size() || bodies[mover.slot] != body) stage_.enrol(bodies);
  return ends[mover.slot];
}

/// A joint's or spring's points are where its bodies have carried them.
void RigidEngine::describe_links(Result& result) {
  for (const Tie& tie : stage_.links) {
    const Pose<double>& pose_a = stage_.motion(tie.a).pose;
    const auto ends = [&](std::size_t first) {
      const std::array points{pose_a.placed(tie.on_a), stage_.motion(tie.b).pose.placed(tie.on_b)};
      return stage_.public_index(tie.a) == first ? points : std::array{points[1], points[0]};
    };
    if (tie.role == Tie::Role::spring) {
      Spring& spring = result.scene.springs[tie.source];
      spring.points = ends(spring.a);
      spring.length = tie.rest;
    } else if (tie.form != Tie::Form::turn) {
      Joint& joint = result.scene.joints[tie.source];
      joint.points =
          has_two_points(joint.kind) ? ends(joint.a) : std::array{ends(stage_.public_index(tie.b))[0], Vector{}};
      if (joint.kind == JointKind::rope) joint.length = tie.rest;
      if (!has_axis(joint.kind)) continue;
      const Vector& axis = stage_.model->scene().joints[tie.source].axis;
      joint.axis =
          tie.a == stage_.ground_index() ? axis : pose_a.turned(pose_of(stage_.model->body(tie.a)).turned_back(axis));
    }
  }
}

void RigidEngine::describe_forces(const Tie& tie, Result& result) {
  if (tie.role == Tie::Role::spring || tie.force == 0 || !result.run) return;
  const Row row = stage_.row(tie);
  if (tie.is_contact()) {
    result.contacts.push_back(stage_.result_of(tie, row));
    result.contacts.back().force = tie.force;
    result.contacts.back().friction_force = stage_.on_later(tie, tie.frictions[Friction::sliding].force);
    return;
  }
  const bool on_b = stage_.public_index(tie.b) == result.scene.joints[tie.source].a;
  const double force = on_b ? tie.force : -tie.force;
  JointLoad& load = result.run->joints[tie.source];
  load.force += row.normal * force;
  if (tie.form == Tie::Form::turn) load.torque += row.torque_b * force;
}

void RigidEngine::describe(Result& result) {
  const std::vector<Index> bodies = moving_bodies();
  std::vector<BodyState> states;
  states.reserve(bodies.size());
  for (const Index body : bodies) states.push_back(state(body));
  for (Index k = 0; k < bodies.size(); ++k) stage_.set_motion(bodies[k], Motion::of(states[k]));
  describe_links(result);

  Loads loads(stage_);
  for (const Index body : bodies) {
    const Island& island = stage_.islands[body];
    if (island.is_crowd()) {
      // A step that has only begun has no forces of its own yet.
      const CrowdOutcome& so_far = stage_.now == island.plan.glimpse_time ? island.plan.glimpse : island.plan.outcome;
      note_crowd_step(result.notes, so_far);
      for (const ClosedTie& closed : (so_far.stepped ? so_far : island.plan.outcome).closed)
        describe_forces(closed.tie, result);
      continue;
    }
    if (island.ties.empty()) continue;
    result.after.energy += contact_energy(island.ties);
    Group group{island.bodies, island.ties};
    std::vector<Row> rows;
    rows.reserve(group.ties.size());
    for (const Tie& tie : group.ties) rows.push_back(stage_.row(tie));
    constexpr std::size_t quickly_weighed = 200;
    const bool keeps_forces = (stage_.model->is_rough() && stage_.movers[body].path.is_still()) ||
                              (hasty && island.ties.size() > quickly_weighed);
    for (const Tie& tie : !keeps_forces && loads.weigh(group, rows) ? group.ties : island.ties)
      describe_forces(tie, result);
  }
  std::stable_sort(result.contacts.begin(), result.contacts.end(), [](const ContactResult& p, const ContactResult& q) {
    return std::tie(p.a, p.b, p.point.x, p.point.y) < std::tie(q.a, q.b, q.point.x, q.point.y);
  });
  for (const Index body : bodies) stage_.forget_motion(body);
}

double RigidEngine::contact_energy(const std::vector<Tie>& ties) {
  double energy = 0;
  for (const Tie& tie : ties) {
    if (tie.role == Tie::Role::soft) energy += stored_energy(stage_, tie, stage_.row(tie).gap);
  }
  return energy;
}

double RigidEngine::starting_contact_energy() {
  double energy = 0;
  Flags counted(stage_.movers.size(), 0);
  for (const Index body : moving_bodies()) {
    if (counted[body]) continue;
    gathering_.gather(body, group_);
    energy += contact_energy(group_.ties);
    for (const Index member : group_.bodies) counted[member] = 1;
  }
  return energy;
}

std::vector<Index> RigidEngine::moving_bodies() const {
  std::vector<Index> bodies;
  for (Index body = 0; body < stage_.movers.size(); ++body) {
    if (!stage_.movers[body].fixed) bodies.push_back(body);
  }
  return bodies;
}

/// Of translation, which is what a temperature and a pressure count.
double RigidEngine::kinetic_energy(const std::vector<Index>& bodies) {
  Sum<double> energy;
  for (const Index body : bodies) {
    const Vector velocity = stage_.movers[body].reach > 0 ? state(body).velocity : stage_.motion(body).velocity;
    energy.add(stage_.movers[body].mass * length_squared(velocity) / 2);
  }
  return energy.value();
}

void RigidEngine::restart_averages() {
  backup_.leads_here = false;
  books_.averages.restart(elapsed(books_.start, stage_.now), kinetic_energy(moving_bodies()));
}

Measurements RigidEngine::measure(const Domain& domain) {
  const std::vector<Index> bodies = moving_bodies();
  Measurements measurements = books_.averages.measure(elapsed(books_.start, stage_.now), kinetic_energy(bodies),
                                                      stage_.dimension, static_cast<double>(bodies.size()), domain);
  if (!books_.only_impacts) return {measurements.temperature, {}, {}, {}};
  if (is_zero(stage_.model->scene().gravity)) return measurements;
  // Gravity changes the kinetic energy between impacts, which the averages do not see.
  return {measurements.temperature, {}, {}, measurements.mean_free_time, measurements.wall_pressure};
}

} // namespace carom::detail
