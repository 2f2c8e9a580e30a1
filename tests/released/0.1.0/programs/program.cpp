// Written against release 0.1.0. It must keep compiling and working unchanged. It writes to the current folder.
#include <carom/carom.hpp>

#include <cmath>
#include <iostream>
#include <sstream>

namespace {

void expect(const std::string& what, double actual, double expected) {
  if (!(std::abs(actual - expected) <= 1e-9)) throw std::logic_error(what + " is " + std::to_string(actual));
}

class AllAtOnce : public carom::CustomLaw {
public:
  std::string_view name() const override { return "all-at-once"; }
  void resolve(carom::ImpactInProgress& impact) const override {
    while (!impact.approaching().empty()) impact.newton_step(impact.approaching());
  }
};

carom::Scene row() {
  const carom::Shape ball = carom::Shape::ball(0.5);
  return {.dimension = 2,
          .restitution = 1,
          .bodies = {{.name = "a", .shape = ball, .position = {0, 0}, .velocity = {3, 0}, .mass = 1},
                     {"b", ball, {1, 0}},
                     {"c", ball, {2, 0}}}};
}

void use_bare_problems() {
  const std::vector<carom::RigidBody> bodies{{.position = {0, 0}, .velocity = {0, -2}, .mass = 3}};
  const std::vector<carom::Contact> floor{{.a = carom::ground, .b = 0, .normal = {0, 1}, .restitution = 0.5}};
  const carom::BodyImpact bounce = carom::resolve(bodies, floor, {.law = carom::law_named("serial")});
  expect("the rebound", bounce.bodies[0].velocity.y, 1);
  expect("its impulse", bounce.impulse[0], 9);

  const carom::MatrixProblem pair{.mass = carom::Matrix::diagonal({1, 1}), .jacobian = {{-1, 1}}, .velocity = {1, 0}};
  expect("the swap", carom::resolve(pair).velocity[1], 1);
  const carom::FrictionProblem slip{2, carom::Matrix::diagonal({1, 1}), {-2, 3}, {0.5}};
  expect("the friction", carom::solve_friction(slip, {.tolerance = 1e-12}).impulse[1], -1);
}

void use_scenes() {
  const carom::Result result = carom::resolve(row());
  expect("the last ball", result.scene.bodies[2].velocity.x, 3);
  expect("the energy", result.after.energy, 4.5);
  expect("a contact", result.contacts[0].before, -3);
  expect("simultaneous", carom::compare(row()).outcomes[1].result.scene.bodies[0].velocity.x, -1);

  const AllAtOnce law;
  carom::Scene own = row();
  own.options.custom_law = &law;
  expect("a law of one's own", carom::resolve(own).scene.bodies[2].velocity.x, 3);

  std::ostringstream text;
  carom::write_scene(text, row());
  expect("the scene read back", carom::parse_scene(text.str()).bodies[0].velocity.x, carom::parse_number("6/2"));
#ifdef CAROM_HAS_EXACT
  expect("exactly", carom::rounded(carom::resolve_exactly(carom::parse_exact_scene(text.str()))).after.energy, 4.5);
#endif
}

void use_worlds() {
  carom::World world(row());
  double impulse = 0;
  world.on_collision([&](double /*time*/, const carom::ContactResult& contact) { impulse += contact.impulse; });
  world.advance_to(1);
  expect("the impulses", impulse, 6);
  carom::Output::by_ending("released.json").finish(world);
  expect("the saved time", carom::read_scene("released.json").time, 1);
  carom::write_checkpoint("released.checkpoint", world, {{"mine", "bytes"}});
  carom::World later = carom::read_checkpoint("released.checkpoint").world;
  later.set_velocity(0, {0, 1});
  later.set_force(later.add_body({.shape = carom::Shape::box({1, 1}), .position = {0, -9}}), {2, 0});
  later.advance_to(2);
  expect("the last ball", later.state(2).position.x, 8);
  expect("the pushed box", later.result().scene.bodies[3].position.x, 1);
}

void use_gases() {
  carom::World gas({.gas = carom::Gas{.count = 50, .packing = 0.3, .temperature = 2}});
  carom::Survey survey(gas, {.interval = 1});
  survey.advance_to(gas, 3);
  expect("the temperature", survey.series("temperature")["temperature"].back(), 2);
  carom::LyapunovMeter meter(gas);
  meter.advance_to(9);
  expect("the exponent's sign", std::copysign(1, meter.result().exponent), 1);
  expect("the same seed", carom::RandomStream(3)(), carom::RandomStream(3)());
}

} // namespace

int main() try {
  use_bare_problems();
  use_scenes();
  use_worlds();
  use_gases();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
