// The dual active-set method of Goldfarb and Idnani (1983), on the matrix W = G M⁻¹ Gᵀ and without
// square roots. The loaded rows stay independent, so a singular W does no harm, and the objective
// improves at each step, so it cannot cycle.
#pragma once

#include "solver/dense_ldl.hpp"
#include "solver/projection.hpp"

#include <type_traits>

namespace carom::detail {

template <class Real> class ActiveSet {
public:
  /// The impulses so far. After `infeasible`, the combination of rows that is zero.
  std::vector<Real> impulse;

  void reset(const DenseMatrix<Real>& response, const Flags& equality) {
    response_ = &response;
    equality_ = &equality;
    factor_.reset(response);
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

  DenseLdl<Real>& factor() { return factor_; }
  bool loaded(Index row) const { return state_[row] == State::loaded; }
  bool excused(Index row) const { return state_[row] == State::excused; }

  /// Proposes `row` to the factor and tells whether it is a combination of the factor's members.
  /// `weights()` is then the nearest combination.
  bool depends(Index row) {
    pivot_ = factor_.propose(row);
    factor_.explain(weights_);
    terms_ = (*response_)[row][row];
    for (Index i = 0; i < factor_.size(); ++i) terms_ += share(i);
    return pivot_ <= allowance<Real>(pivot_noise) * terms_;
  }
  const std::vector<Real>& weights() const { return weights_; }

private:
  enum class State : std::uint8_t { idle, loaded, excused };
  static constexpr double pivot_noise =
      std::is_same_v<Real, double> ? 32 * epsilon : tolerance::lock * tolerance::lock;

  Real share(Index position) const {
    const Index member = factor_.members()[position];
    return square(weights_[position]) * (*response_)[member][member];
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
      if (dependent && impulse[row] == Real(0) && magnitude(slack[row]) <= excusable * spread()) {
        state_[row] = State::excused;
        return true;
      }
      Real step = dependent ? Real(0) : magnitude(slack[row]) / pivot_;
      const Index blocker = first_unloaded(sign, dependent, step);
      if (dependent && blocker == no_index) {
        impulse.assign(impulse.size(), Real(0));
        advance(row, sign, slack);
        return false;
      }
      advance(row, sign * step, slack);
      if (blocker == no_index) {
        factor_.accept(row);
        state_[row] = State::loaded;
        return true;
      }
      const Index leaving = factor_.members()[blocker];
      impulse[leaving] = Real(0);
      state_[leaving] = State::idle;
      factor_.remove(blocker);
    }
  }

  Real spread() const {
    Real sum(1);
    for (const Real& weight : weights_) sum += magnitude(weight);
    return sum;
  }

  /// The member whose impulse reaches zero first, if within `step`, which it then shortens.
  Index first_unloaded(const Real& sign, bool unbounded, Real& step) const {
    const Real noise = unbounded ? allowance<Real>(square(tolerance::lock)) * terms_ : Real(0);
    Index blocker = no_index;
    for (Index i = 0; i < factor_.size(); ++i) {
      const Index member = factor_.members()[i];
      const Real rate = sign * weights_[i];
      if ((*equality_)[member] || rate <= Real(0) || share(i) <= noise) continue;
      if ((unbounded && blocker == no_index) || impulse[member] < step * rate) {
        step = std::max(Real(0), impulse[member] / rate);
        blocker = i;
      }
    }
    return blocker;
  }

  void advance(Index row, const Real& step, std::vector<Real>& slack) {
    push(row, step, slack);
    for (Index i = 0; i < factor_.size(); ++i) push(factor_.members()[i], -step * weights_[i], slack);
  }

  void push(Index row, const Real amount, std::vector<Real>& slack) {
    impulse[row] += amount;
    const Real* response = (*response_)[row];
    for (std::size_t j = 0; j < slack.size(); ++j) slack[j] += response[j] * amount;
  }

  const DenseMatrix<Real>* response_ = nullptr;
  const Flags* equality_ = nullptr;
  DenseLdl<Real> factor_;
  std::vector<State> state_;
  std::vector<Real> weights_;
  Real pivot_{};
  Real terms_{};
};

} // namespace carom::detail
