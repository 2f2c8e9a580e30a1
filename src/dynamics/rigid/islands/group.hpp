#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Some bodies that can move, and the constraints that act on them.
struct Group {
  std::vector<Index> bodies;
  std::vector<Constraint> constraints;

  void clear() {
    bodies.clear();
    constraints.clear();
  }
  bool has(const WorldState& world, Index body) const {
    const Index slot = world.bodies[body].slot;
    return slot < bodies.size() && bodies[slot] == body;
  }
  /// Adds the body with all its island, unless it is fixed or here already.
  void add_island_of(WorldState& world, Index body) {
    if (world.bodies[body].fixed || has(world, body)) return;
    for (const Index member : world.islands[world.bodies[body].island].bodies) {
      world.bodies[member].slot = static_cast<Index>(bodies.size());
      bodies.push_back(member);
    }
  }
  /// Adds a member's joints, ropes and springs, and the bodies at their other ends.
  void add_links_of(WorldState& world, Index body) {
    for (const Index link : world.bodies[body].links) {
      const Constraint& constraint = world.links[link];
      add_island_of(world, constraint.a == body ? constraint.b : constraint.a);
      if (constraint.b == body) constraints.push_back(constraint); // b is never the fixed end
    }
  }
};

} // namespace carom::detail
