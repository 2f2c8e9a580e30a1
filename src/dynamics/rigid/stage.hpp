// All that the rigid engine knows, as plain data that can be copied. The workers in this folder read
// and change it, and keep nothing of their own between calls.
#pragma once

#include "dynamics/rigid/agenda.hpp"
#include "dynamics/rigid/lopsided.hpp"
#include "dynamics/rigid/precision.hpp"
#include "dynamics/rigid/tie.hpp"
#include "dynamics/twist.hpp"
#include "geometry/moving_tree.hpp"
#include "scene/model.hpp"
#include "solver/sparse_rows.hpp"
#include "solver/warm_solver.hpp"

#include <set>

namespace carom::detail {

/// Strain counts the rows in a body's encounters. Time pays off this many, and one for each row, in the
/// span of one step of a crowd. Past the most, stepping is far cheaper than following each event.
inline constexpr double strain_relief = 20;
inline constexpr double most_strain = 1000;
/// Work counts for less among elastic bodies, whose energy a crowd would lose. It counts for next to
/// nothing where their impacts are no chatter, since many quick ones may be the very point of a scene.
inline constexpr double elastic_strain = 0.01;
inline constexpr double lively_strain = 1e-5;
/// For each row in each iteration of an impact with friction, which takes very many among wedged bodies.
inline constexpr double friction_strain = 0.02;

struct Mover {
  bool fixed = true;
  double mass = 0;
  /// A fixed body has none.
  double inverse_mass = 0;
  double root_inverse_mass = 0;
  /// Zero for a body that nothing can turn. For a lopsided one, they only bound its least moment.
  double moment = 0;
  double inverse_moment = 0;
  double root_inverse_moment = 0;
  std::optional<Lopsided> lopsided;
  /// The length that its tolerances are shares of.
  double size = infinity;
  /// How far from the centre its turning moves anything.
  double arm = 0;
  Index first_solid = 0;
  Index end_solid = 0;
  /// Its joints, ropes and springs, in the stage's `links`.
  std::vector<Index> links;
  /// Set from outside.
  Twist push;

  Path path;
  /// Good for `motion_time`. A worker may change it, and then gives the body a new path.
  Motion motion;
  Instant motion_time = never;
  bool solids_placed = false;
  /// Of the body that it is filed under.
  Index island = 0;
  /// Its place in the list that is being worked on.
  Index slot = no_index;

  /// How far its shells reach past its solids.
  double skin = 0;
  /// Positive in a crowd: how far it can get from its path, which then stands still.
  double reach = 0;
  /// The work lately spent on its impacts, less what time has paid off.
  double strain = 0;
  Instant strained_at;
  /// The fastest that it, or anything that it met, has gone. Round-off of this is left when it stops.
  double top_speed = 0;
  /// The steps that it has still to take in a crowd.
  int unrest = 0;
  /// Finite if its last one had to be shortened.
  double last_step = infinity;
  /// It has just left a crowd.
  bool released = false;
  /// The steps in a row that it has not moved in a crowd.
  int still_steps = 0;
  bool pocket = false;
  /// A pocket took it, and it is now fixed and has no solids.
  bool removed = false;

  bool is_moving_wall() const { return fixed && !path.is_still(); }
  /// In the pose of its `motion`.
  Vector spin_for(const Vector& momentum) const {
    return lopsided ? motion.pose.turned(lopsided->spin_for(motion.pose.turned_back(momentum)))
                    : momentum * inverse_moment;
  }
  double turning_energy(const Pose<double>& pose, const Vector& spin) const {
    if (!lopsided) return moment * length_squared(spin) / 2;
    const Vector own = pose.turned_back(spin);
    return dot(own, lopsided->tensor * own) / 2;
  }
};

struct Solid {
  Index body = 0;
  /// In the body's frame.
  Convex own;
  Convex placed;
  double thickness = 0;
  /// A ball round it, with its centre in the body's frame.
  Vector centre;
  double bound = 0;

