// What a time step must keep. Its errors in these are small, but they would add up.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// The ends of an outcome are `duration` into the island's step.
class Conservation {
public:
  Conservation(const WorldState& world, const Island& island, double duration, StepOutcome& outcome)
      : world_(world), island_(island), duration_(duration), outcome_(outcome) {}

  /// If nothing outside acted, the bodies that touched get back the momenta that the island had, as a rigid motion.
  void keep_momenta();

  struct Energy {
    /// Kinetic and in springs, at the start.
    double before = 0;
    /// Beyond the work of steady forces.
    double gain = 0;
  };
  Energy energy() const;
  /// Books the loss. A gain is first set against the bodies' credit. What is left of it is taken from the motion of
  /// those that touched, in a way that keeps their contacts and, if they are free, their momenta.
  void keep_energy(const Energy& energy);

private:
  /// The bodies that touched, as if they were one.
  struct Whole {
    double mass = 0;
    Vector centre;
    Inertia inertia;

    Vector spin_for(const Vector& momentum) const;
  };

  const BodySim& sim(Index slot) const { return world_.bodies[island_.bodies[slot]]; }
  bool touched(Index slot) const { return outcome_.touches[slot] != Involvement::none; }
  Whole whole() const;
  /// The linear one, and the angular one about `centre`.
  Twist momenta_of(Index slot, const Motion& motion, const Vector& centre) const;
  void shed(double excess);

  const WorldState& world_;
  const Island& island_;
  double duration_;
  StepOutcome& outcome_;
};

} // namespace carom::detail
