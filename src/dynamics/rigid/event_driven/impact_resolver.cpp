#include "dynamics/rigid/event_driven/impact_resolver.hpp"

#include "dynamics/rigid/islands/yielding.hpp"
#include "resolver/redundant_joints.hpp"
#include "resolver/report.hpp"

namespace carom::detail {

bool ImpactResolver::settle(Group& group, Tally& tally) {
  if (!forces_.settle(group, rows_)) return false;
  if (forces_.stopped() > 0) {
    add_note(tally.notes, "rest", "Bounces too small for the accuracy were taken as the start of lasting contact.",
             forces_.stopped(), forces_.stopped_energy());
  }
  return true;
}

void ImpactResolver::pose_impact(const Group& group) {
  const auto add_body = [this](Index body) { bodies_.push_back(world_.bodies[body].rigid_body(world_.motion(body))); };
  bodies_.clear();
  for (const Index body : group.bodies) add_body(body);
  for (const Index i : struck_) {
    for (const Index body : {group.constraints[i].a, group.constraints[i].b}) {
      if (world_.bodies[body].fixed) add_body(body);
    }
  }
  builder_.start(bodies_, world_.dimension);
  std::size_t next_fixed = group.bodies.size();
  const auto place = [&](Index body) { return world_.bodies[body].fixed ? next_fixed++ : world_.bodies[body].slot; };
  for (const Index i : struck_) {
    const Constraint& constraint = group.constraints[i];
    const JacobianRow& row = rows_[i];
    Link<double> link{place(constraint.a), place(constraint.b), row.arm_a,
                      row.arm_b,           row.normal,          world_.restitution(constraint)};
    link.material = world_.material(constraint);
    const double contact_time = world_.model->settings().contact_time;
    const bool is_squeezed = squeezes(world_, constraint, row);
    if (is_squeezed ||
        (contact_time > 0 && constraint.is_contact() &&
         elapsed(std::max(world_.bodies[constraint.a].last_impact, world_.bodies[constraint.b].last_impact),
                 world_.now) < contact_time)) {
      link.restitution = is_squeezed ? 0 : 1;
      link.material.restitutions = nullptr;
    }
    if (constraint.is_contact())
      link.friction = link.material.most_friction(constraint.frictions[Friction::sliding].coefficient);
    if (link.friction > 0) {
      const auto [lever_a, lever_b] = world_.levers(constraint, row);
      link.arm_a = lever_a;
      link.arm_b = lever_b;
      link.surface_velocity = world_.belt_velocity(constraint, row.normal);
    }
    if (constraint.is_equality()) link.kind = ContactKind::joint;
    if (constraint.is_angular()) link.normal = unit(row.torque_b);
    if (constraint.form == Constraint::Form::turn) link.kind = ContactKind::angular_joint;
    if (constraint.form == Constraint::Form::twist) link.lever = constraint.lever();
    builder_.add(link);
  }
}

void ImpactResolver::record_impact(const Constraint& constraint, const JacobianRow& row, double impulse,
                                   const Vector& friction, double after) {
  ContactResult& impact = outcome_.impacts.emplace_back(world_.result_of(constraint, row));
  note_blow(world_, constraint, row);
  impact.impulse = impulse * constraint.lever();
  impact.after = after / constraint.lever();
  impact.friction_impulse = world_.on_later(constraint, friction);
  const auto [lever_a, lever_b] = world_.levers(constraint, row);
  for (const auto& [body, span] : {std::pair(constraint.a, lever_a), std::pair(constraint.b, -lever_b)}) {
    if (world_.bodies[body].fixed) continue;
    add_product(outcome_.virial, span, row.normal * impulse + friction);
    ++outcome_.flights;
    world_.bodies[body].last_impact = world_.now;
  }
}

/// Past this many steps the bodies are wedged, and would take as many again at every moment to come. A few bodies that
/// have never been stepped may just have one long impact, so they get as many as `resolve` would give them.
std::uint64_t ImpactResolver::step_budget(const Group& group) const {
  const auto has_stepped = [this](Index body) { return world_.bodies[body].has_stepped; };
  const bool is_first = group.bodies.size() <= threshold::few_bodies &&
                        std::none_of(group.bodies.begin(), group.bodies.end(), has_stepped);
  if (world_.soft || is_first) return World::no_limit;
  const auto [lightest, heaviest] = mass_range(world_, group.bodies);
  // A light body between a heavy one and a wall truly bounces π √(mass ratio) times.
  const double steps_a_row =
      threshold::budget_a_row +
      threshold::budget_a_root_ratio * std::sqrt(std::min(heaviest / lightest, threshold::greatest_budget_ratio));
  return threshold::least_step_budget + static_cast<std::uint64_t>(steps_a_row) * struck_.size();
}

bool ImpactResolver::follow_law(const Group& group, Tally& tally) {
  ImpactOptions options = world_.model->settings().options;
  options.trace = false;
  const std::uint64_t budget = step_budget(group);
  const std::uint64_t own_limit = std::exchange(options.step_limit, std::min(options.step_limit, budget));
  resolver_.solver().rescues_left =
      builder_.problem().has_friction() ? threshold::frictional_rescues : budget / threshold::steps_a_rescue;
  std::uint64_t impacts = 0;
  for (const Index body : group.bodies) impacts = std::max(impacts, world_.bodies[body].impacts);
  for (const Index body : group.bodies) world_.bodies[body].impacts = impacts + 1;
  options.seed += impacts;
  const auto name = [&](Index row) { return world_.name(group.constraints[struck_[row]]); };
  try {
    resolver_.resolve(builder_.problem(), options);
    resolver_.stop_remaining_approach();
  } catch (const Crush& crush) {
    std::vector<Constraint> crushed;
    crushed.reserve(crush.rows.size());
    for (const Index row : crush.rows) crushed.push_back(group.constraints[struck_[row]]);
    world_.give_up(crushed);
  } catch (const Unsolved&) {
    return false;
  }
  const ImpactState<double>& state = resolver_.result();
  outcome_.friction_work = state.friction_work;
  const bool guarded_anyway = options.law == Law::serial || options.law == Law::hybrid;
  if (options.step_limit < own_limit && !guarded_anyway && state.reached_limit) return false;
  const auto velocity_after = [&](Index slot) { return builder_.velocity_of(slot, state.velocity); };
  for (const Index i : struck_) {
    if (shoots_out(world_, group.bodies, group.constraints[i], velocity_after)) world_.give_up({group.constraints[i]});
  }

  for (Index row = 0; row < struck_.size(); ++row) {
    const Constraint& constraint = group.constraints[struck_[row]];
    if (!constraint.is_one_sided() || magnitude(state.impulse[row]) * state.response(row) <= state.floor(row)) continue;
    record_impact(constraint, rows_[struck_[row]], state.impulse[row], builder_.friction_impulse(row, state),
                  state.speed(row));
  }
  for (Index k = 0; k < group.bodies.size(); ++k) {
    world_.motion(group.bodies[k]).velocity = builder_.velocity_of(k, state.velocity);
    world_.motion(group.bodies[k]).spin = builder_.spin_of(k, state.velocity);
  }
  outcome_.collisions = state.collisions;
  tally.collisions += state.collisions;
  tally.residual = std::max(tally.residual, resolver_.residual());
  add_notes(tally.notes, notes_of(resolver_, name));
  return true;
}

/// An active contact keeps its gap, unless that is only what it sank or drifted. Then it is drawn to zero.
void ImpactResolver::fix_gaps(Group& group) {
  for (Index i = 0; i < group.constraints.size(); ++i) {
    Constraint& constraint = group.constraints[i];
    const double sink = world_.margins(constraint).sink;
    double gap = rows_[i].gap;
    if (constraint.active && constraint.is_one_sided() && std::abs(gap) > threshold::drift_sinks * sink) {
      const double allowance = constraint.is_rigid_contact() ? world_.pairs[constraint.source].allowance : 0;
      const double kept = std::max(gap, std::min(gap + threshold::drift_sinks * sink, -allowance));
      constraint.rest += (gap > 0 ? gap : kept) * constraint.sense();
      gap = threshold::drift_sinks * sink;
    }
    constraint.floor = constraint.active ? -std::abs(gap) - threshold::stray_sinks * sink : std::min(gap, 0.0) - sink;
  }
}

void ImpactResolver::start(const Group& group) {
  outcome_.impacts.clear();
  outcome_ = {.impacts = std::move(outcome_.impacts)};
  rows_.clear();
  struck_.clear();
  for (Index i = 0; i < group.constraints.size(); ++i) {
    const Constraint& constraint = group.constraints[i];
    rows_.push_back(world_.row(constraint));
    if (world_.is_engaged(constraint, rows_[i])) struck_.push_back(i);
  }
}

void ImpactResolver::start_and_set_aside(Group& group) {
  start(group);
  aside_.clear();
  const auto is_joint = [](const Constraint& constraint) { return constraint.is_equality(); };
  if (std::count_if(group.constraints.begin(), group.constraints.end(), is_joint) < 2) return;
  pose_impact(group);
  const Flags redundant = redundant_joints(builder_.problem());
  for (auto row = static_cast<Index>(redundant.size()); row-- > 0;) {
    if (!redundant[row]) continue;
    aside_.emplace_back(struck_[row], group.constraints[struck_[row]]);
    group.constraints.erase(group.constraints.begin() + struck_[row]);
  }
  if (!aside_.empty()) start(group);
}

void ImpactResolver::take_back(Group& group) {
  for (; !aside_.empty(); aside_.pop_back()) {
    auto& [place, constraint] = aside_.back();
    constraint.force = 0;
    group.constraints.insert(group.constraints.begin() + place, constraint);
    rows_.insert(rows_.begin() + place, world_.row(constraint));
  }
}

const ImpactResolver::Outcome& ImpactResolver::strike(Group& group, Tally& tally) {
  start_and_set_aside(group);
  pose_impact(group);
  outcome_.settled = follow_law(group, tally);
  take_back(group);
  return outcome_;
}

const ImpactResolver::Outcome& ImpactResolver::resolve(Group& group, Tally& tally) {
  start_and_set_aside(group);
  outcome_.settled = settle(group, tally);
  const bool approaches = std::any_of(struck_.begin(), struck_.end(), [&](Index i) {
    return -world_.speed(group.constraints[i], rows_[i]) > forces_.noise();
  });
  if (approaches || !outcome_.settled) {
    pose_impact(group);
    const double acceleration = forces_.acceleration();
    const double time_step = Pace::of(world_, group.bodies, group.constraints).time_step(world_.precision);
    outcome_.settled = follow_law(group, tally) && settle(group, tally);
    outcome_.lively = outcome_.collisions > 0 && !(resolver_.result().fastest_approach() / acceleration <
                                                   time_step / threshold::lively_flights_a_step);
  }
  take_back(group);
  fix_gaps(group);
  return outcome_;
}

} // namespace carom::detail
