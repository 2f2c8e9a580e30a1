#include "dynamics/rigid/expansion.hpp"

#include "dynamics/rigid/soft.hpp"
#include "numeric/interruption.hpp"

namespace carom::detail {

Index Expansion::add_member(Index body) {
  Index& slot = stage_.movers[body].slot;
  if (slot < member_count_ && members_[slot].body == body) return slot;
  Interruptible::poll();
  slot = member_count_++;
  if (members_.size() < member_count_) members_.emplace_back();
  Member& member = members_[slot];
  const Motion& motion = stage_.motion(body);
  member.body = body;
  member.turns = stage_.movers[body].lopsided.has_value();
  member.position[0] = motion.position;
  member.velocity[0] = motion.velocity;
  member.spin[0] = motion.spin;
  for (int axis = 0; axis < 3; ++axis) member.axes[axis][0] = motion.pose.axes[axis];
  if (const std::optional<Lopsided>& inertia = stage_.movers[body].lopsided) {
    member.own_spin[0] = motion.pose.turned_back(motion.spin);
    member.momentum[0] = motion.pose.turned(inertia->tensor * member.own_spin[0]);
  }
  return slot;
}

void Expansion::start(const std::vector<Index>& bodies, const std::vector<Tie>& ties, const Pace& pace) {
  ties_ = &ties;
  member_count_ = 0;
  body_count_ = static_cast<Index>(bodies.size());
  for (const Index body : bodies) add_member(body);
  int exponent = 1;
  if (pace.time() < infinity) std::frexp(pace.time(), &exponent);
  unit_ = std::ldexp(0.5, exponent);

  if (tracks_.size() < ties.size()) resize_interruptibly(tracks_, ties.size());
  const auto carries = [this](Index index, bool something) {
    Member& member = members_[index];
    const bool can_turn = stage_.movers[member.body].inverse_moment > 0 || !is_zero(member.spin[0]);
    member.turns = member.turns || (something && can_turn);
  };
  for (Index i = 0; i < ties.size(); ++i) {
    const Tie& tie = ties[i];
    tracks_[i].a = add_member(tie.a);
    tracks_[i].b = add_member(tie.b);
    carries(tracks_[i].a, !is_zero(tie.on_a) || !is_zero(tie.direction));
    carries(tracks_[i].b, !is_zero(tie.on_b) || tie.form == Tie::Form::cross);
    // A rounded corner is fenced by its edges.
    if (!tie.is_contact() || tie.form == Tie::Form::face) continue;
    for (const Index end : {tracks_[i].a, tracks_[i].b}) carries(end, stage_.movers[members_[end].body].arm > 0);
  }
  rubs_.reserve(static_cast<std::size_t>(std::count_if(ties.begin(), ties.end(), std::mem_fn(&Tie::is_rough))));
  Index lines = 0;
  Index rubs = 0;
  for (Index i = 0; i < ties.size(); ++i) {
    tracks_[i].lines = ties[i].form == Tie::Form::line || ties[i].form == Tie::Form::cross ? lines++ : no_index;
    tracks_[i].rub = ties[i].is_rough() ? rubs++ : no_index;
    if (lines_.size() < lines) lines_.emplace_back();
    if (rubs_.size() < rubs) rubs_.emplace_back();
    if (ties[i].is_rough()) start_rub(i);
    place(i, 0);
  }
}

Vector Expansion::carried(const Member& member, const Vector& own, int k) const {
  if (k > 0 && !member.turns) return {};
  const Vector flat = member.axes[0][k] * own.x + member.axes[1][k] * own.y;
  return stage_.dimension == 2 ? flat : flat + member.axes[2][k] * own.z;
}

Series<Vector> Expansion::carried(Index member, const Vector& own) const {
  Series<Vector> series{.degree = members_[member].turns ? series_order : 0};
  for (int k = 0; k <= series.degree; ++k) series[k] = carried(members_[member], own, k);
  return series;
}

/// Finds term k of the positions and axes.
void Expansion::move(int k) {
  const double share = unit_ / k;
  for (Index i = 0; i < member_count_; ++i) {
    Member& member = members_[i];
    member.position[k] = member.velocity[k - 1] * share;
    if (!member.turns) continue;
    for (int axis = 0; axis < stage_.dimension; ++axis) {
      member.axes[axis][k] = stage_.dimension == 2 && axis == 1
                                 ? left_of(member.axes[0][k])
                                 : cross_term(member.spin, member.axes[axis], k - 1) * share;
    }
  }
}

void Expansion::place_span(const Tie& tie, Track& track, int k) {
  const Series<Vector>& offset = track.offset;
  Series<double>& distance = track.measure;
  if (k == 0) {
    distance[0] = length(offset[0]);
    track.normal[0] = stage_.row(tie).normal;
    return;
  }
  const bool slack = tie.is_rigid() && !tie.held && k > 1;
  if (slack || distance[0] <= stage_.precision.sink * tie.size) {
    distance[k] = dot(offset[k], track.normal[0]) * tie.sense();
    track.normal[k] = {};
    return;
  }
  if (tie.held && k > 1) {
    distance[k] = 0;
    track.normal[k] = offset[k] * (tie.sense() / distance[0]);
    return;
  }
  double squared = dot_term(offset, offset, k);
  for (int j = 1; j < k; ++j) squared -= distance[j] * distance[k - j];
  distance[k] = squared / (2 * distance[0]);
  Vector along = offset[k] * tie.sense();
  for (int j = 1; j <= k; ++j) along -= track.normal[k - j] * distance[j];
  track.normal[k] = along / distance[0];
}

/// Moves a's arm to the foot of b's point, which leaves a span.
void Expansion::place_on_line(const Tie& tie, Track& track, int k) {
  Lines& lines = lines_[track.lines];
  lines.direction_a[k] = carried(members_[track.a], tie.direction, k);
  lines.between[k] = track.offset[k];
  lines.foot_a[k] = dot_term(lines.direction_a, lines.between, k);
  const Vector to_foot = scaled_term(lines.direction_a, lines.foot_a, k);
  track.arm_a[k] += to_foot;
  track.offset[k] -= to_foot;
}

/// Solves  offset + direction_b foot_b - direction_a foot_a = normal measure  for term k.
void Expansion::place_crossing(const Tie& tie, Track& track, int k) {
  Lines& lines = lines_[track.lines];
  lines.direction_a[k] = carried(members_[track.a], tie.direction, k);
  lines.direction_b[k] = carried(members_[track.b], tie.direction_b, k);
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

/// Finds term k of a tie's row.
void Expansion::place(Index index, int k) {
  Interruptible::poll();
  const Tie& tie = (*ties_)[index];
  Track& track = tracks_[index];
  const Member& a = members_[track.a];
  const Member& b = members_[track.b];
  track.arm_b[k] = carried(b, tie.on_b, k);
  if (tie.form == Tie::Form::turn) {
    track.arm_a[k] = carried(a, tie.direction, k);
    track.normal[k] = {};
    track.torque_a[k] = track.torque_b[k] = cross_term(track.arm_b, track.arm_a, k);
    return;
  }
  track.arm_a[k] = carried(a, tie.on_a, k);
  track.offset[k] =
      (b.position[k] - a.position[k] + (k == 0 ? tie.shift : Vector{})) + (track.arm_b[k] - track.arm_a[k]);
  if (tie.form == Tie::Form::face) {
    track.normal[k] = carried(a, tie.direction, k);
    track.arm_a[k] += track.offset[k];
  } else if (tie.form == Tie::Form::cross) {
    place_crossing(tie, track, k);
  } else {
    if (tie.form == Tie::Form::line) place_on_line(tie, track, k);
    place_span(tie, track, k);
  }
  if (track.rub != no_index) place_rub(tie, track, k);
  track.torque_a[k] = a.turns || k == 0 ? cross_term(track.arm_a, track.normal, k) : Vector{};
  track.torque_b[k] = b.turns || k == 0 ? cross_term(track.arm_b, track.normal, k) : Vector{};
}

double Expansion::spring_force(Index index, int k) {
  const Tie& tie = (*ties_)[index];
  Track& track = tracks_[index];
  if (tie.form == Tie::Form::face) track.measure[k] = dot_term(track.normal, track.offset, k);
  const double squeeze = (k == 0 ? tie.rest - tie.compression.onset : 0) - track.measure[k];
  if (tie.role == Tie::Role::spring) {
    return tie.stiffness * squeeze -
           (tie.damping > 0 ? tie.damping * (earlier_speed(index, k) + latest_speed(index, k)) : 0);
  }
  const double first = tie.rest - tie.compression.onset - track.measure[0];
  if (tie.compression.phase == Compression::Phase::released) return 0;
  if (!is_hertz(stage_, tie)) return tie.stiffness * squeeze;
  if (!(first > 0)) return 0;
  if (k == 0) return tie.stiffness * first * std::sqrt(first);
  // F = x^1.5 obeys x F' = 1.5 F x'.
  double sum = 0;
  for (int j = 0; j < k; ++j) sum -= (1.5 * (k - j) - j) * track.measure[k - j] * track.force[j];
  return sum / (k * first);
}

/// Finds term k of its spin, from that of its angular momentum.
void Expansion::turn_lopsided(Member& member, const Vector& impulse, int k) const {
  member.momentum[k] = impulse;
  Vector own;
  for (int axis = 0; axis < 3; ++axis) own[axis] = dot_term(member.axes[axis], member.momentum, k);
  if (const std::optional<Lopsided>& inertia = stage_.movers[member.body].lopsided)
    member.own_spin[k] = inertia->spin_for(own);
  member.spin[k] = {};
  for (int j = 0; j <= k; ++j) member.spin[k] += carried(member, member.own_spin[k - j], j);
}

void Expansion::add_term(int k, bool preloaded) {
  move(k + 1);
  for (Index i = 0; i < member_count_; ++i) members_[i].push = {};
  for (Index i = 0; i < ties_->size(); ++i) {
    const Tie& tie = (*ties_)[i];
    Track& track = tracks_[i];
    place(i, k + 1);
    const double preload = k == 0 && preloaded && tie.held ? tie.force : 0;
    track.force[k] = tie.is_rigid() ? preload : spring_force(i, k);
    Vector force;
    for (int j = 0; j <= k; ++j) force += track.normal[k - j] * track.force[j];
    Member& a = members_[track.a];
    Member& b = members_[track.b];
    a.push.linear -= force;
    b.push.linear += force;
    for (int j = 0; a.turns && j <= k; ++j) a.push.angular -= track.torque_a[k - j] * track.force[j];
    for (int j = 0; b.turns && j <= k; ++j) b.push.angular += track.torque_b[k - j] * track.force[j];
    if (track.rub != no_index && tie.held) push_by_friction(i, k, preloaded);
  }
  const double share = unit_ / (k + 1);
  for (Index i = 0; i < member_count_; ++i) {
    Member& member = members_[i];
    const Mover& mover = stage_.movers[member.body];
    const Twist free = k == 0 ? stage_.free_acceleration(mover) : Twist{};
    member.velocity[k + 1] = (free.linear + member.push.linear * mover.inverse_mass) * share;
    member.spin[k + 1] = (free.angular + member.push.angular * mover.inverse_moment) * share;
    if (mover.lopsided)
      turn_lopsided(member, (member.push.angular + (k == 0 ? mover.push.angular : Vector{})) * share, k + 1);
  }
}

void Expansion::correct_term(int k, const std::vector<double>& change) {
  for (Index i = 0; i < body_count_; ++i) {
    const Twist twist = stage_.unscaled(stage_.movers[members_[i].body], &change[i * stage_.freedoms]);
    members_[i].velocity[k + 1] += twist.linear;
    members_[i].spin[k + 1] += twist.angular;
    const Mover& mover = stage_.movers[members_[i].body];
    if (!mover.lopsided) continue;
    const Vector own = mover.motion.pose.turned_back(twist.angular);
    members_[i].own_spin[k + 1] += own;
    members_[i].momentum[k + 1] += mover.motion.pose.turned(mover.lopsided->tensor * own);
  }
}

bool Expansion::is_steady() {
  for (Index i = 0; i < member_count_; ++i) {
    if (members_[i].turns) return false;
  }
  for (Index i = 0; i < ties_->size(); ++i) {
    const Tie& tie = (*ties_)[i];
    if (tie.form != Tie::Form::face || !tie.is_rigid()) return false;
    for (const Friction::Kind kind : friction_kinds) {
      if (!tie.frictions[kind].acts()) continue;
      const Vector& growth = slip_term(i, kind, 1);
      const bool curves =
          size_of(cross(growth, tie.frictions[kind].heading)) > stage_.precision.step_error * size_of(growth);
      if (tie.frictions[kind].mode == Friction::Mode::slips && curves) return false;
    }
  }
  return true;
}

void Expansion::finish(int order) {
  move(order);
  for (Index i = 0; i < member_count_; ++i) {
    Member& member = members_[i];
    member.position.degree = member.axes[0].degree = member.axes[1].degree = member.axes[2].degree = order;
    member.spin.degree = order - 1;
  }
  for (Index i = 0; i < ties_->size(); ++i) {
    place(i, order);
    Track& track = tracks_[i];
    track.offset.degree = track.normal.degree = track.arm_a.degree = track.arm_b.degree = track.measure.degree = order;
    track.force.degree = order - 2;
    for (Index kind = 0; track.rub != no_index && kind < friction_kinds.size(); ++kind) {
      Drag& drag = rubs_[track.rub].drags[kind];
      drag.heading.degree = drag.force.degree = order - 2;
      drag.motion.part.degree = std::max(order - 2, 1);
    }
  }
}

double Expansion::earlier_speed(Index tie, int k) const {
  const Track& track = tracks_[tie];
  const Member& a = members_[track.a];
  const Member& b = members_[track.b];
  double sum = 0;
  for (int j = 0; j < k; ++j) sum += dot(track.normal[k - j], b.velocity[j] - a.velocity[j]);
  for (int j = 0; a.turns && j < k; ++j) sum -= dot(track.torque_a[k - j], a.spin[j]);
  for (int j = 0; b.turns && j < k; ++j) sum += dot(track.torque_b[k - j], b.spin[j]);
  return sum;
}

double Expansion::latest_speed(Index tie, int k) const {
  const Track& track = tracks_[tie];
  const Member& a = members_[track.a];
  const Member& b = members_[track.b];
  return dot(track.normal[0], b.velocity[k] - a.velocity[k]) + dot(track.torque_b[0], b.spin[k]) -
         dot(track.torque_a[0], a.spin[k]);
}

double Expansion::speed_terms(Index tie) const {
  const Track& track = tracks_[tie];
  double sum = 0;
  for (const auto& [index, torque] : {std::pair(track.a, &track.torque_a), std::pair(track.b, &track.torque_b)}) {
    const Member& member = members_[index];
    for (int j = 0; j < 2; ++j) {
      sum += size_of(track.normal[j]) * size_of(member.velocity[1 - j]) +
             size_of((*torque)[j]) * size_of(member.spin[1 - j]);
    }
  }
  return sum;
}

Series<double> Expansion::gap(Index index) const {
  const Tie& tie = (*ties_)[index];
  const Track& track = tracks_[index];
  Series<double> gap;
  if (tie.form != Tie::Form::span && tie.form != Tie::Form::line) {
    gap = tie.form == Tie::Form::turn ? dot(track.arm_a, track.arm_b) : dot(track.normal, track.offset);
    gap[0] -= tie.rest;
    return gap;
  }
  if (!tie.is_rigid()) {
    gap = track.measure;
  } else { // the square has the same roots, and no corner where the points meet
    gap.add(dot(track.offset, track.offset), tie.sense() / (track.measure[0] + tie.rest));
  }
  gap[0] = (track.measure[0] - tie.rest) * tie.sense();
  return gap;
}

} // namespace carom::detail
