// Mehrotra's predictor-corrector method (1992) on the softened problem
//
//   0 ≤ p ⊥ z ≥ 0,   z = slack(p) + softness (p - centre).
//
// It needs a few dozen factorisations whatever the size.
#pragma once

#include "solver/lcp/sparse_response.hpp"

#include <utility>

namespace carom::detail {

template <class Real> class InteriorPoint {
public:
  InteriorPoint(const Projection<Real>& problem, const std::vector<Real>& centre, double softness,
                double largest_diagonal, SparseResponse<Real>& response)
      : problem_(problem), centre_(centre), softness_(softness), largest_diagonal_(largest_diagonal),
        response_(response), all_rows_(centre.size(), 1), aim_(centre.size()), impulse_step_(centre.size()),
        gap_step_(centre.size()) {
    state_.start(problem);
    const double speed = state_.residual();
    gap_.assign(centre.size(), Real(speed));
    // Where many rows approach, an impulse stops a whole line of bodies. A start far below that takes short steps.
    const double line = is_large() && speed > 0 ? std::sqrt(total_violation() / speed) : 1;
    for (Index i = 0; i < centre.size(); ++i) {
      if (problem.equality[i]) continue;
      contacts_.push_back(i);
      state_.push(i, centre[i] + Real(line * speed / largest_diagonal));
    }
    state_.refresh();
    // An impulse is then known to about the root of this share.
    final_gap_ = 1e-13 * softness * square(speed / largest_diagonal);
  }

  /// Iterates until the impulses are as near to the answer as round-off lets them be.
  void converge() {
    for (int iteration = 0; iteration < most_iterations && !contacts_.empty(); ++iteration) {
      const double mean_gap = mean_product(0);
      if (!(mean_gap > final_gap_)) return;
      response_.factor(all_rows_, [this](Index i) {
        return problem_.equality[i] ? softness_ : softness_ + gap_[i] / state_.impulse[i];
      });
      std::fill(aim_.begin(), aim_.end(), Real(0));
      find_direction();
      correct_and_advance(mean_gap);
    }
  }

  const std::vector<Real>& impulse() const { return state_.impulse; }
  /// Of each pair p and z, the one that ends at zero is by now much the smaller.
  bool loaded(Index row) const {
    return problem_.equality[row] || state_.impulse[row] * Real(largest_diagonal_) > gap_[row];
  }

private:
  static constexpr int most_iterations = 120;

  bool is_large() const { return centre_.size() >= costly_factor_rows; }

  double total_violation() const {
    double sum = 0;
    for (Index i = 0; i < centre_.size(); ++i) sum += state_.violation(i);
    return sum;
  }

  double product_after(Index row, double length) const {
    return (to_double(state_.impulse[row]) + length * to_double(impulse_step_[row])) *
           (to_double(gap_[row]) + length * to_double(gap_step_[row]));
  }

  double mean_product(double length) const {
    double sum = 0;
    for (const Index i : contacts_) sum += product_after(i, length);
    return sum / static_cast<double>(contacts_.size());
  }

  /// The Newton step towards p z = `aim_`.
  void find_direction() {
    for (Index i = 0; i < aim_.size(); ++i) {
      impulse_step_[i] = softness_ * (centre_[i] - state_.impulse[i]) - state_.slack[i];
    }
    for (const Index i : contacts_) impulse_step_[i] += aim_[i] / state_.impulse[i];
    response_.solve(impulse_step_);
    for (const Index i : contacts_) {
      gap_step_[i] = (aim_[i] - gap_[i] * impulse_step_[i]) / state_.impulse[i] - gap_[i];
    }
  }

  double longest_step() const {
    double fastest_fall = 1;
    for (const Index i : contacts_) {
      fastest_fall = std::max({fastest_fall, -to_double(impulse_step_[i]) / to_double(state_.impulse[i]),
                               -to_double(gap_step_[i]) / to_double(gap_[i])});
    }
    return 1 / fastest_fall;
  }

  /// Gondzio's centrality correctors (1996). A few products p z that stray from the rest cut the step short. Aiming
  /// them back to within a factor of ten of `target` costs only a substitution.
  void lengthen_step(double target) {
    constexpr int most_correctors = 3;
    constexpr double long_enough = 0.9;
    double length = longest_step();
    for (int corrector = 0; corrector < most_correctors && length < long_enough; ++corrector) {
      const double hoped = std::min(1.0, 1.5 * length + 0.1);
      for (const Index i : contacts_) {
        const double product = product_after(i, hoped);
        aim_[i] += Real(std::max(std::clamp(product, target / 10, 10 * target) - product, -10 * target));
      }
      std::vector<Real> impulse_step = impulse_step_;
      std::vector<Real> gap_step = gap_step_;
      find_direction();
      const double before = std::exchange(length, longest_step());
      if (length > before) continue;
      impulse_step_.swap(impulse_step);
      gap_step_.swap(gap_step);
      return;
    }
  }

  void correct_and_advance(double mean_gap) {
    const double progress = mean_product(longest_step()) / mean_gap;
    const double target = mean_gap * progress * progress * progress;
    for (const Index i : contacts_) aim_[i] = Real(target) - impulse_step_[i] * gap_step_[i];
    find_direction();
    if (is_large()) lengthen_step(target);
    const Real length(0.99 * longest_step());
    for (Index i = 0; i < aim_.size(); ++i) state_.push(i, length * impulse_step_[i]);
    for (const Index i : contacts_) gap_[i] += length * gap_step_[i];
    state_.refresh();
  }

  const Projection<Real>& problem_;
  const std::vector<Real>& centre_;
  Real softness_;
  double largest_diagonal_;
  SparseResponse<Real>& response_;
  Iterate<Real> state_;
  Flags all_rows_;
  std::vector<Index> contacts_;
  std::vector<Real> gap_;
  std::vector<Real> aim_;
  std::vector<Real> impulse_step_;
  std::vector<Real> gap_step_;
  double final_gap_ = 0;
};

} // namespace carom::detail
