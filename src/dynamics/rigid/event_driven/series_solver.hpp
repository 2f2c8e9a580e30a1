// Solves for the forces of an island's active constraints, one term of the Taylor series after another.
#pragma once

#include "dynamics/rigid/event_driven/active_constraints.hpp"
#include "dynamics/rigid/event_driven/taylor_series.hpp"

namespace carom::detail {

class SeriesSolver {
public:
  SeriesSolver(WorldState& world, TaylorSeries& series, ActiveConstraints& active)
      : world_(world), series_(series), active_(active) {}

  /// After the series' first term. False if a slip has become too slow to have a heading.
  bool take_headings();
  /// Finds term k of the forces, which keeps term k + 1 of the active rows' speeds at zero.
  void constrain_term(int k);
  /// Gives the constraints the first terms of their forces.
  void take_forces();
  /// Finds all terms but the first, and returns how far they can be trusted.
  double finish_series();
  /// The bodies follow the series from now.
  void give_paths(double duration);

private:
  double measure_term(int k);
  double longest_steady_step() const;
  double longest_step() const;

  WorldState& world_;
  TaylorSeries& series_;
  ActiveConstraints& active_;
  std::vector<double> earlier_;
};

} // namespace carom::detail