  /// Where that centre was when its shell was made. Solids whose shells meet are a pair.
  Vector anchor;
  Bounds shell;
  /// By which the shell was moved into the periodic domain.
  Vector wrap;
  Index leaf = no_index;
  std::vector<Index> pairs;
};

/// A contact that was closed at the end of a step in a crowd.
struct Grip {
  Feature feature;
  double force = 0;
  std::array<Vector, 3> frictions{};
};

struct Pair {
  /// Solids, with `no_index` for a place that is free.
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
  /// It is known to the step of a crowd.
  bool in_crowd = false;

  /// The looks in a row that found nothing ahead. Each looks farther.
  int idle_looks = 0;
  std::vector<Grip> grips{};
};

struct NearPair {
  Index pair = 0;
  double gap = 0;
};

/// A joint, or a contact or rope that is closed at the end of a step in a crowd.
struct ClosedTie {
  /// With its mean force over the step.
  Tie tie;
  /// The part of that which was no impact.
  double steady_force = 0;
  /// It was closed at the start too.
  bool gripped = false;
  std::array<Vector, 3> steady_frictions{};
};

struct CrowdOutcome {
  std::vector<Motion> ends{};
  /// False if the time was too short to solve for, and the bodies only coasted.
  bool stepped = false;
  std::vector<ClosedTie> closed{};
  std::vector<ContactResult> impacts{};
  double lost_energy = 0;
  /// Friction was left well off its limits.
  bool friction_unsettled = false;
};

struct CrowdPlan {
  Instant start;
  /// Of a step that needs no shortening.
  double usual_duration = 0;
  std::vector<NearPair> pairs;
  std::vector<Motion> starts;
  /// The end of the step is worked out at its start.
  Instant outcome_time;
  CrowdOutcome outcome;
  /// A time before that at which someone has looked.
  Instant glimpse_time;
  CrowdOutcome glimpse;

  bool is_known_at(const Instant& time) const { return time == outcome_time || time == glimpse_time; }
};

/// Bodies that move together, because forces act between them.
struct Island {
  /// When its ties were found.
  Instant since;
  std::vector<Index> bodies;
  std::vector<Tie> ties;
  /// For each tie of a soft scene, on the time of the bodies' paths.
  std::vector<Series<double>> forces;
  /// Empty unless it is a crowd.
  CrowdPlan plan;

  bool is_crowd() const { return !plan.starts.empty(); }
};

struct Stage {
  explicit Stage(const Model<double>& scene_model);

  const Model<double>* model;
  int dimension;
  /// Three in 2D and six in 3D.
  Index freedoms;
  Precision precision;
  bool soft;
  Instant now;

  /// The model's bodies, and last the ground.
  std::vector<Mover> movers;
  std::vector<Solid> solids;
  std::vector<Index> planes;
  std::vector<Tie> links;
  /// Bodies that a joint keeps from colliding.
  std::set<std::pair<Index, Index>> joined;
  MovingTree tree;
  std::vector<Pair> pairs;
  std::vector<Index> free_pairs;
  std::vector<Island> islands;
  Agenda agenda;
  /// That have gone through the law.
  std::uint64_t impacts = 0;

  Index ground_index() const { return static_cast<Index>(movers.size() - 1); }
  /// As a scene or a result has it.
  std::size_t public_index(Index body) const { return body == ground_index() ? ground : body; }

  /// At `now`.
  Motion& motion(Index body) {
    Mover& mover = movers[body];
    if (mover.motion_time != now) follow_path(mover);
    return mover.motion;
  }
  void displace(Index body, const Vector& shift, const Vector& turn);
  void set_motion(Index body, const Motion& motion);
  /// The next `motion` comes from the path again.
  void forget_motion(Index body) { movers[body].motion_time = never; }
  const Convex& placed(Index solid);
  ConvexPair placed(const Pair& pair) { return {placed(pair.a), placed(pair.b), pair.shift}; }
  /// The solid that is a plane and does not turn, or `no_index`.
  Index steady_plane(const Pair& pair) const;
  /// Between the balls round its solids, or one of them and such a plane.
  double rough_gap(const Pair& pair);
  /// Calls `visit(pair, the other body)`. It must not add or remove pairs.
  template <class Visit> void for_each_pair(Index body, Visit visit) const {
    for (Index solid = movers[body].first_solid; solid < movers[body].end_solid; ++solid) {
      for (const Index pair : solids[solid].pairs)
        visit(pair, solids[pairs[pair].a == solid ? pairs[pair].b : pairs[pair].a].body);
    }
  }

