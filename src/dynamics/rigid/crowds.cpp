// Where events come too thick to follow one by one, the bodies step through time together.
#include "dynamics/rigid/rigid_engine.hpp"
#include "impact/notes.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Steps without a change of contacts, after which a small crowd goes back to exact events.
constexpr int calm_steps = 6;
constexpr int most_halvings = 14;
/// With friction, a crowd that has not moved for this many steps is at rest.
constexpr int sleepy_steps = 8;
/// With friction, more bodies in touch than this stay a crowd until they rest. Their contacts would stick and
/// slip too often to follow.
constexpr std::ptrdiff_t large_heap = 32;

} // namespace

void RigidEngine::join_crowd(const std::vector<Index>& bodies) {
  loosen(bodies, Agenda::Kind::crowd_start);
  for (const Index body : bodies) stage_.movers[body].unrest = calm_steps;
}

bool RigidEngine::is_calm(const std::vector<Index>& bodies) const {
  const auto restless = [this](Index body) { return stage_.movers[body].unrest > 0; };
  if (std::any_of(bodies.begin(), bodies.end(), restless)) return false;
  const auto gripping = [this](const NearPair& near) { return !stage_.pairs[near.pair].grips.empty(); };
  return !stage_.model->is_rough() || std::ssize(bodies) <= large_heap ||
         std::count_if(crowd_.pairs.begin(), crowd_.pairs.end(), gripping) <= large_heap;
}

/// Friction leaves the forces in a heap undetermined, so it keeps those that it came to rest with.
bool RigidEngine::fall_asleep() {
  Group& group = crowd_.group;
  const auto still = [this](Index body) {
    const Mover& mover = stage_.movers[body];
    return mover.still_steps >= sleepy_steps &&
           fastest_point(mover, stage_.motion(body)) * std::min(crowd_.longest_step, 1e50) <=
               100 * stage_.precision.crowd_overlap * mover.size;
  };
  const auto driven = [this](const NearPair& near) {
    const Pair& pair = stage_.pairs[near.pair];
    return stage_.movers[stage_.solids[pair.a].body].is_moving_wall() ||
           stage_.movers[stage_.solids[pair.b].body].is_moving_wall();
  };
  const auto towed = [this](const Tie& tie) { return stage_.movers[tie.a].is_moving_wall(); };
  if (!std::all_of(group.bodies.begin(), group.bodies.end(), still) ||
      std::any_of(crowd_.pairs.begin(), crowd_.pairs.end(), driven) ||
      std::any_of(group.ties.begin(), group.ties.end(), towed))
    return false;

  for (Tie& tie : group.ties) tie.held = tie.held || (tie.role == Tie::Role::rope && tie.force > 0);
  for (const NearPair& near : crowd_.pairs) {
    for (const Grip& grip : stage_.pairs[near.pair].grips) {
      Tie& tie = group.ties.emplace_back(stage_.contact(near.pair, grip.feature));
      tie.force = grip.force;
      tie.held = grip.force > 0;
      for (const Friction::Kind kind : friction_kinds) tie.frictions[kind].force = grip.frictions[kind];
    }
    stage_.pairs[near.pair].grips.clear();
  }
  for (const Index body : group.bodies) {
    Motion& motion = stage_.motion(body);
    motion.velocity = motion.spin = {};
    stage_.movers[body].path.fly(stage_.now, motion, {}, {});
    stage_.movers[body].still_steps = 0;
    stage_.movers[body].last_step = infinity;
  }

  split(group);
  watch(group.bodies);
  return true;
}

