#pragma once

#include "solver/linear/supernodes.hpp"

namespace carom::detail {

/// The first `count` rows of a matrix, in an order that keeps its Cholesky factor sparse.
std::vector<Index> minimum_degree_order(const LowerPattern& pattern, Index count);

} // namespace carom::detail
