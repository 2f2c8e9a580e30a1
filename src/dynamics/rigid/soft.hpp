// The phases of a soft contact. Within one, its force is a smooth function of its overlap.
#pragma once

#include "dynamics/rigid/stage.hpp"

namespace carom::detail {

/// A plastic contact would unload along an infinitely stiff curve, so it returns this much instead.
inline constexpr double least_soft_restitution = 1e-3;

/// The overlaps between which a phase lasts.
struct SoftLimits {
  double shallowest = 0;
  double deepest = infinity;
  /// It also ends when the overlap stops growing.
  bool while_closing = false;
};

/// Sets the contact's phase and stiffness from its overlap and its past.
void choose_phase(Stage& stage, Tie& tie, const Row& row);
SoftLimits soft_limits(Stage& stage, const Tie& tie);

/// Of a spring or a soft contact.
double elastic_force(const Stage& stage, const Tie& tie, double gap, double speed);
/// What it would give back.
double stored_energy(const Stage& stage, const Tie& tie, double gap);

} // namespace carom::detail
