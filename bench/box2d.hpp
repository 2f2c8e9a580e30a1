// Box2D as a peer. It is optional.
#pragma once

#include <carom/scene.hpp>

#include <functional>

namespace carom::bench {

bool has_box2d();

/// Runs a scene of boxes in a walled domain, with no friction, at Box2D's recommended 60 steps a second with
/// 8 and 3 iterations. Calls `look` with the state after every `interval`. Returns the CPU seconds of the steps.
double run_box2d(Scene scene, double duration, double interval, const std::function<void(const Scene&)>& look);

} // namespace carom::bench
