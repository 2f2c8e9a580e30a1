#include "dynamics/rigid/state/excerpt.hpp"

#include "dynamics/rigid/state/bodies.hpp"
#include "numeric/interruption.hpp"
#include "numeric/sort_uniquely.hpp"

namespace carom::detail {
namespace {

// The two ways through a list of a Numbering.
Index inwards(const std::vector<Index>& list, Index index) {
  const auto place = std::lower_bound(list.begin(), list.end(), index);
  return place != list.end() && *place == index ? static_cast<Index>(place - list.begin()) : no_index;
}
Index outwards(const std::vector<Index>& list, Index index) { return list[index]; }

/// Changes the indices that things hold, one way or the other.
class Renumbering {
public:
  using Way = Index (*)(const std::vector<Index>&, Index);
  Renumbering(const Numbering& numbering, Way way) : numbering_(numbering), way_(way) {}

  /// What the other side lacks is dropped.
  void operator()(std::vector<Index>& indices, const std::vector<Index>& list) const {
    for (Index& index : indices) index = way_(list, index);
    std::erase(indices, no_index);
  }

  void operator()(Constraint& constraint) const {
    constraint.a = way_(numbering_.bodies, constraint.a);
    constraint.b = way_(numbering_.bodies, constraint.b);
    if (constraint.is_contact()) {
      constraint.source = way_(numbering_.pairs, constraint.source);
    } else {
      constraint.link = way_(numbering_.links, constraint.link);
    }
  }

  void operator()(Island& island) const {
    (*this)(island.bodies, numbering_.bodies);
    for (Constraint& constraint : island.constraints) (*this)(constraint);
    for (NearPair& near : island.plan.pairs) near.pair = way_(numbering_.pairs, near.pair);
  }

  void operator()(BodySim& sim) const {
    if (sim.first_collider < sim.end_collider) {
      const Index count = sim.end_collider - sim.first_collider;
      sim.first_collider = way_(numbering_.colliders, sim.first_collider);
      sim.end_collider = sim.first_collider + count;
    }
    sim.island = way_(numbering_.bodies, sim.island);
    (*this)(sim.links, numbering_.links);
  }

