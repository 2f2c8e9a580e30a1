// Every field is named, so that a new one stops the build. Those that are not saved follow from the others, or from
// the model.
#include "dynamics/rigid/persistence.hpp"

#include "dynamics/rigid/state/bodies.hpp"
#include "dynamics/rigid/state/soundness.hpp"
#include "dynamics/stable_form.hpp"
#include "dynamics/tame_numbers.hpp"

namespace carom::detail {

/// Persists these fields, and names them in the outline.
#define CAROM_PERSIST(archive, ...)                                                                                    \
  {                                                                                                                    \
    (archive).label(#__VA_ARGS__);                                                                                     \
    (archive)(__VA_ARGS__);                                                                                            \
  }

// NOLINTBEGIN(misc-use-internal-linkage): an Archive finds these only in its own namespace.
template <class Term> void persist(Archive& archive, Series<Term>& series) {
  auto& [terms, degree] = series;
  archive(degree);
  archive.require(degree >= 0 && degree <= series_order, "a series has too many terms");
  for (int k = 0; k <= degree; ++k) archive(terms[k]);
}

void persist(Archive& archive, Motion& motion) {
  static_assert(sizeof motion == sizeof(BodyState) + sizeof motion.pose, "a field is not saved");
  archive(static_cast<BodyState&>(motion));
  archive.require(is_sound(motion), "a body's state is out of range");
  if (archive.is_loading()) motion = Motion::of(motion);
}

void persist(Archive& archive, Path& path) {
  [[maybe_unused]] auto& [start, end, unit, position, spin, angle, orientation, turning, shake] = path;
  CAROM_PERSIST(archive, start, end, unit, position, spin, angle, orientation)
  if (archive.is_loading()) turning = {};
}

void persist(Archive& archive, Feature& feature) {
  CAROM_PERSIST_ALL(archive, feature, kind, of_a, of_b, towards, along)
}

void persist(Archive& archive, Friction& friction) {
  CAROM_PERSIST_ALL(archive, friction, coefficient, mode, force, heading)
}

void persist(Archive& archive, Compression& compression) {
  CAROM_PERSIST_ALL(archive, compression, phase, lasting, pardon, peak, onset, shear_stiffness, strains, impulse,
                    friction_impulse, speed_before, slip_before)
}

void persist(Archive& archive, CompressionPath& path) { CAROM_PERSIST_ALL(archive, path, force, friction, strains) }

void persist(Archive& archive, Constraint& constraint) {
  CAROM_PERSIST_ALL(archive, constraint, form, kind, origin, reversed, active, a, b, on_a, on_b, direction, shift, rest,
                    size, floor, source, link, feature, stiffness, damping, compression, force, direction_b, frictions,
                    slow_slip, target_speed, max_force, near_angle, rim_parts, rounded_rim, left_crossing, rim_radii)
}

void persist(Archive& archive, Odometer& odometer) {
  CAROM_PERSIST_ALL(archive, odometer, kind, axis, mark_a, mark_b, origin, recent)
}

void persist(Archive& archive, CachedContact& cached) { CAROM_PERSIST_ALL(archive, cached, feature, force, frictions) }
void persist(Archive& archive, NearPair& near) { CAROM_PERSIST_ALL(archive, near, pair, gap) }

void persist(Archive& archive, ContactPair& pair) {
  [[maybe_unused]] auto& [a, b, shift, size, allowance, floor, armed, in_step, idle_looks, cache, place, axis, facet,
                          role, facet_collider] = pair;
  CAROM_PERSIST(archive, a, b, shift, size, allowance, floor, armed, in_step, idle_looks, cache, place, axis, facet)
}

void persist(Archive& archive, ClosedConstraint& closed) {
  CAROM_PERSIST_ALL(archive, closed, place, is_contact, force, friction, steady)
}

void persist(Archive& archive, Kick& kick) { CAROM_PERSIST_ALL(archive, kick, time, slot, change) }
void persist(Archive& archive, StepImpact& impact) { CAROM_PERSIST_ALL(archive, impact, time, contact) }

void persist(Archive& archive, StepOutcome& outcome) {
  CAROM_PERSIST_ALL(archive, outcome, ends, stepped, touches, closed, kicks, impacts, lost_energy, energy_credit,
                    has_friction, grounded, driven, friction_unsettled, unmended)
}

void persist(Archive& archive, StepPlan& plan) {
  CAROM_PERSIST_ALL(archive, plan, start, usual_duration, overlap, swept, pairs, starts, end, outcome)
}

void persist(Archive& archive, Island& island) {
  CAROM_PERSIST_ALL(archive, island, mode, since, bodies, constraints, compressions, plan)
}

void persist(Archive& archive, CrushLimit& limit) {
  CAROM_PERSIST_ALL(archive, limit, wall_speed, speed_squared, lightest, heaviest)
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

void persist_collider(Archive& archive, WorldState& world, Index index) {
  [[maybe_unused]] auto& [body, own, placed, thickness, centre, bound, anchor, fat_box, swept, wrap, leaf, pairs] =
      world.colliders[index];
  CAROM_PERSIST(archive, anchor, fat_box.min, fat_box.max, wrap, pairs)
}

void persist_body(Archive& archive, WorldState& world, Index body) {
  bool removed = world.bodies[body].removed;
  archive(removed);
  const std::size_t id = world.bodies[body].id;
  if (archive.is_loading() && removed != world.bodies[body].removed) {
    archive.require(world.model->bodies().has(id), "the engine's bodies are not the scene's");
    make_body(world, static_cast<Index>(id), {.removed = removed});
  }
  [[maybe_unused]] auto& [own_id, fixed, mass, inverse_mass, root_inverse_mass, moment, inverse_moment,
                          root_inverse_moment, inertia_tensor, size, arm, first_collider, end_collider, links, push,
                          drag, surface_velocity, path, motion, motion_time, colliders_placed, placed_time, last_impact,
                          impacts, island, slot, skin, reach, energy_credit, work, work_time, top_speed, unrest,
                          last_step, released, still_steps, piled, unmended, has_stepped, last_blow, last_blow_time,
                          sensed, pocket, sensor, yields, is_removed] = world.bodies[body];
  const Index count = end_collider - first_collider;
  CAROM_PERSIST(archive, size, first_collider, links, push, path, motion, motion_time, placed_time, last_impact,
                impacts, island, slot, skin, reach, work, work_time, top_speed, unrest, last_step, released,
                still_steps, piled, unmended, has_stepped, energy_credit, last_blow, last_blow_time, sensed)
  if (archive.is_loading()) end_collider = first_collider + count;
}

/// Makes them where the bodies say that they are. Every place must be a body's or free, and only one's.
void remake_colliders(Archive& archive, WorldState& world) {
  std::vector<std::pair<Index, Index>> runs;
  runs.reserve(world.free_colliders.size() + world.bodies.size());
  for (const auto& [count, first] : world.free_colliders) runs.emplace_back(first, count);
  for (const BodySim& sim : world.bodies) {
    if (sim.end_collider != sim.first_collider)
      runs.emplace_back(sim.first_collider, sim.end_collider - sim.first_collider);
  }
  std::sort(runs.begin(), runs.end());
  std::uint64_t end = 0;
  for (const auto& [first, count] : runs) {
    archive.require(first == end && count > 0, "its colliders are out of place");
    end += count;
  }
  archive.require(end <= archive.unread(), "it has more colliders than data");
  world.colliders.assign(end, {});
  world.planes.clear();
  for (Index body = 0; body < world.bodies.size(); ++body) {
    BodySim& sim = world.bodies[body];
    if (sim.end_collider == sim.first_collider) {
      sim.first_collider = sim.end_collider = 0;
    } else {
      make_colliders_at(world, body, sim.first_collider);
    }
  }
}

void furnish_pairs(Archive& archive, WorldState& world) {
  for (ContactPair& pair : world.pairs) {
    if (pair.a == no_index) continue;
    archive.require(std::max(pair.a, pair.b) < world.colliders.size(), "a pair of colliders is out of place");
    const std::shared_ptr<const Facets>& of_a = world.colliders[pair.a].own.facets;
    const std::shared_ptr<const Facets>& facets = of_a ? of_a : world.colliders[pair.b].own.facets;
    archive.require(pair.facet == no_index || (facets && pair.facet < facets->count()), "a facet is out of place");
    world.furnish(pair);
  }
}

void persist_events(Archive& archive, WorldState& world) {
  std::vector<Instant> times;
  for (Index body = 0; body < world.bodies.size(); ++body) {
    for (const EventQueue::Kind kind : EventQueue::body_kinds) times.push_back(world.events.time_of(kind, body));
  }
  for (Index pair = 0; pair < world.pairs.size(); ++pair)
    times.push_back(world.events.time_of(EventQueue::Kind::pair, pair));
  for (Instant& time : times) archive(time);
  if (!archive.is_loading()) return;
  world.events = {};
  auto time = times.begin();
  for (Index body = 0; body < world.bodies.size(); ++body) {
    for (const EventQueue::Kind kind : EventQueue::body_kinds) world.events.set(kind, body, *time++);
  }
  for (Index pair = 0; pair < world.pairs.size(); ++pair) world.look_again(pair, *time++);
}

/// Of a world that has been checked.
void remake_indices(WorldState& world) {
  world.tree = {};
  world.free_pairs.clear();
  world.stepping_islands.clear();
  for (Index body = 0; body < world.bodies.size(); ++body) {
    if (world.islands[body].mode == Mode::stepping) world.stepping_islands.insert(body);
    for (Index i = world.bodies[body].first_collider; i < world.bodies[body].end_collider; ++i) {
      if (!world.planes.contains(i)) world.file(i);
    }
  }
  for (Index pair = 0; pair < world.pairs.size(); ++pair) {
    if (world.pairs[pair].a == no_index) world.free_pairs.push_back(pair);
  }
}

} // namespace

void persist_world(Archive& archive, WorldState& world) {
  [[maybe_unused]] auto& [model, dimension, freedoms, precision, soft, now, bodies, ground_body, colliders,
                          free_colliders, planes, links, odometers, joined, tree, pairs, free_pairs, islands,
                          stepping_islands, events, crush_limit, point_size, has_pockets, has_sensors, has_meshes] =
      world;
  CAROM_PERSIST(archive, now, free_colliders, links, odometers, joined, pairs, islands, crush_limit, point_size)
  archive.require(islands.size() == bodies.size(), "the engine's bodies are not the scene's");
  // Making a body takes a free run of colliders and resets its island, so those are put aside meanwhile.
  const bool loading = archive.is_loading();
  const auto saved_runs = loading ? std::exchange(free_colliders, {}) : decltype(world.free_colliders)();
  std::vector<Island> saved_islands =
      loading ? std::exchange(islands, std::vector<Island>(bodies.size())) : std::vector<Island>();
  for (Index body = 0; body < bodies.size(); ++body) persist_body(archive, world, body);
  if (loading) {
    free_colliders = saved_runs;
    islands = std::move(saved_islands);
    remake_colliders(archive, world);
    furnish_pairs(archive, world);
  }
  for (Index index = 0; index < colliders.size(); ++index) persist_collider(archive, world, index);
  persist_events(archive, world);
  if (!loading) return;
  const std::string_view fault = fault_in(world);
  archive.require(fault.empty(), fault);
  remake_indices(world);
}

} // namespace carom::detail
