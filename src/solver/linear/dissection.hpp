#pragma once

#include "solver/linear/supernodes.hpp"

namespace carom::detail {

/// The first `count` rows of a matrix in the order of nested dissection. On a large mesh its Cholesky factor takes less
/// work than that of minimum degree.
std::vector<Index> dissection_order(const LowerPattern& pattern, Index count);

} // namespace carom::detail
