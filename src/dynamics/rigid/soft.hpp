// The phases of a soft contact. Within one, its force is a smooth function of its overlap.
#pragma once

#include "dynamics/rigid/stage.hpp"

namespace carom::detail {

/// The overlaps between which a phase lasts.
struct SoftLimits {
  double shallowest = 0;
  double deepest = infinity;
  /// It also ends when the contact opens this fast.
  double fastest_opening = infinity;
};

bool is_hertz(const Stage& stage, const Tie& tie);

/// Sets the contact's phase and stiffness from its overlap and its past.
void choose_phase(Stage& stage, Tie& tie, const Row& row);
SoftLimits soft_limits(Stage& stage, const Tie& tie);
/// The most that a contact that has set can carry.
double yield_force(const Stage& stage, const Tie& tie);
/// Ends that phase if the contact carries more than that, or nothing. True if it did.
bool yield_or_release(const Stage& stage, Tie& tie);

/// Of a spring or a soft contact.
double elastic_force(const Stage& stage, const Tie& tie, double gap, double speed);
/// What it would give back.
double stored_energy(const Stage& stage, const Tie& tie, double gap);

} // namespace carom::detail
