#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "dynamics/rigid/time_stepping/energy_guard.hpp"

#include <utility>

namespace carom::detail {

template <class Visit> void MoreauJeanStep::for_each_constraint(Visit visit) {
  std::for_each(links_.begin(), links_.end(), visit);
  std::for_each(contacts_.contacts.begin(), contacts_.contacts.end(), visit);
}

/// Puts the fixed bodies that move where they are at the end of the step, or back.
void MoreauJeanStep::move_walls(bool forget) {
  const auto move = [&](Index body) {
    const BodySim& sim = world_.bodies[body];
    if (!sim.is_moving_wall()) return;
    if (forget) {
      world_.forget_motion(body);
    } else {
      world_.set_motion(body, Motion::of(sim.path.state_at(later(island_->plan.start, duration_), world_.dimension)));
    }
  };
  for (const Constraint& constraint : island_->constraints) move(constraint.a);
  for (const NearPair& near : island_->plan.pairs) {
    for (const Index collider : {world_.pairs[near.pair].a, world_.pairs[near.pair].b})
      move(world_.colliders[collider].body);
  }
}

/// Half a step of gravity, outside forces and precession.
void MoreauJeanStep::kick(bool at_end) {
  for (Index k = 0; k < solver_.velocities.size(); ++k) {
    const BodySim& sim = world_.bodies[island_->bodies[k]];
    if (sim.inertia_tensor) {
      const Pose<double>& pose = at_end ? sim.motion.pose : island_->plan.starts[k].pose;
      solver_.velocities[k].angular =
          pose.turned(sim.inertia_tensor->precessed(pose.turned_back(solver_.velocities[k].angular), duration_ / 2));
    }
    const Twist free = world_.free_acceleration(sim);
    solver_.velocities[k].linear += free.linear * (duration_ / 2);
    solver_.velocities[k].angular += free.angular * (duration_ / 2);
    acceleration_ = std::max(acceleration_, size_of(free.linear));
  }
}

/// False if a body goes beyond its reach.
bool MoreauJeanStep::place() {
  travels_.clear();
  bool within_reach = true;
  for (Index k = 0; k < tried_.size(); ++k) {
    const BodySim& sim = world_.bodies[island_->bodies[k]];
    const Twist last = std::exchange(tried_[k], solver_.velocities[k]);
    const auto& [velocity, spin] = tried_[k];
    Motion motion = island_->plan.starts[k];
    motion.displace(velocity * duration_, spin * duration_, world_.dimension);
    motion.velocity = velocity;
    motion.spin = spin;
    world_.set_motion(island_->bodies[k], motion);
    const auto leg = [&](const Vector& linear, const Vector& angular) {
      return Travel::Leg{linear * duration_, size_of(angular) * sim.arm * duration_};
    };
    travels_.push_back({leg(tried_[k].linear, tried_[k].angular),
                        leg(tried_[k].linear - last.linear, tried_[k].angular - last.angular)});
    within_reach = within_reach && travels_.back().whole.farthest() <= sim.reach;
  }
  return within_reach;
}

/// Brings the rows to where the bodies are being tried. Returns the worst miss, as a share of what is allowed.
double MoreauJeanStep::follow_constraints(int tries) {
  double worst = contacts_.update(travels_, tries);
  for (const StepConstraint& contact : contacts_.dropped) solver_.push(contact, Impulses::of(contact), -1);
  for (StepConstraint& link : links_) link.row = world_.row(link.constraint);
  // What the last step left is mended over a whole step, or it would take a great speed to mend it.
  const double kept = std::max(0.0, 1 - duration_ / island_->plan.usual_duration);
  worst *= kept > 0 ? threshold::short_step_overlap : 1;
  for_each_constraint([&](StepConstraint& stepped) {
    const Constraint& constraint = stepped.constraint;
    const bool joint = constraint.is_equality();
    const double allowance = constraint.is_contact() ? world_.pairs[constraint.source].allowance : 0;
    stepped.target = -allowance;
    if (kept > 0 || allowance > 0) {
      const double gap =
          JacobianRow::of(constraint, contacts_.motion_at_start(constraint.a), contacts_.motion_at_start(constraint.b))
              .gap;
      stepped.target = std::clamp(gap, -allowance, 0.0);
      stepped.target += kept * std::clamp(gap - stepped.target, -2 * tolerance_, joint ? 2 * tolerance_ : 0);
    }
    if (!constraint.is_contact()) {
      // A straight rope or chain between fixed ends carries a load only by the little that it has stretched.
      const double gap =
          JacobianRow::of(constraint, contacts_.motion_at_start(constraint.a), contacts_.motion_at_start(constraint.b))
              .gap;
      const double play = std::clamp(gap, -tolerance_ / 2, joint ? tolerance_ / 2 : 0);
      stepped.target += (1 - kept) * play;
    }
    const double miss = stepped.row.gap - stepped.target;
    worst = std::max(worst, (joint || stepped.impulse > 0 ? std::abs(miss) : -miss) / tolerance_);
  });
  return contacts_.dropped.empty() ? worst : infinity;
}

void MoreauJeanStep::start_constraints() {
  links_.clear();
  for (const Constraint& constraint : island_->constraints) {
    if (constraint.is_rigid())
      links_.push_back(
          {.constraint = constraint, .impulse = constraint.force * duration_ / 2, .was_closed = constraint.force != 0});
  }
  contacts_.start(island_->plan, duration_ / 2);
  solver_.start(*island_, tolerance_);
}

void MoreauJeanStep::pull_springs(bool at_end) {
  for (const Constraint& constraint : island_->constraints) {
    if (!constraint.is_spring()) continue;
    const Motion a = at_end ? world_.motion(constraint.a) : contacts_.motion_at_start(constraint.a);
    const Motion b = at_end ? world_.motion(constraint.b) : contacts_.motion_at_start(constraint.b);
    const JacobianRow row = JacobianRow::of(constraint, a, b);
    solver_.push(constraint, row, elastic_force(world_, constraint, row.gap, row.speed(a, b)) * duration_ / 2);
  }
}

bool MoreauJeanStep::find_positions() {
  solver_.velocities = first_velocities_;
  tried_.assign(solver_.velocities.size(), {});
  place();
  follow_constraints(0);
  kick(false);
  pull_springs(false);
  for_each_constraint([this](const StepConstraint& stepped) { solver_.push(stepped, Impulses::of(stepped), 1); });
  for (int tries = 0; tries < threshold::most_tries; ++tries) {
    solver_.clear_rows();
    for_each_constraint([this](const StepConstraint& stepped) {
      solver_.add_rows(stepped,
                       (stepped.row.gap - stepped.target) / duration_ +
                           solver_.speed(stepped.constraint, stepped.row, solver_.velocities) -
                           solver_.speed(stepped.constraint, stepped.row, tried_),
                       Impulses::of(stepped));
    });

    const bool solved = solver_.solve(duration_, tries);
    first_friction_error_ = solver_.friction_error();
    for_each_constraint([this](StepConstraint& stepped) {
      const Impulses impulses = solver_.take_impulses(stepped);
      stepped.impulse = impulses.normal;
      stepped.friction_impulses = impulses.frictions;
      if (solver_.shoving) stepped.impulse = 0;
    });
    if (!place() || !solved) return false;
    if (!(follow_constraints(tries + 1) <= 1)) continue;
    kick(true);
    pull_springs(true);
    return true;
  }
  return false;
}

/// Where heavy bodies nip a light one, flinging it aside is always the cheaper way on paper, and Newton's method never
/// settles. So all are moved apart as equals. That is no impulse, and the second half does all the work on velocities.
bool MoreauJeanStep::shove_apart() {
  start_constraints();
  solver_.shoving = true;
  const bool solved = find_positions();
  solver_.shoving = false;
  for_each_constraint([](StepConstraint& stepped) {
    stepped.impulse = 0;
    stepped.friction_impulses = {};
  });
  solver_.velocities = first_velocities_;
  for (const bool at_end : {false, true}) {
    kick(at_end);
    pull_springs(at_end);
  }
  return solved;
}

/// As much of the first half's impulses as was no impact.
Impulses MoreauJeanStep::second_guess(const StepConstraint& stepped) const {
  if (stepped.constraint.is_equality()) return {stepped.impulse};
  if (!stepped.was_closed || stepped.impulse == 0) return {};
  Impulses guess{std::min(stepped.impulse, stepped.constraint.force * duration_)};
  for (const Friction::Kind kind : friction_kinds)
    guess.frictions[kind] = stepped.friction_impulses[kind] * (guess.normal / stepped.impulse);
  return guess;
}

/// A rebound this slow would be over within a step.
double MoreauJeanStep::slow_speed() const {
  return acceleration_ * island_->plan.usual_duration + tolerance_ / island_->plan.usual_duration;
}

bool MoreauJeanStep::find_velocities(bool bounce) {
  closed_.clear();
  solver_.clear_rows();
  for_each_constraint([&](StepConstraint& stepped) {
    const bool joint = stepped.constraint.is_equality();
    if (!joint && stepped.row.gap - stepped.target > threshold::closed_gap * tolerance_) return;
    const double before = solver_.speed(stepped.constraint, stepped.row, first_velocities_);
    const bool struck = !joint && !stepped.was_closed && stepped.impulse > 0 && -before > slow_speed();
    closed_.push_back({&stepped, before, struck, second_guess(stepped)});
    solver_.push(stepped, closed_.back().second, 1);
  });
  for (const auto& [stepped, before, struck, impulse] : closed_) {
    const Constraint& constraint = stepped->constraint;
    const double restitution = bounce && struck ? world_.restitution(constraint) : 0;
    solver_.add_rows(*stepped, solver_.speed(constraint, stepped->row, solver_.velocities) + restitution * before,
                     impulse);
    for (const Index body : {constraint.a, constraint.b}) driven_ = driven_ || world_.bodies[body].is_moving_wall();
  }
  const bool solved = solver_.solve(island_->plan.usual_duration, 0);
  for (Closed& closed : closed_) closed.second = solver_.take_impulses(*closed.stepped);
  return solved;
}

/// With the work of steady forces counted from the start of the step.
double MoreauJeanStep::energy(bool at_end) {
  const std::vector<Twist>& velocities = at_end ? solver_.velocities : first_velocities_;
  double sum = 0;
  for (Index k = 0; k < velocities.size(); ++k) {
    const BodySim& sim = world_.bodies[island_->bodies[k]];
    const Twist free = world_.free_acceleration(sim);
    const double gone = at_end ? duration_ : 0;
    sum += sim.mass * (length_squared(velocities[k].linear) / 2 - dot(free.linear, tried_[k].linear) * gone);
    const Pose<double>& pose = at_end ? sim.motion.pose : island_->plan.starts[k].pose;
    sum += sim.turning_energy(pose, velocities[k].angular) - dot(sim.push.angular, tried_[k].angular) * gone;
  }
  for (const Constraint& constraint : island_->constraints) {
    if (!constraint.is_spring()) continue;
    const auto motion = [&](Index body) { return at_end ? world_.motion(body) : contacts_.motion_at_start(body); };
    sum +=
        stored_energy(world_, constraint, JacobianRow::of(constraint, motion(constraint.a), motion(constraint.b)).gap);
    driven_ = driven_ || world_.bodies[constraint.a].is_moving_wall();
  }
  return sum;
}

void MoreauJeanStep::record(StepOutcome& outcome) {
  for (Index k = 0; k < solver_.velocities.size(); ++k) {
    Motion& motion = world_.motion(island_->bodies[k]);
    motion.velocity = solver_.velocities[k].linear;
    motion.spin = solver_.velocities[k].angular;
    outcome.ends[k] = motion;
  }
  outcome.friction_unsettled =
      std::max(first_friction_error_, solver_.friction_error()) > threshold::noted_friction_error;
  for (const auto& [stepped, before, struck, second] : closed_) {
    const Impulses first = Impulses::of(*stepped);
    const Impulses& steady = std::abs(first.normal) < std::abs(second.normal) ? first : second;
    ClosedConstraint& closed = outcome.closed.emplace_back(
        ClosedConstraint{stepped->constraint, 2 * steady.normal / duration_, stepped->was_closed});
    closed.constraint.force = (first.normal + second.normal) / duration_;
    for (const Friction::Kind kind : friction_kinds) {
      closed.steady_frictions[kind] = steady.frictions[kind] * (2 / duration_);
      closed.constraint.frictions[kind].force = (first.frictions[kind] + second.frictions[kind]) / duration_;
    }
    if (!struck || world_.bodies[closed.constraint.a].pocket || world_.bodies[closed.constraint.b].pocket) continue;
    ContactResult& impact = outcome.impacts.emplace_back(world_.result_of(stepped->constraint, stepped->row));
    impact.before = before;
    impact.impulse = first.normal + second.normal;
    impact.friction_impulse =
        world_.on_later(closed.constraint, first.frictions[Friction::sliding] + second.frictions[Friction::sliding]);
  }
}

/// The second half.
bool MoreauJeanStep::finish(StepOutcome& outcome) {
  const double before = energy(false);
  const std::vector<Twist> coasting = solver_.velocities;
  bool solved = find_velocities(true);
  const bool bounced = std::any_of(closed_.begin(), closed_.end(), [](const Closed& closed) { return closed.struck; });
  double gain = energy(true) - before;
  if (bounced && (!solved || (gain > threshold::tolerable_gain * before && !driven_))) {
    solver_.velocities = coasting;
    solved = find_velocities(false);
    gain = energy(true) - before;
  }
  // To shed so much, for a light body that was flung, would stop the heavy ones dead.
  const bool flung = solver_.has_masses_far_apart() && !driven_ &&
                     gain > threshold::tolerable_gain * before + solver_.heaviest() * square(slow_speed());
  if (!solved || flung) return false;
  if (gain > 0 && !driven_) {
    std::vector<const Constraint*> constraints;
    constraints.reserve(closed_.size());
    for (const Closed& closed : closed_) constraints.push_back(&closed.stepped->constraint);
    shed_energy(world_, *island_, constraints, gain, solver_.velocities);
  }
  outcome.lost_energy = driven_ ? 0 : std::max(0.0, -gain);
  record(outcome);
  return true;
}

bool MoreauJeanStep::take(const Island& island, double duration, StepOutcome& outcome) {
  const StepPlan& plan = island.plan;
  island_ = &island;
  duration_ = duration;
  outcome.ends = plan.starts;
  outcome.closed.clear();
  outcome.impacts.clear();
  outcome.lost_energy = 0;
  outcome.friction_unsettled = false;
  outcome.stepped = duration >= threshold::shortest_share * plan.usual_duration;
  if (!outcome.stepped) {
    for (Motion& motion : outcome.ends)
      motion.displace(motion.velocity * duration, motion.spin * duration, world_.dimension);
    return true;
  }

  world_.enrol(island.bodies);
  first_velocities_.clear();
  tolerance_ = infinity;
  double round_off = 0;
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const Index body = island.bodies[k];
    first_velocities_.push_back({plan.starts[k].velocity, plan.starts[k].spin});
    world_.set_motion(body, plan.starts[k]);
    const Margins margins = world_.margins(body, body, 0);
    tolerance_ = std::min(tolerance_, step_tolerance(world_.precision, world_.bodies[body].size, margins));
    round_off = std::max(round_off, margins.round_off);
  }
  tolerance_ = std::max(tolerance_, threshold::step_round_offs * round_off);
  acceleration_ = 0;
  driven_ = false;
  start_constraints();
  move_walls(false);

