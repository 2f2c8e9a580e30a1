// One step in time at the level of velocities, after Moreau and Jean, in the two halves of RATTLE.
//
// First come the impulses that leave nothing overlapping at the end of the step, found on the true shapes
// by Newton's method. Then, at that end, one Newton step of impact on all that is closed. The step is
// exact for free flight and for rest, and never adds energy.
#pragma once

#include "dynamics/rigid/crowd_contacts.hpp"
#include "solver/cold_solver.hpp"

namespace carom::detail {

class CrowdStep {
public:
  explicit CrowdStep(Stage& stage)
      : stage_(stage), contacts_(stage), solver_(stage.freedoms), cold_solver_(stage.freedoms) {}

  /// Steps an island from its plan's starts. It changes nothing but `outcome`, so a step can be tried, or
  /// taken part of the way to see where the bodies are. False if it found no way, or a body left its reach.
  bool take(const Island& island, double duration, CrowdOutcome& outcome);

  /// After a failure, the ties that were pressed hardest.
  std::vector<Tie> hardest_pressed() const;

private:
  struct Impulses {
    double normal = 0;
    std::array<Vector, 3> frictions{};

    static Impulses of(const Restraint& restraint) { return {restraint.impulse, restraint.friction_impulses}; }
  };

  template <class Visit> void for_each_restraint(Visit visit);
  void move_walls(bool forget);
  void kick(bool at_end);
  bool acts(const Restraint& restraint, Friction::Kind kind) const;
  void push(const Tie& tie, const Row& row, double impulse);
  bool place();
  double speed(const Tie& tie, const Row& row, const std::vector<Twist>& velocities) const;
  double follow_restraints(int tries);
  void push(const Restraint& restraint, const Impulses& impulses, double factor);
  void add_rows(const Restraint& restraint, double slack, const Impulses& impulses);
  /// From the answer, for the restraints in the order that they were added.
  Impulses take_impulses(const Restraint& restraint);
  Impulses second_guess(const Restraint& restraint) const;
  bool solve(double duration, int tries);
  void start_restraints();
  void pull_springs(bool at_end);
  bool find_positions();
  bool shove_apart();
  /// Of an impulse on the body.
  double share_felt(const Mover& mover) const { return shoving_ ? mover.mass / heaviest_ : 1; }
  double slow_speed() const;
  bool find_velocities(bool bounce);
  bool finish(CrowdOutcome& outcome);
  double energy(bool at_end);
  void shed_energy(double excess);
  void record(CrowdOutcome& outcome);

  Stage& stage_;
  const Island* island_ = nullptr;
  double duration_ = 0;
  CrowdContacts contacts_;
  /// Joints and ropes.
  std::vector<Restraint> links_;
  WarmSolver solver_;
  ColdSolver cold_solver_;
  double heaviest_ = 0;
  bool masses_far_apart_ = false;
  /// Every body acts as the heaviest, and there is no friction.
  bool shoving_ = false;
  BlockProblem problem_;
  Index next_row_ = 0;
  /// Of the last solve, and of the first half's, as multiples of what is allowed.
  double friction_error_ = 0;
  double first_friction_error_ = 0;

  // One entry a body.
  std::vector<Twist> first_velocities_;
  std::vector<Twist> velocities_;
  /// Those that took the bodies to where they are being tried.
  std::vector<Twist> tried_;
  std::vector<Travel> travels_;

  /// The restraints that are closed at the end of the step.
  struct Closed {
    Restraint* restraint = nullptr;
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
