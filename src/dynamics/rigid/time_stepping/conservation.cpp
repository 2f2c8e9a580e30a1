#include "dynamics/rigid/time_stepping/conservation.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"

namespace carom::detail {
namespace {

/// That of all the fixed bodies that are near the island or joined to it, if they have one.
std::optional<Vector> shared_wall_velocity(const WorldState& world, const Island& island) {
  std::optional<Vector> velocity;
  const auto agrees = [&](Index body) {
    if (!world.bodies[body].fixed) return true;
    const BodyState state = world.bodies[body].path.state_at(island.plan.start, world.dimension);
    if (!velocity) velocity = state.velocity;
    return is_zero(world.bodies[body].surface_velocity) && is_zero(state.spin) && state.velocity == *velocity;
  };
  for (const Constraint& link : island.constraints) {
    if (!agrees(link.a) || !agrees(link.b)) return std::nullopt;
  }
  for (const NearPair& near : island.plan.pairs) {
    const auto [a, b] = world.bodies_of(world.pairs[near.pair]);
    if (!agrees(a) || !agrees(b)) return std::nullopt;
  }
  return velocity;
}

} // namespace

Conservation::Conservation(const WorldState& world, const Island& island, double duration, StepOutcome& outcome)
    : world_(world), island_(island), duration_(duration), outcome_(outcome),
      walls_velocity_(outcome.driven ? shared_wall_velocity(world, island) : Vector{}) {}

std::vector<FreeSystem::Member> Conservation::touched_members() {
  std::vector<FreeSystem::Member> members;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    if (touched(k)) members.push_back({&sim(k), &outcome_.ends[k]});
  }
  return members;
}

void Conservation::keep_momenta() {
  if (outcome_.grounded || !is_unforced(world_, island_.bodies)) return;
  std::vector<FreeSystem::Member> members = touched_members();
  if (members.empty()) return;
  FreeSystem system(std::move(members));
  Twist missing;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    missing +=
        momenta_of(sim(k), island_.plan.starts[k], system.centre) - momenta_of(sim(k), outcome_.ends[k], system.centre);
  }
  // A contact across a periodic side exerts a torque.
  const auto wraps = [&](const NearPair& near) { return !is_zero(world_.pairs[near.pair].shift); };
  if (std::any_of(island_.plan.pairs.begin(), island_.plan.pairs.end(), wraps)) missing.angular = {};
  system.add_momenta(missing);
}

double Conservation::gap(const Constraint& link, bool at_end) const {
  const std::vector<Motion>& motions = at_end ? outcome_.ends : island_.plan.starts;
  const Instant time = later(island_.plan.start, at_end ? duration_ : 0);
  const auto motion = [&](Index body) {
    const BodySim& end = world_.bodies[body];
    return end.fixed ? Motion::of(end.path.state_at(time, world_.dimension)) : motions[end.slot];
  };
  return JacobianRow::of(link, motion(link.a), motion(link.b)).gap;
}

Conservation::Energy Conservation::energy() const {
  const StepPlan& plan = island_.plan;
  const Vector drift = walls_velocity_.value_or(Vector{});
  const auto kinetic = [&](const BodySim& body, const Motion& motion) {
    return body.mass * length_squared(motion.velocity - drift) / 2 + body.turning_energy(motion.pose, motion.spin);
  };
  Energy energy;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    const BodySim& body = sim(k);
    const Motion& start = plan.starts[k];
    const Motion& end = outcome_.ends[k];
    const double before = kinetic(body, start);
    energy.before += before;
    if (!touched(k)) continue;
    const double work = body.mass * dot(world_.model->settings().gravity + body.push.linear * body.inverse_mass,
                                        end.position - start.position - drift * duration_) +
                        (is_zero(body.push.angular) ? 0 : dot(body.push.angular, turn_between(start, end)));
    // Seen from walls that move, drag is a wind.
    const double wind = -body.mass * body.drag.linear * dot(drift, end.position - start.position - drift * duration_);
    energy.gain += kinetic(body, end) - before - work - wind;
  }
  for (const Constraint& link : island_.constraints) {
    if (!link.is_spring() || !walls_velocity_) continue;
    const double stored = stored_energy(world_, link, gap(link, false));
    energy.before += stored;
    energy.gain += stored_energy(world_, link, gap(link, true)) - stored;
  }
  for (const ClosedConstraint& closed : outcome_.closed) {
    if (closed.is_contact || !island_.constraints[closed.place].is_box()) continue;
    const Constraint& box = island_.constraints[closed.place];
    energy.gain -= closed.force * box.travel(gap(box, false), gap(box, true));
  }
  if (!walls_velocity_) energy.gain = 0;
  return energy;
}

