// Builds a scene and runs it. A ball 10,000 times as heavy as another counts out three digits of pi.
#include <carom/carom.hpp>

#include <iostream>

int main() {
  using carom::Shape;
  carom::World world(
      carom::Scene{.bodies = {{.shape = Shape::plane({1, 0})},
                              {.shape = Shape::ball(0.5), .position = {2, 0}},
                              {.shape = Shape::ball(0.5), .position = {5, 0}, .velocity = {-1, 0}, .mass = 1e4}}});
  world.advance_to(1000);
  std::cout << world.collisions() << " collisions\n";
}
