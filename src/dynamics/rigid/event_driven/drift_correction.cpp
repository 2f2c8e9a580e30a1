#include "dynamics/rigid/event_driven/drift_correction.hpp"

#include "dynamics/rigid/islands/free_system.hpp"

namespace carom::detail {

/// Whether the last solve of the active rows is a shift for which their rows can speak.
bool DriftCorrection::is_small_shift() const {
  const std::vector<Index>& bodies = active_.island().bodies;
  const double play = active_.joint_play();
  for (Index k = 0; k < bodies.size(); ++k) {
    const BodySim& sim = world_.bodies[bodies[k]];
    const Twist shift = active_.change_of(k);
    const double most = std::max({threshold::mending_shift * world_.precision.step_overlap * sim.size, play,
                                  world_.margins(bodies[k], bodies[k], 0).touch});
    if (!(size_of(shift.linear) + size_of(shift.angular) * sim.arm <= most)) return false;
  }
  // A ball's turning moves no surface, but takes a joint's point along an arc.
  const auto bend = [this](Index body, const Vector& point) {
    const BodySim& sim = world_.bodies[body];
    return sim.fixed ? 0 : length_squared(active_.change_of(sim.slot).angular) * size_of(point);
  };
  return std::all_of(
      active_.island().constraints.begin(), active_.island().constraints.end(), [&](const Constraint& constraint) {
        return !constraint.is_rigid() || bend(constraint.a, constraint.on_a) + bend(constraint.b, constraint.on_b) <=
                                             world_.margins(constraint).touch;
      });
}

/// To shift a body that moves changes its angular momentum, which a free island gets back.
void DriftCorrection::shift_bodies() {
  const Island& island = active_.island();
  const auto is_inner = [this](const Constraint& constraint) {
    return !world_.bodies[constraint.a].fixed && !world_.bodies[constraint.b].fixed && is_zero(constraint.shift);
  };
  std::optional<FreeSystem> system;
  if (is_unforced(world_, island.bodies) &&
      std::all_of(island.constraints.begin(), island.constraints.end(), is_inner)) {
    std::vector<FreeSystem::Member> members;
    members.reserve(island.bodies.size());
    for (const Index body : island.bodies) members.push_back({&world_.bodies[body], &world_.motion(body)});
    system.emplace(std::move(members));
  }
  const Twist before = system ? system->momenta() : Twist{};
  for (Index k = 0; k < island.bodies.size(); ++k)
    world_.displace(island.bodies[k], active_.change_of(k).linear, active_.change_of(k).angular);
  if (system) system->add_momenta(before - system->momenta());
}

bool DriftCorrection::remove_drift() {
  std::vector<ActiveConstraints::ActiveRow>& rows = active_.rows;
  const double play = active_.joint_play();
  bool drifted = false;
  for (Index i = 0; i < rows.size(); ++i) {
    const Constraint& constraint = active_.island().constraints[rows[i].constraint];
    const Margins margins = world_.margins(constraint);
    const double gap = active_.values[i] = rows[i].row.gap;
    const double allowed =
        std::max(world_.precision.step_overlap * constraint.size, constraint.is_equality() ? play : 0);
    if (std::abs(gap) > threshold::mended_gap * std::max(allowed, margins.touch)) return false;
    drifted = drifted || (rows[i].independent && std::abs(gap) > margins.round_off / threshold::drifts_a_round_off);
  }
  if (drifted) {
    active_.solve();
    if (!is_small_shift()) return false;
    shift_bodies();
    active_.follow_bodies();
  }
  return stop_drift();
}

/// False, with nothing changed, if the constraints are so near to locked that it would add energy.
bool DriftCorrection::stop_drift() {
  const std::vector<ActiveConstraints::ActiveRow>& rows = active_.rows;
  const std::vector<Index>& bodies = active_.island().bodies;
  const auto energy = [&] {
    double sum = 0;
    for (const Index body : bodies) {
      const Motion& motion = world_.motion(body);
      const BodySim& sim = world_.bodies[body];
      sum += sim.mass * length_squared(motion.velocity) / 2 + sim.turning_energy(motion.pose, motion.spin);
    }
    return sum;
  };
  const double before = energy();
  drifting_.clear();
  for (const Index body : bodies) drifting_.push_back({world_.motion(body).velocity, world_.motion(body).spin});
  for (int pass = 0; pass < (rows.size() > 1 ? 2 : 1); ++pass) {
    for (Index i = 0; i < rows.size(); ++i) {
      const Constraint& constraint = active_.island().constraints[rows[i].constraint];
      active_.values[i] = world_.speed(constraint, rows[i].row) - constraint.target_speed;
    }
    active_.solve();
    for (Index k = 0; k < bodies.size(); ++k) {
      Motion& motion = world_.motion(bodies[k]);
      motion.velocity += active_.change_of(k).linear;
      motion.spin += active_.change_of(k).angular;
    }
  }
  const auto driven = [this](const Constraint& constraint) {
    return constraint.drives() || world_.bodies[constraint.a].is_moving_wall() ||
           world_.bodies[constraint.b].is_moving_wall();
  };
  if (energy() <= (1 + threshold::most_gain) * before ||
      std::any_of(active_.island().constraints.begin(), active_.island().constraints.end(), driven))
    return true;
  for (Index k = 0; k < bodies.size(); ++k) {
    world_.motion(bodies[k]).velocity = drifting_[k].linear;
    world_.motion(bodies[k]).spin = drifting_[k].angular;
  }
  return false;
}

} // namespace carom::detail
