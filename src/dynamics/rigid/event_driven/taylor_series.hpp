// The motion of constrained bodies as Taylor series in time.
//
// With rows J, the bodies obey M v' = f + Jᵀ force, and each active constraint J v = 0. Term k + 1 of J needs
// only term k of v. So term by term these are linear systems with the one matrix J₀ M⁻¹ J₀ᵀ: a step of
// order 12 takes a single factorisation, and gives positions, gaps and forces at every time within it.
#pragma once

#include "collision/manifold/rim_series.hpp"
#include "dynamics/rigid/event_driven/soft_contact_series.hpp"
#include "dynamics/rigid/islands/pace.hpp"

namespace carom::detail {

class TaylorSeries {
public:
  /// What only a line or a cross has: the lines' directions, and how far along them the constraint acts.
  struct Lines {
    Series<Vector> direction_a;
    Series<Vector> direction_b;
    Series<double> foot_a;
    Series<double> foot_b;
    /// From a's point to b's, for a line.
    Series<Vector> between;
    Series<double> sine;
  };

  explicit TaylorSeries(WorldState& world) : world_(world) {}

  /// Takes the bodies as they are now. The series are in time / `unit()`.
  void start(const std::vector<Index>& bodies, const std::vector<Constraint>& constraints, const Pace& pace);
  /// Finds term k + 1 of the velocities, as if the active constraints' term k of force were zero. If `preloaded`,
  /// their first term is the force that they have now.
  void add_term(int k, bool preloaded);
  /// Adds to term k + 1 of the bodies' velocities, from scaled coordinates.
  void correct_term(int k, const std::vector<double>& change);
  /// After the first term: whether the forces stay as they are, as on balls among planes. The positions are then
  /// of order 2.
  bool is_steady();
  /// Completes the positions, up to this order, after the last term of the velocities.
  void finish(int order);

  /// Term k of a constraint's speed, in two parts: all that the velocities' term k has no share in, and that share.
  double earlier_speed(Index constraint, int k) const;
  double latest_speed(Index constraint, int k) const;
  /// The size of what the first terms of that speed were summed from.
  double speed_terms(Index constraint) const;

  /// Finds term k of the motion that a kind of friction opposes, from the velocities' term k as it now is.
  const Vector& slip_term(Index constraint, Friction::Kind kind, int k);
  /// Adds to term k of an active constraint's force, and of the friction that slides under it. The velocities stay.
  void add_force(Index constraint, int k, double force);
  /// The same for friction that sticks.
  void add_friction(Index constraint, Friction::Kind kind, int k, const Vector& force);
  const FrictionSeries::Drag& drag(Index constraint, Friction::Kind kind) const {
    return friction_tracks_[tracks_[constraint].friction_track].drag(kind);
  }

  const SoftContactSeries& soft(Index constraint) const { return soft_tracks_[tracks_[constraint].soft_track]; }
  /// Null if it has no friction.
  const FrictionSeries* friction(Index constraint) const {
    return tracks_[constraint].friction_track == no_index ? nullptr
                                                          : &friction_tracks_[tracks_[constraint].friction_track];
  }
  /// Gives a constraint the first term of its force, and a soft contact that of its friction too.
  void take_force(Index index, Constraint& constraint) const;
  /// One for each constraint in a soft scene, and else none.
  void give_compressions(std::vector<CompressionPath>& compressions) const;

  Series<double> gap(Index index) const;
  /// By how much its speed is above its target, which only a box has.
  Series<double> slip(Index index) const;
  /// Of a vector in a member's frame.
  Series<Vector> carried(Index member, const Vector& own) const;

  double unit() const { return unit_; }
  /// The bodies in their order, and then the fixed ones that they touch or are joined to.
  std::span<const BodySeries> members() const { return {members_.data(), member_count_}; }
  RowSeries& track(Index constraint) { return tracks_[constraint]; }

private:
  Index add_member(Index body);
  Vector carried(const BodySeries& member, const Vector& own, int k) const;
  void lay_tracks(const std::vector<Constraint>& constraints);
  void accelerate(int k);
  void move(int k);
  void place(Index index, int k);
  void place_span(const Constraint& constraint, RowSeries& track, int k);
  double spring_force(Index index, int k);
  void place_on_line(const Constraint& constraint, RowSeries& track, int k);
  void place_crossing(const Constraint& constraint, RowSeries& track, int k);
  void place_on_rim(const Constraint& constraint, RowSeries& track, int k);
  void tumble(BodySeries& member, const Vector& impulse, int k) const;

  FrictionSeries::Contact contact_of(Index constraint) const;

  WorldState& world_;
  const std::vector<Constraint>* constraints_ = nullptr;
  /// Never shrunk, because their series are long to clear.
  std::vector<BodySeries> members_;
  std::vector<RowSeries> tracks_;
  std::vector<Lines> lines_;
  std::vector<RimSeries> rim_tracks_;
  std::vector<FrictionSeries> friction_tracks_;
  std::vector<SoftContactSeries> soft_tracks_;
  Index member_count_ = 0;
  Index body_count_ = 0;
  double unit_ = 1;
};

} // namespace carom::detail
