// Finds the bodies that must step together: all that could reach each other within one step.
#pragma once

#include "dynamics/rigid/collision/broad_phase.hpp"
#include "dynamics/rigid/islands/group.hpp"

namespace carom::detail {

class SteppingIslandBuilder {
public:
  explicit SteppingIslandBuilder(WorldState& world) : world_(world), broad_phase_(world) {}

  void gather(Index body);

  Group group;
  /// For each body, how far it may go.
  std::vector<double> reaches;
  std::vector<NearPair> pairs;
  /// A stepping island within reach that is in the middle of a step. Until it ends that, the rest is incomplete.
  Index busy = no_index;
  double longest_step = infinity;

private:
  double reach_of(Index body);
  std::optional<double> gap_within_reach(Index index, Index member, Index other);
  void find_members(Index body);
  void list_pairs(Index member);

  WorldState& world_;
  BroadPhase broad_phase_;
  std::vector<Separation> separations_;
};

} // namespace carom::detail
