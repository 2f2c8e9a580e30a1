// What the symmetric and reflections laws share. Each repeats an elastic step on the approaching
// contacts; its result for e < 1 is e × elastic + (1 - e) × plastic.
#pragma once

#include "impact/impact.hpp"
#include "numeric/interruption.hpp"
#include "numeric/sort_uniquely.hpp"

#include <numeric>

namespace carom::detail {

template <class Real, class Step> void repeat_while_approaching(Impact<Real>& impact, Step step) {
  ImpactState<Real>& state = impact.state;
  std::vector<Index> approaching(state.row_count());
  std::iota(approaching.begin(), approaching.end(), 0);
  for (std::uint64_t steps = 0;; steps += approaching.size()) {
    for (const Index row : state.take_changed()) approaching.push_back(row);
    std::erase_if(approaching, [&](Index row) { return !state.approaches(row); });
    sort_uniquely(approaching);
    if (approaching.empty()) return;
    if (steps >= impact.options.step_limit || impact.is_spent()) {
      impact.finish_at_limit();
      return;
    }
    Interruptible::poll(static_cast<int>(approaching.size()));
    step(approaching);
  }
}

/// Bodies that are not in touch must not feel each other, so what a law shares out is shared within one of these.
template <class Real> std::vector<Index> clusters_of(const Problem<Real>& problem) {
  RowsByBody rows;
  rows.assign(problem);
  return rows.clusters();
}

/// For each row, its cluster's restitutions, weighted by their impulses so far.
template <class Real> std::vector<Real> mean_restitutions(ImpactState<Real>& state) {
  struct Mean {
    Real weighted{0};
    Real total{0};
    Real least{1};
    Real most{0};
  };
  const std::vector<Index> clusters = clusters_of(state.problem());
  std::vector<Mean> means(state.row_count());
  for (Index i = 0; i < state.row_count(); ++i) {
    if (state.held(i) || state.impulse[i] * state.response(i) <= state.floor(i)) continue;
    const Real& restitution = state.restitution[i];
    Mean& mean = means[clusters[i]];
    mean.weighted += restitution * state.impulse[i];
    mean.total += state.impulse[i];
    mean.least = std::min(mean.least, restitution);
    mean.most = std::max(mean.most, restitution);
  }
  if (std::any_of(means.begin(), means.end(), [](const Mean& mean) { return mean.least < mean.most; })) {
    add_note(state.notes, "mean-restitution",
             "This law takes one restitution, so it used the contacts' mean, weighted by their elastic impulses.");
  }
  std::vector<Real> restitutions;
  restitutions.reserve(clusters.size());
  for (const Index cluster : clusters) {
    const Mean& mean = means[cluster];
    restitutions.push_back(mean.most <= mean.least ? mean.least : Real(mean.weighted / mean.total));
  }
  return restitutions;
}

template <class Real, class Step> void blend_elastic_with_plastic(Impact<Real>& impact, Step elastic_step) {
  ImpactState<Real>& state = impact.state;
  const std::vector<Real>& restitutions = state.restitution;
  if (std::all_of(restitutions.begin(), restitutions.end(), [](const Real& e) { return e == Real(0); })) {
    impact.plastic_pass();
    return;
  }
  const std::vector<Real> start_velocity = state.velocity;
  const std::vector<Real> start_impulse = state.impulse;
  repeat_while_approaching(impact, elastic_step);
  const auto is_elastic = [](const Real& e) { return e == Real(1); };
  if (std::all_of(restitutions.begin(), restitutions.end(), is_elastic)) return;
  const std::vector<Real> means = mean_restitutions(state);
  if (std::all_of(means.begin(), means.end(), is_elastic)) return;

  const std::vector<Real> velocity = state.velocity;
  const std::vector<Real> impulse = state.impulse;
  const std::uint64_t collisions = state.collisions;
  const bool recording = std::exchange(state.trace.recording, false);
  state.jump_to(start_velocity, start_impulse);
  impact.plastic_pass();
  std::vector<Real> final_velocity = velocity;
  std::vector<Real> final_impulse = impulse;
  for (Index i = 0; i < state.row_count(); ++i) {
    if (is_elastic(means[i])) continue;
    const auto blended = [&](const Real& elastic, const Real& plastic) -> Real {
      return plastic + means[i] * (elastic - plastic);
    };
    final_impulse[i] = blended(impulse[i], state.impulse[i]);
    for (const auto& entry : state.problem().rows[i])
      final_velocity[entry.column] = blended(velocity[entry.column], state.velocity[entry.column]);
  }
  // The trace shows the elastic steps, and then one from their end to the blend.
  state.jump_to(velocity, impulse);
  state.trace.recording = recording;
  state.jump_to(final_velocity, final_impulse);
  state.collisions = collisions;
}

} // namespace carom::detail
