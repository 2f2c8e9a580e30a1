// The guard that keeps a crowd's step from adding energy.
#include "dynamics/rigid/crowd_step.hpp"
#include "dynamics/rigid/soft.hpp"

namespace carom::detail {

/// With the work of steady forces counted from the start of the step.
double CrowdStep::energy(bool at_end) {
  const std::vector<Twist>& velocities = at_end ? velocities_ : first_velocities_;
  double sum = 0;
  for (Index k = 0; k < velocities.size(); ++k) {
    const Mover& mover = stage_.movers[island_->bodies[k]];
    const Twist free = stage_.free_acceleration(mover);
    const double gone = at_end ? duration_ : 0;
    sum += mover.mass * (length_squared(velocities[k].linear) / 2 - dot(free.linear, tried_[k].linear) * gone);
    const Pose<double>& pose = at_end ? mover.motion.pose : island_->plan.starts[k].pose;
    sum += mover.turning_energy(pose, velocities[k].angular) - dot(mover.push.angular, tried_[k].angular) * gone;
  }
  for (const Tie& tie : island_->ties) {
    if (tie.role != Tie::Role::spring) continue;
    const auto motion = [&](Index body) { return at_end ? stage_.motion(body) : contacts_.motion_at_start(body); };
    sum += stored_energy(stage_, tie, Row::of(tie, motion(tie.a), motion(tie.b)).gap);
    driven_ = driven_ || stage_.movers[tie.a].is_moving_wall();
  }
  return sum;
}

/// Slows all that touches or is tied alike. If none of that is fixed, it keeps its momentum. A body in free flight made
/// no error, and is left alone.
void CrowdStep::shed_energy(double excess) {
  const bool grounded = std::any_of(closed_.begin(), closed_.end(), [this](const Closed& closed) {
    return stage_.movers[closed.restraint->tie.a].fixed || stage_.movers[closed.restraint->tie.b].fixed;
  });
  std::vector<Index> slots;
  const auto take_part = [&](const Tie& tie) {
    for (const Index body : {tie.a, tie.b}) {
      if (!stage_.movers[body].fixed) slots.push_back(stage_.movers[body].slot);
    }
  };
  for (const Closed& closed : closed_) take_part(closed.restraint->tie);
  std::for_each(island_->ties.begin(), island_->ties.end(), take_part);
  std::sort(slots.begin(), slots.end());
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  Vector momentum;
  double mass = 0;
  for (const Index k : slots) {
    momentum += velocities_[k].linear * stage_.movers[island_->bodies[k]].mass;
    mass += stage_.movers[island_->bodies[k]].mass;
  }
  const Vector mean = grounded ? Vector{} : momentum / mass;
  double kinetic = 0;
  for (const Index k : slots) {
    const Mover& mover = stage_.movers[island_->bodies[k]];
    kinetic += mover.mass * length_squared(velocities_[k].linear - mean) / 2 +
               mover.turning_energy(mover.motion.pose, velocities_[k].angular);
  }
  const double factor = kinetic > excess ? std::sqrt(1 - excess / kinetic) : 0;
  for (const Index k : slots)
    velocities_[k] = {mean + (velocities_[k].linear - mean) * factor, velocities_[k].angular * factor};
}

} // namespace carom::detail
