#include "collision/shapes/flat_regions.hpp"

#include "collision/broad_phase/bounds.hpp"
#include "collision/shapes/topology.hpp"
#include "numeric/interruption.hpp"
#include "numeric/limits.hpp"
#include "numeric/sort_uniquely.hpp"
#include "numeric/sum.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

namespace carom::detail {

namespace {

using Corners = TriangleMesh::Triangle;

/// Of the coordinates: a vertex this near to a plane or a line lies in it.
constexpr double flat_round_off = 32 * epsilon;
/// Of a polygon's area: triangles that cover all but this share are the polygon.
constexpr double uncovered_share = 1e-11;

Vector twice_area(const std::vector<Vector>& vertices, const Corners& triangle) {
  return cross(vertices[triangle[1]] - vertices[triangle[0]], vertices[triangle[2]] - vertices[triangle[0]]);
}

Bounds bounds_of_triangle(const std::vector<Vector>& vertices, const Corners& triangle) {
  Bounds bounds;
  for (const Index corner : triangle) bounds.include(vertices[corner]);
  return bounds;
}

class RegionMerger {
public:
  using Take = std::function<void(const std::vector<Index>&, const Vector&)>;

  RegionMerger(const std::vector<Vector>& vertices, const std::vector<Corners>& triangles, const Take& take)
      : vertices_(vertices), triangles_(triangles), take_(take), taken_(triangles.size(), false) {
    sides_.reserve(3 * triangles.size());
    for (Index index = 0; index < triangles.size(); ++index) {
      for (std::size_t k = 0; k < 3; ++k) sides_.emplace_back(side_of(index, k), index);
    }
    std::sort(sides_.begin(), sides_.end());
  }

  void merge() {
    for (Index seed = 0; seed < triangles_.size(); ++seed) {
      if (taken_[seed]) continue;
      Interruptible::poll();
      grow(seed);
      cut_into_convex(region_);
    }
  }

private:
  std::uint64_t side_of(Index triangle, std::size_t k) const {
    const auto [low, high] = std::minmax(triangles_[triangle].at(k), triangles_[triangle].at((k + 1) % 3));
    return std::uint64_t{low} << 32U | high;
  }

  /// The plane is that of the region so far, which is surer the wider it gets.
  void grow(Index seed) {
    region_ = {seed};
    taken_[seed] = true;
    Vector area = twice_area(vertices_, triangles_[seed]);
    const Vector& base = vertices_[triangles_[seed][0]];
    for (std::size_t next = 0; next < region_.size(); ++next) {
      const Vector normal = unit(area);
      const auto in_plane = [&](Index corner) {
        const double coordinates = largest_component(base) + largest_component(vertices_[corner]);
        return std::abs(dot(vertices_[corner] - base, normal)) <= flat_round_off * coordinates;
      };
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint64_t side = side_of(region_[next], k);
        auto other = std::lower_bound(sides_.begin(), sides_.end(), std::pair(side, Index{0}));
        for (; other != sides_.end() && other->first == side; ++other) {
          const Corners& triangle = triangles_[other->second];
          if (taken_[other->second] || !std::all_of(triangle.begin(), triangle.end(), in_plane)) continue;
          taken_[other->second] = true;
          region_.push_back(other->second);
          const Vector own = twice_area(vertices_, triangle);
          area += dot(own, normal) < 0 ? -own : own;
        }
      }
    }
    normal_ = unit(area);
  }

  /// By Andrew's monotone chain, with no vertex in the middle of a side.
  std::vector<Index> hull_of(std::span<const Index> part) const {
    std::vector<Index> points;
    for (const Index triangle : part)
      points.insert(points.end(), triangles_[triangle].begin(), triangles_[triangle].end());
    sort_uniquely(points);
    // Along a side of the mesh, round-off would decide the order.
    const auto [first, second] = perpendiculars(normal_);
    const Vector way = unit(first) + unit(second) / pi;
    std::stable_sort(points.begin(), points.end(),
                     [&](Index p, Index q) { return dot(vertices_[p], way) < dot(vertices_[q], way); });
    const auto turns_left = [&](Index a, Index b, Index c) {
      const Vector span = vertices_[c] - vertices_[a];
      const double coordinates = largest_component(vertices_[a]) + largest_component(vertices_[c]);
      return dot(cross(vertices_[b] - vertices_[a], span), normal_) > flat_round_off * coordinates * length(span);
    };
    std::vector<Index> hull;
    for (int pass = 0; pass < 2; ++pass, std::reverse(points.begin(), points.end())) {
      const std::size_t start = hull.size();
      for (const Index point : points) {
        while (hull.size() >= start + 2 && !turns_left(hull[hull.size() - 2], hull.back(), point)) hull.pop_back();
        hull.push_back(point);
      }
      hull.pop_back();
    }
    return hull;
  }

