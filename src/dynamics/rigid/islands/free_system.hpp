// Bodies on which nothing outside acts, taken as one. A rigid motion that is added to them keeps their joints and
// contacts, and so can mend their momenta.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Whether neither gravity nor a push acts on them.
bool is_unforced(const WorldState& world, const std::vector<Index>& bodies);
/// The linear one, and the angular one about `centre`.
Twist momenta_of(const BodySim& sim, const Motion& motion, const Vector& centre);

class FreeSystem {
public:
  struct Member {
    const BodySim* sim = nullptr;
    Motion* motion = nullptr;
  };

  /// There is at least one.
  explicit FreeSystem(std::vector<Member> all);

  std::vector<Member> members;
  /// Of mass.
  Vector centre;

  /// About the centre.
  Twist momenta() const;
  /// The velocity of the centre, and the spin, that have these momenta.
  Twist rigid_motion(const Twist& momenta) const;
  Twist part_of(const Member& member, const Twist& rigid) const;
  void add_momenta(const Twist& momenta);

private:
  double mass_ = 0;
  Inertia inertia_;
};

} // namespace carom::detail
