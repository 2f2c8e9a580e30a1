#include "dynamics/rigid/constraints/soft_contact.hpp"

namespace carom::detail {
namespace {

using Phase = Compression::Phase;

double force_curve(const WorldState& world, const Constraint& constraint, double squeeze) {
  return constraint.stiffness * squeeze * (is_hertz(world, constraint) ? std::sqrt(squeeze) : 1);
}

/// Of the energy stored. Less than a thousandth of the speed is none.
double returned_share(const WorldState& world, const Constraint& constraint) {
  const double restitution = world.restitution(constraint, -constraint.compression.speed_before);
  return restitution < threshold::least_restitution ? 0 : square(restitution);
}

/// Phases overlap by this much, so that each lasts a while. It also keeps Hertz's force off its branch point.
double phase_margin(WorldState& world, const Constraint& constraint) {
  const Margins margins = world.margins(constraint);
  const double give = constraint.compression.peak - constraint.compression.onset;
  const bool unloads = constraint.compression.onset > 0 && give > 0;
  return std::max(threshold::phase_round_offs * margins.round_off,
                  unloads ? std::min(margins.sink, threshold::phase_share * give) : margins.sink);
}

/// The faint forerunners of a wave stay elastic, which spares an event for each of their swings.
double elastic_depth(WorldState& world, const Constraint& constraint) {
  return threshold::elastic_sinks * world.margins(constraint).sink;
}

/// At its peak, the force would stop this within a depth that does not matter.
double slow_speed(WorldState& world, const Constraint& constraint) {
  const double response = world.bodies[constraint.a].inverse_mass + world.bodies[constraint.b].inverse_mass;
  return std::sqrt(yield_force(world, constraint) * response * world.margins(constraint).sink);
}

Phase plastic_phase(WorldState& world, const Constraint& constraint, const JacobianRow& row) {
  const double speed = world.speed(constraint, row);
  if (-row.gap < constraint.compression.peak - threshold::released_sinks * world.margins(constraint).sink)
    return Phase::released;
  if (std::abs(speed) <= slow_speed(world, constraint)) return Phase::set;
  return speed < 0 ? Phase::loading : Phase::released;
}

} // namespace

bool is_hertz(const WorldState& world, const Constraint& constraint) {
  return constraint.is_soft_contact() && world.model->settings().options.law == Law::hertz;
}

void choose_phase(WorldState& world, Constraint& constraint, const JacobianRow& row) {
  Compression& state = constraint.compression;
  const double overlap = -row.gap;
  const bool deepest = overlap >= state.peak;
  state.peak = std::max(state.peak, overlap);
  if (state.peak < threshold::phase_lead * world.margins(constraint).sink) state.peak = 0;
  const double returned = state.peak < elastic_depth(world, constraint) ? 1 : returned_share(world, constraint);
  state.onset = state.peak * (1 - returned);
  const Material<double> material = world.material(constraint);
  constraint.stiffness = is_hertz(world, constraint) ? material.hertz_stiffness : material.stiffness;
  if (state.peak > 0 && returned == 0) {
    state.phase = plastic_phase(world, constraint, row);
  } else if (state.peak == 0 ||
             (!deepest && overlap - state.onset < threshold::phase_lead * phase_margin(world, constraint))) {
    state.phase = Phase::released;
  } else {
    state.phase = returned == 1 || (deepest && world.speed(constraint, row) <= 0) ? Phase::loading : Phase::unloading;
  }
  if (state.phase == Phase::loading) state.onset = 0;
  if (state.phase == Phase::unloading)
    constraint.stiffness /= is_hertz(world, constraint) ? returned * std::sqrt(returned) : returned;
  if (state.phase == Phase::set) constraint.rest -= state.peak;
}

SoftContactPast past_of(const WorldState& world, Index leader, Index index) {
  const Constraint& constraint = world.islands[leader].constraints[index];
  const Compression& past = constraint.compression;
  return {world.model->index_of(world.bodies[constraint.a].id),
          world.model->index_of(world.bodies[constraint.b].id),
          constraint.on_b,
          past.pardon,
          past.peak,
          past.impulse + world.soft_impulse_so_far(leader, index),
          past.speed_before};
}

void restore_past(WorldState& world, Constraint& constraint, const SoftContactPast& past) {
  if (constraint.compression.phase == Phase::set) constraint.rest += constraint.compression.peak;
  constraint.rest -= past.pardon - constraint.compression.pardon;
  constraint.compression = {
      .pardon = past.pardon, .peak = past.peak, .impulse = past.impulse, .speed_before = past.speed_before};
  choose_phase(world, constraint, world.row(constraint));
}

SoftLimits soft_limits(WorldState& world, const Constraint& constraint) {
  const Compression& state = constraint.compression;
  const double margin = phase_margin(world, constraint);
  switch (state.phase) {
  case Phase::released: return {-2 * world.margins(constraint).touch - state.pardon / 2, state.onset + 2 * margin};
  case Phase::unloading: return {state.onset + margin / 2, state.peak + margin};
  default: break;
  }
  if (returned_share(world, constraint) == 1) return {margin};
  return state.peak < elastic_depth(world, constraint)
             ? SoftLimits{margin, 2 * elastic_depth(world, constraint)}
             : SoftLimits{margin, infinity, slow_speed(world, constraint) / 2};
}

double yield_force(const WorldState& world, const Constraint& constraint) {
  return force_curve(world, constraint, constraint.compression.peak);
}

bool yield_or_release(const WorldState& world, Constraint& constraint) {
  Compression& state = constraint.compression;
  if (state.phase != Phase::set || (constraint.active && constraint.force <= yield_force(world, constraint)))
    return false;
  state.phase = constraint.active ? Phase::loading : Phase::released;
  if (constraint.active) state.onset = 0;
  constraint.rest += state.peak;
  constraint.active = false;
  return true;
}

double elastic_force(const WorldState& world, const Constraint& constraint, double gap, double speed) {
  if (constraint.is_spring()) return -constraint.stiffness * gap - constraint.damping * speed;
  const bool springy =
      constraint.compression.phase == Phase::loading || constraint.compression.phase == Phase::unloading;
  return springy ? force_curve(world, constraint, std::max(0.0, -gap - constraint.compression.onset)) : 0;
}

double stored_energy(const WorldState& world, const Constraint& constraint, double gap) {
  return elastic_force(world, constraint, gap, 0) * (-gap - constraint.compression.onset) /
         (is_hertz(world, constraint) ? 2.5 : 2);
}

} // namespace carom::detail
