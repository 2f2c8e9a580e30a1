#pragma once

#include "dynamics/rigid/stage.hpp"

namespace carom::detail {

/// Some bodies that can move, and the ties that act on them.
struct Group {
  std::vector<Index> bodies;
  std::vector<Tie> ties;

  void clear() {
    bodies.clear();
    ties.clear();
  }
  bool has(const Stage& stage, Index body) const {
    const Index slot = stage.movers[body].slot;
    return slot < bodies.size() && bodies[slot] == body;
  }
  /// Adds the body with all its island, unless it is fixed or here already.
  void add_island_of(Stage& stage, Index body) {
    if (stage.movers[body].fixed || has(stage, body)) return;
    for (const Index member : stage.islands[stage.movers[body].island].bodies) {
      stage.movers[member].slot = static_cast<Index>(bodies.size());
      bodies.push_back(member);
    }
  }
  /// Adds a member's joints, ropes and springs, and the bodies at their other ends.
  void add_links_of(Stage& stage, Index body) {
    for (const Index link : stage.movers[body].links) {
      const Tie& tie = stage.links[link];
      add_island_of(stage, tie.a == body ? tie.b : tie.a);
      if (tie.b == body) ties.push_back(tie); // b is never the fixed end
    }
  }
};

} // namespace carom::detail
