// The guard that keeps a time step from adding energy.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Slows all that touches or is joined alike. If none of that is fixed, it keeps its momentum. A body in free flight
/// made no error, and is left alone. `velocities` has one for each body of the island.
void shed_energy(const WorldState& world, const Island& island, const std::vector<const Constraint*>& closed,
                 double excess, std::vector<Twist>& velocities);

} // namespace carom::detail
