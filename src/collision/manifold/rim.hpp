// Where a cylinder's rim meets a face, a point, a line or another rim. The place follows from the poses alone, so a
// contact that runs round a rim needs no memory.
#pragma once

#include "collision/shapes/pose.hpp"

#include <cstdint>

namespace carom::detail {

struct RimPart {
  enum class Kind : std::uint8_t { face, point, line, rim };

  Kind kind = Kind::rim;
  /// The centre of a rim.
  Vector point{};
  /// Of unit length: a face's normal, along a line, or a rim's axis, out of its cap.
  Vector direction{};
  double radius = 0;

  bool is_rim() const { return kind == Kind::rim; }
  RimPart placed(const Pose<double>& pose) const { return {kind, pose.placed(point), pose.turned(direction), radius}; }
};

/// At least one is a rim, and a face or a line is always a.
struct RimContact {
  RimPart a;
  RimPart b;
  /// The parts are cores that keep apart. Otherwise they cross, and their tangents give the normal.
  bool rounded = false;
  /// Which of the two crossings of two rims.
  bool left = false;

  struct Place {
    Vector on_a;
    Vector on_b;
    /// From a to b, and of unit length.
    Vector normal;
    /// Between the tangents of parts that cross. The less it is, the faster the place moves.
    double sine = 1;
  };

  Place locate() const;
};

} // namespace carom::detail
