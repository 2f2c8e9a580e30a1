// A surface of triangles, for a fixed body in 3D.
#pragma once

#include "carom/vector.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace carom {

namespace detail {
class Facets;
} // namespace detail

/// It may be concave or open, and both of its sides are solid. It never changes, so copies share its memory.
class TriangleMesh {
public:
  /// Indices of vertices, in either order.
  using Triangle = std::array<std::uint32_t, 3>;

  TriangleMesh() = default;
  /// Throws InputError if a vertex is missing or not finite, or if no triangle has an area.
  TriangleMesh(std::vector<Vector> vertices, std::vector<Triangle> triangles);

  const std::vector<Vector>& vertices() const;
  const std::vector<Triangle>& triangles() const;
  /// Null if it is empty.
  const std::shared_ptr<const detail::Facets>& facets() const { return facets_; }

private:
  std::shared_ptr<const detail::Facets> facets_;
};

/// Reads an OBJ or STL file, and multiplies its coordinates by `scale`. Throws InputError with the cause.
TriangleMesh read_mesh(const std::filesystem::path& file, double scale = 1);

} // namespace carom
