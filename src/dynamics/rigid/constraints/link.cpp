#include "dynamics/rigid/constraints/link.hpp"

namespace carom::detail {

Constraint link_between(WorldState& world, std::size_t from, std::size_t to, const std::array<Vector, 2>& points,
                        Index source) {
  const auto index = [&](std::size_t body) {
    return body == ground ? world.ground_body : world.body_of(static_cast<Index>(body));
  };
  const auto own = [&](std::size_t body, const Vector& point) {
    const Pose<double>& pose = world.motion(index(body)).pose;
    return pose.turned_back(point - pose.origin);
  };
  Constraint constraint{.form = Constraint::Form::span, .a = index(from), .b = index(to), .source = source};
  constraint.on_a = own(from, points[0]);
  constraint.on_b = own(to, points[1]);
  // A direction is cheapest on a body that does not turn.
  if (world.bodies[constraint.b].fixed) {
    std::swap(constraint.a, constraint.b);
    std::swap(constraint.on_a, constraint.on_b);
  }
  return constraint;
}

void add_along(WorldState& world, Constraint constraint, const Vector& direction) {
  constraint.form = Constraint::Form::face;
  constraint.direction = world.motion(constraint.a).pose.turned_back(unit(direction));
  world.links.push_back(constraint);
}

void attach_links(WorldState& world) {
  world.odometers.resize(world.links.size());
  for (Index i = 0; i < world.links.size(); ++i) {
    Constraint& constraint = world.links[i];
    constraint.link = i;
    constraint.size = std::min({world.bodies[constraint.a].size, world.bodies[constraint.b].size,
                                constraint.rest > 0 ? constraint.rest : infinity});
    for (const Index body : {constraint.a, constraint.b}) world.bodies[body].links.push_back(i);
  }
  const double fallback = world.point_size;
  for (Constraint& constraint : world.links) constraint.size = constraint.size < infinity ? constraint.size : fallback;
  for (BodySim& sim : world.bodies) {
    if (sim.fixed || sim.size < infinity) continue;
    sim.size = fallback;
    for (const Index link : sim.links) sim.size = std::min(sim.size, world.links[link].size);
  }
}

} // namespace carom::detail
