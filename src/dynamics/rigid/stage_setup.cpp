// Turns a model's bodies, joints and springs into movers, solids and ties.
#include "dynamics/rigid/stage.hpp"
#include "scene/keywords.hpp"

namespace carom::detail {
namespace {

void add_solids(Stage& stage, Index body) {
  Mover& mover = stage.movers[body];
  std::vector<Piece<double>> pieces;
  if (!mover.removed) add_pieces(stage.model->body(body).shape, Pose<double>{}, stage.dimension, body, pieces);
  mover.first_solid = static_cast<Index>(stage.solids.size());
  for (const Piece<double>& piece : pieces) {
    if (piece.core == Core::plane) stage.planes.push_back(static_cast<Index>(stage.solids.size()));
    Solid& solid = stage.solids.emplace_back();
    solid.body = body;
    solid.placed = solid.own = Convex::of(piece);
    solid.thickness = solid.own.thickness();
    if (piece.core == Core::plane) {
      mover.arm = solid.bound = infinity;
      continue;
    }
    // A ball about the centre of mass is not moved by turning.
    if (pieces.size() > 1) solid.centre = piece.bounds().centre();
    for (const Vector& corner : solid.own.corners) {
      solid.bound = std::max(solid.bound, length(corner - solid.centre) + piece.radius);
      mover.arm = std::max(mover.arm, length(corner));
    }
  }
  mover.end_solid = static_cast<Index>(stage.solids.size());
}

void add_mover(Stage& stage, Index index) {
  const Body& body = stage.model->body(index);
  const RigidBody rigid = stage.model->rigid_body(body);
  Mover& mover = stage.movers[index];
  mover.fixed = rigid.fixed;
  mover.pocket = body.pocket;
  mover.removed = body.removed;
  mover.size = stage.model->size(index) > 0 ? stage.model->size(index) : infinity;
  if (!mover.fixed) {
    mover.mass = body.mass;
    mover.inverse_mass = 1 / body.mass;
    mover.root_inverse_mass = std::sqrt(mover.inverse_mass);
  }
  if (rigid.inertia) {
    if (const Inertia own = stage.model->own_inertia(body); stage.dimension == 3 && Lopsided::is(own))
      mover.lopsided.emplace(own);
    mover.moment = mover.lopsided ? 1 / mover.lopsided->inverse_trace() : stage.model->own_inertia(body).rows[2].z;
    mover.inverse_moment = 1 / mover.moment;
    mover.root_inverse_moment = std::sqrt(mover.inverse_moment);
  }
  add_solids(stage, index);
  stage.set_motion(index, Motion::of({body.position, body.velocity, body.angle, body.orientation, body.spin}));
  stage.let_fly(index);
}

/// A tie between two points of the scene, with no measure yet.
Tie tie_between(Stage& stage, std::size_t from, std::size_t to, const std::array<Vector, 2>& points,
                std::size_t source) {
  const auto index = [&](std::size_t body) { return body == ground ? stage.ground_index() : static_cast<Index>(body); };
  const auto own = [&](std::size_t body, const Vector& point) {
    const Pose<double>& pose = stage.motion(index(body)).pose;
    return pose.turned_back(point - pose.origin);
  };
  Tie tie{.form = Tie::Form::span, .a = index(from), .b = index(to), .source = static_cast<Index>(source)};
  tie.on_a = own(from, points[0]);
  tie.on_b = own(to, points[1]);
  // A direction is cheapest on a body that does not turn.
  if (stage.movers[tie.b].fixed) {
    std::swap(tie.a, tie.b);
    std::swap(tie.on_a, tie.on_b);
  }
  return tie;
}

void add_along(Stage& stage, Tie tie, const Vector& direction) {
  tie.form = Tie::Form::face;
  tie.direction = stage.motion(tie.a).pose.turned_back(unit(direction));
  stage.links.push_back(tie);
}

/// Keeps a direction of the tie's a at right angles to one of its b.
void add_right_angle(Stage& stage, Tie tie, const Vector& of_a, const Vector& of_b) {
  const double lever = std::min(stage.movers[tie.a].size, stage.movers[tie.b].size);
  if (lever == infinity) return; // neither can turn
  tie.form = Tie::Form::turn;
  tie.direction = stage.motion(tie.a).pose.turned_back(unit(of_a));
  tie.on_b = stage.motion(tie.b).pose.turned_back(unit(of_b)) * lever;
  stage.links.push_back(tie);
}

void add_joint(Stage& stage, const Joint& joint, std::size_t source) {
  const bool two_points = has_two_points(joint.kind);
  Tie tie = tie_between(stage, joint.a, joint.b, {joint.points[0], joint.points[two_points ? 1 : 0]}, source);
  tie.role = joint.kind == JointKind::rope ? Tie::Role::rope : Tie::Role::joint;
  tie.held = tie.role == Tie::Role::joint;
  if (two_points) {
    tie.rest = std::max(length(joint.points[1] - joint.points[0]), joint.length.value_or(0));
    stage.links.push_back(tie);
    return;
  }
  stage.joined.insert(std::minmax(tie.a, tie.b));
  const bool flat = stage.dimension == 2;
  if (joint.kind != JointKind::slider) {
    for (int axis = 0; axis < stage.dimension; ++axis) add_along(stage, tie, axis_vector<double>(axis));
  } else if (flat) {
    add_along(stage, tie, left_of(joint.axis));
  } else {
    for (const Vector& across : perpendiculars(joint.axis)) add_along(stage, tie, across);
  }
  if (joint.kind == JointKind::hinge) {
    for (const Vector& across : perpendiculars(joint.axis)) add_right_angle(stage, tie, joint.axis, across);
  } else if (joint.kind != JointKind::pin) {
    for (int axis = flat ? 2 : 0; axis < 3; ++axis) {
      const auto [first, second] = perpendiculars(axis_vector<double>(axis));
      add_right_angle(stage, tie, first, second);
    }
  }
}

void add_spring(Stage& stage, const Spring& spring, std::size_t source) {
  Tie tie = tie_between(stage, spring.a, spring.b, spring.points, source);
  tie.role = Tie::Role::spring;
  tie.rest = spring.length.value_or(length(spring.points[1] - spring.points[0]));
  tie.stiffness = spring.stiffness;
  // With no length it is one spring along each axis, which stays smooth where its ends meet.
  if (tie.rest == 0) {
    for (int axis = 0; axis < stage.dimension; ++axis) add_along(stage, tie, axis_vector<double>(axis));
    tie.stiffness = 0;
    if (spring.damping == 0) return;
  }
  tie.damping = spring.damping;
  stage.links.push_back(tie);
}

/// A length for points that are tied to nothing with a length of its own.
double scene_length(const Stage& stage) {
  Bounds bounds;
  for (const Body& body : stage.model->scene().bodies) bounds.include(body.position);
  for (const Spring& spring : stage.model->scene().springs) {
    for (const Vector& point : spring.points) bounds.include(point);
  }
  const double span = bounds.empty() ? 0 : std::max(largest_component(bounds.extent()), bounds.farthest_coordinate());
  return span > 0 ? span : 1;
}

void attach_links(Stage& stage) {
  for (Index i = 0; i < stage.links.size(); ++i) {
    Tie& tie = stage.links[i];
    tie.link = i;
    tie.size = std::min({stage.movers[tie.a].size, stage.movers[tie.b].size, tie.rest > 0 ? tie.rest : infinity});
    for (const Index body : {tie.a, tie.b}) stage.movers[body].links.push_back(i);
  }
  const double fallback = scene_length(stage);
  for (Tie& tie : stage.links) tie.size = tie.size < infinity ? tie.size : fallback;
  for (Mover& mover : stage.movers) {
    if (mover.fixed || mover.size < infinity) continue;
    mover.size = fallback;
    for (const Index link : mover.links) mover.size = std::min(mover.size, stage.links[link].size);
  }
}

} // namespace

Stage::Stage(const Model<double>& scene_model)
    : model(&scene_model), dimension(model->scene().dimension), freedoms(dimension == 2 ? 3 : 6),
      precision(model->scene()), soft(is_soft(model->scene())), now(model->scene().time),
      movers(model->body_count() + 1), islands(movers.size()), agenda(model->body_count() + 1) {
  for (Index i = 0; i < model->body_count(); ++i) add_mover(*this, i);
  for (Index i = 0; i < movers.size(); ++i) {
    movers[i].island = i;
    movers[i].strained_at = now;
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
