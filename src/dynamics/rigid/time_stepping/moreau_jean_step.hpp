// One step in time at the level of velocities, after Moreau and Jean, in the two halves of RATTLE.
//
// First come the impulses that leave nothing overlapping at the end of the step, found on the true shapes
// by Newton's method. Then, at that end, one Newton step of impact on all that is closed. The step is
// exact for free flight and for rest, and never adds energy.
#pragma once

#include "dynamics/rigid/time_stepping/step_solver.hpp"

namespace carom::detail {

class MoreauJeanStep {
public:
  explicit MoreauJeanStep(WorldState& world) : world_(world), contacts_(world), solver_(world, contacts_) {}

  /// Steps an island from its plan's starts. It changes nothing but `outcome`, so a step can be tried, or
  /// taken part of the way to see where the bodies are. False if it found no way, or a body left its reach.
  bool take(const Island& island, double duration, StepOutcome& outcome);

  /// Takes the step of its plan only up to now.
  void take_until_now(const Island& island, StepOutcome& outcome);

  /// After a failure, the constraints that were pressed hardest.
  std::vector<Constraint> hardest_pressed() const;

private:
  template <class Visit> void for_each_constraint(Visit visit);
  void move_walls(bool forget);
  void kick(bool at_end);
  bool place();
  double follow_constraints(int tries);
  Impulses second_guess(const StepConstraint& stepped) const;
  void start_constraints();
  void pull_springs(bool at_end);
  bool find_positions();
  bool shove_apart();
  double slow_speed() const;
  bool find_velocities(bool bounce);
  bool finish(StepOutcome& outcome);
  double energy(bool at_end);
  void record(StepOutcome& outcome);

  WorldState& world_;
  const Island* island_ = nullptr;
  double duration_ = 0;
  StepContacts contacts_;
  /// Joints and ropes.
  std::vector<StepConstraint> links_;
  StepSolver solver_;
  /// Of the first half, as a multiple of what is allowed.
  double first_friction_error_ = 0;

  // One entry a body.
  std::vector<Twist> first_velocities_;
  /// Those that took the bodies to where they are being tried.
  std::vector<Twist> tried_;
  std::vector<Travel> travels_;

  /// The constraints that are closed at the end of the step.
  struct Closed {
    StepConstraint* stepped = nullptr;
    double before = 0;
    bool struck = false;
    Impulses second;
  };
  std::vector<Closed> closed_;
  double tolerance_ = 0;
  double acceleration_ = 0;
  bool driven_ = false;
};

} // namespace carom::detail
