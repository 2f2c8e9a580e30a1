#include "dynamics/rigid/time_stepping/pile_builder.hpp"

#include "dynamics/rigid/islands/pace.hpp"

namespace carom::detail {

double PileBuilder::reach_of(Index body) const {
  return threshold::pile_reach * step_stride(world_.precision) * world_.bodies[body].size;
}

void PileBuilder::meet_outsider(Index index, Index member) {
  const ContactPair& pair = world_.pairs[index];
  const auto [a, b] = world_.bodies_of(pair);
  const Index other = a == member ? b : a;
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

void PileBuilder::look_around(Index slot) {
  std::vector<Sighting>& sightings = sightings_[slot / lot_size];
  const BodySim& sim = world_.bodies[group.bodies[slot]];
  for (Index own = sim.first_collider; own < sim.end_collider; ++own) {
    for (const Index index : world_.colliders[own].pairs) {
      const ContactPair& pair = world_.pairs[index];
      if (pair.role != ContactPair::Role::contact) continue;
      const Ball& a = balls_[own];
      const Ball& b = balls_[pair.a == own ? pair.b : pair.a];
      if (b.round != round_) {
        sightings.push_back({{index}, slot});
      } else if (own == pair.a) {
        sightings.push_back({{index, length(b.centre + pair.shift - a.centre) - a.radius - b.radius}, slot, b.slot});
      }
    }
  }
}

bool PileBuilder::list_pairs() {
  std::sort(group.bodies.begin(), group.bodies.end());
  const auto count = static_cast<Index>(group.bodies.size());
  ++round_;
  for (const Index body : group.bodies) broad_phase_.cover_meshes(body, reach_of(body));
  for_each_shared(count, [this](Index slot) {
    BodySim& sim = world_.bodies[group.bodies[slot]];
    sim.slot = slot;
    const Pose<double>& pose = world_.motion(group.bodies[slot]).pose;
    for (Index i = sim.first_collider; i < sim.end_collider; ++i)
      balls_[i] = {pose.placed(world_.colliders[i].centre), world_.colliders[i].bound, slot, round_};
  });
  for (std::vector<Sighting>& lot : sightings_) lot.clear();
  sightings_.resize(std::max(sightings_.size(), lots_for(count)));
  for_each_shared(count, [this](Index slot) { look_around(slot); });

  parts_.start(count);
  group.constraints.clear();
  pairs.clear();
  outer_pairs.clear();
  longest_step = infinity;
  for (const std::vector<Sighting>& lot : sightings_) {
    for (const auto& [near, slot, other_slot] : lot) {
      if (other_slot == no_index) {
        meet_outsider(near.pair, group.bodies[slot]);
        continue;
      }
      pairs.push_back(near);
      parts_.join(slot, other_slot);
    }
  }
  // What it has taken in may lead on to more, which is all taken in before the pairs are listed again.
  for (Index slot = world_.links.empty() ? count : 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    group.add_links_of(world_, member);
    if (slot >= count) world_.for_each_pair(member, [&](Index index, Index) { meet_outsider(index, member); });
  }
  has_grown = has_grown || group.bodies.size() > count;
  return group.bodies.size() == count;
}

/// A part stays while it is about the largest one, since it would soon be back.
bool PileBuilder::let_go_of_strays() {
  for (const Constraint& link : group.constraints) {
    if (!world_.bodies[link.a].fixed) parts_.join(world_.bodies[link.a].slot, world_.bodies[link.b].slot);
  }
  const auto count = static_cast<Index>(group.bodies.size());
  std::vector<Index> sizes(count, 0);
  for (Index slot = 0; slot < count; ++slot) ++sizes[parts_.find(slot)];
  const auto largest = static_cast<Index>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
  if (sizes[largest] == count) return false;
  const auto surroundings = [this](Index slot) {
    const BodySim& sim = world_.bodies[group.bodies[slot]];
    return Bounds::around(world_.model->wrapped(sim.motion.position), threshold::stray_sizes * sim.size);
  };
  Bounds bounds;
  for (Index slot = 0; slot < count; ++slot) {
    if (parts_.find(slot) == largest) bounds.include(surroundings(slot));
  }
  Flags stays(count, 0);
  for (Index slot = 0; slot < count; ++slot) {
    if (parts_.find(slot) == largest || bounds.meets(surroundings(slot))) stays[parts_.find(slot)] = 1;
  }
  std::vector<Index> kept;
  for (Index slot = 0; slot < count; ++slot) (stays[parts_.find(slot)] ? kept : left).push_back(group.bodies[slot]);
  group.bodies = std::move(kept);
  return !left.empty();
}

void PileBuilder::gather(Index body) {
  group.clear();
  has_grown = false;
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

bool PileBuilder::make_room(const StepFrame& frame, StepPlan& plan) {
  rooms_.resize(group.bodies.size());
  for_each_shared(frame.member_count(), [&](Index slot) {
    const StepBody& body = frame.bodies[slot];
    const double travel = length(body.displacement.linear) + size_of(body.displacement.angular) * body.arm / 2;
    rooms_[slot] = broad_phase_.encloses(group.bodies[slot], body.displacement) ? Room::enough : Room::lacking;
    if (!(travel <= reach_of(group.bodies[slot]))) rooms_[slot] = Room::beyond_reach;
  });
  moves_.clear();
  for (Index slot = 0; slot < rooms_.size(); ++slot) {
    if (rooms_[slot] == Room::beyond_reach) return false;
    if (rooms_[slot] == Room::lacking) moves_.emplace_back(group.bodies[slot], frame.bodies[slot].displacement);
  }
  broad_phase_.enclose(moves_);
  for (const auto& [body, displacement] : moves_) {
    broad_phase_.cover_meshes(body, reach_of(body));
    add_new_pairs(body, plan);
  }
  return true;
}

void PileBuilder::add_new_pairs(Index body, StepPlan& plan) {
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
