#pragma once

#include "collision/manifold/polytope_pair.hpp"

namespace carom::detail {

/// A place where two cores in 3D come near each other.
template <class Real> struct Meeting {
  Feature feature;
  Vec<Real> on_a{};
  Vec<Real> on_b{};
  /// Between the surfaces.
  double gap = 0;
  /// Of two edges that cross: the pin that can stand in for them, and the sine between them.
  Feature pin{};
  double sine = 1;

  void mirror() {
    feature = feature.mirrored();
    pin = pin.mirrored();
    std::swap(on_a, on_b);
  }
};

/// Lengths that say which meetings are wanted.
struct Nearness {
  /// The widest gap.
  double margin = 0;
  /// Places this near to each other are one, and a corner this far past a face is still on it.
  double slack = 0;
};

} // namespace carom::detail
