// Keeps a pile together from step to step: it takes in what comes near, and lets go of what has left.
#pragma once

#include "dynamics/rigid/collision/broad_phase.hpp"
#include "dynamics/rigid/islands/group.hpp"

namespace carom::detail {

class PileBuilder {
public:
  explicit PileBuilder(WorldState& world) : world_(world), broad_phase_(world) {}

  /// Starts from the island that the body is in.
  void gather(Index body);

  /// Its bodies are in order.
  Group group;
  /// All among them, and between them and fixed bodies.
  std::vector<NearPair> pairs;
  /// Those of its pairs in which a body of another island, or a fixed one that moves, could come near.
  std::vector<Index> outer_pairs;
  /// Bodies of other islands that it has taken in, and those of its own that it has let go.
  std::vector<Index> joined;
  std::vector<Index> left;
  /// As `SteppingIslandBuilder`'s.
  Index busy = no_index;
  double longest_step = infinity;

  /// How far any of its bodies may go in a step.
  double reach_of(Index body) const;
  /// Makes the body's fat boxes hold it on its way. Adds the pairs that this makes to `outer_pairs` and the plan's.
  void make_room(Index body, const Twist& displacement, StepPlan& plan);

private:
  /// Round a collider of a member.
  struct Ball {
    Vector centre;
    double radius = 0;
    Index slot = no_index;
    std::uint32_t round = 0;
  };

  /// False if it has taken in more bodies, and must be called again.
  bool list_pairs();
  void meet_outsider(Index index, Index member, Index other);
  Index root_of(Index slot);
  bool let_go_of_strays();

  WorldState& world_;
  BroadPhase broad_phase_;
  /// By collider. Those of this `round_` are the members'.
  std::vector<Ball> balls_;
  std::uint32_t round_ = 0;
  /// A forest of the slots, whose trees are the parts that have pairs or links.
  std::vector<Index> parents_;
  std::vector<Separation> separations_;
};

} // namespace carom::detail
