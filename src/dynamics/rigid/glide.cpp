#include "dynamics/rigid/glide.hpp"

#include "dynamics/rigid/soft.hpp"

namespace carom::detail {
namespace {

/// In units of the island's pace. Motion that is a polynomial has no error to end its step, so each step may
/// be as long as all before it, between these.
constexpr double first_span = 4096;
constexpr double longest_span = 1e20;
/// A step this short may be nearing a dead point.
constexpr double short_span = 0.05;
/// With friction, a step this short is in a jam, whose force grows without bound (Painlevé).
constexpr double jammed_span = 1e-9;
/// Of the forces on its bodies: a contact lets go when it would pull this hard.
constexpr double least_pull = 1e-9;
/// Of the kinetic energy. Stopping a drift can only lose some.
constexpr double most_gain = 1e-10;
constexpr int most_passes = 12;

} // namespace

Twist Glide::change_of(Index slot) const {
  return stage_.unscaled(stage_.movers[island_->bodies[slot]], &holds_.change[slot * stage_.freedoms]);
}

/// Whether the last solve of the holds is a shift for which their rows can speak.
bool Glide::is_small_shift() const {
  const std::vector<Index>& bodies = island_->bodies;
  const double play = joint_play();
  for (Index k = 0; k < bodies.size(); ++k) {
    const Mover& mover = stage_.movers[bodies[k]];
    const Twist shift = change_of(k);
    const double most = std::max(
        {8 * stage_.precision.crowd_overlap * mover.size, play, stage_.margins(bodies[k], bodies[k], 0).touch});
    if (!(size_of(shift.linear) + size_of(shift.angular) * mover.arm <= most)) return false;
  }
  // A ball's turning moves no surface, but takes a joint's point along an arc.
  const auto bend = [this](Index body, const Vector& point) {
    const Mover& mover = stage_.movers[body];
    return mover.fixed ? 0 : length_squared(change_of(mover.slot).angular) * size_of(point);
  };
  return std::all_of(island_->ties.begin(), island_->ties.end(), [&](const Tie& tie) {
    return !tie.is_rigid() || bend(tie.a, tie.on_a) + bend(tie.b, tie.on_b) <= stage_.margins(tie).touch;
  });
}

/// Joints may be redundant only to the digits of their file, and those are shares of the linkage's lengths.
double Glide::joint_play() const {
  double reach = 0;
  bool redundant = false;
  for (const Holds::Hold& hold : holds_.holds) {
    const Tie& tie = island_->ties[hold.tie];
    if (tie.role != Tie::Role::joint) continue;
    reach = std::max({reach, tie.size, tie.rest, size_of(tie.on_b)});
    redundant = redundant || !hold.independent;
  }
  return redundant ? stage_.precision.crowd_overlap * reach : 0;
}

bool Glide::remove_drift() {
  std::vector<Holds::Hold>& holds = holds_.holds;
  const std::vector<Index>& bodies = island_->bodies;
  const double play = joint_play();
  bool drifted = false;
  for (Index i = 0; i < holds.size(); ++i) {
    const Tie& tie = island_->ties[holds[i].tie];
    const Margins margins = stage_.margins(tie);
    const double gap = holds_.values[i] = holds[i].row.gap;
    const double allowed = std::max(stage_.precision.crowd_overlap * tie.size, tie.role == Tie::Role::joint ? play : 0);
    if (std::abs(gap) > 4 * std::max(allowed, margins.touch)) return false;
    drifted = drifted || (holds[i].independent && std::abs(gap) > margins.round_off / 4);
  }
  if (drifted) {
    holds_.solve();
    if (!is_small_shift()) return false;
    for (Index k = 0; k < bodies.size(); ++k) stage_.displace(bodies[k], change_of(k).linear, change_of(k).angular);
    holds_.follow_bodies();
  }
  return stop_drift();
}

/// False, with nothing changed, if the ties are so near to locked that it would add energy.
bool Glide::stop_drift() {
  const std::vector<Holds::Hold>& holds = holds_.holds;
  const std::vector<Index>& bodies = island_->bodies;
  const auto energy = [&] {
    double sum = 0;
    for (const Index body : bodies) {
      const Motion& motion = stage_.motion(body);
      const Mover& mover = stage_.movers[body];
      sum += mover.mass * length_squared(motion.velocity) / 2 + mover.turning_energy(motion.pose, motion.spin);
    }
    return sum;
  };
  const double before = energy();
  drifting_.clear();
  for (const Index body : bodies) drifting_.push_back({stage_.motion(body).velocity, stage_.motion(body).spin});
  for (int pass = 0; pass < (holds.size() > 1 ? 2 : 1); ++pass) {
    for (Index i = 0; i < holds.size(); ++i) holds_.values[i] = stage_.speed(island_->ties[holds[i].tie], holds[i].row);
    holds_.solve();
    for (Index k = 0; k < bodies.size(); ++k) {
      Motion& motion = stage_.motion(bodies[k]);
      motion.velocity += change_of(k).linear;
      motion.spin += change_of(k).angular;
    }
  }
  const auto driven = [this](const Tie& tie) {
    return stage_.movers[tie.a].is_moving_wall() || stage_.movers[tie.b].is_moving_wall();
  };
  if (energy() <= (1 + most_gain) * before || std::any_of(island_->ties.begin(), island_->ties.end(), driven))
    return true;
  for (Index k = 0; k < bodies.size(); ++k) {
    stage_.motion(bodies[k]).velocity = drifting_[k].linear;
    stage_.motion(bodies[k]).spin = drifting_[k].angular;
  }
  return false;
}

/// Sets the holds' values to their term k + 1 of speed, and returns the largest.
double Glide::measure_term(int k) {
  double largest = 0;
  for (Index i = 0; i < holds_.holds.size(); ++i) {
    const Holds::Hold& hold = holds_.holds[i];
    holds_.values[i] = hold.friction ? dot(hold.axis, expansion_.slip_term(hold.tie, *hold.friction, k + 1))
                                     : earlier_[i] + expansion_.latest_speed(hold.tie, k + 1);
    if (hold.independent) largest = std::max(largest, std::abs(holds_.values[i]));
  }
  return largest;
}

/// Each pass takes out the round-off of the last, which matters where heavy bodies rest on light. At a ratio of 1e12
/// a pass gains only a few digits, so they go on while they gain any.
void Glide::hold_term(int k) {
  const std::vector<Holds::Hold>& holds = holds_.holds;
  if (holds.empty()) return;
  earlier_.clear();
  for (const Holds::Hold& hold : holds)
    earlier_.push_back(hold.friction ? 0 : expansion_.earlier_speed(hold.tie, k + 1));
  const int usual_passes = holds.size() > 2 && k < 3 && (k == 0 || island_->ties.size() > 1) ? 2 : 1;
  const int passes = holds_.has_unequal_masses() ? 3 : usual_passes;
  double last = 0;
  for (int pass = 0; pass < (holds_.has_unequal_masses() ? most_passes : passes); ++pass) {
    const double largest = measure_term(k);
    if (pass >= passes && !(16 * largest < last)) break;
    last = largest;
    holds_.solve();
    expansion_.correct_term(k, holds_.change);
    for (Index i = 0; i < holds.size(); ++i) {
      const Holds::Hold& hold = holds[i];
      const double force = holds_.values[i] * (k + 1) / expansion_.unit();
      if (hold.friction) {
        expansion_.add_friction(hold.tie, *hold.friction, k, hold.axis * force);
      } else {
        expansion_.add_force(hold.tie, k, force);
      }
    }
  }
}

bool Glide::is_at_rest(const Pace& pace) {
  const Precision& precision = stage_.precision;
  const double acceleration = pace.acceleration + square(pace.spring_rate) * pace.size / 1000;
  still_speed_ = precision.still * std::max(pace.speed, std::sqrt(acceleration * pace.size));
  const auto members = expansion_.members();
  return std::all_of(members.begin(), members.end(), [&](const Expansion::Member& member) {
    const Mover& mover = stage_.movers[member.body];
    if (mover.fixed) return is_zero(member.velocity[0]) && !member.turns;
    const double noise = 16 * epsilon * burdens_.on(member.body) * mover.inverse_mass;
    const double change = size_of(member.velocity[1]) + size_of(member.spin[1]) * mover.size / 2;
    const double speed = size_of(member.velocity[0]) + (member.turns ? size_of(member.spin[0]) * mover.size : 0);
    return speed <= still_speed_ && change / expansion_.unit() <= precision.accuracy * acceleration + noise;
  });
}

double Glide::longest_steady_step() const {
  return std::clamp(elapsed(island_->since, stage_.now) / expansion_.unit(), first_span, longest_span);
}

double Glide::longest_step() const {
  // Errors are measured against the motion itself where that is small, as in a stiff spring's.
  double travel = 0;
  for (const Expansion::Member& member : expansion_.members()) {
    travel = std::max(travel, size_of(member.position[1]) + size_of(member.position[2]));
  }
  double span = longest_steady_step();
  for (const Expansion::Member& member : expansion_.members()) {
    const double size = std::min(stage_.movers[member.body].size, stage_.movers[island_->bodies[0]].size * 1e3);
    const double tolerance = stage_.precision.step_error * std::clamp(4 * travel, 1e-4 * size, size);
    span = trusted_span(member.position, tolerance, span);
    // In a very short step, a small error of position is a large one of velocity.
    for (int k = series_order - 1; k <= series_order; ++k)
      span = trusted_span(size_of(member.position[k]), k - 1, 4 * tolerance, span);
    for (int axis = 0; member.turns && axis < stage_.dimension; ++axis) {
      span = trusted_span(member.axes[axis], stage_.precision.step_error, span);
    }
    // Friction spins up balls, whose axes are not followed.
    for (int k = series_order - 2; k < series_order && stage_.model->is_rough(); ++k) {
      span = trusted_span(size_of(member.spin[k]) * expansion_.unit() * std::min(size, 1e50), k, 48 * tolerance, span);
    }
  }
  return span;
}

double Glide::first_soft_change(Index index, double until) const {
  const Tie& tie = island_->ties[index];
  const Series<double> gap = expansion_.gap(index);
  const SoftLimits limits = soft_limits(stage_, tie);
  double time =
      std::min(first_fall(gap, -limits.deepest, 0, until), first_fall(negated(gap), limits.shallowest, 0, until));
  if (limits.fastest_opening < infinity) {
    Series<double> closing{.degree = gap.degree - 1};
    for (int k = 0; k < gap.degree; ++k) closing[k] = -(k + 1) * gap[k + 1];
    time = std::min(
        time, first_fall(closing, std::min(closing[0], 0.0) - limits.fastest_opening * expansion_.unit(), 0, until));
  }
  return time;
}

double Glide::first_change(Index index, double until) {
  const Tie& tie = island_->ties[index];
  const Expansion::Track& track = expansion_.track(index);
  const Margins margins = stage_.margins(tie);
  double time = infinity;
  const auto watch = [&](const Series<double>& series, double level) {
    time = std::min(time, first_fall(series, level, 0, std::min(time, until)));
  };
  if (tie.held && tie.is_one_sided()) {
    watch(track.force, -least_pull * burdens_.at(tie) - std::numeric_limits<double>::min());
  }
  if (tie.role == Tie::Role::rope && !tie.held) {
    const Series<double> gap = expansion_.gap(index);
    time = std::min(time, closing_time(gap, std::min(tie.floor, gap[0]), margins.sink, until));
  }
  if (tie.role == Tie::Role::soft && tie.held) watch(negated(track.force), -(1 + 1e-6) * yield_force(stage_, tie));
  if (tie.role == Tie::Role::soft && !tie.held) time = first_soft_change(index, until);
  if (tie.role == Tie::Role::spring && tie.form == Tie::Form::span && tie.rest > 0)
    watch(track.measure, -2 * margins.sink);
  if (!tie.is_contact()) return time;
  if (tie.held && tie.is_rough()) time = std::min(time, first_friction_change(index, std::min(time, until)));
  // Where bodies overlap, the end of a face is not sharply placed.
  const double depth = stage_.soft ? tie.compression.peak + tie.compression.pardon : stage_.pairs[tie.source].allowance;
  stage_.fences(tie, fences_);
  for (const Fence& fence : fences_) {
    const Series<Vector> direction = expansion_.carried(fence.on_b ? track.b : track.a, fence.direction);
    const Series<Vector>& arm = fence.on_b ? track.arm_b : track.arm_a;
    Series<double> inside;
    if (fence.watch == Fence::Watch::place) {
      inside = dot(direction, arm);
    } else {
      inside.add(dot(direction, track.normal), tie.size);
    }
    watch(inside, std::min(fence.least, inside[0]) - 4 * margins.touch - depth / 8);
  }
  return time;
}

/// A `degree` of zero is rest.
void Glide::give_paths(int degree, double duration) {
  for (Index i = 0; i < island_->bodies.size(); ++i) {
    const Expansion::Member& member = expansion_.members()[i];
    Mover& mover = stage_.movers[member.body];
    Motion& motion = stage_.motion(member.body);
    Path& path = mover.path;
    path = {stage_.now,   later(stage_.now, duration), expansion_.unit(), member.position, member.spin,
            motion.angle, motion.orientation};
    if (degree == 0) {
      motion.velocity = {};
      const bool rubbed_still = stage_.model->is_rough() && size_of(motion.spin) * mover.size <= 16 * still_speed_;
      if (member.turns || rubbed_still) path.spin[0] = motion.spin = {};
      path.position.degree = path.spin.degree = 0;
    }
    trim(path.position, 0);
    trim(path.spin, 0);
  }
}

/// It keeps its force, which is right only while its gap stays shut, or its slip zero.
double Glide::first_parting(const Holds::Hold& hold, double until, double play) const {
  const Tie& tie = island_->ties[hold.tie];
  const Series<double> measure = hold.friction
                                     ? dot({{hold.axis}}, expansion_.drag(hold.tie, *hold.friction).motion.part)
                                     : expansion_.gap(hold.tie);
  const double floor = hold.friction ? -std::abs(measure[0]) - tie.slow_slip / 64 : std::min(tie.floor, -3 * play);
  return std::min(first_fall(measure, floor, 0, until), first_fall(negated(measure), floor, 0, until));
}

bool Glide::end_at_partings(double& until) const {
  const double play = joint_play();
  bool joint_parts = false;
  for (const Holds::Hold& hold : holds_.holds) {
    const Tie& tie = island_->ties[hold.tie];
    if (hold.independent && !(holds_.has_unequal_masses() && !hold.friction)) continue;
    const double parting = first_parting(hold, until, 0);
    if (!(parting < until)) continue;
    joint_parts = joint_parts || (!hold.independent && !tie.is_contact());
    const bool has_play = !hold.independent && tie.role == Tie::Role::joint;
    until = std::min(until, has_play ? first_parting(hold, until, play) : parting);
  }
  return joint_parts;
}

double Glide::finish_series() {
  const int order = expansion_.is_steady() ? 2 : series_order;
  for (int k = 1; k < order - 1; ++k) {
    expansion_.add_term(k, true);
    hold_term(k);
  }
  expansion_.finish(order);
  return order == series_order ? longest_step() : longest_steady_step();
}

Glide::Ending Glide::plan(Island& island) {
  island_ = &island;
  std::vector<Tie>& ties = island.ties;
  stage_.enrol(island.bodies);
  holds_.factor(island);
  if (stage_.model->is_rough()) spare_full_friction();
  if (!holds_.holds.empty() && !remove_drift() && !remove_drift_without_weak_joint()) return Ending::failure;
  const Pace pace = Pace::of(stage_, island.bodies, ties);
  expansion_.start(island.bodies, ties, pace);
  expansion_.add_term(0, true);
  if (!take_headings()) {
    for (const Index body : island.bodies) {
      stage_.let_fly(body);
      stage_.movers[body].path.end = stage_.now;
    }
    return Ending::change;
  }
  // Forces that balance already are left alone. Nearly redundant supports would magnify their round-off.
  if (stage_.model->is_rough()) {
    burdens_.sum(island.bodies, ties);
    if (is_at_rest(pace)) {
      give_paths(0, infinity);
      return Ending::step;
    }
  }
  if (!holds_.add_drags()) return Ending::failure;
  hold_term(0);
  take_forces();
  burdens_.sum(island.bodies, ties);
  const bool pulls = std::any_of(ties.begin(), ties.end(), [this](const Tie& tie) {
    return (tie.is_one_sided() && -tie.force > least_pull * burdens_.at(tie)) || is_overloaded(tie);
  });
  island.forces.assign(stage_.soft ? ties.size() : 0, {});
  if (!pulls && is_at_rest(pace)) {
    for (Index i = 0; i < island.forces.size(); ++i) island.forces[i][0] = ties[i].force;
    give_paths(0, infinity);
    return Ending::step;
  }

  const double span = finish_series();
  if (!(span > (stage_.model->is_rough() ? jammed_span : 0))) return Ending::failure;
  double until = span;
  for (Index i = 0; i < ties.size(); ++i) until = std::min(until, first_change(i, until));
  const bool joint_parts = end_at_partings(until);
  for (Index i = 0; i < island.forces.size(); ++i) island.forces[i] = expansion_.track(i).force;
  give_paths(series_order, until * expansion_.unit());
  const bool at_dead_point = joint_parts && regains_rank();
  if ((at_dead_point || span < short_span) && pass_dead_point(pace, at_dead_point)) return Ending::step;
  return until < span ? Ending::change : Ending::step;
}

} // namespace carom::detail
