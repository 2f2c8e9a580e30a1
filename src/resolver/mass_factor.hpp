#pragma once

#include "carom/impact.hpp"
#include "solver/linear/sparse_rows.hpp"

namespace carom::detail {

/// A user's matrix as rows, with repeated entries summed. `name` is for messages.
SparseRows<double> checked_rows(const Matrix& matrix, std::string_view name);

/// mass = L D Lᵀ, which gives coordinates Lᵀ v whose mass matrix is the diagonal D. Only each row's
/// stretch from its first entry to the diagonal is stored, so separate bodies stay separate.
class MassFactor {
public:
  /// Throws InputError unless the matrix is symmetric and positive definite.
  explicit MassFactor(const Matrix& mass);

  const std::vector<double>& diagonal() const { return diagonal_; }
  std::vector<double> to_coordinates(const std::vector<double>& velocity) const;
  std::vector<double> to_velocity(std::vector<double> coordinates) const;

  /// Adds row × L⁻ᵀ, the same row in the new coordinates, to `rows`.
  void add_row(std::span<const SparseRows<double>::Entry> row, SparseRows<double>& rows);

private:
  void factor_row(const SparseRows<double>& mass, Index row);

  SparseRows<double> lower_;
  std::vector<double> diagonal_;
  /// For each coordinate, the last one whose row of L reaches back to it.
  std::vector<Index> reach_;
  std::vector<double> work_;
};

} // namespace carom::detail
