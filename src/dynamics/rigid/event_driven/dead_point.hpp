// A linkage at a dead point, such as a parallelogram that lies flat, can go on in two ways, and one of its rows
// follows from the others for an instant. Near it, round-off bends the series from the one way to the other. So
// a short step is taken without that row, and then bent to end on the way that is nearest.
#pragma once

#include "dynamics/rigid/event_driven/contact_events.hpp"
#include "dynamics/rigid/event_driven/series_solver.hpp"

namespace carom::detail {

class DeadPoint {
public:
  DeadPoint(WorldState& world, TaylorSeries& series, ActiveConstraints& active, SeriesSolver& solver,
            ContactEvents& events)
      : world_(world), series_(series), active_(active), solver_(solver), events_(events) {}

  /// Factors the island without the row of a joint that all but follows from the others. False if it has none.
  bool drop_weak_joint();
  /// Whether more rows count at the end of the bodies' paths than now.
  bool regains_rank();
  /// True if the bodies now have paths through a dead point. If not, they keep those that they had.
  bool pass(const Pace& pace, bool joint_parts);

private:
  bool leap(const Pace& pace, double least_pivot, double most_bend);
  /// Moves the bodies to the nearest place that keeps their constraints. False if it finds none.
  bool shift_to_nearest(std::vector<Twist>& shifts);
  /// The changes of velocity that then keep them. False if they are more than `most_bend` of the energy.
  bool kick_along(const std::vector<Twist>& shifts, double span, double most_bend, std::vector<Twist>& kicks);
  // These take one twist for each body.
  std::vector<Twist> changes() const;
  double speed_of(const ActiveConstraints::ActiveRow& active, const std::vector<Twist>& motions) const;
  double mass_product(const std::vector<Twist>& p, const std::vector<Twist>& q) const;

  WorldState& world_;
  TaylorSeries& series_;
  ActiveConstraints& active_;
  SeriesSolver& solver_;
  ContactEvents& events_;
};

} // namespace carom::detail
