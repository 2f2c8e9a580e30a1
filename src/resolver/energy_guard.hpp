#pragma once

#include "impact/impact_state.hpp"

namespace carom::detail {

/// No law adds energy, but the huge impulses of contacts that are all but locked magnify round-off. This shrinks all
/// of an impact's impulses alike until it gains nothing, which keeps the momenta. Throws Unsolved if the gain is large.
void remove_energy_gain(ImpactState<double>& state);

} // namespace carom::detail