  Row row(const Tie& tie) { return Row::of(tie, motion(tie.a), motion(tie.b)); }
  double speed(const Tie& tie, const Row& row) { return row.speed(motion(tie.a), motion(tie.b)); }
  Margins margins(Index a, Index b, double size);
  Margins margins(const Tie& tie) { return margins(tie.a, tie.b, tie.size); }
  Margins margins(const Pair& pair) { return margins(solids[pair.a].body, solids[pair.b].body, pair.size); }
  double restitution(const Tie& tie) const { return model->restitution(public_index(tie.a), public_index(tie.b)); }
  /// Whether it can take an impulse now: it is rigid, and no slack rope.
  bool is_engaged(const Tie& tie, const Row& row) {
    return tie.is_rigid() && (tie.role != Tie::Role::rope || row.gap <= margins(tie).touch);
  }

  /// From gravity and from outside.
  Twist free_acceleration(const Mover& mover) const;
  /// Gives the body an endless free flight from its present motion.
  void let_fly(Index body);

  Tie contact(Index pair, const Feature& feature) const;
  /// For corners that meet with no feature to give the normal, which runs from a to b.
  Tie passing_contact(Index pair, const Vector& point, const Vector& normal, double gap);
  /// Replaces `fences` with those of a contact.
  void fences(const Tie& tie, std::vector<Fence>& fences) const;
  /// The contact with the friction of its bodies.
  Tie roughened(Tie tie) const;
  /// From each centre to where a contact's surfaces meet.
  std::array<Vector, 2> levers(const Tie& tie, const Row& row, const Motion& a, const Motion& b) const;
  std::array<Vector, 2> levers(const Tie& tie, const Row& row) {
    return levers(tie, row, motion(tie.a), motion(tie.b));
  }
  /// The row along which a kind of friction acts in this direction.
  Row friction_row(const Tie& tie, const Row& row, Friction::Kind kind, const Vector& direction);
  /// With the earlier body first, and no impulse or force.
  ContactResult result_of(const Tie& tie, const Row& row);
  /// What the tie gives its `b`, as the later body of that result gets it.
  Vector on_later(const Tie& tie, const Vector& on_b) const {
    return public_index(tie.b) < public_index(tie.a) ? -on_b : on_b;
  }
  /// How far b's surface lies from the tie's point on it.
  double radius_on_b(const Tie& tie) const;
  /// Adds to each of an island's soft contacts what it has pushed since the island's paths began.
  void add_soft_impulses(Index leader);

  std::string name(const Tie& tie) const;
  /// Throws the InputError of a scene in which these ties cannot all be kept.
  [[noreturn]] void give_up(const std::vector<Tie>& ties) const;

  // In scaled coordinates every mass and moment is 1. A body has `freedoms` of them, at its slot.

  /// Gives each body its slot.
  void enrol(const std::vector<Index>& bodies);
  void scaled_push(const Mover& mover, const Vector& force, const Vector& torque, double* coordinates) const;
  Twist unscaled(const Mover& mover, const double* coordinates) const;
  /// Adds the entries of a row, without ending it.
  void add_entries(const Tie& tie, const Row& row, SparseRows<double>& rows) const;
  /// The same row in blocks, with no slack or impulse yet.
  BlockRow block_row(const Tie& tie, const Row& row) const;

private:
  void follow_path(Mover& mover) const;
};

} // namespace carom::detail
