#include "dynamics/rigid/soft.hpp"

namespace carom::detail {
namespace {

using Phase = Compression::Phase;

double force_curve(const Stage& stage, const Tie& tie, double squeeze) {
  return tie.stiffness * squeeze * (is_hertz(stage, tie) ? std::sqrt(squeeze) : 1);
}

/// Of the energy stored. Less than a thousandth of the speed is none.
double returned_share(const Stage& stage, const Tie& tie) {
  const double restitution = stage.restitution(tie);
  return restitution < 1e-3 ? 0 : square(restitution);
}

/// Phases overlap by this much, so that each lasts a while. It also keeps Hertz's force off its branch point.
double phase_margin(Stage& stage, const Tie& tie) {
  const Margins margins = stage.margins(tie);
  const double give = tie.compression.peak - tie.compression.onset;
  const bool unloads = tie.compression.onset > 0 && give > 0;
  return std::max(4 * margins.round_off, unloads ? std::min(margins.sink, 1e-4 * give) : margins.sink);
}

/// The faint forerunners of a wave stay elastic, which spares an event for each of their swings.
double elastic_depth(Stage& stage, const Tie& tie) { return 256 * stage.margins(tie).sink; }

/// At its peak, the force would stop this within a depth that does not matter.
double slow_speed(Stage& stage, const Tie& tie) {
  const double response = stage.movers[tie.a].inverse_mass + stage.movers[tie.b].inverse_mass;
  return std::sqrt(yield_force(stage, tie) * response * stage.margins(tie).sink);
}

Phase plastic_phase(Stage& stage, const Tie& tie, const Row& row) {
  const double speed = stage.speed(tie, row);
  if (-row.gap < tie.compression.peak - 4 * stage.margins(tie).sink) return Phase::released;
  if (std::abs(speed) <= slow_speed(stage, tie)) return Phase::set;
  return speed < 0 ? Phase::loading : Phase::released;
}

} // namespace

bool is_hertz(const Stage& stage, const Tie& tie) {
  return tie.role == Tie::Role::soft && stage.model->scene().options.law == Law::hertz;
}

void choose_phase(Stage& stage, Tie& tie, const Row& row) {
  Compression& state = tie.compression;
  const double overlap = -row.gap;
  const bool deepest = overlap >= state.peak;
  state.peak = std::max(state.peak, overlap);
  if (state.peak < 1.5 * stage.margins(tie).sink) state.peak = 0;
  const double returned = state.peak < elastic_depth(stage, tie) ? 1 : returned_share(stage, tie);
  state.onset = state.peak * (1 - returned);
  tie.stiffness = stage.model->stiffness(tie.a, tie.b);
  if (state.peak > 0 && returned == 0) {
    state.phase = plastic_phase(stage, tie, row);
  } else if (state.peak == 0 || (!deepest && overlap - state.onset < 1.5 * phase_margin(stage, tie))) {
    state.phase = Phase::released;
  } else {
    state.phase = returned == 1 || (deepest && stage.speed(tie, row) <= 0) ? Phase::loading : Phase::unloading;
  }
  if (state.phase == Phase::loading) state.onset = 0;
  if (state.phase == Phase::unloading)
    tie.stiffness /= is_hertz(stage, tie) ? returned * std::sqrt(returned) : returned;
  if (state.phase == Phase::set) tie.rest -= state.peak;
}

SoftLimits soft_limits(Stage& stage, const Tie& tie) {
  const Compression& state = tie.compression;
  const double margin = phase_margin(stage, tie);
  switch (state.phase) {
  case Phase::released: return {-2 * stage.margins(tie).touch - state.pardon / 2, state.onset + 2 * margin};
  case Phase::unloading: return {state.onset + margin / 2, state.peak + margin};
  default: break;
  }
  if (returned_share(stage, tie) == 1) return {margin};
  return state.peak < elastic_depth(stage, tie) ? SoftLimits{margin, 2 * elastic_depth(stage, tie)}
                                                : SoftLimits{margin, infinity, slow_speed(stage, tie) / 2};
}

double yield_force(const Stage& stage, const Tie& tie) { return force_curve(stage, tie, tie.compression.peak); }

bool yield_or_release(const Stage& stage, Tie& tie) {
  Compression& state = tie.compression;
  if (state.phase != Phase::set || (tie.held && tie.force <= yield_force(stage, tie))) return false;
  state.phase = tie.held ? Phase::loading : Phase::released;
  if (tie.held) state.onset = 0;
  tie.rest += state.peak;
  tie.held = false;
  return true;
}

double elastic_force(const Stage& stage, const Tie& tie, double gap, double speed) {
  if (tie.role == Tie::Role::spring) return -tie.stiffness * gap - tie.damping * speed;
  const bool springy = tie.compression.phase == Phase::loading || tie.compression.phase == Phase::unloading;
  return springy ? force_curve(stage, tie, std::max(0.0, -gap - tie.compression.onset)) : 0;
}

double stored_energy(const Stage& stage, const Tie& tie, double gap) {
  return elastic_force(stage, tie, gap, 0) * (-gap - tie.compression.onset) / (is_hertz(stage, tie) ? 2.5 : 2);
}

} // namespace carom::detail
