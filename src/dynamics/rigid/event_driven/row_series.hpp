// A body's motion and a constraint's row, as Taylor series in time.
#pragma once

#include "dynamics/twist.hpp"
#include "numeric/series_terms.hpp"

namespace carom::detail {

struct BodySeries {
  Index body = 0;
  /// Something that a constraint depends on is carried round by it.
  bool turns = false;
  Series<Vector> position;
  Series<Vector> velocity;
  Series<Vector> spin;
  std::array<Series<Vector>, 3> axes;
  /// The term being summed.
  Twist push;
  /// Of a body with unequal moments: its angular momentum, and its spin in its own frame.
  Series<Vector> momentum;
  Series<Vector> own_spin;
  /// Of a fixed body that oscillates: how far that takes it.
  Series<Vector> shaken;
};

struct RowSeries {
  /// Members.
  Index a = 0;
  Index b = 0;
  /// From a's point, or the nearest of a line, to b's.
  Series<Vector> offset;
  Series<Vector> normal;
  Series<Vector> arm_a;
  Series<Vector> arm_b;
  Series<Vector> torque_a;
  Series<Vector> torque_b;
  /// Of a span, or the gap of a twist. For the other forms it is filled in only where needed.
  Series<double> measure;
  Series<double> force;
  Index lines = no_index;
  Index rim_track = no_index;
  Index friction_track = no_index;
  Index soft_track = no_index;
};

} // namespace carom::detail
