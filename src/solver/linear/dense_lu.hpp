#pragma once

#include "solver/linear/dense_matrix.hpp"

namespace carom::detail {

/// Gaussian elimination with partial pivoting, for a small matrix that is not symmetric.
class DenseLu {
public:
  /// Fill it, then factor it.
  DenseMatrix<double> matrix;

  /// False if a pivot is no larger than `least_pivot`.
  bool factor(double least_pivot) {
    const Index size = matrix.size();
    swaps_.resize(size);
    for (Index k = 0; k < size; ++k) {
      Index best = k;
      for (Index i = k + 1; i < size; ++i) best = std::abs(matrix[i][k]) > std::abs(matrix[best][k]) ? i : best;
      swaps_[k] = best;
      if (best != k) std::swap_ranges(matrix[k], matrix[k] + size, matrix[best]);
      if (!(std::abs(matrix[k][k]) > least_pivot)) return false;
      for (Index i = k + 1; i < size; ++i) {
        const double share = matrix[i][k] /= matrix[k][k];
        for (Index j = k + 1; share != 0 && j < size; ++j) matrix[i][j] -= share * matrix[k][j];
      }
    }
    return true;
  }

  void solve(std::vector<double>& x) const {
    const Index size = matrix.size();
    for (Index k = 0; k < size; ++k) std::swap(x[k], x[swaps_[k]]);
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < i; ++j) x[i] -= matrix[i][j] * x[j];
    }
    for (Index i = size; i-- > 0;) {
      for (Index j = i + 1; j < size; ++j) x[i] -= matrix[i][j] * x[j];
      x[i] /= matrix[i][i];
    }
  }

private:
  std::vector<Index> swaps_;
};

} // namespace carom::detail
