// All that the rigid engine knows, as plain data that can be copied. The workers in this folder read
// and change it, and keep nothing of their own between calls.
#pragma once

#include "collision/broad_phase/dynamic_tree.hpp"
#include "dynamics/rigid/state/body_sim.hpp"
#include "dynamics/rigid/state/collider.hpp"
#include "dynamics/rigid/state/event_queue.hpp"
#include "dynamics/rigid/state/island.hpp"
#include "dynamics/rigid/state/precision.hpp"
#include "scene/model.hpp"
#include "solver/linear/sparse_rows.hpp"
#include "solver/stepping/warm_solver.hpp"

#include <set>

namespace carom::detail {

/// Work counts the rows in a body's impacts. Time pays off this many, and one for each row, in the
/// span of one time step. Past the most, stepping is far cheaper than following each event.
inline constexpr double work_decay = 20;
inline constexpr double most_work = 1000;
/// Work counts for less among elastic bodies, whose energy a stepping island would lose. It counts for next to
/// nothing where their impacts are no chatter, since many quick ones may be the very point of a scene.
inline constexpr double elastic_work = 0.01;
inline constexpr double lively_work = 1e-5;
/// For each row in each iteration of an impact with friction, which takes very many among wedged bodies.
inline constexpr double friction_work_share = 0.02;

struct WorldState {
  explicit WorldState(const Model<double>& scene_model);

  const Model<double>* model;
  int dimension;
  /// Three in 2D and six in 3D.
  Index freedoms;
  Precision precision;
  bool soft;
  Instant now;

  /// The model's bodies, and last the ground.
  std::vector<BodySim> bodies;
  std::vector<Collider> colliders;
  std::vector<Index> planes;
  std::vector<Constraint> links;
  /// Bodies that a joint keeps from colliding.
  std::set<std::pair<Index, Index>> joined;
  DynamicTree tree;
  std::vector<ContactPair> pairs;
  std::vector<Index> free_pairs;
  std::vector<Island> islands;
  EventQueue events;
  /// That have gone through the law.
  std::uint64_t impacts = 0;

  Index ground_index() const { return static_cast<Index>(bodies.size() - 1); }
  /// As a scene or a result has it.
  std::size_t public_index(Index body) const { return body == ground_index() ? ground : body; }

  /// At `now`.
  Motion& motion(Index body) {
    BodySim& sim = bodies[body];
    if (sim.motion_time != now) follow_path(sim);
    return sim.motion;
  }
  void displace(Index body, const Vector& shift, const Vector& turn);
  void set_motion(Index body, const Motion& motion);
  /// The next `motion` comes from the path again.
  void forget_motion(Index body) { bodies[body].motion_time = never; }
  const Convex& placed(Index collider);
  ConvexPair placed(const ContactPair& pair) { return {placed(pair.a), placed(pair.b), pair.shift}; }
  /// The collider that is a plane and does not turn, or `no_index`.
  Index steady_plane(const ContactPair& pair) const;
  /// Between the balls round its colliders, or one of them and such a plane.
  double bounding_gap(const ContactPair& pair);
  /// Calls `visit(pair, the other body)`. It must not add or remove pairs.
  template <class Visit> void for_each_pair(Index body, Visit visit) const {
    for (Index collider = bodies[body].first_collider; collider < bodies[body].end_collider; ++collider) {
      for (const Index pair : colliders[collider].pairs)
        visit(pair, colliders[pairs[pair].a == collider ? pairs[pair].b : pairs[pair].a].body);
    }
  }

  JacobianRow row(const Constraint& constraint) {
    return JacobianRow::of(constraint, motion(constraint.a), motion(constraint.b));
  }
  double speed(const Constraint& constraint, const JacobianRow& row) {
    return row.speed(motion(constraint.a), motion(constraint.b));
  }
  Margins margins(Index a, Index b, double size);
  Margins margins(const Constraint& constraint) { return margins(constraint.a, constraint.b, constraint.size); }
  Margins margins(const ContactPair& pair) {
    return margins(colliders[pair.a].body, colliders[pair.b].body, pair.size);
  }
  double restitution(const Constraint& constraint) const {
    return model->restitution(public_index(constraint.a), public_index(constraint.b));
  }
  /// Whether it can take an impulse now: it is rigid, and no slack rope.
  bool is_engaged(const Constraint& constraint, const JacobianRow& row) {
    return constraint.is_rigid() && (constraint.role != Constraint::Role::rope || row.gap <= margins(constraint).touch);
  }

  /// From gravity and from outside.
  Twist free_acceleration(const BodySim& sim) const;
  /// Gives the body an endless free flight from its present motion.
  void let_fly(Index body);

  /// From each centre to where a contact's surfaces meet.
  std::array<Vector, 2> levers(const Constraint& constraint, const JacobianRow& row, const Motion& a,
                               const Motion& b) const;
  std::array<Vector, 2> levers(const Constraint& constraint, const JacobianRow& row) {
    return levers(constraint, row, motion(constraint.a), motion(constraint.b));
  }
  /// The row along which a kind of friction acts in this direction.
  JacobianRow friction_row(const Constraint& constraint, const JacobianRow& row, Friction::Kind kind,
                           const Vector& direction);
  /// With the earlier body first, and no impulse or force.
  ContactResult result_of(const Constraint& constraint, const JacobianRow& row);
  /// What the constraint gives its `b`, as the later body of that result gets it.
  Vector on_later(const Constraint& constraint, const Vector& on_b) const {
    return public_index(constraint.b) < public_index(constraint.a) ? -on_b : on_b;
  }
  /// How far b's surface lies from the constraint's point on it.
  double radius_on_b(const Constraint& constraint) const;
  /// Adds to each of an island's soft contacts what it has pushed since the island's paths began.
  void add_soft_impulses(Index leader);

  std::string name(const Constraint& constraint) const;
  /// Throws the InputError of a scene in which these constraints cannot all be kept.
  [[noreturn]] void give_up(const std::vector<Constraint>& constraints) const;

  // In scaled coordinates every mass and moment is 1. A body has `freedoms` of them, at its slot.

  /// Gives each body its slot.
  void enrol(const std::vector<Index>& members);
  void scaled_push(const BodySim& sim, const Vector& force, const Vector& torque, double* coordinates) const;
  Twist unscaled(const BodySim& sim, const double* coordinates) const;
  /// Adds the entries of a row, without ending it.
  void add_entries(const Constraint& constraint, const JacobianRow& row, SparseRows<double>& rows) const;
  /// The same row in blocks, with no slack or impulse yet.
  BlockRow block_row(const Constraint& constraint, const JacobianRow& row) const;

private:
  void follow_path(BodySim& sim) const;
};

} // namespace carom::detail
