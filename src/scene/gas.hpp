#pragma once

#include "carom/scene.hpp"

namespace carom::detail {

/// Replaces the scene's gas by the bodies and the domain that it stands for.
void make_gas(Scene& scene);

} // namespace carom::detail
