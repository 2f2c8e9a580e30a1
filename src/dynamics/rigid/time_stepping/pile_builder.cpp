#include "dynamics/rigid/time_stepping/pile_builder.hpp"

#include "dynamics/rigid/islands/pace.hpp"

#include <numeric>

namespace carom::detail {

double PileBuilder::reach_of(Index body) const {
  return threshold::pile_reach * step_stride(world_.precision) * world_.bodies[body].size;
}

Index PileBuilder::root_of(Index slot) {
  while (parents_[slot] != slot) slot = parents_[slot] = parents_[parents_[slot]];
  return slot;
}

void PileBuilder::meet_outsider(Index index, Index member, Index other) {
  const ContactPair& pair = world_.pairs[index];
  const BodySim& sim = world_.bodies[other];
  if (sim.fixed) {
    pairs.push_back({index, world_.bounding_gap(pair)});
    if (sim.is_moving_wall() && pairs.back().gap < reach_of(member) + pair.size)
      longest_step = std::min(longest_step, wall_time(world_, pair, member, other));
    return;
  }
  if (group.has(world_, other)) return;
  const double near = threshold::gathered_reach * (reach_of(member) + reach_of(other));
  if (world_.bounding_gap(pair) > near || world_.placed(pair).separations(separations_).gap > near) {
    outer_pairs.push_back(index);
  } else if (world_.is_stepping(other)) {
    busy = sim.island;
  } else {
    group.add_island_of(world_, other);
  }
}

bool PileBuilder::list_pairs() {
  std::sort(group.bodies.begin(), group.bodies.end());
  const auto count = static_cast<Index>(group.bodies.size());
  ++round_;
  for (Index slot = 0; slot < count; ++slot) {
    BodySim& sim = world_.bodies[group.bodies[slot]];
    sim.slot = slot;
    const Pose<double>& pose = world_.motion(group.bodies[slot]).pose;
    for (Index i = sim.first_collider; i < sim.end_collider; ++i)
      balls_[i] = {pose.placed(world_.colliders[i].centre), world_.colliders[i].bound, slot, round_};
  }
  parents_.resize(count);
  std::iota(parents_.begin(), parents_.end(), 0);
  group.constraints.clear();
  pairs.clear();
  outer_pairs.clear();
  longest_step = infinity;
  for (Index slot = 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    group.add_links_of(world_, member);
    for (Index own = world_.bodies[member].first_collider; own < world_.bodies[member].end_collider; ++own) {
      for (const Index index : world_.colliders[own].pairs) {
        const ContactPair& pair = world_.pairs[index];
        const Index other = pair.a == own ? pair.b : pair.a;
        if (balls_[other].round != round_) {
          meet_outsider(index, member, world_.colliders[other].body);
        } else if (own == pair.a && slot < count) {
          const Ball& a = balls_[own];
          const Ball& b = balls_[other];
          pairs.push_back({index, length(b.centre + pair.shift - a.centre) - a.radius - b.radius});
          parents_[root_of(b.slot)] = root_of(slot);
        }
      }
    }
  }
  joined.insert(joined.end(), group.bodies.begin() + count, group.bodies.end());
  return group.bodies.size() == count;
}

/// A part stays while it is about the largest one, since it would soon be back.
bool PileBuilder::let_go_of_strays() {
  for (const Constraint& link : group.constraints) {
    if (!world_.bodies[link.a].fixed)
      parents_[root_of(world_.bodies[link.a].slot)] = root_of(world_.bodies[link.b].slot);
  }
  const auto count = static_cast<Index>(group.bodies.size());
  std::vector<Index> sizes(count, 0);
  for (Index slot = 0; slot < count; ++slot) ++sizes[root_of(slot)];
  const auto largest = static_cast<Index>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
  if (sizes[largest] == count) return false;
  const auto surroundings = [this](Index slot) {
    const BodySim& sim = world_.bodies[group.bodies[slot]];
    return Bounds::around(world_.model->wrapped(sim.motion.position), threshold::stray_sizes * sim.size);
  };
  Bounds bounds;
  for (Index slot = 0; slot < count; ++slot) {
    if (root_of(slot) == largest) bounds.include(surroundings(slot));
  }
  Flags stays(count, 0);
  for (Index slot = 0; slot < count; ++slot) {
    if (root_of(slot) == largest || bounds.meets(surroundings(slot))) stays[root_of(slot)] = 1;
  }
  std::vector<Index> kept;
  for (Index slot = 0; slot < count; ++slot) (stays[root_of(slot)] ? kept : left).push_back(group.bodies[slot]);
  group.bodies = std::move(kept);
  return !left.empty();
}

void PileBuilder::gather(Index body) {
  group.clear();
  joined.clear();
  left.clear();
  busy = no_index;
  balls_.resize(world_.colliders.size());
  group.bodies = world_.islands[world_.bodies[body].island].bodies;
  while (!list_pairs() && busy == no_index) {
  }
  if (busy != no_index) return;
  if (let_go_of_strays()) list_pairs();
  longest_step = std::min(longest_step, step_time(world_, group.bodies, group.constraints));
}

void PileBuilder::make_room(Index body, const Twist& displacement, StepPlan& plan) {
  if (!broad_phase_.enclose(body, displacement)) return;
  world_.for_each_pair(body, [&](Index index, Index other) {
    ContactPair& pair = world_.pairs[index];
    if (pair.in_step) return;
    if (!world_.bodies[other].fixed && !group.has(world_, other)) {
      outer_pairs.push_back(index);
      return;
    }
    pair.in_step = true;
    world_.look_again(index, never);
    plan.pairs.push_back({index, world_.bounding_gap(pair)});
  });
}

} // namespace carom::detail
