// Where a stepping island has got to in the middle of its step.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Of the step up to now. A pile's is read from the two ends of its step, unless that would show a deeper overlap than
/// is allowed. Any other step is taken again, on a copy.
StepOutcome outcome_until_now(const WorldState& world, Index leader);

} // namespace carom::detail
