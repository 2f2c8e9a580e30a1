// A triangle mesh as collisions see it: flat convex facets in a tree. Triangles that lie in one plane are merged where
// they make up a convex polygon, so a floor costs the same however finely it was cut.
#pragma once

#include "carom/triangle_mesh.hpp"
#include "collision/broad_phase/bounds.hpp"
#include "collision/shapes/wing.hpp"

#include <functional>
#include <queue>

namespace carom::detail {

class Facets {
public:
  /// All its facets are in a box, and between two planes. The planes keep it tight on a slope.
  struct Node {
    Bounds bounds;
    Vector normal;
    double low = 0;
    double high = 0;
    /// The first child follows it. A leaf has a facet instead.
    Index second_child = no_index;
    Index facet = no_index;
  };

  /// The triangles' indices are in range.
  Facets(std::vector<Vector> all_vertices, std::vector<TriangleMesh::Triangle> all_triangles);

  /// As they were given.
  std::vector<Vector> vertices;
  std::vector<TriangleMesh::Triangle> triangles;

  Index count() const { return static_cast<Index>(normals_.size()); }
  const Bounds& bounds() const { return nodes_.front().bounds; }
  /// Anticlockwise about its normal.
  std::span<const Vector> corners(Index facet) const {
    return std::span(corners_).subspan(first_corners_[facet], first_corners_[facet + 1] - first_corners_[facet]);
  }
  const Vector& normal(Index facet) const { return normals_[facet]; }
  std::vector<Wing> wings(Index facet) const;
  const Node& leaf(Index facet) const { return nodes_[leaves_[facet]]; }

  /// A bound on how far a node's facets reach along a direction.
  double reach(const Node& node, const Vector& direction) const;
  /// About its nearest point to this one.
  static Vector near_point(const Node& node, const Vector& to);

  /// Calls `visit(facet, key)` by rising key, until that returns false. `key_of(node, its parent's key)` is a bound on
  /// the keys of the node's facets, and infinite for those to leave out.
  template <class Key, class Visit> void best_first(Key key_of, Visit visit) const {
    using Entry = std::pair<double, Index>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto offer = [&](Index node, double least) {
      if (const double key = key_of(nodes_[node], least); key < infinity) open.emplace(key, node);
    };
    for (offer(0, 0); !open.empty();) {
      const auto [key, index] = open.top();
      open.pop();
      if (nodes_[index].facet == no_index) {
        offer(index + 1, key);
        offer(nodes_[index].second_child, key);
      } else if (!visit(nodes_[index].facet, key)) {
        return;
      }
    }
  }

private:
  void add_facet(const std::vector<Index>& polygon, const Vector& normal);
  void list_triangles_by_vertex(const std::vector<TriangleMesh::Triangle>& welded);
  void build(std::span<Index> facets, const std::vector<Vector>& middles);
  /// Those that the mesh has all along the line between two vertices.
  std::vector<Vector> wings_along(Index from, Index to, const Vector& inward) const;
  std::span<const std::array<Index, 2>> fan(Index vertex) const {
    return std::span(fans_).subspan(first_fans_[vertex], first_fans_[vertex + 1] - first_fans_[vertex]);
  }

  std::vector<Vector> corners_;
  /// For each of those.
  std::vector<Index> corner_vertices_;
  std::vector<Index> first_corners_{0};
  std::vector<Vector> normals_;
  /// By vertex, the other two of each triangle there. Of vertices in one place, only the first has any.
  std::vector<std::array<Index, 2>> fans_;
  std::vector<Index> first_fans_;
  std::vector<Node> nodes_;
  std::vector<Index> leaves_;
};

} // namespace carom::detail
