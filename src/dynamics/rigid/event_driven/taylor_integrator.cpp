#include "dynamics/rigid/event_driven/taylor_integrator.hpp"

namespace carom::detail {
namespace {

/// The series' forces are more exact than those that chose which boxes hold. True if one turns out not to.
bool release_overloaded_box(std::vector<Constraint>& constraints) {
  for (Constraint& box : constraints) {
    if (!box.is_box() || !(std::abs(box.force) > box.max_force)) continue;
    box.force = std::copysign(box.max_force, box.force);
    return std::exchange(box.active, false);
  }
  return false;
}

} // namespace

bool TaylorIntegrator::is_at_rest(const Pace& pace) {
  const Precision& precision = world_.precision;
  const double acceleration = pace.whole_acceleration();
  still_speed_ = pace.still_speed(precision);
  const auto members = series_.members();
  return std::all_of(members.begin(), members.end(), [&](const BodySeries& member) {
    const BodySim& sim = world_.bodies[member.body];
    if (sim.fixed) return is_zero(member.velocity[0]) && !member.turns;
    const double noise = threshold::rest_round_offs * epsilon * force_scales_.on(member.body) * sim.inverse_mass;
    const double change = size_of(member.velocity[1]) + size_of(member.spin[1]) * sim.size / 2;
    const double speed = size_of(member.velocity[0]) + (member.turns ? size_of(member.spin[0]) * sim.size : 0);
    return speed <= still_speed_ && change / series_.unit() <= precision.accuracy * acceleration + noise;
  });
}

void TaylorIntegrator::lay_to_rest(const Island& island) {
  const bool has_friction = island.has_friction();
  solver_.give_paths(infinity);
  for (Index i = 0; i < island.bodies.size(); ++i) {
    BodySim& sim = world_.bodies[island.bodies[i]];
    Motion& motion = world_.motion(island.bodies[i]);
    motion.velocity = {};
    const bool stopped_by_friction =
        has_friction && size_of(motion.spin) * sim.size <= threshold::stirring * still_speed_;
    if (series_.members()[i].turns || stopped_by_friction) sim.path.spin[0] = motion.spin = {};
    sim.path.position.degree = sim.path.spin.degree = 0;
  }
}

TaylorIntegrator::Ending TaylorIntegrator::plan(Island& island) {
  std::vector<Constraint>& constraints = island.constraints;
  const bool has_friction = island.has_friction();
  world_.enrol(island.bodies);
  active_.factor(island);
  if (has_friction) active_.spare_full_friction();
  if (!active_.rows.empty() && !drift_.remove_drift() && !(dead_point_.drop_weak_joint() && drift_.remove_drift()))
    return Ending::failure;
  const Pace pace = Pace::of(world_, island.bodies, constraints);
  series_.start(island.bodies, constraints, pace);
  series_.add_term(0, true);
  if (!solver_.take_headings()) {
    for (const Index body : island.bodies) {
      world_.let_fly(body);
      world_.bodies[body].path.end = world_.now;
    }
    return Ending::change;
  }
  // Forces that balance already are left alone. Nearly redundant supports would magnify their round-off.
  if (has_friction) {
    force_scales_.sum(island.bodies, constraints);
    if (is_at_rest(pace)) {
      lay_to_rest(island);
      return Ending::step;
    }
  }
  if (!active_.add_drags()) return Ending::failure;
  solver_.constrain_term(0);
  solver_.take_forces();
  if (release_overloaded_box(constraints)) return plan(island);
  force_scales_.sum(island.bodies, constraints);
  const bool pulls = std::any_of(constraints.begin(), constraints.end(),
                                 [this](const Constraint& constraint) { return events_.gives_way(constraint); });
  island.forces.assign(world_.soft ? constraints.size() : 0, {});
  if (!pulls && is_at_rest(pace)) {
    for (Index i = 0; i < island.forces.size(); ++i) island.forces[i][0] = constraints[i].force;
    lay_to_rest(island);
    return Ending::step;
  }

  const double span = solver_.finish_series();
  if (!(span > (has_friction ? threshold::jammed_span : 0))) return Ending::failure;
  double until = span;
  for (Index i = 0; i < constraints.size(); ++i) until = std::min(until, events_.first_change(i, until));
  const bool joint_parts = events_.end_at_partings(until);
  for (Index i = 0; i < island.forces.size(); ++i) island.forces[i] = series_.track(i).force;
  solver_.give_paths(until * series_.unit());
  const bool at_dead_point = joint_parts && dead_point_.regains_rank();
  if ((at_dead_point || span < threshold::short_span) && dead_point_.pass(pace, at_dead_point)) return Ending::step;
  return until < span ? Ending::change : Ending::step;
}

} // namespace carom::detail
