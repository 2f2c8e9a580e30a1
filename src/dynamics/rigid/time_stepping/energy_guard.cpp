#include "dynamics/rigid/time_stepping/energy_guard.hpp"

#include "numeric/sort_uniquely.hpp"

namespace carom::detail {

void shed_energy(const WorldState& world, const Island& island, const std::vector<const Constraint*>& closed,
                 double excess, std::vector<Twist>& velocities) {
  const bool grounded = std::any_of(closed.begin(), closed.end(), [&](const Constraint* constraint) {
    return world.bodies[constraint->a].fixed || world.bodies[constraint->b].fixed;
  });
  std::vector<Index> slots;
  const auto take_part = [&](const Constraint& constraint) {
    for (const Index body : {constraint.a, constraint.b}) {
      if (!world.bodies[body].fixed) slots.push_back(world.bodies[body].slot);
    }
  };
  for (const Constraint* constraint : closed) take_part(*constraint);
  std::for_each(island.constraints.begin(), island.constraints.end(), take_part);
  sort_uniquely(slots);
  Vector momentum;
  double mass = 0;
  for (const Index k : slots) {
    momentum += velocities[k].linear * world.bodies[island.bodies[k]].mass;
    mass += world.bodies[island.bodies[k]].mass;
  }
  const Vector mean = grounded ? Vector{} : momentum / mass;
  double kinetic = 0;
  for (const Index k : slots) {
    const BodySim& sim = world.bodies[island.bodies[k]];
    kinetic += sim.mass * length_squared(velocities[k].linear - mean) / 2 +
               sim.turning_energy(sim.motion.pose, velocities[k].angular);
  }
  const double factor = kinetic > excess ? std::sqrt(1 - excess / kinetic) : 0;
  for (const Index k : slots)
    velocities[k] = {mean + (velocities[k].linear - mean) * factor, velocities[k].angular * factor};
}

} // namespace carom::detail
