// The guard that keeps a stepping island's step from adding energy.
#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"

namespace carom::detail {

/// With the work of steady forces counted from the start of the step.
double MoreauJeanStep::energy(bool at_end) {
  const std::vector<Twist>& velocities = at_end ? velocities_ : first_velocities_;
  double sum = 0;
  for (Index k = 0; k < velocities.size(); ++k) {
    const BodySim& sim = world_.bodies[island_->bodies[k]];
    const Twist free = world_.free_acceleration(sim);
    const double gone = at_end ? duration_ : 0;
    sum += sim.mass * (length_squared(velocities[k].linear) / 2 - dot(free.linear, tried_[k].linear) * gone);
    const Pose<double>& pose = at_end ? sim.motion.pose : island_->plan.starts[k].pose;
    sum += sim.turning_energy(pose, velocities[k].angular) - dot(sim.push.angular, tried_[k].angular) * gone;
  }
  for (const Constraint& constraint : island_->constraints) {
    if (constraint.role != Constraint::Role::spring) continue;
    const auto motion = [&](Index body) { return at_end ? world_.motion(body) : contacts_.motion_at_start(body); };
    sum +=
        stored_energy(world_, constraint, JacobianRow::of(constraint, motion(constraint.a), motion(constraint.b)).gap);
    driven_ = driven_ || world_.bodies[constraint.a].is_moving_wall();
  }
  return sum;
}

/// Slows all that touches or is joined alike. If none of that is fixed, it keeps its momentum. A body in free
/// flight made no error, and is left alone.
void MoreauJeanStep::shed_energy(double excess) {
  const bool grounded = std::any_of(closed_.begin(), closed_.end(), [this](const Closed& closed) {
    return world_.bodies[closed.stepped->constraint.a].fixed || world_.bodies[closed.stepped->constraint.b].fixed;
  });
  std::vector<Index> slots;
  const auto take_part = [&](const Constraint& constraint) {
    for (const Index body : {constraint.a, constraint.b}) {
      if (!world_.bodies[body].fixed) slots.push_back(world_.bodies[body].slot);
    }
  };
  for (const Closed& closed : closed_) take_part(closed.stepped->constraint);
  std::for_each(island_->constraints.begin(), island_->constraints.end(), take_part);
  std::sort(slots.begin(), slots.end());
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  Vector momentum;
  double mass = 0;
  for (const Index k : slots) {
    momentum += velocities_[k].linear * world_.bodies[island_->bodies[k]].mass;
    mass += world_.bodies[island_->bodies[k]].mass;
  }
  const Vector mean = grounded ? Vector{} : momentum / mass;
  double kinetic = 0;
  for (const Index k : slots) {
    const BodySim& sim = world_.bodies[island_->bodies[k]];
    kinetic += sim.mass * length_squared(velocities_[k].linear - mean) / 2 +
               sim.turning_energy(sim.motion.pose, velocities_[k].angular);
  }
  const double factor = kinetic > excess ? std::sqrt(1 - excess / kinetic) : 0;
  for (const Index k : slots)
    velocities_[k] = {mean + (velocities_[k].linear - mean) * factor, velocities_[k].angular * factor};
}

} // namespace carom::detail
