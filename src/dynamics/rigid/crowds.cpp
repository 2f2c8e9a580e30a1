// Where events come too thick to follow one by one, the bodies step through time together.
#include "dynamics/rigid/rigid_engine.hpp"

#include "dynamics/rigid/constraints/contact.hpp"
#include "impact/notes.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Steps without a change of contacts, after which a small stepping island goes back to exact events.
constexpr int calm_steps = 6;
constexpr int most_halvings = 14;
/// With friction, a stepping island that has not moved for this many steps is at rest.
constexpr int sleepy_steps = 8;
/// With friction, more bodies in touch than this stay a stepping island until they rest. Their contacts would stick and
/// slip too often to follow.
constexpr std::ptrdiff_t large_heap = 32;

} // namespace

void RigidEngine::start_stepping(const std::vector<Index>& bodies) {
  loosen(bodies, EventQueue::Kind::step_start);
  for (const Index body : bodies) world_.bodies[body].unrest = calm_steps;
}

bool RigidEngine::is_calm(const std::vector<Index>& bodies) const {
  const auto restless = [this](Index body) { return world_.bodies[body].unrest > 0; };
  if (std::any_of(bodies.begin(), bodies.end(), restless)) return false;
  const auto is_closed = [this](const NearPair& near) { return !world_.pairs[near.pair].cache.empty(); };
  return !world_.model->has_friction() || std::ssize(bodies) <= large_heap ||
         std::count_if(builder_.pairs.begin(), builder_.pairs.end(), is_closed) <= large_heap;
}

/// Friction leaves the forces in a heap undetermined, so it keeps those that it came to rest with.
bool RigidEngine::fall_asleep() {
  Group& group = builder_.group;
  const auto still = [this](Index body) {
    const BodySim& sim = world_.bodies[body];
    return sim.still_steps >= sleepy_steps &&
           fastest_point(sim, world_.motion(body)) * std::min(builder_.longest_step, 1e50) <=
               100 * world_.precision.step_overlap * sim.size;
  };
  const auto driven = [this](const NearPair& near) {
    const ContactPair& pair = world_.pairs[near.pair];
    return world_.bodies[world_.colliders[pair.a].body].is_moving_wall() ||
           world_.bodies[world_.colliders[pair.b].body].is_moving_wall();
  };
  const auto towed = [this](const Constraint& constraint) { return world_.bodies[constraint.a].is_moving_wall(); };
  if (!std::all_of(group.bodies.begin(), group.bodies.end(), still) ||
      std::any_of(builder_.pairs.begin(), builder_.pairs.end(), driven) ||
      std::any_of(group.constraints.begin(), group.constraints.end(), towed))
    return false;

  for (Constraint& constraint : group.constraints)
    constraint.active = constraint.active || (constraint.role == Constraint::Role::rope && constraint.force > 0);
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
    world_.bodies[body].still_steps = 0;
    world_.bodies[body].last_step = infinity;
  }

  split(group);
  watch(group.bodies);
  return true;
}

void RigidEngine::begin_step(Index body) {
  builder_.gather(body);
  if (builder_.busy != no_index) {
    end_step(builder_.busy);
    return;
  }
  const std::vector<Index>& bodies = builder_.group.bodies;
  if (take_by_pockets(bodies, EventQueue::Kind::step_start) || fall_asleep()) return;
  if (builder_.longest_step == infinity || is_calm(bodies)) {
    loosen(bodies, EventQueue::Kind::impact);
    for (const Index member : bodies) {
      world_.bodies[member].released = true;
      world_.bodies[member].last_step = infinity;
      world_.for_each_pair(member, [this](Index pair, Index) { world_.pairs[pair].cache.clear(); });
    }
    return;
  }

  Island& island = world_.islands[body];
  loosen(bodies, EventQueue::Kind::step_start);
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
  watch(island.bodies);
}

void RigidEngine::plan_step(Index leader) {
  Island& island = world_.islands[leader];
  StepPlan& plan = island.plan;
  double duration = plan.usual_duration;
  bool crushed = false;
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const BodySim& sim = world_.bodies[island.bodies[k]];
    duration = std::min(duration, 2 * sim.last_step);
    crushed = crushed || fastest_point(sim, plan.starts[k]) > books_.crush_speed;
  }
  while (!step_.take(island, duration, plan.outcome) || crushed) {
    duration /= 2;
    if (!crushed && duration > std::ldexp(plan.usual_duration, -most_halvings)) continue;
    // The bodies stay loose where they are, so the world can still be read.
    for (const Index body : island.bodies) world_.bodies[body].reach = 0;
    plan.starts.clear();
    island.bodies = {leader};
    const std::vector<Constraint> pressed = step_.hardest_pressed();
    const std::vector<Constraint> touching = std::exchange(island.constraints, {});
    world_.give_up(pressed.empty() ? touching : pressed);
  }

  const Instant end = later(world_.now, duration);
  for (Index k = 0; k < island.bodies.size(); ++k) {
    const Index body = island.bodies[k];
    BodySim& sim = world_.bodies[body];
    world_.events.cancel(EventQueue::Kind::step_start, body);
    if (body != leader) world_.islands[body].bodies.clear();
    sim.island = leader;
    sim.last_step = duration < plan.usual_duration ? duration : infinity;
    const Motion& start = plan.starts[k];
    sim.path.fly(world_.now, {start.position, {}, start.angle, start.orientation, {}}, {}, {});
    sim.path.end = end;
  }
  for (const NearPair& near : plan.pairs) world_.pairs[near.pair].in_step = true;
  plan.outcome_time = end;
  plan.glimpse_time = never;
  world_.events.set(EventQueue::Kind::step_end, leader, end);
}

