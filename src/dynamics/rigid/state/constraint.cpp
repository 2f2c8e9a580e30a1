#include "dynamics/rigid/state/constraint.hpp"

namespace carom::detail {

JacobianRow JacobianRow::of(const Constraint& constraint, const Motion& a, const Motion& b) {
  JacobianRow row;
  row.arm_b = b.pose.turned(constraint.on_b);
  if (constraint.form == Constraint::Form::turn) {
    const Vector direction = a.pose.turned(constraint.direction);
    row.torque_a = row.torque_b = cross(row.arm_b, direction);
    row.gap = dot(direction, row.arm_b) - constraint.rest;
    return row;
  }
  row.arm_a = a.pose.turned(constraint.on_a);
  if (constraint.form == Constraint::Form::twist) {
    row.torque_a = row.torque_b = a.pose.turned(constraint.direction);
    const double guess = constraint.near_angle + constraint.flat_turn(a, b);
    row.gap = angle_about(row.torque_a, row.arm_a, row.arm_b, guess) * constraint.lever() - constraint.rest;
    return row;
  }
  Vector offset = (b.position - a.position + constraint.shift) + (row.arm_b - row.arm_a);
  if (constraint.form == Constraint::Form::rim) {
    const Vector between = b.position - a.position + constraint.shift;
    RimContact contact = constraint.rim_contact();
    contact.a = contact.a.placed({{}, a.pose.axes});
    contact.b = contact.b.placed({between, b.pose.axes});
    const RimContact::Place place = contact.locate();
    row.normal = place.normal;
    row.arm_a = contact.a.kind == RimPart::Kind::face ? place.on_b : place.on_a;
    row.arm_b = place.on_b - between;
    row.gap = dot(place.normal, place.on_b - place.on_a) - constraint.rest;
  } else if (constraint.form == Constraint::Form::face) {
    row.normal = a.pose.turned(constraint.direction);
    row.arm_a += offset;
    row.gap = dot(row.normal, offset) - constraint.rest;
  } else if (constraint.form == Constraint::Form::cross) {
    const Vector along_a = a.pose.turned(constraint.direction);
    const Vector along_b = b.pose.turned(constraint.direction_b);
    const double sine = length(cross(along_a, along_b));
    row.normal = cross(along_a, along_b) / sine;
    row.arm_a += along_a * (dot(cross(offset, along_b), row.normal) / sine);
    row.arm_b += along_b * (dot(cross(offset, along_a), row.normal) / sine);
    row.gap = dot(row.normal, offset) - constraint.rest;
  } else {
    if (constraint.form == Constraint::Form::line) {
      const Vector along = a.pose.turned(constraint.direction);
      const Vector to_foot = along * dot(along, offset);
      row.arm_a += to_foot;
      offset -= to_foot;
    }
    const double distance = length(offset);
    row.normal = distance > 0 ? offset / distance : Vector{1, 0};
    // Points that coincide are about to lie along their motion.
    if (distance == 0 && a.velocity != b.velocity) row.normal = unit(b.velocity - a.velocity);
    row.normal = row.normal * constraint.sense();
    row.gap = (distance - constraint.rest) * constraint.sense();
  }
  row.torque_a = cross(row.arm_a, row.normal);
  row.torque_b = cross(row.arm_b, row.normal);
  return row;
}

} // namespace carom::detail
