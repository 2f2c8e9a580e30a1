// Checkpoints whose engine's state is in layout 1 lack the section "carryover". This finds it in that state.
#pragma once

#include "dynamics/carryover.hpp"
#include "dynamics/world_model.hpp"

namespace carom::detail {

class Archive;

/// From the section "rigid engine 1". The model has been made from the same checkpoint's present state.
Carryover carryover_in_first_rigid_layout(Archive& archive, const WorldModel& model);

} // namespace carom::detail
