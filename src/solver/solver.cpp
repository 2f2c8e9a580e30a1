#include "solver/solver.hpp"

#include "numeric/double_double.hpp"
#include "solver/sparse_solver.hpp"

namespace carom::detail {
namespace {

/// The dense method is the surer one, so it is the last resort while its cubic cost is bearable.
constexpr Index most_rows_for_dense_rescue = 400;

Projection<DoubleDouble> widened(const Projection<double>& problem) {
  Projection<DoubleDouble> wide;
  for (Index i = 0; i < problem.rows.size(); ++i) {
    for (const auto& [column, value] : problem.rows[i]) wide.rows.add(column, DoubleDouble(value));
    wide.end_row(DoubleDouble(problem.slack[i]), problem.equality[i], problem.joint[i]);
  }
  for (const double value : problem.inverse_mass) wide.inverse_mass.emplace_back(value);
  wide.background_speed = problem.background_speed;
  return wide;
}

void narrow(const std::vector<DoubleDouble>& from, std::vector<double>& to) {
  for (std::size_t i = 0; i < from.size(); ++i) to[i] = to_double(from[i]);
}

} // namespace

struct Solver<double>::Methods {
  DenseSolver<double> dense;
  SparseSolver<double> sparse;
};

Solver<double>::Solver(Index most_dense_rows) : most_dense_rows_(most_dense_rows) {}
Solver<double>::~Solver() = default;

Verdict Solver<double>::solve(const Projection<double>& problem) {
  if (!methods_) methods_ = std::make_unique<Methods>();
  const Verdict verdict = problem.rows.size() <= most_dense_rows_
                              ? methods_->dense.solve(problem, answer_)
                              : methods_->sparse.solve(problem, answer_);
  // Where the slacks carry round-off, a contradiction may be small enough for the last resort.
  const bool proven = verdict == Verdict::infeasible && problem.background_speed == 0 &&
                      rows_cancel(problem, answer_.impulse);
  return verdict == Verdict::solved || proven ? verdict : solve_in_double_double(problem);
}

Verdict Solver<double>::solve_in_double_double(const Projection<double>& problem) {
  const Projection<DoubleDouble> wide = widened(problem);
  Iterate<DoubleDouble> answer;
  const Index rows = problem.rows.size();
  Verdict verdict = Verdict::failed;
  if (rows > most_dense_rows_) verdict = SparseSolver<DoubleDouble>().solve(wide, answer);
  if (verdict == Verdict::failed && rows <= std::max(most_dense_rows_, most_rows_for_dense_rescue)) {
    verdict = DenseSolver<DoubleDouble>().solve(wide, answer);
  }
  narrow(answer.impulse, answer_.impulse);
  narrow(answer.change, answer_.change);
  narrow(answer.slack, answer_.slack);
  return verdict;
}

} // namespace carom::detail
