#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// For each body, the sum of the sizes of the forces on it. A force is small or large beside that.
class ForceScales {
public:
  explicit ForceScales(const WorldState& world) : world_(world) {}

  /// The bodies have their slots, and the constraints their forces.
  void sum(const std::vector<Index>& bodies, const std::vector<Constraint>& constraints) {
    sums_.clear();
    for (const Index body : bodies) {
      sums_.push_back(size_of(world_.free_acceleration(world_.bodies[body]).linear) * world_.bodies[body].mass);
    }
    for (const Constraint& constraint : constraints) {
      for (const Index body : {constraint.a, constraint.b}) {
        if (!world_.bodies[body].fixed) sums_[world_.bodies[body].slot] += std::abs(constraint.force);
      }
    }
  }

  double on(Index body) const { return world_.bodies[body].fixed ? infinity : sums_[world_.bodies[body].slot]; }
  /// The lesser of its two bodies'.
  double at(const Constraint& constraint) const { return std::min(on(constraint.a), on(constraint.b)); }

private:
  const WorldState& world_;
  std::vector<double> sums_;
};

} // namespace carom::detail
