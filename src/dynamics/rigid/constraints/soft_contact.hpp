// The phases of a soft contact. Within one, its force is a smooth function of its overlap.
#pragma once

#include "dynamics/carryover.hpp"
#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// The overlaps between which a phase lasts.
struct SoftLimits {
  double shallowest = 0;
  double deepest = infinity;
  /// It also ends when the contact opens this fast.
  double fastest_opening = infinity;
};

bool is_hertz(const WorldState& world, const Constraint& constraint);

/// Sets the contact's phase and stiffness from its overlap and its past.
void choose_phase(WorldState& world, Constraint& constraint, const JacobianRow& row);
/// Of a soft contact among an island's constraints.
SoftContactPast past_of(const WorldState& world, Index leader, Index index);
/// Gives a contact that has just been made the past of one from before an edit, or from another engine.
void restore_past(WorldState& world, Constraint& constraint, const SoftContactPast& past);
SoftLimits soft_limits(WorldState& world, const Constraint& constraint);
/// The most that a contact that has set can carry.
double yield_force(const WorldState& world, const Constraint& constraint);
/// Ends that phase if the contact carries more than that, or nothing. True if it did.
bool yield_or_release(const WorldState& world, Constraint& constraint);

/// Of a spring or a soft contact.
double elastic_force(const WorldState& world, const Constraint& constraint, double gap, double speed);
/// What it would give back.
double stored_energy(const WorldState& world, const Constraint& constraint, double gap);

} // namespace carom::detail
