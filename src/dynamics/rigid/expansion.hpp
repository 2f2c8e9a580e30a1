// The motion of tied bodies as Taylor series in time.
//
// With rows J, the bodies obey M v' = f + Jᵀ force, and each held tie J v = 0. Term k + 1 of J needs
// only term k of v. So term by term these are linear systems with the one matrix J₀ M⁻¹ J₀ᵀ: a step of
// order 12 takes a single factorisation, and gives positions, gaps and forces at every time within it.
#pragma once

#include "dynamics/rigid/pace.hpp"

namespace carom::detail {

class Expansion {
public:
  struct Member {
    Index body = 0;
    /// Something that a tie depends on is carried round by it.
    bool turns = false;
    Series<Vector> position;
    Series<Vector> velocity;
    Series<Vector> spin;
    std::array<Series<Vector>, 3> axes;
    /// The term being summed.
    Twist push;
  };
  struct Track {
    /// Members.
    Index a = 0;
    Index b = 0;
    /// From a's point to b's.
    Series<Vector> offset;
    Series<Vector> normal;
    Series<Vector> arm_a;
    Series<Vector> arm_b;
    Series<Vector> torque_a;
    Series<Vector> torque_b;
    /// Of a span. For the other forms it is filled in only where needed.
    Series<double> measure;
    Series<double> force;
  };

  explicit Expansion(Stage& stage) : stage_(stage) {}

  /// Takes the bodies as they are now. The series are in time / `unit()`.
  void start(const std::vector<Index>& bodies, const std::vector<Tie>& ties, const Pace& pace);
  /// Finds term k + 1 of the velocities, as if the held ties' term k of force were zero. If `preloaded`,
  /// their first term is the force that they have now.
  void add_term(int k, bool preloaded);
  /// Adds to term k + 1 of the bodies' velocities, from scaled coordinates.
  void correct_term(int k, const std::vector<double>& change);
  /// Completes the positions after the last term of the velocities.
  void finish();

  /// Term k of a tie's speed, in two parts: all that the velocities' term k has no share in, and that share.
  double earlier_speed(Index tie, int k) const;
  double latest_speed(Index tie, int k) const;
  /// The size of what the first terms of that speed were summed from.
  double speed_terms(Index tie) const;

  Series<double> gap(Index index) const;
  /// Of a vector in a member's frame.
  Series<Vector> carried(Index member, const Vector& own) const;

  double unit() const { return unit_; }
  /// The bodies in their order, and then the fixed ones that they are tied to.
  std::span<const Member> members() const { return {members_.data(), member_count_}; }
  Track& track(Index tie) { return tracks_[tie]; }

private:
  Index add_member(Index body);
  Vector carried(const Member& member, const Vector& own, int k) const;
  void move(int k);
  void place(Index index, int k);
  void place_span(const Tie& tie, Track& track, int k);
  double spring_force(Index index, int k);

  Stage& stage_;
  const std::vector<Tie>* ties_ = nullptr;
  /// Never shrunk, because their series are long to clear.
  std::vector<Member> members_;
  std::vector<Track> tracks_;
  Index member_count_ = 0;
  Index body_count_ = 0;
  double unit_ = 1;
};

} // namespace carom::detail
