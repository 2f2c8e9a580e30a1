#include "support/view.hpp"

#include "collision/shapes/pose.hpp"

namespace carom::test {

using namespace detail;

namespace {

Vector mirror_image(const Vector& v) { return {v.x, -v.y, v.z}; }

/// Of a body or a part, with its shape.
template <class Placed> void mirror(Placed& placed) {
  placed.position = mirror_image(placed.position);
  placed.angle = -placed.angle;
  placed.orientation = {placed.orientation.w, -placed.orientation.x, placed.orientation.y, -placed.orientation.z};
  placed.shape.normal = mirror_image(placed.shape.normal);
  for (Vector& vertex : placed.shape.vertices) vertex = mirror_image(vertex);
  for (Part& part : placed.shape.parts) mirror(part);
}

void mirror_body(Body& body) {
  mirror(body);
  body.velocity = mirror_image(body.velocity);
  body.spin = -mirror_image(body.spin);
  if (!body.inertia) return;
  auto& [x, y, z] = body.inertia->rows;
  body.inertia->rows = {mirror_image(x), -mirror_image(y), mirror_image(z)};
}

template <class Visit> void for_each_link(Scene& scene, Visit visit) {
  std::for_each(scene.joints.begin(), scene.joints.end(), visit);
  std::for_each(scene.springs.begin(), scene.springs.end(), visit);
}

void reverse_order(Scene& scene) {
  for_each_link(scene, [&](auto& link) {
    for (std::size_t* end : {&link.a, &link.b}) {
      if (*end != ground) *end = scene.bodies.size() - 1 - *end;
    }
  });
  std::reverse(scene.bodies.begin(), scene.bodies.end());
  std::reverse(scene.joints.begin(), scene.joints.end());
  std::reverse(scene.springs.begin(), scene.springs.end());
}

void scale_shape(Shape& shape, double length) {
  shape.radius *= length;
  shape.length *= length;
  shape.size = shape.size * length;
  if (shape.kind == ShapeKind::mesh) {
    std::vector<Vector> vertices = shape.triangles.vertices();
    for (Vector& vertex : vertices) vertex = vertex * length;
    shape.triangles = {vertices, shape.triangles.triangles()};
  }
  for (Vector& vertex : shape.vertices) vertex = vertex * length;
  for (Part& part : shape.parts) {
    part.position = part.position * length;
    scale_shape(part.shape, length);
  }
}

} // namespace

Scene View::operator()(Scene scene) const {
  const bool flat = scene.dimension == 2;
  const auto planar = [&](Vector v) { return flat ? Vector{v.x, v.y} : v; };
  Pose<double> frame = pose_of(flat ? Part{.angle = angle} : Part{.orientation = orientation});
  frame.origin = planar(shift + boost * scene.time);
  for (Body& body : scene.bodies) {
    if (mirrored) mirror_body(body);
    body.position = frame.placed(body.position);
    body.velocity = frame.turned(body.velocity) + planar(boost);
    body.spin = frame.turned(body.spin);
    if (flat) body.angle += angle;
    if (!flat) body.orientation = product(orientation, body.orientation);
  }
  if (mirrored) frame.axes[1] = -frame.axes[1];
  for_each_link(scene, [&](auto& link) { link.points = {frame.placed(link.points[0]), frame.placed(link.points[1])}; });
  for (Joint& joint : scene.joints) joint.axis = frame.turned(joint.axis);
  scene.gravity = frame.turned(scene.gravity);
  if (reversed_order) reverse_order(scene);
  return in_units(std::move(scene), length_unit, time_unit, mass_unit);
}

Scene in_units(Scene scene, double length, double time, double mass) {
  for (Body& body : scene.bodies) {
    scale_shape(body.shape, length);
    body.position = body.position * length;
    body.velocity = body.velocity * (length / time);
    body.spin = body.spin / time;
    body.surface_velocity = body.surface_velocity * (length / time);
    body.linear_drag /= time;
    body.angular_drag /= time;
    body.mass *= mass;
    if (!body.inertia) continue;
    for (Vector& row : body.inertia->rows) row = row * (mass * length * length);
  }
  const auto scale_ends = [&](auto& link) {
    link.points = {link.points[0] * length, link.points[1] * length};
    if (link.length) *link.length *= length;
  };
  for (Joint& joint : scene.joints) {
    scale_ends(joint);
    const double travel = joint.kind == JointKind::slider ? length : 1;
    if (joint.limits) joint.limits = {{(*joint.limits)[0] * travel, (*joint.limits)[1] * travel}};
    if (!joint.motor) continue;
    joint.motor->speed *= travel / time;
    joint.motor->max_force *= mass * length * length / (time * time * travel);
  }
  for (Spring& spring : scene.springs) {
    scale_ends(spring);
    spring.stiffness *= mass / (time * time);
    spring.damping *= mass / time;
  }
  if (scene.domain) scene.domain = {scene.domain->min * length, scene.domain->max * length, scene.domain->periodic};
  for (auto* resistance : {&scene.rolling_resistance, &scene.spinning_resistance}) {
    if (*resistance) **resistance *= length;
  }
  for (MaterialPair& pair : scene.pairs) {
    for (SpeedTable* table : {&pair.restitution_by_speed, &pair.friction_by_speed}) {
      for (auto& [speed, value] : *table) speed *= length / time;
    }
  }
  scene.gravity = scene.gravity * (length / (time * time));
  scene.time *= time;
  return scene;
}

Scene freestanding(Scene scene) {
  const Vector origin = scene.bodies[0].position;
  const std::size_t anchor = scene.bodies.size();
  bool grounded = false;
  for_each_link(scene, [&](auto& link) {
    grounded = grounded || link.b == ground;
    if (link.b == ground) link.b = anchor;
  });
  if (grounded) scene.bodies.push_back({.shape = Shape::point(), .position = origin, .fixed = true});
  for (int axis = 0; scene.domain && axis < scene.dimension; ++axis) {
    const Domain& domain = *scene.domain;
    const Vector inward = axis_vector<double>(axis);
    if (domain.periodic.at(axis)) continue;
    scene.bodies.push_back({.shape = Shape::plane(inward), .position = domain.min, .surface = domain.surface});
    if (axis != 1)
      scene.bodies.push_back({.shape = Shape::plane(-inward), .position = domain.max, .surface = domain.surface});
  }
  scene.domain.reset();
  return scene;
}

Quaternion product(const Quaternion& a, const Quaternion& b) {
  const Vector u{a.x, a.y, a.z};
  const Vector v{b.x, b.y, b.z};
  const Vector axis = v * a.w + u * b.w + cross(u, v);
  return {a.w * b.w - dot(u, v), axis.x, axis.y, axis.z};
}

} // namespace carom::test
