// Open chains of jointed bodies, and their motion by another method than the engine's: Lagrange's equations in one
// coordinate for each freedom of a joint, stepped by Runge and Kutta's rule.
#pragma once

#include "support/run_rules.hpp"

namespace carom::test {

/// One to four boxes that hang from the ground and from each other, by hinges, sliders, pins and welds that point any
/// way. They start at rest.
Scene random_chain(std::uint64_t seed);

/// Joint k must join body k to the ground or to an earlier body.
Agreement run_against_minimal_coordinates(const Scene& chain, double until);

} // namespace carom::test
