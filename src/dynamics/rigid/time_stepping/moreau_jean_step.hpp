// One step in time at the level of velocities, after Moreau and Jean, in the two halves of RATTLE.
//
// After the real blows come the impulses that leave nothing overlapping at the end of the step, found on the true
// shapes by Newton's method. Then, at that end, one Newton step of impact on all that is closed. The step is exact for
// free flight and for rest. Its solver is direct, so it suits a small island, and any ratio of masses.
#pragma once

#include "dynamics/rigid/time_stepping/conservation.hpp"
#include "dynamics/rigid/time_stepping/step_blows.hpp"
#include "dynamics/rigid/time_stepping/step_solver.hpp"

namespace carom::detail {

class MoreauJeanStep {
public:
  explicit MoreauJeanStep(WorldState& world) : world_(world), contacts_(world), solver_(world, contacts_) {}

  /// Steps an island from its plan's starts. It changes nothing but `outcome`, so a step can be tried, or
  /// taken part of the way to see where the bodies are. False if it found no way, or a body left its reach.
  bool take(const Island& island, double duration, StepOutcome& outcome);

  /// After a failure, the constraints that were pressed hardest.
  std::vector<Constraint> hardest_pressed() const;

private:
  template <class Visit> void for_each_constraint(Visit visit);
  void move_walls(bool forget);
  void kick(bool at_end);
  void launch();
  void pull_links_at_start();
  bool place();
  JacobianRow row_at_start(const Constraint& constraint) const;
  double follow_box(StepConstraint& box) const;
  double follow_constraints(int tries);
  Impulses second_guess(const StepConstraint& stepped) const;
  void start_constraints();
  void pull_springs(bool at_end);
  bool find_positions();
  bool shove_apart();
  double slow_speed() const;
  bool find_velocities(bool bounce);
  bool finish(StepOutcome& outcome);
  void record(StepOutcome& outcome);
  Conservation::Energy conclude(StepOutcome& outcome);

  WorldState& world_;
  const Island* island_ = nullptr;
  double duration_ = 0;
  StepFrame frame_{world_};
  StepBlows blows_{frame_};
  /// With only the blows.
  StepOutcome struck_;
  StepContacts contacts_;
  /// Joints, motors and ropes.
  std::vector<StepConstraint> links_;
  StepSolver solver_;
  /// Of the first half, as a multiple of what is allowed.
  double first_friction_error_ = 0;

  // One entry a body.
  /// With all the blows.
  std::vector<Twist> first_velocities_;
  /// What turns a tumbling body so that its angular momentum is kept.
  std::vector<Vector> trims_;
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
  /// The overlap where the bodies are being tried, as a share of a size.
  double deepest_ = 0;
  double acceleration_ = 0;
};

} // namespace carom::detail
