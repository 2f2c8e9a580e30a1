#include "dynamics/rigid/constraints/limit.hpp"

#include "dynamics/rigid/constraints/joint_position.hpp"

namespace carom::detail {
namespace {

bool is_upper(const WorldState& world, const Constraint& stop) {
  return stop.link > 0 && world.links[stop.link - 1].is_one_sided_link();
}

} // namespace

void add_limits(WorldState& world, Index first, const std::array<double, 2>& limits) {
  auto [stop, lever] = position_row(world, first);
  // With no lever, neither body can turn.
  if (lever == infinity) return;
  stop.kind = Constraint::Kind::one_sided;
  for (const double room : {-limits[0], limits[1]}) {
    stop.rest = -room * lever;
    if (stop.is_angular()) stop.near_angle = -stop.flat_turn(world.motion(stop.a), world.motion(stop.b));
    world.links.push_back(stop);
    stop.direction = -stop.direction;
  }
}

void describe_limit(const WorldState& world, const Constraint& stop, const Motion& a, const Motion& b,
                    std::array<double, 2>& limits) {
  const double room = std::max(0.0, JacobianRow::of(stop, a, b).gap) / stop.lever();
  if (is_upper(world, stop)) {
    limits[1] = room;
  } else {
    limits[0] = -room;
  }
}

double missing_turn(const WorldState& world, const Constraint& stop, const Motion& a, const Motion& b) {
  if (world.dimension == 2 || !stop.is_one_sided_link() || !stop.is_angular()) return 0;
  const Index lower = is_upper(world, stop) ? stop.link - 1 : stop.link;
  const auto room = [&](Index link) {
    return JacobianRow::of(world.links[link], a, b).gap / stop.lever() + world.precision.step_overlap;
  };
  for (const double turn : {0.0, 2 * pi, -2 * pi}) {
    if (room(lower) + turn >= 0 && room(lower + 1) - turn >= 0) return turn;
  }
  return 0;
}

void add_missing_turns(WorldState& world, Index body) {
  for (const Index link : world.bodies[body].links) {
    Constraint& stop = world.links[link];
    const double turn = missing_turn(world, stop, world.motion(stop.a), world.motion(stop.b));
    if (turn == 0 || is_upper(world, stop)) continue;
    stop.near_angle += turn;
    world.links[link + 1].near_angle -= turn;
    world.odometers[first_link_of(world, stop.source)].recent += turn;
  }
}

} // namespace carom::detail
