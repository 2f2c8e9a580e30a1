// A contact's tangential spring within Coulomb's cone, after Mindlin (1949), with no micro-slip.
//
// Its stiffness is a share of the normal one, so under Hertz's law it grows with the area of contact. New area starts
// unstrained, and area that is lost takes its force with it (Thornton, Cummins and Cleary 2011). So it adds no energy.
#pragma once

#include "numeric/vector_math.hpp"

namespace carom::detail {

/// Forces and slips are along the contact's one or two tangents.
struct MindlinSpring {
  /// Tangential.
  double stiffness = 0;
  /// The rate at which that falls, as a share of itself.
  double softening = 0;
  /// Of the force, and its rate of change.
  double limit = 0;
  double limit_rate = 0;

  /// The strain is the force that it would have if it had not slid within the present step of the integration.
  Vector force(const Vector& strain) const {
    const double size = length(strain);
    return size <= limit ? strain : strain * (limit / size);
  }

  Vector strain_rate(const Vector& strain, const Vector& slip) const {
    return slip * -stiffness - force(strain) * softening;
  }

  /// The same, less what sliding takes to keep a strain on the cone.
  Vector sliding_rate(const Vector& strain, const Vector& slip) const {
    const Vector rate = strain_rate(strain, slip);
    const Vector outward = unit(strain);
    return rate - outward * std::max(0.0, dot(outward, rate) - limit_rate);
  }

  bool is_at_limit(const Vector& strain) const {
    constexpr double drift = 1e-6;
    return limit > 0 && length(strain) >= (1 - drift) * limit;
  }

  /// The time in which a sliding force turns to oppose the slip. With little friction it is too short to follow.
  double turning_time(const Vector& slip) const { return limit / (stiffness * length(slip)); }
};

} // namespace carom::detail
