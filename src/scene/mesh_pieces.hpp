#pragma once

#include "scene/model.hpp"

namespace carom::detail {

/// Puts in the place of each mesh those of its facets that a free body may touch. With `nearest`, each free piece's
/// nearest facet is among them, however far. The pieces stay in the order of their bodies.
void cut_meshes_into_facets(const Model<double>& model, bool nearest, std::vector<Piece<double>>& pieces);

} // namespace carom::detail
