// All of Carom.
#pragma once

#include "carom/chaos.hpp"
#include "carom/checkpoint.hpp"
#include "carom/compare.hpp"
#include "carom/cue.hpp"
#include "carom/custom_law.hpp"
#include "carom/derivative.hpp"
#include "carom/exact.hpp"
#include "carom/friction.hpp"
#include "carom/impact.hpp"
#include "carom/io.hpp"
#include "carom/outcomes.hpp"
#include "carom/queries.hpp"
#include "carom/result.hpp"
#include "carom/scene.hpp"
#include "carom/survey.hpp"
#include "carom/world.hpp"

namespace carom {

/// The library's version, such as "0.1.0".
std::string_view version();

} // namespace carom
