// A body that touches a pocket leaves the run.
#pragma once

#include "dynamics/rigid/islands/island_graph.hpp"
#include "dynamics/rigid/state/event_report.hpp"

namespace carom::detail {

/// Takes out those of the bodies that touch a pocket. If there are any, the others get an event of this kind now.
bool take_by_pockets(WorldState& world, IslandGraph& graph, const std::vector<Index>& bodies, EventQueue::Kind next,
                     EventReport& report);

} // namespace carom::detail
