// A billiard cue, which sets a ball's motion from a stroke. docs/pool.md has the model and its sources.
#pragma once

#include "carom/world.hpp"

namespace carom {

/// A pool cue with a chalked leather tip. Its masses are multiples of the ball's, so it suits any units.
struct Cue {
  double mass = 10.0 / 3;
  /// The mass that the tip has against a sideways push. It causes squirt.
  double end_mass = 1.0 / 30;
  double restitution = 0.73;
  double friction = 0.6;
};

/// Up is against the scene's gravity. With no gravity, and in 2D, it is z.
struct Stroke {
  /// Of the cue, as it meets the ball.
  double speed = 0;
  /// Where the cue points, seen from above. Its length and its upward part do not count.
  Vector aim{1, 0, 0};
  /// How far the tip touches to the right of the centre, seen along the cue, as a share of the radius.
  double side = 0;
  /// How far it touches above the centre, as a share of the radius.
  double height = 0;
  /// Of the butt above the level, in radians up to pi / 2.
  double elevation = 0;
  /// The cue follows through and pins the ball to the table, as in a massé, so that it does not jump.
  bool pinned = false;
  /// Between a pinned ball and the table, while the tip pushes.
  double cloth_friction = 0.2;
  Cue cue{};
};

/// Gives a ball the velocity and spin that the stroke would give it at rest. Unless it is pinned, a raised cue drives
/// it into the table, from which a run then bounces it. Throws InputError, and changes nothing, for a miscue or a bad
/// value.
void strike(Scene& scene, std::size_t ball, const Stroke& stroke);
/// As for a scene, in a world between advances.
void strike(World& world, std::size_t ball, const Stroke& stroke);
inline void strike(World& world, BodyId ball, const Stroke& stroke) { strike(world, world.index_of(ball), stroke); }

} // namespace carom
