// Seeded edits of every kind, and worlds to make them in.
#pragma once

#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {

/// Gases in cells and in shells, with walls and without, and balls in open space.
inline std::vector<Scene> scenes_of_balls() {
  Scene open{.bodies = {plane({0, 1}, {0, -1}), fixed(box({1, 3}, {-3, 2}))}};
  for (int k = 0; k < 12; ++k)
    open.bodies.push_back(ball({1.5 * (k % 4), 1.5 * (k - k % 4) / 4}, {0.3 * (k % 3) - 0.3, -0.1 * k}));
  std::vector<Scene> scenes{open};
  const auto add_gas = [&](int dimension, std::size_t count, double packing, bool periodic) {
    scenes.emplace_back().dimension = dimension;
    scenes.back().gas = Gas{.count = count, .packing = packing, .periodic = periodic};
  };
  for (const bool periodic : {true, false}) {
    add_gas(2, 150, 0.05, periodic);
    add_gas(2, 50, 0.4, periodic);
  }
  scenes.back().restitution = 0.9;
  add_gas(3, 300, 0.02, true);
  add_gas(3, 60, 0.25, true);
  add_gas(2, 4, 0.1, true);
  return scenes;
}

/// Adds, removes, places or re-aims a body, fixed or not. False if the world refused it, as it must an overlap.
inline bool edit_at_random(World& world, detail::Random& random, bool only_balls_move) {
  const Scene settings = world.summary().scene;
  const auto vector = [&](double size) {
    return Vector{random.uniform(-size, size), random.uniform(-size, size),
                  settings.dimension == 3 ? random.uniform(-size, size) : 0};
  };
  const std::size_t count = world.body_count();
  const std::size_t body = count > 0 ? random.below(count) : 0;
  const Vector place = (count > 0 ? world.state(body).position : Vector{}) + vector(3);
  const Vector sides{0.8, 0.5, settings.dimension == 3 ? 0.6 : 0};
  try {
    switch (count > 0 ? random.below(9) : 0) {
    case 0: world.add_body(ball(place, vector(1), random.uniform(0.5, 2), random.uniform(0.1, 0.5))); break;
    case 1:
      world.add_body(only_balls_move ? ball(place, vector(1), 1, random.uniform(0.3, 1.5))
                                     : box(sides, place, vector(1)));
      break;
    case 2: world.add_body(fixed(box(sides, place, random.below(2) == 0 ? vector(0.5) : Vector{}))); break;
    case 3: world.remove_body(body); break;
    case 4: world.remove_body(count - 1 - random.below(std::min<std::size_t>(count, 4))); break;
    case 5: world.set_velocity(count - 1, vector(1)); break;
    case 6:
      if (world.scene().bodies[body].shape.kind != ShapeKind::plane) world.set_velocity(body, vector(1));
      break;
    default: {
      const std::size_t moved = random.below(2) == 0 ? count - 1 : random.below(count);
      BodyState state = world.state(moved);
      state.position = place;
      world.set_state(moved, state);
    }
    }
  } catch (const InputError&) {
    return false;
  }
  return true;
}

} // namespace carom::test
