#include "dynamics/rigid/event_driven/contact_events.hpp"

#include "dynamics/rigid/constraints/contact.hpp"
#include "numeric/series_terms.hpp"

namespace carom::detail {
namespace {

/// When it first falls to `floor`, or rises to the opposite.
double first_escape(const Series<double>& series, double floor, double until) {
  return std::min(first_fall(series, floor, 0, until), first_fall(negated(series), floor, 0, until));
}

/// When a slip, measured along its heading, ends. One that only begins must first turn back by more than its error.
double end_of_slip(const Series<double>& along, const Constraint& constraint, double until) {
  const double noise = constraint.slow_slip / threshold::slip_noises;
  return first_fall(along, along[0] > noise ? 0 : std::min(along[0], 0.0) - noise, 0, until);
}

} // namespace

double ContactEvents::excess_allowed(const Constraint& constraint, const Friction& friction) const {
  return std::max(threshold::least_excess, world_.precision.accuracy) * friction.coefficient *
             force_scales_.at(constraint) +
         std::numeric_limits<double>::min();
}

bool ContactEvents::is_overloaded(const Constraint& constraint) const {
  return constraint.active &&
         std::any_of(constraint.frictions.begin(), constraint.frictions.end(), [&](const Friction& friction) {
           return friction.sticks() && length(friction.force) > friction.coefficient * constraint.force +
                                                                    excess_allowed(constraint, friction);
         });
}

double ContactEvents::first_box_change(Index index, double until) const {
  const Constraint& box = active_.island().constraints[index];
  const double most = box.max_force + threshold::least_pull * force_scales_.at(box);
  if (box.active) return first_escape(series_.track(index).force, -most, until);
  return end_of_slip(box.force > 0 ? negated(series_.slip(index)) : series_.slip(index), box, until);
}

bool ContactEvents::gives_way(const Constraint& constraint) const {
  return (constraint.is_one_sided() && -constraint.force > threshold::least_pull * force_scales_.at(constraint)) ||
         is_overloaded(constraint);
}

double ContactEvents::first_slip(Index index, Friction::Kind kind, double until) {
  const Constraint& constraint = active_.island().constraints[index];
  const Friction& friction = constraint.frictions[kind];
  // In units of the force scale, so that the squares stay in range.
  const double scale = 1 / (friction.coefficient * force_scales_.at(constraint) + std::numeric_limits<double>::min());
  Series<double> limit;
  limit.add(series_.track(index).force, friction.coefficient * scale);
  limit[0] += excess_allowed(constraint, friction) * scale;
  Series<Vector> force;
  force.add(series_.drag(index, kind).force, scale);
  if (length(force[0]) + stray(force, until) < limit[0] - stray(limit, until)) return infinity;

  Series<double> room;
  room.add(dot(force, force), -1);
  for (int i = 0; i <= limit.degree; ++i) {
    for (int j = 0; j <= std::min(limit.degree, room.degree - i); ++j) room[i + j] += limit[i] * limit[j];
  }
  return first_fall(room, 0, 0, until);
}

double ContactEvents::first_halt(Index index, Friction::Kind kind, double until) {
  const Constraint& constraint = active_.island().constraints[index];
  const FrictionSeries::Drag& drag = series_.drag(index, kind);
  const bool creeps = constraint.frictions[kind].mode == Friction::Mode::creeps;
  // The series of a slip's own heading ends where the slip does, so it cannot tell when that is.
  Series<Vector> heading = drag.heading;
  if (!creeps) heading.degree = 0;
  const Series<double> along = dot(heading, drag.motion.part);
  double time = end_of_slip(along, constraint, until);
  if (creeps && kind == Friction::sliding && constraint.frictions[Friction::rolling].acts()) {
    time = std::min(time, first_fall(negated(along), -2 * constraint.slow_slip, 0, std::min(time, until)));
  }
  if (!creeps || world_.dimension == 2 || kind == Friction::spinning) return time;

  Series<Vector> side{.degree = heading.degree};
  for (int k = 0; k <= side.degree; ++k) side[k] = cross_term(series_.track(index).normal, heading, k);
  const Series<double> aside = dot(side, drag.motion.part);
  for (const Series<double>& series : {aside, negated(aside)}) {
    time = std::min(time, first_fall(series, -2 * constraint.slow_slip, 0, std::min(time, until)));
  }
  return time;
}

double ContactEvents::first_friction_change(Index index, double until) {
  const Constraint& constraint = active_.island().constraints[index];
  double time = infinity;
  for (const Friction::Kind kind : friction_kinds) {
    if (constraint.frictions[kind].sticks()) time = std::min(time, first_slip(index, kind, std::min(time, until)));
    if (constraint.frictions[kind].slides()) time = std::min(time, first_halt(index, kind, std::min(time, until)));
  }
  return time;
}

Series<double> ContactEvents::watched_by(const Fence& fence, const RowSeries& track, double size) const {
  const Index member = fence.on_b ? track.b : track.a;
  const Series<Vector> direction = series_.carried(member, fence.direction);
  const Series<Vector>& arm = fence.on_b ? track.arm_b : track.arm_a;
  if (fence.watch == Fence::Watch::place) return dot(direction, arm);
  Series<double> watched;
  if (fence.watch == Fence::Watch::normal) {
    watched.add(dot(direction, track.normal), size);
    return watched;
  }
  Series<Vector> spoke = arm;
  spoke.add(series_.carried(member, fence.centre), -1);
  if (fence.watch == Fence::Watch::outward_lean) {
    watched.add(dot(spoke, track.normal), fence.on_b ? -1 : 1);
    return watched;
  }
  const Series<Vector> across = cross_series(spoke, direction);
  watched.add(dot(across, across), -1 / (2 * fence.radius));
  watched[0] += fence.radius / 2;
  return watched;
}

double ContactEvents::first_change(Index index, double until) {
  const Constraint& constraint = active_.island().constraints[index];
  if (constraint.is_box()) return first_box_change(index, until);
  const RowSeries& track = series_.track(index);
  const Margins margins = world_.margins(constraint);
  double time = infinity;
  const auto watch = [&](const Series<double>& series, double level) {
    time = std::min(time, first_fall(series, level, 0, std::min(time, until)));
  };
  if (constraint.active && constraint.is_one_sided()) {
    watch(track.force, -threshold::least_pull * force_scales_.at(constraint) - std::numeric_limits<double>::min());
  }
  if (constraint.is_one_sided_link() && !constraint.active) {
    const Series<double> gap = series_.gap(index);
    time = std::min(time, closing_time(gap, std::min(constraint.floor, gap[0]), margins.sink, until));
  }
  if (constraint.is_soft_contact())
    time = series_.soft(index).first_change(world_, constraint, series_.gap(index), series_.friction(index), until);
  if (constraint.is_spring() && constraint.form == Constraint::Form::span && constraint.rest > 0)
    watch(track.measure, -2 * margins.sink);
  if (!constraint.is_contact()) return time;
  if (constraint.active && constraint.has_friction())
    time = std::min(time, first_friction_change(index, std::min(time, until)));
  // Where bodies overlap, the end of a face is not sharply placed.
  const double depth = world_.soft ? constraint.compression.peak + constraint.compression.pardon
                                   : world_.pairs[constraint.source].allowance;
  fences_of(world_, constraint, fences_);
  for (const Fence& fence : fences_) {
    const Series<double> inside = watched_by(fence, track, constraint.size);
    const double blur = threshold::fence_touches * margins.touch + depth / threshold::depths_a_blur;
    time = std::min(time, world_.soft
                              ? first_fall_past(inside, fence.least, blur, std::min(time, until))
                              : first_fall(inside, std::min(fence.least, inside[0]) - blur, 0, std::min(time, until)));
  }
  return time;
}

/// It keeps its force, which is right only while its gap stays shut, or its slip zero.
double ContactEvents::first_parting(const ActiveConstraints::ActiveRow& active, double until, double play) const {
  const Constraint& constraint = active_.island().constraints[active.constraint];
  if (!active.friction && !constraint.is_box())
    return first_escape(series_.gap(active.constraint), std::min(constraint.floor, -threshold::parting_plays * play),
                        until);
  const Series<double> slip = active.friction
                                  ? dot({{active.axis}}, series_.drag(active.constraint, *active.friction).motion.part)
                                  : series_.slip(active.constraint);
  return first_escape(slip, -std::abs(slip[0]) - constraint.slow_slip / threshold::parting_slips, until);
}

bool ContactEvents::end_at_partings(double& until) const {
  const double play = active_.joint_play();
  bool joint_parts = false;
  for (const ActiveConstraints::ActiveRow& active : active_.rows) {
    const Constraint& constraint = active_.island().constraints[active.constraint];
    if (active.independent && !(active_.has_unequal_masses() && !active.friction)) continue;
    const double parting = first_parting(active, until, 0);
    if (!(parting < until)) continue;
    joint_parts = joint_parts || (!active.independent && !constraint.is_contact() && !constraint.is_box());
    const bool has_play = !active.independent && constraint.is_equality();
    until = std::min(until, has_play ? first_parting(active, until, play) : parting);
  }
  return joint_parts;
}

} // namespace carom::detail
