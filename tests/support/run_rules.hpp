// Rules that hold a run to another run, or to `resolve`. Energy and overlap cannot see what breaks them.
#pragma once

#include <carom/result.hpp>

#include <string>

namespace carom::test {

struct Agreement {
  enum Kind : std::uint8_t {
    agrees,
    /// The rule says nothing of this scene, or a slight change of it has as great an effect.
    no_verdict,
    /// They differ, but the scene is at a tie or an exact fit: twins that are within the accuracy of it differ as much.
    tied,
    /// They differ, but only by the error of their time steps: twins with shorter steps differ as much.
    stepped_apart,
    differs,
  };

  Kind kind = agrees;
  std::string detail{};
  /// Whether any of the runs took time steps.
  bool stepped = false;
};

bool was_stepped(const Result& result);

/// A run's impact at time 0 is `resolve`'s, to the lowest bounce that a run follows.
Agreement run_against_resolve(const Scene& scene);
/// Under `cascade`, balls and boxes move as they would with a tiny gap at every contact.
Agreement touching_against_gap(const Scene& scene);
/// Turned, shifted, mirrored, reordered, rescaled and set moving, all by the seed.
Agreement frame_against_frame(const Scene& scene, double until, std::uint64_t seed);
/// With a rough box that is far from everything.
Agreement alone_against_company(const Scene& scene, double until);

} // namespace carom::test
