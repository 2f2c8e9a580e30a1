// All that the rigid engine knows, as plain data that can be copied. The workers in this folder read
// and change it, and keep nothing of their own between calls.
#pragma once

#include "collision/broad_phase/dynamic_tree.hpp"
#include "dynamics/rigid/state/body_sim.hpp"
#include "dynamics/rigid/state/collider.hpp"
#include "dynamics/rigid/state/crush_limit.hpp"
#include "dynamics/rigid/state/event_queue.hpp"
#include "dynamics/rigid/state/island.hpp"
#include "dynamics/rigid/state/odometer.hpp"
#include "dynamics/rigid/state/precision.hpp"
#include "dynamics/rigid/state/thresholds.hpp"
#include "dynamics/world_model.hpp"
#include "solver/linear/sparse_rows.hpp"
#include "solver/stepping/warm_solver.hpp"

#include <set>

namespace carom::detail {

/// The constraints among some bodies cannot all be kept.
class Jam : public InputError {
public:
  Jam(const std::string& message, std::vector<Index> jammed)
      : InputError(message), bodies(std::make_shared<const std::vector<Index>>(std::move(jammed))) {}

  /// Shared, so that a copy cannot throw.
  std::shared_ptr<const std::vector<Index>> bodies;
};

struct WorldState {
  /// It has no bodies yet.
  explicit WorldState(const WorldModel& world_model);

  const WorldModel* model;
  int dimension;
  /// Three in 2D and six in 3D.
  Index freedoms;
  Precision precision;
  bool soft;
  Instant now;

  /// In the order of their ids, with the ground after the domain's walls. A place whose id is free is `removed`.
  std::vector<BodySim> bodies;
  Index ground_body;
  std::vector<Collider> colliders;
  /// Runs of them, each as its length and its first.
  std::set<std::pair<Index, Index>> free_colliders;
  std::set<Index> planes;
  /// The constraints of joints, ropes and springs. One acts while its bodies list it.
  std::vector<Constraint> links;
  /// One for each link.
  std::vector<Odometer> odometers;
  /// Bodies that a joint keeps from colliding.
  std::set<std::pair<Index, Index>> joined;
  DynamicTree tree;
  std::vector<ContactPair> pairs;
  std::vector<Index> free_pairs;
  /// Each at the place of its leader. The others are empty.
  std::vector<Island> islands;
  std::set<Index> stepping_islands;
  EventQueue events;
  CrushLimit crush_limit;
  /// The size of a point that is joined to nothing with a size.
  double point_size = 1;
  bool has_pockets = false;
  bool has_sensors = false;
  bool has_meshes = false;

  /// Not for an excerpt.
  Index body_of(Index id) const { return id < ground_body ? id : id + 1; }
  /// Adds places up to this one.
  void make_room_for(Index body);
  bool is_stepping(Index body) const { return islands[bodies[body].island].mode == Mode::stepping; }
  /// Of translation.
  Moments moments(const std::vector<Index>& members);

