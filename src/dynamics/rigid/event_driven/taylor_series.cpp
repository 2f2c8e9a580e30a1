#include "dynamics/rigid/event_driven/taylor_series.hpp"

#include "numeric/interruption.hpp"

namespace carom::detail {

Index TaylorSeries::add_member(Index body) {
  Index& slot = world_.bodies[body].slot;
  if (slot < member_count_ && members_[slot].body == body) return slot;
  Interruptible::poll();
  slot = member_count_++;
  if (members_.size() < member_count_) members_.emplace_back();
  BodySeries& member = members_[slot];
  const Motion& motion = world_.motion(body);
  member.body = body;
  member.turns = world_.bodies[body].inertia_tensor.has_value();
  member.position[0] = motion.position;
  member.velocity[0] = motion.velocity;
  member.spin[0] = motion.spin;
  for (int axis = 0; axis < 3; ++axis) member.axes[axis][0] = motion.pose.axes[axis];
  if (const std::optional<InertiaTensor>& inertia = world_.bodies[body].inertia_tensor) {
    member.own_spin[0] = motion.pose.turned_back(motion.spin);
    member.momentum[0] = motion.pose.turned(inertia->matrix * member.own_spin[0]);
  }
  return slot;
}

void TaylorSeries::start(const std::vector<Index>& bodies, const std::vector<Constraint>& constraints,
                         const Pace& pace) {
  constraints_ = &constraints;
  member_count_ = 0;
  body_count_ = static_cast<Index>(bodies.size());
  for (const Index body : bodies) add_member(body);
  int exponent = 1;
  if (pace.time() < infinity) std::frexp(pace.time(), &exponent);
  unit_ = std::ldexp(0.5, exponent);

  if (tracks_.size() < constraints.size()) resize_interruptibly(tracks_, constraints.size());
  const auto carries = [this](Index index, bool something) {
    BodySeries& member = members_[index];
    const bool can_turn = world_.bodies[member.body].inverse_moment > 0 || !is_zero(member.spin[0]);
    member.turns = member.turns || (something && can_turn);
  };
  for (Index i = 0; i < constraints.size(); ++i) {
    const Constraint& constraint = constraints[i];
    tracks_[i].a = add_member(constraint.a);
    tracks_[i].b = add_member(constraint.b);
    carries(tracks_[i].a, !is_zero(constraint.on_a) || !is_zero(constraint.direction));
    for (const Index end : {tracks_[i].a, tracks_[i].b})
      carries(end, !is_zero(world_.bodies[members_[end].body].surface_velocity));
    carries(tracks_[i].b, !is_zero(constraint.on_b) || constraint.form == Constraint::Form::cross);
    // A rounded corner is fenced by its edges.
    if (!constraint.is_contact() || constraint.form == Constraint::Form::face) continue;
    for (const Index end : {tracks_[i].a, tracks_[i].b}) carries(end, world_.bodies[members_[end].body].arm > 0);
  }
  lay_tracks(constraints);
  for (Index i = body_count_; i < member_count_; ++i) {
    if (const Shake& shake = world_.bodies[members_[i].body].path.shake; shake.acts())
      members_[i].shaken = series_of(shake, world_.now, unit_);
  }
}

void TaylorSeries::lay_tracks(const std::vector<Constraint>& constraints) {
  friction_tracks_.reserve(static_cast<std::size_t>(
      std::count_if(constraints.begin(), constraints.end(), std::mem_fn(&Constraint::has_friction))));
  Index lines = 0;
  Index friction_tracks = 0;
  Index soft_tracks = 0;
  Index rims = 0;
  for (Index i = 0; i < constraints.size(); ++i) {
    tracks_[i].lines = constraints[i].form == Constraint::Form::line || constraints[i].form == Constraint::Form::cross
                           ? lines++
                           : no_index;
    tracks_[i].friction_track = constraints[i].has_friction() ? friction_tracks++ : no_index;
    tracks_[i].soft_track = constraints[i].is_soft_contact() ? soft_tracks++ : no_index;
    if (soft_tracks_.size() < soft_tracks) soft_tracks_.emplace_back();
    tracks_[i].rim_track = constraints[i].form == Constraint::Form::rim ? rims++ : no_index;
    if (rim_tracks_.size() < rims) rim_tracks_.emplace_back();
    if (lines_.size() < lines) lines_.emplace_back();
    if (friction_tracks_.size() < friction_tracks) friction_tracks_.emplace_back();
    if (constraints[i].has_friction()) friction_tracks_[tracks_[i].friction_track].start(world_, contact_of(i));
    place(i, 0);
  }
}

Vector TaylorSeries::carried(const BodySeries& member, const Vector& own, int k) const {
  if (k > 0 && !member.turns) return {};
  const Vector flat = member.axes[0][k] * own.x + member.axes[1][k] * own.y;
  return world_.dimension == 2 ? flat : flat + member.axes[2][k] * own.z;
}

Series<Vector> TaylorSeries::carried(Index member, const Vector& own) const {
  Series<Vector> series{.degree = members_[member].turns ? series_order : 0};
  for (int k = 0; k <= series.degree; ++k) series[k] = carried(members_[member], own, k);
  return series;
}

/// Finds term k of the positions and axes.
void TaylorSeries::move(int k) {
  const double share = unit_ / k;
  for (Index i = 0; i < member_count_; ++i) {
    BodySeries& member = members_[i];
    member.position[k] = member.velocity[k - 1] * share;
    if (!member.turns) continue;
    for (int axis = 0; axis < world_.dimension; ++axis) {
      member.axes[axis][k] = world_.dimension == 2 && axis == 1
                                 ? left_of(member.axes[0][k])
                                 : cross_term(member.spin, member.axes[axis], k - 1) * share;
    }
  }
}

void TaylorSeries::place_span(const Constraint& constraint, RowSeries& track, int k) {
  const Series<Vector>& offset = track.offset;
  Series<double>& distance = track.measure;
  if (k == 0) {
    distance[0] = length(offset[0]);
    track.normal[0] = world_.row(constraint).normal;
    return;
  }
  const bool slack = constraint.is_rigid() && !constraint.active && k > 1;
  if (slack || distance[0] <= world_.precision.sink * constraint.size) {
    distance[k] = dot(offset[k], track.normal[0]) * constraint.sense();
    track.normal[k] = {};
    return;
  }
  if (constraint.active && k > 1) {
    distance[k] = 0;
    track.normal[k] = offset[k] * (constraint.sense() / distance[0]);
    return;
  }
  double squared = dot_term(offset, offset, k);
  for (int j = 1; j < k; ++j) squared -= distance[j] * distance[k - j];
  distance[k] = squared / (2 * distance[0]);
  Vector along = offset[k] * constraint.sense();
  for (int j = 1; j <= k; ++j) along -= track.normal[k - j] * distance[j];
  track.normal[k] = along / distance[0];
}

/// Moves a's arm to the foot of b's point, which leaves a span.
void TaylorSeries::place_on_line(const Constraint& constraint, RowSeries& track, int k) {
  Lines& lines = lines_[track.lines];
  lines.direction_a[k] = carried(members_[track.a], constraint.direction, k);
  lines.between[k] = track.offset[k];
  lines.foot_a[k] = dot_term(lines.direction_a, lines.between, k);
  const Vector to_foot = scaled_term(lines.direction_a, lines.foot_a, k);
  track.arm_a[k] += to_foot;
  track.offset[k] -= to_foot;
}

/// Solves  offset + direction_b foot_b - direction_a foot_a = normal measure  for term k.
void TaylorSeries::place_crossing(const Constraint& constraint, RowSeries& track, int k) {
  Lines& lines = lines_[track.lines];
  lines.direction_a[k] = carried(members_[track.a], constraint.direction, k);
  lines.direction_b[k] = carried(members_[track.b], constraint.direction_b, k);
  add_unit_term(cross_term(lines.direction_a, lines.direction_b, k), k, lines.sine, track.normal);
  lines.foot_a[k] = lines.foot_b[k] = track.measure[k] = 0;
  const Vector rest = track.offset[k] + scaled_term(lines.direction_b, lines.foot_b, k) -
                      scaled_term(lines.direction_a, lines.foot_a, k) - scaled_term(track.normal, track.measure, k);
  lines.foot_a[k] = dot(cross(rest, lines.direction_b[0]), track.normal[0]) / lines.sine[0];
  lines.foot_b[k] = dot(cross(rest, lines.direction_a[0]), track.normal[0]) / lines.sine[0];
  track.measure[k] = dot(rest, track.normal[0]);
  track.arm_a[k] += scaled_term(lines.direction_a, lines.foot_a, k);
  track.arm_b[k] += scaled_term(lines.direction_b, lines.foot_b, k);
}

void TaylorSeries::place_on_rim(const Constraint& constraint, RowSeries& track, int k) {
  RimSeries& rim = rim_tracks_[track.rim_track];
  if (k == 0) rim.start(constraint.rim_contact());
  rim.a.point[k] = track.arm_a[k];
  rim.a.direction[k] = carried(members_[track.a], constraint.direction, k);
  rim.b.point[k] = track.arm_a[k] + track.offset[k];
  rim.b.direction[k] = carried(members_[track.b], constraint.direction_b, k);
  rim.add_term(k);
  track.arm_a[k] = constraint.rim_parts[0] == RimPart::Kind::face ? rim.b.place[k] : rim.a.place[k];
  track.arm_b[k] += rim.b.place[k] - rim.b.point[k];
  track.offset[k] = rim.offset[k];
  track.normal[k] = rim.normal[k];
}

/// Finds term k of a constraint's row.
void TaylorSeries::place(Index index, int k) {
  Interruptible::poll();
  const Constraint& constraint = (*constraints_)[index];
  RowSeries& track = tracks_[index];
  const BodySeries& a = members_[track.a];
  const BodySeries& b = members_[track.b];
  if (constraint.form == Constraint::Form::twist) {
    if (k == 0) track.measure[0] = world_.row(constraint).gap;
    track.normal[k] = {};
    track.torque_a[k] = track.torque_b[k] =
        world_.dimension == 2 && k == 0 ? constraint.direction : carried(a, constraint.direction, k);
    return;
  }
  track.arm_b[k] = carried(b, constraint.on_b, k);
  if (constraint.form == Constraint::Form::turn) {
    track.arm_a[k] = carried(a, constraint.direction, k);
    track.normal[k] = {};
    track.torque_a[k] = track.torque_b[k] = cross_term(track.arm_b, track.arm_a, k);
    return;
  }
  track.arm_a[k] = carried(a, constraint.on_a, k);
  track.offset[k] =
      (b.position[k] - a.position[k] + (k == 0 ? constraint.shift : Vector{})) + (track.arm_b[k] - track.arm_a[k]);
  if (constraint.form == Constraint::Form::face) {
    track.normal[k] = carried(a, constraint.direction, k);
    track.arm_a[k] += track.offset[k];
    if (constraint.kind == Constraint::Kind::elastic) track.measure[k] = dot_term(track.normal, track.offset, k);
  } else if (constraint.form == Constraint::Form::rim) {
    place_on_rim(constraint, track, k);
  } else if (constraint.form == Constraint::Form::cross) {
    place_crossing(constraint, track, k);
  } else {
    if (constraint.form == Constraint::Form::line) place_on_line(constraint, track, k);
    place_span(constraint, track, k);
  }
  if (track.friction_track != no_index) friction_tracks_[track.friction_track].place({constraint, track, a, b}, k);
  track.torque_a[k] = a.turns || k == 0 ? cross_term(track.arm_a, track.normal, k) : Vector{};
  track.torque_b[k] = b.turns || k == 0 ? cross_term(track.arm_b, track.normal, k) : Vector{};
}

double TaylorSeries::spring_force(Index index, int k) {
  const Constraint& constraint = (*constraints_)[index];
  const RowSeries& track = tracks_[index];
  if (track.soft_track != no_index)
    return soft_tracks_[track.soft_track].add_normal_term(world_, contact_of(index), unit_, k);
  return constraint.stiffness * ((k == 0 ? constraint.rest : 0) - track.measure[k]) -
         (constraint.damping > 0 ? constraint.damping * (earlier_speed(index, k) + latest_speed(index, k)) : 0);
}

void TaylorSeries::take_force(Index index, Constraint& constraint) const {
  constraint.force = tracks_[index].force[0];
  if (constraint.is_soft_contact()) constraint.frictions[Friction::sliding].force = soft(index).friction_force();
}

void TaylorSeries::give_compressions(std::vector<CompressionPath>& compressions) const {
  compressions.clear();
  for (Index i = 0; world_.soft && i < constraints_->size(); ++i)
    compressions.push_back(tracks_[i].soft_track == no_index ? CompressionPath{} : soft(i).path());
}

/// Finds term k of its spin, from that of its angular momentum.
void TaylorSeries::tumble(BodySeries& member, const Vector& impulse, int k) const {
  member.momentum[k] = impulse;
  Vector own;
  for (int axis = 0; axis < 3; ++axis) own[axis] = dot_term(member.axes[axis], member.momentum, k);
  if (const std::optional<InertiaTensor>& inertia = world_.bodies[member.body].inertia_tensor)
    member.own_spin[k] = inertia->spin_for(own);
  member.spin[k] = {};
  for (int j = 0; j <= k; ++j) member.spin[k] += carried(member, member.own_spin[k - j], j);
}

void TaylorSeries::add_term(int k, bool preloaded) {
  move(k + 1);
  for (Index i = 0; i < member_count_; ++i) members_[i].push = {};
  for (Index i = 0; i < constraints_->size(); ++i) {
    const Constraint& constraint = (*constraints_)[i];
    RowSeries& track = tracks_[i];
    place(i, k + 1);
    const double known = k == 0 && (constraint.active ? preloaded : constraint.is_box()) ? constraint.force : 0;
    track.force[k] = constraint.is_rigid() || constraint.is_box() ? known : spring_force(i, k);
    Vector force;
    for (int j = 0; j <= k; ++j) force += track.normal[k - j] * track.force[j];
    BodySeries& a = members_[track.a];
    BodySeries& b = members_[track.b];
    a.push.linear -= force;
    b.push.linear += force;
    for (int j = 0; a.turns && j <= k; ++j) a.push.angular -= track.torque_a[k - j] * track.force[j];
    for (int j = 0; b.turns && j <= k; ++j) b.push.angular += track.torque_b[k - j] * track.force[j];
    if (track.friction_track == no_index) continue;
    FrictionSeries& friction = friction_tracks_[track.friction_track];
    if (constraint.active) friction.push({constraint, track, a, b}, k, preloaded, a.push, b.push);
    if (track.soft_track != no_index)
      soft_tracks_[track.soft_track].add_friction_term(world_, {constraint, track, a, b}, friction, k, a.push, b.push);
  }
  accelerate(k);
}

/// From term k of the pushes, term k + 1 of the velocities.
void TaylorSeries::accelerate(int k) {
  const double share = unit_ / (k + 1);
  for (Index i = 0; i < member_count_; ++i) {
    BodySeries& member = members_[i];
    const BodySim& sim = world_.bodies[member.body];
    Twist free = k == 0 ? world_.free_acceleration(sim) : Twist{};
    Vector torque = k == 0 ? sim.push.angular : Vector{};
    if (sim.drag.fastest() > 0) {
      if (k > 0) free = {member.velocity[k] * -sim.drag.linear, member.spin[k] * -sim.drag.angular};
      if (sim.inertia_tensor) torque -= member.momentum[k] * sim.drag.angular;
    }
    member.velocity[k + 1] = (free.linear + member.push.linear * sim.inverse_mass) * share;
    member.spin[k + 1] = (free.angular + member.push.angular * sim.inverse_moment) * share;
    if (sim.path.shake.acts() && k + 2 <= series_order)
      member.velocity[k + 1] = member.shaken[k + 2] * ((k + 2) / unit_);
    if (sim.inertia_tensor) tumble(member, (member.push.angular + torque) * share, k + 1);
  }
}

void TaylorSeries::correct_term(int k, const std::vector<double>& change) {
  for (Index i = 0; i < body_count_; ++i) {
    const Twist twist = world_.unscaled(world_.bodies[members_[i].body], &change[i * world_.freedoms]);
    members_[i].velocity[k + 1] += twist.linear;
    members_[i].spin[k + 1] += twist.angular;
    const BodySim& sim = world_.bodies[members_[i].body];
    if (!sim.inertia_tensor) continue;
    const Vector own = sim.motion.pose.turned_back(twist.angular);
    members_[i].own_spin[k + 1] += own;
    members_[i].momentum[k + 1] += sim.motion.pose.turned(sim.inertia_tensor->matrix * own);
  }
}

FrictionSeries::Contact TaylorSeries::contact_of(Index constraint) const {
  const RowSeries& track = tracks_[constraint];
  return {(*constraints_)[constraint], track, members_[track.a], members_[track.b]};
}

const Vector& TaylorSeries::slip_term(Index constraint, Friction::Kind kind, int k) {
  return friction_tracks_[tracks_[constraint].friction_track].slip_term(contact_of(constraint), kind, k);
}

void TaylorSeries::add_force(Index constraint, int k, double force) {
  RowSeries& track = tracks_[constraint];
  track.force[k] += force;
  if (track.friction_track != no_index)
    friction_tracks_[track.friction_track].add_normal_force((*constraints_)[constraint], k, force);
}

void TaylorSeries::add_friction(Index constraint, Friction::Kind kind, int k, const Vector& force) {
  friction_tracks_[tracks_[constraint].friction_track].add_friction(tracks_[constraint], kind, k, force);
}

bool TaylorSeries::is_steady() {
  for (Index i = 0; i < member_count_; ++i) {
    const BodySim& sim = world_.bodies[members_[i].body];
    if (members_[i].turns || sim.path.shake.acts() || sim.drag.fastest() > 0) return false;
  }
  for (Index i = 0; i < constraints_->size(); ++i) {
    const Constraint& constraint = (*constraints_)[i];
    if (constraint.form != Constraint::Form::face || !constraint.is_rigid()) return false;
    for (const Friction::Kind kind : friction_kinds) {
      if (!constraint.frictions[kind].acts()) continue;
      const Vector& growth = slip_term(i, kind, 1);
      const bool curves =
          size_of(cross(growth, constraint.frictions[kind].heading)) > world_.precision.step_error * size_of(growth);
      if (constraint.frictions[kind].mode == Friction::Mode::slips && curves) return false;
    }
  }
  return true;
}

void TaylorSeries::finish(int order) {
  move(order);
  for (Index i = 0; i < member_count_; ++i) {
    BodySeries& member = members_[i];
    member.position.degree = member.axes[0].degree = member.axes[1].degree = member.axes[2].degree = order;
    member.spin.degree = order - 1;
  }
  for (Index i = 0; i < constraints_->size(); ++i) {
    place(i, order);
    RowSeries& track = tracks_[i];
    track.offset.degree = track.normal.degree = track.arm_a.degree = track.arm_b.degree = track.measure.degree = order;
    track.force.degree = order - 2;
    if (track.friction_track != no_index) friction_tracks_[track.friction_track].finish(order);
    if (track.soft_track != no_index) soft_tracks_[track.soft_track].finish(order - 2);
  }
}

double TaylorSeries::earlier_speed(Index constraint, int k) const {
  const RowSeries& track = tracks_[constraint];
  const BodySeries& a = members_[track.a];
  const BodySeries& b = members_[track.b];
  double sum = 0;
  for (int j = 0; j < k; ++j) sum += dot(track.normal[k - j], b.velocity[j] - a.velocity[j]);
  for (int j = 0; a.turns && j < k; ++j) sum -= dot(track.torque_a[k - j], a.spin[j]);
  for (int j = 0; b.turns && j < k; ++j) sum += dot(track.torque_b[k - j], b.spin[j]);
  return sum;
}

double TaylorSeries::latest_speed(Index constraint, int k) const {
  const RowSeries& track = tracks_[constraint];
  const BodySeries& a = members_[track.a];
  const BodySeries& b = members_[track.b];
  return dot(track.normal[0], b.velocity[k] - a.velocity[k]) + dot(track.torque_b[0], b.spin[k]) -
         dot(track.torque_a[0], a.spin[k]);
}

double TaylorSeries::speed_terms(Index constraint) const {
  const RowSeries& track = tracks_[constraint];
  double sum = 0;
  for (const auto& [index, torque] : {std::pair(track.a, &track.torque_a), std::pair(track.b, &track.torque_b)}) {
    const BodySeries& member = members_[index];
    for (int j = 0; j < 2; ++j) {
      sum += size_of(track.normal[j]) * size_of(member.velocity[1 - j]) +
             size_of((*torque)[j]) * size_of(member.spin[1 - j]);
    }
  }
  return sum;
}

Series<double> TaylorSeries::slip(Index index) const {
  Series<double> slip{.degree = tracks_[index].force.degree + 1};
  for (int k = 0; k <= slip.degree; ++k) slip[k] = earlier_speed(index, k) + latest_speed(index, k);
  slip[0] -= (*constraints_)[index].target_speed;
  return slip;
}

Series<double> TaylorSeries::gap(Index index) const {
  const Constraint& constraint = (*constraints_)[index];
  const RowSeries& track = tracks_[index];
  Series<double> gap;
  if (constraint.form == Constraint::Form::twist) {
    const Series<double> speed = slip(index);
    gap = {{track.measure[0]}, speed.degree + 1};
    for (int k = 0; k <= speed.degree; ++k) gap[k + 1] = speed[k] * unit_ / (k + 1);
    return gap;
  }
  if (constraint.form != Constraint::Form::span && constraint.form != Constraint::Form::line) {
    gap = constraint.form == Constraint::Form::turn ? dot(track.arm_a, track.arm_b) : dot(track.normal, track.offset);
    gap[0] -= constraint.rest;
    return gap;
  }
  if (!constraint.is_rigid()) {
    gap = track.measure;
  } else { // the square has the same roots, and no corner where the points meet
    gap.add(dot(track.offset, track.offset), constraint.sense() / (track.measure[0] + constraint.rest));
  }
  gap[0] = (track.measure[0] - constraint.rest) * constraint.sense();
  return gap;
}

} // namespace carom::detail
