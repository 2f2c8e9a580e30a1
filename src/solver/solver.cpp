#include "solver/solver.hpp"

#include "numeric/double_double.hpp"
#include "solver/sparse_solver.hpp"

namespace carom::detail {

/// The dense method is the surer one, so it comes to the rescue while its cubic cost is bearable.
constexpr Index quick_dense_rescue = 100;
constexpr Index slow_dense_rescue = 400;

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

struct Solver<double>::Methods {
  DenseSolver<double> dense;
  SparseSolver<double> sparse;
  Projection<double> part;
  Iterate<double> part_answer;
  std::vector<Index> working_set;
  Flags working;
  Rescue rescue;
};

Solver<double>::Solver(Index most_dense_rows) : most_dense_rows_(most_dense_rows) {}
Solver<double>::~Solver() = default;

Verdict Solver<double>::solve(const Projection<double>& problem) {
  if (!methods_) methods_ = std::make_unique<Methods>();
  if (problem.rows.size() > 8 && solve_on_working_set(problem) == Verdict::solved) return Verdict::solved;
  return solve_whole(problem, answer_);
}

/// Gives up once the working set is most of the problem.
Verdict Solver<double>::solve_on_working_set(const Projection<double>& problem) {
  auto& [dense, sparse, part, part_answer, working_set, working, rescue] = *methods_;
  answer_.start(problem);
  part.clear();
  part.inverse_mass = problem.inverse_mass;
  part.background_speed = problem.background_speed;
  part.lock = problem.lock;
  working_set.clear();
  working.assign(problem.rows.size(), 0);
  for (int round = 0; round < 6; ++round) {
    for (Index i = 0; i < working.size(); ++i) {
      if (working[i] || (answer_.slack[i] > answer_.precision() && !problem.equality[i])) continue;
      working[i] = 1;
      working_set.push_back(i);
    }
    if (round > 0 && working_set.size() == part.rows.size()) return Verdict::solved;
    if (working_set.empty() || 3 * working_set.size() > working.size()) break;
    for (Index k = part.rows.size(); k < working_set.size(); ++k) {
      const Index i = working_set[k];
      for (const auto& [column, value] : problem.rows[i]) part.rows.add(column, value);
      part.end_row(problem.slack[i], problem.equality[i], problem.joint[i]);
    }
    if (solve_whole(part, part_answer) != Verdict::solved) break;
    for (Index k = 0; k < working_set.size(); ++k) answer_.impulse[working_set[k]] = part_answer.impulse[k];
    answer_.change = part_answer.change;
    answer_.refresh();
  }
  return Verdict::failed;
}

Verdict Solver<double>::solve_whole(const Projection<double>& problem, Iterate<double>& answer) {
  // Where the slacks carry round-off, a contradiction may be small enough for the last resort.
  const auto settles = [&](Verdict verdict) {
    return verdict == Verdict::solved ||
           (verdict == Verdict::infeasible && problem.background_speed == 0 && rows_cancel(problem, answer.impulse));
  };
  const Index rows = problem.rows.size();
  const bool small = rows <= most_dense_rows_;
  const bool dense_is_quick = small || (most_dense_rows_ > 0 && rows <= quick_dense_rescue);
  Verdict verdict = Verdict::failed;
  if (!small) verdict = methods_->sparse.solve(problem, answer);
  if (!settles(verdict) && dense_is_quick) verdict = methods_->dense.solve(problem, answer);
  if (settles(verdict)) return verdict;
  if (rescues_left-- == 0) throw Unsolved("the contacts are too near to locked.");
  rescue_work_ += Rescue::work(rows);
  return methods_->rescue.solve(problem, dense_is_quick, answer);
}

} // namespace carom::detail
