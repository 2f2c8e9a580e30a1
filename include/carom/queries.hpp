// Questions about where a world's bodies are now. They change nothing, and many threads may ask at once.
#pragma once

#include "carom/world.hpp"

namespace carom {

struct CastOptions {
  /// In a periodic domain it is at most 100 times the longest period.
  double max_distance = std::numeric_limits<double>::infinity();
  /// Bodies to pass through, by index.
  std::vector<std::size_t> ignored{};
};

/// What a ray or a shape meets first.
struct Hit {
  /// As in a contact, the domain's walls follow the bodies.
  std::size_t body = 0;
  /// How far the ray or the shape has gone.
  double distance = 0;
  /// Where it is then, which in a periodic domain may be outside the cell.
  Vector point{};
  /// Out of the body, and of unit length.
  Vector normal{};
};

/// The first body on a ray. It passes through pockets and sensors, and through any body that holds its origin.
std::optional<Hit> cast_ray(const World& world, const Vector& origin, const Vector& direction,
                            const CastOptions& options = {});

/// The first body that a shape meets as it moves without turning. One that it overlaps is hit at once. One that it
/// only touches is hit if it moves into it.
std::optional<Hit> cast_shape(const World& world, const Part& shape, const Vector& direction,
                              const CastOptions& options = {});

/// The bodies and walls that overlap or touch a shape, by rising index.
std::vector<std::size_t> bodies_in(const World& world, const Part& shape);
/// The bodies and walls that hold a point, by rising index.
std::vector<std::size_t> bodies_at(const World& world, const Vector& point);

struct Proximity {
  /// Between the surfaces, and negative if they overlap.
  double distance = 0;
  Vector on_a{};
  /// In a periodic domain, on the image that is nearest.
  Vector on_b{};
  /// From a to b, and of unit length.
  Vector normal{};
};

/// Where two bodies are nearest. Throws InputError if both are planes or meshes, or if one has no shape or was
/// pocketed.
Proximity proximity(const World& world, std::size_t a, std::size_t b);

} // namespace carom
