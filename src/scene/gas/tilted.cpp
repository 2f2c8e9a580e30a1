#include "scene/gas/tilted.hpp"

#include "numeric/vector_math.hpp"

#include <numeric>

namespace carom::detail {
namespace {

using CrystalSteps = TiltedCrystal::Steps;

constexpr int tilts_tried = 100'000;

/// The crystal's primitive vectors are `rows[k][axis] / site_count` of the box's side.
struct PrimitiveVectors {
  explicit PrimitiveVectors(const std::array<CrystalSteps, 3>& edges) {
    for (int axis = 0; axis < 3; ++axis) {
      const CrystalSteps& a = edges[(axis + 1) % 3];
      const CrystalSteps& b = edges[(axis + 2) % 3];
      for (int k = 0; k < 3; ++k) rows[k][axis] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
    for (int k = 0; k < 3; ++k) site_count += edges[0][k] * rows[k][0];
  }

  CrystalSteps site(std::int64_t i, std::int64_t j, std::int64_t k) const {
    CrystalSteps sum{};
    for (int axis = 0; axis < 3; ++axis) sum[axis] = i * rows[0][axis] + j * rows[1][axis] + k * rows[2][axis];
    return sum;
  }

  /// The least distance in a box of side 1 among the sites within `reach` steps, or any that is below `enough`.
  double spacing(int dimension, int reach, double enough) const {
    const auto sites = static_cast<double>(site_count);
    const int depth = dimension == 2 ? 0 : reach;
    double least = infinity;
    for (int i = 0; i <= reach && least >= square(enough * sites); ++i) {
      for (int j = -reach; j <= reach; ++j) {
        for (int k = -depth; k <= depth; ++k) {
          const auto [x, y, z] = site(i, j, k);
          if (i != 0 || j != 0 || k != 0) least = std::min(least, static_cast<double>(x * x + y * y + z * z));
        }
      }
    }
    return std::sqrt(least) / sites;
  }

  std::array<CrystalSteps, 3> rows{};
  std::int64_t site_count = 0;
};

/// The edges of a randomly turned box, `side` spacings long, each moved to a site near its end.
std::array<CrystalSteps, 3> random_edges(int dimension, double side, Random& random) {
  const auto direction = [&] {
    return Vector{random.uniform(-1, 1), random.uniform(-1, 1), dimension == 2 ? 0 : random.uniform(-1, 1)};
  };
  const Vector x = unit(direction());
  const Vector y = dimension == 2 ? left_of(x) : unit(cross(x, direction()));
  const auto steps_to = [&](const Vector& edge) -> CrystalSteps {
    const Vector end = edge * side;
    if (dimension == 2) {
      const double rows = end.y / std::sqrt(0.75);
      return {std::llround(end.x - rows / 2), std::llround(rows), 0};
    }
    const Vector half = end * std::sqrt(0.5);
    return {std::llround(half.y + half.z - half.x), std::llround(half.z + half.x - half.y),
            std::llround(half.x + half.y - half.z)};
  };
  return {steps_to(x), steps_to(y), dimension == 2 ? CrystalSteps{0, 0, 1} : steps_to(cross(x, y))};
}

} // namespace

TiltedCrystal roomiest_tilted_crystal(const GasContents& contents) {
  const auto count = static_cast<double>(contents.gas.count);
  const int dimension = contents.dimension;
  const double side = dimension == 2 ? std::sqrt(count * std::sqrt(0.75)) : cube_root(count * std::sqrt(0.5));
  // The shortest vector of a barely strained crystal is one step long. Tiny boxes strain it much.
  const int reach = side < 4 ? 4 : 1;
  const int tilts = static_cast<int>(std::min<double>(tilts_tried, 100 * count));
  Random random(0);
  TiltedCrystal best;
  double best_spacing = 0;
  for (int tilt = 0; tilt < tilts; ++tilt) {
    const std::array<CrystalSteps, 3> edges = random_edges(dimension, side + random.uniform(-0.25, 0.5), random);
    const PrimitiveVectors vectors(edges);
    if (static_cast<double>(vectors.site_count) < count) continue;
    const double spacing = vectors.spacing(dimension, reach, best_spacing);
    if (spacing <= best_spacing) continue;
    best.edges = edges;
    best_spacing = spacing;
  }
  best.room = best_spacing * contents.side() / (2 * contents.largest_radius);
  return best;
}

std::vector<Vector> occupy(const TiltedCrystal& crystal, const GasContents& contents, Random& random) {
  const PrimitiveVectors vectors(crystal.edges);
  const std::int64_t sites = vectors.site_count;
  // A block of steps with the diagonal of the edges' Hermite normal form holds each site just once.
  const std::int64_t layers = std::gcd(std::gcd(crystal.edges[0][2], crystal.edges[1][2]), crystal.edges[2][2]);
  const std::int64_t all_rows = std::gcd(std::gcd(vectors.rows[0][0], vectors.rows[0][1]), vectors.rows[0][2]);
  const double unit_length = contents.side() / static_cast<double>(sites);
  std::vector<Vector> positions;
  positions.reserve(contents.gas.count);
  auto sites_left = static_cast<std::size_t>(sites);
  for (std::int64_t row = 0; row < all_rows; ++row) {
    for (std::int64_t i = 0; i < sites / all_rows; ++i) {
      if (random.below(sites_left--) >= contents.gas.count - positions.size()) continue;
      const CrystalSteps site = vectors.site(i, row / layers, row % layers);
      Vector& position = positions.emplace_back();
      for (int axis = 0; axis < contents.dimension; ++axis)
        position[axis] = (static_cast<double>((site[axis] % sites + sites) % sites) + 0.5) * unit_length;
    }
  }
  return positions;
}

} // namespace carom::detail
