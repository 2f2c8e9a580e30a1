// What the symmetric and reflections laws share. Each repeats an elastic step on the approaching
// contacts; its result for e < 1 is e × elastic + (1 - e) × plastic.
#pragma once

#include "impact/impact.hpp"
#include "numeric/interruption.hpp"

#include <numeric>

namespace carom::detail {

template <class Real, class Step> void repeat_while_approaching(Impact<Real>& impact, Step step) {
  ImpactState<Real>& state = impact.state;
  std::vector<Index> approaching(state.row_count());
  std::iota(approaching.begin(), approaching.end(), 0);
  for (std::uint64_t steps = 0;; steps += approaching.size()) {
    for (const Index row : state.take_changed()) approaching.push_back(row);
    std::erase_if(approaching, [&](Index row) { return !state.approaches(row); });
    std::sort(approaching.begin(), approaching.end());
    approaching.erase(std::unique(approaching.begin(), approaching.end()), approaching.end());
    if (approaching.empty()) return;
    if (steps >= impact.options.step_limit || impact.is_spent()) {
      impact.finish_at_limit();
      return;
    }
    Interruptible::poll(static_cast<int>(approaching.size()));
    step(approaching);
  }
}

/// The contacts' restitutions, weighted by their impulses so far.
template <class Real> Real mean_restitution(ImpactState<Real>& state) {
  Real weighted(0);
  Real total(0);
  Real least(1);
  Real most(0);
  for (Index i = 0; i < state.row_count(); ++i) {
    if (state.held(i) || state.impulse[i] * state.response(i) <= state.floor(i)) continue;
    const Real& restitution = state.problem().restitution[i];
    weighted += restitution * state.impulse[i];
    total += state.impulse[i];
    least = std::min(least, restitution);
    most = std::max(most, restitution);
  }
  if (most <= least) return least;
  add_note(state.notes, "mean-restitution",
           "This law takes one restitution, so it used the contacts' mean, weighted by their elastic impulses.");
  return weighted / total;
}

template <class Real, class Step> void blend_elastic_with_plastic(Impact<Real>& impact, Step elastic_step) {
  ImpactState<Real>& state = impact.state;
  const std::vector<Real>& restitutions = state.problem().restitution;
  if (std::all_of(restitutions.begin(), restitutions.end(), [](const Real& e) { return e == Real(0); })) {
    impact.plastic_pass();
    return;
  }
  const std::vector<Real> start_velocity = state.velocity;
  const std::vector<Real> start_impulse = state.impulse;
  repeat_while_approaching(impact, elastic_step);
  const Real restitution = mean_restitution(state);
  if (restitution == Real(1)) return;

  const std::vector<Real> velocity = state.velocity;
  const std::vector<Real> impulse = state.impulse;
  const std::uint64_t collisions = state.collisions;
  const bool recording = std::exchange(state.trace.recording, false);
  state.jump_to(start_velocity, start_impulse);
  impact.plastic_pass();
  const auto blended = [&](std::vector<Real> elastic, const std::vector<Real>& plastic) {
    for (std::size_t i = 0; i < elastic.size(); ++i) elastic[i] = plastic[i] + restitution * (elastic[i] - plastic[i]);
    return elastic;
  };
  const std::vector<Real> final_velocity = blended(velocity, state.velocity);
  const std::vector<Real> final_impulse = blended(impulse, state.impulse);
  // The trace shows the elastic steps, and then one from their end to the blend.
  state.jump_to(velocity, impulse);
  state.trace.recording = recording;
  state.jump_to(final_velocity, final_impulse);
  state.collisions = collisions;
}

} // namespace carom::detail
