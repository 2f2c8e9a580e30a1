// Everything in touch with one ball at one instant, taken through the scene's law.
#pragma once

#include "dynamics/balls/obstacles.hpp"
#include "dynamics/balls/vicinity.hpp"
#include "resolver/body_problem.hpp"
#include "resolver/resolver.hpp"

namespace carom::detail {

class Cluster {
public:
  struct Member {
    Index ball = 0;
    /// From the first member, without wrapping.
    Vector offset;
    Vector velocity;
  };
  struct Bond {
    Index member = 0;
    /// Another member, or `no_index` for an obstacle.
    Index other = no_index;
    /// The bodies are the scene's, and the point is not wrapped.
    ContactResult contact;
    /// From each ball's centre to the contact, summed.
    double span = 0;
    Vector obstacle_velocity;
    double other_radius = 0;
  };

  Cluster(const WorldModel& model, const Balls& balls, const Vicinity& vicinity, Obstacles& obstacles)
      : model_(model), balls_(balls), vicinity_(vicinity), obstacles_(obstacles) {}

  /// That have gone through the law. Each draws its own order.
  std::uint64_t impacts = 0;

  /// Gathers the cluster round `ball`. False if no contact in it approaches.
  bool gather(Index ball);

  /// Sets the members' velocities and the bonds' impulses. Throws Crush, whose rows are bonds.
  void resolve(std::vector<Note>& notes);

  const std::vector<Member>& members() const { return members_; }
  const std::vector<Bond>& bonds() const { return bonds_; }
  std::string bond_name(Index bond) const;

  std::uint64_t collisions() const { return collisions_; }
  double residual() const { return residual_; }
  /// No contact was left approaching faster than this.
  double leftover_speed() const { return leftover_speed_; }

private:
  static constexpr Index few_members = 8;

  /// Makes it one if it is not.
  Index member_for(Index ball, const Vector& offset);
  void add_neighbours(Index member);
  void add_bond(Bond bond, Index body, const Vector& normal, const Vector& other_velocity);
  /// Within the scene's `contact_time` of an earlier collision.
  bool is_elastic(const Bond& bond) const;
  double restitution_of(const Bond& bond) const;
  void resolve_single();
  void resolve_by_law(std::vector<Note>& notes);

  const WorldModel& model_;
  const Balls& balls_;
  const Vicinity& vicinity_;
  Obstacles& obstacles_;

  std::vector<Member> members_;
  std::vector<Bond> bonds_;
  /// By ball, for the members after the first few. Most gases never need it.
  std::vector<Index> member_of_;
  bool approaching_ = false;

  std::vector<RigidBody> bodies_;
  BodyProblem<double> builder_;
  Resolver<double> resolver_;
  std::uint64_t collisions_ = 0;
  double residual_ = 0;
  double leftover_speed_ = 0;
};

} // namespace carom::detail
