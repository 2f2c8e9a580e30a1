// Every shape is a union of pieces. A piece is a convex core, in world coordinates, grown by a radius.
#pragma once

#include "carom/scene.hpp"
#include "collision/broad_phase/bounds.hpp"
#include "collision/shapes/hull.hpp"
#include "collision/shapes/polygon.hpp"
#include "collision/shapes/polytope.hpp"
#include "collision/shapes/pose.hpp"

namespace carom::detail {

enum class Core : std::uint8_t { point, segment, polygon, box, plane, hull };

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
  std::shared_ptr<const Mesh> mesh{};
  /// Of the mesh's faces. They are of unit length unless the numbers are exact.
  std::vector<Vec<Real>> normals{};

  std::span<const Vec<Real>> corners() const {
    return core == Core::point ? std::span(&centre, 1) : std::span(vertices);
  }

  /// Not for planes.
  Bounds bounds() const {
    Bounds result;
    for (const Vec<Real>& corner : corners()) result.include(to_double(corner));
    return result.grown(to_double(radius));
  }

  /// How far the core reaches along `direction`. For a plane, `direction` must be its normal.
  Real core_reach(const Vec<Real>& direction) const {
    if (vertices.empty()) return dot(centre, direction);
    Real farthest = dot(vertices[0], direction);
    for (const Vec<Real>& vertex : vertices) farthest = std::max(farthest, dot(vertex, direction));
    return farthest;
  }

  Piece shifted(const Vec<Real>& shift) const {
    Piece moved = *this;
    moved.centre += shift;
    for (Vec<Real>& vertex : moved.vertices) vertex += shift;
    return moved;
  }
};

/// Of a ball, or of a piece that has a mesh.
template <class Real> Polytope<Real> polytope_of(const Piece<Real>& piece) {
  return {piece.mesh ? *piece.mesh : Mesh::point(), piece.corners(), piece.normals};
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
  piece.mesh = Mesh::box();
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
    if (dimension == 3) pieces.back().mesh = Mesh::segment();
    break;
  case ShapeKind::hull: {
    Hull<Real> hull = convex_hull(shape.vertices);
    for (Vec<Real>& normal : hull.normals) normal = pose.turned(normal);
    add(Core::hull, hull.corners).mesh = std::move(hull.mesh);
    pieces.back().normals = std::move(hull.normals);
    break;
  }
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
