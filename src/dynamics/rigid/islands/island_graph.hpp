// Which bodies form an island. An island is filed under one of its bodies, its leader.
#pragma once

#include "dynamics/rigid/collision/broad_phase.hpp"
#include "dynamics/rigid/islands/group.hpp"

namespace carom::detail {

class IslandGraph {
public:
  IslandGraph(WorldState& world, BroadPhase& broad_phase) : world_(world), broad_phase_(broad_phase) {}

  /// Makes each body an island that flies freely, with an event of this kind due now.
  void loosen(const std::vector<Index>& bodies, EventQueue::Kind next);
  /// Makes one island of them, which is due to step now.
  void join(Index leader, const std::vector<Index>& bodies);
  /// Makes the islands that the group's constraints hold together, with no paths or events yet. Returns their leaders,
  /// which are valid until the next call.
  const std::vector<Index>& split(const Group& group);

  // These are for islands that are not in a time step.

  /// The island's contacts are to be found afresh now. A pile's are found by its next step.
  void wake(Index leader);
  /// Wakes the islands that have a constraint on the body, and returns their leaders.
  std::vector<Index> wake_those_on(Index body);
  /// Takes the body out of every island's constraints, and out of the broad phase. The other constraints keep their
  /// past.
  void isolate(Index body);
  /// Leaves the body fixed where it is, with no colliders, links or events.
  void take_out(Index body);

private:
  void disband(Index leader);

  WorldState& world_;
  BroadPhase& broad_phase_;
  std::vector<Index> leaders_;
};

} // namespace carom::detail
