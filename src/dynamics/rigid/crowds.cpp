// Where events come too thick to follow one by one, the bodies step through time together.
#include "dynamics/rigid/rigid_engine.hpp"
#include "impact/notes.hpp"

namespace carom::detail {
namespace {

/// Steps without a change of contacts, after which a small crowd goes back to exact events.
constexpr int calm_steps = 6;
constexpr int most_halvings = 14;

} // namespace

void RigidEngine::join_crowd(const std::vector<Index>& bodies) {
  loosen(bodies, Agenda::Kind::crowd_start);
  for (const Index body : bodies) stage_.movers[body].unrest = calm_steps;
}

void RigidEngine::start_crowd(Index body) {
  crowd_.gather(body);
  if (crowd_.busy != no_index) {
    end_crowd(crowd_.busy);
    return;
  }
  const std::vector<Index>& bodies = crowd_.group.bodies;
  const auto restless = [this](Index member) { return stage_.movers[member].unrest > 0; };
  if (crowd_.longest_step == infinity || std::none_of(bodies.begin(), bodies.end(), restless)) {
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
    crowd.ties.clear();
    stage_.give_up(crowd_step_.hardest_pressed());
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
  for (const NearPair& near : crowd.plan.pairs) stage_.pairs[near.pair].grips.clear();
  Flags touching(crowd.bodies.size(), 0);
  stage_.enrol(crowd.bodies);
  for (const auto& [tie, steady_force, gripped] : outcome.closed) {
    if (tie.is_contact()) {
      stage_.pairs[tie.source].grips.push_back({tie.feature.value_or(Feature{}), steady_force});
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

void RigidEngine::end_crowd(Index leader) {
  Island& crowd = stage_.islands[leader];
  const CrowdOutcome& outcome = outcome_so_far(leader);
  if (outcome.stepped) {
    remember(crowd, outcome);
    add_note(tally.notes, "crowd",
             "Impacts came too thick to follow one by one, and were taken in time steps by the simultaneous law.", 1,
             outcome.lost_energy);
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
