// The convex pieces of bodies, and the pairs of them that are near enough to touch.
#pragma once

#include "collision/manifold/convex.hpp"
#include "numeric/indirect.hpp"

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

  /// With no fat box yet. The piece is in the body's frame, and unless it is `alone` the ball is about its own middle.
  static Collider of(const Piece<double>& piece, bool alone) {
    Collider collider;
    collider.body = piece.body;
    collider.placed = collider.own = Convex::of(piece);
    collider.thickness = collider.own.thickness();
    if (!alone) collider.centre = piece.bounds().centre();
    collider.bound = piece.core == Core::plane ? infinity : collider.own.farthest_from(collider.centre) + piece.radius;
    return collider;
  }
};

/// A contact that was closed at the end of a time step.
struct CachedContact {
  Feature feature;
  double force = 0;
  std::array<Vector, 3> frictions{};
};

struct ContactPair {
  enum class Role : std::uint8_t {
    contact,
    /// One body is a sensor, and the two only pass through each other.
    sensor,
    /// One collider is a whole mesh. The pair finds the facets that the other comes near, each of which gets its own.
    scout,
  };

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
  /// Of the collider that is a mesh.
  Index facet = no_index;
  // These two follow from the rest.
  Role role = Role::contact;
  /// It stands in for that mesh.
  Indirect<Collider> facet_collider{};
};

} // namespace carom::detail
