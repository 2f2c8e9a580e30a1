#include "dynamics/rigid/time_stepping/step_frame.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "numeric/interruption.hpp"

namespace carom::detail {

void StepFrame::add_body(Index body, const Motion& start) {
  const BodySim& sim = world.bodies[body];
  slots_[body] = static_cast<Index>(bodies.size());
  bodies.push_back({.sim = &sim,
                    .start = &start,
                    .tensor = sim.inertia_tensor ? &*sim.inertia_tensor : nullptr,
                    .first_piece = piece_count_,
                    .fixed = sim.fixed,
                    .inverse_mass = sim.inverse_mass,
                    .inverse_moment = sim.inverse_moment,
                    .arm = sim.arm,
                    .origin = start.position});
  accelerations.emplace_back();
  piece_count_ += sim.end_collider - sim.first_collider;
  if (pieces_.size() < piece_count_) pieces_.resize(piece_count_);
  if (motions_.size() < bodies.size()) motions_.emplace_back();
}

Index StepFrame::slot_for(Index body) {
  const BodySim& sim = world.bodies[body];
  if (slots_[body] < bodies.size() && bodies[slots_[body]].sim == &sim) return slots_[body];
  add_body(body, fixed_starts_.emplace_back(Motion::of(sim.path.state_at(island->plan.start, world.dimension))));
  StepBody& added = bodies.back();
  if (is_zero(added.start->spin)) added.arm = std::min(added.arm, size);
  if (added.arm < infinity) return slots_[body];
  added.arm = 0;
  for (Index k = 0; k < member_count(); ++k)
    added.arm = std::max(added.arm, length(bodies[k].origin - added.origin) + bodies[k].sim->size);
  return slots_[body];
}

void StepFrame::expect_accelerations() {
  for (Index k = 0; k < member_count(); ++k) accelerations[k] = world.free_acceleration(*bodies[k].sim);
  for (const Constraint& link : island->constraints) {
    const Index a = slot_for(link.a);
    const Index b = slot_for(link.b);
    const JacobianRow at = row(link);
    const double force =
        link.is_spring() ? elastic_force(world, link, at.gap, at.speed(motion(a), motion(b))) : link.force;
    accelerations[a] += response(a, at.normal, at.torque_a) * -force;
    accelerations[b] += response(b, at.normal, at.torque_b) * force;
  }
}

/// A body that leans on others is expected to go on as it is, since their forces are too unsteady to tell more. A heavy
/// one hardly feels them.
void StepFrame::lean(Index slot, double force) {
  if (force * bodies[slot].inverse_mass > threshold::unfelt_share * size_of(accelerations[slot].linear))
    accelerations[slot] = {};
}

/// The force is averaged over a cubic in time, weighted towards that end. Taken at the ends alone, it would make a
/// swing run ahead.
double StepFrame::spring_impulse(const Constraint& spring, const JacobianRow& row, double speed, bool at_end) const {
  const Index a = slot_of(spring.a);
  const Index b = slot_of(spring.b);
  const JacobianRow first = JacobianRow::of(spring, *bodies[a].start, *bodies[b].start);
  const double linear = first.speed(*bodies[a].start, *bodies[b].start) * duration;
  const double quadratic = first.speed(accelerations[a], accelerations[b]) * square(duration) / 2;
  const double cubic = row.gap - first.gap - linear - quadratic;
  const double change = at_end ? 2 * linear / 3 + quadratic / 2 + 2 * cubic / 5 : linear / 3 + quadratic / 6;
  return elastic_force(world, spring, first.gap + change, speed) * duration / 2;
}

void StepFrame::start(const Island& stepped, double step_duration) {
  island = &stepped;
  duration = step_duration;
  bodies.clear();
  accelerations.clear();
  fixed_starts_.clear();
  piece_count_ = 0;
  slots_.resize(world.bodies.size());
  size = infinity;
  double farthest = 0;
  Vector drift;
  for (Index k = 0; k < member_count(); ++k) {
    add_body(stepped.bodies[k], stepped.plan.starts[k]);
    size = std::min(size, bodies[k].sim->size);
    farthest = std::max(farthest, largest_component(bodies[k].origin));
    drift += stepped.plan.starts[k].velocity;
  }
  const Margins margins(world.precision, size, farthest);
  overlap = step_tolerance(stepped.plan.overlap, size, margins) / size;
  fine_overlap = step_tolerance(world.precision, size, margins) / size;
  fall = std::min(square(world.precision.time_step), threshold::near_share);
  expect_accelerations();
  choose_pairs(drift / static_cast<double>(member_count()));
  start_pairs();
}

void StepFrame::choose_pairs(const Vector& drift) {
  travels_.clear();
  const auto add_travels = [&] {
    for (std::size_t k = travels_.size(); k < bodies.size(); ++k) {
      const Motion& start = *bodies[k].start;
      travels_.push_back((length(start.velocity - drift) + bodies[k].swing(start.spin)) * duration);
    }
  };
  add_travels();
  travel = *std::max_element(travels_.begin(), travels_.end());
  const double slack = threshold::near_share * size + travel * threshold::struck_travel;
  const std::vector<NearPair>& all = island->plan.pairs;
  far_pairs.resize(all.size());
  // These are bodies, until they are given their slots below.
  for_each_shared(static_cast<Index>(all.size()), [&](Index place) {
    const auto [a, b] = world.bodies_of(world.pairs[all[place].pair]);
    far_pairs[place] = {place, a, b};
  });
  near_pairs_.clear();
  std::size_t far = 0;
  for (PlannedPair pair : far_pairs) {
    pair = {pair.place, slot_for(pair.a), slot_for(pair.b)};
    add_travels();
    if (all[pair.place].gap > travels_[pair.a] + travels_[pair.b] + slack) {
      far_pairs[far++] = pair;
    } else {
      near_pairs_.push_back(pair);
    }
  }
  far_pairs.resize(far);
}

void StepFrame::start_pairs() {
  pairs.resize(near_pairs_.size());
  loads_.assign(pairs.size(), 0);
  if (world.has_meshes) facets_.resize(std::max(facets_.size(), island->plan.pairs.size()));
  for_each_pair([this](Index index) {
    StepPair& pair = pairs[index] = pair_from(near_pairs_[index]);
    pair.start_gap = gap_along_axis(pair);
    if (!pair.round && pair.start_gap < -overlap * pair.size) pair.start_gap = search(pair);
    for (const CachedContact& cached : source(pair).cache) loads_[index] = std::max(loads_[index], cached.force);
  });
  for (Index index = 0; index < pairs.size(); ++index) {
    if (loads_[index] == 0) continue;
    lean(near_pairs_[index].a, loads_[index]);
    lean(near_pairs_[index].b, loads_[index]);
  }
}

StepPair StepFrame::pair_from(const PlannedPair& planned) {
  const NearPair& near = island->plan.pairs[planned.place];
  const ContactPair& from = world.pairs[near.pair];
  const Convex& a = world.collider_of(from, from.a).own;
  const Convex& b = world.collider_of(from, from.b).own;
  if (from.facet_collider && facets_.size() <= planned.place) facets_.resize(island->plan.pairs.size());
  const bool round =
      a.core == Core::point && b.core == Core::point && bodies[planned.a].arm == 0 && bodies[planned.b].arm == 0;
  StepPair pair{planned, round, radii_of(a, b), from.size, from.shift};
  pair.start_gap = near.gap;
  if (from.axis) {
    pair.axis.feature = *from.axis;
  } else if (!pair.round) {
    search(pair);
  }
  return pair;
}

const Motion& StepFrame::motion(Index slot) {
  StepBody& body = bodies[slot];
  if (is_zero(body.displacement)) return *body.start;
  if (!std::exchange(body.posed, true)) {
    motions_[slot] = *body.start;
    motions_[slot].displace(body.displacement.linear, body.displacement.angular, world.dimension);
  }
  return motions_[slot];
}

Twist StepFrame::response(Index slot, const Vector& force, const Vector& torque) {
  const StepBody& body = bodies[slot];
  if (body.tensor == nullptr) return {force * body.inverse_mass, torque * body.inverse_moment};
  return {force * body.inverse_mass, body.sim->spin_for(motion(slot).pose, torque)};
}

void StepFrame::place(Index slot) {
  StepBody& body = bodies[slot];
  const BodySim& sim = *body.sim;
  Interruptible::poll();
  for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
    Convex& piece = pieces_[body.first_piece + i - sim.first_collider];
    if (!body.formed) piece.take_form_of(world.colliders[i].own);
    piece.place(world.colliders[i].own, body.arm > 0 ? motion(slot).pose : Pose<double>{body.position()});
  }
  body.formed = body.placed = true;
}

