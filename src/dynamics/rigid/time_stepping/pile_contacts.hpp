// A pile's contacts and links as the rows of its solver, for one time step.
#pragma once

#include "dynamics/rigid/time_stepping/step_frame.hpp"
#include "solver/stepping/sweep_solver.hpp"

namespace carom::detail {

/// The solver finds what each body adds to the velocity that was predicted for it.
template <int Dimension> class PileContacts {
public:
  PileContacts(StepFrame& frame, const std::vector<Twist>& predicted) : frame_(frame), predicted_(predicted) {}

  /// For the first half of a step, with the frame's bodies where they are predicted to end.
  void start();
  /// Makes room for all the frame's pairs.
  void follow_frame();
  /// Gives the pair contacts for where its bodies are being tried, or brings those that it has up to date. With `warm`
  /// they start from its last forces. It may be called in `StepFrame::for_each_pair`.
  void add_manifold(Index index, const std::vector<StepPoint>& points, bool warm);
  /// Gives the solver the rows of the new contacts.
  void add_rows();
  /// Brings the links up to date likewise. Returns their worst miss, as a share of a size.
  double follow_links();
  /// For the second half, with the bodies at their ends and the velocities now predicted for then.
  void start_second_half();

  void add_velocity(Index slot, const Twist& change);
  /// The goal's speeds are in sizes a step, and its rebound is an energy.
  bool solve(SweepGoal goal) {
    goal.most_rebound *= square(slowness_) / mass_;
    return solver_.solve(goal);
  }
  /// What the body's velocity has beyond the predicted one.
  Twist change(Index slot) const;
  /// After the second half.
  void record(StepOutcome& outcome) const;

private:
  using Solver = SweepSolver<Dimension>;

  struct Contact {
    Index pair = 0;
    /// In the solver, and the next contact of its pair.
    Index place = no_index;
    Index next = no_index;
    /// In the first half.
    bool pressed = false;
    FrictionCoefficients friction{};
    /// Null unless it was closed in the last step.
    const CachedContact* cached = nullptr;
    /// Of its normal, when it was found.
    double slack = 0;
    StepPoint point;
    Vector tangent{};

    bool has_friction() const { return friction[Friction::sliding] > 0; }
    bool resists() const { return friction[Friction::rolling] > 0 || friction[Friction::spinning] > 0; }
    std::array<Vector, 3> axes() const { return {point.normal, tangent, cross(point.normal, tangent)}; }
  };
  /// The contacts of one lot of pairs, and how many of them have rows.
  struct Lot {
    std::vector<Contact> contacts;
    std::size_t solved = 0;
  };
  struct Link {
    /// Among the island's constraints, and in the solver.
    Index constraint = 0;
    Index place = 0;
    JacobianRow row;
  };

  Index solver_body(Index slot) const { return frame_.bodies[slot].fixed ? 0 : slot + 1; }
  Vector scaled(Index slot, const Vector& torque) const;
  SweepRow solver_row(Index a, Index b, const Vector& direction, const Vector& torque_a, const Vector& torque_b,
                      double slack) const;
  /// How far the body is being tried from its predicted end.
  Twist detour(Index slot) const { return frame_.bodies[slot].displacement - predicted_[slot] * frame_.duration; }
  /// Of what the last step left, the share that this one leaves too.
  double kept_share() const { return 1 - frame_.duration / frame_.island->plan.usual_duration; }
  /// The speed that the gap leaves free.
  double slack(double gap, double allowance) const;
  double slack(const StepPair& pair, const StepPoint& rows, double gap) const;
  double slack(const Constraint& constraint, const JacobianRow& rows, double gap) const;
  void add_contact(Index index, const StepPoint& point, const FrictionCoefficients& friction,
                   const CachedContact* cached);
  void set_rows(Contact& contact);
  void set_resistance(const Contact& contact);
  void start_second_half(Contact& contact);
  void set_slips(const Contact& contact, const Vector& velocity);
  void record(const Contact& contact, StepOutcome& outcome) const;

  StepFrame& frame_;
  const std::vector<Twist>& predicted_;
  Solver solver_;
  /// The solver's units, and the inverse of one.
  double mass_ = 0;
  double root_mass_ = 0;
  double speed_ = 0;
  double slowness_ = 0;
  /// For each body, the factor from a torque to the solver's, unless it has a tensor.
  std::vector<double> turn_scales_;
  std::vector<Apart<Lot>> lots_;
  /// By pair, within its lot.
  std::vector<Index> first_contacts_;
  std::vector<Link> links_;
};

extern template class PileContacts<2>;
extern template class PileContacts<3>;

} // namespace carom::detail
