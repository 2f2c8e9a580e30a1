#include "collision/shapes/topology.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace carom::detail {

std::shared_ptr<const Topology> Topology::of(std::vector<std::vector<Index>> faces, std::size_t corner_count) {
  auto topology = std::make_shared<Topology>();
  topology->faces = std::move(faces);
  topology->sides.resize(topology->faces.size());
  topology->spokes.resize(corner_count);
  const auto edge_between = [&](Index from, Index to) {
    std::vector<Index>& spokes = topology->spokes[from];
    const auto known = std::find_if(spokes.begin(), spokes.end(), [&](Index e) { return topology->edges[e].to == to; });
    if (known != spokes.end()) return *known;
    const Index edge = topology->edge_count();
    topology->edges.insert(topology->edges.end(), {{from, to}, {to, from}});
    spokes.push_back(edge);
    topology->spokes[to].push_back(way_back(edge));
    return edge;
  };
  for (Index face = 0; face < topology->face_count(); ++face) {
    const std::vector<Index>& corners = topology->faces[face];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Index edge = edge_between(corners[i], corners[(i + 1) % corners.size()]);
      topology->edges[edge].face = face;
      topology->sides[face].push_back(edge);
    }
  }
  return topology;
}

const std::shared_ptr<const Topology>& Topology::box() {
  static const auto topology =
      of({{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}, 8);
  return topology;
}

const std::shared_ptr<const Topology>& Topology::segment() {
  static const auto topology = std::make_shared<const Topology>(Topology{{}, {{0, 1}, {1, 0}}, {}, {{0}, {1}}});
  return topology;
}

std::shared_ptr<const Topology> Topology::flat(std::size_t corner_count) {
  const auto make = [](std::size_t count) {
    std::vector<Index> front(count);
    std::iota(front.begin(), front.end(), 0);
    return of({front, {front.rbegin(), front.rend()}}, count);
  };
  static const std::array usual{make(3), make(4)};
  return corner_count <= 4 ? usual.at(corner_count - 3) : make(corner_count);
}

const Topology& Topology::point() {
  static const Topology topology{{}, {}, {}, std::vector<std::vector<Index>>(1)};
  return topology;
}

} // namespace carom::detail
