#include "dynamics/rigid/constraints/spring.hpp"

#include "dynamics/rigid/constraints/link.hpp"

namespace carom::detail {

void add_spring(WorldState& world, Index source) {
  const Spring& spring = world.model->spring(source);
  Constraint constraint = link_between(world, spring.a, spring.b, spring.points, source);
  constraint.origin = Constraint::Origin::spring;
  constraint.kind = Constraint::Kind::elastic;
  constraint.rest = spring.length.value_or(length(spring.points[1] - spring.points[0]));
  constraint.stiffness = spring.stiffness;
  // With no length it is one spring along each axis, which stays smooth where its ends meet.
  if (constraint.rest == 0) {
    for (int axis = 0; axis < world.dimension; ++axis) add_along(world, constraint, axis_vector<double>(axis));
    constraint.stiffness = 0;
    if (spring.damping == 0) return;
  }
  constraint.damping = spring.damping;
  world.links.push_back(constraint);
}

} // namespace carom::detail