void StepFrame::place_all() {
  for_each_shared(static_cast<Index>(bodies.size()), [this](Index slot) {
    if (!bodies[slot].placed) place(slot);
  });
}

const Convex& StepFrame::piece(const StepPair& pair, Index slot, Index collider) {
  const StepBody& body = bodies[slot];
  if (!body.placed) place(slot);
  if (body.fixed && world.colliders[collider].own.core == Core::mesh) {
    const Convex& own = source(pair).facet_collider->own;
    facets_[pair.place].take_form_of(own);
    facets_[pair.place].place(own, motion(slot).pose);
    return facets_[pair.place];
  }
  return pieces_[body.first_piece + collider - body.sim->first_collider];
}

ConvexPair StepFrame::placed(const StepPair& pair) {
  return {piece(pair, pair.a, source(pair).a), piece(pair, pair.b, source(pair).b), pair.shift};
}

double StepFrame::gap_along_axis(StepPair& pair) {
  if (pair.round) {
    const Vector offset = bodies[pair.b].position() + pair.shift - bodies[pair.a].position();
    const double distance = length(offset);
    pair.normal = distance > 0 ? offset * (1 / distance) : Vector{1, 0};
    return pair.axis.gap = distance - pair.radii;
  }
  const ConvexPair pieces = placed(pair);
  pair.normal = pieces.normal_of(pair.axis.feature);
  pair.axis = pieces.along(pair.axis.feature, pair.normal);
  return pair.axis.gap;
}

