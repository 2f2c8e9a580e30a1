// Projects an island's positions and velocities back onto its active constraints, before each step of its series.
#pragma once

#include "dynamics/rigid/event_driven/active_constraints.hpp"

namespace carom::detail {

class DriftCorrection {
public:
  DriftCorrection(WorldState& world, ActiveConstraints& active) : world_(world), active_(active) {}

  /// Of the island that was last factored. False if its constraints are too far off, or too near to locked.
  bool remove_drift();

private:
  bool is_small_shift() const;
  void shift_bodies();
  bool stop_drift();

  WorldState& world_;
  ActiveConstraints& active_;
  std::vector<Twist> drifting_;
};

} // namespace carom::detail
