#pragma once

#include "impact/problem.hpp"

#include <algorithm>

namespace carom::detail {

/// Which rows move which bodies.
class RowsByBody {
public:
  template <class Real> void assign(const Problem<Real>& problem) {
    bodies_of_.clear();
    for (Index row = 0; row < problem.rows.size(); ++row) {
      Index last = no_index;
      for (const auto& entry : problem.rows[row]) {
        if (problem.owner[entry.column] != last) bodies_of_.add(last = problem.owner[entry.column], true);
      }
      bodies_of_.end_row();
    }
    rows_on_.assign_transpose(
        bodies_of_, problem.owner.empty() ? 0 : *std::max_element(problem.owner.begin(), problem.owner.end()) + 1);
  }

  /// Calls `visit(other)` for each row on each of this row's bodies, itself included.
  template <class Visit> void visit_sharers(Index row, Visit visit) const {
    for (const auto& body : bodies_of_[row]) {
      for (const auto& other : rows_on_[body.column]) visit(other.column);
    }
  }

  /// For each row, the first of all the rows that bodies join it to.
  std::vector<Index> clusters() const {
    std::vector<Index> firsts(bodies_of_.size(), no_index);
    std::vector<Index> pending;
    for (Index first = 0; first < firsts.size(); ++first) {
      const auto join = [&](Index row) {
        if (firsts[row] != no_index) return;
        firsts[row] = first;
        pending.push_back(row);
      };
      for (join(first); !pending.empty();) {
        const Index row = pending.back();
        pending.pop_back();
        visit_sharers(row, join);
      }
    }
    return firsts;
  }

private:
  SparseRows<bool> bodies_of_;
  SparseRows<bool> rows_on_;
};

} // namespace carom::detail
