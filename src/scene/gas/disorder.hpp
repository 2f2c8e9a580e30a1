// A disordered start for a gas: balls are thrown at random points of a square or cube, swollen a little, and
// left to push each other apart until real gaps lie between them.
#pragma once

#include "numeric/random.hpp"
#include "scene/gas/species.hpp"

namespace carom::detail {

struct Disorder {
  /// Their places and radii, unless they jammed.
  std::optional<GasBalls> balls{};
  /// If they jammed, an estimate of the packing at which they did.
  double jammed_packing = 0;
};

Disorder disordered_balls(const GasContents& contents, Random& random);

} // namespace carom::detail
