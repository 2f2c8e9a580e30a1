#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// A free step keeps a tumbling body's energy and the size of its angular momentum. This small turn keeps its
/// direction.
Vector trim_of(const InertiaTensor& tensor, const Motion& start, double duration) {
  const Vector first = start.pose.turned_back(start.spin);
  // A spin that a joint holds dwindles until it has no direction.
  if (length(first) * duration <= epsilon) return {};
  const Vector middle = tensor.precessed(first, duration / 2);
  Motion end = start;
  end.displace({}, start.pose.turned(middle) * duration, 3);
  const Vector found = unit(end.pose.turned(tensor.matrix * tensor.precessed(middle, duration / 2)));
  return cross(found, unit(start.pose.turned(tensor.matrix * first)));
}

} // namespace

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
      // The spin is still that which turned the body, before its trim.
      Vector& spin = solver_.velocities[k].angular;
      if (at_end) spin += cross(trims_[k], spin + cross(trims_[k], spin) / 2.0);
      spin = pose.turned(sim.inertia_tensor->precessed(pose.turned_back(spin), duration_ / 2));
    }
    const Twist free = world_.free_acceleration(sim);
    solver_.velocities[k].linear += free.linear * (duration_ / 2);
    solver_.velocities[k].angular += free.angular * (duration_ / 2);
    acceleration_ = std::max(acceleration_, length(free.linear));
    if (at_end) solver_.velocities[k] += blows_.second_kicks(k);
  }
}

/// The velocities at the start, with what the blows add to their means.
void MoreauJeanStep::launch() {
  solver_.velocities.clear();
  for (Index k = 0; k < island_->bodies.size(); ++k)
    solver_.velocities.push_back(twist_of(island_->plan.starts[k]) + blows_.first_kicks(k));
}

JacobianRow MoreauJeanStep::row_at_start(const Constraint& constraint) const {
  return JacobianRow::of(constraint, contacts_.motion_at_start(constraint.a), contacts_.motion_at_start(constraint.b));
}

/// Moves each link's impulse to its row at the start of the step, as SHAKE has it. Along any later row it would damp a
/// swing. But a taut link swings sideways like a string, and only that damping lets a step be long beside this.
void MoreauJeanStep::pull_links_at_start() {
  for (StepConstraint& link : links_) {
    const Constraint& constraint = link.constraint;
    const double response = world_.bodies[constraint.a].inverse_mass + world_.bodies[constraint.b].inverse_mass;
    if (std::abs(link.impulse) * response * island_->plan.usual_duration >
        threshold::taut_share * constraint.size * duration_ / island_->plan.usual_duration)
      continue;
    const double impulse = link.impulse - std::exchange(link.impulse_at_start, link.impulse);
    solver_.push(constraint, link.row, -impulse);
    solver_.push(constraint, row_at_start(constraint), impulse);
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
    motion.displace({}, trims_[k], world_.dimension);
    motion.velocity = velocity;
    motion.spin = spin;
    world_.set_motion(island_->bodies[k], motion);
    const auto leg = [&](const Vector& linear, const Vector& angular) {
      return Travel::Leg{linear * duration_, length(angular) * sim.arm * duration_};
    };
    travels_.push_back({leg(tried_[k].linear, tried_[k].angular),
                        leg(tried_[k].linear - last.linear, tried_[k].angular - last.angular)});
    within_reach = within_reach && travels_.back().whole.farthest() <= sim.reach;
  }
  return within_reach;
}

/// Aims it at the travel that its speed would give. Returns by how much it misses that, unless it slips.
double MoreauJeanStep::follow_box(StepConstraint& box) const {
  const Constraint& constraint = box.constraint;
  const double miss =
      constraint.travel(row_at_start(constraint).gap, box.row.gap) - constraint.target_speed * duration_;
  box.target = box.row.gap - miss;
  return std::abs(box.impulse) < threshold::full_box * solver_.bound(constraint) ? std::abs(miss) : 0;
}

