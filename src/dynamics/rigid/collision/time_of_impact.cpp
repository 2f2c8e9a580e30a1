#include "dynamics/rigid/collision/time_of_impact.hpp"

namespace carom::detail {

/// Long enough to cross the distance a few times over.
double TimeOfImpact::choose_window(const ContactPair& pair, double distance) const {
  const Instant& now = world_.now;
  double window = std::min(elapsed(now, sweep_.a.sim->path.end), elapsed(now, sweep_.b.sim->path.end));
  const double speed = size_of(sweep_.b.motion->velocity - sweep_.a.motion->velocity);
  const double acceleration =
      size_of(sweep_.b.sim->path.acceleration_at(now) - sweep_.a.sim->path.acceleration_at(now));
  window = std::min(window, time_to_cover(std::ldexp(threshold::window_in_distances * distance, pair.idle_looks), speed,
                                          acceleration));
  for (const PairSweep::Side* side : {&sweep_.a, &sweep_.b}) {
    const Path& path = side->sim->path;
    if (path.shake.acts()) window = std::min(window, threshold::widest_turn / path.shake.rate());
    if (side->sim->arm == 0) continue;
    const double spin_up = path.end == never ? size_of(path.spin.term_or_zero(1)) : 0;
    window = std::min(window, time_to_cover(threshold::widest_turn, size_of(side->motion->spin), spin_up));
  }
  return window;
}

/// How long bodies in free flight stay apart however they spin. Zero for others.
double TimeOfImpact::time_clear(const ContactPair& pair, double bounding_gap) {
  double room = bounding_gap - 2 * (size_of(sweep_.a.collider->centre) + size_of(sweep_.b.collider->centre));
  if (!(room > 0) || sweep_.a.sim->path.end != never || sweep_.b.sim->path.end != never) return 0;
  Vector velocity = sweep_.b.motion->velocity - sweep_.a.motion->velocity;
  const Vector acceleration =
      sweep_.b.sim->path.acceleration_at(world_.now) - sweep_.a.sim->path.acceleration_at(world_.now);
  const Index plane = world_.steady_plane(pair);
  const auto rate = [&](const Vector& v) {
    return plane == no_index ? length(v) : std::abs(dot(v, world_.placed(plane).normals[0]));
  };
  for (const auto& [side, sense] : {std::pair(&sweep_.a, 1.0), std::pair(&sweep_.b, -1.0)}) {
    const Shake& shake = side->sim->path.shake;
    if (!shake.acts()) continue;
    room -= 2 * rate(shake.oscillation.amplitude);
    velocity += shake.velocity_at(world_.now) * sense;
  }
  return room > 0 ? time_to_cover(room, rate(velocity), rate(acceleration)) : 0;
}

bool TimeOfImpact::look(Index index) {
  ContactPair& pair = world_.pairs[index];
  const auto wait = [&](double time, bool armed) {
    pair.armed = armed;
    pair.idle_looks = armed ? 0 : std::min(pair.idle_looks + 1, threshold::most_idle_looks);
    world_.look_again(index, later(world_.now, time));
    return false;
  };
  if (pair.in_step) return wait(infinity, false);
  for (const auto& [side, collider] : {std::pair(&sweep_.a, pair.a), std::pair(&sweep_.b, pair.b)}) {
    side->collider = &world_.collider_of(pair, collider);
    side->sim = &world_.bodies[side->collider->body];
    side->motion = &world_.motion(side->collider->body);
  }
  const double padding = sweep_.a.sim->reach + sweep_.b.sim->reach;
  const double bounding_gap =
      world_.bounding_gap(pair) - padding - std::min(sweep_.a.collider->own.hair, sweep_.b.collider->own.hair);

  const double window = choose_window(pair, std::max(0.0, bounding_gap) + pair.size);
  if (window == infinity && padding == 0) return wait(infinity, false);
  if (const double clear = time_clear(pair, bounding_gap); clear > window) return wait(clear, false);
  const bool last =
      window >= std::min(elapsed(world_.now, sweep_.a.sim->path.end), elapsed(world_.now, sweep_.b.sim->path.end));
  const double quiet = last ? infinity : window; // a new path brings a new look
  sweep_.a.sim->path.sweep(world_.now, window, sweep_.a.sweep);
  sweep_.b.sim->path.sweep(world_.now, window, sweep_.b.sweep);
  sweep_.between = sweep_.b.sweep.position;
  sweep_.between.add(sweep_.a.sweep.position, -1);
  sweep_.between[0] += pair.shift;
  const double drift = stray(sweep_.between, 1);
  const double turn_a = sweep_.a.sweep.turn();
  const double turn_b = sweep_.b.sweep.turn();
  if (bounding_gap >
      drift + turn_a * size_of(sweep_.a.collider->centre) + turn_b * size_of(sweep_.b.collider->centre)) {
    return wait(quiet, false);
  }

  const Margins margins = world_.margins(pair);
  sweep_.sink = margins.sink;
  sweep_.touch = margins.touch;
  const Separation best = world_.placed(pair).separations(separations_);
  const double gap = best.gap - padding;
  // A face reaches as far as the other piece is, which matters for a plane.
  const double lever = size_of(sweep_.between[0]) + drift + std::min(sweep_.a.sim->arm, sweep_.b.sim->arm) + pair.size;
  const auto arm_of = [&](const PairSweep::Side& side) { return side.sim->arm < infinity ? side.sim->arm : lever; };
  const double travel = drift + turn_a * arm_of(sweep_.a) + turn_b * arm_of(sweep_.b);
  if (padding > 0) {
    // A stepping island takes in whatever comes near, so the exact time does not matter.
    if (gap <= padding / threshold::padding_in_gaps) return true;
    return gap > travel ? wait(quiet, false) : wait(window * gap / travel, false);
  }

  pair.allowance = std::min(pair.allowance, std::max(0.0, -gap));
  sweep_.size = pair.size;
  if (gap < pair.floor - sweep_.sink / 2) return true;
  sweep_.floor = pair.floor = std::max(pair.floor, sweep_.floor_under(gap));
  // Beside a soft corner that has sunk in, another may be about to touch.
  const bool has_other_corners = world_.soft && gap <= sweep_.touch && sweep_.a.collider->own.core != Core::point &&
                                 sweep_.b.collider->own.core != Core::point;
  if (!has_other_corners && gap - travel > (gap > sweep_.touch ? 0 : sweep_.floor)) return wait(quiet, false);

  const double negligible = threshold::negligible_share * sweep_.sink;
  trim(sweep_.between, negligible);
  for (PairSweep::Side* side : {&sweep_.a, &sweep_.b}) {
    side->sweep.follow_axes(side->motion->pose, world_.dimension, side->sim->arm > 0 ? lever : 0, negligible);
  }
  if (sweep_.a.collider->own.is_cylinder() || sweep_.b.collider->own.is_cylinder()) {
    sweep_.gap = gap;
    sweep_.normal = world_.placed(pair).normal_of(best.feature);
  }
  sweep_.radii = radii_of(sweep_.a.collider->own, sweep_.b.collider->own);
  const SeparationWatch::Verdict verdict = SeparationWatch(sweep_).best_verdict(best, separations_);
  if (verdict.closing && pair.armed) return true;
  return verdict.until < 1 || verdict.fails ? wait(window * verdict.until, verdict.fails) : wait(quiet, false);
}

} // namespace carom::detail
