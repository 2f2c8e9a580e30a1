// Where events come too thick to follow one by one, an island advances in time steps.
#pragma once

#include "dynamics/rigid/collision/collision_detection.hpp"
#include "dynamics/rigid/islands/island_graph.hpp"
#include "dynamics/rigid/state/event_report.hpp"
#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"
#include "dynamics/rigid/time_stepping/pile_builder.hpp"
#include "dynamics/rigid/time_stepping/pile_step.hpp"
#include "dynamics/rigid/time_stepping/stepping_island_builder.hpp"

namespace carom::detail {

class TimeStepping {
public:
  TimeStepping(WorldState& world, CollisionDetection& collisions, IslandGraph& graph, EventReport& report)
      : world_(world), collisions_(collisions), graph_(graph), report_(report) {}

  /// Gathers all that the body could reach in a step, and solves that step, unless the policy picks another mode.
  /// If an island among them has an impact at this instant, it only returns that island, whose impact must come first.
  std::optional<Index> begin_step(Index body);
  /// Ends the island's step now, which may be early. `known` is where it has got to, if that has been found.
  void end_step(Index leader, const StepOutcome* known = nullptr);

private:
  std::optional<Index> first_with_impact(const Group& group) const;
  /// False if the group is not to step now, and has been dealt with.
  bool goes_on_stepping(Group& group, const std::vector<NearPair>& pairs, double longest_step);
  void fall_asleep(Group& group, const std::vector<NearPair>& pairs);
  void begin_small_step(Index body, double overlap);
  void begin_pile_step(Index body);
  /// Returns the length of step to try first.
  double start_plan(Index leader, const Group& group, const std::vector<NearPair>& pairs, double longest_step);
  void begin_direct_pile_step(Index leader);
  void commit_pile_step(Index leader, double duration);
  void commit_plan(Index leader, double duration);
  void drop_plan(Island& island);
  void keep_forces(const Island& island, const StepOutcome& outcome);

  WorldState& world_;
  CollisionDetection& collisions_;
  IslandGraph& graph_;
  EventReport& report_;
  SteppingIslandBuilder builder_{world_};
  MoreauJeanStep step_{world_};
  PileBuilder pile_builder_{world_};
  PileStep pile_step_{world_};
  /// The last that was dropped, for its memory.
  StepPlan spare_plan_;
  /// For each of a pile's pairs, whether it has an event.
  Flags watched_;
};

/// Counts the step in the `crowd` note.
void note_step(std::vector<Note>& notes, const StepOutcome& outcome);

} // namespace carom::detail
