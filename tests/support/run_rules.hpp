// Rules that hold a run to another run, or to `resolve`. Energy and overlap cannot see what breaks them.
#pragma once

#include <carom/scene.hpp>

#include <string>

namespace carom::test {

struct Agreement {
  enum Kind : std::uint8_t {
    agrees,
    /// The rule says nothing of this scene, or a slight change of it has as great an effect.
    no_verdict,
    /// They differ, and one of them was stepped.
    stepped_apart,
    differs,
  };

  Kind kind = agrees;
  std::string detail{};
};

/// A run's impact at time 0 is `resolve`'s, to the lowest bounce that a run follows.
Agreement run_against_resolve(const Scene& scene);
/// Under `cascade`, balls and boxes move as they would with a tiny gap at every contact.
Agreement touching_against_gap(const Scene& scene);
/// Turned, shifted, mirrored, reordered, rescaled and set moving, all by the seed.
Agreement frame_against_frame(const Scene& scene, double until, std::uint64_t seed);
/// With a rough box that is far from everything.
Agreement alone_against_company(const Scene& scene, double until);

} // namespace carom::test
