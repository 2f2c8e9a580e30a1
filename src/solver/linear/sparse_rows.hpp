#pragma once

#include "numeric/real.hpp"

#include <span>
#include <vector>

namespace carom::detail {

/// A sparse matrix stored row by row. Build a row with `add`, then close it with `end_row`.
template <class Real> class SparseRows {
public:
  struct Entry {
    Index column = 0;
    Real value{};
  };

  Index size() const { return static_cast<Index>(start_.size() - 1); }
  std::size_t entry_count() const { return entries_.size(); }

  std::span<const Entry> operator[](Index row) const {
    return {entries_.data() + start_[row], start_[row + 1] - start_[row]};
  }

  void clear() {
    start_.resize(1);
    entries_.clear();
  }
  void reserve(std::size_t rows, std::size_t entries) {
    start_.reserve(rows + 1);
    entries_.reserve(entries);
  }
  void add(Index column, const Real& value) {
    Entry& entry = entries_.emplace_back();
    entry.column = column;
    entry.value = value;
  }
  void end_row() { start_.push_back(entries_.size()); }

  Real dot(Index row, const std::vector<Real>& vector) const {
    Real sum(0);
    for (const auto& [column, value] : (*this)[row]) sum += value * vector[column];
    return sum;
  }

  /// The sum of value² × weight over a row: the diagonal of G diag(weight) Gᵀ.
  Real weighted_square(Index row, const std::vector<Real>& weight) const {
    Real sum(0);
    for (const auto& [column, value] : (*this)[row]) sum += value * value * weight[column];
    return sum;
  }

  void assign_transpose(const SparseRows& other, std::size_t columns) {
    // Counting two places ahead leaves each cursor on the start of the next row when done.
    start_.clear();
    start_.resize(columns + 2);
    for (const Entry& entry : other.entries_) ++start_[entry.column + 2];
    for (std::size_t i = 2; i < start_.size(); ++i) start_[i] += start_[i - 1];
    entries_.resize(other.entries_.size());
    for (Index row = 0; row < other.size(); ++row) {
      for (const auto& [column, value] : other[row]) entries_[start_[column + 1]++] = {row, value};
    }
    start_.pop_back();
  }

private:
  std::vector<std::size_t> start_{0};
  std::vector<Entry> entries_;
};

} // namespace carom::detail
