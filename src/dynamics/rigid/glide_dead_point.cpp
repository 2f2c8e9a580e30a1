// A linkage at a dead point, such as a parallelogram that lies flat, can go on in two ways, and one of its rows
// follows from the others for an instant. Near it, round-off bends the series from the one way to the other. So
// a short step is taken without that row, and then bent to end on the way that is nearest.
#include "dynamics/rigid/glide.hpp"

namespace carom::detail {
namespace {

/// Pivots, which go as the square of the angle from the dead point. A small body on a long arm has small ones anywhere.
/// The widest is for linkages that are redundant too, whose misfit hides the dead point from nearer by.
constexpr std::array zones{1e-4, 1e-6, 1e-8, 1e-10};
/// Of the linkage's own energy: the most that a bend may turn aside. One that misses its dead point by much more than
/// the accuracy fails this, and its series then follows the turn that it truly takes. So does one that is slow there.
constexpr double slight_bend = 1e-4;
/// Of the shift: how well it is found.
constexpr double shift_error = 1e-4;
constexpr int most_doublings = 24;
constexpr int most_projections = 40;

/// Bends a series so that by `span` its value has gained `shift`, and its slope `kick`.
Series<Vector> bend(const Vector& shift, const Vector& kick, double span) {
  return {{Vector{}, Vector{}, (shift * 3.0 - kick * span) / square(span),
           (kick * span - shift * 2.0) / (span * square(span))},
          3};
}

/// The motion of one rigid body with the same two momenta as these motions of the bodies.
std::vector<Twist> bulk_motion(Stage& stage, const std::vector<Index>& bodies, const std::vector<Twist>& motions,
                               Vector angular_momentum) {
  double mass = 0;
  Vector centre;
  Vector velocity;
  for (Index k = 0; k < bodies.size(); ++k) {
    const Mover& mover = stage.movers[bodies[k]];
    mass += mover.mass;
    centre += (mover.motion.position - centre) * (mover.mass / mass);
    velocity += (motions[k].linear - velocity) * (mover.mass / mass);
  }
  Inertia inertia(0);
  for (Index k = 0; k < bodies.size(); ++k) {
    const Mover& mover = stage.movers[bodies[k]];
    const Vector arm = mover.motion.position - centre;
    const Inertia own = mover.lopsided ? mover.motion.pose.turned(mover.lopsided->tensor) : Inertia(mover.moment);
    angular_momentum += cross(arm, motions[k].linear) * mover.mass + own * motions[k].angular;
    for (int axis = 0; axis < 3; ++axis) {
      // Points in a line have no moment about it.
      const Vector along = axis_vector<double>(axis) * ((1 + 1e-12) * length_squared(arm));
      inertia.rows[axis] += own.rows[axis] + (along - arm * arm[axis]) * mover.mass;
    }
  }
  const Vector spin = Lopsided(inertia).spin_for(angular_momentum);
  std::vector<Twist> bulk;
  bulk.reserve(bodies.size());
  for (const Index body : bodies) {
    const Mover& mover = stage.movers[body];
    bulk.push_back({velocity + cross(spin, mover.motion.position - centre), mover.moment > 0 ? spin : Vector{}});
  }
  return bulk;
}

} // namespace

double Glide::speed_of(const Holds::Hold& hold, const std::vector<Twist>& motions) const {
  const auto state = [&](Index body) {
    const Mover& mover = stage_.movers[body];
    return mover.fixed ? BodyState{}
                       : BodyState{.velocity = motions[mover.slot].linear, .spin = motions[mover.slot].angular};
  };
  return hold.row.speed(state(island_->ties[hold.tie].a), state(island_->ties[hold.tie].b));
}

double Glide::mass_product(const std::vector<Twist>& p, const std::vector<Twist>& q) const {
  double sum = 0;
  for (Index k = 0; k < p.size(); ++k) {
    const Mover& mover = stage_.movers[island_->bodies[k]];
    const Pose<double>& pose = mover.motion.pose;
    const Inertia inertia = mover.lopsided ? pose.turned(mover.lopsided->tensor) : Inertia(mover.moment);
    sum += mover.mass * dot(p[k].linear, q[k].linear) + dot(p[k].angular, inertia * q[k].angular);
  }
  return sum;
}

std::vector<Twist> Glide::changes() const {
  std::vector<Twist> twists;
  twists.reserve(island_->bodies.size());
  for (Index k = 0; k < island_->bodies.size(); ++k) twists.push_back(change_of(k));
  return twists;
}

bool Glide::shift_to_nearest(std::vector<Twist>& shifts) {
  const std::vector<Index>& bodies = island_->bodies;
  std::vector<Motion> ends;
  double round_off = 0;
  for (const Index body : bodies) {
    ends.push_back(stage_.motion(body));
    const double touch = stage_.margins(body, body, stage_.movers[body].size).touch;
    round_off += stage_.movers[body].mass * square(std::max(touch, joint_play() / 8));
  }
  shifts.assign(bodies.size(), {});
  for (int turn = 0; turn < most_projections; ++turn) {
    for (Index i = 0; i < holds_.holds.size(); ++i)
      holds_.values[i] = holds_.holds[i].row.gap - speed_of(holds_.holds[i], shifts);
    holds_.solve();
    std::vector<Twist> step = std::exchange(shifts, changes());
    for (Index k = 0; k < bodies.size(); ++k) {
      step[k] = {shifts[k].linear - step[k].linear, shifts[k].angular - step[k].angular};
      stage_.set_motion(bodies[k], ends[k]);
      stage_.displace(bodies[k], shifts[k].linear, shifts[k].angular);
    }
    holds_.factor(*island_);
    if (mass_product(step, step) <= round_off + square(shift_error) * mass_product(shifts, shifts)) return true;
  }
  return false;
}

/// The kick takes some kinetic energy, and the shift gives back the work of the forces. What is left over goes back
/// into the linkage's own motion, apart from its motion as a whole.
bool Glide::kick_along(const std::vector<Twist>& shifts, double span, double most_bend, std::vector<Twist>& kicks) {
  const std::vector<Index>& bodies = island_->bodies;
  const std::vector<Holds::Hold>& holds = holds_.holds;
  std::optional<Vector> frame;
  for (Index i = 0; i < holds.size(); ++i) {
    const Tie& tie = island_->ties[holds[i].tie];
    holds_.values[i] = stage_.speed(tie, holds[i].row);
    for (const Index end : {tie.a, tie.b}) {
      if (stage_.movers[end].fixed) frame = stage_.motion(end).velocity;
    }
  }
  holds_.solve();
  kicks = changes();
  std::vector<Twist> accelerations;
  std::vector<Twist> own;
  Vector shifted_momentum;
  for (Index k = 0; k < bodies.size(); ++k) {
    const Mover& mover = stage_.movers[bodies[k]];
    const Motion& motion = mover.motion;
    accelerations.push_back({mover.path.acceleration_at(stage_.now), mover.path.spin.slope_at(span) / mover.path.unit});
    own.push_back({motion.velocity + kicks[k].linear - frame.value_or(Vector{}), motion.spin + kicks[k].angular});
    shifted_momentum += cross(shifts[k].linear, motion.velocity) * mover.mass;
  }
  const double lost = mass_product(kicks, kicks) / 2 + mass_product(accelerations, shifts);

  std::vector<Twist> mending(bodies.size());
  std::vector<Twist> bulk(bodies.size());
  if (!frame) {
    bulk = bulk_motion(stage_, bodies, own, {});
    mending = bulk_motion(stage_, bodies, mending, -shifted_momentum);
  }
  const double owed = lost - mass_product(own, mending);
  for (Index k = 0; k < bodies.size(); ++k) own[k] = {own[k].linear - bulk[k].linear, own[k].angular - bulk[k].angular};
  for (Index i = 0; i < holds.size(); ++i) holds_.values[i] = speed_of(holds[i], own);
  holds_.solve();
  for (Index k = 0; k < bodies.size(); ++k)
    own[k] = {own[k].linear + change_of(k).linear, own[k].angular + change_of(k).angular};
  const double twice_own = mass_product(own, own);
  if (!(std::max(mass_product(kicks, kicks), std::abs(owed)) <= most_bend * twice_own && twice_own + 2 * owed > 0))
    return false;
  const double share = std::sqrt(1 + 2 * owed / twice_own) - 1;
  for (Index k = 0; k < bodies.size(); ++k) {
    kicks[k].linear += own[k].linear * share + mending[k].linear;
    kicks[k].angular += own[k].angular * share + mending[k].angular;
  }
  return true;
}

bool Glide::leap(const Pace& pace, double least_pivot, double most_bend) {
  const std::vector<Index>& bodies = island_->bodies;
  std::vector<Tie>& ties = island_->ties;
  const std::ptrdiff_t rank = holds_.rank();
  for (const Holds::Hold& hold : holds_.holds) {
    if (!hold.independent && ties[hold.tie].role == Tie::Role::joint) ties[hold.tie].force = 0;
  }
  expansion_.start(bodies, ties, pace);
  expansion_.add_term(0, true);
  if (!take_headings() || !holds_.add_drags()) return false;
  hold_term(0);
  const double longest = finish_series();
  const double unit = expansion_.unit();
  give_paths(series_order, longest * unit);

  // Out of the zone, the row counts again.
  const Instant start = stage_.now;
  double span = std::sqrt(least_pivot) / 4;
  for (int doublings = 0;; ++doublings, span *= 2) {
    if (doublings == most_doublings || !(span < longest)) return false;
    stage_.now = later(start, span * unit);
    holds_.factor(*island_, least_pivot);
    if (holds_.rank() > rank) break;
  }
  std::vector<Twist> shifts;
  std::vector<Twist> kicks;
  if (!shift_to_nearest(shifts) || !kick_along(shifts, span, most_bend, kicks)) return false;
  for (Index i = 0; i < ties.size(); ++i) {
    if (first_change(i, span) < span) return false;
  }

  for (Index k = 0; k < bodies.size(); ++k) {
    Path& path = stage_.movers[bodies[k]].path;
    const Series<Vector> turn = bend(shifts[k].angular, kicks[k].angular * unit, span);
    path.position.add(bend(shifts[k].linear, kicks[k].linear * unit, span), 1);
    path.spin.add({{Vector{}, turn[2] * 2.0, turn[3] * 3.0}, 2}, 1 / unit);
    path.end = stage_.now;
    path.turning.span = 0;
  }
  for (Index i = 0; i < island_->forces.size(); ++i) island_->forces[i] = expansion_.track(i).force;
  return true;
}

/// A step that ends right by a dead point leaves a drift that the weak row would mend by a great shift.
bool Glide::remove_drift_without_weak_joint() {
  const std::ptrdiff_t rank = holds_.rank();
  holds_.factor(*island_, zones[2]);
  return holds_.rank() < rank && joint_play() > 0 && remove_drift();
}

/// A joint that is redundant only to the digits of its file parts too, but its row does not come to count.
bool Glide::regains_rank() {
  const std::vector<Index>& bodies = island_->bodies;
  const Instant start = stage_.now;
  const std::ptrdiff_t rank = holds_.rank();
  std::vector<Motion> motions;
  motions.reserve(bodies.size());
  for (const Index body : bodies) motions.push_back(stage_.motion(body));
  stage_.now = stage_.movers[bodies[0]].path.end;
  holds_.factor(*island_, zones.back());
  const bool regains = holds_.rank() > rank;
  stage_.now = start;
  for (Index k = 0; k < bodies.size(); ++k) stage_.set_motion(bodies[k], motions[k]);
  holds_.factor(*island_);
  return regains;
}

bool Glide::pass_dead_point(const Pace& pace, bool joint_parts) {
  const std::vector<Index>& bodies = island_->bodies;
  if (std::all_of(island_->ties.begin(), island_->ties.end(), [](const Tie& tie) { return tie.is_contact(); }))
    return false;
  const Instant start = stage_.now;
  const std::ptrdiff_t rank = holds_.rank();
  // From right at the dead point there is no other way out, so any bend is taken, in as short a step as can be.
  for (std::size_t zone = joint_parts || joint_play() > 0 ? 0 : 1; zone < zones.size(); ++zone) {
    const double least_pivot = zones.at(joint_parts ? zones.size() - 1 - zone : zone);
    holds_.factor(*island_, least_pivot);
    if (joint_parts && holds_.rank() > rank) continue;
    if (!joint_parts && holds_.rank() == rank) return false;
    std::vector<std::pair<Motion, Path>> before;
    before.reserve(bodies.size());
    for (const Index body : bodies) before.emplace_back(stage_.motion(body), stage_.movers[body].path);
    const bool passed = leap(pace, least_pivot, joint_parts ? infinity : slight_bend);
    stage_.now = start;
    for (Index k = 0; k < bodies.size(); ++k) {
      stage_.set_motion(bodies[k], before[k].first);
      if (!passed) stage_.movers[bodies[k]].path = before[k].second;
    }
    if (passed) return true;
  }
  return false;
}

} // namespace carom::detail
