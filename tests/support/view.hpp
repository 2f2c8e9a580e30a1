// The changes of viewpoint that must not matter to a scene.
#pragma once

#include <carom/scene.hpp>

namespace carom::test {

/// A domain cannot be turned or set moving, and neither can the ground. See `freestanding`.
struct View {
  double angle = 0;
  Quaternion orientation{};
  /// In y = 0, before it is turned.
  bool mirrored = false;
  Vector shift{};
  Vector boost{};
  double length_unit = 1;
  double time_unit = 1;
  double mass_unit = 1;
  bool reversed_order = false;

  /// The boost has also carried it along since time 0.
  Scene operator()(Scene scene) const;
};

/// With every length, time and mass so many times as large.
Scene in_units(Scene scene, double length, double time, double mass);

/// With planes for the domain's walls but no lid, and a fixed body for the ground. Periodic sides become open.
Scene freestanding(Scene scene);

/// The turn `b`, and then the turn `a`.
Quaternion product(const Quaternion& a, const Quaternion& b);

/// Turned, mirrored, reordered and in other units.
inline const View odd_view{.angle = 0.7,
                           .orientation = {0.8, 0.2, -0.4, 0.4},
                           .mirrored = true,
                           .length_unit = 1e-4,
                           .time_unit = 1e3,
                           .mass_unit = 1e11,
                           .reversed_order = true};

} // namespace carom::test
