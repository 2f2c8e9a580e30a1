#include "dynamics/rigid/islands/yielding.hpp"

#include "dynamics/rigid/islands/pace.hpp"

#include <set>

namespace carom::detail {

namespace {

/// The other one, if one of them yields. Otherwise null.
BodySim* struck_by_yielding(WorldState& world, const Constraint& contact) {
  if (!contact.is_contact() || !(world.bodies[contact.a].yields || world.bodies[contact.b].yields)) return nullptr;
  return &world.bodies[world.bodies[contact.a].yields ? contact.b : contact.a];
}

} // namespace

bool squeezes(WorldState& world, const Constraint& contact, const JacobianRow& row) {
  const BodySim* struck = struck_by_yielding(world, contact);
  if (struck == nullptr) return false;
  const auto of_wall = [&](Index body) { return world.bodies[body].fixed ? twist_of(world.motion(body)) : Twist{}; };
  const double advance = -row.speed(of_wall(contact.a), of_wall(contact.b));
  const double approach = -world.speed(contact, row);
  return advance > 0 && approach > struck->last_blow + advance / 2 &&
         approach * elapsed(struck->last_blow_time, world.now) < struck->size;
}

bool shoots_out(WorldState& world, const std::vector<Index>& group, const Constraint& contact,
                const std::function<Vector(Index)>& velocity_after) {
  // A free blow gives at most three times the fastest speed before it.
  constexpr double most_growth = 8;
  const BodySim* struck = struck_by_yielding(world, contact);
  if (struck == nullptr || struck->fixed) return false;
  const Index paddle = world.bodies[contact.a].yields ? contact.a : contact.b;
  double fastest = fastest_point(world.bodies[paddle], world.motion(paddle));
  if (fastest == 0) return false;
  for (const Index body : group) fastest = std::max(fastest, fastest_point(world.bodies[body], world.motion(body)));
  return length(velocity_after(struck->slot)) > most_growth * fastest;
}

void note_blow(WorldState& world, const Constraint& contact, const JacobianRow& row) {
  if (BodySim* struck = struck_by_yielding(world, contact)) {
    struck->last_blow = std::max(0.0, -world.speed(contact, row));
    struck->last_blow_time = world.now;
  }
}

std::vector<Index> yielding_bodies_at(WorldState& world, const std::vector<Index>& jammed) {
  std::set<Index> seen(jammed.begin(), jammed.end());
  std::vector<Index> open(seen.begin(), seen.end());
  std::vector<Index> yielding;
  std::vector<Separation> separations;
  // Only the nearest of them stop.
  while (!open.empty() && yielding.empty()) {
    for (const Index body : std::exchange(open, {})) {
      const BodySim& sim = world.bodies[body];
      if (sim.yields && !sim.path.is_still()) yielding.push_back(body);
      if (sim.fixed) continue;
      const auto reach = [&](Index other) {
        if (seen.insert(other).second) open.push_back(other);
      };
      for (const Index link : sim.links) reach(world.links[link].a == body ? world.links[link].b : world.links[link].a);
      world.for_each_pair(body, [&](Index index, Index other) {
        const ContactPair& pair = world.pairs[index];
        if (world.placed(pair).separations(separations).gap <= step_stride(world.precision) * pair.size) reach(other);
      });
    }
  }
  return yielding;
}

} // namespace carom::detail
