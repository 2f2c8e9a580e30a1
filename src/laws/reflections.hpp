// An elastic Newton step on the approaching contacts, repeated (Smith, Kaufman, Vouga, Tamstorf and
// Grinspun 2012).
#pragma once

#include "laws/elastic_blend.hpp"

namespace carom::detail {

template <class Real> void reflections(Impact<Real>& impact) {
  blend_elastic_with_plastic(impact, [&](const std::vector<Index>& approaching) {
    impact.reach.gather(approaching, [](Index) { return false; });
    for (std::size_t g = 0; g < impact.reach.group_count(); ++g) {
      impact.stepper.newton_step(impact.reach.group(g), [](Index) { return Real(1); });
    }
  });
}

} // namespace carom::detail
