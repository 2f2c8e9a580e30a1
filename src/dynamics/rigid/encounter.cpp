#include "dynamics/rigid/encounter.hpp"

#include "dynamics/rigid/soft.hpp"
#include "resolver/redundant_joints.hpp"
#include "resolver/report.hpp"

namespace carom::detail {

bool Encounter::settle(Group& group, Tally& tally) {
  for (bool again = true; std::exchange(again, false);) {
    if (!loads_.settle(group, rows_)) return false;
    for (Index i = 0; stage_.soft && i < group.ties.size(); ++i) {
      if (!yield_or_release(stage_, group.ties[i])) continue;
      rows_[i] = stage_.row(group.ties[i]);
      std::erase(struck_, i);
      again = true;
    }
  }
  if (loads_.stopped() > 0) {
    add_note(tally.notes, "rest", "Bounces too small for the accuracy were taken as the start of lasting contact.",
             loads_.stopped(), loads_.stopped_energy());
  }
  return true;
}

void Encounter::pose_impact(const Group& group) {
  const auto add_body = [this](Index body) {
    const Mover& mover = stage_.movers[body];
    const Motion& motion = stage_.motion(body);
    bodies_.push_back({motion.position, motion.velocity, motion.spin, mover.mass, {}, mover.fixed});
    if (mover.moment > 0)
      bodies_.back().inertia = mover.lopsided ? motion.pose.turned(mover.lopsided->tensor) : mover.moment;
  };
  bodies_.clear();
  for (const Index body : group.bodies) add_body(body);
  for (const Index i : struck_) {
    for (const Index body : {group.ties[i].a, group.ties[i].b}) {
      if (stage_.movers[body].fixed) add_body(body);
    }
  }
  builder_.start(bodies_, stage_.dimension);
  std::size_t next_fixed = group.bodies.size();
  const auto place = [&](Index body) { return stage_.movers[body].fixed ? next_fixed++ : stage_.movers[body].slot; };
  for (const Index i : struck_) {
    const Tie& tie = group.ties[i];
    const Row& row = rows_[i];
    Link<double> link{place(tie.a), place(tie.b), row.arm_a, row.arm_b, row.normal, stage_.restitution(tie)};
    link.stiffness = stage_.model->stiffness(stage_.public_index(tie.a), stage_.public_index(tie.b));
    link.friction = tie.frictions[Friction::sliding].coefficient;
    if (link.friction > 0) {
      const auto [lever_a, lever_b] = stage_.levers(tie, row);
      link.arm_a = lever_a;
      link.arm_b = lever_b;
    }
    if (tie.role == Tie::Role::joint) link.kind = ContactKind::joint;
    if (tie.form == Tie::Form::turn) {
      link.kind = ContactKind::angular_joint;
      link.normal = unit(row.torque_b);
    }
    builder_.add(link);
  }
}

void Encounter::record_impact(const Tie& tie, const Row& row, double impulse, double after) {
  ContactResult& impact = outcome_.impacts.emplace_back(stage_.result_of(tie, row));
  impact.impulse = impulse;
  impact.after = after;
  const double in_b = stage_.radius_on_b(tie) - dot(row.normal, row.arm_b);
  const double in_a = dot(row.normal, stage_.motion(tie.b).position + tie.shift - stage_.motion(tie.a).position) - in_b;
  for (const auto& [body, span] : {std::pair(tie.a, in_a), std::pair(tie.b, in_b)}) {
    if (stage_.movers[body].fixed) continue;
    outcome_.virial += impulse * span;
    ++outcome_.flights;
  }
}

/// Past this many steps the bodies are wedged, and would take as many again at every moment to come.
std::uint64_t Encounter::step_budget(const Group& group) const {
  if (stage_.soft) return World::no_limit;
  const auto [lightest, heaviest] = mass_range(stage_, group.bodies);
  // A light body between a heavy one and a wall truly bounces π √(mass ratio) times.
  const double steps_a_row = 500 + 20 * std::sqrt(std::min(heaviest / lightest, 1e16));
  return 20'000 + static_cast<std::uint64_t>(steps_a_row) * struck_.size();
}

bool Encounter::follow_law(const Group& group, Tally& tally) {
  ImpactOptions options = stage_.model->scene().options;
  options.trace = false;
  const std::uint64_t budget = step_budget(group);
  const std::uint64_t own_limit = std::exchange(options.step_limit, std::min(options.step_limit, budget));
  resolver_.solver().rescues_left = builder_.problem().has_friction() ? 8 : budget / 100;
  options.seed += stage_.impacts++; // or every impact would draw the same order
  const auto name = [&](Index row) { return stage_.name(group.ties[struck_[row]]); };
  try {
    resolver_.resolve(builder_.problem(), options);
    resolver_.stop_remaining_approach();
  } catch (const Crush& crush) {
    std::vector<Tie> crushed;
    crushed.reserve(crush.rows.size());
    for (const Index row : crush.rows) crushed.push_back(group.ties[struck_[row]]);
    stage_.give_up(crushed);
  } catch (const Unsolved&) {
    return false;
  }
  const ImpactState<double>& state = resolver_.result();
  outcome_.friction_work = state.friction_work;
  const bool guarded_anyway = options.law == Law::serial || options.law == Law::hybrid;
  const auto is_limit = [](const Note& note) { return note.code == "limit"; };
  if (options.step_limit < own_limit && !guarded_anyway &&
      std::any_of(state.notes.begin(), state.notes.end(), is_limit))
    return false;

  for (Index row = 0; row < struck_.size(); ++row) {
    const Tie& tie = group.ties[struck_[row]];
    if (!tie.is_one_sided() || magnitude(state.impulse[row]) * state.response(row) <= state.floor(row)) continue;
    record_impact(tie, rows_[struck_[row]], state.impulse[row], state.speed(row));
    outcome_.impacts.back().friction_impulse = stage_.on_later(tie, builder_.friction_impulse(row, state));
  }
  for (Index k = 0; k < group.bodies.size(); ++k) {
    stage_.motion(group.bodies[k]).velocity = builder_.velocity_of(k, state.velocity);
    stage_.motion(group.bodies[k]).spin = builder_.spin_of(k, state.velocity);
  }
  outcome_.collisions = state.collisions;
  tally.collisions += state.collisions;
  tally.residual = std::max(tally.residual, resolver_.residual());
  add_notes(tally.notes, notes_of(resolver_, name));
  return true;
}

/// A held contact keeps its gap, unless that is only what it sank or drifted. Then it is drawn to zero.
void Encounter::fix_gaps(Group& group) {
  for (Index i = 0; i < group.ties.size(); ++i) {
    Tie& tie = group.ties[i];
    const double sink = stage_.margins(tie).sink;
    double gap = rows_[i].gap;
    if (tie.held && tie.is_one_sided() && std::abs(gap) > 4 * sink) {
      const double allowance = tie.role == Tie::Role::contact ? stage_.pairs[tie.source].allowance : 0;
      const double kept = std::max(gap, std::min(gap + 4 * sink, -allowance));
      tie.rest += (gap > 0 ? gap : kept) * tie.sense();
      gap = 4 * sink;
    }
    tie.floor = tie.held ? -std::abs(gap) - 8 * sink : std::min(gap, 0.0) - sink;
  }
}

void Encounter::start(const Group& group) {
  outcome_.impacts.clear();
  outcome_ = {.impacts = std::move(outcome_.impacts)};
  rows_.clear();
  struck_.clear();
  for (Index i = 0; i < group.ties.size(); ++i) {
    const Tie& tie = group.ties[i];
    rows_.push_back(stage_.row(tie));
    if (stage_.is_engaged(tie, rows_[i])) struck_.push_back(i);
  }
}

void Encounter::start_and_set_aside(Group& group) {
  start(group);
  aside_.clear();
  const auto is_joint = [](const Tie& tie) { return tie.role == Tie::Role::joint; };
  if (std::count_if(group.ties.begin(), group.ties.end(), is_joint) < 2) return;
  pose_impact(group);
  const Flags redundant = redundant_joints(builder_.problem());
  for (auto row = static_cast<Index>(redundant.size()); row-- > 0;) {
    if (!redundant[row]) continue;
    aside_.emplace_back(struck_[row], group.ties[struck_[row]]);
    group.ties.erase(group.ties.begin() + struck_[row]);
  }
  if (!aside_.empty()) start(group);
}

void Encounter::take_back(Group& group) {
  for (; !aside_.empty(); aside_.pop_back()) {
    auto& [place, tie] = aside_.back();
    tie.force = 0;
    group.ties.insert(group.ties.begin() + place, tie);
    rows_.insert(rows_.begin() + place, stage_.row(tie));
  }
}

const Encounter::Outcome& Encounter::strike(Group& group, Tally& tally) {
  start_and_set_aside(group);
  pose_impact(group);
  outcome_.settled = follow_law(group, tally);
  take_back(group);
  return outcome_;
}

const Encounter::Outcome& Encounter::resolve(Group& group, Tally& tally) {
  start_and_set_aside(group);
  outcome_.settled = settle(group, tally);
  const bool approaches = std::any_of(struck_.begin(), struck_.end(),
                                      [&](Index i) { return -stage_.speed(group.ties[i], rows_[i]) > loads_.noise(); });
  if (approaches || !outcome_.settled) {
    pose_impact(group);
    const double acceleration = loads_.acceleration();
    const double crowd_step = Pace::of(stage_, group.bodies, group.ties).crowd_step(stage_.precision);
    outcome_.settled = follow_law(group, tally) && settle(group, tally);
    outcome_.lively =
        outcome_.collisions > 0 && !(resolver_.result().fastest_approach() / acceleration < crowd_step / 10);
  }
  take_back(group);
  fix_gaps(group);
  return outcome_;
}

} // namespace carom::detail
