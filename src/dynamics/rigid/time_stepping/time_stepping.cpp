#include "dynamics/rigid/time_stepping/time_stepping.hpp"

#include "dynamics/rigid/constraints/contact.hpp"
#include "dynamics/rigid/constraints/joint_position.hpp"
#include "dynamics/rigid/islands/mode_policy.hpp"
#include "dynamics/rigid/islands/pace.hpp"
#include "dynamics/rigid/islands/pockets.hpp"
#include "dynamics/rigid/time_stepping/mid_step.hpp"
#include "impact/notes.hpp"

#include <utility>

namespace carom::detail {
namespace {

Note& add_crowd_note(std::vector<Note>& notes, std::uint64_t steps, double energy) {
  return add_note(notes, "crowd", "Impacts came too thick to follow one by one, and were taken in time steps.", steps,
                  energy);
}

} // namespace

void note_step(std::vector<Note>& notes, const StepOutcome& outcome) { add_crowd_note(notes, 1, outcome.lost_energy); }

/// Friction leaves the forces in a heap undetermined, so it keeps those that it came to rest with. A pile starts from
/// them when it wakes.
void TimeStepping::fall_asleep(Group& group, const std::vector<NearPair>& pairs) {
  const bool piled = mode_policy::is_pile(world_, group);
  for (Constraint& constraint : group.constraints)
    constraint.active = constraint.active || (constraint.is_one_sided_link() && constraint.force > 0);
  for (const NearPair& near : pairs) {
    for (const CachedContact& cached : world_.pairs[near.pair].cache) {
      Constraint& constraint = group.constraints.emplace_back(contact_at(world_, near.pair, cached.feature));
      constraint.force = cached.force;
      constraint.active = cached.force > 0;
      for (const Friction::Kind kind : friction_kinds) constraint.frictions[kind].force = cached.frictions[kind];
    }
    if (!piled) world_.pairs[near.pair].cache.clear();
  }
  for (const Index body : group.bodies) {
    Motion& motion = world_.motion(body);
    motion.velocity = motion.spin = {};
    world_.bodies[body].path.fly(world_.now, motion, {}, {});
    world_.bodies[body].last_step = infinity;
    world_.bodies[body].piled = piled;
  }
  for (const Index leader : graph_.split(group)) world_.islands[leader].mode = Mode::asleep;
  collisions_.watch(group.bodies);
}

bool TimeStepping::goes_on_stepping(Group& group, const std::vector<NearPair>& pairs, double longest_step) {
  if (take_by_pockets(world_, graph_, group.bodies, EventQueue::Kind::step_start, report_)) return false;
  const Mode mode = mode_policy::before_step(world_, group, pairs, longest_step);
  if (mode == Mode::stepping) return true;
  if (mode == Mode::asleep) {
    fall_asleep(group, pairs);
    return false;
  }
  graph_.loosen(group.bodies, EventQueue::Kind::impact);
  for (const Index member : group.bodies) {
    world_.bodies[member].last_step = infinity;
    world_.bodies[member].piled = false;
    world_.for_each_pair(member, [this](Index pair, Index) { world_.pairs[pair].cache.clear(); });
  }
  return false;
}

std::optional<Index> TimeStepping::first_with_impact(const Group& group) const {
  for (const Index body : group.bodies) {
    if (world_.events.time_of(EventQueue::Kind::impact, body) == world_.now) return body;
  }
  return std::nullopt;
}

std::optional<Index> TimeStepping::begin_step(Index body) {
  if (!world_.bodies[body].piled) {
    builder_.gather(body);
    if (builder_.busy != no_index) {
      end_step(builder_.busy);
      return std::nullopt;
    }
    if (!mode_policy::needs_sweeps(world_, builder_.group)) {
      if (const std::optional<Index> struck = first_with_impact(builder_.group)) return struck;
      if (goes_on_stepping(builder_.group, builder_.pairs, builder_.longest_step))
        begin_small_step(body, world_.precision.step_overlap);
      return std::nullopt;
    }
    graph_.join(body, builder_.group.bodies);
  }
  begin_pile_step(body);
  return std::nullopt;
}

double TimeStepping::start_plan(Index leader, const Group& group, const std::vector<NearPair>& pairs,
                                double longest_step) {
  Island& island = world_.islands[leader];
  island.bodies = group.bodies;
  island.constraints = group.constraints;
  StepPlan& plan = island.plan = std::move(spare_plan_);
  plan.pairs = pairs;
  plan.start = world_.now;
  plan.usual_duration = longest_step;
  plan.starts.resize(group.bodies.size());
  for_each_shared(group.bodies.size(), [&](std::size_t k) { plan.starts[k] = world_.motion(group.bodies[k]); });
  for_each_shared(pairs.size(), [&](std::size_t k) { world_.pairs[pairs[k].pair].in_step = true; });
  double duration = longest_step;
  for (const Index body : group.bodies) duration = std::min(duration, 2 * world_.bodies[body].last_step);
  return duration;
}

void TimeStepping::drop_plan(Island& island) {
  for_each_shared(island.plan.pairs.size(), [&](std::size_t k) {
    ContactPair& pair = world_.pairs[island.plan.pairs[k].pair];
    pair.in_step = false;
    pair.floor = -infinity;
  });
  for_each_shared(island.bodies.size(), [&](std::size_t k) { world_.bodies[island.bodies[k]].reach = 0; });
  spare_plan_ = std::exchange(island.plan, {});
  island.constraints.clear();
}

void TimeStepping::begin_small_step(Index body, double overlap) {
  const Group& group = builder_.group;
  graph_.join(body, group.bodies);
  double duration = start_plan(body, group, builder_.pairs, builder_.longest_step);
  Island& island = world_.islands[body];
  StepPlan& plan = island.plan;
  plan.overlap = overlap;
  plan.swept = false;
  bool crushed = false;
  for (Index k = 0; k < group.bodies.size(); ++k) {
    BodySim& sim = world_.bodies[group.bodies[k]];
    sim.reach = builder_.reaches[k];
    sim.piled = overlap > world_.precision.step_overlap;
    crushed = crushed || fastest_point(sim, plan.starts[k]) > world_.crush_limit.speed();
  }
  while (!step_.take(island, duration, plan.outcome) || crushed) {
    duration /= 2;
    if (!crushed && duration > std::ldexp(plan.usual_duration, -threshold::most_halvings)) continue;
    // The bodies stay loose where they are, so the world can still be read.
    const std::vector<Constraint> pressed = step_.hardest_pressed();
    drop_plan(island);
    graph_.loosen(group.bodies, EventQueue::Kind::step_start);
    world_.give_up(pressed.empty() ? group.constraints : pressed);
  }
  commit_plan(body, duration);
  collisions_.watch(island.bodies);
}

void TimeStepping::begin_direct_pile_step(Index leader) {
  for (builder_.gather(leader); builder_.busy != no_index; builder_.gather(leader)) end_step(builder_.busy);
  begin_small_step(leader, world_.precision.pile_overlap);
}

/// Sweeps are slow to carry a heavy body's load through light ones. Where they fail, the direct solver takes the step.
void TimeStepping::begin_pile_step(Index body) {
  PileBuilder& builder = pile_builder_;
  // A smaller island would not see the pile, so it is taken in before it can step again.
  for (builder.gather(body); builder.busy != no_index; builder.gather(body)) end_step(builder.busy);
  Group& group = builder.group;
  const bool regroups = builder.has_grown || !builder.left.empty();
  if (regroups) graph_.loosen(builder.left, EventQueue::Kind::step_start);
  const Index leader = regroups ? group.bodies[0] : body;
  if (regroups) graph_.join(leader, group.bodies);
  if (!goes_on_stepping(group, builder.pairs, builder.longest_step)) return;
  if (!mode_policy::needs_sweeps(world_, group)) {
    for (const Index member : group.bodies) world_.bodies[member].piled = false;
    graph_.loosen(group.bodies, EventQueue::Kind::step_start);
    return;
  }
  if (mode_policy::has_taut_chain(world_, group)) {
    begin_direct_pile_step(leader);
    return;
  }

  double duration = start_plan(leader, group, builder.pairs, builder.longest_step);
  Island& island = world_.islands[leader];
  StepPlan& plan = island.plan;
  plan.overlap = world_.precision.pile_overlap;
  plan.swept = true;
  const auto make_room = [&](const StepFrame& frame) { return builder.make_room(frame, plan); };
  while (!pile_step_.take(island, duration, plan.outcome, make_room)) {
    duration /= 2;
    if (duration >= std::ldexp(plan.usual_duration, -threshold::most_pile_halvings)) continue;
    drop_plan(island);
    begin_direct_pile_step(leader);
    return;
  }
  commit_pile_step(leader, duration);
}

void TimeStepping::commit_pile_step(Index leader, double duration) {
  const PileBuilder& builder = pile_builder_;
  const Island& island = world_.islands[leader];
  const StepPlan& plan = island.plan;
  const StepFrame& frame = pile_step_.frame();
  for_each_shared(frame.pairs.size(), [&](std::size_t k) {
    const StepPair& pair = frame.pairs[k];
    if (!pair.round) world_.pairs[plan.pairs[pair.place].pair].axis = pair.axis.feature;
  });
  for_each_shared(island.bodies.size(), [&](std::size_t k) {
    BodySim& sim = world_.bodies[island.bodies[k]];
    const Twist& displacement = frame.bodies[k].displacement;
    const double travel = size_of(displacement.linear) + size_of(displacement.angular) * sim.arm;
    sim.reach = std::min(travel + threshold::near_share * sim.size, builder.reach_of(island.bodies[k]));
    sim.piled = true;
  });
  for (const Index member : island.bodies) world_.events.cancel(EventQueue::Kind::fat_box, member);
  commit_plan(leader, duration);
  for (const Index member : island.bodies) collisions_.watch_others(member);
  watched_.resize(plan.pairs.size());
  for_each_shared(plan.pairs.size(), [&](std::size_t k) {
    watched_[k] = world_.events.time_of(EventQueue::Kind::pair, plan.pairs[k].pair) != never;
  });
  for (std::size_t k = 0; k < watched_.size(); ++k) {
    if (watched_[k]) world_.events.cancel(EventQueue::Kind::pair, plan.pairs[k].pair);
  }
  for (const Index pair : builder.outer_pairs) {
    if (world_.pairs[pair].a != no_index && !world_.pairs[pair].in_step) world_.look_again(pair, world_.now);
  }
}

void TimeStepping::commit_plan(Index leader, double duration) {
  Island& island = world_.islands[leader];
  StepPlan& plan = island.plan;
  plan.end = later(world_.now, duration);
  for_each_shared(island.bodies.size(), [&](std::size_t k) {
    BodySim& sim = world_.bodies[island.bodies[k]];
    sim.last_step = duration < plan.usual_duration ? duration : infinity;
    const Motion& start = plan.starts[k];
    sim.path.fly(world_.now, {start.position, {}, start.angle, start.orientation, {}}, {}, {});
    sim.path.end = plan.end;
  });
  for (const Index body : island.bodies) {
    BodySim& sim = world_.bodies[body];
    if (std::exchange(sim.has_stepped, true)) continue;
    Note& note = add_crowd_note(report_.tally.notes, 0, 0);
    if (note.body_count++ < most_named_bodies) note.bodies.push_back(world_.model->name(sim.id));
  }
  island.mode = Mode::stepping;
  world_.stepping_islands.insert(leader);
  for (const auto kind : {EventQueue::Kind::step_start, EventQueue::Kind::impact, EventQueue::Kind::series_end})
    world_.events.cancel(kind, leader);
  world_.events.set(EventQueue::Kind::step_end, leader, plan.end);
}

/// They are the next step's warm start.
void TimeStepping::keep_forces(const Island& island, const StepOutcome& outcome) {
  for (const Constraint& link : island.constraints) world_.links[link.link].force = 0;
  for_each_shared(island.plan.pairs.size(),
                  [&](std::size_t k) { world_.pairs[island.plan.pairs[k].pair].cache.clear(); });
  for (const ClosedConstraint& closed : outcome.closed) {
    if (closed.is_contact) {
      world_.pairs[island.plan.pairs[closed.place].pair].cache.push_back(closed.steady);
    } else {
      world_.links[island.constraints[closed.place].link].force = closed.steady.force;
    }
  }
  double mass = 0;
  for (const Index body : island.bodies) mass += world_.bodies[body].mass;
  for (const Index body : island.bodies)
    world_.bodies[body].energy_credit = outcome.energy_credit / mass * world_.bodies[body].mass;
}

void TimeStepping::end_step(Index leader, const StepOutcome* known) {
  Island& island = world_.islands[leader];
  if (world_.now == island.plan.end) known = &island.plan.outcome;
  const StepOutcome partial = known == nullptr ? outcome_until_now(world_, leader) : StepOutcome();
  const StepOutcome& outcome = known != nullptr ? *known : partial;
  if (outcome.stepped) {
    mode_policy::after_step(world_, island, outcome);
    keep_forces(island, outcome);
    note_step(report_.tally.notes, outcome);
    if (outcome.friction_unsettled)
      add_note(report_.tally.notes, "friction",
               "In some steps of a crowd, friction did not settle on Coulomb's limit. It added no energy, and let "
               "nothing sink in.");
  }
  report_.spoils_averages = true;
  report_.tally.collisions += outcome.impacts.size();
  for (const StepImpact& impact : outcome.impacts) report_.contacts.push_back(impact.contact);
  for_each_shared(island.bodies.size(), [&](std::size_t k) { world_.set_motion(island.bodies[k], outcome.ends[k]); });
  count_turns(world_, island);
  drop_plan(island);
  world_.stepping_islands.erase(leader);
  if (!world_.bodies[leader].piled) {
    graph_.loosen(std::vector(island.bodies), EventQueue::Kind::step_start);
    return;
  }
  for_each_shared(island.bodies.size(), [&](std::size_t k) { world_.let_fly(island.bodies[k]); });
  island.mode = Mode::free;
  world_.events.cancel(EventQueue::Kind::step_end, leader);
  graph_.wake(leader);
}

} // namespace carom::detail
