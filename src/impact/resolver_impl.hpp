// The body of Resolver, and with it every law. Include it once for each number type.
#pragma once

#include "impact/laws/bilateral.hpp"
#include "impact/laws/cascade.hpp"
#include "impact/laws/simultaneous.hpp"
#include "impact/resolver.hpp"

namespace carom::detail {

template <class Real> void Resolver<Real>::resolve(const Problem<Real>& problem, const ImpactOptions& options) {
  ImpactState<Real>& state = impact_.state;
  impact_.options = options;
  state.start(problem);
  impact_.reach.start(state);
  impact_.stepper.start(state);
  if (locks_.find(problem, state.columns(), impact_.stepper.solver(), state.locked)) {
    add_note(state.notes, "locked", "Some contacts cannot open whatever the bodies do, and were treated as joints.");
  }
  stop_held_rows();

  switch (options.law) {
  case Law::cascade: cascade(impact_); break;
  case Law::simultaneous: simultaneous(impact_); break;
  case Law::bilateral: bilateral(impact_); break;
  }
  if (residual() > tolerance::noted_residual) {
    add_note(state.notes, "residual",
             "Contacts that nearly depend on each other left a small violation; see the residual.");
  }
}

template <class Real> void Resolver<Real>::stop_held_rows() {
  ImpactState<Real>& state = impact_.state;
  impact_.gather([&](Index row) { return state.held(row) && state.moves(row); }, [](Index) { return false; });
  for (std::size_t g = 0; g < impact_.reach.group_count(); ++g) {
    const std::span<const Index> rows = impact_.reach.group(g);
    const double cost = impact_.stepper.plastic_step(rows);
    if (std::any_of(rows.begin(), rows.end(), [&](Index row) { return state.locked[row]; })) {
      add_note(state.notes, "locked", "", 0, cost);
    } else {
      add_note(state.notes, "joint", "The starting velocities pulled a joint apart; that motion was removed.", 1, cost);
    }
  }
}

template <class Real> void Resolver<Real>::stop_remaining_approach() {
  if (!impact_.gather_approaching()) return;
  add_note(impact_.state.notes, "plastic-pass", "The law left contacts approaching, and a plastic pass stopped them.",
           1, impact_.plastic_pass());
}

template <class Real> double Resolver<Real>::residual() const {
  const double fastest = impact_.state.fastest_approach();
  return fastest > 0 ? impact_.state.worst_violation / fastest : 0;
}

template <class Real> std::vector<Index> Resolver<Real>::pulling() const {
  const ImpactState<Real>& state = impact_.state;
  std::vector<Index> rows;
  for (Index i = 0; i < state.row_count(); ++i) {
    if (!state.held(i) && -state.impulse[i] * state.response(i) > Real(8) * state.floor(i)) rows.push_back(i);
  }
  return rows;
}

} // namespace carom::detail
