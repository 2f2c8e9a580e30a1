#include "scene/gas/lattice.hpp"

#include "numeric/vector_math.hpp"

namespace carom::detail {
namespace {

double step_length(std::size_t steps, bool periodic) {
  if (periodic) return 1 / static_cast<double>(steps);
  return steps == 1 ? 2 : 1 / static_cast<double>(steps - 1);
}

/// The least distance between sites, in a box of side 1.
double least_spacing(const Lattice& lattice, int dimension, bool periodic) {
  std::array<double, 3> step{infinity, infinity, infinity};
  for (int axis = 0; axis < dimension; ++axis) {
    if (periodic && lattice.kind != Lattice::Kind::plain && lattice.steps[axis] % 2 == 1) return 0;
    step[axis] = step_length(lattice.steps[axis], periodic);
  }
  std::sort(step.begin(), step.end());
  if (lattice.kind == Lattice::Kind::plain) return step[0];
  const double third = lattice.kind == Lattice::Kind::same_parity ? square(step[2]) : 0;
  return std::min(2 * step[0], std::sqrt(square(step[0]) + square(step[1]) + third));
}

/// The lattice with the fewest steps along x that give it `count` sites.
Lattice lengthened(Lattice lattice, std::size_t count, bool periodic) {
  std::size_t too_few = 0;
  std::size_t enough = 4 * count / (lattice.steps[1] * lattice.steps[2]) + 2;
  while (enough - too_few > 1) {
    lattice.steps[0] = (too_few + enough) / 2;
    (lattice.site_count() < count ? too_few : enough) = lattice.steps[0];
  }
  lattice.steps[0] = enough + (periodic && lattice.kind != Lattice::Kind::plain ? enough % 2 : 0);
  return lattice;
}

/// The side of a square or cube of `count` unit cells.
double cells_across(std::size_t count, int dimension) {
  return dimension == 2 ? std::sqrt(static_cast<double>(count)) : cube_root(static_cast<double>(count));
}

/// The box of a crystal of touching balls of diameter 1.
struct CrystalBox {
  CrystalBox(const Lattice& crystal, const GasContents& contents) : lattice(crystal) {
    const Vector step = contents.dimension == 2 ? Vector{0.5, std::sqrt(0.75)} : Vector{1, 1, 1} * std::sqrt(0.5);
    double shortest = infinity;
    for (int axis = 0; axis < contents.dimension; ++axis) {
      const auto steps = static_cast<double>(lattice.steps[axis]);
      sides[axis] = contents.gas.periodic ? steps * step[axis] : (steps - 1) * step[axis] + 1;
      volume *= sides[axis];
      shortest = std::min(shortest, sides[axis]);
    }
    aspect = largest_component(sides) / shortest;
  }

  bool is_compact() const { return aspect <= 2; }
  bool is_smaller_than(const CrystalBox& other) const { return volume < other.volume * (1 - 1e-12); }

