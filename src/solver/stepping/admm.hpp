// Friction among many bodies, by the alternating direction method of multipliers.
//
// Newton's method would find one change between sticking and sliding with each factorisation. Here every row is
// a linear spring about a target, and only its preload and target move, so one factorisation serves many sweeps.
// Now and then each spring is made as stiff as its impulse over its slack, as in an interior-point method.
#pragma once

#include "solver/stepping/spring_system.hpp"

namespace carom::detail {

template <int N> class Admm {
public:
  explicit Admm(SpringSystem<N>& system) : system_(system) {}

  /// Leaves estimates of the impulses as the preloads, and the friction as linear springs. Unless it is to `refine`
  /// them, those only keep the slips as they are.
  void run(double tolerance, bool refine) {
    for (ConeSpring& cone : system_.cones) start(cone, refine);
    for (Spring& spring : system_.springs) {
      if (!spring.in_cone) spring.target = spring.equality || spring.preload > 0 ? 0 : std::max(spring.slack, 0.0);
    }
    double error = typical_error();
    if (!refine) weigh(blur_share * std::max(error, tolerance));
    for (int stage = 0; refine && stage < stages; ++stage) {
      weigh(blur_share * std::max(error, tolerance));
      for (int sweep = 0; sweep < sweeps; ++sweep) {
        system_.find_step();
        system_.take_step(1);
        project();
      }
      error = typical_error();
      if (error <= tolerance) break;
    }
    for (Spring& spring : system_.springs) {
      spring.linear = spring.in_cone && !spring.equality; // a box is left to the exact method
      if (!spring.linear) spring.weight = spring.drag = 0;
    }
    for (const ConeSpring& cone : system_.cones) {
      for (Index i = cone.first; refine && cone.limit == 0 && i < cone.first + cone.count; ++i)
        system_.springs[i].weight = system_.springs[i].drag = 0;
    }
  }

private:
  using Spring = typename SpringSystem<N>::Spring;

  static constexpr int stages = 4;
  static constexpr int sweeps = 8;
  /// In units of a row's own mass.
  static constexpr double softest = 0.05;
  static constexpr double stiffest = 1e3;
  /// Of the typical error: the speed within which a row cannot yet be told to bear or not.
  static constexpr double blur_share = 5;

  void start(ConeSpring& cone, bool refine) {
    cone.limit = cone.due(std::max(0.0, system_.springs[cone.normal].preload));
    if (refine) system_.set(cone, &Spring::preload, cone.force(system_.of(cone, &Spring::preload)));
    system_.set(cone, &Spring::target, cone.sticks && refine ? Flat{} : system_.of(cone, &Spring::slack));
  }

  /// The root mean square of how far the rows that bear are from their targets.
  double typical_error() const {
    double sum = 0;
    double count = 0;
    for (const Spring& spring : system_.springs) {
      const bool sinks = !spring.in_cone && spring.slack < 0;
      if (spring.preload == 0 && !sinks) continue;
      sum += square(spring.slack - (spring.preload == 0 ? 0 : spring.target)) + square(spring.moved);
      ++count;
    }
    return std::sqrt(sum / std::max(count, 1.0));
  }

  void weigh(double blur) {
    const auto stiffness = [&](double impulse, double slack, double response) {
      return std::clamp((impulse * response + blur) / (slack + blur), softest, stiffest) / response;
    };
    for (Spring& spring : system_.springs) {
      spring.linear = true;

      if (spring.equality) {
        spring.weight = stiffest / spring.response;
      } else if (!spring.in_cone) {
        spring.weight = stiffness(spring.preload, spring.target, spring.response);
      }
    }
    for (const ConeSpring& cone : system_.cones) {
      const double weight = stiffness(cone.limit, system_.of(cone, &Spring::target).size(), cone.response);
      system_.set(cone, &Spring::weight, {weight, weight});
    }
    for (Spring& spring : system_.springs) spring.drag = spring.preload + spring.weight * spring.target;
    system_.reset(0);
  }

  static double trial(const Spring& spring) { return spring.preload - spring.weight * spring.slack; }

  static void settle(Spring& spring, double unbounded, double impulse) {
    const double target = (impulse - unbounded) / spring.weight;
    spring.moved = (target - spring.target) * std::min(1.0, spring.weight * spring.response);
    spring.preload = impulse;
    spring.target = target;
    spring.drag = impulse + spring.weight * target;
  }

  void project() {
    for (Spring& spring : system_.springs) {
      if (spring.in_cone) continue;
      const double unbounded = trial(spring);
      settle(spring, unbounded, spring.equality ? unbounded : std::max(0.0, unbounded));
    }
    for (ConeSpring& cone : system_.cones) {
      Spring* rows = &system_.springs[cone.first];

      cone.limit = cone.due(system_.springs[cone.normal].preload);
      const Flat unbounded{trial(rows[0]), cone.count == 2 ? trial(rows[1]) : 0};
      const Flat impulse = cone.force(unbounded);
      settle(rows[0], unbounded.x, impulse.x);
      if (cone.count == 2) settle(rows[1], unbounded.y, impulse.y);
    }
  }

  SpringSystem<N>& system_;
};

} // namespace carom::detail
