#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// How fast things happen among some bodies.
struct Pace {
  /// The smallest.
  double size = infinity;
  /// The fastest of any point, and never so low that round-off would set the pace.
  double speed = 0;
  /// The largest that gravity and outside forces give.
  double acceleration = 0;
  /// The quickest of the springs and drags, in radians for each unit of time.
  double spring_rate = 0;
  /// The same of soft contacts. They are hardly stretched, so they set no scale of force.
  double contact_rate = 0;
  /// The same of oscillating walls.
  double shake_rate = 0;

  static Pace of(WorldState& world, const std::vector<Index>& bodies, const std::vector<Constraint>& constraints);

  /// In which a body gets through its own size, or a spring through a radian. Infinite if all is still.
  double time() const {
    return std::min(time_to_cover(size, speed, acceleration), 1 / std::max({spring_rate, contact_rate, shake_rate}));
  }
  /// With that of the springs.
  double whole_acceleration() const {
    return acceleration + square(spring_rate) * size / threshold::spring_stretches_a_size;
  }
  /// A slower motion is rest.
  double still_speed(const Precision& precision) const {
    return precision.still * std::max(speed, std::sqrt(whole_acceleration() * size));
  }
  /// The longest step that a stepping island of these bodies would take.
  double time_step(const Precision& precision) const;
};

/// The share of its size that a body may move in one time step.
inline double step_stride(const Precision& precision) {
  return std::min(threshold::stride_in_steps * precision.time_step, threshold::longest_stride);
}

/// The longest step for these bodies and links, short enough to follow their swings.
double step_time(WorldState& world, const std::vector<Index>& bodies, const std::vector<Constraint>& links);
/// The same for a member's pair with a fixed body that moves.
double wall_time(WorldState& world, const ContactPair& pair, Index member, Index wall);

double fastest_point(const BodySim& sim, const BodyState& state);
/// The lightest and the heaviest.
std::pair<double, double> mass_range(const WorldState& world, const std::vector<Index>& bodies);

} // namespace carom::detail
