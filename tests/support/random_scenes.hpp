// Seeded scenes for property tests.
#pragma once

#include "collision/shapes/pose.hpp"
#include "numeric/random.hpp"
#include "support/view.hpp"

#include <carom/result.hpp>

namespace carom::test {

using detail::Random;

/// CAROM_TEST_SEEDS multiplies the number of seeds, for a longer hunt.
std::uint64_t seeds(std::uint64_t usual);

Vector random_vector(Random& random, int dimension);

/// Balls of mixed sizes, each placed to touch one or two earlier ones.
Scene random_pack(Random& random, int dimension, std::size_t count);
/// Part of a close-packed crystal, so that many contacts are redundant.
Scene random_crystal(Random& random, int dimension, std::size_t count);
/// Boxes and balls in rows, face to face, with spin.
Scene random_bricks(Random& random, int dimension, std::size_t count);

struct ClusterKind {
  bool walls = false;
  bool joints = false;
  double mass_ratio = 10;
  /// Negative for a different one on each body.
  double restitution = 1;
  /// Negative for a different one on each body, of up to that size or none. With friction, balls spin too.
  double friction = 0;
};

/// One of the above, in 2D or 3D by the seed. Its joints start at rest.
Scene random_cluster(std::uint64_t seed, const ClusterKind& kind);

/// The distance between two states' motions in the metric of energy, as a share of `scale`'s motion.
double motion_distance(const Scene& a, const Scene& b, const Scene& scale);

} // namespace carom::test