void RigidEngine::start_crowd(Index body) {
  crowd_.gather(body);
  if (crowd_.busy != no_index) {
    end_crowd(crowd_.busy);
    return;
  }
  const std::vector<Index>& bodies = crowd_.group.bodies;
  if (take_by_pockets(bodies, Agenda::Kind::crowd_start) || fall_asleep()) return;
  if (crowd_.longest_step == infinity || is_calm(bodies)) {
    loosen(bodies, Agenda::Kind::encounter);
    for (const Index member : bodies) {
      stage_.movers[member].released = true;
      stage_.movers[member].last_step = infinity;
      stage_.for_each_pair(member, [this](Index pair, Index) { stage_.pairs[pair].grips.clear(); });
    }
    return;
  }

  Island& crowd = stage_.islands[body];
  loosen(bodies, Agenda::Kind::crowd_start);
  crowd.bodies = bodies;
  crowd.ties = crowd_.group.ties;
  crowd.plan.pairs = crowd_.pairs;
  crowd.plan.start = stage_.now;
  crowd.plan.usual_duration = crowd_.longest_step;
  for (Index k = 0; k < bodies.size(); ++k) {
    crowd.plan.starts.push_back(stage_.motion(bodies[k]));
    stage_.movers[bodies[k]].reach = crowd_.reaches[k];
  }
  plan_crowd_step(body);
  watch(crowd.bodies);
}

void RigidEngine::plan_crowd_step(Index leader) {
  Island& crowd = stage_.islands[leader];
  CrowdPlan& plan = crowd.plan;
  double duration = plan.usual_duration;
  bool crushed = false;
  for (Index k = 0; k < crowd.bodies.size(); ++k) {
    const Mover& mover = stage_.movers[crowd.bodies[k]];
    duration = std::min(duration, 2 * mover.last_step);
    crushed = crushed || fastest_point(mover, plan.starts[k]) > books_.crush_speed;
  }
  while (!crowd_step_.take(crowd, duration, plan.outcome) || crushed) {
    duration /= 2;
    if (!crushed && duration > std::ldexp(plan.usual_duration, -most_halvings)) continue;
    // The bodies stay loose where they are, so the world can still be read.
    for (const Index body : crowd.bodies) stage_.movers[body].reach = 0;
    plan.starts.clear();
    crowd.bodies = {leader};
    const std::vector<Tie> pressed = crowd_step_.hardest_pressed();
    const std::vector<Tie> touching = std::exchange(crowd.ties, {});
    stage_.give_up(pressed.empty() ? touching : pressed);
  }

  const Instant end = later(stage_.now, duration);
  for (Index k = 0; k < crowd.bodies.size(); ++k) {
    const Index body = crowd.bodies[k];
    Mover& mover = stage_.movers[body];
    stage_.agenda.cancel(Agenda::Kind::crowd_start, body);
    if (body != leader) stage_.islands[body].bodies.clear();
    mover.island = leader;
    mover.last_step = duration < plan.usual_duration ? duration : infinity;
    const Motion& start = plan.starts[k];
    mover.path.fly(stage_.now, {start.position, {}, start.angle, start.orientation, {}}, {}, {});
    mover.path.end = end;
  }
  for (const NearPair& near : plan.pairs) stage_.pairs[near.pair].in_crowd = true;
  plan.outcome_time = end;
  plan.glimpse_time = never;
  stage_.agenda.set(Agenda::Kind::crowd_end, leader, end);
}

const CrowdOutcome& RigidEngine::outcome_so_far(Index leader) {
  Island& crowd = stage_.islands[leader];
  CrowdPlan& plan = crowd.plan;
  if (stage_.now == plan.outcome_time) return plan.outcome;
  if (stage_.now == plan.glimpse_time) return plan.glimpse;
  plan.glimpse_time = stage_.now;
  const double duration = elapsed(plan.start, stage_.now);
  if (crowd_step_.take(crowd, duration, plan.glimpse)) return plan.glimpse;
  // The whole step had a way, so its ends are near.
  plan.glimpse = {.ends = 2 * duration < elapsed(plan.start, plan.outcome_time) ? plan.starts : plan.outcome.ends};
  return plan.glimpse;
}

