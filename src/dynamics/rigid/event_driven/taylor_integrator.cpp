#include "dynamics/rigid/event_driven/taylor_integrator.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"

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

Twist TaylorIntegrator::change_of(Index slot) const {
  return world_.unscaled(world_.bodies[island_->bodies[slot]], &active_.change[slot * world_.freedoms]);
}

/// Whether the last solve of the active rows is a shift for which their rows can speak.
bool TaylorIntegrator::is_small_shift() const {
  const std::vector<Index>& bodies = island_->bodies;
  const double play = joint_play();
  for (Index k = 0; k < bodies.size(); ++k) {
    const BodySim& sim = world_.bodies[bodies[k]];
    const Twist shift = change_of(k);
    const double most =
        std::max({8 * world_.precision.step_overlap * sim.size, play, world_.margins(bodies[k], bodies[k], 0).touch});
    if (!(size_of(shift.linear) + size_of(shift.angular) * sim.arm <= most)) return false;
  }
  // A ball's turning moves no surface, but takes a joint's point along an arc.
  const auto bend = [this](Index body, const Vector& point) {
    const BodySim& sim = world_.bodies[body];
    return sim.fixed ? 0 : length_squared(change_of(sim.slot).angular) * size_of(point);
  };
  return std::all_of(island_->constraints.begin(), island_->constraints.end(), [&](const Constraint& constraint) {
    return !constraint.is_rigid() || bend(constraint.a, constraint.on_a) + bend(constraint.b, constraint.on_b) <=
                                         world_.margins(constraint).touch;
  });
}

/// Joints may be redundant only to the digits of their file, and those are shares of the linkage's lengths.
double TaylorIntegrator::joint_play() const {
  double reach = 0;
  bool redundant = false;
  for (const ActiveConstraints::ActiveRow& active : active_.rows) {
    const Constraint& constraint = island_->constraints[active.constraint];
    if (constraint.role != Constraint::Role::joint) continue;
    reach = std::max({reach, constraint.size, constraint.rest, size_of(constraint.on_b)});
    redundant = redundant || !active.independent;
  }
  return redundant ? world_.precision.step_overlap * reach : 0;
}

bool TaylorIntegrator::remove_drift() {
  std::vector<ActiveConstraints::ActiveRow>& rows = active_.rows;
  const std::vector<Index>& bodies = island_->bodies;
  const double play = joint_play();
  bool drifted = false;
  for (Index i = 0; i < rows.size(); ++i) {
    const Constraint& constraint = island_->constraints[rows[i].constraint];
    const Margins margins = world_.margins(constraint);
    const double gap = active_.values[i] = rows[i].row.gap;
    const double allowed = std::max(world_.precision.step_overlap * constraint.size,
                                    constraint.role == Constraint::Role::joint ? play : 0);
    if (std::abs(gap) > 4 * std::max(allowed, margins.touch)) return false;
    drifted = drifted || (rows[i].independent && std::abs(gap) > margins.round_off / 4);
  }
  if (drifted) {
    active_.solve();
    if (!is_small_shift()) return false;
    for (Index k = 0; k < bodies.size(); ++k) world_.displace(bodies[k], change_of(k).linear, change_of(k).angular);
    active_.follow_bodies();
  }
  return stop_drift();
}

/// False, with nothing changed, if the constraints are so near to locked that it would add energy.
bool TaylorIntegrator::stop_drift() {
  const std::vector<ActiveConstraints::ActiveRow>& rows = active_.rows;
  const std::vector<Index>& bodies = island_->bodies;
  const auto energy = [&] {
    double sum = 0;
    for (const Index body : bodies) {
      const Motion& motion = world_.motion(body);
      const BodySim& sim = world_.bodies[body];
      sum += sim.mass * length_squared(motion.velocity) / 2 + sim.turning_energy(motion.pose, motion.spin);
    }
    return sum;
  };
  const double before = energy();
  drifting_.clear();
  for (const Index body : bodies) drifting_.push_back({world_.motion(body).velocity, world_.motion(body).spin});
  for (int pass = 0; pass < (rows.size() > 1 ? 2 : 1); ++pass) {
    for (Index i = 0; i < rows.size(); ++i)
      active_.values[i] = world_.speed(island_->constraints[rows[i].constraint], rows[i].row);
    active_.solve();
    for (Index k = 0; k < bodies.size(); ++k) {
      Motion& motion = world_.motion(bodies[k]);
      motion.velocity += change_of(k).linear;
      motion.spin += change_of(k).angular;
    }
  }
  const auto driven = [this](const Constraint& constraint) {
    return world_.bodies[constraint.a].is_moving_wall() || world_.bodies[constraint.b].is_moving_wall();
  };
  if (energy() <= (1 + most_gain) * before ||
      std::any_of(island_->constraints.begin(), island_->constraints.end(), driven))
    return true;
  for (Index k = 0; k < bodies.size(); ++k) {
    world_.motion(bodies[k]).velocity = drifting_[k].linear;
    world_.motion(bodies[k]).spin = drifting_[k].angular;
  }
  return false;
}

