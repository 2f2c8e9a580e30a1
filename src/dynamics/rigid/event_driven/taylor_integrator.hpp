// An island's motion between events: one step along its series, up to the first time that a force
// vanishes, a contact slides off its feature, or a rope comes taut.
#pragma once

#include "dynamics/rigid/event_driven/active_constraints.hpp"
#include "dynamics/rigid/event_driven/force_scales.hpp"
#include "dynamics/rigid/event_driven/taylor_series.hpp"

namespace carom::detail {

class TaylorIntegrator {
public:
  enum class Ending : std::uint8_t {
    /// The series runs out, or never does.
    step,
    /// The island's constraints must be found afresh.
    change,
    /// The constraints are too near to contradiction for a series. The bodies have no new paths.
    failure,
  };

  explicit TaylorIntegrator(WorldState& world) : world_(world), series_(world) {}

  /// Takes the drift out of the island's constraints, and gives its bodies paths from now.
  Ending plan(Island& island);

private:
  /// From the last solve of the active rows.
  Twist change_of(Index slot) const;
  bool is_small_shift() const;
  /// The gap that a redundant row of a joint may have, or zero if there is no such row.
  double joint_play() const;
  bool remove_drift();
  bool stop_drift();

  double measure_term(int k);
  void constrain_term(int k);
  bool is_at_rest(const Pace& pace);
  double longest_steady_step() const;
  double longest_step() const;
  /// Finds all terms but the first, and returns how far they can be trusted.
  double finish_series();
  /// The first time up to `until` at which the constraint no longer is what it was, or infinity.
  double first_change(Index index, double until);
  double first_soft_change(Index index, double until) const;
  void give_paths(int degree, double duration);
  /// When a row that follows from the others no longer does, or the round-off of very unequal masses has opened it.
  double first_parting(const ActiveConstraints::ActiveRow& active, double until, double play) const;
  /// Shortens `until` to the first of those. True if a redundant joint or rope parts, as at a dead point.
  bool end_at_partings(double& until) const;

  // In glide_friction.cpp
  void spare_full_friction();
  /// False if a slip has become too slow to have a heading.
  bool take_headings();
  void take_forces();
  double excess_allowed(const Constraint& constraint, const Friction& friction) const;
  bool is_overloaded(const Constraint& constraint) const;
  double first_slip(Index index, Friction::Kind kind, double until);
  double first_halt(Index index, Friction::Kind kind, double until);
  double first_friction_change(Index index, double until);

  // In glide_dead_point.cpp
  bool remove_drift_without_weak_joint();
  /// Whether more rows count at the end of the bodies' paths than now.
  bool regains_rank();
  /// True if the bodies now have paths through a dead point. If not, they keep those that they had.
  bool pass_dead_point(const Pace& pace, bool joint_parts);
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
  Island* island_ = nullptr;
  TaylorSeries series_;
  ActiveConstraints active_{world_};
  std::vector<double> earlier_;
  std::vector<Twist> drifting_;
  /// A slower motion is rest.
  double still_speed_ = 0;
  std::vector<Fence> fences_;
  ForceScales force_scales_{world_};
};

} // namespace carom::detail
