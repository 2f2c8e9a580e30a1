// Picks independent rows from which the others follow.
//
// Elimination in a fixed order may keep a row that all but depends on earlier ones. That magnifies the misfit of the
// row that is then left out, until it even looks independent. So rows with weak pivots are first left out too.
#pragma once

#include "solver/lcp/sparse_response.hpp"

#include <array>
#include <numbers>

namespace carom::detail {

/// Whether the rows that `response` leaves out are sums of the others, but for this share of their squares. One mixture
/// of them with uneven weights stands for all.
inline bool spans_all_rows(SparseResponse<double>& response, const Projection<double>& problem, double share) {
  const SparseRows<double>& rows = problem.rows;
  std::vector<double> rest(problem.inverse_mass.size());
  const auto add = [&](Index row, double factor) {
    for (const auto& [column, value] : rows[row]) rest[column] += factor * value * problem.inverse_mass[column];
  };
  double whole = 0;
  for (Index row = 0; row < rows.size(); ++row) {
    const double diagonal = response.is_left_out(row) ? rows.weighted_square(row, problem.inverse_mass) : 0;
    if (diagonal == 0) continue;
    const double weight = 1 + std::fmod(row * std::numbers::phi, 1.0);
    add(row, weight / std::sqrt(diagonal));
    whole += square(weight);
  }
  if (whole == 0) return true;
  std::vector<double> factors(rows.size());
  for (Index row = 0; row < rows.size(); ++row) factors[row] = rows.dot(row, rest);
  response.solve(factors);
  for (Index row = 0; row < rows.size(); ++row) add(row, -factors[row]);
  double left = 0;
  for (Index column = 0; column < rest.size(); ++column) left += square(rest[column]) / problem.inverse_mass[column];
  return left <= share * whole;
}

/// Factors `response`, which has been assembled, without the rows whose pivot is below this share of their diagonal.
inline void factor_basis(SparseResponse<double>& response, const Projection<double>& problem, double least_pivot) {
  constexpr std::array firm_pivots{3e-2, 1e-3, 1e-6};
  const Flags all(problem.rows.size(), 1);
  const auto factor = [&](double pivot) {
    response.set_least_pivot(pivot);
    response.factor(all, [](Index) { return 0.0; });
  };
  for (const double pivot : firm_pivots) {
    if (pivot <= least_pivot) break;
    factor(pivot);
    if (spans_all_rows(response, problem, least_pivot)) return;
  }
  factor(least_pivot);
}

} // namespace carom::detail
