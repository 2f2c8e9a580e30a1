// All that the rigid engine knows, as plain data that can be copied. The workers in this folder read
// and change it, and keep nothing of their own between calls.
#pragma once

#include "collision/broad_phase/dynamic_tree.hpp"
#include "dynamics/rigid/state/constraint.hpp"
#include "dynamics/rigid/state/event_queue.hpp"
#include "dynamics/rigid/state/inertia_tensor.hpp"
#include "dynamics/rigid/state/precision.hpp"
#include "dynamics/twist.hpp"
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

struct BodySim {
  bool fixed = true;
  double mass = 0;
  /// A fixed body has none.
  double inverse_mass = 0;
  double root_inverse_mass = 0;
  /// Zero for a body that nothing can turn. For a body with unequal moments, they only bound its least moment.
  double moment = 0;
  double inverse_moment = 0;
  double root_inverse_moment = 0;
  std::optional<InertiaTensor> inertia_tensor;
  /// The length that its tolerances are shares of.
  double size = infinity;
  /// How far from the centre its turning moves anything.
  double arm = 0;
  Index first_collider = 0;
  Index end_collider = 0;
  /// Its joints, ropes and springs, in the world's `links`.
  std::vector<Index> links;
  /// Set from outside.
  Twist push;

  Path path;
  /// Good for `motion_time`. A worker may change it, and then gives the body a new path.
  Motion motion;
  Instant motion_time = never;
  bool colliders_placed = false;
  /// Of the body that it is filed under.
  Index island = 0;
  /// Its place in the list that is being worked on.
  Index slot = no_index;

  /// How far its fat boxes reach past its colliders.
  double skin = 0;
  /// Positive in a stepping island: how far it can get from its path, which then stands still.
  double reach = 0;
  /// The work lately spent on its impacts, less what time has paid off.
  double work = 0;
  Instant work_time;
  /// The fastest that it, or anything that it met, has gone. Round-off of this is left when it stops.
  double top_speed = 0;
  /// The steps that it has still to take in a stepping island.
  int unrest = 0;
  /// Finite if its last one had to be shortened.
  double last_step = infinity;
  /// It has just left a stepping island.
  bool released = false;
  /// The steps in a row that it has not moved in a stepping island.
  int still_steps = 0;
  bool pocket = false;
  /// A pocket took it, and it is now fixed and has no colliders.
  bool removed = false;

  bool is_moving_wall() const { return fixed && !path.is_still(); }
  /// In the pose of its `motion`.
  Vector spin_for(const Vector& momentum) const {
    return inertia_tensor ? motion.pose.turned(inertia_tensor->spin_for(motion.pose.turned_back(momentum)))
                          : momentum * inverse_moment;
  }
  double turning_energy(const Pose<double>& pose, const Vector& spin) const {
    if (!inertia_tensor) return moment * length_squared(spin) / 2;
    const Vector own = pose.turned_back(spin);
    return dot(own, inertia_tensor->matrix * own) / 2;
  }
};

struct Collider {
  Index body = 0;
  /// In the body's frame.
  Convex own;
  Convex placed;
  double thickness = 0;
  /// A ball round it, with its centre in the body's frame.
  Vector centre;
  double bound = 0;

  /// Where that centre was when its fat box was made. Colliders whose fat boxes meet are a pair.
  Vector anchor;
  Bounds fat_box;
  /// By which the fat box was moved into the periodic domain.
  Vector wrap;
  Index leaf = no_index;
  std::vector<Index> pairs;
};

/// A contact that was closed at the end of a time step.
struct CachedContact {
  Feature feature;
  double force = 0;
  std::array<Vector, 3> frictions{};
};

struct ContactPair {
  /// Colliders, with `no_index` for a place that is free.
  Index a = no_index;
  Index b = no_index;
  /// To the periodic image of b.
  Vector shift{};
  /// The smaller body's.
  double size = 0;
  /// What is left of the overlap that the scene started with.
  double allowance = 0;
  /// Sinking below this gap is an event.
  double floor = -infinity;
  /// The next look is when the pair may touch.
  bool armed = false;
  /// It is known to the time step.
  bool in_step = false;

  /// The looks in a row that found nothing ahead. Each looks farther.
  int idle_looks = 0;
  std::vector<CachedContact> cache{};
};

struct NearPair {
  Index pair = 0;
  double gap = 0;
};

/// A joint, or a contact or rope that is closed at the end of a time step.
struct ClosedConstraint {
  /// With its mean force over the step.
  Constraint constraint;
  /// The part of that which was no impact.
  double steady_force = 0;
  /// It was closed at the start too.
  bool was_closed = false;
  std::array<Vector, 3> steady_frictions{};
};

struct StepOutcome {
  std::vector<Motion> ends{};
  /// False if the time was too short to solve for, and the bodies only coasted.
  bool stepped = false;
  std::vector<ClosedConstraint> closed{};
  std::vector<ContactResult> impacts{};
  double lost_energy = 0;
  /// Friction was left well off its limits.
  bool friction_unsettled = false;
};

struct StepPlan {
  Instant start;
  /// Of a step that needs no shortening.
  double usual_duration = 0;
  std::vector<NearPair> pairs;
  std::vector<Motion> starts;
  /// The end of the step is worked out at its start.
  Instant outcome_time;
  StepOutcome outcome;
  /// A time before that at which someone has looked.
  Instant glimpse_time;
  StepOutcome glimpse;

  bool is_known_at(const Instant& time) const { return time == outcome_time || time == glimpse_time; }
};

/// Bodies that move together, because forces act between them.
struct Island {
  /// When its constraints were found.
  Instant since;
  std::vector<Index> bodies;
  std::vector<Constraint> constraints;
  /// For each constraint of a soft scene, on the time of the bodies' paths.
  std::vector<Series<double>> forces;
  /// Empty unless it is a stepping island.
  StepPlan plan;

  bool is_stepping() const { return !plan.starts.empty(); }
};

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

  Constraint contact(Index pair, const Feature& feature) const;
  /// For corners that meet with no feature to give the normal, which runs from a to b.
  Constraint passing_contact(Index pair, const Vector& point, const Vector& normal, double gap);
  /// Replaces `fences` with those of a contact.
  void fences(const Constraint& constraint, std::vector<Fence>& fences) const;
  /// The contact with the friction of its bodies.
  Constraint with_friction(Constraint constraint) const;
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
