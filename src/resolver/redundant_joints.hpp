#pragma once

#include "impact/problem.hpp"

namespace carom::detail {

/// Of its diagonal: a row with a smaller pivot follows from the others.
inline constexpr double redundant_pivot = 1e-11;

/// The rows of joints that follow from the other joints' to about six digits, or nothing if there are none. A door's
/// second hinge is on the first one's axis only to the digits of its file, and taken at its word would lock the door.
Flags redundant_joints(const Problem<double>& problem);

} // namespace carom::detail