/// Sets the active rows' values to their term k + 1 of speed, and returns the largest.
double TaylorIntegrator::measure_term(int k) {
  double largest = 0;
  for (Index i = 0; i < active_.rows.size(); ++i) {
    const ActiveConstraints::ActiveRow& active = active_.rows[i];
    active_.values[i] = active.friction
                            ? dot(active.axis, series_.slip_term(active.constraint, *active.friction, k + 1))
                            : earlier_[i] + series_.latest_speed(active.constraint, k + 1);
    if (active.independent) largest = std::max(largest, std::abs(active_.values[i]));
  }
  return largest;
}

/// Each pass takes out the round-off of the last, which matters where heavy bodies rest on light. At a ratio of 1e12
/// a pass gains only a few digits, so they go on while they gain any.
void TaylorIntegrator::constrain_term(int k) {
  const std::vector<ActiveConstraints::ActiveRow>& rows = active_.rows;
  if (rows.empty()) return;
  earlier_.clear();
  for (const ActiveConstraints::ActiveRow& active : rows)
    earlier_.push_back(active.friction ? 0 : series_.earlier_speed(active.constraint, k + 1));
  const int usual_passes = rows.size() > 2 && k < 3 && (k == 0 || island_->constraints.size() > 1) ? 2 : 1;
  const int passes = active_.has_unequal_masses() ? 3 : usual_passes;
  double last = 0;
  for (int pass = 0; pass < (active_.has_unequal_masses() ? most_passes : passes); ++pass) {
    const double largest = measure_term(k);
    if (pass >= passes && !(16 * largest < last)) break;
    last = largest;
    active_.solve();
    series_.correct_term(k, active_.change);
    for (Index i = 0; i < rows.size(); ++i) {
      const ActiveConstraints::ActiveRow& active = rows[i];
      const double force = active_.values[i] * (k + 1) / series_.unit();
      if (active.friction) {
        series_.add_friction(active.constraint, *active.friction, k, active.axis * force);
      } else {
        series_.add_force(active.constraint, k, force);
      }
    }
  }
}

bool TaylorIntegrator::is_at_rest(const Pace& pace) {
  const Precision& precision = world_.precision;
  const double acceleration = pace.acceleration + square(pace.spring_rate) * pace.size / 1000;
  still_speed_ = precision.still * std::max(pace.speed, std::sqrt(acceleration * pace.size));
  const auto members = series_.members();
  return std::all_of(members.begin(), members.end(), [&](const TaylorSeries::Member& member) {
    const BodySim& sim = world_.bodies[member.body];
    if (sim.fixed) return is_zero(member.velocity[0]) && !member.turns;
    const double noise = 16 * epsilon * force_scales_.on(member.body) * sim.inverse_mass;
    const double change = size_of(member.velocity[1]) + size_of(member.spin[1]) * sim.size / 2;
    const double speed = size_of(member.velocity[0]) + (member.turns ? size_of(member.spin[0]) * sim.size : 0);
    return speed <= still_speed_ && change / series_.unit() <= precision.accuracy * acceleration + noise;
  });
}

double TaylorIntegrator::longest_steady_step() const {
  return std::clamp(elapsed(island_->since, world_.now) / series_.unit(), first_span, longest_span);
}

