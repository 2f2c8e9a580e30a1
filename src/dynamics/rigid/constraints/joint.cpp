#include "dynamics/rigid/constraints/joint.hpp"

#include "dynamics/rigid/constraints/joint_position.hpp"
#include "dynamics/rigid/constraints/limit.hpp"
#include "dynamics/rigid/constraints/link.hpp"
#include "dynamics/rigid/constraints/motor.hpp"
#include "scene/keywords.hpp"

namespace carom::detail {
namespace {

/// Keeps a direction of the constraint's a at right angles to one of its b.
void add_right_angle(WorldState& world, Constraint constraint, const Vector& of_a, const Vector& of_b) {
  const double lever = std::min(world.bodies[constraint.a].size, world.bodies[constraint.b].size);
  if (lever == infinity) return; // neither can turn
  constraint.form = Constraint::Form::turn;
  constraint.direction = world.motion(constraint.a).pose.turned_back(unit(of_a));
  constraint.on_b = world.motion(constraint.b).pose.turned_back(unit(of_b)) * lever;
  world.links.push_back(constraint);
}

} // namespace

void add_joint(WorldState& world, Index source) {
  const Joint& joint = world.model->joint(source);
  const bool two_points = has_two_points(joint.kind);
  Constraint constraint =
      link_between(world, joint.a, joint.b, {joint.points[0], joint.points[two_points ? 1 : 0]}, source);
  constraint.origin = Constraint::Origin::joint;
  constraint.reversed = joint.kind == JointKind::rope;
  constraint.kind = constraint.reversed ? Constraint::Kind::one_sided : Constraint::Kind::equality;
  constraint.active = constraint.is_equality();
  if (two_points) {
    constraint.rest = std::max(length(joint.points[1] - joint.points[0]), joint.length.value_or(0));
    world.links.push_back(constraint);
    return;
  }
  world.joined.insert(std::minmax(constraint.a, constraint.b));
  constraint.direction_b = world.motion(constraint.a).pose.turned_back(joint.axis);
  const auto first_link = static_cast<Index>(world.links.size());
  const bool flat = world.dimension == 2;
  if (joint.kind != JointKind::slider) {
    for (int axis = 0; axis < world.dimension; ++axis) add_along(world, constraint, axis_vector<double>(axis));
  } else if (flat) {
    add_along(world, constraint, left_of(joint.axis));
  } else {
    for (const Vector& across : perpendiculars(joint.axis)) add_along(world, constraint, across);
  }
  if (joint.kind == JointKind::hinge) {
    for (const Vector& across : perpendiculars(joint.axis)) add_right_angle(world, constraint, joint.axis, across);
  } else if (joint.kind != JointKind::pin) {
    for (int axis = flat ? 2 : 0; axis < 3; ++axis) {
      const auto [first, second] = perpendiculars(axis_vector<double>(axis));
      add_right_angle(world, constraint, first, second);
    }
  }
  if (has_position(joint.kind, world.dimension)) add_odometer(world, first_link, joint);
  if (joint.motor) add_motor(world, first_link, *joint.motor);
  if (joint.limits) add_limits(world, first_link, *joint.limits);
}

} // namespace carom::detail
