// Encounters, and the islands that glide between them.
#include "dynamics/rigid/rigid_engine.hpp"
#include <utility>

namespace carom::detail {

bool RigidEngine::is_strained(const Group& group) {
  const Pace pace = Pace::of(stage_, group.bodies, group.ties);
  const double step = pace.crowd_step(stage_.precision);
  const double relief = (strain_relief + static_cast<double>(group.ties.size())) / step;
  double strain = 0;
  bool released = false;
  for (const Index body : group.bodies) {
    Mover& mover = stage_.movers[body];
    strain = std::max(strain, mover.strain - relief * elapsed(mover.strained_at, stage_.now));
    released = std::exchange(mover.released, false) || released;
  }
  for (const Index body : group.bodies) {
    stage_.movers[body].strain = strain;
    stage_.movers[body].top_speed = std::max(stage_.movers[body].top_speed, pace.speed);
    stage_.movers[body].strained_at = stage_.now;
  }
  return strain > most_strain && !released;
}

void RigidEngine::add_strain(const Encounter::Outcome& outcome) {
  const auto elastic = [&](const Tie& tie) {
    return !tie.is_one_sided() || (stage_.restitution(tie) == 1 && (outcome.lively || !tie.is_rough()));
  };
  double work = 1 + static_cast<double>(group_.ties.size()) + static_cast<double>(outcome.collisions) / 4;
  if (outcome.settled && std::all_of(group_.ties.begin(), group_.ties.end(), elastic)) {
    // Hundreds of steps for each contact are the mark of a wedge, which the next impact will find again.
    const bool wedged = outcome.collisions > 200 * group_.ties.size();
    work *= outcome.lively && !wedged ? lively_strain : elastic_strain;
  }
  work += static_cast<double>(outcome.friction_work) * friction_strain;
  for (const Index member : group_.bodies) stage_.movers[member].strain += work;
}

void RigidEngine::book(const Encounter::Outcome& outcome, double energy_before) {
  add_strain(outcome);
  books_.averages.add_collision(elapsed(books_.start, stage_.now), outcome.virial, 1, outcome.flights);
  for (const ContactResult& impact : outcome.impacts) {
    if (impact.b >= stage_.model->own_body_count() && impact.b != ground)
      books_.averages.add_wall_impulse(impact.impulse);
  }
  books_.averages.add_energy(elapsed(books_.start, stage_.now), kinetic_energy(group_.bodies) - energy_before);
}

bool RigidEngine::strikes_resting_bodies(const Group& group) {
  // Of the speed of a fall through a near miss.
  constexpr double slowest_blow = 30;
  const Pace pace = Pace::of(stage_, group.bodies, group.ties);
  const double fall = std::sqrt(2 * pace.acceleration * stage_.precision.near_miss * pace.size);
  bool rests = false;
  bool blow = false;
  for (const Tie& tie : group.ties) {
    const Row row = stage_.row(tie);
    if (!tie.is_one_sided() || !stage_.is_engaged(tie, row)) continue;
    rests = rests || std::abs(stage_.speed(tie, row)) < fall;
    blow = blow || -stage_.speed(tie, row) > slowest_blow * fall;
  }
  return rests && blow;
}

/// A cascade gives a resting contact the same vanishing gap as any other, and any real gap would be far wider than
/// that. So one that is too small to matter otherwise would still decide which contact closes first.
bool RigidEngine::strike_near_misses(Index body) {
  const auto is_pocket = [this](const Tie& tie) { return stage_.movers[tie.a].pocket || stage_.movers[tie.b].pocket; };
  if (gathering_.gather(body, group_, true) && std::none_of(group_.ties.begin(), group_.ties.end(), is_pocket)) {
    const double energy_before = kinetic_energy(group_.bodies);
    const Encounter::Outcome& outcome = encounter_.strike(group_, tally);
    if (outcome.collisions > 0) {
      book(outcome, energy_before);
      loosen(group_.bodies, Agenda::Kind::encounter);
      report(outcome.impacts);
      return true;
    }
  }
  gathering_.gather(body, group_);
  return false;
}

void RigidEngine::meet(Index body) {
  const bool gathered = gathering_.gather(body, group_);
  if (take_by_pockets(group_.bodies, Agenda::Kind::encounter)) return;
  const bool strained = is_strained(group_);
  if (stage_.soft && !gathered) stage_.give_up(stage_.islands[stage_.movers[body].island].ties);
  if (!stage_.soft && (!gathered || strained)) {
    join_crowd(group_.bodies);
    return;
  }
  for (const Index member : group_.bodies) {
    if (fastest_point(stage_.movers[member], stage_.motion(member)) > books_.crush_speed && !group_.ties.empty())
      stage_.give_up(group_.ties);
  }
  const ImpactOptions& options = stage_.model->scene().options;
  const bool cascades = options.law == Law::cascade && options.custom_law == nullptr;
  if (cascades && gathering_.had_near_miss() && strikes_resting_bodies(group_) && strike_near_misses(body)) return;
  const double energy_before = kinetic_energy(group_.bodies);
  const Encounter::Outcome* outcome = nullptr;
  try {
    outcome = &encounter_.resolve(group_, tally);
    if (stage_.soft && !outcome->settled) stage_.give_up(group_.ties);
  } catch (...) {
    for (const Index member : group_.bodies) stage_.forget_motion(member);
    throw;
  }
  book(*outcome, energy_before);

  if (outcome->settled) {
    split(group_);
    for (const Index leader : leaders_) glide(leader);
    watch(group_.bodies);
  } else {
    join_crowd(group_.bodies);
  }
  if (stage_.soft) {
    tally.collisions += gathering_.ended().size();
    report(gathering_.ended());
  }
  report(outcome->impacts);
}

void RigidEngine::disband(Index body) {
  using Kind = Agenda::Kind;
  Island& island = stage_.islands[body];
  if (island.bodies.empty()) return;
  for (const Kind kind : {Kind::crowd_end, Kind::crowd_start, Kind::encounter, Kind::step})
    stage_.agenda.cancel(kind, body);
  island.bodies.clear();
  island.ties.clear();
  island.forces.clear();
}

void RigidEngine::loosen(const std::vector<Index>& bodies, Agenda::Kind next) {
  for (const Index body : bodies) {
    disband(body);
    stage_.let_fly(body);
    stage_.movers[body].island = body;
    stage_.islands[body].bodies.push_back(body);
    stage_.agenda.set(next, body, stage_.now);
  }
}

/// Contacts that carry no force are left to the lookout, so they join nothing.
void RigidEngine::split(const Group& group) {
  const auto binds = [](const Tie& tie) { return tie.held || tie.role != Tie::Role::contact; };
  const auto leader_of = [this](Index body) {
    while (stage_.movers[body].island != body) {
      body = stage_.movers[body].island = stage_.movers[stage_.movers[body].island].island;
    }
    return body;
  };
  for (const Index body : group.bodies) {
    disband(body);
    stage_.movers[body].island = body;
  }
  for (const Tie& tie : group.ties) {
    if (!binds(tie) || stage_.movers[tie.a].fixed || stage_.movers[tie.b].fixed) continue;
    const Index a = leader_of(tie.a);
    const Index b = leader_of(tie.b);
    stage_.movers[std::max(a, b)].island = std::min(a, b);
  }
  leaders_.clear();
  for (const Index body : group.bodies) {
    const Index leader = stage_.movers[body].island = leader_of(body);
    stage_.islands[leader].bodies.push_back(body);
    stage_.islands[leader].since = stage_.now;
    if (leader == body) leaders_.push_back(body);
  }
  for (const Tie& tie : group.ties) {
    if (binds(tie))
      stage_.islands[stage_.movers[stage_.movers[tie.a].fixed ? tie.b : tie.a].island].ties.push_back(tie);
  }
}

void RigidEngine::glide(Index leader) {
  Island& island = stage_.islands[leader];
  const Mover& lone = stage_.movers[leader];
  const bool tumbles = lone.lopsided && !(is_zero(stage_.motion(leader).spin) && is_zero(lone.push.angular));
  if (island.ties.empty() && !tumbles) {
    stage_.movers[leader].still_steps = 0;
    stage_.let_fly(leader);
    return;
  }
  books_.only_impacts = books_.only_impacts && island.ties.empty();
  const Glide::Ending ending = glide_.plan(island);
  Mover& first = stage_.movers[leader];
  // Steps that shrink without end lead up to a linkage that locks. They also shrink, for a while, wherever a
  // slip curves as it starts or stops.
  const bool rough = stage_.model->is_rough();
  const bool shrinking = !stage_.soft && ending == Glide::Ending::step &&
                         elapsed(stage_.now, first.path.end) < (rough ? 1e-3 : 1e-5) * first.path.unit;
  if (shrinking) {
    const double steps = elapsed(first.strained_at, stage_.now) / (stage_.precision.crowd_step * first.path.unit);
    first.strain = std::max(0.0, first.strain - strain_relief * steps) + most_strain / (rough ? 256 : 64);
    first.strained_at = stage_.now;
  }
  if (ending == Glide::Ending::failure || (shrinking && first.strain > most_strain)) {
    if (stage_.soft) stage_.give_up(island.ties);
    join_crowd(std::vector<Index>(island.bodies));
    return;
  }
  for (const Index body : island.bodies) {
    if (elapsed(stage_.now, first.path.end) > 1e-3 * first.path.unit) stage_.movers[body].still_steps = 0;
  }
  stage_.agenda.cancel(Agenda::Kind::step, leader);
  stage_.agenda.set(ending == Glide::Ending::step ? Agenda::Kind::step : Agenda::Kind::encounter, leader,
                    first.path.end);
}

/// Looks ahead for bodies that have new paths.
void RigidEngine::watch(const std::vector<Index>& bodies) {
  for (const Index body : bodies) neighbours_.follow(body);
  stage_.enrol(bodies);
  for (Index slot = 0; slot < bodies.size(); ++slot) {
    const Mover& mover = stage_.movers[bodies[slot]];
    stage_.for_each_pair(bodies[slot], [&](Index index, Index other) {
      const Mover& partner = stage_.movers[other];
      if (partner.slot < slot && bodies[partner.slot] == other) return;
      Pair& pair = stage_.pairs[index];
      pair.armed = false;
      pair.idle_looks = 0;
      if (mover.reach > 0 && (partner.fixed ? partner.path.is_still() : partner.island == mover.island)) {
        stage_.agenda.cancel(Agenda::Kind::pair, index);
      } else if (lookout_.look(index)) {
        stage_.agenda.set(Agenda::Kind::pair, index, stage_.now);
      }
    });
  }
}

} // namespace carom::detail
