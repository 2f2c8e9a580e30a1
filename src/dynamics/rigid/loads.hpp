// Finds which contacts last. The forces on those that barely move solve the same problem as a plastic
// impact does, with accelerations for speeds.
#pragma once

#include "dynamics/rigid/burdens.hpp"
#include "dynamics/rigid/expansion.hpp"
#include "dynamics/rigid/rough_loads.hpp"
#include "solver/solver.hpp"

namespace carom::detail {

class Loads {
public:
  explicit Loads(Stage& stage) : stage_(stage), expansion_(stage) {}

  /// Holds the contacts that carry a force, and stops what motion they have left, which is too little
  /// to lift them by the accuracy. False if no forces can keep the ties. `rows` are the group's.
  bool settle(Group& group, const std::vector<Row>& rows);
  /// Only sets the forces of least norm, on the ties that are held already.
  bool weigh(Group& group, const std::vector<Row>& rows);

  /// The speed that is only the series' error.
  double noise() const { return noise_; }
  /// The fastest that a tie would close if nothing held it.
  double acceleration() const { return acceleration_; }
  /// Of the rebounds that `settle` stopped.
  std::uint64_t stopped() const { return stopped_; }
  double stopped_energy() const { return stopped_energy_; }

private:
  void start(Group& group, const std::vector<Row>& rows);
  void add_row(const Tie& tie, const Row& row, double slack, bool equality);
  /// Adds the rows of the slips that are to end. Returns the fastest.
  double add_halted_slips(Index index);
  bool find_forces();
  bool choose_held_ties(Group& group, const std::vector<Row>& rows);
  bool drop_moving_contacts();
  bool stop_held_ties();

  Stage& stage_;
  Expansion expansion_;
  RoughLoads rough_loads_{stage_, expansion_};
  Solver<double> solver_;
  Projection<double> problem_;
  Group* group_ = nullptr;
  const std::vector<Row>* rows_ = nullptr;
  std::vector<double> speeds_;
  /// How fast each gap's speed would grow without the rigid ties.
  std::vector<double> openings_;
  std::vector<Index> candidates_;
  Burdens burdens_{stage_};
  double noise_ = 0;
  double mass_ = 0;
  /// A force this great comes from ties that are all but locked.
  double wedged_force_ = 0;
  double acceleration_ = 0;
  std::uint64_t stopped_ = 0;
  double stopped_energy_ = 0;
  /// The fastest motion that was last stopped.
  double jolt_ = 0;
};

} // namespace carom::detail
