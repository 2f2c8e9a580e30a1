// Every shape is a union of pieces. A piece is a convex core, in world coordinates, grown by a radius.
#pragma once

#include "carom/scene.hpp"
#include "collision/broad_phase/bounds.hpp"
#include "collision/shapes/facets.hpp"
#include "collision/shapes/hull.hpp"
#include "collision/shapes/polygon.hpp"
#include "collision/shapes/polytope.hpp"
#include "collision/shapes/pose.hpp"

namespace carom::detail {

enum class Core : std::uint8_t {
  point,
  segment,
  polygon,
  box,
  plane,
  hull,
  cylinder,
  facet,
  /// The one kind that is not convex. It stands for its facets, which are made into pieces as they are needed.
  mesh
};

/// How far a disk with this unit axis reaches along x, y and z.
inline Vector disk_extents(const Vector& axis, double radius) {
  const auto across = [](double first, double second) { return std::sqrt(square(first) + square(second)); };
  return Vector{across(axis.y, axis.z), across(axis.z, axis.x), across(axis.x, axis.y)} * radius;
}

/// How far from a point a cylinder's rim reaches.
inline double farthest_on_rim(const Vector& offset, const Vector& axis, double radius) {
  return std::sqrt(square(dot(offset, axis)) + square(length(cross(offset, axis)) + radius));
}

template <class Real> struct Piece {
  Core core = Core::point;
  Index body = 0;
  Real radius{};
  /// A point core itself, a box's middle, or a point on a plane.
  Vec<Real> centre{};
  /// Of a segment, a hull, a polygon (anticlockwise), or a box (bit k of the index is the side of axis k).
  std::vector<Vec<Real>> vertices{};
  /// A box's three half edges, or a plane's normal. None need be of unit length.
  std::vector<Vec<Real>> axes{};
  /// Of a segment, a box or a hull in 3D.
  std::shared_ptr<const Topology> topology{};
  /// Of the topology's faces. They are of unit length unless the numbers are exact.
  std::vector<Vec<Real>> normals{};
  /// The radius of a cylinder. Its vertices are the middles of its caps, and its normals those of the caps, then one
  /// direction across it.
  double rim = 0;
  /// Of a facet.
  std::vector<Wing> wings{};
  /// Of a mesh. Its centre and axes are their frame, and its vertices those of a box round them.
  std::shared_ptr<const Facets> facets{};

  std::span<const Vec<Real>> corners() const {
    return core == Core::point ? std::span(&centre, 1) : std::span(vertices);
  }

  /// Not for planes.
  Bounds bounds() const {
    Bounds result;
    for (const Vec<Real>& corner : corners()) result.include(to_double(corner));
    if (core == Core::cylinder) result = result.grown(disk_extents(to_double(normals[1]), rim));
    return result.grown(to_double(radius));
  }

  /// How far the core reaches along `direction`. For a plane, `direction` must be its normal.
  Real core_reach(const Vec<Real>& direction) const {
    if (vertices.empty()) return dot(centre, direction);
    Real farthest = dot(vertices[0], direction);
    for (const Vec<Real>& vertex : vertices) farthest = std::max(farthest, dot(vertex, direction));
    return core == Core::cylinder ? farthest + Real(rim * rough_length(cross(direction, normals[1]))) : farthest;
  }

  Piece shifted(const Vec<Real>& shift) const {
    Piece moved = *this;
    moved.centre += shift;
    for (Vec<Real>& vertex : moved.vertices) vertex += shift;
    return moved;
  }
};

/// Of a ball, or of a piece that has a topology.
template <class Real> Polytope<Real> polytope_of(const Piece<Real>& piece) {
  return {piece.topology ? *piece.topology : Topology::point(), piece.corners(), piece.normals};
}

template <class Real> void make_box(Piece<Real>& piece, const Vec<Real>& size, const Pose<Real>& pose, int dimension) {
  const Vec<Real> half = size / Real(2);
  if (dimension == 2) {
    piece.core = Core::polygon;
    for (const Vec<Real>& corner : {half, Vec<Real>{-half.x, half.y}, -half, Vec<Real>{half.x, -half.y}}) {
      piece.vertices.push_back(pose.placed(corner));
    }
    return;
  }
  piece.core = Core::box;
  piece.topology = Topology::box();
  for (int axis = 0; axis < 3; ++axis) {
    piece.axes.push_back(pose.axes[axis] * half[axis]);
    piece.normals.insert(piece.normals.end(), {-pose.axes[axis], pose.axes[axis]});
  }
  for (unsigned sides = 0; sides < 8; ++sides) {
    Vec<Real> corner = half;
    for (int axis = 0; axis < 3; ++axis) {
      if ((sides & (1U << axis)) == 0) corner[axis] = -corner[axis];
    }
    piece.vertices.push_back(pose.placed(corner));
  }
}

inline Piece<double> facet_piece(const Facets& facets, Index facet, const Pose<double>& pose, Index body) {
  const Vector normal = pose.turned(facets.normal(facet));
  Piece<double> piece{.core = Core::facet,
                      .body = body,
                      .centre = pose.origin,
                      .normals = {normal, -normal},
                      .wings = facets.wings(facet)};
  for (const Vector& corner : facets.corners(facet)) piece.vertices.push_back(pose.placed(corner));
  for (Wing& wing : piece.wings) wing.direction = pose.turned(wing.direction);
  piece.topology = Topology::flat(piece.vertices.size());
  return piece;
}

template <class Real> void make_mesh(Piece<Real>& piece, const TriangleMesh& mesh, const Pose<Real>& pose) {
  piece.facets = mesh.facets();
  piece.axes = {pose.axes.begin(), pose.axes.end()};
  const Bounds& bounds = piece.facets->bounds();
  for (unsigned sides = 0; sides < 8; ++sides) {
    Vec<Real> corner;
    for (int axis = 0; axis < 3; ++axis)
      corner[axis] = Real(((sides & (1U << axis)) == 0 ? bounds.min : bounds.max)[axis]);
    piece.vertices.push_back(pose.placed(corner));
  }
}

template <class Real>
void add_pieces(const BasicShape<Real>& shape, const Pose<Real>& pose, int dimension, Index body,
                std::vector<Piece<Real>>& pieces) {
  const auto add = [&](Core core, const Outline<Real>& vertices = {}) -> Piece<Real>& {
    Piece<Real>& piece = pieces.emplace_back(Piece<Real>{.core = core, .body = body, .centre = pose.origin});
    for (const Vec<Real>& vertex : vertices) piece.vertices.push_back(pose.placed(vertex));
    return piece;
  };
  switch (shape.kind) {
  case ShapeKind::ball: add(Core::point).radius = shape.radius; break;
  case ShapeKind::segment:
    add(Core::segment, shape.vertices).radius = shape.radius;
    if (dimension == 3) pieces.back().topology = Topology::segment();
    break;
  case ShapeKind::hull: {
    Hull<Real> hull = convex_hull(shape.vertices);
    for (Vec<Real>& normal : hull.normals) normal = pose.turned(normal);
    add(Core::hull, hull.corners).topology = std::move(hull.topology);
    pieces.back().normals = std::move(hull.normals);
    break;
  }
  case ShapeKind::cylinder: {
    const Vec<Real> end = axis_vector<Real>(2) * (shape.length / Real(2));
    add(Core::cylinder, {-end, end}).topology = Topology::segment();
    pieces.back().normals = {-pose.axes[2], pose.axes[2], pose.axes[0]};
    pieces.back().rim = to_double(shape.radius);
    break;
  }
  case ShapeKind::mesh: make_mesh(add(Core::mesh), shape.triangles, pose); break;
  case ShapeKind::plane: add(Core::plane).axes = {pose.turned(shape.normal)}; break;
  case ShapeKind::box: make_box(add(Core::box), shape.size, pose, dimension); break;
  case ShapeKind::polygon:
    for (const Outline<Real>& part : convex_parts(tidied(shape.vertices))) add(Core::polygon, part);
    break;
  case ShapeKind::compound:
    for (const BasicPart<Real>& part : shape.parts) {
      add_pieces(part.shape, pose.placed(pose_of(part)), dimension, body, pieces);
    }
    break;
  case ShapeKind::point: break;
  }
}

} // namespace carom::detail
