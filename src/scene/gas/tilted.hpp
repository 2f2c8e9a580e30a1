// A close-packed crystal fits a periodic square or cube with less strain, and fewer vacancies, if its
// rows need not run along the axes. All that it takes is that each edge of the box joins two sites.
#pragma once

#include "numeric/random.hpp"
#include "scene/gas/species.hpp"

namespace carom::detail {

struct TiltedCrystal {
  using Steps = std::array<std::int64_t, 3>;

  /// The box's edges, in steps along the crystal's primitive vectors. In 2D the last is {0, 0, 1}.
  std::array<Steps, 3> edges{};
  /// How many times larger the balls could be before the largest would touch on neighbouring sites.
  double room = 0;
};

/// The roomiest of many tilts. It does not depend on the gas's seed.
TiltedCrystal roomiest_tilted_crystal(const GasContents& contents);

std::vector<Vector> occupy(const TiltedCrystal& crystal, const GasContents& contents, Random& random);

} // namespace carom::detail
