// Sensors, belts, drag and paddles that yield, against closed forms.
#include "support/expect.hpp"

namespace carom::test {
namespace {

TEST(Sensor, TellsTheTrueTimesAndChangesNothing) {
  for (const int dimension : {2, 3}) {
    // The ball passes 0.8 from the centre of the round one, so it touches within 0.6 of it.
    for (const auto& [shape, reach] : {std::pair(Shape::ball(0.5), 0.6), {Shape::box({2, 1, dimension - 2.0}), 1.4}}) {
      World world(
          {.dimension = dimension,
           .bodies = {ball({0, 0.8}, {1, 0}), {.shape = shape, .position = {3, 0}, .fixed = true, .sensor = true}}});
      std::vector<std::pair<double, Passage>> heard;
      world.on_collision([&](double time, const ContactResult& at) { heard.emplace_back(time, at.passage); });
      world.advance_to(6);
      ASSERT_EQ(heard.size(), 2);
      EXPECT_NEAR(heard[0].first, 3 - reach, 1e-7);
      EXPECT_NEAR(heard[1].first, 3 + reach, 1e-7);
      EXPECT_EQ(std::pair(heard[0].second, heard[1].second), std::pair(Passage::enter, Passage::leave));
      EXPECT_TRUE(near(world.state(0).position, {6, 0.8}));
      EXPECT_EQ(world.collisions(), 0);
    }
  }
}

Body belt_of(double speed) {
  Body belt = fixed(box({400, 1}, {0, -0.5}));
  belt.surface_velocity = {speed, 0};
  return belt;
}

TEST(Belt, BringsABoxUpToItsSpeedAndADiskToAThirdOfIt) {
  const Scene scene{
      .gravity = {0, -10}, .bodies = {box({1, 1}, {0, 0.5}), ball({-5, 0.5}), belt_of(3)}, .friction = 0.2};
  EXPECT_TRUE(has_velocities(run(scene, 1), {{2, 0}, {1, 0}}, 1e-7));
  EXPECT_NEAR(run(scene, 4).scene.bodies[0].position.x, 2.25 + 3 * 2.5, 1e-6);
}

TEST(Belt, CarriesAPile) {
  Scene scene{.restitution = 0, .gravity = {0, -10}, .friction = 0.5};
  for (int i = 0; i < 120; ++i) {
    const int row = i / 60;
    scene.bodies.push_back(box({1, 0.5}, {1.001 * (i % 60), 0.3 + 0.6 * row + 0.001 * i}, {0.01 * (i % 7), 0}));
  }
  scene.bodies.push_back(belt_of(1));
  EXPECT_TRUE(has_velocities(run(scene, 2), std::vector<Vector>(120, {1, 0}), 1e-3));
}

TEST(Drag, LeadsToTheTerminalVelocity) {
  Scene scene{.gravity = {0, -10}, .bodies = {ball({}, {3, 0})}};
  scene.bodies[0].spin.z = 2;
  World world(scene);
  world.set_drag(0, 0.5, 2);
  world.advance_to(2);
  const double lost = 1 - std::exp(-1);
  EXPECT_TRUE(near(world.state(0).position, {6 * lost, 40 * lost - 40}, 1e-8));
  EXPECT_NEAR(world.state(0).spin.z, 2 * std::exp(-4), 1e-9);
}

Scene pinch_off_centre(double offset, double friction) {
  return {.restitution = 0,
          .bodies = {fixed(ball({}, {1, 0})), ball({2.5, offset}), plane({-1, 0}, {3, 0})},
          .friction = friction};
}

TEST(Paddle, DoesNotShootABallOutOfAWedgeThatFrictionLocks) {
  // It locks while the wedge's half angle is within the angle of friction, here up to an offset of 0.55.
  for (const double offset : {1e-9, 1e-3, 0.05, 0.5})
    EXPECT_TRUE(refuses([&] { run(pinch_off_centre(offset, 0.3), 2); }, {"crush"})) << offset;
  EXPECT_GT(run(pinch_off_centre(0.6, 0.3), 2).scene.bodies[1].position.y, 1);
}

TEST(Paddle, ThatYieldsStopsAtANarrowWedge) {
  for (const double friction : {0.0, 0.3}) {
    for (const double offset : {1e-9, 1e-3, 0.05}) {
      Scene scene = pinch_off_centre(offset, friction);
      scene.bodies[0].yields = true;
      const Result result = run(scene, 2);
      EXPECT_TRUE(has_velocities(result, {{}, {}})) << offset;
      EXPECT_NEAR(result.scene.bodies[0].position.x, 2.5 - std::sqrt(1 - offset * offset), 1e-6);
    }
  }
}

TEST(Paddle, IsHeldBackByAPinchedBallOnlyIfItYields) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    Scene scene{.restitution = restitution,
                .bodies = {ball({1, 0}), fixed(box({1, 2}, {-1, 0}, {2, 0})), plane({-1, 0}, {3, 0})}};
    if (restitution == 0) {
      EXPECT_THROW(run(scene, 3), Error);
    }
    scene.bodies[1].yields = true;
    World world(scene);
    for (int frame = 1; frame <= 180; ++frame) {
      world.set_velocity(1, {2, 0});
      world.advance_to(frame / 60.0);
    }
    EXPECT_NEAR(world.state(1).position.x, 1.5, 1e-3);
    EXPECT_TRUE(has_note(world.result().notes, "held-back"));
    const double held = world.state(1).position.x;
    world.set_velocity(1, {-1, 0});
    world.advance_to(4);
    EXPECT_NEAR(world.state(1).position.x, held - 1, 1e-9);
  }
}

} // namespace
} // namespace carom::test
