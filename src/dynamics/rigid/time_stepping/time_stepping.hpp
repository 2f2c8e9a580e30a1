// Where events come too thick to follow one by one, an island advances in time steps.
#pragma once

#include "dynamics/rigid/collision/collision_detection.hpp"
#include "dynamics/rigid/islands/island_graph.hpp"
#include "dynamics/rigid/state/event_report.hpp"
#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"
#include "dynamics/rigid/time_stepping/stepping_island_builder.hpp"

namespace carom::detail {

class TimeStepping {
public:
  TimeStepping(WorldState& world, CollisionDetection& collisions, IslandGraph& graph, EventReport& report)
      : world_(world), collisions_(collisions), graph_(graph), report_(report) {}

  /// Gathers all that the body could reach in a step, and solves that step, unless the policy picks another mode.
  void begin_step(Index body);
  /// Ends the island's step now, which may be early. `known` is where it has got to, if that has been solved for.
  void end_step(Index leader, const StepOutcome* known = nullptr);

private:
  void fall_asleep();
  void plan_step(Index leader);
  void keep_forces(const Island& island, const StepOutcome& outcome);

  WorldState& world_;
  CollisionDetection& collisions_;
  IslandGraph& graph_;
  EventReport& report_;
  SteppingIslandBuilder builder_{world_};
  MoreauJeanStep step_{world_};
  StepOutcome partial_;
};

/// Counts the step in the `crowd` note.
void note_step(std::vector<Note>& notes, const StepOutcome& outcome);

} // namespace carom::detail
