// The events along an island's series: a force vanishes, friction or a box lets go or stops a slip, a contact slides
// off its feature, or a rope comes taut. Times are in the series' unit.
#pragma once

#include "dynamics/rigid/event_driven/active_constraints.hpp"
#include "dynamics/rigid/event_driven/force_scales.hpp"
#include "dynamics/rigid/event_driven/taylor_series.hpp"

namespace carom::detail {

class ContactEvents {
public:
  ContactEvents(WorldState& world, TaylorSeries& series, const ActiveConstraints& active,
                const ForceScales& force_scales)
      : world_(world), series_(series), active_(active), force_scales_(force_scales) {}

  /// Whether it pulls already, or its friction is past the limit.
  bool gives_way(const Constraint& constraint) const;
  /// The first time up to `until` at which the constraint no longer is what it was, or infinity.
  double first_change(Index index, double until);
  /// Shortens `until` to when a row that follows from the others no longer does, or the round-off of very unequal
  /// masses has opened one. True if a redundant joint or rope parts, as at a dead point.
  bool end_at_partings(double& until) const;

private:
  double excess_allowed(const Constraint& constraint, const Friction& friction) const;
  bool is_overloaded(const Constraint& constraint) const;
  double first_slip(Index index, Friction::Kind kind, double until);
  double first_halt(Index index, Friction::Kind kind, double until);
  double first_friction_change(Index index, double until);
  Series<double> watched_by(const Fence& fence, const RowSeries& track, double size) const;
  double first_box_change(Index index, double until) const;
  double first_parting(const ActiveConstraints::ActiveRow& active, double until, double play) const;

  WorldState& world_;
  TaylorSeries& series_;
  const ActiveConstraints& active_;
  const ForceScales& force_scales_;
  std::vector<Fence> fences_;
};

} // namespace carom::detail
