#include "collision/shapes/mesh.hpp"

#include <algorithm>

namespace carom::detail {

std::shared_ptr<const Mesh> Mesh::of(std::vector<std::vector<Index>> faces, std::size_t corner_count) {
  auto mesh = std::make_shared<Mesh>();
  mesh->faces = std::move(faces);
  mesh->sides.resize(mesh->faces.size());
  mesh->spokes.resize(corner_count);
  const auto edge_between = [&](Index from, Index to) {
    std::vector<Index>& spokes = mesh->spokes[from];
    const auto known = std::find_if(spokes.begin(), spokes.end(), [&](Index e) { return mesh->edges[e].to == to; });
    if (known != spokes.end()) return *known;
    const Index edge = mesh->edge_count();
    mesh->edges.insert(mesh->edges.end(), {{from, to}, {to, from}});
    spokes.push_back(edge);
    mesh->spokes[to].push_back(way_back(edge));
    return edge;
  };
  for (Index face = 0; face < mesh->face_count(); ++face) {
    const std::vector<Index>& corners = mesh->faces[face];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Index edge = edge_between(corners[i], corners[(i + 1) % corners.size()]);
      mesh->edges[edge].face = face;
      mesh->sides[face].push_back(edge);
    }
  }
  return mesh;
}

const std::shared_ptr<const Mesh>& Mesh::box() {
  static const auto mesh = of({{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}, 8);
  return mesh;
}

const std::shared_ptr<const Mesh>& Mesh::segment() {
  static const auto mesh = std::make_shared<const Mesh>(Mesh{{}, {{0, 1}, {1, 0}}, {}, {{0}, {1}}});
  return mesh;
}

const Mesh& Mesh::point() {
  static const Mesh mesh{{}, {}, {}, std::vector<std::vector<Index>>(1)};
  return mesh;
}

} // namespace carom::detail
