// Turns a model's bodies, joints and springs into bodies, colliders and constraints.
#include "dynamics/rigid/state/world_state.hpp"
#include "scene/keywords.hpp"

namespace carom::detail {
namespace {

void add_colliders(WorldState& world, Index body) {
  BodySim& sim = world.bodies[body];
  std::vector<Piece<double>> pieces;
  if (!sim.removed) add_pieces(world.model->body(body).shape, Pose<double>{}, world.dimension, body, pieces);
  sim.first_collider = static_cast<Index>(world.colliders.size());
  for (const Piece<double>& piece : pieces) {
    if (piece.core == Core::plane) world.planes.push_back(static_cast<Index>(world.colliders.size()));
    Collider& collider = world.colliders.emplace_back();
    collider.body = body;
    collider.placed = collider.own = Convex::of(piece);
    collider.thickness = collider.own.thickness();
    if (piece.core == Core::plane) {
      sim.arm = collider.bound = infinity;
      continue;
    }
    // A ball about the centre of mass is not moved by turning.
    if (pieces.size() > 1) collider.centre = piece.bounds().centre();
    for (const Vector& corner : collider.own.corners) {
      collider.bound = std::max(collider.bound, length(corner - collider.centre) + piece.radius);
      sim.arm = std::max(sim.arm, length(corner));
    }
  }
  sim.end_collider = static_cast<Index>(world.colliders.size());
}

void add_body(WorldState& world, Index index) {
  const Body& body = world.model->body(index);
  const RigidBody rigid = world.model->rigid_body(body);
  BodySim& sim = world.bodies[index];
  sim.fixed = rigid.fixed;
  sim.pocket = body.pocket;
  sim.removed = body.removed;
  sim.size = world.model->size(index) > 0 ? world.model->size(index) : infinity;
  if (!sim.fixed) {
    sim.mass = body.mass;
    sim.inverse_mass = 1 / body.mass;
    sim.root_inverse_mass = std::sqrt(sim.inverse_mass);
  }
  if (rigid.inertia) {
    if (const Inertia own = world.model->own_inertia(body); world.dimension == 3 && InertiaTensor::is(own))
      sim.inertia_tensor.emplace(own);
    sim.moment =
        sim.inertia_tensor ? 1 / sim.inertia_tensor->inverse_trace() : world.model->own_inertia(body).rows[2].z;
    sim.inverse_moment = 1 / sim.moment;
    sim.root_inverse_moment = std::sqrt(sim.inverse_moment);
  }
  add_colliders(world, index);
  world.set_motion(index, Motion::of({body.position, body.velocity, body.angle, body.orientation, body.spin}));
  world.let_fly(index);
}

/// A constraint between two points of the scene, with no measure yet.
Constraint constraint_between(WorldState& world, std::size_t from, std::size_t to, const std::array<Vector, 2>& points,
                              std::size_t source) {
  const auto index = [&](std::size_t body) { return body == ground ? world.ground_index() : static_cast<Index>(body); };
  const auto own = [&](std::size_t body, const Vector& point) {
    const Pose<double>& pose = world.motion(index(body)).pose;
    return pose.turned_back(point - pose.origin);
  };
  Constraint constraint{
      .form = Constraint::Form::span, .a = index(from), .b = index(to), .source = static_cast<Index>(source)};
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

/// Keeps a direction of the constraint's a at right angles to one of its b.
void add_right_angle(WorldState& world, Constraint constraint, const Vector& of_a, const Vector& of_b) {
  const double lever = std::min(world.bodies[constraint.a].size, world.bodies[constraint.b].size);
  if (lever == infinity) return; // neither can turn
  constraint.form = Constraint::Form::turn;
  constraint.direction = world.motion(constraint.a).pose.turned_back(unit(of_a));
  constraint.on_b = world.motion(constraint.b).pose.turned_back(unit(of_b)) * lever;
  world.links.push_back(constraint);
}

void add_joint(WorldState& world, const Joint& joint, std::size_t source) {
  const bool two_points = has_two_points(joint.kind);
  Constraint constraint =
      constraint_between(world, joint.a, joint.b, {joint.points[0], joint.points[two_points ? 1 : 0]}, source);
  constraint.role = joint.kind == JointKind::rope ? Constraint::Role::rope : Constraint::Role::joint;
  constraint.active = constraint.role == Constraint::Role::joint;
  if (two_points) {
    constraint.rest = std::max(length(joint.points[1] - joint.points[0]), joint.length.value_or(0));
    world.links.push_back(constraint);
    return;
  }
  world.joined.insert(std::minmax(constraint.a, constraint.b));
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
}

void add_spring(WorldState& world, const Spring& spring, std::size_t source) {
  Constraint constraint = constraint_between(world, spring.a, spring.b, spring.points, source);
  constraint.role = Constraint::Role::spring;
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

/// A length for points that are joined to nothing with a length of its own.
double scene_length(const WorldState& world) {
  Bounds bounds;
  for (const Body& body : world.model->scene().bodies) bounds.include(body.position);
  for (const Spring& spring : world.model->scene().springs) {
    for (const Vector& point : spring.points) bounds.include(point);
  }
  const double span = bounds.empty() ? 0 : std::max(largest_component(bounds.extent()), bounds.farthest_coordinate());
  return span > 0 ? span : 1;
}

void attach_links(WorldState& world) {
  for (Index i = 0; i < world.links.size(); ++i) {
    Constraint& constraint = world.links[i];
    constraint.link = i;
    constraint.size = std::min({world.bodies[constraint.a].size, world.bodies[constraint.b].size,
                                constraint.rest > 0 ? constraint.rest : infinity});
    for (const Index body : {constraint.a, constraint.b}) world.bodies[body].links.push_back(i);
  }
  const double fallback = scene_length(world);
  for (Constraint& constraint : world.links) constraint.size = constraint.size < infinity ? constraint.size : fallback;
  for (BodySim& sim : world.bodies) {
    if (sim.fixed || sim.size < infinity) continue;
    sim.size = fallback;
    for (const Index link : sim.links) sim.size = std::min(sim.size, world.links[link].size);
  }
}

} // namespace

WorldState::WorldState(const Model<double>& scene_model)
    : model(&scene_model), dimension(model->scene().dimension), freedoms(dimension == 2 ? 3 : 6),
      precision(model->scene()), soft(is_soft(model->scene())), now(model->scene().time),
      bodies(model->body_count() + 1), islands(bodies.size()), events(model->body_count() + 1) {
  for (Index i = 0; i < model->body_count(); ++i) add_body(*this, i);
  for (Index i = 0; i < bodies.size(); ++i) {
    bodies[i].island = i;
    bodies[i].work_time = now;
    islands[i].bodies = {i};
  }
  const Scene& scene = model->scene();
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    if (!is_cut(scene, scene.joints[i])) add_joint(*this, scene.joints[i], i);
  }
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    if (!is_cut(scene, scene.springs[i])) add_spring(*this, scene.springs[i], i);
  }
  attach_links(*this);
}

} // namespace carom::detail
