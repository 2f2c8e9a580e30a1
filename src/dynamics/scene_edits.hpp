// Adding a body to a scene and taking one out, with every index and name kept right.
#pragma once

#include "carom/scene.hpp"

namespace carom::detail {

void add_to(Scene& scene, Body body);
void remove_from(Scene& scene, std::size_t body);

} // namespace carom::detail
