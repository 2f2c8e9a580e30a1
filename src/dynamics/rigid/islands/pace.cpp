#include "dynamics/rigid/islands/pace.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"

namespace carom::detail {
namespace {

/// A rope or rod under tension swings sideways like a string. In a longer step than this, that swing would grow.
double swing_time(const WorldState& world, const Constraint& constraint) {
  if (!constraint.is_rigid() || constraint.form != Constraint::Form::span) return infinity;
  const double response = world.bodies[constraint.a].inverse_mass + world.bodies[constraint.b].inverse_mass;
  return std::sqrt(constraint.rest / (std::abs(constraint.force) * response)) / 2;
}

} // namespace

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
    pace.acceleration = std::max(pace.acceleration, length(free.linear) + length(free.angular) * sim.size);
    pace.spring_rate = std::max(pace.spring_rate, sim.drag.fastest());
  }
  for (const Constraint& constraint : constraints) {
    double response = 0;
    for (const auto& [body, point] :
         {std::pair(constraint.a, constraint.on_a), std::pair(constraint.b, constraint.on_b)}) {
      const BodySim& sim = world.bodies[body];
      const Motion& motion = world.motion(body);
      pace.speed = std::max(pace.speed, length(motion.velocity) + length(motion.spin) * length(point) +
                                            length(sim.surface_velocity));
      if (const Shake& shake = sim.path.shake; shake.acts()) {
        pace.shake_rate = std::max(pace.shake_rate, shake.rate());
        pace.acceleration = std::max(pace.acceleration, length(shake.peak_acceleration()));
      }
      response += sim.inverse_mass + sim.inverse_moment * length_squared(point);
    }
    // The target may be out of all reach, or the bound far more than is needed, so the lesser counts.
    if (constraint.is_box()) {
      pace.speed = std::max(pace.speed, std::min(std::abs(constraint.target_speed),
                                                 std::sqrt(constraint.max_force * response * pace.size)));
    }
    if (constraint.is_rigid()) continue;
    if (constraint.is_soft_contact()) {
      // Hertz's force is as stiff as this at an overlap of a whole size, and softer at any real one.
      pace.contact_rate =
          std::max(pace.contact_rate, std::sqrt(force_slope(world, constraint, constraint.size) * response));
      continue;
    }
    pace.spring_rate =
        std::max({pace.spring_rate, std::sqrt(constraint.stiffness * response), constraint.damping * response});
  }
  return pace;
}

double Pace::time_step(const Precision& precision) const {
  const double stride = step_stride(precision);
  return std::min({precision.time_step * std::sqrt(size / acceleration), stride * size / speed,
                   stride / std::max(spring_rate, shake_rate)});
}

double step_time(WorldState& world, const std::vector<Index>& bodies, const std::vector<Constraint>& links) {
  const Pace pace = Pace::of(world, bodies, links);
  const double usual = pace.time_step(world.precision);
  double time = std::min(usual, world.precision.time_step / pace.spring_rate);
  // Under the far greater tension of a flat net, a step is shortened only where it fails.
  for (const Constraint& link : links)
    time = std::min(time, std::max(swing_time(world, link), usual / threshold::swings_a_step));
  return time;
}

double wall_time(WorldState& world, const ContactPair& pair, Index member, Index wall) {
  const Motion& motion = world.motion(wall);
  const double arm =
      length(world.motion(member).position - motion.position) + length(pair.shift) + world.bodies[member].size;
  const double speed = length(motion.velocity) + length(motion.spin) * std::min(arm, world.bodies[wall].arm);
  const Shake& shake = world.bodies[wall].path.shake;
  if (!shake.acts()) return step_stride(world.precision) * pair.size / speed;
  return step_stride(world.precision) * std::min(pair.size / (speed + length(shake.peak_velocity())), 1 / shake.rate());
}

} // namespace carom::detail
