#include "dynamics/rigid/time_stepping/stepping_island_builder.hpp"

#include "dynamics/rigid/islands/pace.hpp"

namespace carom::detail {
namespace {

/// A rope or rod under tension swings sideways like a string. In a longer step than this, that swing would grow.
double swing_time(const WorldState& world, const Constraint& constraint) {
  if (!constraint.is_rigid() || constraint.form != Constraint::Form::span) return infinity;
  const double response = world.bodies[constraint.a].inverse_mass + world.bodies[constraint.b].inverse_mass;
  return std::sqrt(constraint.rest / (std::abs(constraint.force) * response)) / 2;
}

} // namespace

/// What it would go by itself, and some more in case it is hit.
double SteppingIslandBuilder::reach_of(Index body) {
  const BodySim& sim = world_.bodies[body];
  if (sim.fixed || world_.is_stepping(body)) return sim.reach;
  const double stride = step_stride(world_.precision) * sim.size;
  const double acceleration = size_of(world_.free_acceleration(sim).linear);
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
    if (!sim.is_moving_wall()) return;
    const ContactPair& pair = world_.pairs[index];
    const Motion& wall = world_.motion(other);
    const double arm =
        length(world_.motion(member).position - wall.position) + length(pair.shift) + world_.bodies[member].size;
    const double speed = length(wall.velocity) + length(wall.spin) * std::min(arm, sim.arm);
    longest_step = std::min(longest_step, step_stride(world_.precision) * pair.size / speed);
  });
}

void SteppingIslandBuilder::gather(Index body) {
  group.clear();
  reaches.clear();
  pairs.clear();
  busy = no_index;
  find_members(body);
  if (busy != no_index) return;
  longest_step = Pace::of(world_, group.bodies, group.constraints).time_step(world_.precision);
  // Under the far greater tension of a flat net, a step is shortened only where it fails.
  const double shortest_swing = longest_step / threshold::swings_a_step;
  for (const Constraint& constraint : group.constraints)
    longest_step = std::min(longest_step, std::max(swing_time(world_, constraint), shortest_swing));
  for (const Index member : group.bodies) list_pairs(member);
}

} // namespace carom::detail
