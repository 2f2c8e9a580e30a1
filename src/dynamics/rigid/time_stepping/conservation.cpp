#include "dynamics/rigid/time_stepping/conservation.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"

namespace carom::detail {

Vector Conservation::Whole::spin_for(const Vector& momentum) const {
  const double trace = inertia.rows[0].x + inertia.rows[1].y + inertia.rows[2].z;
  if (!(trace > 0)) return {};
  Inertia padded = inertia;
  for (int axis = 0; axis < 3; ++axis) padded.rows[axis][axis] += threshold::line_moment * trace;
  return InertiaTensor(padded).spin_for(momentum);
}

Conservation::Whole Conservation::whole() const {
  Whole whole;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    if (!touched(k)) continue;
    whole.mass += sim(k).mass;
    whole.centre += (outcome_.ends[k].position - whole.centre) * (sim(k).mass / whole.mass);
  }
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    for (int axis = 0; touched(k) && axis < 3; ++axis) {
      const Vector spin = axis_vector<double>(axis);
      const Vector arm = outcome_.ends[k].position - whole.centre;
      whole.inertia.rows[axis] +=
          cross(arm, cross(spin, arm)) * sim(k).mass + sim(k).momentum_of(outcome_.ends[k].pose, spin);
    }
  }
  return whole;
}

Twist Conservation::momenta_of(Index slot, const Motion& motion, const Vector& centre) const {
  const Vector momentum = motion.velocity * sim(slot).mass;
  return {momentum, cross(motion.position - centre, momentum) + sim(slot).momentum_of(motion.pose, motion.spin)};
}

void Conservation::keep_momenta() {
  const auto is_pushed = [&](Index body) { return !is_zero(world_.bodies[body].push); };
  if (outcome_.grounded || !is_zero(world_.model->settings().gravity) ||
      std::any_of(island_.bodies.begin(), island_.bodies.end(), is_pushed))
    return;
  const Whole all = whole();
  if (all.mass == 0) return;
  Twist missing;
  for (Index k = 0; k < island_.bodies.size(); ++k)
    missing += momenta_of(k, island_.plan.starts[k], all.centre) - momenta_of(k, outcome_.ends[k], all.centre);
  // A contact across a periodic side exerts a torque.
  const auto wraps = [&](const NearPair& near) { return !is_zero(world_.pairs[near.pair].shift); };
  const bool turns = std::none_of(island_.plan.pairs.begin(), island_.plan.pairs.end(), wraps);
  const Vector spin = turns ? all.spin_for(missing.angular) : Vector{};
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    if (!touched(k)) continue;
    Motion& end = outcome_.ends[k];
    end.velocity += missing.linear / all.mass + cross(spin, end.position - all.centre);
    if (sim(k).moment > 0) end.spin += spin;
  }
}

Conservation::Energy Conservation::energy() const {
  const StepPlan& plan = island_.plan;
  Energy energy;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    const BodySim& body = sim(k);
    const Motion& start = plan.starts[k];
    const Motion& end = outcome_.ends[k];
    const double before = body.mass * length_squared(start.velocity) / 2 + body.turning_energy(start.pose, start.spin);
    energy.before += before;
    if (!touched(k)) continue;
    const double work = body.mass * dot(world_.free_acceleration(body).linear, end.position - start.position) +
                        (is_zero(body.push.angular) ? 0 : dot(body.push.angular, turn_between(start, end)));
    energy.gain +=
        body.mass * length_squared(end.velocity) / 2 + body.turning_energy(end.pose, end.spin) - before - work;
  }
  for (const Constraint& link : island_.constraints) {
    if (!link.is_spring() || outcome_.driven) continue;
    const auto stored = [&](const std::vector<Motion>& motions) {
      const auto motion = [&](Index body) {
        const BodySim& end = world_.bodies[body];
        return end.fixed ? Motion::of(end.path.state_at(plan.start, world_.dimension)) : motions[end.slot];
      };
      return stored_energy(world_, link, JacobianRow::of(link, motion(link.a), motion(link.b)).gap);
    };
    energy.before += stored(plan.starts);
    energy.gain += stored(outcome_.ends) - stored(plan.starts);
  }
  if (outcome_.driven) energy.gain = 0;
  return energy;
}

void Conservation::shed(double excess) {
  const Whole all = outcome_.grounded ? Whole{} : whole();
  Twist rigid;
  for (Index k = 0; all.mass > 0 && k < island_.bodies.size(); ++k) {
    if (touched(k)) rigid += momenta_of(k, outcome_.ends[k], all.centre);
  }
  if (all.mass > 0) rigid = {rigid.linear / all.mass, all.spin_for(rigid.angular)};
  const auto own_part = [&](Index k) {
    const Motion& end = outcome_.ends[k];
    return Twist{end.velocity - rigid.linear - cross(rigid.angular, end.position - all.centre),
                 sim(k).moment > 0 ? end.spin - rigid.angular : Vector{}};
  };
  double kinetic = 0;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    if (!touched(k)) continue;
    const Twist own = own_part(k);
    kinetic += sim(k).mass * length_squared(own.linear) / 2 + sim(k).turning_energy(outcome_.ends[k].pose, own.angular);
  }
  const double share = kinetic > excess ? 1 - std::sqrt(1 - excess / kinetic) : 1;
  for (Index k = 0; k < island_.bodies.size(); ++k) {
    if (!touched(k)) continue;
    const Twist own = own_part(k);
    outcome_.ends[k].velocity -= own.linear * share;
    outcome_.ends[k].spin -= own.angular * share;
  }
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
  if (energy.gain > credit) shed(energy.gain - credit);
  outcome_.energy_credit = std::clamp(credit - energy.gain, 0.0, std::max(credit, most_credit));
  outcome_.lost_energy = -std::min(energy.gain, credit);
}

} // namespace carom::detail
