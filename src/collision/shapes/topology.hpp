// How the corners, edges and faces of a convex core in 3D are joined. It holds no coordinates, so
// pieces share it wherever they are.
#pragma once

#include "numeric/limits.hpp"
#include "numeric/real.hpp"

#include <memory>

namespace carom::detail {

struct Topology {
  /// One way along an edge. Each even index is followed by the way back.
  struct Edge {
    Index from = 0;
    Index to = 0;
    /// On its left, seen from outside. A segment has none.
    Index face = no_index;
  };

  /// The corners of each face, anticlockwise seen from outside.
  std::vector<std::vector<Index>> faces;
  std::vector<Edge> edges;
  /// The edges round each face, each from the corner at the same place in `faces`.
  std::vector<std::vector<Index>> sides;
  /// The edges that leave each corner.
  std::vector<std::vector<Index>> spokes;

  static Index way_back(Index edge) { return edge ^ 1U; }
  Index edge_count() const { return static_cast<Index>(edges.size()); }
  Index face_count() const { return static_cast<Index>(faces.size()); }

  /// The faces must close up into one surface.
  static std::shared_ptr<const Topology> of(std::vector<std::vector<Index>> faces, std::size_t corner_count);
  /// Bit k of a corner's index is its side of axis k. The faces are -x, x, -y, y, -z and z.
  static const std::shared_ptr<const Topology>& box();
  static const std::shared_ptr<const Topology>& segment();
  /// Of a polygon in space, with a face on either side. Edge 2k runs from corner k to the next.
  static std::shared_ptr<const Topology> flat(std::size_t corner_count);
  static const Topology& point();
};

/// The most corners that a topology may have.
inline constexpr std::size_t most_corners = limit::hull_vertices;

} // namespace carom::detail
