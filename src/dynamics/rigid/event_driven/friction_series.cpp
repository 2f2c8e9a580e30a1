// The terms of friction in a Taylor series. Friction that sticks is one or two more rows that are active; friction
// that slides is a share of its contact's force, against its heading.
#include "dynamics/rigid/event_driven/taylor_series.hpp"

namespace carom::detail {

void TaylorSeries::start_friction(Index index) {
  const Constraint& constraint = (*constraints_)[index];
  const Track& track = tracks_[index];
  const Member& a = members_[track.a];
  FrictionTrack& friction_track = friction_tracks_[track.friction_track];
  friction_track.radius_b = world_.radius_on_b(constraint);
  friction_track.last_normal = constraint.form == Constraint::Form::face && !a.turns ? 0 : series_order;
  friction_track.last_a = world_.bodies[a.body].fixed && is_zero(a.spin[0]) ? -1 : series_order;
  friction_track.last_b = members_[track.b].turns ? series_order : friction_track.last_normal;
}

void TaylorSeries::place_friction(const Constraint& constraint, const Track& track, int k) {
  FrictionTrack& friction_track = friction_tracks_[track.friction_track];
  friction_track.lever_b[k] = track.arm_b[k] - track.normal[k] * friction_track.radius_b;
  friction_track.lever_a[k] = members_[track.b].position[k] - members_[track.a].position[k] +
                              (k == 0 ? constraint.shift : Vector{}) + friction_track.lever_b[k];
}

void TaylorSeries::project(const Track& track, Friction::Kind kind, Projected& projected, int k) const {
  const int last = friction_tracks_[track.friction_track].last_normal;
  projected.along_normal[k] = dot_term(track.normal, projected.whole, k, last);
  const Vector normal_part = scaled_term(track.normal, projected.along_normal, k, last);
  projected.part[k] = kind == Friction::spinning ? normal_part : projected.whole[k] - normal_part;
}

const Vector& TaylorSeries::slip_term(Index constraint, Friction::Kind kind, int k) {
  const Track& track = tracks_[constraint];
  const Member& a = members_[track.a];
  const Member& b = members_[track.b];
  FrictionTrack& friction_track = friction_tracks_[track.friction_track];
  Projected& motion = friction_track.drags[kind].motion;
  motion.whole[k] = kind == Friction::sliding
                        ? b.velocity[k] - a.velocity[k] -
                              cross_term(friction_track.lever_b, b.spin, k, friction_track.last_b) +
                              cross_term(friction_track.lever_a, a.spin, k, friction_track.last_a)
                        : (b.spin[k] - a.spin[k]) * (*constraints_)[constraint].size;
  project(track, kind, motion, k);
  return motion.part[k];
}

void TaylorSeries::find_drag(Index index, Friction::Kind kind, int k, bool preloaded) {
  const Friction& friction = (*constraints_)[index].frictions[kind];
  const Track& track = tracks_[index];
  Drag& drag = friction_tracks_[track.friction_track].drags[kind];
  const Vector& slip = slip_term(index, kind, k);
  if (friction.mode == Friction::Mode::sticks) {
    drag.source.whole[k] = k == 0 && preloaded ? friction.force : Vector{};
    project(track, kind, drag.source, k);
    drag.force[k] = drag.source.part[k];
    return;
  }
  if (friction.mode == Friction::Mode::creeps) {
    drag.source.whole[k] = k == 0 ? friction.heading : Vector{};
    if (k > 0 && friction_tracks_[track.friction_track].last_normal == 0) {
      drag.heading[k] = {};
      drag.force[k] = drag.heading[0] * (-friction.coefficient * track.force[k]);
      return;
    }
    project(track, kind, drag.source, k);
  }
  add_unit_term(friction.mode == Friction::Mode::slips ? slip : drag.source.part[k], k, drag.norm, drag.heading);
  drag.force[k] = scaled_term(drag.heading, track.force, k) * -friction.coefficient;
}

void TaylorSeries::push_by_friction(Index index, int k, bool preloaded) {
  const Constraint& constraint = (*constraints_)[index];
  const Track& track = tracks_[index];
  const FrictionTrack& friction_track = friction_tracks_[track.friction_track];
  Twist& a = members_[track.a].push;
  Twist& b = members_[track.b].push;
  for (const Friction::Kind kind : friction_kinds) {
    if (!constraint.frictions[kind].acts()) continue;
    find_drag(index, kind, k, preloaded);
    const Series<Vector>& force = friction_track.drags[kind].force;
    if (kind != Friction::sliding) {
      a.angular -= force[k] * constraint.size;
      b.angular += force[k] * constraint.size;
      continue;
    }
    a.linear -= force[k];
    b.linear += force[k];
    a.angular -= cross_term(friction_track.lever_a, force, k, friction_track.last_a);
    b.angular += cross_term(friction_track.lever_b, force, k, friction_track.last_b);
  }
}

void TaylorSeries::add_force(Index constraint, int k, double force) {
  Track& track = tracks_[constraint];
  track.force[k] += force;
  if (track.friction_track == no_index) return;
  for (const Friction::Kind kind : friction_kinds) {
    const Friction& friction = (*constraints_)[constraint].frictions[kind];
    Drag& drag = friction_tracks_[track.friction_track].drags[kind];
    if (friction.slides()) drag.force[k] -= drag.heading[0] * (friction.coefficient * force);
  }
}

void TaylorSeries::add_friction(Index constraint, Friction::Kind kind, int k, const Vector& force) {
  Drag& drag = friction_tracks_[tracks_[constraint].friction_track].drags[kind];
  drag.source.whole[k] += force;
  drag.source.along_normal[k] += dot(tracks_[constraint].normal[0], force);
  drag.force[k] += force;
}

} // namespace carom::detail
