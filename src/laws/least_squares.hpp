// Redundant rows cannot take any speeds whatever. The pseudo-inverse of W drops the part of a wish
// that lies along self-stresses: combinations y of the rows with Gᵀy = 0.
#pragma once

#include "impact/impact.hpp"

#include <map>

namespace carom::detail {

/// The equations Gᵀy = 0, one for each coordinate, with the held rows' y eliminated: they are free.
template <class Real>
std::vector<std::map<Index, Real>> self_stress_equations(const ImpactState<Real>& state, std::span<const Index> rows) {
  using Equation = std::map<Index, Real>;
  std::map<Index, Equation> by_column;
  for (Index k = 0; k < rows.size(); ++k) {
    for (const auto& [column, value] : state.problem().rows[rows[k]]) {
      const double scale = is_exact<Real> ? 1 : std::sqrt(state.problem().unit_inverse_mass[column]);
      by_column[column][k] = value * Real(scale);
    }
  }
  std::vector<Equation> equations;
  equations.reserve(by_column.size());
  for (auto& entry : by_column) equations.push_back(std::move(entry.second));

  for (Index k = 0; k < rows.size(); ++k) {
    if (!state.held(rows[k])) continue;
    const auto size = [k](const Equation& e) { return e.count(k) == 0 ? Real(0) : magnitude(e.at(k)); };
    const auto best = std::max_element(equations.begin(), equations.end(),
                                       [&](const auto& a, const auto& b) { return size(a) < size(b); });
    Equation pivot;
    const double row_length = std::sqrt(state.problem().row_length_squared(rows[k]));
    if (best != equations.end() && size(*best) > allowance<Real>(tolerance::lock * row_length)) pivot.swap(*best);
    for (Equation& equation : equations) {
      if (!pivot.empty() && equation.count(k) != 0) {
        const Real factor = equation.at(k) / pivot.at(k);
        for (const auto& [unknown, value] : pivot) equation[unknown] -= factor * value;
      }
      equation.erase(k);
    }
  }
  return equations;
}

/// Replaces the changes of speed that are wished for, one a row, by the nearest that impulses can
/// make. False if the solver fails.
template <class Real>
bool make_attainable(Impact<Real>& impact, std::span<const Index> rows, std::vector<Real>& changes) {
  double longest = 0;
  for (const Index row : rows) longest = std::max(longest, impact.state.problem().row_length_squared(row));
  Projection<Real> onto_stresses;
  onto_stresses.inverse_mass.assign(rows.size(), Real(1));
  for (const auto& equation : self_stress_equations(impact.state, rows)) {
    Real slack(0);
    for (const auto& [k, value] : equation) {
      if (square(value) <= allowance<Real>(square(tolerance::approach) * longest)) continue;
      onto_stresses.rows.add(k, value);
      slack += value * changes[k];
      onto_stresses.background_speed += std::abs(to_double(value * changes[k]));
    }
    onto_stresses.end_row(slack, true, false);
  }
  Solver<Real>& solver = impact.stepper.solver();
  if (solver.solve(onto_stresses) != Verdict::solved) return false;
  for (Index k = 0; k < rows.size(); ++k) changes[k] = -solver.answer().change[k];
  return true;
}

} // namespace carom::detail
