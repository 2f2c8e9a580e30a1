#include "dynamics/rigid/islands/island_graph.hpp"

#include "dynamics/rigid/state/bodies.hpp"
#include "numeric/sort_uniquely.hpp"

namespace carom::detail {

void IslandGraph::disband(Index leader) {
  using Kind = EventQueue::Kind;
  Island& island = world_.islands[leader];
  if (island.bodies.empty()) return;
  for (const Kind kind : {Kind::step_end, Kind::step_start, Kind::impact, Kind::series_end})
    world_.events.cancel(kind, leader);
  island.mode = Mode::free;
  island.bodies.clear();
  island.constraints.clear();
  island.compressions.clear();
}

void IslandGraph::loosen(const std::vector<Index>& bodies, EventQueue::Kind next) {
  for (const Index body : bodies) {
    disband(body);
    world_.let_fly(body);
    world_.bodies[body].island = body;
    world_.islands[body].bodies.push_back(body);
    world_.events.set(next, body, world_.now);
  }
}

void IslandGraph::join(Index leader, const std::vector<Index>& bodies) {
  for (const Index body : bodies) {
    disband(body);
    world_.let_fly(body);
    world_.bodies[body].island = leader;
  }
  world_.islands[leader].bodies = bodies;
  world_.events.set(EventQueue::Kind::step_start, leader, world_.now);
}

/// Contacts that carry no force are left to the time of impact, so they join nothing.
const std::vector<Index>& IslandGraph::split(const Group& group) {
  const auto binds = [](const Constraint& constraint) { return constraint.active || !constraint.is_rigid_contact(); };
  const auto leader_of = [this](Index body) {
    while (world_.bodies[body].island != body) {
      body = world_.bodies[body].island = world_.bodies[world_.bodies[body].island].island;
    }
    return body;
  };
  for (const Index body : group.bodies) {
    disband(body);
    world_.bodies[body].island = body;
  }
  for (const Constraint& constraint : group.constraints) {
    if (!binds(constraint) || world_.bodies[constraint.a].fixed || world_.bodies[constraint.b].fixed) continue;
    const Index a = leader_of(constraint.a);
    const Index b = leader_of(constraint.b);
    world_.bodies[std::max(a, b)].island = std::min(a, b);
  }
  leaders_.clear();
  for (const Index body : group.bodies) {
    const Index leader = world_.bodies[body].island = leader_of(body);
    world_.islands[leader].bodies.push_back(body);
    world_.islands[leader].since = world_.now;
    if (leader == body) leaders_.push_back(body);
  }
  for (const Constraint& constraint : group.constraints) {
    if (binds(constraint))
      world_.islands[world_.bodies[world_.bodies[constraint.a].fixed ? constraint.b : constraint.a].island]
          .constraints.push_back(constraint);
  }
  return leaders_;
}

void IslandGraph::wake(Index leader) {
  world_.events.set(world_.bodies[leader].piled ? EventQueue::Kind::step_start : EventQueue::Kind::impact, leader,
                    world_.now);
}

std::vector<Index> IslandGraph::wake_those_on(Index body) {
  BodySim& sim = world_.bodies[body];
  sim.still_steps = 0;
  std::vector<Index> leaders;
  if (sim.fixed) {
    world_.for_each_pair(body, [&](Index, Index other) { leaders.push_back(world_.bodies[other].island); });
    for (const Index link : sim.links) leaders.push_back(world_.bodies[world_.links[link].b].island);
    sort_uniquely(leaders);
    std::erase_if(leaders, [&](Index leader) {
      const std::vector<Constraint>& constraints = world_.islands[leader].constraints;
      return std::none_of(constraints.begin(), constraints.end(), [&](const Constraint& c) { return c.acts_on(body); });
    });
  } else {
    leaders = {sim.island};
  }
  for (const Index leader : leaders) wake(leader);
  return leaders;
}

void IslandGraph::isolate(Index body) {
  for (const Index leader : wake_those_on(body)) {
    world_.update_compressions(leader);
    std::erase_if(world_.islands[leader].constraints, [&](const Constraint& c) { return c.acts_on(body); });
  }
  broad_phase_.remove(body);
  if (world_.bodies[body].fixed) return;
  const Index leader = world_.bodies[body].island;
  Island rest = world_.islands[leader];
  disband(leader);
  world_.bodies[body].piled = world_.bodies[body].unmended = false;
  loosen({body}, EventQueue::Kind::impact);
  std::erase(rest.bodies, body);
  if (rest.bodies.empty()) return;
  const Index heir = rest.bodies.front();
  for (const Index member : rest.bodies) world_.bodies[member].island = heir;
  world_.islands[heir] = std::move(rest);
  wake(heir);
}

void IslandGraph::take_out(Index body) {
  isolate(body);
  cut_links(world_, body);
  free_colliders(world_, body);
  disband(body);
  world_.islands[body] = {.mode = Mode::asleep, .bodies = {body}};
  BodySim& sim = world_.bodies[body];
  sim.fixed = sim.removed = true;
  sim.path.shake = {};
  sim.surface_velocity = {};
  sim.sensed.clear();
  world_.events.cancel(EventQueue::Kind::passage, body);
  Motion& motion = world_.motion(body);
  motion.velocity = motion.spin = {};
  world_.let_fly(body);
}

} // namespace carom::detail