double TaylorIntegrator::longest_step() const {
  // Errors are measured against the motion itself where that is small, as in a stiff spring's.
  double travel = 0;
  for (const TaylorSeries::Member& member : series_.members()) {
    travel = std::max(travel, size_of(member.position[1]) + size_of(member.position[2]));
  }
  double span = longest_steady_step();
  for (const TaylorSeries::Member& member : series_.members()) {
    const double size = std::min(world_.bodies[member.body].size, world_.bodies[island_->bodies[0]].size * 1e3);
    const double tolerance = world_.precision.step_error * std::clamp(4 * travel, 1e-4 * size, size);
    span = trusted_span(member.position, tolerance, span);
    // In a very short step, a small error of position is a large one of velocity.
    for (int k = series_order - 1; k <= series_order; ++k)
      span = trusted_span(size_of(member.position[k]), k - 1, 4 * tolerance, span);
    for (int axis = 0; member.turns && axis < world_.dimension; ++axis) {
      span = trusted_span(member.axes[axis], world_.precision.step_error, span);
    }
    // Friction spins up balls, whose axes are not followed.
    for (int k = series_order - 2; k < series_order && world_.model->has_friction(); ++k) {
      span = trusted_span(size_of(member.spin[k]) * series_.unit() * std::min(size, 1e50), k, 48 * tolerance, span);
    }
  }
  return span;
}

double TaylorIntegrator::first_soft_change(Index index, double until) const {
  const Constraint& constraint = island_->constraints[index];
  const Series<double> gap = series_.gap(index);
  const SoftLimits limits = soft_limits(world_, constraint);
  double time =
      std::min(first_fall(gap, -limits.deepest, 0, until), first_fall(negated(gap), limits.shallowest, 0, until));
  if (limits.fastest_opening < infinity) {
    Series<double> closing{.degree = gap.degree - 1};
    for (int k = 0; k < gap.degree; ++k) closing[k] = -(k + 1) * gap[k + 1];
    time = std::min(time,
                    first_fall(closing, std::min(closing[0], 0.0) - limits.fastest_opening * series_.unit(), 0, until));
  }
  return time;
}

double TaylorIntegrator::first_change(Index index, double until) {
  const Constraint& constraint = island_->constraints[index];
  const TaylorSeries::Track& track = series_.track(index);
  const Margins margins = world_.margins(constraint);
  double time = infinity;
  const auto watch = [&](const Series<double>& series, double level) {
    time = std::min(time, first_fall(series, level, 0, std::min(time, until)));
  };
  if (constraint.active && constraint.is_one_sided()) {
    watch(track.force, -least_pull * force_scales_.at(constraint) - std::numeric_limits<double>::min());
  }
  if (constraint.role == Constraint::Role::rope && !constraint.active) {
    const Series<double> gap = series_.gap(index);
    time = std::min(time, closing_time(gap, std::min(constraint.floor, gap[0]), margins.sink, until));
  }
  if (constraint.role == Constraint::Role::soft && constraint.active)
    watch(negated(track.force), -(1 + 1e-6) * yield_force(world_, constraint));
  if (constraint.role == Constraint::Role::soft && !constraint.active) time = first_soft_change(index, until);
  if (constraint.role == Constraint::Role::spring && constraint.form == Constraint::Form::span && constraint.rest > 0)
    watch(track.measure, -2 * margins.sink);
  if (!constraint.is_contact()) return time;
  if (constraint.active && constraint.has_friction())
    time = std::min(time, first_friction_change(index, std::min(time, until)));
  // Where bodies overlap, the end of a face is not sharply placed.
  const double depth = world_.soft ? constraint.compression.peak + constraint.compression.pardon
                                   : world_.pairs[constraint.source].allowance;
  world_.fences(constraint, fences_);
  for (const Fence& fence : fences_) {
    const Series<Vector> direction = series_.carried(fence.on_b ? track.b : track.a, fence.direction);
    const Series<Vector>& arm = fence.on_b ? track.arm_b : track.arm_a;
    Series<double> inside;
    if (fence.watch == Fence::Watch::place) {
      inside = dot(direction, arm);
    } else {
      inside.add(dot(direction, track.normal), constraint.size);
    }
    watch(inside, std::min(fence.least, inside[0]) - 4 * margins.touch - depth / 8);
  }
  return time;
}

/// A `degree` of zero is rest.
void TaylorIntegrator::give_paths(int degree, double duration) {
  for (Index i = 0; i < island_->bodies.size(); ++i) {
    const TaylorSeries::Member& member = series_.members()[i];
    BodySim& sim = world_.bodies[member.body];
    Motion& motion = world_.motion(member.body);
    Path& path = sim.path;
    path = {world_.now,   later(world_.now, duration), series_.unit(), member.position, member.spin,
            motion.angle, motion.orientation};
    if (degree == 0) {
      motion.velocity = {};
      const bool stopped_by_friction =
          world_.model->has_friction() && size_of(motion.spin) * sim.size <= 16 * still_speed_;
      if (member.turns || stopped_by_friction) path.spin[0] = motion.spin = {};
      path.position.degree = path.spin.degree = 0;
    }
    trim(path.position, 0);
    trim(path.spin, 0);
  }
}