double StepFrame::search(StepPair& pair) {
  if (pair.round) return gap_along_axis(pair);
  const ConvexPair pieces = placed(pair);
  pair.axis = pieces.separations(scratch_[Team::member()].separations);
  pair.normal = pieces.normal_of(pair.axis.feature);
  return pair.axis.gap;
}

const std::vector<StepPoint>& StepFrame::manifold(StepPair& pair, double margin) {
  auto& [separations, space, features, points] = static_cast<Scratch&>(scratch_[Team::member()]);
  points.clear();
  const auto belt_of = [this](Index slot) {
    return bodies[slot].fixed ? bodies[slot].sim->belt_velocity(bodies[slot].start->pose) : Vector{};
  };
  const Vector belt = belt_of(pair.b) - belt_of(pair.a);
  const auto belt_across = [&](const Vector& normal) { return is_zero(belt) ? belt : part_across(belt, normal); };
  if (pair.round) {
    const double radius_a = bodies[pair.a].sim->size / 2;
    points.push_back({{},
                      pair.normal,
                      pair.normal * radius_a,
                      pair.normal * (radius_a - pair.radii),
                      pair.axis.gap,
                      belt_across(pair.normal)});
    return points;
  }
  const ConvexPair pieces = placed(pair);
  // The nearest parts of rounded pieces change at the least move.
  if (pieces.has_cylinder() || (pair.radii > 0 && !pieces.has_plane())) search(pair);
  // What passes for a seam while the bodies move must be mended as they come to rest.
  const double tolerance = std::clamp(travel / size / threshold::travels_a_seam, fine_overlap, overlap) * pair.size;
  const double least_overlap = pair.axis.gap < -tolerance ? 0 : threshold::closed_gap * tolerance;
  features.clear();
  if (pieces.has_topology()) {
    space.add_features(pieces, pair.axis, {margin, tolerance / 2}, least_overlap, features);
  } else {
    pieces.add_features(pair.axis, least_overlap, features);
  }
  for (const Feature& feature : features) {
    const ConvexPair::Point point = pieces.point_of(feature);
    // Off the end of its face, a feature can show an overlap that is not there.
    if (!(point.gap <= margin) || (!pieces.has_topology() && point.gap < pair.axis.gap - tolerance)) continue;
    points.push_back({feature, point.normal, point.on_a - bodies[pair.a].position(),
                      point.on_b - pair.shift - bodies[pair.b].position(), point.gap, belt_across(point.normal)});
  }
  return points;
}

} // namespace carom::detail
