#include "dynamics/rigid/islands/free_system.hpp"

namespace carom::detail {

bool is_unforced(const WorldState& world, const std::vector<Index>& bodies) {
  return is_zero(world.model->settings().gravity) && std::all_of(bodies.begin(), bodies.end(), [&](Index body) {
           return is_zero(world.bodies[body].push) && world.bodies[body].drag.fastest() == 0;
         });
}

Twist momenta_of(const BodySim& sim, const Motion& motion, const Vector& centre) {
  const Vector momentum = motion.velocity * sim.mass;
  return {momentum, cross(motion.position - centre, momentum) + sim.momentum_of(motion.pose, motion.spin)};
}

FreeSystem::FreeSystem(std::vector<Member> all) : members(std::move(all)) {
  for (const auto& [sim, motion] : members) {
    mass_ += sim->mass;
    centre += (motion->position - centre) * (sim->mass / mass_);
  }
  for (const auto& [sim, motion] : members) {
    const Vector arm = motion->position - centre;
    for (int axis = 0; axis < 3; ++axis) {
      const Vector spin = axis_vector<double>(axis);
      inertia_.rows[axis] += cross(arm, cross(spin, arm)) * sim->mass + sim->momentum_of(motion->pose, spin);
    }
  }
}

Twist FreeSystem::momenta() const {
  Twist sum;
  for (const auto& [sim, motion] : members) sum += momenta_of(*sim, *motion, centre);
  return sum;
}

Twist FreeSystem::rigid_motion(const Twist& momenta) const {
  const double trace = inertia_.rows[0].x + inertia_.rows[1].y + inertia_.rows[2].z;
  Inertia padded = inertia_;
  for (int axis = 0; axis < 3; ++axis) padded.rows[axis][axis] += threshold::line_moment * trace;
  return {momenta.linear / mass_, trace > 0 ? InertiaTensor(padded).spin_for(momenta.angular) : Vector{}};
}

Twist FreeSystem::part_of(const Member& member, const Twist& rigid) const {
  return {rigid.linear + cross(rigid.angular, member.motion->position - centre),
          member.sim->moment > 0 ? rigid.angular : Vector{}};
}

void FreeSystem::add_momenta(const Twist& momenta) {
  const Twist rigid = rigid_motion(momenta);
  for (const Member& member : members) {
    const Twist part = part_of(member, rigid);
    member.motion->velocity += part.linear;
    member.motion->spin += part.angular;
  }
}

} // namespace carom::detail
