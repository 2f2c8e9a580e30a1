#include "io/svg/drawn_forms.hpp"

#include "numeric/tolerances.hpp"

#include <map>
#include <set>

namespace carom::detail {

namespace {

constexpr int drawn_rim_corners = 32;
constexpr std::size_t most_drawn_facets = 3000;

std::vector<Stroke> clustered(const Facets& facets, double cell) {
  std::map<std::array<double, 3>, Index> places;
  std::vector<std::pair<Vector, double>> sums;
  std::set<TriangleMesh::Triangle> triangles;
  for (TriangleMesh::Triangle triangle : facets.triangles) {
    for (Index& corner : triangle) {
      const Vector& vertex = facets.vertices[corner];
      const Vector place = (vertex - facets.bounds().min) / cell;
      corner = places.try_emplace({std::round(place.x), std::round(place.y), std::round(place.z)}, places.size())
                   .first->second;
      sums.resize(places.size());
      sums[corner] = {sums[corner].first + vertex, sums[corner].second + 1};
    }
    std::sort(triangle.begin(), triangle.end());
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2]) triangles.insert(triangle);
  }
  std::vector<Stroke> polygons;
  for (const TriangleMesh::Triangle& triangle : triangles) {
    Stroke& polygon = polygons.emplace_back();
    for (const Index corner : triangle) polygon.push_back(sums[corner].first / sums[corner].second);
  }
  return polygons;
}

} // namespace

Stroke drawn_rim(const Piece<double>& cylinder, std::size_t cap) {
  Stroke rim;
  for (int corner = 0; corner < drawn_rim_corners; ++corner) {
    const auto [sine, cosine] = sine_cosine(2 * pi * corner / drawn_rim_corners);
    const Vector radial = cylinder.normals[2] * cosine + cross(cylinder.normals[1], cylinder.normals[2]) * sine;
    rim.push_back(cylinder.vertices[cap] + radial * cylinder.rim);
  }
  return rim;
}

std::vector<Stroke> drawn_facets(const Facets& facets) {
  std::vector<Stroke> polygons;
  if (facets.count() <= most_drawn_facets) {
    for (Index facet = 0; facet < facets.count(); ++facet)
      polygons.emplace_back(facets.corners(facet).begin(), facets.corners(facet).end());
    return polygons;
  }
  for (int cells = 36;; cells = cells * 2 / 3) {
    polygons = clustered(facets, largest_component(facets.bounds().extent()) / cells);
    if (polygons.size() <= most_drawn_facets) return polygons;
  }
}

std::vector<Stroke> belt_marks(const Body& body, int dimension, const Vector& up, double plane_size) {
  std::vector<Piece<double>> pieces;
  if (!is_zero(body.surface_velocity)) add_pieces(body.shape, Pose<double>{}, dimension, 0, pieces);
  if (pieces.empty()) return {};
  const bool is_plane = pieces[0].core == Core::plane;
  const Vector top = is_plane ? unit(body.shape.normal) : pose_of(body).turned_back(up);
  const Vector along = unit(body.surface_velocity);
  const Vector aside = dimension == 2 ? left_of(along) : cross(top, along);
  if (length(aside) < tolerance::overlap) return {};
  const Vector across = unit(aside);
  const auto reach = [&](const Vector& way) {
    double farthest = -infinity;
    for (const Piece<double>& piece : pieces) farthest = std::max(farthest, piece.core_reach(way) + piece.radius);
    return farthest;
  };
  const auto width = [&](const Vector& way) { return is_plane ? plane_size : reach(way) + reach(-way); };
  const double size = std::max(std::min(width(across) / 4, width(along) / 24), width(along) / 100);
  Vector middle = (along * (reach(along) - reach(-along)) + across * (reach(across) - reach(-across))) / 2.0;
  if (dimension == 3) middle += cross(along, across) * reach(cross(along, across));
  if (dimension == 2 && is_plane) middle -= top * (2 * size);
  std::vector<Stroke> marks;
  for (const double place : {-0.25, 0.0, 0.25}) {
    const Vector tip = middle + along * (place * width(along) + size / 2);
    marks.push_back({tip - (along + across) * size, tip, tip - (along - across) * size});
  }
  return marks;
}

} // namespace carom::detail
