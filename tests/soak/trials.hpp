// Seeded scenes of the kinds that break engines, and what must hold of each. `make soak` tries many, and
// soak_test.cpp a few.
#pragma once

#include <carom/scene.hpp>

#include <limits>

namespace carom::test {

/// What a scene is held to: the guarantees of one impact or run, one of the comparisons of support/run_rules.hpp, or a
/// rule of support/crowd_rules.hpp that is watched as the run goes.
enum class Check : std::uint8_t {
  guarantees,
  resolve,
  gap,
  frame,
  far,
  chain,
  momenta,
  energy,
  swing,
  statistics,
  soft,
  engines,
  machines
};

struct CheckInfo {
  std::string_view name;
  /// Crowds take long, so the soak tries only one seed in so many.
  std::uint64_t rarity = 1;
};
inline constexpr std::array<CheckInfo, 13> checks{{{"in-time"},
                                                   {"resolve"},
                                                   {"gap"},
                                                   {"frame"},
                                                   {"far"},
                                                   {"chain"},
                                                   {"momenta", 10},
                                                   {"energy", 50},
                                                   {"swing", 25},
                                                   {"statistics", 125},
                                                   {"soft", 5},
                                                   {"engines", 2},
                                                   {"machines", 2}}};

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
/// For a comparison, half are nasty worlds, and half ordinary ones with many bodies in touch.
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
  /// How a comparison differed, if a tie explains that, or the error of time steps.
  std::string tied{};
  std::string stepped_apart{};
  /// Whether a run took time steps.
  bool stepped = false;
};

Judgement judge(const Trial& trial, double most_seconds = std::numeric_limits<double>::infinity());

} // namespace carom::test
