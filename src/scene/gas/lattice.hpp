// Lattices along the axes of a box, as starts for a gas.
#pragma once

#include "numeric/random.hpp"
#include "scene/gas/species.hpp"

namespace carom::detail {

/// Sites on a grid of `steps` points an axis. Some grids use only the points whose indices have an
/// even sum (triangular, face-centred), or are all even or all odd (body-centred).
struct Lattice {
  enum class Kind : std::uint8_t { plain, even_sum, same_parity };

  Kind kind = Kind::plain;
  std::array<std::size_t, 3> steps{1, 1, 1};

  bool has_site(std::size_t i, std::size_t j, std::size_t k) const;
  std::size_t site_count() const;
};

/// A lattice stretched over a gas's box.
struct LatticeInBox {
  Lattice lattice{};
  Vector sides{};
  /// From a wall to the outer sites.
  double margin = 0;
  /// How many times larger the balls could be before the largest would touch on neighbouring sites.
  double room = 0;
};

/// The lattice with enough sites that keeps them farthest apart in a square or cube.
LatticeInBox roomiest_lattice(const GasContents& contents);

/// The unstrained triangular or face-centred lattice with enough sites in the least box, among the
/// boxes that are at most twice as long as wide.
LatticeInBox smallest_crystal(const GasContents& contents);

/// The next count below that of the crystal's sites which leaves no vacancy, or 0.
std::size_t previous_perfect_count(const GasContents& contents, const Lattice& crystal);

/// Takes one random number for each site, to choose those that stay empty.
std::vector<Vector> occupy(const LatticeInBox& box, const Gas& gas, Random& random);

} // namespace carom::detail
