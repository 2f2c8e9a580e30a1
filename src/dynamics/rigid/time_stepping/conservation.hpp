// What a time step must keep. Its errors in these are small, but they would add up.
#pragma once

#include "dynamics/rigid/islands/free_system.hpp"

namespace carom::detail {

class Conservation {
public:
  Conservation(const WorldState& world, const Island& island, StepOutcome& outcome)
      : world_(world), island_(island), outcome_(outcome) {}

  /// If nothing outside acted, the bodies that touched get back the momenta that the island had, as a rigid motion.
  void keep_momenta();

  struct Energy {
    /// Kinetic and in springs, at the start.
    double before = 0;
    /// Beyond the work of steady forces and motors.
    double gain = 0;
  };
  Energy energy() const;
  /// Books the loss. A gain is first set against the bodies' credit. What is left of it is taken from the motion of
  /// those that touched, in a way that keeps their contacts and, if they are free, their momenta.
  void keep_energy(const Energy& energy);

private:
  const BodySim& sim(Index slot) const { return world_.bodies[island_.bodies[slot]]; }
  bool touched(Index slot) const { return outcome_.touches[slot] != Involvement::none; }
  std::vector<FreeSystem::Member> touched_members();
  /// Of a link, when the island's bodies have these motions.
  double gap(const Constraint& link, const std::vector<Motion>& motions) const;
  void shed(double excess);

  const WorldState& world_;
  const Island& island_;
  StepOutcome& outcome_;
};

} // namespace carom::detail