const StepOutcome& RigidEngine::outcome_so_far(Index leader) {
  Island& island = world_.islands[leader];
  StepPlan& plan = island.plan;
  if (world_.now == plan.outcome_time) return plan.outcome;
  if (world_.now == plan.glimpse_time) return plan.glimpse;
  plan.glimpse_time = world_.now;
  const double duration = elapsed(plan.start, world_.now);
  if (step_.take(island, duration, plan.glimpse)) return plan.glimpse;
  // The whole step had a way, so its ends are near.
  plan.glimpse = {.ends = 2 * duration < elapsed(plan.start, plan.outcome_time) ? plan.starts : plan.outcome.ends};
  return plan.glimpse;
}

/// Keeps the forces for the next step to start from, and tells the restless bodies from the calm.
void RigidEngine::remember(const Island& island, const StepOutcome& outcome) {
  const auto stir = [&](Index body) {
    world_.bodies[body].unrest = calm_steps + static_cast<int>(island.bodies.size() / 16);
  };
  for (const Index body : island.bodies) {
    BodySim& sim = world_.bodies[body];
    sim.unrest = std::max(0, sim.unrest - 1);
    for (const Index link : sim.links) world_.links[link].force = 0;
  }
  for (Index k = 0; k < island.bodies.size() && world_.model->has_friction(); ++k) {
    BodySim& sim = world_.bodies[island.bodies[k]];
    const Motion& start = island.plan.starts[k];
    const Motion& end = outcome.ends[k];
    const double turn = length(end.pose.axes[0] - start.pose.axes[0]) + length(end.pose.axes[1] - start.pose.axes[1]);
    const double tolerance =
        step_tolerance(world_.precision, sim.size, world_.margins(island.bodies[k], island.bodies[k], 0));
    const double share = elapsed(island.plan.start, world_.now) / island.plan.usual_duration;
    const bool still = length(end.position - start.position) + turn * sim.size / 4 <= 4 * tolerance * share;
    sim.still_steps = still ? sim.still_steps + static_cast<int>(share > 0.4) : 0;
  }
  for (const NearPair& near : island.plan.pairs) world_.pairs[near.pair].cache.clear();
  Flags touching(island.bodies.size(), 0);
  world_.enrol(island.bodies);
  for (const auto& [constraint, steady_force, was_closed, steady_frictions] : outcome.closed) {
    if (constraint.is_contact()) {
      world_.pairs[constraint.source].cache.push_back(
          {constraint.feature.value_or(Feature{}), steady_force, steady_frictions});
    } else {
      world_.links[constraint.link].force = steady_force;
    }
    for (const Index body : {constraint.a, constraint.b}) {
      BodySim& sim = world_.bodies[body];
      if (sim.fixed) continue;
      if (!was_closed && constraint.is_one_sided() && constraint.force > 0) stir(body);
      touching[sim.slot] = 1;
      sim.work = std::max(sim.work - work_decay, most_work + 2 * work_decay);
      sim.work_time = world_.now;
    }
  }
  for (Index k = 0; k < touching.size(); ++k) {
    BodySim& sim = world_.bodies[island.bodies[k]];
    if (touching[k]) continue;
    sim.unrest = std::min(sim.unrest, 2);
    sim.work = std::min(sim.work, most_work);
  }
}

void RigidEngine::note_step(std::vector<Note>& notes, const StepOutcome& outcome) {
  add_note(notes, "crowd",
           "Impacts came too thick to follow one by one, and were taken in time steps by the simultaneous law.", 1,
           outcome.lost_energy);
}

void RigidEngine::end_step(Index leader) {
  Island& island = world_.islands[leader];
  const StepOutcome& outcome = outcome_so_far(leader);
  if (outcome.stepped) {
    remember(island, outcome);
    note_step(tally.notes, outcome);
    if (outcome.friction_unsettled)
      add_note(tally.notes, "friction",
               "In some steps of a crowd, friction did not settle on Coulomb's limit. It added no energy, and let "
               "nothing sink in.");
  }
  books_.only_impacts = false;
  for (const NearPair& near : island.plan.pairs) {
    world_.pairs[near.pair].in_step = false;
    world_.pairs[near.pair].floor = -infinity;
  }
  const std::vector<Index> bodies = island.bodies;
  for (Index k = 0; k < bodies.size(); ++k) {
    world_.bodies[bodies[k]].reach = 0;
    world_.set_motion(bodies[k], outcome.ends[k]);
  }
  island.plan.starts.clear();
  loosen(bodies, EventQueue::Kind::step_start);

  tally.collisions += outcome.impacts.size();
  report(outcome.impacts);
}

} // namespace carom::detail
