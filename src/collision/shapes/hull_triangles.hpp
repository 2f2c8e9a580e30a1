// The surface of a convex hull as triangles, built point by point. Every test of sides is exact, so
// no arrangement of points can leave it inconsistent.
#pragma once

#include "collision/broad_phase/bounds.hpp"
#include "system/wide_integer.hpp"

#include <optional>
#include <set>

namespace carom::detail {

/// Anticlockwise seen from outside.
using Triangle = std::array<Index, 3>;

/// Exact numbers serve as they are. Doubles are rounded to a grid of 2^41 steps, on which a volume fits
/// a wide integer.
template <class Real> auto without_round_off(const std::vector<Vec<Real>>& points) {
  if constexpr (is_exact<Real>) {
    return points;
  } else {
    Bounds bounds;
    for (const Vector& point : points) bounds.include(point);
    int exponent = 0;
    std::frexp(largest_component(bounds.extent()), &exponent);
    std::vector<Vec<WideInteger>> on_grid(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis)
        on_grid[i][axis] = WideInteger{std::llround(std::ldexp(points[i][axis] - bounds.min[axis], 41 - exponent))};
    }
    return on_grid;
  }
}

template <class Number> Vec<Number> normal_of(const Triangle& triangle, const std::vector<Vec<Number>>& points) {
  return cross(points[triangle[1]] - points[triangle[0]], points[triangle[2]] - points[triangle[0]]);
}

/// Four points that lie far apart, with the last behind the triangle of the others. None if all lie
/// within `flatness` times their extent of one plane.
template <class Real>
std::optional<std::array<Index, 4>> wide_tetrahedron(const std::vector<Vec<Real>>& points, double flatness) {
  if (points.size() < 4) return std::nullopt;
  const auto farthest = [&](auto measure) {
    const auto less = [&](const Vec<Real>& p, const Vec<Real>& q) { return measure(p) < measure(q); };
    return static_cast<Index>(std::max_element(points.begin(), points.end(), less) - points.begin());
  };
  const Index a = farthest([&](const Vec<Real>& p) { return rough_length(p - points[0]); });
  const Index b = farthest([&](const Vec<Real>& p) { return rough_length(p - points[a]); });
  const Vec<Real> span = points[b] - points[a];
  const Index c = farthest([&](const Vec<Real>& p) { return rough_length(cross(span, p - points[a])); });
  const Vec<Real> normal = normal_of({a, b, c}, points);
  const auto volume = [&](const Vec<Real>& p) { return to_double(dot(normal, p - points[a])); };
  const Index d = farthest([&](const Vec<Real>& p) { return std::abs(volume(p)); });
  const double least = flatness * rough_length(span);
  if (!(rough_length(normal) > least * rough_length(span) &&
        std::abs(volume(points[d])) > least * rough_length(normal)))
    return std::nullopt;
  return volume(points[d]) < 0 ? std::array{a, b, c, d} : std::array{b, a, c, d};
}

template <class Number>
std::vector<Triangle> hull_triangles(const std::vector<Vec<Number>>& points, const std::array<Index, 4>& start) {
  struct Facet {
    Triangle corners;
    Vec<Number> normal;
  };
  std::vector<Facet> facets;
  const auto add = [&](const Triangle& triangle) { facets.push_back({triangle, normal_of(triangle, points)}); };
  add({start[0], start[1], start[2]});
  for (std::size_t k = 0; k < 3; ++k) add({start[(k + 1) % 3], start[k], start[3]});
  for (Index point = 0; point < points.size(); ++point) {
    // The facets that see the point give way to a cone from their rim.
    std::set<std::pair<Index, Index>> rim;
    std::erase_if(facets, [&](const Facet& facet) {
      if (!(dot(facet.normal, points[point] - points[facet.corners[0]]) > Number(0))) return false;
      for (std::size_t k = 0; k < 3; ++k) {
        const Index from = facet.corners[k];
        const Index to = facet.corners[(k + 1) % 3];
        if (rim.erase({to, from}) == 0) rim.emplace(from, to);
      }
      return true;
    });
    for (const auto& [from, to] : rim) add({from, to, point});
  }
  std::vector<Triangle> triangles(facets.size());
  std::transform(facets.begin(), facets.end(), triangles.begin(), [](const Facet& facet) { return facet.corners; });
  return triangles;
}

} // namespace carom::detail
