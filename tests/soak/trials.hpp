// Seeded scenes of the kinds that break engines, and what must hold of each. `make soak` tries many, and
// soak_test.cpp a few.
#pragma once

#include <carom/scene.hpp>

#include <limits>

namespace carom::test {

/// What a scene is held to: the guarantees of one impact or run, or one of the comparisons of support/run_rules.hpp.
enum class Check : std::uint8_t { guarantees, resolve, gap, frame, far, chain };
inline constexpr std::array<std::string_view, 6> check_names{"in-time", "resolve", "gap", "frame", "far", "chain"};

struct Trial {
  std::string kind;
  Scene scene;
  /// Zero for one impact.
  double until = 0;
  Check check = Check::guarantees;
  std::uint64_t seed = 0;
};

/// A seed gives the same bodies under every law. They have friction only under a law that takes it.
Trial nasty_impact(std::uint64_t seed, Law law);
Trial nasty_world(std::uint64_t seed);
/// Half are nasty worlds, and half ordinary ones with many bodies in touch.
Trial trial_in_time(std::uint64_t seed, Check check);

struct Judgement {
  /// The first promise that was broken, or nothing.
  std::string fault{};
  /// The message, if Carom said that it could not go on.
  std::string refusal{};
  /// Whether a note owns up to a shortcut or to a solve that fell short.
  bool fell_short = false;
  /// Of a run whose clock moved too slowly to wait for, or a comparison that gave no verdict.
  bool cut_short = false;
  /// How a comparison failed, if one of its runs was stepped.
  std::string stepped_apart{};
};

Judgement judge(const Trial& trial, double most_seconds = std::numeric_limits<double>::infinity());

} // namespace carom::test
