#include "dynamics/rigid/constraints/contact.hpp"

namespace carom::detail {
namespace {

/// The feature with the face or edge as a's, as the constraint has it.
Feature as_constrained(const Feature& feature) { return feature.rests_on_b() ? feature.mirrored() : feature; }

void shape_rim_constraint(Constraint& constraint, const RimContact& contact) {
  constraint.form = Constraint::Form::rim;
  constraint.on_a = contact.a.point;
  constraint.on_b = contact.b.point;
  constraint.direction = contact.a.direction;
  constraint.direction_b = contact.b.direction;
  constraint.rim_parts = {contact.a.kind, contact.b.kind};
  constraint.rim_radii = {contact.a.radius, contact.b.radius};
  constraint.rounded_rim = contact.rounded;
  constraint.left_crossing = contact.left;
}

/// Gives a constraint the form and the places of a feature.
void shape_constraint(Constraint& constraint, const Feature& feature, const Convex& a, const Convex& b) {
  constraint.rest = radii_of(feature, a, b);
  if (const std::optional<RimContact> contact = rim_contact_of(feature, a, b)) {
    shape_rim_constraint(constraint, *contact);
    return;
  }
  if (feature.kind == Feature::Kind::edges) {
    constraint.on_b = b.corners[b.topology->edges[feature.of_b].from];
    constraint.direction_b = b.alongs[feature.of_b];
  } else if (b.is_cylinder() && !feature.is_pin()) {
    constraint.on_b = b.spot(feature.of_b % 2, feature.along);
  } else {
    constraint.on_b = b.corners[feature.of_b];
    if (feature.is_pin()) constraint.on_b += (b.corners[feature.towards] - constraint.on_b) * feature.along;
  }
  if (feature.kind == Feature::Kind::corners) {
    constraint.form = Constraint::Form::span;
    constraint.on_a = a.corners[feature.of_a];
  } else if (feature.has_face()) {
    constraint.on_a = a.corners[a.face_start(feature.of_a)];
    constraint.direction = a.normals[feature.of_a];
  } else {
    constraint.form = feature.kind == Feature::Kind::edges ? Constraint::Form::cross : Constraint::Form::line;
    constraint.on_a = a.corners[a.topology->edges[feature.of_a].from];
    constraint.direction = a.alongs[feature.of_a];
  }
}

void fence_strip(const Vector& along, const Vector& start, double width, bool on_b, std::vector<Fence>& fences) {
  fences.push_back({.direction = along, .on_b = on_b, .least = dot(along, start)});
  fences.push_back({.direction = -along, .on_b = on_b, .least = -dot(along, start) - width});
}

void fence_face(const Convex& piece, Index face, std::vector<Fence>& fences) {
  if (piece.core == Core::plane) return;
  if (piece.is_cylinder()) {
    fences.push_back({piece.normals[face], false, Fence::Watch::room_on_cap, 0, piece.corners[face], piece.rim});
    return;
  }
  if (!piece.topology) {
    const Vector& start = piece.corners[piece.face_start(face)];
    const Vector along = left_of(piece.normals[face]);
    fence_strip(along, start, dot(piece.corners[piece.face_end(face)] - start, along), false, fences);
    return;
  }
  for (const Index edge : piece.topology->sides[face]) {
    const Vector& inward = piece.inwards[edge];
    fences.push_back({.direction = inward, .least = dot(inward, piece.corners[piece.topology->edges[edge].from])});
  }
}

/// The contact stays between the edge's ends, and its normal between those of the edge's faces.
void fence_edge(const Convex& piece, Index edge, bool on_b, double least_lean, std::vector<Fence>& fences) {
  const Topology::Edge& ends = piece.topology->edges[edge];
  const Vector& start = piece.corners[ends.from];
  fence_strip(piece.alongs[edge], start, dot(piece.corners[ends.to] - start, piece.alongs[edge]), on_b, fences);
  if (piece.inwards.empty()) return;
  for (const Index way : {edge, Topology::way_back(edge)})
    fences.push_back({on_b ? piece.inwards[way] : -piece.inwards[way], on_b, Fence::Watch::normal, least_lean});
}

/// The corner stays the nearest part of its piece.
void fence_corner(const Convex& piece, Index corner, bool on_b, double least_lean, std::vector<Fence>& fences) {
  if (piece.is_cylinder()) {
    const Vector& axis = piece.normals[corner];
    fences.push_back({on_b ? -axis : axis, on_b, Fence::Watch::normal, least_lean});
    fences.push_back({axis, on_b, Fence::Watch::outward_lean, least_lean, piece.corners[corner], piece.rim});
    return;
  }
  piece.for_each_spoke(
      corner, [&](const Vector& edge) { fences.push_back({on_b ? edge : -edge, on_b, Fence::Watch::normal}); });
}

Constraint with_friction(const WorldState& world, Constraint constraint) {
  if (!world.model->has_friction()) return constraint;
  const FrictionCoefficients coefficients =
      world.model->friction(world.bodies[constraint.a].id, world.bodies[constraint.b].id);
  constraint.frictions[Friction::sliding].coefficient = coefficients[Friction::sliding];
  constraint.frictions[Friction::rolling].coefficient = coefficients[Friction::rolling] / constraint.size;
  if (world.dimension == 3)
    constraint.frictions[Friction::spinning].coefficient = coefficients[Friction::spinning] / constraint.size;
  return constraint;
}

} // namespace

Constraint contact_at(const WorldState& world, Index pair_index, const Feature& feature) {
  const ContactPair& pair = world.pairs[pair_index];
  const bool reversed = feature.rests_on_b();
  const Collider& a = world.collider_of(pair, reversed ? pair.b : pair.a);
  const Collider& b = world.collider_of(pair, reversed ? pair.a : pair.b);
  Constraint constraint{.a = a.body,
                        .b = b.body,
                        .shift = reversed ? -pair.shift : pair.shift,
                        .size = pair.size,
                        .source = pair_index,
                        .feature = feature};
  shape_constraint(constraint, as_constrained(feature), a.own, b.own);
  return with_friction(world, constraint);
}

Constraint passing_contact(WorldState& world, Index pair_index, const Vector& point, const Vector& normal, double gap) {
  const ContactPair& pair = world.pairs[pair_index];
  const Index a = world.colliders[pair.a].body;
  const Index b = world.colliders[pair.b].body;
  const Pose<double>& pose_a = world.motion(a).pose;
  const Pose<double>& pose_b = world.motion(b).pose;
  return with_friction(world, {.a = a,
                               .b = b,
                               .on_a = pose_a.turned_back(point - pose_a.origin),
                               .on_b = pose_b.turned_back(point - pair.shift - pose_b.origin),
                               .direction = pose_a.turned_back(normal),
                               .shift = pair.shift,
                               .rest = -gap,
                               .size = pair.size,
                               .source = pair_index});
}

void fences_of(const WorldState& world, const Constraint& constraint, std::vector<Fence>& fences) {
  fences.clear();
  if (!constraint.feature) {
    if (world.dimension == 2) {
      fence_strip(left_of(constraint.direction), constraint.on_a, 0, false, fences);
    } else {
      for (const Vector& across : perpendiculars(constraint.direction))
        fence_strip(unit(across), constraint.on_a, 0, false, fences);
    }
    return;
  }
  const ContactPair& pair = world.pairs[constraint.source];
  const bool reversed = constraint.feature->rests_on_b();
  const Convex& a = world.collider_of(pair, reversed ? pair.b : pair.a).own;
  const Convex& b = world.collider_of(pair, reversed ? pair.a : pair.b).own;
  const Feature feature = as_constrained(*constraint.feature);
  if (feature.has_face()) {
    fence_face(a, feature.of_a, fences);
  } else if (feature.kind == Feature::Kind::edges) {
    const double least_lean = radii_of(feature, a, b) > 0 ? 0 : -threshold::swung_share * constraint.size;
    fence_edge(a, feature.of_a, false, least_lean, fences);
    fence_edge(b, feature.of_b, true, least_lean, fences);
  } else {
    // Where a rim crosses an edge beside another contact, its normal leans by that one's round-off.
    const bool crosses = b.is_cylinder() && (a.is_cylinder() || feature.kind != Feature::Kind::corners);
    const double least_lean = crosses ? -threshold::swung_share * std::min(constraint.size, b.rim) : 0;
    if (feature.kind == Feature::Kind::corners) {
      fence_corner(a, feature.of_a, false, least_lean, fences);
    } else {
      fence_edge(a, feature.of_a, false, least_lean, fences);
    }
    if (!feature.is_pin()) fence_corner(b, feature.of_b, true, least_lean, fences);
  }
}

} // namespace carom::detail
