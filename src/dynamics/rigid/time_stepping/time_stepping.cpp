#include "dynamics/rigid/time_stepping/time_stepping.hpp"

#include "dynamics/rigid/constraints/contact.hpp"
#include "dynamics/rigid/islands/mode_policy.hpp"
#include "dynamics/rigid/islands/pace.hpp"
#include "dynamics/rigid/islands/pockets.hpp"
#include "impact/notes.hpp"

#include <utility>

namespace carom::detail {

void note_step(std::vector<Note>& notes, const StepOutcome& outcome) {
  add_note(notes, "crowd",
           "Impacts came too thick to follow one by one, and were taken in time steps by the simultaneous law.", 1,
           outcome.lost_energy);
}

/// Friction leaves the forces in a heap undetermined, so it keeps those that it came to rest with.
void TimeStepping::fall_asleep() {
  Group& group = builder_.group;
  for (Constraint& constraint : group.constraints)
    constraint.active = constraint.active || (constraint.is_one_sided_link() && constraint.force > 0);
  for (const NearPair& near : builder_.pairs) {
    for (const CachedContact& cached : world_.pairs[near.pair].cache) {
      Constraint& constraint = group.constraints.emplace_back(contact_at(world_, near.pair, cached.feature));
      constraint.force = cached.force;
      constraint.active = cached.force > 0;
      for (const Friction::Kind kind : friction_kinds) constraint.frictions[kind].force = cached.frictions[kind];
    }
    world_.pairs[near.pair].cache.clear();
  }
  for (const Index body : group.bodies) {
    Motion& motion = world_.motion(body);
    motion.velocity = motion.spin = {};
    world_.bodies[body].path.fly(world_.now, motion, {}, {});
    world_.bodies[body].last_step = infinity;
  }
  for (const Index leader : graph_.split(group)) world_.islands[leader].mode = Mode::asleep;
  collisions_.watch(group.bodies);
}

void TimeStepping::begin_step(Index body) {
  builder_.gather(body);
  if (builder_.busy != no_index) {
    end_step(builder_.busy);
    return;
  }
  const std::vector<Index>& bodies = builder_.group.bodies;
  if (take_by_pockets(world_, graph_, bodies, EventQueue::Kind::step_start, report_)) return;
  const Mode mode = mode_policy::before_step(world_, builder_.group, builder_.pairs, builder_.longest_step);
  if (mode == Mode::asleep) {
    fall_asleep();
    return;
  }
  if (mode != Mode::stepping) {
    graph_.loosen(bodies, EventQueue::Kind::impact);
    for (const Index member : bodies) {
      world_.bodies[member].last_step = infinity;
      world_.for_each_pair(member, [this](Index pair, Index) { world_.pairs[pair].cache.clear(); });
    }
    return;
  }

  Island& island = world_.islands[body];
  graph_.loosen(bodies, EventQueue::Kind::step_start);
  island.bodies = bodies;
  island.constraints = builder_.group.constraints;
  island.plan.pairs = builder_.pairs;
  island.plan.start = world_.now;
  island.plan.usual_duration = builder_.longest_step;
  for (Index k = 0; k < bodies.size(); ++k) {
    island.plan.starts.push_back(world_.motion(bodies[k]));
    world_.bodies[bodies[k]].reach = builder_.reaches[k];
  }
  plan_step(body);
  collisions_.watch(island.bodies);
}

void TimeStepping::plan_step(Index leader) {
  Island& island = world_.islands[leader];
  StepPlan& plan = island.plan;
  double duration = plan.usual_duration;
  bool crushed = false;
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const BodySim& sim = world_.bodies[island.bodies[k]];
    duration = std::min(duration, 2 * sim.last_step);
    crushed = crushed || fastest_point(sim, plan.starts[k]) > world_.crush_limit.speed();
  }
  while (!step_.take(island, duration, plan.outcome) || crushed) {
    duration /= 2;
    if (!crushed && duration > std::ldexp(plan.usual_duration, -threshold::most_halvings)) continue;
    // The bodies stay loose where they are, so the world can still be read.
    for (const Index body : island.bodies) world_.bodies[body].reach = 0;
    plan = {};
    island.bodies = {leader};
    const std::vector<Constraint> pressed = step_.hardest_pressed();
    const std::vector<Constraint> touching = std::exchange(island.constraints, {});
    world_.give_up(pressed.empty() ? touching : pressed);
  }

  plan.end = later(world_.now, duration);
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const Index body = island.bodies[k];
    BodySim& sim = world_.bodies[body];
    world_.events.cancel(EventQueue::Kind::step_start, body);
    if (body != leader) world_.islands[body].bodies.clear();
    sim.island = leader;
    sim.last_step = duration < plan.usual_duration ? duration : infinity;
    const Motion& start = plan.starts[k];
    sim.path.fly(world_.now, {start.position, {}, start.angle, start.orientation, {}}, {}, {});
    sim.path.end = plan.end;
  }
  for (const NearPair& near : plan.pairs) world_.pairs[near.pair].in_step = true;
  island.mode = Mode::stepping;
  world_.stepping_islands.insert(leader);
  world_.events.set(EventQueue::Kind::step_end, leader, plan.end);
}

/// They are the next step's warm start.
void TimeStepping::keep_forces(const Island& island, const StepOutcome& outcome) {
  for (const Index body : island.bodies) {
    for (const Index link : world_.bodies[body].links) world_.links[link].force = 0;
  }
  for (const NearPair& near : island.plan.pairs) world_.pairs[near.pair].cache.clear();
  for (const auto& [constraint, steady_force, was_closed, steady_frictions] : outcome.closed) {
    if (constraint.is_contact()) {
      world_.pairs[constraint.source].cache.push_back(
          {constraint.feature.value_or(Feature{}), steady_force, steady_frictions});
    } else {
      world_.links[constraint.link].force = steady_force;
    }
  }
}

void TimeStepping::end_step(Index leader, const StepOutcome* known) {
  Island& island = world_.islands[leader];
  if (world_.now == island.plan.end) known = &island.plan.outcome;
  if (known == nullptr) step_.take_until_now(island, partial_);
  const StepOutcome& outcome = known != nullptr ? *known : partial_;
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
  report_.contacts = outcome.impacts;
  for (const NearPair& near : island.plan.pairs) {
    world_.pairs[near.pair].in_step = false;
    world_.pairs[near.pair].floor = -infinity;
  }
  const std::vector<Index> bodies = island.bodies;
  for (Index k = 0; k < bodies.size(); ++k) {
    world_.bodies[bodies[k]].reach = 0;
    world_.set_motion(bodies[k], outcome.ends[k]);
  }
  island.plan = {};
  world_.stepping_islands.erase(leader);
  graph_.loosen(bodies, EventQueue::Kind::step_start);
}

} // namespace carom::detail
