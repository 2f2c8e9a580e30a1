// Coulomb's law on a bare matrix. Each contact has `dimension` components, the normal first. With
// u = W r + q, find impulses r such that at each contact
//
//   0 ≤ r_n ⊥ u_n ≥ 0,   |r_t| ≤ μ r_n,   and r_t = -μ r_n u_t / |u_t| wherever u_t is not zero.
#pragma once

#include "numeric/real.hpp"

namespace carom::detail {

struct ConeProblem {
  int dimension = 3;
  /// W in square blocks, each stored by rows. A contact's blocks begin with its diagonal one.
  std::vector<Index> start{0};
  std::vector<Index> columns;
  std::vector<double> values;
  std::vector<double> friction;
  /// The normal speed must be zero, and its impulse has either sign. Such a row has no friction.
  Flags joint;
  /// The speed that a unit impulse gives the heaviest body, or 0 if that is not known.
  double least_response = 0;

  Index size() const { return static_cast<Index>(friction.size()); }
  std::size_t block_size() const { return static_cast<std::size_t>(dimension) * dimension; }

  void clear(int new_dimension) {
    dimension = new_dimension;
    start.resize(1);
    columns.clear();
    values.clear();
    friction.clear();
    joint.clear();
    least_response = 0;
    block_of_.clear();
  }

  /// The block in this column of the contact being built. It is zero when first asked for.
  double* block(Index column) {
    if (columns.size() == start.back()) add_block(size());
    if (column >= block_of_.size() || block_of_[column] <= start.back()) add_block(column);
    return values.data() + (block_of_[column] - 1) * block_size();
  }

  void end_contact(double coefficient, bool is_joint) {
    block(size());
    start.push_back(static_cast<Index>(columns.size()));
    friction.push_back(coefficient);
    joint.push_back(is_joint);
  }

private:
  void add_block(Index column) {
    if (column >= block_of_.size()) block_of_.resize(2 * std::size_t{column} + 8, 0);
    columns.push_back(column);
    values.resize(values.size() + block_size(), 0.0);
    block_of_[column] = static_cast<Index>(columns.size());
  }

  /// One past the latest block in each column.
  std::vector<Index> block_of_;
};

} // namespace carom::detail
