#include "dynamics/rigid/islands/pace.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"

namespace carom::detail {

double fastest_point(const BodySim& sim, const BodyState& state) {
  return length(state.velocity) + (is_zero(state.spin) ? 0 : length(state.spin) * sim.arm);
}

std::pair<double, double> mass_range(const WorldState& world, const std::vector<Index>& bodies) {
  std::pair range{infinity, 0.0};
  for (const Index body : bodies) {
    range = {std::min(range.first, world.bodies[body].mass), std::max(range.second, world.bodies[body].mass)};
  }
  return range;
}

Pace Pace::of(WorldState& world, const std::vector<Index>& bodies, const std::vector<Constraint>& constraints) {
  Pace pace;
  for (const Index body : bodies) {
    const BodySim& sim = world.bodies[body];
    world.motion(body); // its pose must be of now
    const Twist free = world.free_acceleration(sim);
    pace.size = std::min(pace.size, sim.size);
    pace.speed =
        std::max({pace.speed, fastest_point(sim, world.motion(body)), sim.top_speed / threshold::speed_memory});
    if (sim.inertia_tensor) pace.speed = std::max(pace.speed, length(world.motion(body).spin) * sim.size / 2);
    pace.acceleration = std::max(pace.acceleration, length(free.linear) + size_of(free.angular) * sim.size);
  }
  for (const Constraint& constraint : constraints) {
    double response = 0;
    for (const auto& [body, point] :
         {std::pair(constraint.a, constraint.on_a), std::pair(constraint.b, constraint.on_b)}) {
      const BodySim& sim = world.bodies[body];
      const Motion& motion = world.motion(body);
      pace.speed = std::max(pace.speed, size_of(motion.velocity) + size_of(motion.spin) * size_of(point));
      response += sim.inverse_mass + sim.inverse_moment * length_squared(point);
    }
    if (constraint.is_rigid()) continue;
    // Hertz's force is as stiff as this at an overlap of a whole size, and softer at any real one.

    const double stiffness = constraint.stiffness * (is_hertz(world, constraint) ? std::sqrt(constraint.size) : 1);
    pace.spring_rate = std::max({pace.spring_rate, std::sqrt(stiffness * response), constraint.damping * response});
  }
  return pace;
}

double Pace::time_step(const Precision& precision) const {
  const double stride = step_stride(precision);
  return std::min({precision.time_step * std::sqrt(size / acceleration), stride * size / speed, stride / spring_rate});
}

} // namespace carom::detail
