// The rigid engine's state, for checkpoints. A change here needs a new number in io/checkpoint/layouts.hpp.
// Every field is named, so that a new one stops the build. Those that are not saved follow from the model.
#include "dynamics/rigid/rigid_engine.hpp"
#include "dynamics/stable_form.hpp"

namespace carom::detail {

/// Persists these fields, and names them in the outline.
#define CAROM_PERSIST(archive, ...)                                                                                    \
  {                                                                                                                    \
    (archive).label(#__VA_ARGS__);                                                                                     \
    (archive)(__VA_ARGS__);                                                                                            \
  }

// NOLINTBEGIN(misc-use-internal-linkage): an Archive finds these only in its own namespace.
template <class Term> void persist(Archive& archive, Series<Term>& series) {
  CAROM_PERSIST_ALL(archive, series, terms, degree)
}

void persist(Archive& archive, Pose<double>& pose) { CAROM_PERSIST_ALL(archive, pose, origin, axes) }
void persist(Archive& archive, Turning& turning) { CAROM_PERSIST_ALL(archive, turning, from, span, scalar, axis) }

void persist(Archive& archive, Motion& motion) {
  static_assert(sizeof motion == sizeof(BodyState) + sizeof motion.pose, "a field is not saved");
  archive(static_cast<BodyState&>(motion), motion.pose);
}

void persist(Archive& archive, Path& path) {
  CAROM_PERSIST_ALL(archive, path, start, end, unit, position, spin, angle, orientation, turning)
}

void persist(Archive& archive, Feature& feature) {
  CAROM_PERSIST_ALL(archive, feature, kind, of_a, of_b, towards, along)
}

void persist(Archive& archive, Friction& friction) {
  CAROM_PERSIST_ALL(archive, friction, coefficient, mode, force, heading)
}

void persist(Archive& archive, Compression& compression) {
  CAROM_PERSIST_ALL(archive, compression, phase, pardon, peak, onset, impulse, speed_before)
}

void persist(Archive& archive, Constraint& constraint) {
  CAROM_PERSIST_ALL(archive, constraint, form, role, active, a, b, on_a, on_b, direction, shift, rest, size, floor,
                    source, link, feature, stiffness, damping, compression, force, direction_b, frictions, slow_slip)
}

void persist(Archive& archive, BodySim& sim) {
  [[maybe_unused]] auto& [fixed, mass, inverse_mass, root_inverse_mass, moment, inverse_moment, root_inverse_moment,
                          inertia_tensor, size, arm, first_collider, end_collider, links, push, path, motion,
                          motion_time, colliders_placed, island, slot, skin, reach, work, work_time, top_speed, unrest,
                          last_step, released, still_steps, pocket, removed] = sim;
  CAROM_PERSIST(archive, fixed, end_collider, links, push, path, motion, motion_time, colliders_placed, island, slot,
                skin, reach, work, work_time, top_speed, unrest, last_step, released, still_steps, removed)
}

void persist(Archive& archive, Collider& collider) {
  [[maybe_unused]] auto& [body, own, placed, thickness, centre, bound, anchor, fat_box, wrap, leaf, pairs] = collider;
  CAROM_PERSIST(archive, placed.corners, placed.normals, anchor, fat_box.min, fat_box.max, wrap, leaf, pairs)
}

void persist(Archive& archive, CachedContact& cached) { CAROM_PERSIST_ALL(archive, cached, feature, force, frictions) }
void persist(Archive& archive, NearPair& near) { CAROM_PERSIST_ALL(archive, near, pair, gap) }

void persist(Archive& archive, ContactPair& pair) {
  CAROM_PERSIST_ALL(archive, pair, a, b, shift, size, allowance, floor, armed, in_step, idle_looks, cache)
}

void persist(Archive& archive, ClosedConstraint& closed) {
  CAROM_PERSIST_ALL(archive, closed, constraint, steady_force, was_closed, steady_frictions)
}

void persist(Archive& archive, StepOutcome& outcome) {
  CAROM_PERSIST_ALL(archive, outcome, ends, stepped, closed, impacts, lost_energy, friction_unsettled)
}

void persist(Archive& archive, StepPlan& plan) {
  CAROM_PERSIST_ALL(archive, plan, start, usual_duration, pairs, starts, outcome_time, outcome, glimpse_time, glimpse)
}

void persist(Archive& archive, Island& island) {
  CAROM_PERSIST_ALL(archive, island, since, bodies, constraints, forces, plan)
}

void persist(Archive& archive, WorldState& world) {
  [[maybe_unused]] auto& [model, dimension, freedoms, precision, soft, now, bodies, colliders, planes, links, joined,
                          tree, pairs, free_pairs, islands, events, impacts] = world;
  const std::pair made(bodies.size(), colliders.size());
  CAROM_PERSIST(archive, now, bodies, colliders, links, tree, pairs, free_pairs, islands, events, impacts)
  archive.require(made == std::pair(bodies.size(), colliders.size()), "the engine's bodies are not the scene's");
}
// NOLINTEND(misc-use-internal-linkage)

/// A checkpoint of release 0.1.0 holds other directions of a hinge at right angles than its axis. The hinge keeps the
/// pose that its bodies have come to.
void RigidEngine::realign_hinges(const std::vector<Constraint>& made) {
  for (Index first = 0; first + 1 < std::min(made.size(), world_.links.size()); ++first) {
    const Constraint& constraint = made[first];
    const bool of_hinge = constraint.form == Constraint::Form::turn && made[first + 1].form == Constraint::Form::turn &&
                          world_.model->scene().joints[constraint.source].kind == JointKind::hinge;
    const std::span<Constraint> saved(&world_.links[first], 2);
    if (!of_hinge || world_.bodies[constraint.a].removed || world_.bodies[constraint.b].fixed ||
        (saved[0].direction == constraint.direction && saved[1].direction == constraint.direction))
      continue;
    interrupt(constraint.b);
    const std::array across = perpendiculars(world_.motion(constraint.a).pose.turned(constraint.direction));
    for (std::size_t k = 0; k < 2; ++k) {
      saved[k].direction = constraint.direction;
      saved[k].on_b = world_.motion(constraint.b).pose.turned_back(unit(across.at(k))) * length(constraint.on_b);
    }
  }
}

void RigidEngine::persist(Archive& archive) {
  const std::vector<Constraint> made = archive.is_loading() ? world_.links : std::vector<Constraint>{};
  archive(world_);
  CAROM_PERSIST_ALL(archive, books_, time, start, last_event, crush_speed, events_at_this_time, events_since_collision,
                    averages, only_impacts, has_pockets)
  realign_hinges(made);
}

} // namespace carom::detail
