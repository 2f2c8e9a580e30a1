// Written against release 0.2.0, with what was new in it. It must keep compiling and working unchanged.
#include <carom/carom.hpp>

#include <cmath>
#include <iostream>

namespace {

void expect(const std::string& what, double actual, double expected) {
  if (!(std::abs(actual - expected) <= 1e-9)) throw std::logic_error(what + " is " + std::to_string(actual));
}

void use_impacts() {
  const carom::MatrixProblem pair{.mass = carom::Matrix::diagonal({1, 3}), .jacobian = {{-1, 1}}, .velocity = {2, 0}};
  carom::ReusableResolver resolver;
  expect("the light one", resolver.resolve(pair).velocity[0], -1);

  const carom::Scene split = carom::parse_scene(carom::example("one-hits-two-side-by-side").text);
  const carom::Outcomes found = carom::outcomes(split, {.samples = 100, .threads = 0});
  expect("a share", found.outcomes[0].share, 0.5);
  expect("its striker", carom::resolve_with_gaps(found.scene, found.outcomes[0].gaps).scene.bodies[0].velocity.x,
         -0.125);
}

void use_worlds() {
  const carom::Shape ball = carom::Shape::ball(0.5);
  carom::World world(
      {.dimension = 2, .bodies = {{"spare", ball, {0, 9}}, {"cue", ball, {0, 0}}, {"wheel", ball, {4, 0}}}});
  world.set_threads(2);
  const carom::BodyId cue = world.body_id(1);
  world.remove_body(world.body_id(0));
  expect("a gap", carom::proximity(world, world.index_of(cue), 1).distance, 3);
  expect("a ray", carom::cast_ray(world, {2, 0}, {1, 0}).value_or(carom::Hit{}).distance, 1.5);

  const std::size_t axle = world.add_joint({.kind = carom::JointKind::pin, .a = 1, .points = {{{4, 0}, {4, 0}}}});
  world.set_motor(axle, carom::Motor{2, 100});
  carom::strike(world, cue, {.speed = 1, .aim = {-1, 0}});
  world.advance_to(1);
  const carom::World restored = carom::parse_checkpoint(carom::checkpoint_bytes(world)).world;
  expect("the motor", restored.joint_state(axle).speed, 2);
  expect("the stroke", restored.state(cue).position.x, -1.73 * 10 / 13);
}

} // namespace

int main() try {
  use_impacts();
  use_worlds();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