/// Keeps the forces for the next step to start from, and tells the restless bodies from the calm.
void RigidEngine::remember(const Island& crowd, const CrowdOutcome& outcome) {
  const auto stir = [&](Index body) {
    stage_.movers[body].unrest = calm_steps + static_cast<int>(crowd.bodies.size() / 16);
  };
  for (const Index body : crowd.bodies) {
    Mover& mover = stage_.movers[body];
    mover.unrest = std::max(0, mover.unrest - 1);
    for (const Index link : mover.links) stage_.links[link].force = 0;
  }
  for (Index k = 0; k < crowd.bodies.size() && stage_.model->is_rough(); ++k) {
    Mover& mover = stage_.movers[crowd.bodies[k]];
    const Motion& start = crowd.plan.starts[k];
    const Motion& end = outcome.ends[k];
    const double turn = length(end.pose.axes[0] - start.pose.axes[0]) + length(end.pose.axes[1] - start.pose.axes[1]);
    const double tolerance = crowd_tolerance(stage_, mover.size, stage_.margins(crowd.bodies[k], crowd.bodies[k], 0));
    const double share = elapsed(crowd.plan.start, stage_.now) / crowd.plan.usual_duration;
    const bool still = length(end.position - start.position) + turn * mover.size / 4 <= 4 * tolerance * share;
    mover.still_steps = still ? mover.still_steps + static_cast<int>(share > 0.4) : 0;
  }
  for (const NearPair& near : crowd.plan.pairs) stage_.pairs[near.pair].grips.clear();
  Flags touching(crowd.bodies.size(), 0);
  stage_.enrol(crowd.bodies);
  for (const auto& [tie, steady_force, gripped, steady_frictions] : outcome.closed) {
    if (tie.is_contact()) {
      stage_.pairs[tie.source].grips.push_back({tie.feature.value_or(Feature{}), steady_force, steady_frictions});
    } else {
      stage_.links[tie.link].force = steady_force;
    }
    for (const Index body : {tie.a, tie.b}) {
      Mover& mover = stage_.movers[body];
      if (mover.fixed) continue;
      if (!gripped && tie.is_one_sided() && tie.force > 0) stir(body);
      touching[mover.slot] = 1;
      mover.strain = std::max(mover.strain - strain_relief, most_strain + 2 * strain_relief);
      mover.strained_at = stage_.now;
    }
  }
  for (Index k = 0; k < touching.size(); ++k) {
    Mover& mover = stage_.movers[crowd.bodies[k]];
    if (touching[k]) continue;
    mover.unrest = std::min(mover.unrest, 2);
    mover.strain = std::min(mover.strain, most_strain);
  }
}

void RigidEngine::note_crowd_step(std::vector<Note>& notes, const CrowdOutcome& outcome) {
  add_note(notes, "crowd",
           "Impacts came too thick to follow one by one, and were taken in time steps by the simultaneous law.", 1,
           outcome.lost_energy);
}

void RigidEngine::end_crowd(Index leader) {
  Island& crowd = stage_.islands[leader];
  const CrowdOutcome& outcome = outcome_so_far(leader);
  if (outcome.stepped) {
    remember(crowd, outcome);
    note_crowd_step(tally.notes, outcome);
    if (outcome.friction_unsettled)
      add_note(tally.notes, "friction",
               "In some steps of a crowd, friction did not settle on Coulomb's limit. It added no energy, and let "
               "nothing sink in.");
  }
  books_.only_impacts = false;
  for (const NearPair& near : crowd.plan.pairs) {
    stage_.pairs[near.pair].in_crowd = false;
    stage_.pairs[near.pair].floor = -infinity;
  }
  const std::vector<Index> bodies = crowd.bodies;
  for (Index k = 0; k < bodies.size(); ++k) {
    stage_.movers[bodies[k]].reach = 0;
    stage_.set_motion(bodies[k], outcome.ends[k]);
  }
  crowd.plan.starts.clear();
  loosen(bodies, Agenda::Kind::crowd_start);

  tally.collisions += outcome.impacts.size();
  report(outcome.impacts);
}

} // namespace carom::detail
