#pragma once

#include "numeric/vector_math.hpp"

namespace carom::detail {

/// Tells how far a joint that allows one motion has turned or slid. It belongs to the joint's first link.
struct Odometer {
  enum class Kind : std::uint8_t { none, travel, angle };

  Kind kind = Kind::none;
  /// In the frame of the link's a. It points so that the motion of the link's b counts as positive.
  Vector axis{};
  /// Across the axis, in the frames of a and b. They start in line. All three are of unit length.
  Vector mark_a{};
  Vector mark_b{};
  /// What is added to the bodies' own travel or angle.
  double origin = 0;
  /// Within half a turn of the present position. An orientation in 3D does not show whole turns.
  double recent = 0;
};

} // namespace carom::detail
