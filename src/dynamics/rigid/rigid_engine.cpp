// Setting up, and the clock.
#include "dynamics/rigid/rigid_engine.hpp"

#include "impact/friction_laws.hpp"
#include "numeric/interruption.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

using Kind = Agenda::Kind;

/// No force can keep a joint between fixed bodies, so they must move as one.
void check_fixed_links(const Stage& stage) {
  for (const Tie& tie : stage.links) {
    const Path& a = stage.movers[tie.a].path;
    const Path& b = stage.movers[tie.b].path;
    if (!tie.is_rigid() || !stage.movers[tie.a].fixed || !stage.movers[tie.b].fixed) continue;
    if (a.position.term_or_zero(1) != b.position.term_or_zero(1) || !is_zero(a.spin[0]) || !is_zero(b.spin[0]))
      stage.give_up({tie});
  }
}

/// Overlaps that the scene starts with are kept, since pushing them out would add energy.
void allow_overlaps(Stage& stage) {
  std::vector<Separation> separations;
  for (Pair& pair : stage.pairs) {
    if (pair.a == no_index || stage.rough_gap(pair) > 0) continue;
    const double depth = -stage.placed(pair).separations(separations).gap;
    if (depth > 4 * crowd_tolerance(stage, pair.size, stage.margins(pair))) pair.allowance = depth;
  }
}

double crush_speed(Stage& stage) {
  double wall = 0;
  double energy = 0;
  double lightest = infinity;
  double heaviest = 0;
  for (Index body = 0; body < stage.movers.size(); ++body) {
    const Mover& mover = stage.movers[body];
    const double speed =
        mover.arm < infinity ? fastest_point(mover, stage.motion(body)) : length(stage.motion(body).velocity);
    if (mover.fixed) {
      wall = std::max(wall, speed);
      continue;
    }
    energy = std::max(energy, square(speed) + size_of(stage.free_acceleration(mover).linear) * mover.size);
    lightest = std::min(lightest, mover.mass);
    heaviest = std::max(heaviest, mover.mass);
  }
  return wall > 0 ? 1e5 * (wall + std::sqrt(energy)) * std::sqrt(heaviest / lightest) : infinity;
}

} // namespace

RigidEngine::RigidEngine(const Model<double>& model) : stage_(model) {
  if (model.is_rough()) require_law_for_friction(model.scene().options);
  check_fixed_links(stage_);
  books_.has_pockets = has_pockets(model.scene());
  books_.time = model.scene().time;
  books_.last_event = books_.start = stage_.now;
  books_.crush_speed = crush_speed(stage_);
  neighbours_.start();
  allow_overlaps(stage_);
  for (Index body = 0; body < stage_.movers.size(); ++body) {
    if (stage_.movers[body].fixed) {
      neighbours_.follow(body);
    } else {
      stage_.agenda.set(Kind::encounter, body, stage_.now);
    }
  }
  restart_averages();
}

RigidEngine::RigidEngine(const RigidEngine& other) : Engine(other), stage_(other.stage_), books_(other.books_) {}

void RigidEngine::advance_to(double time, std::uint64_t collision_limit) {
  const bool endless = time == infinity;
  while (tally.collisions < collision_limit) {
    const Instant next = stage_.agenda.first_time();
    if (!endless && next > Instant(time)) {
      stage_.now = std::max(stage_.now, Instant(time));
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
  const Instant next = stage_.agenda.first_time();
  check_progress(next, endless);
  stage_.now = next;
  books_.time = std::max(books_.time, to_double(next));
  handle(stage_.agenda.first());
}

void RigidEngine::check_progress(const Instant& next, bool endless) {
  const std::uint64_t patience = 200'000 + std::uint64_t{100} * (stage_.movers.size() + stage_.pairs.size());
  if (endless && (to_double(next) > 1e100 || ++books_.events_since_collision > patience)) {
    refuse("no collision follows the first {}, so the run would never end. Give a time to stop at.", tally.collisions);
  }
  const bool moves_on = elapsed(books_.last_event, next) > epsilon * elapsed(books_.start, next);
  books_.events_at_this_time = moves_on ? 0 : books_.events_at_this_time + 1;
  books_.last_event = next;
  if (books_.events_at_this_time <= patience) return;
  const auto [kind, subject] = stage_.agenda.first();
  throw Error(fmt::format(
      "the clock is stuck at time {}, at body {}. Try another \"accuracy\".", books_.time,
      in_quotes(stage_.model->name(kind == Kind::pair ? stage_.solids[stage_.pairs[subject].a].body : subject))));
}

void RigidEngine::handle(const Agenda::Event& event) {
  const Index subject = event.subject;

  switch (event.kind) {
  case Kind::crowd_end: end_crowd(subject); return;
  case Kind::crowd_start: start_crowd(subject); return;
  case Kind::encounter: meet(subject); return;
  case Kind::shell: neighbours_.follow(subject); return;
  case Kind::step:
    group_.bodies = stage_.islands[subject].bodies;
    stage_.add_soft_impulses(subject);
    glide(subject);
    watch(group_.bodies);
    return;
  case Kind::pair: break;
  }
  if (!lookout_.look(subject)) return;
  const Pair& pair = stage_.pairs[subject];
  const Mover& a = stage_.movers[stage_.solids[pair.a].body];
  const Mover& b = stage_.movers[stage_.solids[pair.b].body];

  if (a.reach > 0 || b.reach > 0) {
    end_crowd(a.reach > 0 ? a.island : b.island);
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
  if (stage_.movers[body].reach > 0) end_crowd(stage_.movers[body].island);
  stage_.movers[body].still_steps = 0;
  stage_.agenda.set(Kind::encounter, stage_.movers[body].island, stage_.now);
}

void RigidEngine::set_motion(Index body, const Vector& velocity, const Vector& spin) {
  interrupt(body);
  stage_.add_soft_impulses(stage_.movers[body].island);
  const double before = kinetic_energy({body});
  stage_.motion(body).velocity = velocity;
  stage_.motion(body).spin = spin;
  stage_.let_fly(body);
  books_.averages.add_energy(elapsed(books_.start, stage_.now), kinetic_energy({body}) - before);
  if (books_.crush_speed < infinity)
    books_.crush_speed += 1e5 * fastest_point(stage_.movers[body], stage_.motion(body));
}

void RigidEngine::set_push(Index body, const Twist& push) {
  interrupt(body);
  stage_.movers[body].push = push;
  books_.only_impacts = false;
}

} // namespace carom::detail
