#include "dynamics/rigid/event_driven/friction_series.hpp"

namespace carom::detail {

namespace {

Vector belt_term(const BodySeries& body, const Vector& own, int k) {
  if (is_zero(own) || (k > 0 && !body.turns)) return {};
  return body.axes[0][k] * own.x + body.axes[1][k] * own.y + (own.z == 0 ? Vector{} : body.axes[2][k] * own.z);
}

} // namespace

void FrictionSeries::start(const WorldState& world, const Contact& contact) {
  const auto& [constraint, track, a, b] = contact;
  radius_b_ = world.radius_on_b(constraint);
  belt_a_ = world.bodies[a.body].surface_velocity;
  belt_b_ = world.bodies[b.body].surface_velocity;
  last_normal_ = constraint.form == Constraint::Form::face && !a.turns ? 0 : series_order;
  last_a_ = world.bodies[a.body].fixed && is_zero(a.spin[0]) ? -1 : series_order;
  last_b_ = b.turns || constraint.is_soft_contact() ? series_order : last_normal_;
}

void FrictionSeries::place(const Contact& contact, int k) {
  const auto& [constraint, track, a, b] = contact;
  lever_b_[k] = track.arm_b[k] - track.normal[k] * radius_b_;
  // Soft bodies rub midway through their overlap, which favours neither.
  if (constraint.is_soft_contact())
    lever_b_[k] -= (scaled_term(track.normal, track.measure, k) - track.normal[k] * constraint.rest) / 2;
  lever_a_[k] = b.position[k] - a.position[k] + (k == 0 ? constraint.shift : Vector{}) + lever_b_[k];
}

void FrictionSeries::project(const RowSeries& track, Friction::Kind kind, Projected& projected, int k) const {
  projected.along_normal[k] = dot_term(track.normal, projected.whole, k, last_normal_);
  const Vector normal_part = scaled_term(track.normal, projected.along_normal, k, last_normal_);
  projected.part[k] = kind == Friction::spinning ? normal_part : projected.whole[k] - normal_part;
}

const Vector& FrictionSeries::slip_term(const Contact& contact, Friction::Kind kind, int k) {
  const auto& [constraint, track, a, b] = contact;
  Projected& motion = drags_[kind].motion;
  motion.whole[k] = kind == Friction::sliding
                        ? b.velocity[k] - a.velocity[k] - cross_term(lever_b_, b.spin, k, last_b_) +
                              cross_term(lever_a_, a.spin, k, last_a_)
                        : (b.spin[k] - a.spin[k]) * constraint.size;
  if (kind == Friction::sliding) motion.whole[k] += belt_term(b, belt_b_, k) - belt_term(a, belt_a_, k);
  project(track, kind, motion, k);
  return motion.part[k];
}

void FrictionSeries::find_drag(const Contact& contact, Friction::Kind kind, int k, bool preloaded) {
  const Friction& friction = contact.constraint.frictions[kind];
  const RowSeries& track = contact.track;
  Drag& drag = drags_[kind];
  const Vector& slip = slip_term(contact, kind, k);
  if (friction.mode == Friction::Mode::sticks) {
    drag.source.whole[k] = k == 0 && preloaded ? friction.force : Vector{};
    project(track, kind, drag.source, k);
    drag.force[k] = drag.source.part[k];
    return;
  }
  if (friction.mode == Friction::Mode::creeps) {
    drag.source.whole[k] = k == 0 ? friction.heading : Vector{};
    if (k > 0 && last_normal_ == 0) {
      drag.heading[k] = {};
      drag.force[k] = drag.heading[0] * (-friction.coefficient * track.force[k]);
      return;
    }
    project(track, kind, drag.source, k);
  }
  add_unit_term(friction.mode == Friction::Mode::slips ? slip : drag.source.part[k], k, drag.norm, drag.heading);
  drag.force[k] = scaled_term(drag.heading, track.force, k) * -friction.coefficient;
}

void FrictionSeries::push(const Contact& contact, int k, bool preloaded, Twist& a, Twist& b) {
  const Constraint& constraint = contact.constraint;
  for (const Friction::Kind kind : friction_kinds) {
    if (!constraint.frictions[kind].acts()) continue;
    find_drag(contact, kind, k, preloaded);
    exert(constraint, kind, drags_[kind].force, k, a, b);
  }
}

void FrictionSeries::exert(const Constraint& constraint, Friction::Kind kind, const Series<Vector>& force, int k,
                           Twist& a, Twist& b) const {
  if (kind != Friction::sliding) {
    a.angular -= force[k] * constraint.size;
    b.angular += force[k] * constraint.size;
    return;
  }
  a.linear -= force[k];
  b.linear += force[k];
  a.angular -= cross_term(lever_a_, force, k, last_a_);
  b.angular += cross_term(lever_b_, force, k, last_b_);
}

void FrictionSeries::add_normal_force(const Constraint& constraint, int k, double force) {
  for (const Friction::Kind kind : friction_kinds) {
    const Friction& friction = constraint.frictions[kind];
    if (friction.slides()) drags_[kind].force[k] -= drags_[kind].heading[0] * (friction.coefficient * force);
  }
}

void FrictionSeries::add_friction(const RowSeries& track, Friction::Kind kind, int k, const Vector& force) {
  Drag& drag = drags_[kind];
  drag.source.whole[k] += force;
  drag.source.along_normal[k] += dot(track.normal[0], force);
  drag.force[k] += force;
}

void FrictionSeries::finish(int order) {
  for (Drag& drag : drags_) {
    drag.heading.degree = drag.force.degree = order - 2;
    drag.motion.part.degree = std::max(order - 2, 1);
  }
}

} // namespace carom::detail
