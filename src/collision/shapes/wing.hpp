// What a facet of a mesh knows of its neighbours, so that nothing catches on the seams between them.
#pragma once

#include "numeric/vector_math.hpp"

#include <algorithm>
#include <span>

namespace carom::detail {

/// A way in which the mesh goes on from an edge or a corner of a facet.
struct Wing {
  /// An edge, by the corner that it starts from, or a corner plus the count of corners.
  Index part = 0;
  /// Of unit length.
  Vector direction;
};

/// Whether something can touch a facet from this unit direction, without the mesh round it being in the way by more
/// than the angle `within`.
inline bool is_exposed(std::span<const Vector> corners, const Vector& normal, std::span<const Wing> wings,
                       const Vector& direction, double within) {
  if (length(cross(direction, normal)) <= within) return true;
  const auto is_clear = [&](std::size_t part) {
    return std::none_of(wings.begin(), wings.end(),
                        [&](const Wing& wing) { return wing.part == part && dot(wing.direction, direction) > within; });
  };
  const auto lower = [&](const Vector& p, const Vector& q) { return dot(p - q, direction) < 0; };
  const std::size_t count = corners.size();
  const auto top = static_cast<std::size_t>(std::max_element(corners.begin(), corners.end(), lower) - corners.begin());
  const auto is_level_and_clear = [&](std::size_t edge) {
    return std::abs(dot(unit(corners[(edge + 1) % count] - corners[edge]), direction)) <= within && is_clear(edge);
  };
  return is_clear(count + top) || is_level_and_clear(top) || is_level_and_clear((top + count - 1) % count);
}

} // namespace carom::detail
