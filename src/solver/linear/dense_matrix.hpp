#pragma once

#include "numeric/real.hpp"

#include <algorithm>

namespace carom::detail {

/// A square matrix that keeps its storage when reset. Rows are padded with zeros to a multiple of
/// four, so that vector code needs no remainder.
template <class Real> class DenseMatrix {
public:
  Index size() const { return size_; }
  std::size_t stride() const { return stride_; }

  void set_zero(Index size) {
    size_ = size;
    stride_ = (std::size_t{size} + 3) / 4 * 4;
    values_.assign(stride_ * size, Real(0));
  }

  Real* operator[](Index row) { return values_.data() + row * stride_; }
  const Real* operator[](Index row) const { return values_.data() + row * stride_; }

private:
  Index size_ = 0;
  std::size_t stride_ = 0;
  std::vector<Real> values_;
};

/// matrix -= left rightᵀ, where `right` has the padded length.
template <class Real> void subtract_outer(DenseMatrix<Real>& matrix, const Real* left, const Real* right) {
  for (Index i = 0; i < matrix.size(); ++i) {
    const Real factor = left[i];
    if (factor == Real(0)) continue;
    Real* row = matrix[i];
    for (std::size_t j = 0; j < matrix.size(); ++j) row[j] -= factor * right[j];
  }
}

/// The same bits, with vector instructions where the processor has them.
void subtract_outer(DenseMatrix<double>& matrix, const double* left, const double* right);

} // namespace carom::detail
