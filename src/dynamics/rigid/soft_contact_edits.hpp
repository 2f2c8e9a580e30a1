// Placing a body takes its contacts away. Soft ones hold energy and have a past, so they are made again at once.
#pragma once

#include "dynamics/carryover.hpp"
#include "dynamics/rigid/islands/island_graph.hpp"

namespace carom::detail {

/// Of the soft contacts of bodies that are about to be placed.
std::vector<SoftContactPast> soft_pasts_of(WorldState& world, IslandGraph& graph, std::vector<Index> bodies);

/// Makes the soft contacts of bodies that have just been placed, and returns the energy in those and their neighbours.
/// Each takes the nearest of the `pasts` of its two bodies.
double make_soft_contacts(WorldState& world, IslandGraph& graph, const std::vector<Index>& bodies,
                          const std::vector<SoftContactPast>& pasts);

} // namespace carom::detail