  Lattice lattice;
  Vector sides;
  double volume = 1;
  double aspect = 1;
};

/// Calls `visit` with the crystals, one step long, of every cross-section that a compact box could have.
template <class Visit> void for_each_cross_section(const GasContents& contents, Visit visit) {
  const auto longest = static_cast<std::size_t>(2.1 * cells_across(contents.gas.count, contents.dimension)) + 4;
  const std::size_t stride = contents.gas.periodic ? 2 : 1;
  for (std::size_t b = stride; b <= longest; b += stride) {
    if (contents.dimension == 2) visit(Lattice{Lattice::Kind::even_sum, {1, b, 1}});
    for (std::size_t c = stride; contents.dimension == 3 && c <= b; c += stride)
      visit(Lattice{Lattice::Kind::even_sum, {1, b, c}});
  }
}

} // namespace

bool Lattice::has_site(std::size_t i, std::size_t j, std::size_t k) const {
  if (kind == Kind::even_sum) return (i + j + k) % 2 == 0;
  return kind == Kind::plain || (i % 2 == j % 2 && j % 2 == k % 2);
}

std::size_t Lattice::site_count() const {
  const auto [a, b, c] = steps;
  if (kind == Kind::plain) return a * b * c;
  if (kind == Kind::even_sum) return (a * b * c + 1) / 2;
  return ((a + 1) / 2) * ((b + 1) / 2) * ((c + 1) / 2) + (a / 2) * (b / 2) * (c / 2);
}

LatticeInBox roomiest_lattice(const GasContents& contents) {
  const Gas& gas = contents.gas;
  const bool flat = contents.dimension == 2;
  const auto longest = static_cast<std::size_t>(2 * cells_across(gas.count, contents.dimension)) + 2;
  Lattice best;
  double best_spacing = 0;
  const auto consider = [&](const Lattice& cross_section) {
    const Lattice lattice = lengthened(cross_section, gas.count, gas.periodic);
    const double spacing = least_spacing(lattice, contents.dimension, gas.periodic);
    if (spacing <= best_spacing) return;
    best = lattice;
    best_spacing = spacing;
  };
  for (std::size_t b = longest / 4 + 1; b <= longest; ++b) {
    for (std::size_t c = flat ? 1 : b; c <= (flat ? 1 : longest); ++c) {
      consider({Lattice::Kind::plain, {1, b, c}});
      consider({Lattice::Kind::even_sum, {1, b, c}});
      if (!flat) consider({Lattice::Kind::same_parity, {1, b, c}});
    }
  }
  const double side = contents.side();
  const double diameter = 2 * contents.largest_radius;
  const double least_side = diameter / best_spacing + (gas.periodic ? 0 : diameter);
  // Between walls, the outer balls get the same share of the spare room as the rest.
  return {best, {side, side, flat ? 0 : side}, contents.largest_radius * side / least_side, side / least_side};
}

LatticeInBox smallest_crystal(const GasContents& contents) {
  CrystalBox best({}, contents);
  best.volume = infinity;
  for_each_cross_section(contents, [&](const Lattice& cross_section) {
    const CrystalBox box(lengthened(cross_section, contents.gas.count, contents.gas.periodic), contents);
    if (!box.is_compact() || best.is_smaller_than(box)) return;
    if (box.is_smaller_than(best) || box.aspect < best.aspect) best = box;
  });
  const double cell = contents.volume() / best.volume;
  const double spacing = contents.dimension == 2 ? std::sqrt(cell) : cube_root(cell);
  return {best.lattice, best.sides * spacing, spacing / 2, spacing / (2 * contents.largest_radius)};
}

std::size_t previous_perfect_count(const GasContents& contents, const Lattice& crystal) {
  const CrystalBox larger(crystal, contents);
  const std::size_t stride = contents.gas.periodic ? 2 : 1;
  std::size_t most = 0;
  for_each_cross_section(contents, [&](Lattice lattice) {
    lattice = lengthened(lattice, contents.gas.count, contents.gas.periodic);
    while (lattice.steps[0] > stride && lattice.site_count() > most) {
      lattice.steps[0] -= stride;
      const CrystalBox box(lattice, contents);
      if (box.is_compact() && box.is_smaller_than(larger)) most = std::max(most, lattice.site_count());
    }
  });
  return most < 2 ? 0 : most;
}

std::vector<Vector> occupy(const LatticeInBox& box, const Gas& gas, Random& random) {
  const Lattice& lattice = box.lattice;
  const auto coordinate = [&](std::size_t index, int axis) {
    const double side = box.sides[axis];
    const double step = step_length(lattice.steps[axis], gas.periodic);
    if (gas.periodic) return side * step * (static_cast<double>(index) + 0.5);
    if (lattice.steps[axis] == 1) return side / 2;
    return box.margin + (side - 2 * box.margin) * step * static_cast<double>(index);
  };
  std::vector<Vector> positions;
  positions.reserve(gas.count);
  std::size_t sites_left = lattice.site_count();
  for (std::size_t k = 0; k < lattice.steps[2]; ++k) {
    for (std::size_t j = 0; j < lattice.steps[1]; ++j) {
      const double y = coordinate(j, 1);
      const double z = coordinate(k, 2);
      for (std::size_t i = 0; i < lattice.steps[0]; ++i) {
        if (lattice.has_site(i, j, k) && random.below(sites_left--) < gas.count - positions.size())
          positions.push_back({coordinate(i, 0), y, z});
      }
    }
  }
  return positions;
}

} // namespace carom::detail