/// Brings the rows to where the bodies are being tried. Returns the worst miss, as a share of what is allowed.
double MoreauJeanStep::follow_constraints(int tries) {
  double worst = contacts_.update(travels_, tries);
  deepest_ = worst * island_->plan.overlap;
  for (const StepConstraint& contact : contacts_.dropped) solver_.push(contact, Impulses::of(contact), -1);
  for (StepConstraint& link : links_) link.row = world_.row(link.constraint);
  // What the last step left is mended over a whole step, or it would take a great speed to mend it.
  const double kept = std::max(0.0, 1 - duration_ / island_->plan.usual_duration);
  worst *= kept > 0 ? threshold::short_step_overlap : 1;
  for_each_constraint([&](StepConstraint& stepped) {
    const Constraint& constraint = stepped.constraint;
    if (constraint.is_box()) {
      worst = std::max(worst, follow_box(stepped) / tolerance_);
      return;
    }
    const bool joint = constraint.is_equality();
    const double allowance = constraint.is_contact() ? world_.pairs[constraint.source].allowance : 0;
    stepped.target = -allowance;
    if (kept > 0 || allowance > 0) {
      const double gap = row_at_start(constraint).gap;
      stepped.target = std::clamp(gap, -allowance, 0.0);
      stepped.target += kept * std::clamp(gap - stepped.target, -2 * tolerance_, joint ? 2 * tolerance_ : 0);
    }
    if (!constraint.is_contact()) {
      // A straight rope or chain between fixed ends carries a load only by the little that it has stretched.
      const double gap = row_at_start(constraint).gap;
      const double play = std::clamp(gap, -tolerance_ / 2, joint ? tolerance_ / 2 : 0);
      stepped.target += (1 - kept) * play;
    }
    const double miss = stepped.row.gap - stepped.target;
    worst = std::max(worst, (joint || stepped.impulse > 0 ? std::abs(miss) : -miss) / tolerance_);
  });
  // A right angle is also met half a turn away, where a hard blow on a light body can take it.
  const auto has_flipped = [this](const StepConstraint& link) {
    return link.constraint.form == Constraint::Form::turn &&
           dot(link.row.torque_b, row_at_start(link.constraint).torque_b) < 0;
  };
  return contacts_.dropped.empty() && std::none_of(links_.begin(), links_.end(), has_flipped) ? worst : infinity;
}

void MoreauJeanStep::start_constraints() {
  links_.clear();
  for (Index place = 0; place < island_->constraints.size(); ++place) {
    const Constraint& constraint = island_->constraints[place];
    if (constraint.is_rigid() || constraint.is_box())
      links_.push_back({.constraint = constraint,
                        .place = place,
                        .impulse = constraint.force * duration_ / 2,
                        .was_closed = constraint.force != 0});
  }
  contacts_.start(island_->plan, duration_ / 2);
  solver_.start(*island_, tolerance_, duration_);
}

void MoreauJeanStep::pull_springs(bool at_end) {
  for (const Constraint& constraint : island_->constraints) {
    if (!constraint.is_spring()) continue;
    const Motion a = at_end ? world_.motion(constraint.a) : contacts_.motion_at_start(constraint.a);
    const Motion b = at_end ? world_.motion(constraint.b) : contacts_.motion_at_start(constraint.b);
    const JacobianRow row = JacobianRow::of(constraint, a, b);
    solver_.push(constraint, row, frame_.spring_impulse(constraint, row, row.speed(a, b), at_end));
  }
}

bool MoreauJeanStep::find_positions() {
  launch();
  tried_.assign(solver_.velocities.size(), {});
  place();
  follow_constraints(0);
  kick(false);
  pull_springs(false);
  for_each_constraint([this](const StepConstraint& stepped) { solver_.push(stepped, Impulses::of(stepped), 1); });
  pull_links_at_start();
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
    if (tries < threshold::shake_tries && !solver_.shoving) pull_links_at_start();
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
  launch();
  for (const bool at_end : {false, true}) {
    kick(at_end);
    pull_springs(at_end);
  }
  return solved;
}

/// As much of the first half's impulses as was no impact.
Impulses MoreauJeanStep::second_guess(const StepConstraint& stepped) const {
  if (stepped.constraint.is_two_sided()) return {stepped.impulse};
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
    const bool joint = stepped.constraint.is_two_sided();
    if (!joint && stepped.row.gap - stepped.target > threshold::closed_gap * tolerance_) return;
    const double before = solver_.speed(stepped.constraint, stepped.row, first_velocities_);
    // A face that was down must not bounce on one corner whose feature has changed.
    const bool was_open = stepped.constraint.is_contact() ? world_.pairs[stepped.constraint.source].cache.empty()
                                                          : !joint && !stepped.was_closed;
    const bool struck = was_open && stepped.impulse > 0 && -before > slow_speed();
    closed_.push_back({&stepped, before, struck, second_guess(stepped)});
    solver_.push(stepped, closed_.back().second, 1);
  });
  for (const auto& [stepped, before, struck, impulse] : closed_) {
    const Constraint& constraint = stepped->constraint;
    const double restitution = bounce && struck ? world_.restitution(constraint, -before) : 0;
    const double speed = solver_.speed(constraint, stepped->row, solver_.velocities) - constraint.target_speed;
    solver_.add_rows(*stepped, speed + restitution * before, impulse);
  }
  const bool solved = solver_.solve(island_->plan.usual_duration, 0);
  for (Closed& closed : closed_) closed.second = solver_.take_impulses(*closed.stepped);
  return solved;
}

