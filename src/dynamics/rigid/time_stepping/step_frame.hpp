// An island's bodies and near pairs, laid out for one time step. The bodies can be tried in any place, and the world
// is only read.
#pragma once

#include "collision/manifold/space_features.hpp"
#include "dynamics/rigid/state/world_state.hpp"
#include "numeric/team.hpp"

#include <deque>

namespace carom::detail {

struct StepBody {
  const BodySim* sim = nullptr;
  const Motion* start = nullptr;
  const InertiaTensor* tensor = nullptr;
  Index first_piece = 0;
  bool fixed = false;
  /// Its motion and its pieces are of where it is being tried.
  bool posed = false;
  bool placed = false;
  /// Its pieces have their form.
  bool formed = false;
  double inverse_mass = 0;
  double inverse_moment = 0;
  /// How far from the centre its turning moves anything that matters here.
  double arm = 0;
  Vector origin{};
  /// From its start to where it is being tried. The angular part is an axis times an angle.
  Twist displacement{};

  Vector position() const { return origin + displacement.linear; }
  /// The most that this turn, or spin, moves its surface.
  double swing(const Vector& turn) const { return arm > 0 ? length(turn) * arm : 0; }
};

/// One of the plan's pairs, with its bodies' slots.
struct PlannedPair {
  Index place = 0;
  Index a = 0;
  Index b = 0;
};

struct StepPair : PlannedPair {
  /// Both are bare balls.
  bool round = false;
  double radii = 0;
  double size = 0;
  Vector shift{};
  /// The direction that was last found to keep it apart, with the gap along that.
  Separation axis{};
  Vector normal{};
  double start_gap = 0;
};

/// A point of a manifold. The normal runs from the pair's a to its b, and each lever from a centre to its surface.
struct StepPoint {
  Feature feature;
  Vector normal;
  Vector lever_a;
  Vector lever_b;
  double gap = 0;
  /// What belts add to the velocity of b's surface against a's.
  Vector belt{};

  /// Of b's surface against a's.
  Vector slip(const Twist& a, const Twist& b) const { return velocity(a, b) + belt; }
  /// The same of the bodies alone.
  Vector velocity(const Twist& a, const Twist& b) const {
    return b.linear + cross(b.angular, lever_b) - a.linear - cross(a.angular, lever_a);
  }
};

class StepFrame {
public:
  explicit StepFrame(const WorldState& state) : world(state) {}

  const WorldState& world;
  const Island* island = nullptr;
  double duration = 0;
  /// The island's in their order, and then the fixed ones that they may meet.
  std::vector<StepBody> bodies;
  /// For each, what it is expected to do but for blows.
  std::vector<Twist> accelerations;
  /// Those that are expected to come near.
  std::vector<StepPair> pairs;
  /// The plan's other pairs.
  std::vector<PlannedPair> far_pairs;
  /// Of the smallest body.
  double size = 0;
  /// The farthest that any surface is expected to go, against the island as a whole.
  double travel = 0;
  /// The overlap that the step may leave, and that which bodies at rest may have, as shares of a size.
  double overlap = 0;
  double fine_overlap = 0;
  /// The share of a size that the step does not resolve, which is about what a body falls in it from rest.
  double fall = 0;

  void start(const Island& stepped, double step_duration);
  /// While the bodies are at their starts, or for a pair that needs no `start_gap`.
  StepPair pair_from(const PlannedPair& planned);

  Index member_count() const { return static_cast<Index>(island->bodies.size()); }
  /// The body is one of the frame's.
  Index slot_of(Index body) const { return slots_[body]; }
  /// Gives a fixed body one if it has none.
  Index slot_for(Index body);
  const ContactPair& source(const StepPair& pair) const { return world.pairs[island->plan.pairs[pair.place].pair]; }

  void displace(Index slot, const Twist& displacement) {
    StepBody& body = bodies[slot];
    if (body.displacement.linear == displacement.linear && body.displacement.angular == displacement.angular) return;
    body.displacement = displacement;
    body.posed = body.placed = false;
  }
  /// With the velocities of its start.
  const Motion& motion(Index slot);
  JacobianRow row(const Constraint& link) {
    return JacobianRow::of(link, motion(slot_of(link.a)), motion(slot_of(link.b)));
  }
  /// The part of its impulse over the step that is given at the start, or at the end, where it has this row and speed.
  double spring_impulse(const Constraint& spring, const JacobianRow& row, double speed, bool at_end) const;
  Twist response(Index slot, const Vector& force, const Vector& torque);

  /// Calls `visit(index)` for each pair, in a loop that may be shared. It must displace no body.
  template <class Visit> void for_each_pair(const Visit& visit) {
    if (Team::shares(lots_for(pairs.size()))) place_all();
    for_each_shared(static_cast<Index>(pairs.size()), visit);
  }

  // These are for where the bodies are being tried. The first two renew the pair's `axis` and `normal`.

  /// The gap along its present axis, which is quick to find and never more than the true one.
  double gap_along_axis(StepPair& pair);
  /// The gap along its best axis.
  double search(StepPair& pair);
  /// After one of those: the points within `margin`. They last until this thread's next call.
  const std::vector<StepPoint>& manifold(StepPair& pair, double margin);

private:
  struct Scratch {
    std::vector<Separation> separations;
    SpaceFeatures space;
    std::vector<Feature> features;
    std::vector<StepPoint> points;
  };

  void add_body(Index body, const Motion& start);
  void expect_accelerations();
  void choose_pairs(const Vector& drift);
  void start_pairs();
  void lean(Index slot, double force);
  void place(Index slot);
  /// Otherwise each is placed when it is first needed, which two threads must not do.
  void place_all();
  ConvexPair placed(const StepPair& pair);
  const Convex& piece(const StepPair& pair, Index slot, Index collider);

  /// By body, its slot if it has one.
  std::vector<Index> slots_;
  std::deque<Motion> fixed_starts_;
  std::vector<Motion> motions_;
  /// They are kept for their memory.
  std::vector<Convex> pieces_;
  Index piece_count_ = 0;
  /// By the place of a pair that has one.
  std::vector<Convex> facets_;
  std::vector<double> travels_;
  std::vector<PlannedPair> near_pairs_;
  /// By pair, the greatest of its last forces.
  std::vector<double> loads_;
  /// For each member of a team.
  std::vector<Apart<Scratch>> scratch_{Team::most_members};
};

} // namespace carom::detail
