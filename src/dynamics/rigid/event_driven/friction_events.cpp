// When friction that sticks lets go, and when friction that slides stops or turns.
#include "dynamics/rigid/event_driven/taylor_integrator.hpp"

namespace carom::detail {
namespace {

/// Of the forces on its bodies: friction lets go when it would pass its limit by this much.
constexpr double least_excess = 1e-7;
/// Of its limit: friction that has no room for more.
constexpr double full = 0.999;

} // namespace

/// Where supports are redundant, friction that is full keeps its share of the normal force, and the others take
/// the changes. Or it would pass its limit at once, and again after each new start.
void TaylorIntegrator::spare_full_friction() {
  const std::ptrdiff_t rank = active_.rank();
  if (rank == std::ssize(active_.rows)) return;
  std::vector<std::pair<Friction*, Friction>> spared;
  for (Constraint& constraint : island_->constraints) {
    for (Friction& friction : constraint.frictions) {
      const double force = length(friction.force);
      if (!constraint.active || !friction.sticks() ||
          !(constraint.force > 0 && force > full * friction.coefficient * constraint.force))
        continue;
      spared.emplace_back(&friction, friction);
      friction = {std::min(force / constraint.force, friction.coefficient), Friction::Mode::creeps, friction.force,
                  friction.force / -force};
    }
  }
  if (spared.empty()) return;
  active_.factor(*island_);
  if (active_.rank() == rank) return;
  for (const auto& [friction, before] : spared) *friction = before;
  active_.factor(*island_);
}

bool TaylorIntegrator::take_headings() {
  for (Index i = 0; i < island_->constraints.size(); ++i) {
    Constraint& constraint = island_->constraints[i];
    for (const Friction::Kind kind : friction_kinds) {
      Friction& friction = constraint.frictions[kind];
      if (!constraint.active || !friction.slides()) continue;
      if (friction.mode == Friction::Mode::slips &&
          !(length(series_.drag(i, kind).motion.part[0]) > constraint.slow_slip / 2))
        return false;
      friction.heading = series_.drag(i, kind).heading[0];
    }
  }
  return true;
}

void TaylorIntegrator::take_forces() {
  for (Index i = 0; i < island_->constraints.size(); ++i) {
    Constraint& constraint = island_->constraints[i];
    constraint.force = series_.track(i).force[0];
    for (const Friction::Kind kind : friction_kinds) {
      if (constraint.active && constraint.frictions[kind].acts())
        constraint.frictions[kind].force = series_.drag(i, kind).force[0];
    }
  }
}

double TaylorIntegrator::excess_allowed(const Constraint& constraint, const Friction& friction) const {
  return std::max(least_excess, world_.precision.accuracy) * friction.coefficient * force_scales_.at(constraint) +
         std::numeric_limits<double>::min();
}

bool TaylorIntegrator::is_overloaded(const Constraint& constraint) const {
  return constraint.active &&
         std::any_of(constraint.frictions.begin(), constraint.frictions.end(), [&](const Friction& friction) {
           return friction.sticks() && length(friction.force) > friction.coefficient * constraint.force +
                                                                    excess_allowed(constraint, friction);
         });
}

double TaylorIntegrator::first_slip(Index index, Friction::Kind kind, double until) {
  const Constraint& constraint = island_->constraints[index];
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

double TaylorIntegrator::first_halt(Index index, Friction::Kind kind, double until) {
  const Constraint& constraint = island_->constraints[index];
  const TaylorSeries::Drag& drag = series_.drag(index, kind);
  const bool creeps = constraint.frictions[kind].mode == Friction::Mode::creeps;
  // The series of a slip's own heading ends where the slip does, so it cannot tell when that is.
  Series<Vector> heading = drag.heading;
  if (!creeps) heading.degree = 0;
  const Series<double> along = dot(heading, drag.motion.part);
  const double noise = constraint.slow_slip / 1024;
  double time = first_fall(along, along[0] > noise ? 0 : std::min(along[0], 0.0) - noise, 0, until);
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

double TaylorIntegrator::first_friction_change(Index index, double until) {
  const Constraint& constraint = island_->constraints[index];
  double time = infinity;
  for (const Friction::Kind kind : friction_kinds) {
    if (constraint.frictions[kind].sticks()) time = std::min(time, first_slip(index, kind, std::min(time, until)));
    if (constraint.frictions[kind].slides()) time = std::min(time, first_halt(index, kind, std::min(time, until)));
  }
  return time;
}

} // namespace carom::detail
