#include "dynamics/rigid/soft.hpp"

namespace carom::detail {
namespace {

using Phase = Compression::Phase;

bool is_hertz(const Stage& stage, const Tie& tie) {
  return tie.role == Tie::Role::soft && stage.model->scene().options.law == Law::hertz;
}

/// Of the energy stored.
double returned_share(const Stage& stage, const Tie& tie) {
  return square(std::max(stage.model->restitution(tie.a, tie.b), least_soft_restitution));
}

/// Phases overlap by this much, so that each lasts a while. It also keeps Hertz's force off its branch point.
double phase_margin(Stage& stage, const Tie& tie) {
  const Margins margins = stage.margins(tie);
  const double give = tie.compression.peak - tie.compression.onset;
  return std::max(4 * margins.round_off, tie.compression.onset > 0 ? std::min(margins.sink, 1e-4 * give) : margins.sink);
}

} // namespace

void choose_phase(Stage& stage, Tie& tie, const Row& row) {
  Compression& state = tie.compression;
  const double returned = returned_share(stage, tie);
  const double overlap = -row.gap;
  const bool deepest = overlap >= state.peak;
  state.peak = std::max(state.peak, overlap);
  state.onset = state.peak * (1 - returned);
  tie.stiffness = stage.model->stiffness(tie.a, tie.b);
  if (overlap - state.onset < 1.5 * phase_margin(stage, tie) && !(deepest && overlap > 1.5 * stage.margins(tie).sink)) {
    state.phase = Phase::released;
  } else if (returned == 1 || (deepest && stage.speed(tie, row) <= 0)) {
    state.phase = Phase::loading;
    state.onset = 0;
  } else {
    state.phase = Phase::unloading;
    tie.stiffness /= is_hertz(stage, tie) ? returned * std::sqrt(returned) : returned;
  }
}

SoftLimits soft_limits(Stage& stage, const Tie& tie) {
  const Compression& state = tie.compression;
  const double margin = phase_margin(stage, tie);
  switch (state.phase) {
  case Phase::released: return {-2 * stage.margins(tie).touch, state.onset + 2 * std::max(margin, state.peak > 4 * stage.margins(tie).sink ? 0 : stage.margins(tie).sink)};
  case Phase::unloading: return {state.onset + margin, state.peak + margin};
  default: return {margin, infinity, returned_share(stage, tie) < 1};
  }
}

double elastic_force(const Stage& stage, const Tie& tie, double gap, double speed) {
  if (tie.role == Tie::Role::spring) return -tie.stiffness * gap - tie.damping * speed;
  const double squeeze = tie.compression.phase == Phase::released ? 0 : std::max(0.0, -gap - tie.compression.onset);
  return tie.stiffness * squeeze * (is_hertz(stage, tie) ? std::sqrt(squeeze) : 1);
}

double stored_energy(const Stage& stage, const Tie& tie, double gap) {
  return elastic_force(stage, tie, gap, 0) * (-gap - tie.compression.onset) / (is_hertz(stage, tie) ? 2.5 : 2);
}

} // namespace carom::detail
