// The velocities within a time step, and the solves that change them: constraints go in as rows, and impulses come
// back.
#pragma once

#include "dynamics/rigid/time_stepping/step_contacts.hpp"
#include "solver/stepping/cold_solver.hpp"

namespace carom::detail {

/// Of one constraint, in half a step.
struct Impulses {
  double normal = 0;
  std::array<Vector, 3> frictions{};

  static Impulses of(const StepConstraint& stepped) { return {stepped.impulse, stepped.friction_impulses}; }
};

class StepSolver {
public:
  StepSolver(WorldState& world, const StepContacts& contacts)
      : world_(world), contacts_(contacts), solver_(world.freedoms), cold_solver_(world.freedoms) {}

  /// One for each body of the island.
  std::vector<Twist> velocities;
  /// Every body acts as the heaviest, and no friction or box acts.
  bool shoving = false;

  /// `tolerance` is the overlap that the step may leave.
  void start(const Island& island, double tolerance, double duration);
  /// Of a box's impulse, in half a step.
  double bound(const Constraint& box) const { return shoving ? 0 : box.max_force * duration_ / 2; }

  void push(const Constraint& constraint, const JacobianRow& row, double impulse);
  void push(const StepConstraint& stepped, const Impulses& impulses, double factor);
  double speed(const Constraint& constraint, const JacobianRow& row, const std::vector<Twist>& twists) const;

  void clear_rows() { problem_.clear(); }
  /// `impulses` are in the velocities already, and are the warm start.
  void add_rows(const StepConstraint& stepped, double slack, const Impulses& impulses);
  bool solve(double duration, int tries);
  /// From the answer, for the constraints in the order that they were added.
  Impulses take_impulses(const StepConstraint& stepped);

  /// Of the last solve, as a multiple of what is allowed.
  double friction_error() const { return friction_error_; }
  double heaviest() const { return heaviest_; }
  bool has_masses_far_apart() const { return masses_far_apart_; }

private:
  bool acts(const StepConstraint& stepped, Friction::Kind kind) const;
  /// Of an impulse on the body.
  double share_felt(const BodySim& sim) const { return shoving ? sim.mass / heaviest_ : 1; }

  WorldState& world_;
  const StepContacts& contacts_;
  const Island* island_ = nullptr;
  WarmSolver solver_;
  ColdSolver cold_solver_;
  BlockProblem problem_;
  Index next_row_ = 0;
  double tolerance_ = 0;
  double duration_ = 0;
  double heaviest_ = 0;
  bool masses_far_apart_ = false;
  double friction_error_ = 0;
};

} // namespace carom::detail
