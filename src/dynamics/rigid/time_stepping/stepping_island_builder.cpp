#include "dynamics/rigid/time_stepping/stepping_island_builder.hpp"

#include "dynamics/rigid/islands/pace.hpp"

namespace carom::detail {

/// What it would go by itself, and some more in case it is hit.
double SteppingIslandBuilder::reach_of(Index body) {
  const BodySim& sim = world_.bodies[body];
  if (sim.fixed || world_.is_stepping(body)) return sim.reach;
  const double stride = step_stride(world_.precision) * sim.size;
  const double acceleration = length(world_.free_acceleration(sim).linear);
  const double speed = fastest_point(sim, world_.motion(body));
  const double step = world_.precision.time_step * std::sqrt(sim.size / acceleration);
  return stride + (speed > 0 ? std::min(speed * step, stride) : 0);
}

std::optional<double> SteppingIslandBuilder::gap_within_reach(Index index, Index member, Index other) {
  const ContactPair& pair = world_.pairs[index];
  const double near = threshold::gathered_reach * (reaches[world_.bodies[member].slot] + reach_of(other));
  if (world_.bounding_gap(pair) > near) return std::nullopt;
  const double gap = world_.placed(pair).separations(separations_).gap;
  return gap <= near ? std::optional(gap) : std::nullopt;
}

void SteppingIslandBuilder::find_members(Index body) {
  group.add_island_of(world_, body);
  for (Index slot = 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    reaches.push_back(reach_of(member));
    broad_phase_.make_room(member, reaches.back());
    group.add_links_of(world_, member);
    world_.for_each_pair(member, [&](Index pair, Index other) {
      const BodySim& sim = world_.bodies[other];
      if (sim.fixed || group.has(world_, other) || !gap_within_reach(pair, member, other)) return;
      if (world_.is_stepping(other)) {
        busy = sim.island;
      } else {
        group.add_island_of(world_, other);
      }
    });
  }
}

/// Making room changes the pairs, so they are listed once every member has its room.
void SteppingIslandBuilder::list_pairs(Index member) {
  world_.for_each_pair(member, [&](Index index, Index other) {
    const BodySim& sim = world_.bodies[other];
    if (!sim.fixed && !(group.has(world_, other) && sim.slot > world_.bodies[member].slot)) return;
    const std::optional<double> gap = gap_within_reach(index, member, other);
    if (!gap) return;
    pairs.push_back({index, *gap});
    if (sim.is_moving_wall())
      longest_step = std::min(longest_step, wall_time(world_, world_.pairs[index], member, other));
  });
}

void SteppingIslandBuilder::gather(Index body) {
  group.clear();
  reaches.clear();
  pairs.clear();
  busy = no_index;
  find_members(body);
  if (busy != no_index) return;
  longest_step = step_time(world_, group.bodies, group.constraints);
  for (const Index member : group.bodies) list_pairs(member);
}

} // namespace carom::detail
