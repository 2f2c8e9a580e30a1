// What the balls of a gas are, before they have places.
#pragma once

#include "numeric/portable_math.hpp"
#include "scene/gas/gas.hpp"

#include <algorithm>
#include <cmath>

namespace carom::detail {

/// A gas's balls, listed species by species.
struct GasContents {
  /// Throws InputError unless the gas's own numbers are valid.
  GasContents(Gas source, int dimensions);

  double volume() const { return filled / gas.packing; }
  /// Of the square or cube with that volume.
  double side() const { return dimension == 2 ? std::sqrt(volume()) : cube_root(volume()); }
  double radius(std::size_t ball) const { return radii[radii.size() == 1 ? 0 : ball]; }

  /// The balls' places and radii. `place(k)` gives the index of a ball and its position, for each k below the count.
  /// A species' balls are listed in that order, so that neighbours can lie near in memory.
  template <class Place> GasBalls placed(const Vector& sides, Place place) const {
    GasBalls balls{.domain = {.max = sides}, .positions = std::vector<Vector>(gas.count), .radii = radii};
    std::vector<std::size_t> next = firsts;
    for (std::size_t k = 0; k < gas.count; ++k) {
      const auto [source, position] = place(k);
      const auto after = std::upper_bound(firsts.begin(), firsts.end(), source);
      const std::size_t ball = next[static_cast<std::size_t>(after - firsts.begin()) - 1]++;
      balls.positions[ball] = position;
      if (radii.size() > 1) balls.radii[ball] = radii[source];
    }
    return balls;
  }

  Gas gas;
  int dimension;
  /// The index of each species' first ball.
  std::vector<std::size_t> firsts;
  /// These two hold one entry if all the balls are alike in it.
  std::vector<double> radii;
  std::vector<double> masses;
  double largest_radius = 0;
  /// The area or volume of all the balls.
  double filled = 0;
};

} // namespace carom::detail
