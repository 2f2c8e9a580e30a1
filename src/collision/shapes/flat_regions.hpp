// From a soup of triangles to convex polygons.
#pragma once

#include "carom/triangle_mesh.hpp"
#include "numeric/vector_math.hpp"

#include <functional>

namespace carom::detail {

/// Vertices in one place become one. Triangles with no area are left out, and so are those that repeat.
std::vector<TriangleMesh::Triangle> welded_triangles(const std::vector<Vector>& vertices,
                                                     std::vector<TriangleMesh::Triangle> triangles);

/// Calls `take` with the vertices of each polygon, anticlockwise about its unit normal. Together they cover the welded
/// triangles.
void merge_flat_regions(const std::vector<Vector>& vertices, const std::vector<TriangleMesh::Triangle>& triangles,
                        const std::function<void(const std::vector<Index>& polygon, const Vector& normal)>& take);

} // namespace carom::detail
