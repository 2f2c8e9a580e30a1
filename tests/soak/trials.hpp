// Seeded scenes of the kinds that break engines, and what must hold of each. `make soak` tries many, and
// soak_test.cpp a few.
#pragma once

#include <carom/scene.hpp>

#include <limits>

namespace carom::test {

struct Trial {
  std::string kind;
  Scene scene;
  /// Zero for one impact.
  double until = 0;
};

/// A seed gives the same bodies under every law. They have friction only under a law that takes it.
Trial nasty_impact(std::uint64_t seed, Law law);
Trial nasty_world(std::uint64_t seed);

struct Judgement {
  /// The first promise that was broken, or nothing.
  std::string fault{};
  /// The message, if Carom said that it could not go on.
  std::string refusal{};
  /// Whether a note owns up to a shortcut or to a solve that fell short.
  bool fell_short = false;
  /// Of a run whose clock moved, but too slowly to wait for.
  bool cut_short = false;
};

Judgement judge(const Trial& trial, double most_seconds = std::numeric_limits<double>::infinity());

} // namespace carom::test