  bool fills(std::span<const Index> part, const std::vector<Index>& hull) const {
    Sum<double> left;
    for (std::size_t i = 2; i < hull.size(); ++i)
      left.add(length(twice_area(vertices_, {hull[0], hull[i - 1], hull[i]})));
    const double whole = left.value();
    for (const Index triangle : part) left.add(-length(twice_area(vertices_, triangles_[triangle])));
    return hull.size() <= most_corners && std::abs(left.value()) <= uncovered_share * whole;
  }

  /// What is not convex is halved at a vertex, which on a grid is a straight cut.
  void cut_into_convex(std::span<Index> part) {
    if (part.size() == 1) {
      const Corners& triangle = triangles_[part[0]];
      take_({triangle.begin(), triangle.end()}, unit(twice_area(vertices_, triangle)));
      return;
    }
    if (const std::vector<Index> hull = hull_of(part); fills(part, hull)) {
      take_(hull, normal_);
      return;
    }
    Bounds bounds;
    for (const Index triangle : part) bounds.include(bounds_of_triangle(vertices_, triangles_[triangle]));
    int axis = 0;
    for (const int other : {1, 2}) axis = bounds.extent()[other] > bounds.extent()[axis] ? other : axis;
    const auto start_of = [&](Index triangle) { return bounds_of_triangle(vertices_, triangles_[triangle]).min[axis]; };
    std::stable_sort(part.begin(), part.end(), [&](Index p, Index q) { return start_of(p) < start_of(q); });
    std::size_t half = part.size() / 2;
    while (half > part.size() / 4 + 1 && start_of(part[half - 1]) == start_of(part[half])) --half;
    cut_into_convex(part.first(half));
    cut_into_convex(part.subspan(half));
  }

  const std::vector<Vector>& vertices_;
  const std::vector<Corners>& triangles_;
  const Take& take_;
  /// Each side of each triangle, in order.
  std::vector<std::pair<std::uint64_t, Index>> sides_;
  std::vector<bool> taken_;
  std::vector<Index> region_;
  Vector normal_;
};

} // namespace

std::vector<Corners> welded_triangles(const std::vector<Vector>& vertices, std::vector<Corners> triangles) {
  std::vector<Index> order(vertices.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index p, Index q) {
    return std::tie(vertices[p].x, vertices[p].y, vertices[p].z) <
           std::tie(vertices[q].x, vertices[q].y, vertices[q].z);
  });
  std::vector<Index> firsts(vertices.size());
  for (std::size_t k = 0; k < order.size(); ++k)
    firsts[order[k]] = k > 0 && vertices[order[k]] == vertices[order[k - 1]] ? firsts[order[k - 1]] : order[k];
  for (Corners& triangle : triangles) {
    for (Index& corner : triangle) corner = firsts[corner];
    std::sort(triangle.begin(), triangle.end());
  }
  sort_uniquely(triangles);
  std::erase_if(triangles, [&](const Corners& triangle) {
    const Bounds bounds = bounds_of_triangle(vertices, triangle);
    const double width = length(bounds.extent());
    return width < limit::smallest_size ||
           length(twice_area(vertices, triangle)) <= flat_round_off * bounds.farthest_coordinate() * width;
  });
  return triangles;
}

void merge_flat_regions(const std::vector<Vector>& vertices, const std::vector<Corners>& triangles,
                        const std::function<void(const std::vector<Index>&, const Vector&)>& take) {
  RegionMerger(vertices, triangles, take).merge();
}

} // namespace carom::detail