bool Conservation::is_lossless() const {
  const WorldModel& model = *world_.model;
  const auto is_elastic = [&](const NearPair& near) {
    const auto [a, b] = world_.bodies_of(world_.pairs[near.pair]);
    return model.restitution(world_.bodies[a].id, world_.bodies[b].id, 0) == 1 &&
           model.friction(world_.bodies[a].id, world_.bodies[b].id) == FrictionCoefficients{};
  };
  const auto keeps_energy = [&](const Constraint& link) {
    return !link.is_box() && link.damping == 0 && (!link.is_one_sided() || world_.restitution(link) == 1);
  };
  const auto has_drag = [&](Index body) { return world_.bodies[body].drag.fastest() > 0; };
  return !model.has_restitution_tables() && std::none_of(island_.bodies.begin(), island_.bodies.end(), has_drag) &&
         std::all_of(island_.plan.pairs.begin(), island_.plan.pairs.end(), is_elastic) &&
         std::all_of(island_.constraints.begin(), island_.constraints.end(), keeps_energy);
}

double Conservation::shed(double excess) {
  const FreeSystem system(touched_members());
  const Twist rigid =
      outcome_.grounded ? Twist{walls_velocity_.value_or(Vector{}), {}} : system.rigid_motion(system.momenta());
  double kinetic = 0;
  for (const FreeSystem::Member& member : system.members) {
    const Twist own = twist_of(*member.motion) - system.part_of(member, rigid);
    kinetic += member.sim->mass * length_squared(own.linear) / 2 +
               member.sim->turning_energy(member.motion->pose, own.angular);
  }
  if (kinetic == 0) return 0;
  const double taken = std::clamp(excess, -threshold::most_restored * kinetic, kinetic);
  const double share = 1 - std::sqrt(1 - taken / kinetic);
  for (const FreeSystem::Member& member : system.members) {
    const Twist own = twist_of(*member.motion) - system.part_of(member, rigid);
    member.motion->velocity -= own.linear * share;
    member.motion->spin -= own.angular * share;
  }
  return taken;
}

/// The steps of a smooth motion gain and lose by turns, and a heap sinks in a little and is lifted again. To shed each
/// gain would damp them. So a loss is kept as a credit, up to the size of those errors.
void Conservation::keep_energy(const Energy& energy) {
  double credit = 0;
  double most_credit = 0;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    const BodySim& body = sim(k);
    credit += body.energy_credit;
    const double weight = body.mass * size_of(world_.free_acceleration(body).linear);
    most_credit += weight * body.size * island_.plan.overlap;
  }
  if (!island_.constraints.empty())
    most_credit += square(threshold::swing_share * world_.precision.time_step) * energy.before;
  if (energy.gain < credit && walls_velocity_ && is_lossless()) {
    const double left = energy.gain - shed(energy.gain - credit);
    outcome_.energy_credit = credit - left;
    outcome_.lost_energy = -left;
    return;
  }
  if (energy.gain > credit) shed(energy.gain - credit);
  outcome_.energy_credit = std::clamp(credit - energy.gain, 0.0, std::max(credit, most_credit));
  outcome_.lost_energy = -std::min(energy.gain, credit);
}

} // namespace carom::detail
