// The rows that each kind of joint stands for.
#pragma once

#include "resolver/body_problem.hpp"
#include "scene/model.hpp"

namespace carom::detail {

template <class Real> Vec<Real> arm_to(const Model<Real>& model, std::size_t body, const Vec<Real>& point) {
  return body == ground || model.body(body).shape.kind == ShapeKind::point ? Vec<Real>{}
                                                                           : point - model.body(body).position;
}

/// A joint's directions need only be near unit length, which spares exact numbers a square root.
template <class Real> Vec<Real> joint_direction(const Vec<Real>& direction) {
  if constexpr (is_exact<Real>) {
    return direction;
  } else {
    return unit(direction);
  }
}

/// A limit that the joint is at is a contact. One that stops a turn acts at a lever of the smaller body's size.
template <class Real>
void add_stops(const Model<Real>& model, const BasicJoint<Real>& joint, std::vector<Link<Real>>& links) {
  if (!joint.limits) return;
  double size = infinity;
  for (const std::size_t body : {joint.a, joint.b}) {
    if (body != ground && model.size(static_cast<Index>(body)) > 0)
      size = std::min(size, model.size(static_cast<Index>(body)));
  }
  const bool turns = joint.kind != JointKind::slider;
  if (turns && size == infinity) return;
  const Vec<Real>& point = joint.points[0];
  const double touch = model.closeness_for(size < infinity ? size : 0, largest_component(point)).touch;
  for (const std::size_t end : {0, 1}) {
    if (std::abs(to_double((*joint.limits)[end])) * (turns ? size : 1) > touch) continue;
    const Vec<Real> axis = joint.kind == JointKind::pin ? axis_vector<Real>(2) : unit(joint.axis);
    links.push_back({.a = joint.a,
                     .b = joint.b,
                     .arm_a = arm_to(model, joint.a, point),
                     .arm_b = arm_to(model, joint.b, point),
                     .normal = end == 0 ? -axis : axis,
                     .restitution = joint.restitution.value_or(model.restitution(joint.a, joint.b)),
                     .lever = turns ? Real(size) : Real(0)});
  }
}

/// A slack rope has no rows, and a taut one is a contact that pulls.
template <class Real> std::vector<Link<Real>> links_of(const Model<Real>& model, const BasicJoint<Real>& joint) {
  const int dimension = model.scene().dimension;
  const Vec<Real>& from = joint.points[0];
  const Vec<Real>& to = joint.points[1];
  std::vector<Link<Real>> links;
  if (is_cut(model.scene(), joint)) return links;
  const auto hold = [&](ContactKind kind, const Vec<Real>& direction, const Vec<Real>& on_b) {
    links.push_back({joint.a, joint.b, arm_to(model, joint.a, from), arm_to(model, joint.b, on_b),
                     kind == ContactKind::contact ? unit(direction) : joint_direction(direction),
                     model.restitution(joint.a, joint.b), kind});
  };
  const auto hold_point = [&] {
    for (int axis = 0; axis < dimension; ++axis) hold(ContactKind::joint, axis_vector<Real>(axis), from);
  };
  const auto hold_turning = [&] {
    for (int axis = dimension == 2 ? 2 : 0; axis < 3; ++axis)
      hold(ContactKind::angular_joint, axis_vector<Real>(axis), from);
  };
  const auto hold_across_axis = [&](ContactKind kind) {
    if (dimension == 2) return hold(kind, left_of(joint.axis), from);
    for (const Vec<Real>& across : perpendiculars(joint.axis)) hold(kind, across, from);
  };

  switch (joint.kind) {
  case JointKind::pin: hold_point(); break;
  case JointKind::weld:
    hold_point();
    hold_turning();
    break;
  case JointKind::hinge:
    hold_point();
    hold_across_axis(ContactKind::angular_joint);
    break;
  case JointKind::slider:
    hold_across_axis(ContactKind::joint);
    hold_turning();
    break;
  case JointKind::rod: hold(ContactKind::joint, to - from, to); break;
  case JointKind::rope: {
    const double reach = joint.length ? to_double(*joint.length) : 0;
    const double extent = std::max(largest_component(from), largest_component(to));
    if (-excess_length(to - from, joint.length.value_or(Real(0))) <= model.closeness_for(reach, extent).touch) {
      hold(ContactKind::contact, from - to, to);
    }
    break;
  }
  }
  add_stops(model, joint, links);
  return links;
}

} // namespace carom::detail
