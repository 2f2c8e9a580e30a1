// Small projections, and all exact ones: an active set on the dense W, refined against the rows
// themselves. It allocates nothing once its buffers have grown.
#pragma once

#include "solver/lcp/least_norm.hpp"

namespace carom::detail {

template <class Real> class DenseSolver {
public:
  Verdict solve(const Projection<Real>& problem, Iterate<Real>& state) {
    state.start(problem);
    build_response(problem);
    active_.reset(response_, problem.equality, problem.lock);
    for (int round = 0; round < most_rounds; ++round) {
      const double excusable = last_resort ? tolerance::inconsistent * state.speed_scale() : state.precision();
      slack_ = state.slack;
      const Verdict verdict = active_.solve(slack_, allowance<Real>(state.precision()), allowance<Real>(excusable));
      if (verdict == Verdict::infeasible) state.impulse = active_.impulse;
      if (verdict != Verdict::solved) return verdict;

      for (Index i = 0; i < slack_.size(); ++i) {
        if (active_.impulse[i] != state.impulse[i]) state.push(i, active_.impulse[i] - state.impulse[i]);
      }
      state.refresh();
      if constexpr (!is_exact<Real>) refine(state);
      state.impulse = active_.impulse;
      if (is_exact<Real> || converged(state)) return finish(problem, state);
    }
    return Verdict::failed;
  }

private:
  static constexpr int most_rounds = 6;
  static constexpr bool last_resort = !std::is_same_v<Real, double>;

  void build_response(const Projection<Real>& problem) {
    const Index count = problem.rows.size();
    response_.set_zero(count);
    columns_.assign_transpose(problem.rows, problem.inverse_mass.size());
    for (Index j = 0; j < columns_.size(); ++j) {
      const auto users = columns_[j];
      for (std::size_t a = 0; a < users.size(); ++a) {
        const Real motion = users[a].value * problem.inverse_mass[j];
        Real* row = response_[users[a].column];
        for (std::size_t b = 0; b <= a; ++b) {
          response_[users[b].column][users[a].column] = row[users[b].column] += motion * users[b].value;
        }
      }
    }
  }

  /// Corrects the loaded rows for the round-off that forming and sweeping W has cost.
  void refine(Iterate<Real>& state) {
    const Tableau<Real>& tableau = active_.tableau();
    for (const Index row : tableau.members()) {
      Real correction(0);
      for (const Index other : tableau.members()) correction += tableau[row][other] * state.slack[other];
      state.push(row, correction);
      active_.impulse[row] += correction;
    }
    state.refresh();
  }

  bool converged(const Iterate<Real>& state) const {
    for (Index i = 0; i < state.slack.size(); ++i) {
      // Energy is only as good as the loaded rows, so they are held to round-off.
      const double allowed = state.precision() / (active_.loaded(i) ? 8 : 1);
      if (!active_.excused(i) && !(state.violation(i) <= allowed)) return false;
    }
    return true;
  }

  /// Heavy bodies can squeeze a light one so hard that the last digit of their impulses would move it.
  bool is_lost_among_neighbours(const Projection<Real>& problem, const Iterate<Real>& state, Index row) const {
    for (const auto& [column, value] : problem.rows[row]) {
      double terms = 0;
      for (const auto& user : columns_[column]) terms += std::abs(to_double(user.value * state.impulse[user.column]));
      if (std::abs(to_double(value * state.impulse[row])) > tolerance::solved * terms) return false;
    }
    return true;
  }

  Verdict finish(const Projection<Real>& problem, Iterate<Real>& state) {
    for (const Index i : active_.tableau().members()) {
      if (problem.equality[i] || state.impulse[i] >= Real(0)) continue;
      const bool pulls = -to_double(state.impulse[i] * response_[i][i]) > state.precision();
      if (pulls && !(last_resort && is_lost_among_neighbours(problem, state, i))) return Verdict::failed;
      state.impulse[i] = Real(0);
    }
    const bool least = least_norm_.apply(problem, active_, state);
    return least || last_resort ? Verdict::solved : Verdict::failed;
  }

  DenseMatrix<Real> response_;
  ActiveSet<Real> active_;
  LeastNorm<Real> least_norm_;
  SparseRows<Real> columns_;
  std::vector<Real> slack_;
};

} // namespace carom::detail
