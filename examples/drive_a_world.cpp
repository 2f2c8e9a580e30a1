// Aims a shot at a crate by trying it on copies of the world.
#include <carom/carom.hpp>

#include <iostream>

int main() {
  carom::World world({.restitution = 0.3, .gravity = {0, -10}});
  world.add_body({.name = "floor", .shape = carom::Shape::plane({0, 1})});
  const std::size_t crate =
      world.add_body({.name = "crate", .shape = carom::Shape::box({1, 1}), .position = {10, 0.5}});
  const std::size_t shot = world.add_body({.name = "shot", .shape = carom::Shape::ball(0.2), .position = {0, 1}});

  for (int speed = 1; speed < 20; ++speed) {
    carom::World trial = world;
    bool hit = false;
    trial.on_collision([&](double, const carom::ContactResult& contact) { hit = hit || contact.a == crate; });
    trial.set_velocity(shot, {1.0 * speed, 1.0 * speed});
    trial.advance_to_next_impact(10);
    if (!hit) continue;
    std::cout << "speed " << speed << " hits the crate at time " << trial.time() << '\n';
    break;
  }
}
