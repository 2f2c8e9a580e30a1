// Makes a world's bodies and links, and changes them between events. Each change costs what its body touches.
#pragma once

#include "dynamics/engine.hpp"
#include "dynamics/rigid/event_loop.hpp"

namespace carom::detail {

class Editor {
public:
  Editor(WorldState& world, EventLoop& loop)
      : world_(world), graph_(loop.graph), broad_phase_(loop.collisions.broad_phase) {}

  /// Fills an empty world from its model. Throws InputError if that holds what cannot be run.
  void populate();

  /// The leaders of the islands whose step must end before the body is edited.
  std::vector<Index> steps_around(Index body) const;

  void add(Index id);
  void remove(Index body);
  void restate(const Restatement& change);
  void take_drag(Index body);
  void set_push(Index body, const Twist& push);
  void set_motor(Index joint, const Motor& motor);

private:
  void add_links();
  void enter(Index body);
  void allow_overlap(Index index);
  void raise_crush_limit(Index body);
  void set_motion(Index body, const BodyState& state);

  WorldState& world_;
  IslandGraph& graph_;
  BroadPhase& broad_phase_;
  std::vector<Separation> separations_;
};

/// Throws InputError if a joint would no longer hold. `state_of` gives a body's state before the changes.
void check_joints(const WorldState& world, std::span<const Restatement> changes,
                  const std::function<BodyState(Index)>& state_of);

} // namespace carom::detail
