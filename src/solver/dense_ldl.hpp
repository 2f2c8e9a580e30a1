#pragma once

#include "numeric/real.hpp"

#include <vector>

namespace carom::detail {

/// A square matrix that keeps its storage when resized.
template <class Real> class DenseMatrix {
public:
  Index size() const { return size_; }
  void resize(Index size) {
    size_ = size;
    const std::size_t needed = std::size_t{size} * size;
    if (values_.size() < needed) values_.resize(needed);
  }
  Real* operator[](Index row) { return values_.data() + std::size_t{row} * size_; }
  const Real* operator[](Index row) const { return values_.data() + std::size_t{row} * size_; }

private:
  Index size_ = 0;
  std::vector<Real> values_;
};

/// L D Lᵀ of the part of a symmetric matrix that a changing list of its rows picks out.
template <class Real> class DenseLdl {
public:
  void reset(const DenseMatrix<Real>& matrix) {
    matrix_ = &matrix;
    members_.clear();
    members_.reserve(matrix.size());
    lower_.resize(matrix.size() + 1);
    pivots_.resize(matrix.size() + 1);
    scratch_.resize(matrix.size());
  }

  const std::vector<Index>& members() const { return members_; }
  Index size() const { return static_cast<Index>(members_.size()); }

  /// The pivot that `row` would get: the part of it that the members do not explain.
  const Real& propose(Index row) {
    const Index count = size();
    const Real* source = (*matrix_)[row];
    for (Index i = 0; i < count; ++i) scratch_[i] = source[members_[i]];
    forward(scratch_.data());
    Real pivot = source[row];
    for (Index i = 0; i < count; ++i) {
      lower_[count][i] = scratch_[i] / pivots_[i];
      pivot -= lower_[count][i] * scratch_[i];
    }
    return pivots_[count] = pivot;
  }

  /// Makes the row last proposed a member.
  void accept(Index row) {
    const Index count = size();
    for (Index i = 0; i < count; ++i) lower_[i][count] = lower_[count][i];
    members_.push_back(row);
  }

  /// The combination of members nearest to the row last proposed.
  void explain(std::vector<Real>& weights) const {
    weights.assign(lower_[size()], lower_[size()] + size());
    backward(weights.data());
  }

  void remove(Index position) {
    later_.assign(members_.begin() + position + 1, members_.end());
    members_.resize(position);
    for (const Index row : later_) {
      propose(row);
      accept(row);
    }
  }

  /// Solves in place; `values` has one entry a member.
  void solve(std::vector<Real>& values) const {
    forward(values.data());
    for (Index i = 0; i < size(); ++i) values[i] = values[i] / pivots_[i];
    backward(values.data());
  }

private:
  void forward(Real* values) const {
    const Index count = size();
    for (Index i = 0; i < count; ++i) {
      const Real value = values[i];
      if (value == Real(0)) continue;
      const Real* column = lower_[i];
      for (std::size_t j = i + 1; j < count; ++j) values[j] -= column[j] * value;
    }
  }

  void backward(Real* values) const {
    for (Index i = size(); i-- > 1;) {
      const Real value = values[i];
      const Real* row = lower_[i];
      for (std::size_t j = 0; j < i; ++j) values[j] -= row[j] * value;
    }
  }

  const DenseMatrix<Real>* matrix_ = nullptr;
  std::vector<Index> members_;
  std::vector<Index> later_;
  DenseMatrix<Real> lower_; // Lᵀ mirrors it above the diagonal, so both sweeps run along rows
  std::vector<Real> pivots_;
  std::vector<Real> scratch_;
};

} // namespace carom::detail
