#pragma once

#include "dynamics/rigid/state/thresholds.hpp"
#include "numeric/real.hpp"

#include <algorithm>
#include <cmath>

namespace carom::detail {

/// The speed past which a body must be being squeezed by moving walls. It follows from all that a world was given.
struct CrushLimit {
  double wall_speed = 0;
  /// The most of any body, with what a fall through its size would add.
  double speed_squared = 0;
  double lightest = infinity;
  double heaviest = 0;

  double speed() const {
    if (wall_speed == 0 || heaviest == 0) return infinity;
    return threshold::crush_growth * (wall_speed + std::sqrt(speed_squared)) * std::sqrt(heaviest / lightest);
  }
};

} // namespace carom::detail
