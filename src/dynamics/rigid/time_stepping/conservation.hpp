// What a time step must keep. Its errors in these are small, but they would add up.
#pragma once

#include "dynamics/rigid/islands/free_system.hpp"

namespace carom::detail {

class Conservation {
public:
  /// `outcome` is for so long after the start of the step.
  Conservation(const WorldState& world, const Island& island, double duration, StepOutcome& outcome);

  /// If nothing outside acted, the bodies that touched get back the momenta that the island had, as a rigid motion.
  void keep_momenta();

  struct Energy {
    /// Kinetic and in springs, at the start. Like the gain, it is as seen from the walls.
    double before = 0;
    /// Beyond the work of steady forces and motors.
    double gain = 0;
  };
  Energy energy() const;
  /// Books the loss. A gain is first set against the bodies' credit. What is left of it is taken from the motion of
  /// those that touched, in a way that keeps their contacts and, if they are free, their momenta.
  /// If nothing in the island can lose energy, they get a loss back in the same way.
  void keep_energy(const Energy& energy);
  bool is_lossless() const;

private:
  const BodySim& sim(Index slot) const { return world_.bodies[island_.bodies[slot]]; }
  bool touched(Index slot) const { return outcome_.touches[slot] != Involvement::none; }
  std::vector<FreeSystem::Member> touched_members();
  /// Of a link, at the start or the end.
  double gap(const Constraint& link, bool at_end) const;
  /// Returns the energy that it took, which may be negative.
  double shed(double excess);

  const WorldState& world_;
  const Island& island_;
  double duration_;
  StepOutcome& outcome_;
  /// The walls do no work in a frame that moves so. There is none if they turn, or move against each other.
  std::optional<Vector> walls_velocity_;
};

} // namespace carom::detail