/// It keeps its force, which is right only while its gap stays shut, or its slip zero.
double TaylorIntegrator::first_parting(const ActiveConstraints::ActiveRow& active, double until, double play) const {
  const Constraint& constraint = island_->constraints[active.constraint];
  const Series<double> measure =
      active.friction ? dot({{active.axis}}, series_.drag(active.constraint, *active.friction).motion.part)
                      : series_.gap(active.constraint);
  const double floor =
      active.friction ? -std::abs(measure[0]) - constraint.slow_slip / 64 : std::min(constraint.floor, -3 * play);
  return std::min(first_fall(measure, floor, 0, until), first_fall(negated(measure), floor, 0, until));
}

bool TaylorIntegrator::end_at_partings(double& until) const {
  const double play = joint_play();
  bool joint_parts = false;
  for (const ActiveConstraints::ActiveRow& active : active_.rows) {
    const Constraint& constraint = island_->constraints[active.constraint];
    if (active.independent && !(active_.has_unequal_masses() && !active.friction)) continue;
    const double parting = first_parting(active, until, 0);
    if (!(parting < until)) continue;
    joint_parts = joint_parts || (!active.independent && !constraint.is_contact());
    const bool has_play = !active.independent && constraint.role == Constraint::Role::joint;
    until = std::min(until, has_play ? first_parting(active, until, play) : parting);
  }
  return joint_parts;
}

double TaylorIntegrator::finish_series() {
  const int order = series_.is_steady() ? 2 : series_order;
  for (int k = 1; k < order - 1; ++k) {
    series_.add_term(k, true);
    constrain_term(k);
  }
  series_.finish(order);
  return order == series_order ? longest_step() : longest_steady_step();
}

TaylorIntegrator::Ending TaylorIntegrator::plan(Island& island) {
  island_ = &island;
  std::vector<Constraint>& constraints = island.constraints;
  world_.enrol(island.bodies);
  active_.factor(island);
  if (world_.model->has_friction()) spare_full_friction();
  if (!active_.rows.empty() && !remove_drift() && !remove_drift_without_weak_joint()) return Ending::failure;
  const Pace pace = Pace::of(world_, island.bodies, constraints);
  series_.start(island.bodies, constraints, pace);
  series_.add_term(0, true);
  if (!take_headings()) {
    for (const Index body : island.bodies) {
      world_.let_fly(body);
      world_.bodies[body].path.end = world_.now;
    }
    return Ending::change;
  }
  // Forces that balance already are left alone. Nearly redundant supports would magnify their round-off.
  if (world_.model->has_friction()) {
    force_scales_.sum(island.bodies, constraints);
    if (is_at_rest(pace)) {
      give_paths(0, infinity);
      return Ending::step;
    }
  }
  if (!active_.add_drags()) return Ending::failure;
  constrain_term(0);
  take_forces();
  force_scales_.sum(island.bodies, constraints);
  const bool pulls = std::any_of(constraints.begin(), constraints.end(), [this](const Constraint& constraint) {
    return (constraint.is_one_sided() && -constraint.force > least_pull * force_scales_.at(constraint)) ||
           is_overloaded(constraint);
  });
  island.forces.assign(world_.soft ? constraints.size() : 0, {});
  if (!pulls && is_at_rest(pace)) {
    for (Index i = 0; i < island.forces.size(); ++i) island.forces[i][0] = constraints[i].force;
    give_paths(0, infinity);
    return Ending::step;
  }

  const double span = finish_series();
  if (!(span > (world_.model->has_friction() ? jammed_span : 0))) return Ending::failure;
  double until = span;
  for (Index i = 0; i < constraints.size(); ++i) until = std::min(until, first_change(i, until));
  const bool joint_parts = end_at_partings(until);
  for (Index i = 0; i < island.forces.size(); ++i) island.forces[i] = series_.track(i).force;
  give_paths(series_order, until * series_.unit());
  const bool at_dead_point = joint_parts && regains_rank();
  if ((at_dead_point || span < short_span) && pass_dead_point(pace, at_dead_point)) return Ending::step;
  return until < span ? Ending::change : Ending::step;
}

} // namespace carom::detail
