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

  drift = drift / static_cast<double>(member_count());
  travel = 0;
  travels_.clear();
  const auto add_travels = [&] {
    for (std::size_t k = travels_.size(); k < bodies.size(); ++k) {
      const Motion& start = *bodies[k].start;
      const double swing = bodies[k].arm > 0 ? length(start.spin) * bodies[k].arm : 0;
      travels_.push_back((length(start.velocity - drift) + swing) * duration);
    }
  };
  add_travels();
  travel = *std::max_element(travels_.begin(), travels_.end());
  const double slack = threshold::near_share * size + travel * threshold::struck_travel;
  pairs.clear();
  far_pairs.clear();
  for (Index place = 0; place < stepped.plan.pairs.size(); ++place) {
    const NearPair& near = stepped.plan.pairs[place];
    const auto [a, b] = world.bodies_of(world.pairs[near.pair]);
    const Index slot_a = slot_for(a);
    const Index slot_b = slot_for(b);
    add_travels();
    if (near.gap > travels_[slot_a] + travels_[slot_b] + slack) {
      far_pairs.push_back(place);
      continue;
    }
    StepPair& pair = add_pair(place);
    pair.start_gap = gap_along_axis(pair);
    if (!pair.round && pair.start_gap < -overlap * pair.size) pair.start_gap = search(pair);
    for (const CachedContact& cached : source(pair).cache) {
      lean(slot_a, cached.force);
      lean(slot_b, cached.force);
    }
  }
}

StepPair& StepFrame::add_pair(Index place) {
  const NearPair& near = island->plan.pairs[place];
  const ContactPair& from = world.pairs[near.pair];
  const Collider& a = world.colliders[from.a];
  const Collider& b = world.colliders[from.b];
  StepPair& pair = pairs.emplace_back(
      StepPair{place, slot_for(a.body), slot_for(b.body), false, radii_of(a.own, b.own), from.size, from.shift});
  pair.start_gap = near.gap;
  pair.round =
      a.own.core == Core::point && b.own.core == Core::point && bodies[pair.a].arm == 0 && bodies[pair.b].arm == 0;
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
  if (motions_.size() < bodies.size()) motions_.resize(bodies.size());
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

const Convex& StepFrame::piece(Index slot, Index collider) {
  StepBody& body = bodies[slot];
  const BodySim& sim = *body.sim;
  if (!std::exchange(body.placed, true)) {
    Interruptible::poll();
    for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
      Convex& piece = pieces_[body.first_piece + i - sim.first_collider];
      if (!body.formed) piece.take_form_of(world.colliders[i].own);
      piece.place(world.colliders[i].own, body.arm > 0 ? motion(slot).pose : Pose<double>{body.position()});
    }
    body.formed = true;
  }
  return pieces_[body.first_piece + collider - sim.first_collider];
}

ConvexPair StepFrame::placed(const StepPair& pair) {
  if (pieces_.size() < piece_count_) pieces_.resize(piece_count_);
  return {piece(pair.a, source(pair).a), piece(pair.b, source(pair).b), pair.shift};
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
  pair.axis = pieces.separations(separations_);
  pair.normal = pieces.normal_of(pair.axis.feature);
  return pair.axis.gap;
}

const std::vector<StepPoint>& StepFrame::manifold(StepPair& pair, double margin) {
  points_.clear();
  if (pair.round) {
    const double radius_a = bodies[pair.a].sim->size / 2;
    points_.push_back({{}, pair.normal, pair.normal * radius_a, pair.normal * (radius_a - pair.radii), pair.axis.gap});
    return points_;
  }
  const ConvexPair pieces = placed(pair);
  // The nearest parts of rounded pieces change at the least move.
  if (pair.radii > 0 && !pieces.has_plane()) search(pair);
  // What passes for a seam while the bodies move must be mended as they come to rest.
  const double tolerance = std::clamp(travel / size / threshold::travels_a_seam, fine_overlap, overlap) * pair.size;
  const double least_overlap = pair.axis.gap < -tolerance ? 0 : threshold::closed_gap * tolerance;
  features_.clear();
  if (pieces.has_mesh()) {
    space_.add_features(pieces, pair.axis, {margin, tolerance / 2}, least_overlap, features_);
  } else {
    pieces.add_features(pair.axis, least_overlap, features_);
  }
  for (const Feature& feature : features_) {
    const ConvexPair::Point point = pieces.point_of(feature);
    // Off the end of its face, a feature can show an overlap that is not there.
    if (!(point.gap <= margin) || (!pieces.has_mesh() && point.gap < pair.axis.gap - tolerance)) continue;
    points_.push_back({feature, point.normal, point.on_a - bodies[pair.a].position(),
                       point.on_b - pair.shift - bodies[pair.b].position(), point.gap});
  }
  return points_;
}

} // namespace carom::detail
