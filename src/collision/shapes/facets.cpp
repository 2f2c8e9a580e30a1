#include "collision/shapes/facets.hpp"

#include "collision/shapes/flat_regions.hpp"
#include "collision/shapes/polytope.hpp"
#include "numeric/limits.hpp"
#include "numeric/sort_uniquely.hpp"
#include "numeric/tolerances.hpp"
#include "text/words.hpp"

#include <numeric>

namespace carom {

TriangleMesh::TriangleMesh(std::vector<Vector> vertices, std::vector<Triangle> triangles) {
  using namespace detail;
  if (triangles.size() > limit::triangles)
    refuse("its {} triangles are past the limit of {}. Simplify the mesh.", triangles.size(), limit::triangles);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (!is_finite(vertices[i]) || largest_component(vertices[i]) > limit::largest_number)
      refuse("vertex {} of the mesh must be finite and within 1e50.", i);
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (const std::uint32_t last = *std::max_element(triangles[i].begin(), triangles[i].end()); last >= vertices.size())
      refuse("triangle {} names vertex {}, but the mesh has only {}, counted from 0.", i, last, vertices.size());
  }
  facets_ = std::make_shared<const Facets>(std::move(vertices), std::move(triangles));
}

const std::vector<Vector>& TriangleMesh::vertices() const {
  static const std::vector<Vector> none;
  return facets_ ? facets_->vertices : none;
}

const std::vector<TriangleMesh::Triangle>& TriangleMesh::triangles() const {
  static const std::vector<Triangle> none;
  return facets_ ? facets_->triangles : none;
}

