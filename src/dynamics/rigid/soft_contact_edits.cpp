#include "dynamics/rigid/soft_contact_edits.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "dynamics/rigid/islands/island_builder.hpp"

#include <map>
#include <set>

namespace carom::detail {
namespace {

/// The past of the contact that lay nearest to this one, which is taken from the list.
std::optional<SoftContactPast> take_past(WorldState& world, const Constraint& constraint,
                                         std::multimap<std::pair<std::size_t, std::size_t>, SoftContactPast>& pasts) {
  const std::size_t a = world.model->index_of(world.bodies[constraint.a].id);
  const std::size_t b = world.model->index_of(world.bodies[constraint.b].id);
  const Vector point = world.motion(constraint.b).pose.placed(constraint.on_b);
  const auto distance = [&](const auto& entry) {
    return length(world.motion(entry.second.b == b ? constraint.b : constraint.a).pose.placed(entry.second.on_b) -
                  point);
  };
  const auto [first, end] = pasts.equal_range(std::minmax(a, b));
  if (first == end) return std::nullopt;
  return pasts
      .extract(std::min_element(first, end, [&](const auto& p, const auto& q) { return distance(p) < distance(q); }))
      .mapped();
}

/// Those of the bodies that move, and what may touch the others.
std::set<Index> movers_at(WorldState& world, const std::vector<Index>& bodies) {
  std::set<Index> movers;
  for (const Index body : bodies) {
    if (!world.bodies[body].fixed) {
      movers.insert(body);
      continue;
    }
    world.for_each_pair(body, [&](Index pair, Index other) {
      if (!world.bodies[other].fixed && world.bounding_gap(world.pairs[pair]) <= 0) movers.insert(other);
    });
  }
  return movers;
}

} // namespace

std::vector<SoftContactPast> soft_pasts_of(WorldState& world, IslandGraph& graph, std::vector<Index> bodies) {
  std::sort(bodies.begin(), bodies.end());
  const auto is_placed = [&](Index body) { return std::binary_search(bodies.begin(), bodies.end(), body); };
  std::set<Index> leaders;
  for (const Index body : bodies) {
    for (const Index leader : graph.wake_those_on(body)) leaders.insert(leader);
  }
  std::vector<SoftContactPast> pasts;
  for (const Index leader : leaders) {
    const std::vector<Constraint>& constraints = world.islands[leader].constraints;
    for (Index i = 0; i < constraints.size(); ++i) {
      if (constraints[i].is_soft_contact() && (is_placed(constraints[i].a) || is_placed(constraints[i].b)))
        pasts.push_back(past_of(world, leader, i));
    }
  }
  return pasts;
}

double make_soft_contacts(WorldState& world, IslandGraph& graph, const std::vector<Index>& bodies,
                          const std::vector<SoftContactPast>& pasts) {
  std::multimap<std::pair<std::size_t, std::size_t>, SoftContactPast> by_bodies;
  for (const SoftContactPast& past : pasts) by_bodies.emplace(std::minmax(past.a, past.b), past);
  IslandBuilder builder(world);
  Group group;
  double energy = 0;
  for (std::set<Index> waiting = movers_at(world, bodies); !waiting.empty();) {
    builder.gather(*waiting.begin(), group);
    for (const Index member : group.bodies) {
      waiting.erase(member);
      graph.wake(world.bodies[member].island);
    }
    if (std::none_of(group.constraints.begin(), group.constraints.end(), std::mem_fn(&Constraint::is_soft_contact)))
      continue;
    for (Constraint& constraint : group.constraints) {
      if (!constraint.is_soft_contact()) continue;
      if (const std::optional<SoftContactPast> past = take_past(world, constraint, by_bodies))
        restore_past(world, constraint, *past);
      energy += stored_energy(world, constraint, world.row(constraint).gap);
    }
    for (const Index leader : graph.split(group)) graph.wake(leader);
  }
  return energy;
}

} // namespace carom::detail
