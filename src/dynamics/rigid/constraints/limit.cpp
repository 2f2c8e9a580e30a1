#include "dynamics/rigid/constraints/limit.hpp"

#include "dynamics/rigid/constraints/joint_position.hpp"

namespace carom::detail {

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
  if (stop.link > 0 && world.links[stop.link - 1].is_one_sided_link()) {
    limits[1] = room;
  } else {
    limits[0] = -room;
  }
}

} // namespace carom::detail
