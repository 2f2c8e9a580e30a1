// Keeps each body's next possible collision in the event queue.
#pragma once

#include "dynamics/rigid/collision/broad_phase.hpp"
#include "dynamics/rigid/collision/sensor_watch.hpp"
#include "dynamics/rigid/collision/time_of_impact.hpp"

namespace carom::detail {

struct CollisionDetection {
  explicit CollisionDetection(WorldState& state)
      : world(state), broad_phase(state), time_of_impact(state), sensors(state) {}

  /// Looks ahead for bodies that have new paths.
  void watch(const std::vector<Index>& bodies);

  /// That part of it which is for sensors and meshes.
  void watch_others(Index body);

  WorldState& world;
  BroadPhase broad_phase;
  TimeOfImpact time_of_impact;
  SensorWatch sensors;
};

} // namespace carom::detail
