// The only file that includes Eigen, which is slow to compile.
#include "solver/linear/ordering.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

namespace carom::detail {

std::vector<Index> minimum_degree_order(const LowerPattern& pattern, Index count) {
  const auto size = static_cast<int>(count);
  std::vector<Eigen::Triplet<float>> entries;
  entries.reserve(pattern.start[count] + count);
  for (int row = 0; row < size; ++row) {
    entries.emplace_back(row, row, 1.0F);
    for (std::size_t p = pattern.start[row]; p < pattern.start[row + 1]; ++p) {
      entries.emplace_back(row, static_cast<int>(pattern.columns[p]), 1.0F);
    }
  }
  Eigen::SparseMatrix<float> matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());

  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

} // namespace carom::detail
