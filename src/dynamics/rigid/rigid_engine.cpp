#include "dynamics/rigid/rigid_engine.hpp"

#include "collision/broad_phase/periodic_query.hpp"
#include "dynamics/rigid/constraints/limit.hpp"
#include "dynamics/rigid/editor.hpp"
#include "dynamics/rigid/islands/mode_policy.hpp"
#include "dynamics/rigid/islands/yielding.hpp"
#include "dynamics/rigid/persistence.hpp"
#include "dynamics/rigid/soft_contact_edits.hpp"
#include "dynamics/rigid/window.hpp"
#include "impact/notes.hpp"
#include "numeric/interruption.hpp"
#include "numeric/team.hpp"
#include "storage/archive.hpp"

#include <numeric>

namespace carom::detail {

RigidEngine::RigidEngine(const WorldModel& model)
    : Engine(model), world_(model), loop_(std::make_unique<EventLoop>(world_)) {
  editor().populate();
  books_.bath = HeatBath(model.settings(), model.bodies().count());
  books_.time = model.settings().time;
  books_.watchdog.last_event = books_.watchdog.start = world_.now;
  restart_averages();
}

RigidEngine::RigidEngine(const RigidEngine& other, const WorldModel& model)
    : Engine(model), world_(other.world_), books_(other.books_), loop_(std::make_unique<EventLoop>(world_)) {
  world_.model = &model;
  tally = other.tally;
}

RigidEngine::~RigidEngine() = default;

std::unique_ptr<Engine> RigidEngine::clone(const WorldModel& model) const {
  return std::make_unique<RigidEngine>(*this, model);
}

void RigidEngine::persist(Archive& archive) {
  archive.refuse_nan();
  persist_world(archive, world_);
  CAROM_PERSIST_ALL(archive, books_.watchdog, start, last_event, events_at_this_time, events_since_collision)
  archive(books_.time, books_.averages, books_.only_impacts, books_.bath.next_kick, books_.bath.random.bits().state);
  archive.require(books_.bath.rate > 0 ? kick_time() >= books_.time : books_.bath.next_kick == infinity,
                  "its next kick is out of range");
  archive.require(books_.time == to_double(world_.now), "the engine's two clocks differ");
}

Carryover RigidEngine::carryover() const {
  Carryover carryover{books_.averages, books_.only_impacts, readout_.soft_contacts(), {}};
  carryover.averages.move_origin(age(), {}, {});
  for (const BodySim& sim : world_.bodies) {
    if (sim.has_stepped && model().bodies().has(sim.id)) carryover.stepped.push_back(model().index_of(sim.id));
  }
  for (const std::optional<JointMotion>& motion : readout_.joint_motions())
    carryover.joint_positions.push_back(motion.value_or(JointMotion{}).position);
  return carryover;
}

void RigidEngine::resume(const Carryover& carryover) {
  const int dimension = world_.dimension;
  for (std::size_t index = 0; (index + 1) * dimension <= carryover.crossings.size(); ++index) {
    Restatement change{model().bodies().id_at(index), state(model().bodies().id_at(index)), true};
    const Vector before = change.state.position;
    for (int axis = 0; axis < dimension && !model().has_links(); ++axis)
      change.state.position[axis] += carryover.crossings[index * dimension + axis] * model().period()[axis];
    if (change.state.position != before) editor().restate(change);
  }
  if (!carryover.soft_contacts.empty() && world_.soft) make_all_soft_contacts(carryover.soft_contacts);
  for (const std::size_t index : carryover.stepped) {
    if (index < model().bodies().count())
      world_.bodies[world_.body_of(model().bodies().id_at(index))].has_stepped = true;
  }
  for (const Constraint& link : world_.links) {
    if (world_.odometers[link.link].kind == Odometer::Kind::none) continue;
    const std::size_t index = model().rosters().joints.index_of(link.source);
    if (index < carryover.joint_positions.size())
      set_joint_position(world_, link.link, carryover.joint_positions[index]);
  }
  books_.averages = carryover.averages;
  books_.averages.move_origin(0, readout_.moments(), model().drift());
  books_.only_impacts = books_.only_impacts && carryover.only_impacts;
}

std::vector<Dent> RigidEngine::dents() const {
  std::vector<Dent> dents;
  for (const SoftContactPast& past : readout_.soft_contacts()) {
    if (past.has_unloaded && past.peak > 0)
      dents.push_back({past.a, past.b, past.on_b, past.peak, past.lasting, -past.speed_before});
  }
  return dents;
}

double RigidEngine::make_first_soft_contacts() {
  std::vector<SoftContactPast> pasts;
  for (const auto& [a, b, point, depth, lasting, speed] : model().start().scene().dents)
    pasts.push_back({.a = a,
                     .b = b,
                     .on_b = point,
                     .peak = depth,
                     .speed_before = -speed,
                     .has_unloaded = true,
                     .lasting = lasting});
  return make_all_soft_contacts(pasts);
}

double RigidEngine::make_all_soft_contacts(const std::vector<SoftContactPast>& pasts) {
  std::vector<Index> bodies(world_.bodies.size());
  std::iota(bodies.begin(), bodies.end(), 0);
  return make_soft_contacts(world_, loop_->graph, bodies, pasts);
}

void RigidEngine::remake_soft_contacts(const std::vector<Index>& bodies, const std::vector<SoftContactPast>& pasts) {
  try {
    make_soft_contacts(world_, loop_->graph, bodies, pasts);
  } catch (const InputError&) { // NOLINT(bugprone-empty-catch)
    // The edit is made, and another may yet part the bodies that it crushes. Otherwise the next advance says so.
  }
}

void RigidEngine::advance_to(double time, std::uint64_t collision_limit) {
  while (books_.bath.rate > 0 && kick_time() <= time) {
    Interruptible::poll();
    advance_unkicked(kick_time(), collision_limit);
    if (tally.collisions >= collision_limit) return;
    if (time == infinity) books_.watchdog.check_collisions(world_, tally.collisions);
    kick();
  }
  advance_unkicked(time, collision_limit);
}

/// A kick that falls on a fixed body is lost, so each of the others gets them at the scene's rate.
void RigidEngine::kick() {
  const Interruptible shield({});
  HeatBath& bath = books_.bath;
  const Index id = model().bodies().id_at(bath.random.below(model().bodies().count()));
  bath.next_kick += bath.wait();
  if (world_.bodies[world_.body_of(id)].fixed) return;
  prepare_to_edit(id);
  Restatement change{id, state(id)};
  change.state.velocity = bath.velocity(model().mass(id), world_.dimension);
  restate({&change, 1});
}

void RigidEngine::advance_unkicked(double time, std::uint64_t collision_limit) {
  // A custom law is the user's code, which may not be fit for threads.
  const bool shares = threads > 1 && time < infinity && model().settings().options.custom_law == nullptr;
  const Team team(world_.bodies.size() >= fewest_shared_bodies ? threads : 1);
  while (tally.collisions < collision_limit) {
    if (!is_due(time)) {
      if (time != books_.time || Instant(time) > world_.now) readout_.forget();
      world_.now = std::max(world_.now, Instant(time));
      books_.time = time;
      return;
    }
    if (shares && pacer.pause() <= 0) take_window(time, collision_limit);
    if (!shares || pacer.pause() > 0 || pacer.fixed_span > 0)
      take_events(time, collision_limit, shares ? pacer.pause() : infinity);
  }
}

void RigidEngine::take_events(double time, std::uint64_t collision_limit, double seconds) {
  const bool timed = seconds < infinity;
  const Clock::time_point start = timed ? Clock::now() : Clock::time_point();
  const Instant first = std::min(world_.events.first_time(), Instant(time));
  const std::uint64_t collisions = tally.collisions;
  double spent = 0;
  while (tally.collisions < collision_limit && is_due(time) && spent <= seconds) {
    if (backs_up_) back_up();
    backup_.leads_here = false;
    backup_.in_event = true;
    Interruptible::poll();
    const EventReport* report = nullptr;
    try {
      report = &take_next_event(time == infinity);
    } catch (const Jam& jam) {
      if (!hold_back(jam)) throw;
      continue;
    }
    backup_.in_event = false;
    ++backup_.events_since;
    backup_.leads_here = backs_up_;
    tell(*report);
    if (timed) spent = std::chrono::duration<double>(Clock::now() - start).count();
  }
  if (timed && spent > 0) pacer.after_events(spent, elapsed(first, world_.now), tally.collisions - collisions);
}

bool RigidEngine::hold_back(const Jam& jam) {
  const std::vector<Index> yielding = yielding_bodies_at(world_, *jam.bodies);
  if (yielding.empty()) return false;
  const Interruptible shield({});
  backup_.in_event = false;
  // What was pinched stops too, since the squeeze may have made it very fast.
  for (const std::vector<Index>* bodies : {&yielding, jam.bodies.get()}) {
    for (const Index body : *bodies) {
      if (bodies != &yielding && world_.bodies[body].fixed) continue;
      Restatement change{static_cast<Index>(world_.bodies[body].id), {}};
      prepare_to_edit(change.id);
      restate({&change, 1});
    }
  }
  readout_.forget();
  add_note(tally.notes, "held-back", "A body that yields was stopped where it would have crushed another.");
  return true;
}

const EventReport& RigidEngine::take_next_event(bool endless) {
  if (endless) books_.watchdog.check_collisions(world_, tally.collisions);
  books_.watchdog.check_clock(world_);
  books_.time = std::max(books_.time, to_double(world_.events.first_time()));
  readout_.forget();
  const EventReport& report = loop_->take_next_event();
  book(report);
  return report;
}

void RigidEngine::take_window(double time, std::uint64_t collision_limit) {
  const Clock::time_point start = Clock::now();
  const std::uint64_t collisions = tally.collisions;
  const Instant first = world_.events.first_time();
  const double span = pacer.span(collision_limit - collisions);
  if (span < 0) {
    take_events(time, collision_limit, infinity);
    return;
  }
  const Instant end = std::min(later(first, span), Instant(time));
  backup_.in_event = false;
  Window window(world_, books_.watchdog, end, threads);
  const bool ran = window.run(collision_limit - collisions);
  std::vector<EventReport> reports;
  if (ran) {
    reports = window.commit(world_);
    ++windows;
    readout_.forget();
    backup_.leads_here = false;
    for (const EventReport& report : reports) book(report);
    books_.watchdog.last_event = world_.now;
    books_.watchdog.events_at_this_time = 0;
  }
  pacer.after_window(std::chrono::duration<double>(Clock::now() - start).count(), ran ? window.useful_work() : 0,
                     elapsed(first, end), end < Instant(time), window.had_conflicts(), tally.collisions - collisions);
  const auto show = [this](const Instant& now) { books_.time = std::max(books_.time, to_double(now)); };
  try {
    for (const EventReport& report : reports) {
      show(report.time);
      tell(report);
    }
  } catch (...) {
    show(world_.now);
    throw;
  }
  show(world_.now);
}

void RigidEngine::book(const EventReport& report) {
  tally.collisions += report.tally.collisions;
  tally.residual = std::max(tally.residual, report.tally.residual);
  add_notes(tally.notes, report.tally.notes);
  if (!report.contacts.empty()) books_.watchdog.events_since_collision = 0;
  books_.only_impacts = books_.only_impacts && !report.spoils_averages;
  if (!report.met) return;
  const double when = elapsed(books_.watchdog.start, report.time);
  books_.averages.add_collision(when, trace(report.virial), 1, report.flights);
  books_.averages.stress.add_impacts(report.virial);
  for (const double impulse : report.wall_impulses) books_.averages.add_wall_impulse(impulse);
  books_.averages.add_change(when, report.change);
}

void RigidEngine::tell(const EventReport& report) {
  if (!listener || report.contacts.empty()) return;
  // What it has been told cannot be taken back, so nothing may interrupt it.
  const Interruptible shield({});
  for (const ContactResult& contact : report.contacts) listener(books_.time, model().listed(contact));
}

void RigidEngine::back_up() {
  // The time between copies is the most that rewinding takes. A large world waits longer, to keep them cheap.
  constexpr Clock::duration least_interval = std::chrono::milliseconds(250);
  constexpr int interval_in_copies = 10;

  backup_.now = world_.now;
  backup_.time = books_.time;
  const Clock::time_point start = Clock::now();
  if (backup_.leads_here && start < backup_.renewal) return;
  backup_.world = world_;
  backup_.books = books_;
  backup_.tally = tally;
  backup_.events_since = 0;
  const Clock::time_point end = Clock::now();
  backup_.renewal = end + std::max(least_interval, interval_in_copies * (end - start));
}

void RigidEngine::rewind() {
  if (!backup_.in_event || !backup_.world) return;
  world_ = std::move(*backup_.world);
  books_ = backup_.books;
  tally = backup_.tally;
  loop_ = std::make_unique<EventLoop>(world_);
  for (std::uint64_t event = 0; event < backup_.events_since; ++event) take_next_event(false);
  world_.now = backup_.now;
  books_.time = backup_.time;
  backup_ = {};
}

void RigidEngine::restart_averages() {
  backup_.leads_here = false;
  books_.averages.restart(age(), readout_.moments(), model().drift());
  const auto is_pushed = [](const BodySim& sim) {
    return !sim.fixed && (!is_zero(sim.push) || sim.drag.fastest() > 0);
  };
  const auto has_forces = [](const Island& island) {
    return island.mode == Mode::stepping || !island.constraints.empty();
  };
  books_.only_impacts = std::none_of(world_.bodies.begin(), world_.bodies.end(), is_pushed) &&
                        std::none_of(world_.islands.begin(), world_.islands.end(), has_forces);
}

void RigidEngine::describe_forces(Result& result) const {
  readout_.describe_briefly(result);
  readout_.describe_forces(result);
}

Measurements RigidEngine::measure(const Domain& domain) const {
  const auto count =
      std::count_if(world_.bodies.begin(), world_.bodies.end(), [](const BodySim& sim) { return !sim.fixed; });
  const Measurements measurements =
      books_.averages.measure(age(), readout_.moments().energy, world_.dimension, static_cast<double>(count), domain);
  return books_.only_impacts ? measurements : Measurements{measurements.temperature, {}, {}, {}};
}

/// A few closed contacts between free bodies are only a cluster of a dense gas.
bool RigidEngine::is_lively() const {
  constexpr std::size_t bodies_a_contact = 16;
  std::size_t closed = 0;
  for (const Island& island : world_.islands) {
    for (const Constraint& constraint : island.constraints) {
      if (world_.bodies[constraint.a].fixed || world_.bodies[constraint.b].fixed) return false;
      ++closed;
    }
  }
  for (const ContactPair& pair : world_.pairs) {
    if (pair.cache.empty()) continue;
    const auto [a, b] = world_.bodies_of(pair);
    if (world_.bodies[a].fixed || world_.bodies[b].fixed) return false;
    ++closed;
  }
  return closed * bodies_a_contact < world_.bodies.size() && !mode_policy::has_work_piling_up(world_);
}

void RigidEngine::find_near(const Bounds& region, std::vector<Index>& ids) const {
  const auto take = [&](Index collider) {
    ids.push_back(static_cast<Index>(world_.bodies[world_.colliders[collider].body].id));
  };
  std::for_each(world_.planes.begin(), world_.planes.end(), take);
  query_periodically(world_.tree, region, model().period(), take);
}

void RigidEngine::find_along(const SweptBounds& box, const double& longest,
                             const std::function<void(Index)>& visit) const {
  std::vector<Index> compounds;
  const auto take = [&](Index collider) {
    const BodySim& sim = world_.bodies[world_.colliders[collider].body];
    const auto id = static_cast<Index>(sim.id);
    if (std::find(compounds.begin(), compounds.end(), id) != compounds.end()) return;
    if (sim.end_collider - sim.first_collider > 1) compounds.push_back(id);
    visit(id);
  };
  std::for_each(world_.planes.begin(), world_.planes.end(), take);
  world_.tree.query_along(box, longest, take);
}

void RigidEngine::check(std::span<const Restatement> changes) const {
  check_joints(world_, changes, [this](Index body) { return readout_.state(body); });
}

Editor RigidEngine::editor() {
  backup_.leads_here = false;
  return {world_, *loop_};
}

void RigidEngine::prepare_to_edit(Index id) { end_steps(editor().steps_around(world_.body_of(id))); }
void RigidEngine::end_all_steps() { end_steps({world_.stepping_islands.begin(), world_.stepping_islands.end()}); }

void RigidEngine::end_steps(const std::vector<Index>& leaders) {
  backup_.leads_here = false;
  for (const Index leader : leaders) {
    const EventReport& report = loop_->end_step(leader, readout_.known_outcome(leader));
    readout_.forget(leader);
    book(report);
    tell(report);
  }
}

template <class Edit> void RigidEngine::edit(Index id, Edit change) {
  const Index body = world_.body_of(id);
  const auto moves = [&] { return body < world_.bodies.size() && !world_.bodies[body].fixed; };
  const bool moved = moves();
  const Moments before = moved ? world_.moments({body}) : Moments{};
  change(body);
  if (!moved && !moves()) return;
  books_.averages.add_change(age(), (moves() ? world_.moments({body}) : Moments{}).less(before));
  books_.averages.add_bodies(age(), static_cast<int>(moves()) - static_cast<int>(moved));
}

void RigidEngine::add(Index id) {
  edit(id, [&](Index) { editor().add(id); });
  books_.bath.set_count(model().settings(), model().bodies().count(), age());
  if (world_.soft) remake_soft_contacts({world_.body_of(id)}, {});
}

void RigidEngine::remove(Index id) {
  edit(id, [&](Index body) { editor().remove(body); });
  books_.bath.set_count(model().settings(), model().bodies().count() - 1, age());
}

void RigidEngine::restate(std::span<const Restatement> changes) {
  std::vector<Index> soft_bodies;
  for (const Restatement& change : changes) {
    if (world_.soft && change.moved) soft_bodies.push_back(world_.body_of(change.id));
  }
  const std::vector<SoftContactPast> pasts = soft_pasts_of(world_, loop_->graph, soft_bodies);
  for (const Restatement& change : changes) edit(change.id, [&](Index) { editor().restate(change); });
  for (const Restatement& change : changes) {
    if (change.moved) add_missing_turns(world_, world_.body_of(change.id));
  }
  if (!soft_bodies.empty()) remake_soft_contacts(soft_bodies, pasts);
}

void RigidEngine::set_motor(Index joint, const Motor& motor) {
  for (const std::size_t end : {model().joint(joint).a, model().joint(joint).b}) {
    if (end != ground && !world_.bodies[world_.body_of(static_cast<Index>(end))].fixed)
      prepare_to_edit(static_cast<Index>(end));
  }
  editor().set_motor(joint, motor);
}

void RigidEngine::take_drag(Index id) {
  editor().take_drag(world_.body_of(id));
  books_.only_impacts = false;
}

void RigidEngine::set_push(Index id, const Twist& push) {
  editor().set_push(world_.body_of(id), push);
  books_.only_impacts = false;
}

} // namespace carom::detail
