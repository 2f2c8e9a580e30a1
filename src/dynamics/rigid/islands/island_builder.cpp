#include "dynamics/rigid/islands/island_builder.hpp"

namespace carom::detail {

bool IslandBuilder::add_touches(Index index, bool near_misses) {
  ContactPair& pair = world_.pairs[index];
  pair.floor = -infinity;
  Margins margins = world_.margins(pair);
  const double near_miss = std::max(margins.touch, world_.precision.near_miss * pair.size);
  if (world_.bounding_gap(pair) > near_miss + world_.collider_of(pair, pair.a).own.hair) return false;
  const double gap = narrow_phase_.separation(pair).gap;
  if (gap > near_miss) return false;
  if (gap > margins.touch) {
    had_near_miss_ = true;
    if (!near_misses) return false;
    margins.touch = near_miss;
  }
  if (world_.soft) check_soft_depth(world_, pair, -gap);
  return narrow_phase_.add_touches(index, margins.touch);
}

bool IslandBuilder::gather(Index body, Group& group, bool near_misses) {
  group.clear();
  narrow_phase_.clear();
  had_near_miss_ = false;
  group.add_island_of(world_, body);
  for (Index slot = 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    group.add_links_of(world_, member);
    world_.for_each_pair(member, [&](Index pair, Index other) {
      const BodySim& sim = world_.bodies[other];
      const bool done = group.has(world_, other) && sim.slot < slot;
      if (!done && !world_.is_stepping(other) && add_touches(pair, near_misses)) group.add_island_of(world_, other);
    });
  }
  if (!narrow_phase_.add_contacts(group.constraints)) return false;
  if (world_.soft) ended_ = continue_soft_contacts(world_, group);
  return true;
}

} // namespace carom::detail
