#pragma once

#include "carom/triangle_mesh.hpp"
#include "io/read/text_file.hpp"

namespace carom::detail {

/// OBJ or STL, by the ending of its name.
TriangleMesh parse_mesh(const Input& input, double scale);

} // namespace carom::detail
