// Finds which contacts last. The forces on those that barely move solve the same problem as a plastic
// impact does, with accelerations for speeds.
#pragma once

#include "dynamics/rigid/event_driven/force_scales.hpp"
#include "dynamics/rigid/event_driven/frictional_forces.hpp"
#include "dynamics/rigid/event_driven/taylor_series.hpp"
#include "solver/lcp/solver.hpp"

namespace carom::detail {

class ContactForces {
public:
  explicit ContactForces(WorldState& world) : world_(world), series_(world) {}

  /// Holds the contacts that carry a force, and stops what motion they have left, which is too little
  /// to lift them by the accuracy. False if no forces can keep the constraints. `rows` are the group's.
  bool settle(Group& group, const std::vector<JacobianRow>& rows);
  /// Only sets the forces of least norm, on the constraints that are active already.
  bool weigh(Group& group, const std::vector<JacobianRow>& rows);

  /// The speed that is only the series' error.
  double noise() const { return noise_; }
  /// The fastest that a constraint would close if nothing held it.
  double acceleration() const { return acceleration_; }
  /// Of the rebounds that `settle` stopped.
  std::uint64_t stopped() const { return stopped_; }
  double stopped_energy() const { return stopped_energy_; }

private:
  void start(Group& group, const std::vector<JacobianRow>& rows);
  void set_slipping_boxes(Group& group, const std::vector<JacobianRow>& rows);
  void add_row(const Constraint& constraint, const JacobianRow& row, double slack, bool equality);
  /// Adds the rows of the slips that are to end. Returns the fastest.
  double add_halted_slips(Index index);
  bool find_forces();
  bool activate_candidates();
  bool choose_active_constraints(Group& group, const std::vector<JacobianRow>& rows);
  bool drop_moving_contacts();
  bool stop_active_constraints();

  WorldState& world_;
  TaylorSeries series_;
  FrictionalForces frictional_forces_{world_, series_};
  Solver<double> solver_;
  Projection<double> problem_;
  Group* group_ = nullptr;
  const std::vector<JacobianRow>* rows_ = nullptr;
  std::vector<double> speeds_;
  /// How fast each gap's speed would grow without the rigid constraints.
  std::vector<double> openings_;
  std::vector<Index> candidates_;
  ForceScales force_scales_{world_};
  double noise_ = 0;
  double mass_ = 0;
  /// A force this great comes from constraints that are all but locked.
  double wedged_force_ = 0;
  double acceleration_ = 0;
  std::uint64_t stopped_ = 0;
  double stopped_energy_ = 0;
  /// The fastest motion that was last stopped.
  double jolt_ = 0;
};

} // namespace carom::detail
