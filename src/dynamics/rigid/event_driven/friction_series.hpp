// A contact's friction as Taylor series. Friction that sticks is one or two more active rows; friction that slides is
// a share of the contact's force, against its heading.
#pragma once

#include "dynamics/rigid/event_driven/row_series.hpp"
#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

class FrictionSeries {
public:
  /// A vector, and its part in the directions of a kind of friction.
  struct Projected {
    Series<Vector> whole;
    Series<double> along_normal;
    Series<Vector> part;
  };

  struct Drag {
    /// Of b against a.
    Projected motion;
    /// The force where it sticks, or the heading where it creeps.
    Projected source;
    Series<double> norm;
    Series<Vector> heading;
    Series<Vector> force;
  };

  /// The series that it follows from.
  struct Contact {
    const Constraint& constraint;
    const RowSeries& track;
    const BodySeries& a;
    const BodySeries& b;
  };

  void start(const WorldState& world, const Contact& contact);
  /// Finds term k of the levers, after that of the row.
  void place(const Contact& contact, int k);
  /// Finds term k of the motion that a kind of friction opposes, from the velocities' term k as it now is.
  const Vector& slip_term(const Contact& contact, Friction::Kind kind, int k);
  /// Finds term k of the friction, and adds it to the pushes on the two bodies.
  void push(const Contact& contact, int k, bool preloaded, Twist& a, Twist& b);
  /// Adds term k of such a force on b to those pushes.
  void exert(const Constraint& constraint, Friction::Kind kind, const Series<Vector>& force, int k, Twist& a,
             Twist& b) const;
  /// Follows a change in term k of the normal force, where it slides.
  void add_normal_force(const Constraint& constraint, int k, double force);
  /// Changes term k of friction that sticks.
  void add_friction(const RowSeries& track, Friction::Kind kind, int k, const Vector& force);
  void finish(int order);

  const Drag& drag(Friction::Kind kind) const { return drags_[kind]; }

private:
  void project(const RowSeries& track, Friction::Kind kind, Projected& projected, int k) const;
  void find_drag(const Contact& contact, Friction::Kind kind, int k, bool preloaded);

  Series<Vector> lever_a_;
  Series<Vector> lever_b_;
  /// The last terms that are not zero, or -1 for a lever that does not matter.
  int last_normal_ = 0;
  int last_a_ = 0;
  int last_b_ = 0;
  double radius_b_ = 0;
  /// Their surface velocities, each in its own frame.
  Vector belt_a_;
  Vector belt_b_;
  std::array<Drag, 3> drags_;
};

} // namespace carom::detail
