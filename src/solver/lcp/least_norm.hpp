// Redundant rows can carry self-stresses: impulses that move nothing. With Z a basis of them and
// P = Z (ZᵀZ)⁻¹ Zᵀ, the impulses of least norm are p - P p + P μ, where μ ≥ 0 is just enough to
// keep them from pulling. That is one more complementarity problem, with P for its matrix.
#pragma once

#include "solver/lcp/active_set.hpp"

namespace carom::detail {

template <class Real> class LeastNorm {
public:
  /// Replaces `state.impulse` by the least that has the same effect. It uses up `solver`'s tableau.
  /// False, with nothing changed, if round-off was too large to trust the answer.
  bool apply(const Projection<Real>& problem, ActiveSet<Real>& solver, Iterate<Real>& state) {
    find_self_stresses(problem, solver, state);
    if (stresses_.size() == 0) return true;
    const auto count = static_cast<Index>(state.impulse.size());
    build_projector(problem.joint);

    double largest = 0;
    least_ = state.impulse;
    for (Index i = 0; i < count; ++i) {
      largest = std::max(largest, std::abs(to_double(state.impulse[i])));
      for (Index j = 0; j < count; ++j) least_[j] -= projector_[i][j] * state.impulse[i];
    }
    if (!remove_pulls(problem.equality, largest) || !same_effect(problem, state, largest)) {
      return false;
    }
    state.impulse = least_;
    return true;
  }

private:
  static constexpr double precision = 1e-13;
  static constexpr double trusted = 1e-10;

  void find_self_stresses(const Projection<Real>& problem, ActiveSet<Real>& solver, const Iterate<Real>& state) {
    stresses_.clear();
    const Real tight = allowance<Real>(4 * state.precision());
    for (Index i = 0; i < state.slack.size(); ++i) {
      if (solver.loaded(i) || (state.slack[i] > tight && !problem.equality[i])) continue;
      if (!solver.depends(i)) {
        solver.tableau().add(i);
        continue;
      }
      stresses_.add(i, Real(1));
      for (const Index member : solver.tableau().members()) {
        const Real& weight = solver.tableau()[i][member];
        if (magnitude(weight) > allowance<Real>(precision)) stresses_.add(member, -weight);
      }
      stresses_.end_row();
    }
  }

  /// Sums P from the self-stresses, each made orthogonal to those before it. Joints do not count
  /// towards the norm, except in a self-stress that has nothing else.
  void build_projector(const Flags& joint) {
    const auto count = static_cast<Index>(joint.size());
    projector_.set_zero(count);
    for (Index k = 0; k < stresses_.size(); ++k) {
      stress_.assign(count, Real(0));
      for (const auto& [row, weight] : stresses_[k]) {
        stress_[row] += weight;
        for (Index j = 0; j < count; ++j) stress_[j] -= projector_[row][j] * weight;
      }
      Real in_contacts(0);
      Real in_joints(0);
      for (Index i = 0; i < count; ++i) (joint[i] ? in_joints : in_contacts) += square(stress_[i]);
      const bool joints_only = in_contacts <= allowance<Real>(square(trusted)) * in_joints;
      for (Index i = 0; i < count; ++i) {
        if (stress_[i] == Real(0) || joints_only != (joint[i] != 0)) continue;
        const Real scaled = stress_[i] / (joints_only ? in_joints : in_contacts);
        for (std::size_t j = 0; j < count; ++j) projector_[i][j] += scaled * stress_[j];
      }
    }
  }

  bool remove_pulls(const Flags& equality, double largest) {
    // Equality rows may pull, so they are cut out of this problem.
    const auto count = static_cast<Index>(least_.size());
    slack_ = least_;
    pull_response_ = projector_;
    for (Index i = 0; i < count; ++i) {
      if (!equality[i]) continue;
      slack_[i] = Real(0);
      for (Index j = 0; j < count; ++j) pull_response_[i][j] = pull_response_[j][i] = Real(0);
    }
    no_equality_.assign(count, 0);
    pulls_.reset(pull_response_, no_equality_);
    const Verdict verdict =
        pulls_.solve(slack_, allowance<Real>(precision * largest), allowance<Real>(10 * precision * largest));
    if (verdict != Verdict::solved) return false;
    for (const Index i : pulls_.tableau().members()) {
      for (Index j = 0; j < count; ++j) least_[j] += projector_[i][j] * pulls_.impulse[i];
    }
    for (Index i = 0; i < count; ++i) {
      if (!equality[i] && least_[i] < allowance<Real>(precision * largest)) least_[i] = Real(0);
    }
    return true;
  }

  bool same_effect(const Projection<Real>& problem, const Iterate<Real>& state, double largest) {
    if constexpr (is_exact<Real>) return true;
    difference_.assign(problem.inverse_mass.size(), 0.0);
    longest_.assign(problem.inverse_mass.size(), 1.0);
    for (Index i = 0; i < least_.size(); ++i) {
      for (const auto& [column, value] : problem.rows[i]) {
        difference_[column] += to_double(value * (least_[i] - state.impulse[i]));
        longest_[column] = std::max(longest_[column], std::abs(to_double(value)));
      }
    }
    for (Index j = 0; j < difference_.size(); ++j) {
      if (!(std::abs(difference_[j]) <= trusted * largest * longest_[j])) return false;
    }
    return true;
  }

  SparseRows<Real> stresses_;
  DenseMatrix<Real> projector_;
  DenseMatrix<Real> pull_response_;
  ActiveSet<Real> pulls_;
  Flags no_equality_;
  std::vector<Real> stress_;
  std::vector<Real> least_;
  std::vector<Real> slack_;
  std::vector<double> difference_;
  std::vector<double> longest_;
};

} // namespace carom::detail
