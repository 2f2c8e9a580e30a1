#pragma once

#include "collision/shapes/inertia_tensor.hpp"
#include "dynamics/rigid/state/path.hpp"
#include "dynamics/twist.hpp"
#include "dynamics/world_model.hpp"

namespace carom::detail {

struct BodySim {
  /// In the model.
  std::size_t id = ground;
  bool fixed = true;
  double mass = 0;
  /// A fixed body has none.
  double inverse_mass = 0;
  double root_inverse_mass = 0;
  /// Zero for a body that nothing can turn. For a body with unequal moments, they only bound its least moment.
  double moment = 0;
  double inverse_moment = 0;
  double root_inverse_moment = 0;
  std::optional<InertiaTensor> inertia_tensor;
  /// The length that its tolerances are shares of.
  double size = infinity;
  /// How far from the centre its turning moves anything.
  double arm = 0;
  Index first_collider = 0;
  Index end_collider = 0;
  /// Its joints, ropes and springs, in the world's `links`.
  std::vector<Index> links;
  /// Set from outside.
  Twist push;
  DragRates drag;
  /// Of a belt, in its frame.
  Vector surface_velocity;

  Path path;
  /// Good for `motion_time`. A worker may change it, and then gives the body a new path.
  Motion motion;
  Instant motion_time = never;
  bool colliders_placed = false;
  /// When it was made, or last placed from outside.
  Instant placed_time;
  /// For the scene's contact time.
  Instant last_impact = -never;
  /// Counts up with each impact of its own or of those that it meets, so that each draws another random order.
  std::uint64_t impacts = 0;
  /// The leader of its island.
  Index island = 0;
  /// Its place in the list that is being worked on, or in its island while that is stepping.
  Index slot = no_index;

  /// How far its fat boxes reach past its colliders.
  double skin = 0;
  /// In a stepping island, how far it can get from its path, which then stands still. Otherwise zero.
  double reach = 0;

  /// Its share of the energy that time steps have lost and may give back.
  double energy_credit = 0;

  // For the mode policy.
  /// The work lately spent on its impacts, less what time has paid off.
  double work = 0;
  Instant work_time;
  /// The fastest that it, or anything that it met, has gone. Round-off of this is left when it stops.
  double top_speed = 0;
  /// The steps that it has still to take in a stepping island.
  int unrest = 0;
  /// Finite if its last one had to be shortened.
  double last_step = infinity;
  /// It has just left a stepping island.
  bool released = false;
  /// The steps in a row that it has not moved in a stepping island.
  int still_steps = 0;
  /// It belongs to a pile, which steps by sweeps and goes on doing so when it wakes.
  bool piled = false;
  /// Its last step left overlaps that only a moving pile may have.
  bool unmended = false;

  /// The `crowd` note has counted it.
  bool has_stepped = false;
  /// The speed and the time of its last blow from a body that yields.
  double last_blow = infinity;
  Instant last_blow_time;
  /// The ids of the bodies that it overlaps, in order, among the sensors' pairs that it looks after.
  std::vector<Index> sensed;

  bool pocket = false;
  bool sensor = false;
  bool yields = false;
  /// A pocket took it, and it is now fixed and has no colliders.
  bool removed = false;

  bool is_moving_wall() const { return fixed && !(path.is_still() && is_zero(surface_velocity)); }
  /// Of its surface, beyond that of the body.
  Vector belt_velocity(const Pose<double>& pose) const {
    return is_zero(surface_velocity) ? Vector{} : pose.turned(surface_velocity);
  }
  /// As an impact takes it.
  RigidBody rigid_body(const Motion& at) const {
    RigidBody body{at.position, at.velocity, at.spin, mass, {}, fixed};
    if (moment > 0) body.inertia = inertia_tensor ? at.pose.turned(inertia_tensor->matrix) : moment;
    return body;
  }
  Vector spin_for(const Pose<double>& pose, const Vector& momentum) const {
    return inertia_tensor ? pose.turned(inertia_tensor->spin_for(pose.turned_back(momentum)))
                          : momentum * inverse_moment;
  }
  /// In the pose of its `motion`.
  Vector spin_for(const Vector& momentum) const { return spin_for(motion.pose, momentum); }
  Vector momentum_of(const Pose<double>& pose, const Vector& spin) const {
    return inertia_tensor ? pose.turned(inertia_tensor->matrix * pose.turned_back(spin)) : spin * moment;
  }
  double turning_energy(const Pose<double>& pose, const Vector& spin) const {
    if (!inertia_tensor) return moment * length_squared(spin) / 2;
    const Vector own = pose.turned_back(spin);
    return dot(own, inertia_tensor->matrix * own) / 2;
  }
};

} // namespace carom::detail
