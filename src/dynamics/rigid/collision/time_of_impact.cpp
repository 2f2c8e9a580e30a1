#include "dynamics/rigid/collision/time_of_impact.hpp"

namespace carom::detail {
namespace {

/// In radians. Past it, the series of a sine is cut off too early.
constexpr double widest_turn = 0.7;
/// Of the depth that counts as sinking: an error that does not matter.
constexpr double negligible_share = 1e-3;

} // namespace

/// Long enough to cross the distance a few times over.
double TimeOfImpact::choose_window(const ContactPair& pair, double distance) const {
  const Instant& now = world_.now;
  double window = std::min(elapsed(now, a_.sim->path.end), elapsed(now, b_.sim->path.end));
  const double speed = size_of(b_.motion->velocity - a_.motion->velocity);
  const double acceleration = size_of(b_.sim->path.acceleration_at(now) - a_.sim->path.acceleration_at(now));
  window = std::min(window, time_to_cover(std::ldexp(4 * distance, pair.idle_looks), speed, acceleration));
  for (const Side* side : {&a_, &b_}) {
    if (side->sim->arm == 0) continue;
    const Path& path = side->sim->path;
    const double spin_up = path.end == never ? size_of(path.spin.term_or_zero(1)) : 0;
    window = std::min(window, time_to_cover(widest_turn, size_of(side->motion->spin), spin_up));
  }
  return window;
}

/// How long bodies in free flight stay apart however they spin. Zero for others.
double TimeOfImpact::time_clear(const ContactPair& pair, double bounding_gap) {
  const double room = bounding_gap - 2 * (size_of(a_.collider->centre) + size_of(b_.collider->centre));
  if (!(room > 0) || a_.sim->path.end != never || b_.sim->path.end != never) return 0;
  const Vector velocity = b_.motion->velocity - a_.motion->velocity;
  const Vector acceleration = b_.sim->path.acceleration_at(world_.now) - a_.sim->path.acceleration_at(world_.now);
  const Index plane = world_.steady_plane(pair);
  const auto rate = [&](const Vector& v) {
    return plane == no_index ? length(v) : std::abs(dot(v, world_.placed(plane).normals[0]));
  };
  return time_to_cover(room, rate(velocity), rate(acceleration));
}

bool TimeOfImpact::look(Index index) {
  ContactPair& pair = world_.pairs[index];
  const auto wait = [&](double time, bool armed) {
    pair.armed = armed;
    pair.idle_looks = armed ? 0 : std::min(pair.idle_looks + 1, 200);
    world_.events.set(EventQueue::Kind::pair, index, later(world_.now, time));
    return false;
  };
  if (pair.in_step) return wait(infinity, false);
  for (const auto& [side, collider] : {std::pair(&a_, pair.a), std::pair(&b_, pair.b)}) {
    side->collider = &world_.colliders[collider];
    side->sim = &world_.bodies[side->collider->body];
    side->motion = &world_.motion(side->collider->body);
  }
  const double padding = a_.sim->reach + b_.sim->reach;
  const double bounding_gap =
      world_.bounding_gap(pair) - padding - std::min(a_.collider->own.hair, b_.collider->own.hair);

  const double window = choose_window(pair, std::max(0.0, bounding_gap) + pair.size);
  if (window == infinity && padding == 0) return wait(infinity, false);
  if (const double clear = time_clear(pair, bounding_gap); clear > window) return wait(clear, false);
  const bool last = window >= std::min(elapsed(world_.now, a_.sim->path.end), elapsed(world_.now, b_.sim->path.end));
  const double quiet = last ? infinity : window; // a new path brings a new look
  a_.sim->path.sweep(world_.now, window, a_.sweep);
  b_.sim->path.sweep(world_.now, window, b_.sweep);
  between_ = b_.sweep.position;
  between_.add(a_.sweep.position, -1);
  between_[0] += pair.shift;
  const double drift = stray(between_, 1);
  const double turn_a = a_.sweep.turn();
  const double turn_b = b_.sweep.turn();
  if (bounding_gap > drift + turn_a * size_of(a_.collider->centre) + turn_b * size_of(b_.collider->centre)) {
    return wait(quiet, false);
  }

  const Margins margins = world_.margins(pair);
  sink_ = margins.sink;
  touch_ = margins.touch;
  const Separation best = world_.placed(pair).separations(separations_);
  const double gap = best.gap - padding;
  // A face reaches as far as the other piece is, which matters for a plane.
  const double lever = size_of(between_[0]) + drift + std::min(a_.sim->arm, b_.sim->arm) + pair.size;
  const auto arm_of = [&](const Side& side) { return side.sim->arm < infinity ? side.sim->arm : lever; };
  const double travel = drift + turn_a * arm_of(a_) + turn_b * arm_of(b_);
  if (padding > 0) {
    // A stepping island takes in whatever comes near, so the exact time does not matter.
    if (gap <= padding / 8) return true;
    return gap > travel ? wait(quiet, false) : wait(window * gap / travel, false);
  }

  pair.allowance = std::min(pair.allowance, std::max(0.0, -gap));
  size_ = pair.size;
  if (gap < pair.floor - sink_ / 2) return true;
  floor_ = pair.floor = std::max(pair.floor, floor_under(gap));
  if (gap - travel > (gap > touch_ ? 0 : floor_)) return wait(quiet, false);

  const double negligible = negligible_share * sink_;
  trim(between_, negligible);
  for (Side* side : {&a_, &b_}) {
    side->sweep.follow_axes(side->motion->pose, world_.dimension, side->sim->arm > 0 ? lever : 0, negligible);
  }
  radii_ = radii_of(a_.collider->own, b_.collider->own);
  const Verdict verdict = best_verdict(best);
  if (verdict.closing && pair.armed) return true;
  return verdict.until < 1 || verdict.fails ? wait(window * verdict.until, verdict.fails) : wait(quiet, false);
}

/// Where flush corners meet, several directions are as good as the best. One that holds is enough.
TimeOfImpact::Verdict TimeOfImpact::best_verdict(const Separation& best) {
  Verdict longest = verdict_on(best.feature);
  // The direction across two edges is soon lost if they are near to parallel.
  bool fleeting = best.feature.kind == Feature::Kind::edges;
  for (const Separation& other : separations_) {
    if (!longest.fails && !(fleeting && longest.until < 1)) break;
    if (other.gap < best.gap - touch_ || other.feature == best.feature) continue;
    const Verdict verdict = verdict_on(other.feature);
    if (verdict.until <= longest.until) continue;
    longest = verdict;
    fleeting = other.feature.kind == Feature::Kind::edges;
  }
  return longest;
}

} // namespace carom::detail
