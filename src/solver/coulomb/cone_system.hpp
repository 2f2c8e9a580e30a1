// The linear system of one step towards Coulomb's law. For each contact that is closed, the changes of
// impulse and speed obey  on_speed du + on_impulse dr = right,  with du = W dr.
#pragma once

#include "numeric/interruption.hpp"
#include "solver/coulomb/cone_problem.hpp"
#include "solver/coulomb/coulomb.hpp"
#include "solver/linear/block_lu.hpp"

namespace carom::detail {

template <std::size_t N> class ConeSystem {
public:
  using Vectors = std::vector<Small<N>>;

  std::vector<typename Coulomb<N>::Linear> equations;
  std::uint64_t factorisations = 0;

  void prepare(const ConeProblem& problem) {
    problem_ = &problem;
    equations.resize(problem.size());
    analysed_ = false;
  }

  SmallBlock<N> own_block(Index i) const { return block(problem_->start[i]); }

  /// One contact's part of W × steps.
  Small<N> effect(Index i, const Vectors& steps) const {
    Small<N> sum{};
    for (Index b = problem_->start[i]; b < problem_->start[i + 1]; ++b) {
      add_scaled(sum, 1, times(block(b), steps[problem_->columns[b]]));
    }
    return sum;
  }

  void factor() {
    Interruptible::poll(Interruptible::stride / 4);
    if (!analysed_) analyse();
    ++factorisations;
    factor_.reset(pattern_);
    for (Index i = 0; i < equations.size(); ++i) {
      if (equations[i].closed) add_equation(i);
    }
    factor_.factor();
  }

  /// `steps` comes with the right-hand sides of closed contacts, and the known steps of open ones.
  void solve(Vectors& steps) {
    for (Index i = 0; i < equations.size(); ++i) {
      if (!equations[i].closed) continue;
      Small<N> known{};
      for (Index b = problem_->start[i] + 1; b < problem_->start[i + 1]; ++b) {
        const Index j = problem_->columns[b];
        if (!equations[j].closed && steps[j] != Small<N>{}) add_scaled(known, 1, times(block(b), steps[j]));
      }
      Small<N>& right = unknowns_[pattern_.column_of[i]] = steps[i];
      add_scaled(right, -1, times(equations[i].on_speed, known));
    }
    factor_.solve(unknowns_);
    for (Index i = 0; i < equations.size(); ++i) {
      if (equations[i].closed) steps[i] = unknowns_[pattern_.column_of[i]];
    }
  }

private:
  SmallBlock<N> block(Index b) const { return block_at<N>(problem_->values.data() + b * N * N); }

  void analyse() {
    edges_.clear();
    edges_.reserve(problem_->columns.size());
    for (Index i = 0; i < problem_->size(); ++i) {
      for (Index b = problem_->start[i] + 1; b < problem_->start[i + 1]; ++b)
        edges_.emplace_back(i, problem_->columns[b]);
    }
    pattern_.analyse(problem_->size(), edges_);
    places_.resize(problem_->columns.size());
    for (Index i = 0; i < problem_->size(); ++i) {
      for (Index b = problem_->start[i]; b < problem_->start[i + 1]; ++b) {
        places_[b] = pattern_.find(pattern_.column_of[i], pattern_.column_of[problem_->columns[b]]);
      }
    }
    unknowns_.resize(problem_->size());
    analysed_ = true;
  }

  void add_equation(Index i) {
    const auto& equation = equations[i];
    for (Index b = problem_->start[i]; b < problem_->start[i + 1]; ++b) {
      const Index j = problem_->columns[b];
      if (!equations[j].closed) continue;
      SmallBlock<N>& target = factor_.at(places_[b], pattern_.column_of[j] > pattern_.column_of[i]);
      if (equation.sticks) {
        target = block(b);
      } else {
        add_product(target, 1, equation.on_speed, block(b));
      }
    }
    SmallBlock<N>& diagonal = factor_.at(places_[problem_->start[i]], false);
    for (std::size_t k = 0; k < N; ++k) add_scaled(diagonal[k], 1, equation.on_impulse[k]);
  }

  const ConeProblem* problem_ = nullptr;
  bool analysed_ = false;
  std::vector<BlockPattern::Edge> edges_;
  BlockPattern pattern_;
  /// For each block of W, its place in the factor.
  std::vector<Index> places_;
  BlockLu<N> factor_;
  Vectors unknowns_;
};

} // namespace carom::detail
