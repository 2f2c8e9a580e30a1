// Along any direction n(t), the gap is at least that between a's highest corner and b's lowest. With n(t) = n + swing
// t, which follows the nearest features to first order, each corner's height is bounded by a parabola.
#include "dynamics/balls/safe_step.hpp"

#include "numeric/tolerances.hpp"

namespace carom::detail {
namespace {

/// In gaps that count as close: within this, other directions than the best are tried too.
constexpr double contested_gaps = 1e3;

bool are_capsules(const Convex& a, const Convex& b) { return a.core == Core::segment && b.core == Core::segment; }

} // namespace

void SafeStep::place_corners(const Lump& a, const Mover& mover_a, const Lump& b, const Mover& mover_b) {
  lumps_ = {&a, &b};
  movers_ = {&mover_a, &mover_b};
  a_.take_form_of(a.convex);
  b_.take_form_of(b.convex);
  a_.place(a.convex, mover_a.turn.pose);
  b_.place(b.convex, {mover_b.position - mover_a.position, mover_b.turn.pose.axes});
}

bool SafeStep::are_within(const Lump& a, const Mover& mover_a, const Lump& b, const Mover& mover_b, double gap) {
  place_corners(a, mover_a, b, mover_b);
  if (are_capsules(a_, b_) && between_capsules().gap > gap) return false;
  return placed().separations(separations_).gap <= gap;
}

Vector SafeStep::swing_between(const Vector& edge_a, const Vector& edge_b, const Vector& normal) const {
  const Vector change =
      cross(cross(movers_[0]->turn.spin, edge_a), edge_b) + cross(edge_a, cross(movers_[1]->turn.spin, edge_b));
  const double size = dot(cross(edge_a, edge_b), normal);
  return size != 0 ? (change - normal * dot(change, normal)) / size : Vector{};
}

SafeStep::Direction SafeStep::direction_of(const Separation& separation) const {
  const Feature& feature = separation.feature;
  Direction direction{placed().normal_of(feature), {}, separation.gap};
  if (feature.kind == Feature::Kind::edges) {
    const PolytopePair<double> cores = placed().cores();
    direction.swing = swing_between(cores.a.span(feature.of_a), cores.b.span(feature.of_b), direction.normal);
  } else if (feature.kind != Feature::Kind::corners) {
    direction.swing = cross(movers_[feature.rests_on_b() ? 1 : 0]->turn.spin, direction.normal);
  }
  return direction;
}

/// Through the nearest points of the two segments. The gap is that along the direction, whatever their round-off.
SafeStep::Direction SafeStep::between_capsules() const {
  const Vector edge_a = a_.corners[1] - a_.corners[0];
  const Vector edge_b = b_.corners[1] - b_.corners[0];
  const Vector offset = b_.corners[0] - a_.corners[0];
  const double square_a = length_squared(edge_a);
  const double square_b = length_squared(edge_b);
  const double product = dot(edge_a, edge_b);
  const double on_a = dot(offset, edge_a);
  const double on_b = dot(offset, edge_b);
  const double skew = square_a * square_b - square(product);
  double share_a = skew > 0 ? std::clamp((on_a * square_b - on_b * product) / skew, 0.0, 1.0) : 0;
  const double share_b = std::clamp((share_a * product - on_b) / square_b, 0.0, 1.0);
  share_a = std::clamp((on_a + share_b * product) / square_a, 0.0, 1.0);
  const Vector between = offset + edge_b * share_b - edge_a * share_a;
  if (is_zero(between)) return {{1, 0}, {}, -infinity};
  const Vector normal = between * (1 / length(between));
  const bool within_a = share_a > 0 && share_a < 1;
  const bool within_b = share_b > 0 && share_b < 1;
  Vector swing;
  if (within_a || within_b) swing = cross(movers_[within_a ? 0 : 1]->turn.spin, normal);
  if (within_a && within_b && a_.topology) swing = swing_between(edge_a, edge_b, normal);
  return {normal, swing,
          dot(normal, offset) + std::min(0.0, dot(normal, edge_b)) - std::max(0.0, dot(normal, edge_a)) -
              placed().radii()};
}

SafeStep::Step SafeStep::along(const Direction& direction, double horizon) {
  const auto& [a, b] = movers_;
  const Vector& normal = direction.normal;
  const Vector& swing = direction.swing;
  const double swing_rate = length(swing);
  const double window = std::min(horizon, widest_swing / swing_rate);
  const double swung = swing_rate > 0 ? window : 0;
  const double stretch = swing_rate > 0 ? longest_direction : 1;
  const Vector offset = b->position - a->position;
  const Vector velocity = b->velocity - a->velocity;
  const Vector acceleration = b->acceleration - a->acceleration;
  const Vector shake = b->shake - a->shake;

  const double radii = placed().radii();
  double shared_bend = dot(normal, acceleration) - std::abs(dot(normal, shake)) - radii * square(swing_rate) -
                       (std::abs(dot(swing, acceleration)) + std::abs(dot(swing, shake))) * swung;
  if (std::abs(shared_bend) <= tolerance::speed_round_off * (size_of(acceleration) + size_of(shake))) shared_bend = 0;
  double longest = window;
  // A plane has no end, so its own normal must be followed, which strays from n(t) by its whirl.
  if (b_.core == Core::plane && b->turn.whirl > 0) {
    longest = std::min(longest, widest_swing / b->turn.top_spin);
    const double travel = (length(velocity) + (length(acceleration) + length(shake)) * longest / 2) * longest;
    shared_bend -= b->turn.whirl * (length(offset) + lumps_[0]->longest_arm + travel);
  }
  const auto height_of = [&](const Vector& place, const Vector& point_velocity, double bend) {
    return Height{dot(normal, place), dot(normal, point_velocity) + dot(swing, place),
                  dot(swing, point_velocity) + bend / 2};
  };
  heights_.clear();
  for (Index i = 0; i < a_.corner_count(); ++i) {
    const Vector& corner = a_.corners[i];
    heights_.push_back(height_of(corner, cross(a->turn.spin, corner), stretch * a->turn.whirl * lumps_[0]->arms[i]));
  }

  Step step{longest, direction.gap};
  const double allowed = std::min(0.0, direction.gap);
  for (Index j = 0; j < b_.corner_count(); ++j) {
    const Vector& corner = b_.corners[j];
    const Height low = height_of(corner, velocity + cross(b->turn.spin, corner - offset),
                                 shared_bend - stretch * b->turn.whirl * lumps_[1]->arms[j]);
    for (const Height& high : heights_) {
      const double gap = low.now - high.now - radii;
      const double press = std::max(0.0, 2 * (high.bend - low.bend));
      double speed = high.rate - low.rate;
      if (gap <= margins_.touch) {
        if (press > 0 && square(speed) <= 2 * press * margins_.hop) return {0, direction.gap, true};
        if (std::abs(speed) <= margins_.speed_noise) speed = 0;
      }
      const double room = std::max(0.0, gap - allowed);
      if (room > (speed + press * step.wait / 2) * step.wait) continue;
      const double wait = time_to_reach(room, speed, press);
      if (wait < step.wait) step = {wait, direction.gap, speed > 0 && gap <= margins_.close, speed};
    }
  }
  return step;
}

SafeStep::Step SafeStep::between(const Lump& a, const Mover& mover_a, const Lump& b, const Mover& mover_b,
                                 const Margins& margins, double horizon) {
  margins_ = margins;
  place_corners(a, mover_a, b, mover_b);
  if (are_capsules(a_, b_)) {
    if (const Direction direction = between_capsules(); direction.gap > margins.close) return along(direction, horizon);
  }
  const Separation best = placed().separations(separations_);
  Step step = along(direction_of(best), horizon);
  if (best.gap > contested_gaps * margins.close) return step;
  for (const Separation& other : separations_) {
    if (step.wait >= horizon) break;
    if (other.feature == best.feature || other.gap < std::min(0.0, best.gap) - margins.touch / 2) continue;
    const Step next = along(direction_of(other), horizon);
    if (next.wait > step.wait) step = next;
  }
  step.gap = best.gap;
  return step;
}

} // namespace carom::detail
