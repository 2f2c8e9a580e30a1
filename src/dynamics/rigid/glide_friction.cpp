// When friction that sticks lets go, and when friction that slides stops or turns.
#include "dynamics/rigid/glide.hpp"

namespace carom::detail {
namespace {

/// Of the forces on its bodies: friction lets go when it would pass its limit by this much.
constexpr double least_excess = 1e-7;
/// Of its limit: friction that has no room for more.
constexpr double full = 0.999;

} // namespace

/// Where supports are redundant, friction that is full keeps its share of the normal force, and the others take
/// the changes. Or it would pass its limit at once, and again after each new start.
void Glide::spare_full_friction() {
  const std::ptrdiff_t held = holds_.rank();
  if (held == std::ssize(holds_.holds)) return;
  std::vector<std::pair<Friction*, Friction>> spared;
  for (Tie& tie : island_->ties) {
    for (Friction& friction : tie.frictions) {
      const double force = length(friction.force);
      if (!tie.held || !friction.sticks() || !(tie.force > 0 && force > full * friction.coefficient * tie.force))
        continue;
      spared.emplace_back(&friction, friction);
      friction = {std::min(force / tie.force, friction.coefficient), Friction::Mode::creeps, friction.force,
                  friction.force / -force};
    }
  }
  if (spared.empty()) return;
  holds_.factor(*island_);
  if (holds_.rank() == held) return;
  for (const auto& [friction, before] : spared) *friction = before;
  holds_.factor(*island_);
}

bool Glide::take_headings() {
  for (Index i = 0; i < island_->ties.size(); ++i) {
    Tie& tie = island_->ties[i];
    for (const Friction::Kind kind : friction_kinds) {
      Friction& friction = tie.frictions[kind];
      if (!tie.held || !friction.slides()) continue;
      if (friction.mode == Friction::Mode::slips &&
          !(length(expansion_.drag(i, kind).motion.part[0]) > tie.slow_slip / 2))
        return false;
      friction.heading = expansion_.drag(i, kind).heading[0];
    }
  }
  return true;
}

void Glide::take_forces() {
  for (Index i = 0; i < island_->ties.size(); ++i) {
    Tie& tie = island_->ties[i];
    tie.force = expansion_.track(i).force[0];
    for (const Friction::Kind kind : friction_kinds) {
      if (tie.held && tie.frictions[kind].acts()) tie.frictions[kind].force = expansion_.drag(i, kind).force[0];
    }
  }
}

double Glide::excess_allowed(const Tie& tie, const Friction& friction) const {
  return std::max(least_excess, stage_.precision.accuracy) * friction.coefficient * burdens_.at(tie) +
         std::numeric_limits<double>::min();
}

bool Glide::is_overloaded(const Tie& tie) const {
  return tie.held && std::any_of(tie.frictions.begin(), tie.frictions.end(), [&](const Friction& friction) {
           return friction.sticks() &&
                  length(friction.force) > friction.coefficient * tie.force + excess_allowed(tie, friction);
         });
}

double Glide::first_slip(Index index, Friction::Kind kind, double until) {
  const Tie& tie = island_->ties[index];
  const Friction& friction = tie.frictions[kind];
  // In units of the burden, so that the squares stay in range.
  const double scale = 1 / (friction.coefficient * burdens_.at(tie) + std::numeric_limits<double>::min());
  Series<double> limit;
  limit.add(expansion_.track(index).force, friction.coefficient * scale);
  limit[0] += excess_allowed(tie, friction) * scale;
  Series<Vector> force;
  force.add(expansion_.drag(index, kind).force, scale);
  if (length(force[0]) + stray(force, until) < limit[0] - stray(limit, until)) return infinity;

  Series<double> room;
  room.add(dot(force, force), -1);
  for (int i = 0; i <= limit.degree; ++i) {
    for (int j = 0; j <= std::min(limit.degree, room.degree - i); ++j) room[i + j] += limit[i] * limit[j];
  }
  return first_fall(room, 0, 0, until);
}

double Glide::first_halt(Index index, Friction::Kind kind, double until) {
  const Tie& tie = island_->ties[index];
  const Expansion::Drag& drag = expansion_.drag(index, kind);
  const bool creeps = tie.frictions[kind].mode == Friction::Mode::creeps;
  // The series of a slip's own heading ends where the slip does, so it cannot tell when that is.
  Series<Vector> heading = drag.heading;
  if (!creeps) heading.degree = 0;
  const Series<double> along = dot(heading, drag.motion.part);
  const double noise = tie.slow_slip / 1024;
  double time = first_fall(along, along[0] > noise ? 0 : std::min(along[0], 0.0) - noise, 0, until);
  if (creeps && kind == Friction::sliding && tie.frictions[Friction::rolling].acts()) {
    time = std::min(time, first_fall(negated(along), -2 * tie.slow_slip, 0, std::min(time, until)));
  }
  if (!creeps || stage_.dimension == 2 || kind == Friction::spinning) return time;

  Series<Vector> side{.degree = heading.degree};
  for (int k = 0; k <= side.degree; ++k) side[k] = cross_term(expansion_.track(index).normal, heading, k);
  const Series<double> aside = dot(side, drag.motion.part);
  for (const Series<double>& series : {aside, negated(aside)}) {
    time = std::min(time, first_fall(series, -2 * tie.slow_slip, 0, std::min(time, until)));
  }
  return time;
}

double Glide::first_friction_change(Index index, double until) {
  const Tie& tie = island_->ties[index];
  double time = infinity;
  for (const Friction::Kind kind : friction_kinds) {
    if (tie.frictions[kind].sticks()) time = std::min(time, first_slip(index, kind, std::min(time, until)));
    if (tie.frictions[kind].slides()) time = std::min(time, first_halt(index, kind, std::min(time, until)));
  }
  return time;
}

} // namespace carom::detail
