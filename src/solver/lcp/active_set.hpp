// The dual active-set method of Goldfarb and Idnani (1983), on the matrix W = G M⁻¹ Gᵀ and without
// square roots. The loaded rows stay independent, so a singular W does no harm, and the objective
// improves at each step, so it cannot cycle.
#pragma once

#include "solver/lcp/projection.hpp"
#include "solver/linear/tableau.hpp"

#include <type_traits>

namespace carom::detail {

template <class Real> class ActiveSet {
public:
  /// The impulses so far. After `infeasible`, the combination of rows that is zero.
  std::vector<Real> impulse;

  void reset(const DenseMatrix<Real>& response, const Flags& equality, double lock = tolerance::lock) {
    lock_ = lock;
    response_ = &response;
    equality_ = &equality;
    tableau_.reset(response);
    impulse.assign(response.size(), Real(0));
    state_.assign(response.size(), State::idle);
  }

  /// Loads rows until no slack is below -`precision`. A row that depends on the loaded ones and
  /// contradicts them by at most `excusable` for each of them is left as it is.
  Verdict solve(std::vector<Real>& slack, const Real& precision, const Real& excusable) {
    for (Index budget = 50 + 20 * response_->size(); budget > 0; --budget) {
      const Index row = most_violated(slack, precision);
      if (row == no_index) return Verdict::solved;
      if (!load(row, slack, excusable)) return Verdict::infeasible;
    }
    return Verdict::failed;
  }

  Tableau<Real>& tableau() { return tableau_; }
  bool loaded(Index row) const { return state_[row] == State::loaded; }
  bool excused(Index row) const { return state_[row] == State::excused; }

  /// Whether the row is a combination of the tableau's members, to round-off.
  bool depends(Index row) const { return tableau_[row][row] <= allowance<Real>(pivot_noise()) * terms(row); }

private:
  enum class State : std::uint8_t { idle, loaded, excused };

  double pivot_noise() const { return std::is_same_v<Real, double> ? 32 * epsilon : square(lock_); }

  Real share(Index row, Index member) const { return square(tableau_[row][member]) * (*response_)[member][member]; }

  /// The size of what was subtracted to leave the row's pivot.
  Real terms(Index row) const {
    Real sum = (*response_)[row][row];
    for (const Index member : tableau_.members()) sum += share(row, member);
    return sum;
  }

  Index most_violated(const std::vector<Real>& slack, Real worst) const {
    Index found = no_index;
    for (Index i = 0; i < slack.size(); ++i) {
      if (state_[i] != State::idle) continue;
      const Real violation = (*equality_)[i] ? magnitude(slack[i]) : -slack[i];
      if (violation > worst) {
        worst = violation;
        found = i;
      }
    }
    return found;
  }

  /// Raises the row's impulse until its slack is zero, unloading the rows that reach zero.
  bool load(Index row, std::vector<Real>& slack, const Real& excusable) {
    const Real sign(slack[row] < Real(0) ? 1 : -1);
    while (true) {
      const bool dependent = depends(row);
      if (dependent && impulse[row] == Real(0) && magnitude(slack[row]) <= excusable * spread(row)) {
        state_[row] = State::excused;
        return true;
      }
      Real step = dependent ? Real(0) : magnitude(slack[row]) / tableau_[row][row];
      const Index blocker = first_unloaded(row, sign, dependent, step);
      if (dependent && blocker == no_index) {
        impulse.assign(impulse.size(), Real(0));
        advance(row, sign, slack);
        return false;
      }
      advance(row, sign * step, slack);
      if (blocker == no_index) {
        tableau_.add(row);
        state_[row] = State::loaded;
        slack[row] = Real(0);
        return true;
      }
      impulse[blocker] = Real(0);
      state_[blocker] = State::idle;
      tableau_.remove(blocker);
    }
  }

  Real spread(Index row) const {
    Real sum(1);
    for (const Index member : tableau_.members()) sum += magnitude(tableau_[row][member]);
    return sum;
  }

  /// The member whose impulse reaches zero first, if within `step`, which it then shortens.
  Index first_unloaded(Index row, const Real& sign, bool unbounded, Real& step) const {
    const Real noise = unbounded ? allowance<Real>(square(lock_)) * terms(row) : Real(0);
    Index blocker = no_index;
    for (const Index member : tableau_.members()) {
      const Real rate = sign * tableau_[row][member];
      const bool first = unbounded && blocker == no_index;
      if (!first && impulse[member] >= step * rate) continue;
      if ((*equality_)[member] || rate <= Real(0) || share(row, member) <= noise) continue;
      step = std::max(Real(0), impulse[member] / rate);
      blocker = member;
    }
    return blocker;
  }

  /// The members give way so as to keep their slack.
  void advance(Index row, const Real& step, std::vector<Real>& slack) {
    const Real* effect = tableau_[row];
    for (std::size_t j = 0; j < slack.size(); ++j) slack[j] += effect[j] * step;
    for (const Index member : tableau_.members()) {
      impulse[member] -= effect[member] * step;
      slack[member] = Real(0);
    }
    impulse[row] += step;
  }

  const DenseMatrix<Real>* response_ = nullptr;
  const Flags* equality_ = nullptr;
  double lock_ = tolerance::lock;
  Tableau<Real> tableau_;
  std::vector<State> state_;
};

} // namespace carom::detail
