#include "dynamics/rigid/event_driven/event_driven.hpp"

#include "dynamics/rigid/constraints/joint_position.hpp"
#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "dynamics/rigid/event_driven/squeeze_out.hpp"
#include "dynamics/rigid/islands/mode_policy.hpp"
#include "dynamics/rigid/islands/pockets.hpp"

namespace carom::detail {

void EventDriven::book(const ImpactResolver::Outcome& outcome, const Moments& before) {
  mode_policy::add_work(world_, group_, {outcome.settled, outcome.lively, outcome.collisions, outcome.friction_work});
  report_.met = true;
  report_.virial = outcome.virial;
  report_.flights = outcome.flights;
  for (const ContactResult& impact : outcome.impacts) {
    if (world_.model->is_wall(impact.a) || world_.model->is_wall(impact.b))
      report_.wall_impulses.push_back(impact.impulse);
  }
  report_.change = world_.moments(group_.bodies).less(before);
  report_.contacts.insert(report_.contacts.end(), outcome.impacts.begin(), outcome.impacts.end());
}

bool EventDriven::strikes_resting_bodies() {
  const Pace pace = Pace::of(world_, group_.bodies, group_.constraints);
  const double fall = std::sqrt(2 * pace.acceleration * world_.precision.near_miss * pace.size);
  bool rests = false;
  bool blow = false;
  for (const Constraint& constraint : group_.constraints) {
    const JacobianRow row = world_.row(constraint);
    if (!constraint.is_one_sided() || !world_.is_engaged(constraint, row)) continue;
    rests = rests || std::abs(world_.speed(constraint, row)) < fall;
    blow = blow || -world_.speed(constraint, row) > threshold::slowest_blow * fall;
  }
  return rests && blow;
}

/// Takes a blow on resting bodies through the law, with all that they nearly touch. False if nothing came of it.
///
/// A cascade gives a resting contact the same vanishing gap as any other, and any real gap would be far wider than
/// that. So one that is too small to matter otherwise would still decide which contact closes first.
bool EventDriven::strike_near_misses(Index body) {
  const auto is_pocket = [this](const Constraint& constraint) {
    return world_.bodies[constraint.a].pocket || world_.bodies[constraint.b].pocket;
  };
  if (builder_.gather(body, group_, true) &&
      std::none_of(group_.constraints.begin(), group_.constraints.end(), is_pocket)) {
    const Moments before = world_.moments(group_.bodies);
    const ImpactResolver::Outcome& outcome = resolver_.strike(group_, report_.tally);
    if (outcome.collisions > 0) {
      book(outcome, before);
      graph_.loosen(group_.bodies, EventQueue::Kind::impact);
      return true;
    }
  }
  builder_.gather(body, group_);
  return false;
}

/// An impulse, such as a rope's, may have turned the contacts that go on.
void EventDriven::end_soft_contacts(bool was_struck) {
  const auto& [collisions, lost] = builder_.ended();
  report_.tally.collisions += collisions.size();
  report_.contacts = collisions;
  if (!was_struck && lost.empty()) return;
  for (Constraint& constraint : group_.constraints) {
    if (constraint.is_soft_contact()) choose_phase(world_, constraint, world_.row(constraint));
  }
}

void EventDriven::meet(Index body) {
  const auto is_piled = [this](Index member) { return world_.bodies[member].piled; };
  const bool gathered = builder_.gather(body, group_);
  if (take_by_pockets(world_, graph_, group_.bodies, EventQueue::Kind::impact, report_)) return;
  const bool overworked =
      mode_policy::is_overworked(world_, group_) || std::any_of(group_.bodies.begin(), group_.bodies.end(), is_piled);
  if (world_.soft && !gathered) world_.give_up(world_.islands[world_.bodies[body].island].constraints);
  if (!world_.soft && (!gathered || overworked)) {
    start_stepping(group_.bodies);
    return;
  }
  const double crush_speed = world_.crush_limit.speed();
  for (const Index member : group_.bodies) {
    if (fastest_point(world_.bodies[member], world_.motion(member)) > crush_speed && !group_.constraints.empty())
      world_.give_up(group_.constraints);
  }
  const ImpactOptions& options = world_.model->settings().options;
  const bool cascades = options.law == Law::cascade && options.custom_law == nullptr;
  if (cascades && builder_.had_near_miss() && strikes_resting_bodies() && strike_near_misses(body)) return;
  const Moments before = world_.moments(group_.bodies);
  const ImpactResolver::Outcome* outcome = nullptr;
  try {
    for (const LostContact& lost : builder_.ended().lost) squeeze_out(world_, group_, lost);
    outcome = &resolver_.resolve(group_, report_.tally);
    if (world_.soft && !outcome->settled) world_.give_up(group_.constraints);
  } catch (...) {
    for (const Index member : group_.bodies) world_.forget_motion(member);
    throw;
  }
  if (world_.soft) end_soft_contacts(outcome->collisions > 0);
  book(*outcome, before);

  if (!outcome->settled) {
    start_stepping(group_.bodies);
    return;
  }
  for (const Index leader : graph_.split(group_)) integrate(leader);
  collisions_.watch(group_.bodies);
}

void EventDriven::continue_series(Index leader) {
  group_.bodies = world_.islands[leader].bodies;
  world_.update_compressions(leader);
  integrate(leader);
  collisions_.watch(group_.bodies);
}

void EventDriven::start_stepping(const std::vector<Index>& bodies) {
  if (!world_.model->settings().stepping) {
    std::vector<std::string> names;
    names.reserve(bodies.size());
    for (const Index body : bodies) names.push_back(in_quotes(world_.model->name(world_.bodies[body].id)));
    graph_.loosen(bodies, EventQueue::Kind::impact);
    refuse("at time {}, {} cannot be followed from event to event, since they are jammed or all but locked. Turn "
           "stepping on to go past this.",
           to_double(world_.now), listed(names, 6));
  }
  graph_.loosen(bodies, EventQueue::Kind::step_start);
  mode_policy::unsettle(world_, bodies);
}

void EventDriven::fly(Index body) {
  world_.bodies[body].still_steps = 0;
  world_.islands[body].mode = Mode::free;
  world_.let_fly(body);
  world_.events.set(EventQueue::Kind::series_end, body, later(world_.now, world_.bodies[body].path.easy_time()));
}

void EventDriven::integrate(Index leader) {
  Island& island = world_.islands[leader];
  const BodySim& first = world_.bodies[leader];
  const bool tumbles = first.inertia_tensor && !(is_zero(world_.motion(leader).spin) && is_zero(first.push.angular));
  const bool has_drag = first.drag.fastest() > 0;
  if (island.constraints.empty() && !tumbles && !has_drag) {
    fly(leader);
    return;
  }
  report_.spoils_averages = report_.spoils_averages || !island.constraints.empty() || has_drag;
  count_turns(world_, island);
  const TaylorIntegrator::Ending ending = integrator_.plan(island);
  const bool ran_out = ending == TaylorIntegrator::Ending::step;
  const Mode mode =
      ending == TaylorIntegrator::Ending::failure ? Mode::stepping : mode_policy::after_series(world_, leader, ran_out);
  if (mode == Mode::stepping) {
    if (world_.soft) world_.give_up(island.constraints);
    start_stepping(std::vector<Index>(island.bodies));
    return;
  }
  island.mode = mode;
  world_.events.cancel(EventQueue::Kind::series_end, leader);
  world_.events.set(ran_out ? EventQueue::Kind::series_end : EventQueue::Kind::impact, leader, first.path.end);
}

} // namespace carom::detail
