#pragma once

#include "carom/triangle_mesh.hpp"
#include "io/read/fields.hpp"

namespace carom::detail {

/// The mesh of a body's object: from its "file", or from its "vertices" and "triangles", as a saved state has them.
TriangleMesh read_mesh_keys(const Fields<double>& fields);

} // namespace carom::detail
