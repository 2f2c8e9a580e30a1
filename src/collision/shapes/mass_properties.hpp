// The centroid and inertia of a shape as a uniform solid.
#pragma once

#include "carom/scene.hpp"
#include "collision/shapes/hull.hpp"
#include "collision/shapes/polygon.hpp"
#include "collision/shapes/pose.hpp"

namespace carom::detail {

template <class Real> struct MassProperties {
  /// Area or volume; for a thin segment, length.
  Real amount{};
  bool thin = false;
  Vec<Real> centroid{};
  /// The mean of r rᵀ over the shape, with r from the centroid.
  BasicInertia<Real> spread{};

  BasicInertia<Real> inertia(const Real& mass) const {
    const Real trace = spread.rows[0].x + spread.rows[1].y + spread.rows[2].z;
    BasicInertia<Real> result;
    for (int i = 0; i < 3; ++i) result.rows[i] = (axis_vector<Real>(i) * trace - spread.rows[i]) * mass;
    return result;
  }
};

template <class Real> void add_outer(BasicInertia<Real>& sum, const Vec<Real>& v, const Real& weight) {
  for (int i = 0; i < 3; ++i) sum.rows[i] += v * (v[i] * weight);
}

/// Thin parts have mass only where there is nothing else.
template <class Real> MassProperties<Real> combined(std::vector<MassProperties<Real>> parts) {
  MassProperties<Real> whole;
  whole.thin = std::all_of(parts.begin(), parts.end(), [](const auto& part) { return part.thin; });
  for (MassProperties<Real>& part : parts) {
    if (part.thin && !whole.thin) part.amount = Real(0);
    whole.amount += part.amount;
  }
  for (const MassProperties<Real>& part : parts) whole.centroid += part.centroid * (part.amount / whole.amount);
  for (const MassProperties<Real>& part : parts) {
    const Real share = part.amount / whole.amount;
    for (int i = 0; i < 3; ++i) whole.spread.rows[i] += part.spread.rows[i] * share;
    add_outer(whole.spread, part.centroid - whole.centroid, share);
  }
  return whole;
}

/// π, where a round part must be weighed against others.
template <class Real> Real pi_for_weighing() {
  if constexpr (is_exact<Real>) {
    throw InputError("the uniform inertia of this shape needs pi, which is not exact. Give an inertia.");
  } else {
    return Real(pi);
  }
}

template <class Real> MassProperties<Real> polygon_properties(const Outline<Real>& vertices) {
  const Outline<Real> outline = tidied(vertices);
  std::vector<MassProperties<Real>> triangles; // of signed area, so hollows subtract
  for (std::size_t i = 2; i < outline.size(); ++i) {
    const std::array corners{outline[0], outline[i - 1], outline[i]};
    MassProperties<Real>& triangle = triangles.emplace_back();
    triangle.amount = cross(corners[1] - corners[0], corners[2] - corners[0]).z / Real(2);
    triangle.centroid = (corners[0] + corners[1] + corners[2]) / Real(3);
    for (const Vec<Real>& corner : corners) add_outer(triangle.spread, corner - triangle.centroid, Real(1) / Real(12));
  }
  return combined(std::move(triangles));
}

template <class Real> MassProperties<Real> hull_properties(const std::vector<Vec<Real>>& vertices) {
  const Hull<Real> hull = convex_hull(vertices);
  std::vector<MassProperties<Real>> tetrahedra;
  for (const std::vector<Index>& face : hull.topology->faces) {
    for (std::size_t i = 2; i < face.size(); ++i) {
      const std::array v{hull.corners[0], hull.corners[face[0]], hull.corners[face[i - 1]], hull.corners[face[i]]};
      MassProperties<Real>& part = tetrahedra.emplace_back();
      part.amount = dot(cross(v[1] - v[0], v[2] - v[0]), v[3] - v[0]) / Real(6);
      part.centroid = (v[0] + v[1] + v[2] + v[3]) / Real(4);
      for (const Vec<Real>& corner : v) add_outer(part.spread, corner - part.centroid, Real(1) / Real(20));
    }
  }
  return combined(std::move(tetrahedra));
}

/// A cylinder with two half balls. Its volume is short of the factor π unless it is a part.
template <class Real> MassProperties<Real> capsule_properties(const BasicShape<Real>& shape, bool is_part) {
  const Vec<Real> span = shape.vertices[1] - shape.vertices[0];
  const Real& r = shape.radius;
  const Real half = length(span) / Real(2);
  const Real cylinder = Real(2) * half;
  const Real ball = Real(4) * r / Real(3);
  const Real both = cylinder + ball;
  const Real along =
      (cylinder * half * half / Real(3) + ball * (r * r / Real(5) + half * half + Real(3) * half * r / Real(4))) / both;
  const Real across = (cylinder / Real(4) + ball / Real(5)) * r * r / both;
  MassProperties<Real> result{.amount = both * r * r * (is_part ? pi_for_weighing<Real>() : Real(1)),
                              .centroid = (shape.vertices[0] + shape.vertices[1]) / Real(2),
                              .spread = across};
  add_outer(result.spread, span, (along - across) / length_squared(span));
  return result;
}

/// Mass on one line has no moment about it, which no rigid body can have. It gets a thousandth of the
/// others, and those stay as they are.
template <class Real> MassProperties<Real> with_axial_moment(MassProperties<Real> properties) {
  std::array<Vec<Real>, 3>& rows = properties.spread.rows;
  const Real trace = rows[0].x + rows[1].y + rows[2].z;
  const Real share = Real(1) / Real(1000);
  const Real squares =
      length_squared(rows[0] / trace) + length_squared(rows[1] / trace) + length_squared(rows[2] / trace);
  if (squares < Real(1) - square(share)) return properties;
  for (int i = 0; i < 3; ++i) rows[i] += (axis_vector<Real>(i) * (trace / Real(2)) - rows[i]) * share;
  return properties;
}

/// A rod, or in 2D a rectangle with two half disks.
template <class Real> MassProperties<Real> segment_properties(const BasicShape<Real>& shape) {
  const Vec<Real> span = shape.vertices[1] - shape.vertices[0];
  MassProperties<Real> result{.amount = length(span),
                              .thin = shape.radius == Real(0),
                              .centroid = (shape.vertices[0] + shape.vertices[1]) / Real(2)};
  if (result.thin) {
    add_outer(result.spread, span, Real(1) / Real(12));
    return result;
  }
  const Real& r = shape.radius;
  const Real half = result.amount / Real(2);
  const Real rectangle = Real(4) * half * r;
  const Real disk = pi_for_weighing<Real>() * r * r;
  const Real along =
      rectangle * half * half / Real(3) + disk * (r * r / Real(4) + half * half) + Real(8) * half * r * r * r / Real(3);
  const Real across = rectangle * r * r / Real(3) + disk * r * r / Real(4);
  result.amount = rectangle + disk;
  add_outer(result.spread, unit(span), along / result.amount);
  add_outer(result.spread, left_of(unit(span)), across / result.amount);
  return result;
}

template <class Real>
MassProperties<Real> mass_properties(const BasicShape<Real>& shape, int dimension, bool is_part = false) {
  const bool flat = dimension == 2;
  switch (shape.kind) {
  case ShapeKind::ball: {
    const Real area = is_part ? pi_for_weighing<Real>() * square(shape.radius) : Real(1);
    const Real spread = square(shape.radius) / Real(dimension + 2);
    return {.amount = flat ? area : area * shape.radius * Real(4) / Real(3),
            .spread = {spread, spread, flat ? Real(0) : spread}};
  }
  case ShapeKind::box: {
    const Vec<Real>& size = shape.size;
    return {.amount = size.x * size.y * (flat ? Real(1) : size.z),
            .spread = {square(size.x) / Real(12), square(size.y) / Real(12), square(size.z) / Real(12)}};
  }
  case ShapeKind::segment:
    if (!flat && shape.radius > Real(0)) return capsule_properties(shape, is_part);
    return flat || is_part ? segment_properties(shape) : with_axial_moment(segment_properties(shape));
  case ShapeKind::cylinder: {
    const Real across = square(shape.radius) / Real(4);
    return {.amount = pi_for_weighing<Real>() * square(shape.radius) * shape.length,
            .spread = {across, across, square(shape.length) / Real(12)}};
  }
  case ShapeKind::hull: return hull_properties(shape.vertices);
  case ShapeKind::polygon: return polygon_properties(shape.vertices);
  case ShapeKind::compound: {
    std::vector<MassProperties<Real>> parts;
    for (const BasicPart<Real>& part : shape.parts) {
      const Pose<Real> pose = pose_of(part);
      MassProperties<Real>& placed = parts.emplace_back(mass_properties(part.shape, dimension, true));
      placed.centroid = pose.placed(placed.centroid);
      placed.spread = pose.turned(placed.spread);
    }
    const MassProperties<Real> whole = combined(std::move(parts));
    return whole.thin && !flat && !is_part ? with_axial_moment(whole) : whole;
  }
  default: return {};
  }
}

} // namespace carom::detail