  /// Puts the collider's fat box into the tree, in place of any earlier one.
  void file(Index index);
  void unfile(Index index);
  /// Returns its place. It has no event yet.
  Index add_pair(ContactPair pair);
  /// The same for one that is new, which is due at once.
  Index introduce(ContactPair pair);
  void remove_pair(Index index);
  /// Of a sensor's pair: the body that looks after it, which is the other one unless that is fixed.
  Index watcher_of(const ContactPair& pair) const {
    const auto [a, b] = bodies_of(pair);
    return bodies[a].fixed || (bodies[a].sensor && !bodies[b].fixed) ? b : a;
  }
  /// For a pair of any role, since a path or a place has changed.
  void make_due(Index pair);
  /// Lists the pair with its collider that is fixed, if it has one.
  void list_on_fixed_end(Index index);
  void look_again(Index pair, const Instant& time) {
    events.set_pair(pair, pairs[pair].a, pairs[pair].b, pairs[pair].facet, time);
  }
  /// Gives it its role, and the collider of its facet.
  void furnish(ContactPair& pair) const;
  /// For its `a` or its `b`: that collider, or the facet that stands in for it.
  const Collider& collider_of(const ContactPair& pair, Index end) const {
    return pair.facet_collider && colliders[end].own.core == Core::mesh ? *pair.facet_collider : colliders[end];
  }
  std::array<Index, 2> bodies_of(const ContactPair& pair) const {
    return {colliders[pair.a].body, colliders[pair.b].body};
  }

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
  const Convex& placed(const ContactPair& pair, Index end);
  ConvexPair placed(const ContactPair& pair) { return {placed(pair, pair.a), placed(pair, pair.b), pair.shift}; }
  /// The collider that is a plane and does not turn, or `no_index`.
  Index steady_plane(const ContactPair& pair) const;
  /// Between the balls round its colliders, or one of them and such a plane.
  double bounding_gap(const ContactPair& pair);
  /// Calls `visit(pair, the other body)` for those that can touch. It must not add or remove pairs.
  template <class Visit> void for_each_pair(Index body, Visit visit) const {
    for_each_pair_of_any_role(body, [&](Index pair, Index other) {
      if (pairs[pair].role == ContactPair::Role::contact) visit(pair, other);
    });
  }
  template <class Visit> void for_each_pair_of_any_role(Index body, Visit visit) const {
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
  /// What belts add to the velocity of b's surface against a's.
  Vector belt_velocity(const Constraint& contact, const Vector& normal);
  /// Of b's surface against a's.
  Vector velocity_at(const Constraint& contact, const JacobianRow& row);
  Margins margins(Index a, Index b, double size);
  Margins margins(const Constraint& constraint) { return margins(constraint.a, constraint.b, constraint.size); }
  Margins margins(const ContactPair& pair) {
    return margins(colliders[pair.a].body, colliders[pair.b].body, pair.size);
  }
  /// That which a joint gives its stops, in place of its bodies'.
  std::optional<double> own_restitution(const Constraint& constraint) const {
    return constraint.is_one_sided_link() ? model->joint(constraint.source).restitution : std::nullopt;
  }
  double restitution(const Constraint& constraint, double approach_speed = 0) const {
    if (const std::optional<double> own = own_restitution(constraint)) return *own;
    return model->restitution(bodies[constraint.a].id, bodies[constraint.b].id, approach_speed);
  }
  Material<double> material(const ContactPair& pair) const {
    const auto [a, b] = bodies_of(pair);
    return model->material(bodies[a].id, bodies[b].id, colliders[pair.a].own.radius, colliders[pair.b].own.radius);
  }
  Material<double> material(const Constraint& constraint) const {
    if (constraint.is_contact()) return material(pairs[constraint.source]);
    Material<double> of_bodies = model->material(bodies[constraint.a].id, bodies[constraint.b].id, 0, 0);
    if (own_restitution(constraint)) of_bodies.restitutions = nullptr;
    return of_bodies;
  }
  /// Whether it can take an impulse now: it is rigid, and no slack rope or open stop.
  bool is_engaged(const Constraint& constraint, const JacobianRow& row) {
    return constraint.is_rigid() && (!constraint.is_one_sided_link() || row.gap <= margins(constraint).touch);
  }

  /// From gravity, from outside, and from the drag on its `motion`.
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
  /// With the earlier body first, and no impulse or force. A twist has its axis for a normal, and spins for speeds.
  ContactResult result_of(const Constraint& constraint, const JacobianRow& row);
  /// What the constraint gives its `b`, as the later body of that result gets it.
  Vector on_later(const Constraint& constraint, const Vector& on_b) const {
    return bodies[constraint.b].id < bodies[constraint.a].id ? -on_b : on_b;
  }
  /// How far b's surface lies from the constraint's point on it.
  double radius_on_b(const Constraint& constraint) const;
  /// Of one of an island's soft contacts, which itself has that from when the island's paths began.
  Compression compression_now(Index leader, Index constraint) const;
  /// Gives each its own, before those paths end.
  void update_compressions(Index leader);

  std::string name(const Constraint& constraint) const;
  /// Throws the Jam of a scene in which these constraints cannot all be kept.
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
