#pragma once

#include "dynamics/rigid/stage.hpp"

namespace carom::detail {

/// For each body, the sum of the sizes of the forces on it. A force is small or large beside that.
class Burdens {
public:
  explicit Burdens(const Stage& stage) : stage_(stage) {}

  /// The bodies have their slots, and the ties their forces.
  void sum(const std::vector<Index>& bodies, const std::vector<Tie>& ties) {
    sums_.clear();
    for (const Index body : bodies) {
      sums_.push_back(size_of(stage_.free_acceleration(stage_.movers[body]).linear) * stage_.movers[body].mass);
    }
    for (const Tie& tie : ties) {
      for (const Index body : {tie.a, tie.b}) {
        if (!stage_.movers[body].fixed) sums_[stage_.movers[body].slot] += std::abs(tie.force);
      }
    }
  }

  double on(Index body) const { return stage_.movers[body].fixed ? infinity : sums_[stage_.movers[body].slot]; }
  /// The lesser of its two bodies'.
  double at(const Tie& tie) const { return std::min(on(tie.a), on(tie.b)); }

private:
  const Stage& stage_;
  std::vector<double> sums_;
};

} // namespace carom::detail
