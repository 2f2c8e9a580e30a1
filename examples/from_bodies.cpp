// A cradle of three, from the bodies and contacts that an engine of your own has found.
#include <carom/impact.hpp>

#include <iostream>

int main() {
  const std::vector<carom::RigidBody> bodies{
      {.position = {0, 0}, .velocity = {1, 0}}, {.position = {1, 0}}, {.position = {2, 0}}};
  const std::vector<carom::Contact> contacts{{.a = 0, .b = 1, .point = {0.5, 0}, .normal = {1, 0}},
                                             {.a = 1, .b = 2, .point = {1.5, 0}, .normal = {1, 0}}};
  const carom::BodyImpact impact = carom::resolve(bodies, contacts);
  for (const carom::RigidBody& body : impact.bodies) std::cout << body.velocity.x << '\n';
}
