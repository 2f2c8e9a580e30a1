// Encounters, and the islands that glide between them.
#include "dynamics/rigid/rigid_engine.hpp"
#include <utility>

namespace carom::detail {

bool RigidEngine::is_overworked(const Group& group) {
  const Pace pace = Pace::of(world_, group.bodies, group.constraints);
  const double step = pace.time_step(world_.precision);
  const double relief = (work_decay + static_cast<double>(group.constraints.size())) / step;
  double work = 0;
  bool released = false;
  for (const Index body : group.bodies) {
    BodySim& sim = world_.bodies[body];
    work = std::max(work, sim.work - relief * elapsed(sim.work_time, world_.now));
    released = std::exchange(sim.released, false) || released;
  }
  for (const Index body : group.bodies) {
    world_.bodies[body].work = work;
    world_.bodies[body].top_speed = std::max(world_.bodies[body].top_speed, pace.speed);
    world_.bodies[body].work_time = world_.now;
  }
  return work > most_work && !released;
}

void RigidEngine::add_work(const ImpactResolver::Outcome& outcome) {
  const auto elastic = [&](const Constraint& constraint) {
    return !constraint.is_one_sided() ||
           (world_.restitution(constraint) == 1 && (outcome.lively || !constraint.has_friction()));
  };
  double work = 1 + static_cast<double>(group_.constraints.size()) + static_cast<double>(outcome.collisions) / 4;
  if (outcome.settled && std::all_of(group_.constraints.begin(), group_.constraints.end(), elastic)) {
    // Hundreds of steps for each contact are the mark of a wedge, which the next impact will find again.
    const bool wedged = outcome.collisions > 200 * group_.constraints.size();
    work *= outcome.lively && !wedged ? lively_work : elastic_work;
  }
  work += static_cast<double>(outcome.friction_work) * friction_work_share;
  for (const Index member : group_.bodies) world_.bodies[member].work += work;
}

void RigidEngine::book(const ImpactResolver::Outcome& outcome, double energy_before) {
  add_work(outcome);
  books_.averages.add_collision(elapsed(books_.start, world_.now), outcome.virial, 1, outcome.flights);
  for (const ContactResult& impact : outcome.impacts) {
    if (impact.b >= world_.model->own_body_count() && impact.b != ground)
      books_.averages.add_wall_impulse(impact.impulse);
  }
  books_.averages.add_energy(elapsed(books_.start, world_.now), kinetic_energy(group_.bodies) - energy_before);
}

bool RigidEngine::strikes_resting_bodies(const Group& group) {
  // Of the speed of a fall through a near miss.
  constexpr double slowest_blow = 30;
  const Pace pace = Pace::of(world_, group.bodies, group.constraints);
  const double fall = std::sqrt(2 * pace.acceleration * world_.precision.near_miss * pace.size);
  bool rests = false;
  bool blow = false;
  for (const Constraint& constraint : group.constraints) {
    const JacobianRow row = world_.row(constraint);
    if (!constraint.is_one_sided() || !world_.is_engaged(constraint, row)) continue;
    rests = rests || std::abs(world_.speed(constraint, row)) < fall;
    blow = blow || -world_.speed(constraint, row) > slowest_blow * fall;
  }
  return rests && blow;
}

/// A cascade gives a resting contact the same vanishing gap as any other, and any real gap would be far wider than
/// that. So one that is too small to matter otherwise would still decide which contact closes first.
bool RigidEngine::strike_near_misses(Index body) {
  const auto is_pocket = [this](const Constraint& constraint) {
    return world_.bodies[constraint.a].pocket || world_.bodies[constraint.b].pocket;
  };
  if (island_builder_.gather(body, group_, true) &&
      std::none_of(group_.constraints.begin(), group_.constraints.end(), is_pocket)) {
    const double energy_before = kinetic_energy(group_.bodies);
    const ImpactResolver::Outcome& outcome = impact_resolver_.strike(group_, tally);
    if (outcome.collisions > 0) {
      book(outcome, energy_before);
      loosen(group_.bodies, EventQueue::Kind::impact);
      report(outcome.impacts);
      return true;
    }
  }
  island_builder_.gather(body, group_);
  return false;
}

void RigidEngine::meet(Index body) {
  const bool gathered = island_builder_.gather(body, group_);
  if (take_by_pockets(group_.bodies, EventQueue::Kind::impact)) return;
  const bool overworked = is_overworked(group_);
  if (world_.soft && !gathered) world_.give_up(world_.islands[world_.bodies[body].island].constraints);
  if (!world_.soft && (!gathered || overworked)) {
    start_stepping(group_.bodies);
    return;
  }
  for (const Index member : group_.bodies) {
    if (fastest_point(world_.bodies[member], world_.motion(member)) > books_.crush_speed && !group_.constraints.empty())
      world_.give_up(group_.constraints);
  }
  const ImpactOptions& options = world_.model->scene().options;
  const bool cascades = options.law == Law::cascade && options.custom_law == nullptr;
  if (cascades && island_builder_.had_near_miss() && strikes_resting_bodies(group_) && strike_near_misses(body)) return;
  const double energy_before = kinetic_energy(group_.bodies);
  const ImpactResolver::Outcome* outcome = nullptr;
  try {
    outcome = &impact_resolver_.resolve(group_, tally);
    if (world_.soft && !outcome->settled) world_.give_up(group_.constraints);
  } catch (...) {
    for (const Index member : group_.bodies) world_.forget_motion(member);
    throw;
  }
  book(*outcome, energy_before);

  if (outcome->settled) {
    split(group_);
    for (const Index leader : leaders_) integrate(leader);
    watch(group_.bodies);
  } else {
    start_stepping(group_.bodies);
  }
  if (world_.soft) {
    tally.collisions += island_builder_.ended().size();
    report(island_builder_.ended());
  }
  report(outcome->impacts);
}

void RigidEngine::disband(Index body) {
  using Kind = EventQueue::Kind;
  Island& island = world_.islands[body];
  if (island.bodies.empty()) return;
  for (const Kind kind : {Kind::step_end, Kind::step_start, Kind::impact, Kind::series_end})
    world_.events.cancel(kind, body);
  island.bodies.clear();
  island.constraints.clear();
  island.forces.clear();
}

void RigidEngine::loosen(const std::vector<Index>& bodies, EventQueue::Kind next) {
  for (const Index body : bodies) {
    disband(body);
    world_.let_fly(body);
    world_.bodies[body].island = body;
    world_.islands[body].bodies.push_back(body);
    world_.events.set(next, body, world_.now);
  }
}

/// Contacts that carry no force are left to the time of impact, so they join nothing.
void RigidEngine::split(const Group& group) {
  const auto binds = [](const Constraint& constraint) {
    return constraint.active || constraint.role != Constraint::Role::contact;
  };
  const auto leader_of = [this](Index body) {
    while (world_.bodies[body].island != body) {
      body = world_.bodies[body].island = world_.bodies[world_.bodies[body].island].island;
    }
    return body;
  };
  for (const Index body : group.bodies) {
    disband(body);
    world_.bodies[body].island = body;
  }
  for (const Constraint& constraint : group.constraints) {
    if (!binds(constraint) || world_.bodies[constraint.a].fixed || world_.bodies[constraint.b].fixed) continue;
    const Index a = leader_of(constraint.a);
    const Index b = leader_of(constraint.b);
    world_.bodies[std::max(a, b)].island = std::min(a, b);
  }
  leaders_.clear();
  for (const Index body : group.bodies) {
    const Index leader = world_.bodies[body].island = leader_of(body);
    world_.islands[leader].bodies.push_back(body);
    world_.islands[leader].since = world_.now;
    if (leader == body) leaders_.push_back(body);
  }
  for (const Constraint& constraint : group.constraints) {
    if (binds(constraint))
      world_.islands[world_.bodies[world_.bodies[constraint.a].fixed ? constraint.b : constraint.a].island]
          .constraints.push_back(constraint);
  }
}

void RigidEngine::integrate(Index leader) {
  Island& island = world_.islands[leader];
  const BodySim& lone = world_.bodies[leader];
  const bool tumbles = lone.inertia_tensor && !(is_zero(world_.motion(leader).spin) && is_zero(lone.push.angular));
  if (island.constraints.empty() && !tumbles) {
    world_.bodies[leader].still_steps = 0;
    world_.let_fly(leader);
    return;
  }
  books_.only_impacts = books_.only_impacts && island.constraints.empty();
  const TaylorIntegrator::Ending ending = integrator_.plan(island);
  BodySim& first = world_.bodies[leader];
  // Steps that shrink without end lead up to a linkage that locks. They also shrink, for a while, wherever a
  // slip curves as it starts or stops.
  const bool rough = world_.model->has_friction();
  const bool shrinking = !world_.soft && ending == TaylorIntegrator::Ending::step &&
                         elapsed(world_.now, first.path.end) < (rough ? 1e-3 : 1e-5) * first.path.unit;
  if (shrinking) {
    const double steps = elapsed(first.work_time, world_.now) / (world_.precision.time_step * first.path.unit);
    first.work = std::max(0.0, first.work - work_decay * steps) + most_work / (rough ? 256 : 64);
    first.work_time = world_.now;
  }
  if (ending == TaylorIntegrator::Ending::failure || (shrinking && first.work > most_work)) {
    if (world_.soft) world_.give_up(island.constraints);
    start_stepping(std::vector<Index>(island.bodies));
    return;
  }
  for (const Index body : island.bodies) {
    if (elapsed(world_.now, first.path.end) > 1e-3 * first.path.unit) world_.bodies[body].still_steps = 0;
  }
  world_.events.cancel(EventQueue::Kind::series_end, leader);
  world_.events.set(ending == TaylorIntegrator::Ending::step ? EventQueue::Kind::series_end : EventQueue::Kind::impact,
                    leader, first.path.end);
}

/// Looks ahead for bodies that have new paths.
void RigidEngine::watch(const std::vector<Index>& bodies) {
  for (const Index body : bodies) broad_phase_.follow(body);
  world_.enrol(bodies);
  for (Index slot = 0; slot < bodies.size(); ++slot) {
    const BodySim& sim = world_.bodies[bodies[slot]];
    world_.for_each_pair(bodies[slot], [&](Index index, Index other) {
      const BodySim& partner = world_.bodies[other];
      if (partner.slot < slot && bodies[partner.slot] == other) return;
      ContactPair& pair = world_.pairs[index];
      pair.armed = false;
      pair.idle_looks = 0;
      if (sim.reach > 0 && (partner.fixed ? partner.path.is_still() : partner.island == sim.island)) {
        world_.events.cancel(EventQueue::Kind::pair, index);
      } else if (time_of_impact_.look(index)) {
        world_.events.set(EventQueue::Kind::pair, index, world_.now);
      }
    });
  }
}

} // namespace carom::detail
