#pragma once

#include "collision/shapes/piece.hpp"
#include "io/svg/view.hpp"

namespace carom::detail {

/// The pieces' indices, each after those that it hides. Where pieces hide each other in a ring, one is wrong.
std::vector<std::size_t> depth_order(const std::vector<Piece<double>>& pieces, const View& view);

} // namespace carom::detail
