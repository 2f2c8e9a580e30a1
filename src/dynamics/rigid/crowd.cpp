#include "dynamics/rigid/crowd.hpp"

#include "dynamics/rigid/pace.hpp"

namespace carom::detail {
namespace {

/// A rope or rod under tension swings sideways like a string. In a longer step than this, that swing would grow.
double swing_time(const Stage& stage, const Tie& tie) {
  if (!tie.is_rigid() || tie.form != Tie::Form::span) return infinity;
  const double response = stage.movers[tie.a].inverse_mass + stage.movers[tie.b].inverse_mass;
  return std::sqrt(tie.rest / (std::abs(tie.force) * response)) / 2;
}

} // namespace

/// What it would go by itself, and some more in case it is hit.
double Crowd::reach_of(Index body) {
  const Mover& mover = stage_.movers[body];
  if (mover.fixed || mover.reach > 0) return mover.reach;
  const double stride = crowd_stride(stage_.precision) * mover.size;
  const double acceleration = size_of(stage_.free_acceleration(mover).linear);
  const double speed = fastest_point(mover, stage_.motion(body));
  const double step = stage_.precision.crowd_step * std::sqrt(mover.size / acceleration);
  return stride + (speed > 0 ? std::min(speed * step, stride) : 0);
}

std::optional<double> Crowd::gap_within_reach(Index index, Index member, Index other) {
  const Pair& pair = stage_.pairs[index];
  // More than the lookout's margin, or a body that it finds too near could be left out.
  const double near = 1.25 * (reaches[stage_.movers[member].slot] + reach_of(other));
  if (stage_.rough_gap(pair) > near) return std::nullopt;
  const double gap = stage_.placed(pair).separations(separations_).gap;
  return gap <= near ? std::optional(gap) : std::nullopt;
}

void Crowd::find_members(Index body) {
  group.add_island_of(stage_, body);
  for (Index slot = 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    reaches.push_back(reach_of(member));
    neighbours_.make_room(member, reaches.back());
    group.add_links_of(stage_, member);
    stage_.for_each_pair(member, [&](Index pair, Index other) {
      const Mover& mover = stage_.movers[other];
      if (mover.fixed || group.has(stage_, other) || !gap_within_reach(pair, member, other)) return;
      if (mover.reach > 0) {
        busy = mover.island;
      } else {
        group.add_island_of(stage_, other);
      }
    });
  }
}

/// Making room changes the pairs, so they are listed once every member has its room.
void Crowd::list_pairs(Index member) {
  stage_.for_each_pair(member, [&](Index index, Index other) {
    const Mover& mover = stage_.movers[other];
    if (!mover.fixed && !(group.has(stage_, other) && mover.slot > stage_.movers[member].slot)) return;
    const std::optional<double> gap = gap_within_reach(index, member, other);
    if (!gap) return;
    pairs.push_back({index, *gap});
    if (!mover.is_moving_wall()) return;
    const Pair& pair = stage_.pairs[index];
    const Motion& wall = stage_.motion(other);
    const double arm =
        length(stage_.motion(member).position - wall.position) + length(pair.shift) + stage_.movers[member].size;
    const double speed = length(wall.velocity) + length(wall.spin) * std::min(arm, mover.arm);
    longest_step = std::min(longest_step, crowd_stride(stage_.precision) * pair.size / speed);
  });
}

void Crowd::gather(Index body) {
  group.clear();
  reaches.clear();
  pairs.clear();
  busy = no_index;
  find_members(body);
  if (busy != no_index) return;
  longest_step = Pace::of(stage_, group.bodies, group.ties).crowd_step(stage_.precision);
  // Under the far greater tension of a flat net, a step is shortened only where it fails.
  const double shortest_swing = longest_step / 16;
  for (const Tie& tie : group.ties)
    longest_step = std::min(longest_step, std::max(swing_time(stage_, tie), shortest_swing));
  for (const Index member : group.bodies) list_pairs(member);
}

} // namespace carom::detail