  const bool may_shove = duration <= threshold::shoving_share * plan.usual_duration;
  const bool solved = (find_positions() && finish(outcome)) || (may_shove && shove_apart() && finish(outcome));
  move_walls(true);
  for (const Index body : island.bodies) world_.forget_motion(body);
  return solved;
}

void MoreauJeanStep::take_until_now(const Island& island, StepOutcome& outcome) {
  // The whole step had a way, so if this has none, its ends are near.
  if (!take(island, elapsed(island.plan.start, world_.now), outcome))
    outcome = {.ends = island.plan.nearer_end(world_.now)};
}

std::vector<Constraint> MoreauJeanStep::hardest_pressed() const {
  std::vector<StepConstraint> all = links_;
  all.insert(all.end(), contacts_.contacts.begin(), contacts_.contacts.end());
  std::stable_sort(all.begin(), all.end(), [](const StepConstraint& p, const StepConstraint& q) {
    return std::abs(p.impulse) > std::abs(q.impulse);
  });
  std::vector<Constraint> constraints;
  for (const StepConstraint& stepped : all) {
    if (std::abs(stepped.impulse) >= std::abs(all[0].impulse) / threshold::named_impulses)
      constraints.push_back(stepped.constraint);
  }
  return constraints;
}

} // namespace carom::detail
