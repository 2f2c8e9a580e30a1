// The convex pieces of bodies, and the pairs of them that are near enough to touch.
#pragma once

#include "collision/manifold/convex.hpp"

namespace carom::detail {

struct Collider {
  Index body = 0;
  /// In the body's frame.
  Convex own;
  Convex placed;
  double thickness = 0;
  /// A ball round it, with its centre in the body's frame.
  Vector centre;
  double bound = 0;

  /// Where that centre was when its fat box was made. Colliders whose fat boxes meet are a pair.
  Vector anchor;
  Bounds fat_box;
  /// All that its fat boxes have covered since it was copied into an excerpt.
  Bounds swept;
  /// By which the fat box was moved into the periodic domain.
  Vector wrap;
  Index leaf = no_index;
  std::vector<Index> pairs;
};

/// A contact that was closed at the end of a time step.
struct CachedContact {
  Feature feature;
  double force = 0;
  std::array<Vector, 3> frictions{};
};

struct ContactPair {
  /// Colliders, with `no_index` for a place that is free.
  Index a = no_index;
  Index b = no_index;
  /// To the periodic image of b.
  Vector shift{};
  /// The smaller body's.
  double size = 0;
  /// What is left of the overlap that the scene started with.
  double allowance = 0;
  /// Sinking below this gap is an event.
  double floor = -infinity;
  /// The next look is when the pair may touch.
  bool armed = false;
  /// It is known to the time step.
  bool in_step = false;

  /// The looks in a row that found nothing ahead. Each looks farther.
  int idle_looks = 0;
  std::vector<CachedContact> cache{};
  /// In the list of its collider that is fixed.
  Index place = 0;
  /// That which kept it apart in its last step in a pile. It most likely still does.
  std::optional<Feature> axis{};
};

} // namespace carom::detail