  void operator()(ContactPair& pair) const {
    pair.a = way_(numbering_.colliders, pair.a);
    pair.b = way_(numbering_.colliders, pair.b);
    if (pair.facet_collider) pair.facet_collider->body = way_(numbering_.bodies, pair.facet_collider->body);
  }

private:
  const Numbering& numbering_;
  Way way_;
};

} // namespace

void Excerpt::choose(const WorldState& whole, const std::vector<Index>& scenery) {
  std::vector<Index>& bodies = numbering_.bodies;
  std::vector<Index>& colliders = numbering_.colliders;
  std::vector<Index>& links = numbering_.links;
  std::vector<Index>& pairs = numbering_.pairs;
  bodies = members_;
  bodies.insert(bodies.end(), scenery.begin(), scenery.end());
  bodies.push_back(whole.ground_body);
  const auto take = [&](Index other) {
    if (whole.bodies[other].fixed) bodies.push_back(other);
    return whole.bodies[other].fixed || inwards(members_, other) != no_index;
  };
  for (const Index member : members_) {
    whole.for_each_pair_of_any_role(member, [&](Index pair, Index other) {
      if (take(other)) pairs.push_back(pair);
    });
    for (const Index link : whole.bodies[member].links) {
      if (take(whole.links[link].a == member ? whole.links[link].b : whole.links[link].a)) links.push_back(link);
    }
  }
  sort_uniquely(bodies);
  for (const Index body : bodies) {
    for (Index i = whole.bodies[body].first_collider; i < whole.bodies[body].end_collider; ++i) colliders.push_back(i);
  }
  for (std::vector<Index>* list : {&colliders, &links, &pairs}) sort_uniquely(*list);
}

Excerpt::Excerpt(const WorldState& whole, std::vector<Index> members, const std::vector<Index>& scenery)
    : world(*whole.model), members_(std::move(members)) {
  sort_uniquely(members_);
  choose(whole, scenery);
  const Renumbering renumber(numbering_, inwards);
  world.now = whole.now;
  world.crush_limit = whole.crush_limit;
  world.has_pockets = whole.has_pockets;
  world.has_sensors = whole.has_sensors;
  world.has_meshes = whole.has_meshes;
  world.ground_body = local(whole.ground_body);
  world.bodies.reserve(numbering_.bodies.size());
  world.islands.reserve(numbering_.bodies.size());
  world.colliders.reserve(numbering_.colliders.size());
  for (const Index body : numbering_.bodies) {
    Interruptible::poll();
    renumber(world.bodies.emplace_back(whole.bodies[body]));
    renumber(world.islands.emplace_back(whole.islands[body]));
  }
  for (const Index index : numbering_.colliders) {
    if (whole.colliders[index].own.core == Core::plane) world.planes.insert(static_cast<Index>(world.colliders.size()));
    Collider& collider = world.colliders.emplace_back(whole.colliders[index]);
    collider.body = local(collider.body);
    collider.swept = collider.fat_box;
    if (world.bodies[collider.body].fixed) collider.pairs.clear();
    renumber(collider.pairs, numbering_.pairs);
  }
  for (const Index link : numbering_.links) {
    Constraint& constraint = world.links.emplace_back(whole.links[link]);
    world.odometers.push_back(whole.odometers[link]);
    const bool joined = whole.joined.contains(std::minmax(constraint.a, constraint.b));
    renumber(constraint);
    if (joined) world.joined.insert(std::minmax(constraint.a, constraint.b));
  }
  for (const Index pair : numbering_.pairs) {
    renumber(world.pairs.emplace_back(whole.pairs[pair]));
    world.list_on_fixed_end(static_cast<Index>(world.pairs.size() - 1));
  }
}

Index Excerpt::local(Index body) const { return inwards(numbering_.bodies, body); }

void Excerpt::start_clock(const WorldState& whole) {
  for (Index index = 0; index < world.colliders.size(); ++index) {
    if (std::exchange(world.colliders[index].leaf, no_index) != no_index) world.file(index);
  }
  for (const Index member : members_) {
    for (const EventQueue::Kind kind : EventQueue::body_kinds)
      world.events.set(kind, local(member), whole.events.time_of(kind, member));
  }
  for (Index pair = 0; pair < world.pairs.size(); ++pair)
    world.look_again(pair, whole.events.time_of(EventQueue::Kind::pair, numbering_.pairs[pair]));
}

std::vector<Index> Excerpt::put_back_pairs(WorldState& whole) const {
  for (const Index pair : numbering_.pairs) whole.remove_pair(pair);
  std::vector<Index> places(world.pairs.size(), no_index);
  for (Index index = 0; index < world.pairs.size(); ++index) {
    ContactPair pair = world.pairs[index];
    if (pair.a == no_index) continue;
    Renumbering(numbering_, outwards)(pair);
    places[index] = whole.add_pair(std::move(pair));
    whole.look_again(places[index], world.events.time_of(EventQueue::Kind::pair, index));
  }
  return places;
}

void Excerpt::put_back_body(WorldState& whole, Index body, const Numbering& numbering) const {
  const Renumbering renumber(numbering, outwards);
  const Index own = local(body);
  const BodySim& sim = world.bodies[own];
  if (sim.removed) {
    for (Index i = whole.bodies[body].first_collider; i < whole.bodies[body].end_collider; ++i) whole.unfile(i);
    cut_links(whole, body);
    free_colliders(whole, body);
  }
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
    const Collider& from = world.colliders[i];
    Collider& to = whole.colliders[numbering.colliders[i]];
    if (!sim.fixed) renumber(to.pairs = from.pairs, numbering.pairs);
    if (from.leaf == no_index ||
        (from.fat_box.min == to.fat_box.min && from.fat_box.max == to.fat_box.max && from.anchor == to.anchor))
      continue;
    to.anchor = from.anchor;
    to.fat_box = from.fat_box;
    to.wrap = from.wrap;
    whole.file(numbering.colliders[i]);
  }
  renumber(whole.bodies[body] = sim);
  whole.bodies[body].colliders_placed = false;
  renumber(whole.islands[body] = world.islands[own]);
  whole.stepping_islands.erase(body);
  if (whole.islands[body].mode == Mode::stepping) whole.stepping_islands.insert(body);
  for (const EventQueue::Kind kind : EventQueue::body_kinds)
    whole.events.set(kind, body, world.events.time_of(kind, own));
}

void Excerpt::put_back(WorldState& whole) const {
  Numbering numbering = numbering_;
  numbering.pairs = put_back_pairs(whole);
  for (const Index member : members_) put_back_body(whole, member, numbering);
  for (Index link = 0; link < world.links.size(); ++link) {
    whole.links[numbering.links[link]].force = world.links[link].force;
    whole.links[numbering.links[link]].near_angle = world.links[link].near_angle;
    whole.odometers[numbering.links[link]] = world.odometers[link];
  }
}

} // namespace carom::detail
