// A symmetric matrix W, swept (Goodnight 1979) on a changing set A of its rows. With N the others,
//
//   T_AA = -W_AA⁻¹,   T_NA = W_NA W_AA⁻¹,   T_NN = W_NN - W_NA W_AA⁻¹ W_AN.
//
// So row i of N tells which combination of A is nearest to it, and what that leaves unexplained.
#pragma once

#include "solver/linear/dense_matrix.hpp"

namespace carom::detail {

template <class Real> class Tableau {
public:
  void reset(const DenseMatrix<Real>& matrix) {
    matrix_ = &matrix;
    swept_ = matrix;
    members_.clear();
    row_.resize(matrix.stride());
    scaled_row_.resize(matrix.stride());
    delicate_ = false;
  }

  const std::vector<Index>& members() const { return members_; }
  const Real* operator[](Index row) const { return swept_[row]; }

  void add(Index row) {
    delicate_ = delicate_ || swept_[row][row] < allowance<Real>(1e-3) * (*matrix_)[row][row];
    sweep(row, Real(1));
    members_.push_back(row);
  }

  void remove(Index row) {
    std::erase(members_, row);
    if (!delicate_) {
      sweep(row, Real(-1));
      return;
    }
    // Sweeping back would leave the round-off of a small pivot behind.
    const std::vector<Index> kept = members_;
    reset(*matrix_);
    for (const Index member : kept) add(member);
  }

private:
  void sweep(Index pivot, const Real& sign) {
    const Real inverse = Real(1) / swept_[pivot][pivot];
    std::copy_n(swept_[pivot], row_.size(), row_.begin());
    for (std::size_t j = 0; j < row_.size(); ++j) scaled_row_[j] = row_[j] * inverse;
    subtract_outer(swept_, scaled_row_.data(), row_.data());
    for (Index j = 0; j < swept_.size(); ++j) swept_[j][pivot] = swept_[pivot][j] = sign * scaled_row_[j];
    swept_[pivot][pivot] = -inverse;
  }

  const DenseMatrix<Real>* matrix_ = nullptr;
  DenseMatrix<Real> swept_;
  std::vector<Index> members_;
  std::vector<Real> row_;
  std::vector<Real> scaled_row_;
  bool delicate_ = false;
};

} // namespace carom::detail
