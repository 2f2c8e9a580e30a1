// Each approaching contact takes the impulse that it would alone, q = -u / diag(W), and all in one cluster are
// scaled by the one factor that keeps the energy, k = -2 qᵀu / qᵀWq.
#pragma once

#include "impact/folding.hpp"
#include "laws/elastic_blend.hpp"

namespace carom::detail {

template <class Real> void symmetric(Impact<Real>& impact) {
  ImpactState<Real>& state = impact.state;
  Folding<Real> folding(state, impact.stepper.solver());
  std::vector<Real> diagonal(state.row_count(), Real(0));
  Entries<Real> alone;
  const auto step = [&](std::span<const Index> approaching) {
    alone.clear();
    for (const Index row : approaching) {
      if (diagonal[row] == Real(0)) {
        folding.answer({{row, Real(1)}});
        diagonal[row] = std::max(folding.response(), allowance<Real>(square(tolerance::lock)) * state.response(row));
      }
      alone.push_back({row, -state.speed(row) / diagonal[row]});
    }
    folding.answer(alone);
    Real closing(0);
    for (const auto& [row, impulse] : alone) closing -= impulse * state.speed(row);
    const Real response = folding.response();
    if (response > Real(0)) {
      folding.take(Real(2) * closing / response);
    } else {
      for (const Index row : approaching) state.ignore_speed(row);
    }
  };
  const std::vector<Index> clusters = clusters_of(state.problem());
  const auto by_cluster = [&](Index p, Index q) { return clusters[p] < clusters[q]; };
  std::vector<Index> sorted;
  blend_elastic_with_plastic(impact, [&](const std::vector<Index>& approaching) {
    sorted = approaching;
    if (!std::is_sorted(sorted.begin(), sorted.end(), by_cluster))
      std::stable_sort(sorted.begin(), sorted.end(), by_cluster);
    for (auto first = sorted.begin(); first != sorted.end();) {
      const auto end = std::upper_bound(first, sorted.end(), *first, by_cluster);
      step({&*first, static_cast<std::size_t>(end - first)});
      first = end;
    }
  });
}

} // namespace carom::detail
