// The shortcut that ends a long cascade in a large cluster.
//
// No step that adds no energy takes the velocities further, in the metric of energy, from any at which nothing
// approaches. A plastic step on the whole cluster leads to such velocities, so however the cascade would have ended,
// the energy of the difference is at most what that step costs. It is taken once its cost is a small share of the loss.
#pragma once

#include "impact/impact.hpp"

namespace carom::detail {

class PlasticTail {
public:
  explicit PlasticTail(Impact<double>& impact);

  /// Counts a step that the cascade takes at time `now`.
  void count(std::span<const Index> rows, double now);

  /// Ends the clusters that are due by `time`, where that is cheap enough. False if none was due.
  bool try_before(double time) { return time >= next_due_ && try_due(time); }

private:
  /// All the rows that reach each other. Each is judged alone, so that what is far is not felt.
  struct Cluster {
    std::vector<Index> rows;
    double fastest_approach = 0;
    double work = 0;
    /// The work after which a plastic step is worth planning.
    double budget = infinity;
    double due = infinity;
  };

  Cluster& cluster_of(Index row);
  double starting_speed(Index row) const;
  bool may_end_early(const Cluster& cluster) const;
  double first_budget(const Cluster& cluster);
  std::size_t width(const Cluster& cluster);
  double energy_lost(const Cluster& cluster) const;
  std::optional<double> try_step(const Cluster& cluster);
  bool try_due(double time);

  Impact<double>& impact_;
  const ImpactState<double>& state_;
  /// Until the whole impact has done enough work, clusters are not looked for, and it is booked by row.
  double early_work_ = 0;
  std::vector<double> early_work_of_;
  std::vector<Cluster> clusters_;
  std::vector<Index> cluster_index_;
  double next_due_ = infinity;
  Reach<double> reach_;
  RowsByBody sharing_;
  Flags in_front_;
};

} // namespace carom::detail