void MoreauJeanStep::record(StepOutcome& outcome) {
  const auto take_part = [&](const Constraint& constraint, Involvement touch) {
    for (const Index body : {constraint.a, constraint.b})
      outcome.note_party(world_.bodies[body].slot, world_.bodies[body], touch);
  };
  for (const Constraint& link : island_->constraints)
    take_part(link, link.is_equality() ? Involvement::held : Involvement::struck);
  // A warm start that is taken back along a later row leaves a trace.
  for (const NearPair& near : island_->plan.pairs) {
    if (world_.pairs[near.pair].cache.empty()) continue;
    for (const Index body : world_.bodies_of(world_.pairs[near.pair]))
      outcome.note_party(world_.bodies[body].slot, world_.bodies[body], Involvement::struck);
  }
  for (const StepConstraint& contact : contacts_.contacts) {
    if (contact.impulse > 0) take_part(contact.constraint, Involvement::struck);
  }
  for (Index k = 0; k < solver_.velocities.size(); ++k) {
    Motion& motion = world_.motion(island_->bodies[k]);
    motion.velocity = solver_.velocities[k].linear;
    motion.spin = solver_.velocities[k].angular;
    outcome.ends[k] = motion;
  }
  outcome.friction_unsettled =
      std::max(first_friction_error_, solver_.friction_error()) > threshold::noted_friction_error;
  outcome.unmended = island_->plan.overlap > world_.precision.step_overlap &&
                     deepest_ > threshold::closed_gap * world_.precision.step_overlap;
  for (const auto& [stepped, before, struck, second] : closed_) {
    const Constraint& constraint = stepped->constraint;
    const Impulses first = Impulses::of(*stepped);
    const Impulses& steady = std::abs(first.normal) < std::abs(second.normal) ? first : second;
    const Vector friction = first.frictions[Friction::sliding] + second.frictions[Friction::sliding];
    ClosedConstraint& closed = outcome.closed.emplace_back(
        ClosedConstraint{stepped->place,
                         constraint.is_contact(),
                         (first.normal + second.normal) / duration_,
                         friction / duration_,
                         {constraint.feature.value_or(Feature{}), 2 * steady.normal / duration_}});
    for (const Friction::Kind kind : friction_kinds)
      closed.steady.frictions[kind] = steady.frictions[kind] * (2 / duration_);
    const bool is_new = !stepped->was_closed && constraint.is_one_sided() && closed.force > 0;
    take_part(constraint, is_new ? Involvement::newly_held : Involvement::held);
    outcome.has_friction = outcome.has_friction || constraint.has_friction();
    if (!struck || world_.bodies[constraint.a].pocket || world_.bodies[constraint.b].pocket) continue;
    ContactResult& impact =
        outcome.impacts.emplace_back(StepImpact{duration_, world_.result_of(constraint, stepped->row)}).contact;
    impact.before = before / constraint.lever();
    impact.impulse = (first.normal + second.normal) * constraint.lever();
    impact.friction_impulse = world_.on_later(constraint, friction);
  }
}

Conservation::Energy MoreauJeanStep::conclude(StepOutcome& outcome) {
  outcome = struck_;
  record(outcome);
  Conservation conservation(world_, *island_, duration_, outcome);
  conservation.keep_momenta();
  return conservation.energy();
}

/// The second half.
bool MoreauJeanStep::finish(StepOutcome& outcome) {
  const std::vector<Twist> coasting = solver_.velocities;
  bool solved = find_velocities(true);
  const bool bounced = std::any_of(closed_.begin(), closed_.end(), [](const Closed& closed) { return closed.struck; });
  Conservation::Energy energy = conclude(outcome);
  if (bounced && (!solved || energy.gain > threshold::tolerable_gain * energy.before)) {
    solver_.velocities = coasting;
    solved = find_velocities(false);
    energy = conclude(outcome);
  }
  // To shed so much, for a light body that was flung, would stop the heavy ones dead.
  const bool flung = solver_.has_masses_far_apart() && energy.gain > threshold::tolerable_gain * energy.before +
                                                                         solver_.heaviest() * square(slow_speed());
  if (!solved || flung) return false;
  Conservation(world_, *island_, duration_, outcome).keep_energy(energy);
  return true;
}

bool MoreauJeanStep::take(const Island& island, double duration, StepOutcome& outcome) {
  const StepPlan& plan = island.plan;
  island_ = &island;
  duration_ = duration;
  world_.enrol(island.bodies);
  struck_.start(plan.starts);
  struck_.stepped = true;
  frame_.start(island, duration);
  blows_.follow(struck_);
  first_velocities_.clear();
  trims_.clear();
  tolerance_ = infinity;
  double round_off = 0;
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const Index body = island.bodies[k];
    const BodySim& sim = world_.bodies[body];
    first_velocities_.push_back(twist_of(plan.starts[k]) + blows_.kicks(k));
    trims_.push_back(sim.inertia_tensor ? trim_of(*sim.inertia_tensor, plan.starts[k], duration) : Vector{});
    world_.set_motion(body, plan.starts[k]);
    const Margins margins = world_.margins(body, body, 0);
    tolerance_ = std::min(tolerance_, step_tolerance(plan.overlap, sim.size, margins));
    round_off = std::max(round_off, margins.round_off);
  }
  tolerance_ = std::max(tolerance_, threshold::step_round_offs * round_off);
  acceleration_ = 0;
  start_constraints();
  move_walls(false);

  const bool may_shove = duration <= threshold::shoving_share * plan.usual_duration;
  const bool solved = (find_positions() && finish(outcome)) || (may_shove && shove_apart() && finish(outcome));
  move_walls(true);
  for (const Index body : island.bodies) world_.forget_motion(body);
  return solved;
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
