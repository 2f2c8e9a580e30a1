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

void persist(Archive& archive, Tie& tie) {
  CAROM_PERSIST_ALL(archive, tie, form, role, held, a, b, on_a, on_b, direction, shift, rest, size, floor, source, link,
                    feature, stiffness, damping, compression, force, direction_b, frictions, slow_slip)
}

void persist(Archive& archive, Mover& mover) {
  [[maybe_unused]] auto& [fixed, mass, inverse_mass, root_inverse_mass, moment, inverse_moment, root_inverse_moment,
                          lopsided, size, arm, first_solid, end_solid, links, push, path, motion, motion_time,
                          solids_placed, island, slot, skin, reach, strain, strained_at, top_speed, unrest, last_step,
                          released, still_steps, pocket, removed] = mover;
  CAROM_PERSIST(archive, fixed, end_solid, links, push, path, motion, motion_time, solids_placed, island, slot, skin,
                reach, strain, strained_at, top_speed, unrest, last_step, released, still_steps, removed)
}

void persist(Archive& archive, Solid& solid) {
  [[maybe_unused]] auto& [body, own, placed, thickness, centre, bound, anchor, shell, wrap, leaf, pairs] = solid;
  CAROM_PERSIST(archive, placed.corners, placed.normals, anchor, shell.min, shell.max, wrap, leaf, pairs)
}

void persist(Archive& archive, Grip& grip) { CAROM_PERSIST_ALL(archive, grip, feature, force, frictions) }
void persist(Archive& archive, NearPair& near) { CAROM_PERSIST_ALL(archive, near, pair, gap) }

void persist(Archive& archive, Pair& pair) {
  CAROM_PERSIST_ALL(archive, pair, a, b, shift, size, allowance, floor, armed, in_crowd, idle_looks, grips)
}

void persist(Archive& archive, ClosedTie& closed) {
  CAROM_PERSIST_ALL(archive, closed, tie, steady_force, gripped, steady_frictions)
}

void persist(Archive& archive, CrowdOutcome& outcome) {
  CAROM_PERSIST_ALL(archive, outcome, ends, stepped, closed, impacts, lost_energy, friction_unsettled)
}

void persist(Archive& archive, CrowdPlan& plan) {
  CAROM_PERSIST_ALL(archive, plan, start, usual_duration, pairs, starts, outcome_time, outcome, glimpse_time, glimpse)
}

void persist(Archive& archive, Island& island) { CAROM_PERSIST_ALL(archive, island, since, bodies, ties, forces, plan) }

void persist(Archive& archive, Stage& stage) {
  [[maybe_unused]] auto& [model, dimension, freedoms, precision, soft, now, movers, solids, planes, links, joined, tree,
                          pairs, free_pairs, islands, agenda, impacts] = stage;
  const std::pair made(movers.size(), solids.size());
  CAROM_PERSIST(archive, now, movers, solids, links, tree, pairs, free_pairs, islands, agenda, impacts)
  archive.require(made == std::pair(movers.size(), solids.size()), "the engine's bodies are not the scene's");
}
// NOLINTEND(misc-use-internal-linkage)

/// A checkpoint of release 0.1.0 holds other directions of a hinge at right angles than its axis. The hinge keeps the
/// pose that its bodies have come to.
void RigidEngine::realign_hinges(const std::vector<Tie>& made) {
  for (Index first = 0; first + 1 < std::min(made.size(), stage_.links.size()); ++first) {
    const Tie& tie = made[first];
    const bool of_hinge = tie.form == Tie::Form::turn && made[first + 1].form == Tie::Form::turn &&
                          stage_.model->scene().joints[tie.source].kind == JointKind::hinge;
    const std::span<Tie> saved(&stage_.links[first], 2);
    if (!of_hinge || stage_.movers[tie.a].removed || stage_.movers[tie.b].fixed ||
        (saved[0].direction == tie.direction && saved[1].direction == tie.direction))
      continue;
    interrupt(tie.b);
    const std::array across = perpendiculars(stage_.motion(tie.a).pose.turned(tie.direction));
    for (std::size_t k = 0; k < 2; ++k) {
      saved[k].direction = tie.direction;
      saved[k].on_b = stage_.motion(tie.b).pose.turned_back(unit(across.at(k))) * length(tie.on_b);
    }
  }
}

void RigidEngine::persist(Archive& archive) {
  const std::vector<Tie> made = archive.is_loading() ? stage_.links : std::vector<Tie>{};
  archive(stage_);
  CAROM_PERSIST_ALL(archive, books_, time, start, last_event, crush_speed, events_at_this_time, events_since_collision,
                    averages, only_impacts, has_pockets)
  realign_hinges(made);
}

} // namespace carom::detail
