// A crowd's restraints as the solver's rows, and their impulses back.
#include "dynamics/rigid/crowd_step.hpp"

namespace carom::detail {
namespace {

/// How much worse an answer may be if the next try, or the next step, will mend it.
constexpr double roughness = 3e3;
/// The share by which friction may be off its limit, which is far less than a step's own error, and the rounds
/// that one solve may spend on it. The next solve goes on from there.
constexpr double friction_share = 1e-3;
constexpr int friction_rounds = 8;
/// Among more, friction is found less exactly.
constexpr std::size_t few_bodies = 12;

} // namespace

void CrowdStep::push(const Tie& tie, const Row& row, double impulse) {
  const auto give = [this](const Mover& mover, const Vector& linear, const Vector& angular, double amount) {
    if (mover.fixed) return;
    amount *= share_felt(mover);
    velocities_[mover.slot].linear += linear * (amount * mover.inverse_mass);
    velocities_[mover.slot].angular +=
        mover.lopsided ? mover.spin_for(angular * amount) : angular * (amount * mover.inverse_moment);
  };
  give(stage_.movers[tie.a], row.normal, row.torque_a, -impulse);
  give(stage_.movers[tie.b], row.normal, row.torque_b, impulse);
}

/// Rolling meets no resistance in a step that its contact begins by sliding.
bool CrowdStep::acts(const Restraint& restraint, Friction::Kind kind) const {
  const Tie& tie = restraint.tie;
  if (shoving_ || tie.frictions[kind].coefficient == 0) return false;
  if (kind != Friction::rolling || tie.frictions[Friction::sliding].coefficient == 0) return true;
  const Motion a = contacts_.motion_at_start(tie.a);
  const Motion b = contacts_.motion_at_start(tie.b);
  const Row row = Row::of(tie, a, b);
  const auto [lever_a, lever_b] = stage_.levers(tie, row, a, b);
  const Vector slip = cross(row.normal, b.velocity + cross(b.spin, lever_b) - a.velocity - cross(a.spin, lever_a));
  return length(slip) * island_->plan.usual_duration <= roughness * tolerance_;
}

void CrowdStep::push(const Restraint& restraint, const Impulses& impulses, double factor) {
  push(restraint.tie, restraint.row, impulses.normal * factor);
  for (const Friction::Kind kind : friction_kinds) {
    const Vector& impulse = impulses.frictions[kind];
    if (!is_zero(impulse) && acts(restraint, kind))
      push(restraint.tie, stage_.friction_row(restraint.tie, restraint.row, kind, impulse), factor);
  }
}

double CrowdStep::speed(const Tie& tie, const Row& row, const std::vector<Twist>& velocities) const {
  const auto part = [&](Index body, const Vector& torque) {
    const Mover& mover = stage_.movers[body];
    const Twist twist = mover.fixed ? Twist{mover.motion.velocity, mover.motion.spin} : velocities[mover.slot];
    return dot(row.normal, twist.linear) + dot(torque, twist.angular);
  };
  return part(tie.b, row.torque_b) - part(tie.a, row.torque_a);
}

void CrowdStep::add_rows(const Restraint& restraint, double slack, const Impulses& impulses) {
  const Tie& tie = restraint.tie;
  const auto add = [&](const Row& row, double row_slack, double impulse) {
    BlockRow& block = problem_.rows.emplace_back(stage_.block_row(tie, row));
    if (shoving_) {
      for (double& value : block.on_a) value *= std::sqrt(share_felt(stage_.movers[tie.a]));
      for (double& value : block.on_b) value *= std::sqrt(share_felt(stage_.movers[tie.b]));
    }
    block.slack = row_slack;
    block.impulse = impulse;
  };
  const auto normal = static_cast<Index>(problem_.rows.size());
  add(restraint.row, slack, impulses.normal);
  for (const Friction::Kind kind : friction_kinds) {
    const double coefficient = tie.frictions[kind].coefficient;
    if (!acts(restraint, kind)) continue;
    const FrictionAxes axes(kind, restraint.row.normal, stage_.dimension);
    const bool sticks = length(impulses.frictions[kind]) < (1 - 4 * friction_share) * coefficient * impulses.normal;
    problem_.cones.push_back({normal, static_cast<Index>(problem_.rows.size()), axes.size(), coefficient, sticks});
    for (const Vector& axis : axes) {
      const Row row = stage_.friction_row(tie, restraint.row, kind, axis);
      add(row, speed(tie, row, velocities_), dot(axis, impulses.frictions[kind]));
    }
  }
}

CrowdStep::Impulses CrowdStep::take_impulses(const Restraint& restraint) {
  Impulses impulses{problem_.rows[next_row_++].impulse};
  for (const Friction::Kind kind : friction_kinds) {
    if (!acts(restraint, kind)) continue;
    for (const Vector& axis : FrictionAxes(kind, restraint.row.normal, stage_.dimension))
      impulses.frictions[kind] += axis * problem_.rows[next_row_++].impulse;
  }
  return impulses;
}

/// To speeds that would cover less than the tolerance in `duration`.
bool CrowdStep::solve(double duration, int tries) {
  const bool splits = velocities_.size() > few_bodies;
  // Nothing mends a slip that should not have been.
  const bool rough = tries == 0 && (splits || problem_.cones.empty());
  const double tolerance = tolerance_ / (2 * duration);
  const WarmGoal goal{tolerance * (rough ? roughness : 1), 1e-4 * tolerance, friction_share,
                      tries < 2 ? friction_rounds : 0, splits};
  std::optional<BlockProblem> untouched;
  if (masses_far_apart_) untouched = problem_;
  bool solved = solver_.solve(problem_, goal);
  friction_error_ = solver_.friction_error();
  const bool cold = !solved && untouched;
  if (cold) {
    problem_ = std::move(*untouched);
    solved = cold_solver_.solve(problem_, static_cast<Index>(velocities_.size()), tolerance);
    friction_error_ = problem_.cones.empty() ? 0 : infinity;
  }
  next_row_ = 0;
  for (Index k = 0; k < velocities_.size(); ++k) {
    const Mover& mover = stage_.movers[island_->bodies[k]];
    const Twist change = stage_.unscaled(mover, cold ? cold_solver_.change(k) : solver_.change(k));
    const double share = std::sqrt(share_felt(mover));
    velocities_[k].linear += change.linear * share;
    velocities_[k].angular += change.angular * share;
  }
  return solved;
}

} // namespace carom::detail
