#include "dynamics/rigid/time_stepping/step_solver.hpp"

#include "dynamics/rigid/islands/pace.hpp"

namespace carom::detail {

void StepSolver::start(const Island& island, double tolerance, double duration) {
  island_ = &island;
  duration_ = duration;
  tolerance_ = tolerance;
  const auto [lightest, heaviest] = mass_range(world_, island.bodies);
  heaviest_ = heaviest;
  masses_far_apart_ = heaviest > threshold::great_mass_ratio * lightest;
  solver_.start(static_cast<Index>(island.bodies.size()), heaviest_);
}

void StepSolver::push(const Constraint& constraint, const JacobianRow& row, double impulse) {
  const auto give = [this](const BodySim& sim, const Vector& linear, const Vector& angular, double amount) {
    if (sim.fixed) return;
    amount *= share_felt(sim);
    velocities[sim.slot].linear += linear * (amount * sim.inverse_mass);
    velocities[sim.slot].angular +=
        sim.inertia_tensor ? sim.spin_for(angular * amount) : angular * (amount * sim.inverse_moment);
  };
  give(world_.bodies[constraint.a], row.normal, row.torque_a, -impulse);
  give(world_.bodies[constraint.b], row.normal, row.torque_b, impulse);
}

/// Rolling meets no resistance in a step that its contact begins by sliding.
bool StepSolver::acts(const StepConstraint& stepped, Friction::Kind kind) const {
  const Constraint& constraint = stepped.constraint;
  if (shoving || constraint.frictions[kind].coefficient == 0) return false;
  if (kind != Friction::rolling || constraint.frictions[Friction::sliding].coefficient == 0) return true;
  const Motion a = contacts_.motion_at_start(constraint.a);
  const Motion b = contacts_.motion_at_start(constraint.b);
  const JacobianRow row = JacobianRow::of(constraint, a, b);
  const auto [lever_a, lever_b] = world_.levers(constraint, row, a, b);
  const Vector slip = cross(row.normal, b.velocity + cross(b.spin, lever_b) - a.velocity - cross(a.spin, lever_a) +
                                            world_.belt_velocity(constraint, row.normal));
  return length(slip) * island_->plan.usual_duration <= threshold::roughness * tolerance_;
}

void StepSolver::push(const StepConstraint& stepped, const Impulses& impulses, double factor) {
  push(stepped.constraint, stepped.row, impulses.normal * factor);
  for (const Friction::Kind kind : friction_kinds) {
    const Vector& impulse = impulses.frictions[kind];
    if (!is_zero(impulse) && acts(stepped, kind))
      push(stepped.constraint, world_.friction_row(stepped.constraint, stepped.row, kind, impulse), factor);
  }
}

double StepSolver::speed(const Constraint& constraint, const JacobianRow& row, const std::vector<Twist>& twists) const {
  const auto part = [&](Index body, const Vector& torque) {
    const BodySim& sim = world_.bodies[body];
    const Twist twist = sim.fixed ? Twist{sim.motion.velocity, sim.motion.spin} : twists[sim.slot];
    return dot(row.normal, twist.linear) + dot(torque, twist.angular);
  };
  return part(constraint.b, row.torque_b) - part(constraint.a, row.torque_a) + row.belt_speed;
}

void StepSolver::add_rows(const StepConstraint& stepped, double slack, const Impulses& impulses) {
  const Constraint& constraint = stepped.constraint;
  const auto add = [&](const JacobianRow& row, double row_slack, double impulse) {
    BlockRow& block = problem_.rows.emplace_back(world_.block_row(constraint, row));
    if (shoving) {
      for (double& value : block.on_a) value *= std::sqrt(share_felt(world_.bodies[constraint.a]));
      for (double& value : block.on_b) value *= std::sqrt(share_felt(world_.bodies[constraint.b]));
    }
    block.slack = row_slack;
    block.impulse = impulse;
    if (constraint.is_box()) block.bound = bound(constraint);
  };
  const auto normal = static_cast<Index>(problem_.rows.size());
  add(stepped.row, slack, impulses.normal);
  for (const Friction::Kind kind : friction_kinds) {
    const double coefficient = constraint.frictions[kind].coefficient;
    if (!acts(stepped, kind)) continue;
    const FrictionAxes axes(kind, stepped.row.normal, world_.dimension);
    const bool sticks = length(impulses.frictions[kind]) <
                        (1 - threshold::sticking_shares * threshold::friction_share) * coefficient * impulses.normal;
    problem_.cones.push_back({normal, static_cast<Index>(problem_.rows.size()), axes.size(), coefficient, sticks});
    for (const Vector& axis : axes) {
      const JacobianRow row = world_.friction_row(constraint, stepped.row, kind, axis);
      add(row, speed(constraint, row, velocities), dot(axis, impulses.frictions[kind]));
    }
  }
}

Impulses StepSolver::take_impulses(const StepConstraint& stepped) {
  Impulses impulses{problem_.rows[next_row_++].impulse};
  for (const Friction::Kind kind : friction_kinds) {
    if (!acts(stepped, kind)) continue;
    for (const Vector& axis : FrictionAxes(kind, stepped.row.normal, world_.dimension))
      impulses.frictions[kind] += axis * problem_.rows[next_row_++].impulse;
  }
  return impulses;
}

/// To speeds that would cover less than the tolerance in `duration`.
bool StepSolver::solve(double duration, int tries) {
  const bool splits = velocities.size() > threshold::few_bodies;
  // Nothing mends a slip that should not have been.
  const bool rough = tries == 0 && problem_.cones.empty();
  const double tolerance = tolerance_ / (2 * duration);
  const WarmGoal goal{tolerance * (rough ? threshold::roughness : 1), threshold::ideal_step_error * tolerance,
                      threshold::friction_share, tries < 2 ? threshold::friction_rounds : 0, splits};
  std::optional<BlockProblem> untouched;
  if (masses_far_apart_) untouched = problem_;
  bool solved = solver_.solve(problem_, goal);
  friction_error_ = solver_.friction_error();
  const bool cold = !solved && untouched;
  if (cold) {
    problem_ = std::move(*untouched);
    solved = cold_solver_.solve(problem_, static_cast<Index>(velocities.size()), tolerance);
    friction_error_ = problem_.cones.empty() ? 0 : infinity;
  }
  next_row_ = 0;
  for (Index k = 0; k < velocities.size(); ++k) {
    const BodySim& sim = world_.bodies[island_->bodies[k]];
    const Twist change = world_.unscaled(sim, cold ? cold_solver_.change(k) : solver_.change(k));
    const double share = std::sqrt(share_felt(sim));
    velocities[k].linear += change.linear * share;
    velocities[k].angular += change.angular * share;
  }
  return solved;
}

} // namespace carom::detail
