// The WarmSolver's stand-in where masses are too unequal for its springs. It starts from nothing, with the solver that
// can take twice the digits, and so is far slower.
#pragma once

#include "solver/lcp/solver.hpp"
#include "solver/stepping/warm_solver.hpp"

namespace carom::detail {

class ColdSolver {
public:
  explicit ColdSolver(Index freedoms) : freedoms_(freedoms) {}

  /// As WarmSolver's. Friction and the other rows only take a few turns, so friction is rough.
  bool solve(BlockProblem& problem, Index bodies, double tolerance);
  const double* change(Index body) const { return &change_[body * freedoms_]; }

private:
  template <class Visit> void for_each_entry(const BlockRow& row, Visit visit) const;
  double slack_of(const BlockRow& row) const;
  void set_impulse(BlockRow& row, double impulse);
  void rub(BlockProblem& problem);
  bool project(BlockProblem& problem, double tolerance);
  bool press(BlockProblem& problem, double tolerance);

  Index freedoms_;
  std::vector<double> change_;
  /// The rows that are not friction's.
  std::vector<Index> normals_;
  /// By row: the sign of the bound that a box is at, or zero.
  std::vector<double> sides_;
  Projection<double> projection_;
  Solver<double> solver_;
};

} // namespace carom::detail
