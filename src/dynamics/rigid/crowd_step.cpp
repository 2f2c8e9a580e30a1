#include "dynamics/rigid/crowd_step.hpp"

#include "dynamics/rigid/pace.hpp"
#include "dynamics/rigid/soft.hpp"

#include <utility>

namespace carom::detail {
namespace {

constexpr int most_tries = 12;
/// Of what the solver aims at: an error of friction that is worth a note.
constexpr double noted_friction_error = 100;
/// Of a whole step. Over a shorter time, the round-off of a gap would look like a speed.
constexpr double shortest_share = 1e-6;
/// Past this, the warm solver may fail for want of digits, and no shorter step would help it.
constexpr double great_mass_ratio = 1e5;
/// Of a whole step. Shorter steps are tried first.
constexpr double shoving_share = 1.0 / 256;

} // namespace

template <class Visit> void CrowdStep::for_each_restraint(Visit visit) {
  std::for_each(links_.begin(), links_.end(), visit);
  std::for_each(contacts_.contacts.begin(), contacts_.contacts.end(), visit);
}

/// Puts the fixed bodies that move where they are at the end of the step, or back.
void CrowdStep::move_walls(bool forget) {
  const auto move = [&](Index body) {
    const Mover& mover = stage_.movers[body];
    if (!mover.is_moving_wall()) return;
    if (forget) {
      stage_.forget_motion(body);
    } else {
      stage_.set_motion(body, Motion::of(mover.path.state_at(later(island_->plan.start, duration_), stage_.dimension)));
    }
  };
  for (const Tie& tie : island_->ties) move(tie.a);
  for (const NearPair& near : island_->plan.pairs) {
    for (const Index solid : {stage_.pairs[near.pair].a, stage_.pairs[near.pair].b}) move(stage_.solids[solid].body);
  }
}

/// Half a step of gravity, outside forces and precession.
void CrowdStep::kick(bool at_end) {
  for (Index k = 0; k < velocities_.size(); ++k) {
    const Mover& mover = stage_.movers[island_->bodies[k]];
    if (mover.lopsided) {
      const Pose<double>& pose = at_end ? mover.motion.pose : island_->plan.starts[k].pose;
      velocities_[k].angular =
          pose.turned(mover.lopsided->precessed(pose.turned_back(velocities_[k].angular), duration_ / 2));
    }
    const Twist free = stage_.free_acceleration(mover);
    velocities_[k].linear += free.linear * (duration_ / 2);
    velocities_[k].angular += free.angular * (duration_ / 2);
    acceleration_ = std::max(acceleration_, size_of(free.linear));
  }
}

/// False if a body goes beyond its reach.
bool CrowdStep::place() {
  travels_.clear();
  bool within_reach = true;
  for (Index k = 0; k < tried_.size(); ++k) {
    const Mover& mover = stage_.movers[island_->bodies[k]];
    const Twist last = std::exchange(tried_[k], velocities_[k]);
    const auto& [velocity, spin] = tried_[k];
    Motion motion = island_->plan.starts[k];
    motion.displace(velocity * duration_, spin * duration_, stage_.dimension);
    motion.velocity = velocity;
    motion.spin = spin;
    stage_.set_motion(island_->bodies[k], motion);
    const auto leg = [&](const Vector& linear, const Vector& angular) {
      return Travel::Leg{linear * duration_, size_of(angular) * mover.arm * duration_};
    };
    travels_.push_back({leg(tried_[k].linear, tried_[k].angular),
                        leg(tried_[k].linear - last.linear, tried_[k].angular - last.angular)});
    within_reach = within_reach && travels_.back().whole.farthest() <= mover.reach;
  }
  return within_reach;
}

/// Brings the rows to where the bodies are being tried. Returns the worst miss, as a share of what is allowed.
double CrowdStep::follow_restraints(int tries) {
  double worst = contacts_.update(travels_, tries);
  for (const Restraint& contact : contacts_.dropped) push(contact, Impulses::of(contact), -1);
  for (Restraint& link : links_) link.row = stage_.row(link.tie);
  // What the last step left is mended over a whole step, or it would take a great speed to mend it.
  const double kept = std::max(0.0, 1 - duration_ / island_->plan.usual_duration);
  worst *= kept > 0 ? 0.25 : 1;
  for_each_restraint([&](Restraint& restraint) {
    const Tie& tie = restraint.tie;
    const bool joint = tie.role == Tie::Role::joint;
    const double allowance = tie.is_contact() ? stage_.pairs[tie.source].allowance : 0;
    restraint.target = -allowance;
    if (kept > 0 || allowance > 0) {
      const double gap = Row::of(tie, contacts_.motion_at_start(tie.a), contacts_.motion_at_start(tie.b)).gap;
      restraint.target = std::clamp(gap, -allowance, 0.0);
      restraint.target += kept * std::clamp(gap - restraint.target, -2 * tolerance_, joint ? 2 * tolerance_ : 0);
    }
    if (!tie.is_contact()) {
      // A straight rope or chain between fixed ends carries a load only by the little that it has stretched.
      const double gap = Row::of(tie, contacts_.motion_at_start(tie.a), contacts_.motion_at_start(tie.b)).gap;
      const double play = std::clamp(gap, -tolerance_ / 2, joint ? tolerance_ / 2 : 0);
      restraint.target += (1 - kept) * play;
    }
    const double miss = restraint.row.gap - restraint.target;
    worst = std::max(worst, (joint || restraint.impulse > 0 ? std::abs(miss) : -miss) / tolerance_);
  });
  return contacts_.dropped.empty() ? worst : infinity;
}

void CrowdStep::start_restraints() {
  links_.clear();
  for (const Tie& tie : island_->ties) {
    if (tie.is_rigid()) links_.push_back({.tie = tie, .impulse = tie.force * duration_ / 2, .gripped = tie.force != 0});
  }
  contacts_.start(island_->plan, duration_ / 2);
  solver_.start(static_cast<Index>(island_->bodies.size()), heaviest_);
}

void CrowdStep::pull_springs(bool at_end) {
  for (const Tie& tie : island_->ties) {
    if (tie.role != Tie::Role::spring) continue;
    const Motion a = at_end ? stage_.motion(tie.a) : contacts_.motion_at_start(tie.a);
    const Motion b = at_end ? stage_.motion(tie.b) : contacts_.motion_at_start(tie.b);
    const Row row = Row::of(tie, a, b);
    push(tie, row, elastic_force(stage_, tie, row.gap, row.speed(a, b)) * duration_ / 2);
  }
}

bool CrowdStep::find_positions() {
  velocities_ = first_velocities_;
  tried_.assign(velocities_.size(), {});
  place();
  follow_restraints(0);
  kick(false);
  pull_springs(false);
  for_each_restraint([this](const Restraint& restraint) { push(restraint, Impulses::of(restraint), 1); });
  for (int tries = 0; tries < most_tries; ++tries) {
    problem_.clear();
    for_each_restraint([this](const Restraint& restraint) {
      add_rows(restraint,
               (restraint.row.gap - restraint.target) / duration_ + speed(restraint.tie, restraint.row, velocities_) -
                   speed(restraint.tie, restraint.row, tried_),
               Impulses::of(restraint));
    });

    const bool solved = solve(duration_, tries);
    first_friction_error_ = friction_error_;
    for_each_restraint([this](Restraint& restraint) {
      const Impulses impulses = take_impulses(restraint);
      restraint.impulse = impulses.normal;
      restraint.friction_impulses = impulses.frictions;
      if (shoving_) restraint.impulse = 0;
    });
    if (!place() || !solved) return false;
    if (!(follow_restraints(tries + 1) <= 1)) continue;
    kick(true);
    pull_springs(true);
    return true;
  }
  return false;
}

/// Where heavy bodies nip a light one, flinging it aside is always the cheaper way on paper, and Newton's method never
/// settles. So all are moved apart as equals. That is no impulse, and the second half does all the work on velocities.
bool CrowdStep::shove_apart() {
  start_restraints();
  shoving_ = true;
  const bool solved = find_positions();
  shoving_ = false;
  for_each_restraint([](Restraint& restraint) {
    restraint.impulse = 0;
    restraint.friction_impulses = {};
  });
  velocities_ = first_velocities_;
  for (const bool at_end : {false, true}) {
    kick(at_end);
    pull_springs(at_end);
  }
  return solved;
}

/// As much of the first half's impulses as was no impact.
CrowdStep::Impulses CrowdStep::second_guess(const Restraint& restraint) const {
  if (restraint.tie.role == Tie::Role::joint) return {restraint.impulse};
  if (!restraint.gripped || restraint.impulse == 0) return {};
  Impulses guess{std::min(restraint.impulse, restraint.tie.force * duration_)};
  for (const Friction::Kind kind : friction_kinds)
    guess.frictions[kind] = restraint.friction_impulses[kind] * (guess.normal / restraint.impulse);
  return guess;
}

/// A rebound this slow would be over within a step.
double CrowdStep::slow_speed() const {
  return acceleration_ * island_->plan.usual_duration + tolerance_ / island_->plan.usual_duration;
}

bool CrowdStep::find_velocities(bool bounce) {
  closed_.clear();
  problem_.clear();
  for_each_restraint([&](Restraint& restraint) {
    const bool joint = restraint.tie.role == Tie::Role::joint;
    if (!joint && restraint.row.gap - restraint.target > 4 * tolerance_) return;
    const double before = speed(restraint.tie, restraint.row, first_velocities_);
    const bool struck = !joint && !restraint.gripped && restraint.impulse > 0 && -before > slow_speed();
    closed_.push_back({&restraint, before, struck, second_guess(restraint)});
    push(restraint, closed_.back().second, 1);
  });
  for (const auto& [restraint, before, struck, impulse] : closed_) {
    const Tie& tie = restraint->tie;
    const double restitution = bounce && struck ? stage_.restitution(tie) : 0;
    add_rows(*restraint, speed(tie, restraint->row, velocities_) + restitution * before, impulse);
    for (const Index body : {tie.a, tie.b}) driven_ = driven_ || stage_.movers[body].is_moving_wall();
  }
  const bool solved = solve(island_->plan.usual_duration, 0);
  for (Closed& closed : closed_) closed.second = take_impulses(*closed.restraint);
  return solved;
}

void CrowdStep::record(CrowdOutcome& outcome) {
  for (Index k = 0; k < velocities_.size(); ++k) {
    Motion& motion = stage_.motion(island_->bodies[k]);
    motion.velocity = velocities_[k].linear;
    motion.spin = velocities_[k].angular;
    outcome.ends[k] = motion;
  }
  outcome.friction_unsettled = std::max(first_friction_error_, friction_error_) > noted_friction_error;
  for (const auto& [restraint, before, struck, second] : closed_) {
    const Impulses first = Impulses::of(*restraint);
    const Impulses& steady = std::abs(first.normal) < std::abs(second.normal) ? first : second;
    ClosedTie& closed =
        outcome.closed.emplace_back(ClosedTie{restraint->tie, 2 * steady.normal / duration_, restraint->gripped});
    closed.tie.force = (first.normal + second.normal) / duration_;
    for (const Friction::Kind kind : friction_kinds) {
      closed.steady_frictions[kind] = steady.frictions[kind] * (2 / duration_);
      closed.tie.frictions[kind].force = (first.frictions[kind] + second.frictions[kind]) / duration_;
    }
    if (!struck || stage_.movers[closed.tie.a].pocket || stage_.movers[closed.tie.b].pocket) continue;
    ContactResult& impact = outcome.impacts.emplace_back(stage_.result_of(restraint->tie, restraint->row));
    impact.before = before;
    impact.impulse = first.normal + second.normal;
    impact.friction_impulse =
        stage_.on_later(closed.tie, first.frictions[Friction::sliding] + second.frictions[Friction::sliding]);
  }
}

/// The second half.
bool CrowdStep::finish(CrowdOutcome& outcome) {
  const double before = energy(false);
  const std::vector<Twist> coasting = velocities_;
  bool solved = find_velocities(true);
  const bool bounced = std::any_of(closed_.begin(), closed_.end(), [](const Closed& closed) { return closed.struck; });
  double gain = energy(true) - before;
  if (bounced && (!solved || (gain > 1e-2 * before && !driven_))) {
    velocities_ = coasting;
    solved = find_velocities(false);
    gain = energy(true) - before;
  }
  // To shed so much, for a light body that was flung, would stop the heavy ones dead.
  const bool flung = masses_far_apart_ && !driven_ && gain > 1e-2 * before + heaviest_ * square(slow_speed());
  if (!solved || flung) return false;
  if (gain > 0 && !driven_) shed_energy(gain);
  outcome.lost_energy = driven_ ? 0 : std::max(0.0, -gain);
  record(outcome);
  return true;
}

bool CrowdStep::take(const Island& island, double duration, CrowdOutcome& outcome) {
  const CrowdPlan& plan = island.plan;
  island_ = &island;
  duration_ = duration;
  outcome.ends = plan.starts;
  outcome.closed.clear();
  outcome.impacts.clear();
  outcome.lost_energy = 0;
  outcome.stepped = duration >= shortest_share * plan.usual_duration;
  if (!outcome.stepped) {
    for (Motion& motion : outcome.ends)
      motion.displace(motion.velocity * duration, motion.spin * duration, stage_.dimension);
    return true;
  }

  stage_.enrol(island.bodies);
  first_velocities_.clear();
  tolerance_ = infinity;
  double round_off = 0;
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const Index body = island.bodies[k];
    first_velocities_.push_back({plan.starts[k].velocity, plan.starts[k].spin});
    stage_.set_motion(body, plan.starts[k]);
    const Margins margins = stage_.margins(body, body, 0);
    tolerance_ = std::min(tolerance_, crowd_tolerance(stage_, stage_.movers[body].size, margins));
    round_off = std::max(round_off, margins.round_off);
  }
  tolerance_ = std::max(tolerance_, 4 * round_off);
  acceleration_ = 0;
  driven_ = false;
  const auto [lightest, heaviest] = mass_range(stage_, island.bodies);
  heaviest_ = heaviest;
  masses_far_apart_ = heaviest > great_mass_ratio * lightest;
  start_restraints();
  move_walls(false);

  const bool may_shove = duration <= shoving_share * plan.usual_duration;
  const bool solved = (find_positions() && finish(outcome)) || (may_shove && shove_apart() && finish(outcome));
  move_walls(true);
  for (const Index body : island.bodies) stage_.forget_motion(body);
  return solved;
}

std::vector<Tie> CrowdStep::hardest_pressed() const {
  std::vector<Restraint> all = links_;
  all.insert(all.end(), contacts_.contacts.begin(), contacts_.contacts.end());
  std::stable_sort(all.begin(), all.end(),
                   [](const Restraint& p, const Restraint& q) { return std::abs(p.impulse) > std::abs(q.impulse); });
  std::vector<Tie> ties;
  for (const Restraint& restraint : all) {
    if (std::abs(restraint.impulse) >= std::abs(all[0].impulse) / 100) ties.push_back(restraint.tie);
  }
  return ties;
}

} // namespace carom::detail