namespace detail {

Facets::Facets(std::vector<Vector> all_vertices, std::vector<TriangleMesh::Triangle> all_triangles)
    : vertices(std::move(all_vertices)), triangles(std::move(all_triangles)) {
  const std::vector<TriangleMesh::Triangle> welded = welded_triangles(vertices, triangles);
  if (welded.empty()) refuse("the mesh has no triangle with an area. Give it three vertices that are not in a line.");
  list_triangles_by_vertex(welded);
  merge_flat_regions(vertices, welded,
                     [this](const std::vector<Index>& polygon, const Vector& normal) { add_facet(polygon, normal); });
  std::vector<Index> order(count());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Vector> middles(count());
  for (const Index facet : order) {
    for (const Vector& corner : corners(facet)) middles[facet] += corner / static_cast<double>(corners(facet).size());
  }
  nodes_.reserve(2 * order.size());
  leaves_.resize(count());
  build(order, middles);
}

void Facets::add_facet(const std::vector<Index>& polygon, const Vector& normal) {
  for (const Index vertex : polygon) corners_.push_back(vertices[vertex]);
  corner_vertices_.insert(corner_vertices_.end(), polygon.begin(), polygon.end());
  first_corners_.push_back(static_cast<Index>(corners_.size()));
  normals_.push_back(normal);
}

void Facets::list_triangles_by_vertex(const std::vector<TriangleMesh::Triangle>& welded) {
  first_fans_.assign(vertices.size() + 2, 0);
  for (const TriangleMesh::Triangle& triangle : welded) {
    for (const Index vertex : triangle) ++first_fans_[vertex + 2];
  }
  std::partial_sum(first_fans_.begin(), first_fans_.end(), first_fans_.begin());
  fans_.resize(first_fans_.back());
  for (const TriangleMesh::Triangle& triangle : welded) {
    for (std::size_t k = 0; k < 3; ++k)
      fans_[first_fans_[triangle.at(k) + 1]++] = {triangle.at((k + 1) % 3), triangle.at((k + 2) % 3)};
  }
}

void Facets::build(std::span<Index> facets, const std::vector<Vector>& middles) {
  Node node{.bounds = {}, .normal = normal(facets[0]), .low = infinity, .high = -infinity};
  Vector sum;
  Bounds spread;
  for (const Index facet : facets) {
    sum += dot(normal(facet), node.normal) < 0 ? -normal(facet) : normal(facet);
    spread.include(middles[facet]);
  }
  node.normal = unit(sum);
  for (const Index facet : facets) {
    for (const Vector& corner : corners(facet)) {
      node.bounds.include(corner);
      node.low = std::min(node.low, dot(corner, node.normal));
      node.high = std::max(node.high, dot(corner, node.normal));
    }
  }
  const auto index = static_cast<Index>(nodes_.size());
  nodes_.push_back(node);
  if (facets.size() == 1) {
    nodes_.back().facet = facets[0];
    leaves_[facets[0]] = index;
    return;
  }
  int axis = 0;
  for (const int other : {1, 2}) axis = spread.extent()[other] > spread.extent()[axis] ? other : axis;
  // A whole sort, since the order within each half must not depend on the standard library.
  std::sort(facets.begin(), facets.end(),
            [&](Index p, Index q) { return std::pair(middles[p][axis], p) < std::pair(middles[q][axis], q); });
  build(facets.first(facets.size() / 2), middles);
  nodes_[index].second_child = static_cast<Index>(nodes_.size());
  build(facets.subspan(facets.size() / 2), middles);
}

std::vector<Vector> Facets::wings_along(Index from, Index to, const Vector& inward) const {
  const Vector along = unit(vertices[to] - vertices[from]);
  const auto is_same = [](const Vector& p, const Vector& q) { return length(p - q) <= tolerance::same_direction; };
  std::vector<Vector> shared;
  for (Index at = from; at != to;) {
    std::vector<Vector> here;
    Index next = no_index;
    for (const std::array<Index, 2>& others : fan(at)) {
      for (const auto& [ahead, aside] : {others, std::array{others[1], others[0]}}) {
        if (!is_same(unit(vertices[ahead] - vertices[at]), along)) continue;
        next = ahead;
        const Vector wing = unit(part_across(vertices[aside] - vertices[at], along));
        if (!is_same(wing, inward)) here.push_back(wing);
      }
    }
    if (next == no_index) return {};
    if (at == from) shared = here;
    std::erase_if(shared, [&](const Vector& wing) {
      return std::none_of(here.begin(), here.end(), [&](const Vector& own) { return is_same(own, wing); });
    });
    at = next;
  }
  return shared;
}

std::vector<Wing> Facets::wings(Index facet) const {
  const auto size = static_cast<Index>(corners(facet).size());
  std::vector<Wing> found;
  for (Index k = 0; k < size; ++k) {
    const Index from = corner_vertices_[first_corners_[facet] + k];
    const Index to = corner_vertices_[first_corners_[facet] + (k + 1) % size];
    for (const Vector& wing : wings_along(from, to, unit(cross(normal(facet), vertices[to] - vertices[from]))))
      found.push_back({k, wing});
    std::vector<Index> spokes;
    for (const std::array<Index, 2>& others : fan(from)) spokes.insert(spokes.end(), others.begin(), others.end());
    sort_uniquely(spokes);
    for (const Index spoke : spokes) found.push_back({size + k, unit(vertices[spoke] - vertices[from])});
  }
  return found;
}

double Facets::reach(const Node& node, const Vector& direction) const {
  if (node.facet != no_index) {
    double farthest = -infinity;
    for (const Vector& corner : corners(node.facet)) farthest = std::max(farthest, dot(corner, direction));
    return farthest;
  }
  const auto of_box = [&](const Vector& way) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += way[axis] * (way[axis] > 0 ? node.bounds.max : node.bounds.min)[axis];
    return sum;
  };
  const double along = dot(direction, node.normal);
  return std::min(of_box(direction),
                  along * (along > 0 ? node.high : node.low) + of_box(direction - node.normal * along));
}

Vector Facets::near_point(const Node& node, const Vector& to) {
  const auto between_planes = [&](const Vector& point) {
    const double height = dot(point, node.normal);
    return point + node.normal * (std::clamp(height, node.low, node.high) - height);
  };
  Vector point = between_planes(to);
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = std::clamp(point[axis], node.bounds.min[axis], node.bounds.max[axis]);
  return between_planes(point);
}

} // namespace detail

} // namespace carom
