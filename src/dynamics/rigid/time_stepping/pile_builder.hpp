// Keeps a pile together from step to step: it takes in what comes near, and lets go of what has left.
#pragma once

#include "dynamics/rigid/collision/broad_phase.hpp"
#include "dynamics/rigid/islands/group.hpp"
#include "dynamics/rigid/time_stepping/step_frame.hpp"
#include "numeric/disjoint_sets.hpp"
#include "numeric/team.hpp"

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
  /// Those of its pairs in which a body of another island could come near.
  std::vector<Index> outer_pairs;
  /// Whether it has taken in other islands, and the bodies of its own that it has let go.
  bool has_grown = false;
  std::vector<Index> left;
  /// As `SteppingIslandBuilder`'s.
  Index busy = no_index;
  double longest_step = infinity;

  /// How far any of its bodies may go in a step.
  double reach_of(Index body) const;
  /// Makes the members' fat boxes hold them on their ways. Adds the pairs that this makes to `outer_pairs` and the
  /// plan's. False if one goes beyond its reach.
  bool make_room(const StepFrame& frame, StepPlan& plan);

private:
  /// Round a collider of a member.
  struct Ball {
    Vector centre;
    double radius = 0;
    Index slot = no_index;
    std::uint32_t round = 0;
  };

  enum class Room : std::uint8_t { enough, lacking, beyond_reach };
  /// A pair as one of its members sees it.
  struct Sighting {
    NearPair near;
    Index slot = 0;
    /// `no_index` if the other is no member.
    Index other_slot = no_index;
  };

  void look_around(Index slot);
  /// False if it has taken in more bodies, and must be called again.
  bool list_pairs();
  void meet_outsider(Index index, Index member);
  bool let_go_of_strays();
  void add_new_pairs(Index body, StepPlan& plan);

  WorldState& world_;
  BroadPhase broad_phase_;
  /// By collider. Those of this `round_` are the members'.
  std::vector<Ball> balls_;
  std::uint32_t round_ = 0;
  /// By lot of slots.
  std::vector<Apart<std::vector<Sighting>>> sightings_;
  /// The slots that pairs or links join.
  DisjointSets parts_;
  std::vector<Separation> separations_;
  std::vector<Room> rooms_;
  std::vector<std::pair<Index, Twist>> moves_;
};

} // namespace carom::detail
