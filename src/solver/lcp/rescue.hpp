#pragma once

#include "numeric/double_double.hpp"
#include "solver/lcp/dense_solver.hpp"
#include "solver/lcp/sparse_solver.hpp"

namespace carom::detail {

/// The dense method is the surer one, so it comes to the rescue while its cubic cost is bearable.
inline constexpr Index quick_dense_rescue = 100;
inline constexpr Index slow_dense_rescue = 400;

/// Solves a problem with twice the digits.
class Rescue {
public:
  /// In usual steps: the cube of the rows, until the sparse method takes over.
  static std::uint64_t work(std::uint64_t rows) {
    const std::uint64_t dense_rows = std::min<std::uint64_t>(rows, quick_dense_rescue);
    return 1 + rows * dense_rows * dense_rows / 100;
  }

  Verdict solve(const Projection<double>& problem, bool dense_first, Iterate<double>& answer) {
    widen(problem);
    Verdict verdict = dense_first ? dense_.solve(wide_, fine_) : Verdict::failed;
    if (verdict == Verdict::failed) verdict = sparse_.solve(wide_, fine_);
    if (verdict == Verdict::failed && !dense_first && problem.rows.size() <= slow_dense_rescue)
      verdict = dense_.solve(wide_, fine_);
    narrow(fine_.impulse, answer.impulse);
    narrow(fine_.change, answer.change);
    narrow(fine_.slack, answer.slack);
    return verdict;
  }

private:
  void widen(const Projection<double>& problem) {
    wide_.clear();
    for (Index i = 0; i < problem.rows.size(); ++i) {
      for (const auto& [column, value] : problem.rows[i]) wide_.rows.add(column, DoubleDouble(value));
      wide_.end_row(DoubleDouble(problem.slack[i]), problem.equality[i], problem.joint[i]);
    }
    for (const double value : problem.inverse_mass) wide_.inverse_mass.emplace_back(value);
    wide_.background_speed = problem.background_speed;
    wide_.lock = problem.lock;
  }

  static void narrow(const std::vector<DoubleDouble>& from, std::vector<double>& to) {
    for (std::size_t i = 0; i < from.size(); ++i) to[i] = to_double(from[i]);
  }

  Projection<DoubleDouble> wide_;
  Iterate<DoubleDouble> fine_;
  DenseSolver<DoubleDouble> dense_;
  SparseSolver<DoubleDouble> sparse_;
};

} // namespace carom::detail
