#include "collision/manifold/rim.hpp"

#include "collision/shapes/polytope.hpp"

#include <algorithm>

namespace carom::detail {

namespace {

constexpr int most_rim_steps = 24;
/// In radians: the longest step round a rim, and one after which Newton's method has all the digits.
constexpr double longest_rim_step = 0.4;
constexpr double last_rim_step = 1e-9;

/// The unit vector across a rim's axis that is nearest to `way`.
Vector radial_along(const RimPart& rim, const Vector& way) {
  const Vector across = part_across(way, rim.direction);
  return unit(largest_component(across) > limit::smallest_size * largest_component(way)
                  ? across
                  : perpendiculars(rim.direction)[0]);
}

/// The nearest point of a line or a rim.
struct Foot {
  Vector point;
  Vector tangent;
  /// How far it moves as the other point moves along the tangent.
  double rate = 1;
};

Foot foot_on(const RimPart& part, const Vector& from) {
  const Vector offset = from - part.point;
  if (!part.is_rim()) return {part.point + part.direction * dot(offset, part.direction), part.direction};
  const Vector radial = radial_along(part, offset);
  return {part.point + radial * part.radius, cross(part.direction, radial),
          part.radius / std::max(dot(offset, radial), epsilon * part.radius)};
}

/// Where b would cross a if they touched.
Vector likely_radial(const RimContact& contact) {
  const auto& [a, b, rounded, left] = contact;
  const Vector offset = a.point - b.point;
  const Vector first = radial_along(b, a.is_rim() ? offset : cross(b.direction, a.direction));
  const double along = dot(offset, first);
  double cosine = along / b.radius;
  if (a.is_rim())
    cosine = along > 0 ? (length_squared(offset) + square(b.radius) - square(a.radius)) / (2 * b.radius * along) : 0;
  // On the line between the two crossings, the search could go to either.
  constexpr double most_cosine = 1 - 1e-6;
  cosine = std::clamp(cosine, -most_cosine, most_cosine);
  return first * cosine + cross(first, b.direction) * (std::sqrt(1 - square(cosine)) * (left ? -1 : 1));
}

/// By Newton's method on the square of the distance.
Vector nearest_radial(const RimContact& contact) {
  const RimPart& rim = contact.b;
  Vector radial = likely_radial(contact);
  for (int count = 0; count < most_rim_steps; ++count) {
    const Vector point = rim.point + radial * rim.radius;
    const Vector tangent = cross(rim.direction, radial);
    const Foot foot = foot_on(contact.a, point);
    const double slope = dot(point - foot.point, tangent);
    const double aside = length_squared(cross(tangent, foot.tangent));
    const double bend = rim.radius * (aside + (1 - aside) * (1 - foot.rate)) - dot(point - foot.point, radial);
    const double step =
        std::abs(slope) < longest_rim_step * bend ? -slope / bend : -std::copysign(longest_rim_step, slope);
    radial = unit(radial + tangent * step);
    if (std::abs(step) < last_rim_step) break;
  }
  return radial;
}

Vector direction_or(const Vector& way, const Vector& otherwise) { return unit(is_zero(way) ? otherwise : way); }

} // namespace

RimContact::Place RimContact::locate() const {
  if (b.kind == RimPart::Kind::point) {
    const Vector radial = radial_along(a, b.point - a.point);
    const Vector on_a = a.point + radial * a.radius;
    return {on_a, b.point, direction_or(b.point - on_a, radial + a.direction)};
  }
  if (a.kind == RimPart::Kind::face) {
    const Vector on_b = b.point + radial_along(b, -a.direction) * b.radius;
    return {on_b - a.direction * dot(on_b - a.point, a.direction), on_b, a.direction};
  }
  const bool is_point = a.kind == RimPart::Kind::point;
  const Vector radial = is_point ? radial_along(b, a.point - b.point) : nearest_radial(*this);
  const Vector on_b = b.point + radial * b.radius;
  const Foot foot = is_point ? Foot{a.point, {}} : foot_on(a, on_b);
  const Vector offset = on_b - foot.point;
  Vector towards_b = -radial - b.direction;
  if (rounded || is_point) return {foot.point, on_b, direction_or(offset, towards_b)};

  if (a.is_rim()) towards_b += (foot.point - a.point) / a.radius + a.direction;
  const Vector across = steady_cross(foot.tangent, cross(b.direction, radial));
  const double sine = length(across);
  // Both lie along the normal, and the longer has more of its digits.
  const Vector normal = direction_or(sine * b.radius > length(offset) ? across : offset, towards_b);
  return {foot.point, on_b, dot(normal, towards_b) < 0 ? -normal : normal, sine};
}

} // namespace carom::detail
