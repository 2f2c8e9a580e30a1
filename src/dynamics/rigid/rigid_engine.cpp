// Setting up, and the clock.
#include "dynamics/rigid/rigid_engine.hpp"

#include "impact/friction_laws.hpp"
#include "numeric/interruption.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

using Kind = EventQueue::Kind;

/// No force can keep a joint between fixed bodies, so they must move as one.
void check_fixed_links(const WorldState& world) {
  for (const Constraint& constraint : world.links) {
    const Path& a = world.bodies[constraint.a].path;
    const Path& b = world.bodies[constraint.b].path;
    if (!constraint.is_rigid() || !world.bodies[constraint.a].fixed || !world.bodies[constraint.b].fixed) continue;
    if (a.position.term_or_zero(1) != b.position.term_or_zero(1) || !is_zero(a.spin[0]) || !is_zero(b.spin[0]))
      world.give_up({constraint});
  }
}

/// Overlaps that the scene starts with are kept, since pushing them out would add energy.
void allow_overlaps(WorldState& world) {
  std::vector<Separation> separations;
  for (ContactPair& pair : world.pairs) {
    if (pair.a == no_index || world.bounding_gap(pair) > 0) continue;
    const double depth = -world.placed(pair).separations(separations).gap;
    if (depth > 4 * step_tolerance(world.precision, pair.size, world.margins(pair))) pair.allowance = depth;
  }
}

double crush_speed(WorldState& world) {
  double wall = 0;
  double energy = 0;
  double lightest = infinity;
  double heaviest = 0;
  for (Index body = 0; body < world.bodies.size(); ++body) {
    const BodySim& sim = world.bodies[body];
    const double speed =
        sim.arm < infinity ? fastest_point(sim, world.motion(body)) : length(world.motion(body).velocity);
    if (sim.fixed) {
      wall = std::max(wall, speed);
      continue;
    }
    energy = std::max(energy, square(speed) + size_of(world.free_acceleration(sim).linear) * sim.size);
    lightest = std::min(lightest, sim.mass);
    heaviest = std::max(heaviest, sim.mass);
  }
  return wall > 0 ? 1e5 * (wall + std::sqrt(energy)) * std::sqrt(heaviest / lightest) : infinity;
}

} // namespace

RigidEngine::RigidEngine(const Model<double>& model) : world_(model) {
  if (model.has_friction()) require_law_for_friction(model.scene().options);
  check_fixed_links(world_);
  books_.has_pockets = has_pockets(model.scene());
  books_.time = model.scene().time;
  books_.last_event = books_.start = world_.now;
  books_.crush_speed = crush_speed(world_);
  broad_phase_.start();
  allow_overlaps(world_);
  for (Index body = 0; body < world_.bodies.size(); ++body) {
    if (world_.bodies[body].fixed) {
      broad_phase_.follow(body);
    } else {
      world_.events.set(Kind::impact, body, world_.now);
    }
  }
  restart_averages();
}

RigidEngine::RigidEngine(const RigidEngine& other) : Engine(other), world_(other.world_), books_(other.books_) {}

void RigidEngine::advance_to(double time, std::uint64_t collision_limit) {
  const bool endless = time == infinity;
  while (tally.collisions < collision_limit) {
    const Instant next = world_.events.first_time();
    if (!endless && next > Instant(time)) {
      world_.now = std::max(world_.now, Instant(time));
      books_.time = time;
      return;
    }
    if (backs_up) back_up();
    backup_.leads_here = false;
    Interruptible::poll();
    take_next_event(endless);
    ++backup_.events_since;
    backup_.leads_here = backs_up;
  }
}

void RigidEngine::take_next_event(bool endless) {
  const Instant next = world_.events.first_time();
  check_progress(next, endless);
  world_.now = next;
  books_.time = std::max(books_.time, to_double(next));
  handle(world_.events.first());
}

void RigidEngine::check_progress(const Instant& next, bool endless) {
  const std::uint64_t patience = 200'000 + std::uint64_t{100} * (world_.bodies.size() + world_.pairs.size());
  if (endless && (to_double(next) > 1e100 || ++books_.events_since_collision > patience)) {
    refuse("no collision follows the first {}, so the run would never end. Give a time to stop at.", tally.collisions);
  }
  const bool moves_on = elapsed(books_.last_event, next) > epsilon * elapsed(books_.start, next);
  books_.events_at_this_time = moves_on ? 0 : books_.events_at_this_time + 1;
  books_.last_event = next;
  if (books_.events_at_this_time <= patience) return;
  const auto [kind, subject] = world_.events.first();
  throw Error(fmt::format(
      "the clock is stuck at time {}, at body {}. Try another \"accuracy\".", books_.time,
      in_quotes(world_.model->name(kind == Kind::pair ? world_.colliders[world_.pairs[subject].a].body : subject))));
}

void RigidEngine::handle(const EventQueue::Event& event) {
  const Index subject = event.subject;

  switch (event.kind) {
  case Kind::step_end: end_step(subject); return;
  case Kind::step_start: begin_step(subject); return;
  case Kind::impact: meet(subject); return;
  case Kind::fat_box: broad_phase_.follow(subject); return;
  case Kind::series_end:
    group_.bodies = world_.islands[subject].bodies;
    world_.add_soft_impulses(subject);
    integrate(subject);
    watch(group_.bodies);
    return;
  case Kind::pair: break;
  }
  if (!time_of_impact_.look(subject)) return;
  const ContactPair& pair = world_.pairs[subject];
  const BodySim& a = world_.bodies[world_.colliders[pair.a].body];
  const BodySim& b = world_.bodies[world_.colliders[pair.b].body];

  if (a.reach > 0 || b.reach > 0) {
    end_step(a.reach > 0 ? a.island : b.island);
  } else {
    meet(a.fixed ? b.island : a.island);
  }
}

void RigidEngine::report(const std::vector<ContactResult>& impacts) {
  if (!impacts.empty()) books_.events_since_collision = 0;
  if (!listener) return;
  // What it has been told cannot be taken back, so this is the last thing that an event does.
  const Interruptible shield({});
  for (const ContactResult& impact : impacts) listener(books_.time, impact);
}

void RigidEngine::interrupt(Index body) {
  backup_.leads_here = false;
  if (world_.bodies[body].reach > 0) end_step(world_.bodies[body].island);
  world_.bodies[body].still_steps = 0;
  world_.events.set(Kind::impact, world_.bodies[body].island, world_.now);
}

void RigidEngine::set_motion(Index body, const Vector& velocity, const Vector& spin) {
  interrupt(body);
  world_.add_soft_impulses(world_.bodies[body].island);
  const double before = kinetic_energy({body});
  world_.motion(body).velocity = velocity;
  world_.motion(body).spin = spin;
  world_.let_fly(body);
  books_.averages.add_energy(elapsed(books_.start, world_.now), kinetic_energy({body}) - before);
  if (books_.crush_speed < infinity)
    books_.crush_speed += 1e5 * fastest_point(world_.bodies[body], world_.motion(body));
}

void RigidEngine::set_push(Index body, const Twist& push) {
  interrupt(body);
  world_.bodies[body].push = push;
  books_.only_impacts = false;
}

} // namespace carom::detail
