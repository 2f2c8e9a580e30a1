// Cylinders against closed forms.
#include "collision/shapes/pose.hpp"
#include "support/expect.hpp"
#include "support/random_machines.hpp"

namespace carom::test {
namespace {

using namespace detail;

Body level_ground() { return plane({0, 1, 0}, {}); }

Body upright_cylinder(double radius, double length, Vector position, Vector velocity = {}) {
  return {.shape = Shape::cylinder(radius, length),
          .position = position,
          .velocity = velocity,
          .orientation = {1, 1, 0, 0}};
}

/// Of radius 0.5, rolling along x.
Body roller(Vector position, double speed) {
  return {
      .shape = Shape::cylinder(0.5, 1), .position = position, .velocity = {speed, 0, 0}, .spin = {0, 0, -2 * speed}};
}

Scene cylinder_scene(std::vector<Body> bodies, double friction) {
  return {
      .dimension = 3, .restitution = 0.5, .gravity = {0, -10, 0}, .bodies = std::move(bodies), .friction = friction};
}

TEST(Cylinder, RollsWithoutLossOnPlanesTilesMeshesAndRails) {
  std::vector<Body> tiles;
  for (int i = -1; i < 12; ++i) tiles.push_back(fixed(box({1, 1, 4}, {1.0 * i, -0.5, 0})));
  const auto rail = [](double z) {
    return fixed({.shape = Shape::segment({-11, 0, 0}, {11, 0, 0}, 0.1), .position = {0, -0.1, z}});
  };
  const Body mesh = fixed({.shape = Shape::mesh(terrain(20, 24, [](double, double) { return 0; }))});
  for (std::vector<Body> bodies : {{level_ground()}, tiles, {mesh}, {rail(-0.3), rail(0.3)}}) {
    bodies.insert(bodies.begin(), roller({0, 0.5, 0}, 1));
    const Result result = run(cylinder_scene(bodies, 0.5), 10);
    EXPECT_TRUE(near(result.scene.bodies[0].position, {10, 0.5, 0}, 1e-7)) << bodies.size();
    EXPECT_TRUE(has_velocities(result, {{1, 0, 0}}, 1e-8));
  }
}

TEST(Cylinder, RollsDownASlopeAtTwoThirdsOfTheSlide) {
  Scene scene = cylinder_scene({roller({0, 0.5, 0}, 0), level_ground()}, 0.5);
  scene.gravity.x = 3;
  EXPECT_TRUE(has_velocities(run(scene, 2), {{4, 0, 0}}, 1e-7));
}

TEST(Cylinder, LeavesAnEdgeAsABallOfItsMomentDoes) {
  Scene scene = cylinder_scene({roller({0, 0.5, 0}, 1), fixed(box({2, 1, 4}, {0, -0.5, 0}))}, 2);
  const Vector velocity = run(scene, 1.3).scene.bodies[0].velocity;
  scene.bodies[0].shape = Shape::ball(0.5);
  scene.bodies[0].inertia = 0.125;
  EXPECT_TRUE(has_velocities(run(scene, 1.3), {velocity}, 1e-6));
  EXPECT_LT(velocity.y, -0.1);
}

TEST(Cylinder, CarriesABoardAtTwiceItsOwnSpeed) {
  const Scene scene = cylinder_scene(
      {box({8, 0.2, 0.8}, {0, 1.1, 0}, {1, 0, 0}), roller({-1, 0.5, 0}, 0.5), roller({2, 0.5, 0}, 0.5), level_ground()},
      0.5);
  EXPECT_TRUE(has_velocities(run(scene, 3), {{1, 0, 0}, {0.5, 0, 0}, {0.5, 0, 0}}, 1e-7));
}

TEST(Cylinder, OnItsCapSlidesStraightToRest) {
  const Scene scene = cylinder_scene({upright_cylinder(0.5, 0.2, {0, 0.1, 0}, {2.4, 0, 1.8}), level_ground()}, 0.5);
  EXPECT_TRUE(near(run(scene, 3).scene.bodies[0].position, {0.72, 0.1, 0.54}, 1e-6));
}

TEST(Cylinder, PucksMeetAsDisksDo) {
  Scene scene = cylinder_scene(
      {upright_cylinder(0.5, 0.2, {0, 0.1, 0}, {1, 0, 0}), upright_cylinder(0.5, 0.2, {2, 0.1, 0.6}), level_ground()},
      0);
  scene.restitution = 1;
  EXPECT_TRUE(has_velocities(run(scene, 2), {{0.36, 0, -0.48}, {0.64, 0, 0.48}}, 1e-7));
}

TEST(Cylinder, TipsWhenItsWeightPassesItsRimInAnyDirection) {
  for (const double bearing : {0.0, 0.4, 2.0}) {
    const auto moved = [&](double slope) {
      Scene scene = cylinder_scene({upright_cylinder(0.25, 2, {0, 1, 0}), level_ground()}, 1);
      scene.gravity += Vector{std::cos(bearing), 0, std::sin(bearing)} * (10 * slope);
      return length(run(scene, 1).scene.bodies[0].position - Vector{0, 1, 0});
    };
    EXPECT_LT(moved(0.248), 1e-9) << bearing;
    EXPECT_GT(moved(0.252), 1e-3) << bearing;
  }
}

TEST(Cylinder, PrecessesOnItsRimAtEulersRate) {
  // A thin disk at a tilt α, whose centre is still, precesses at Ω² = 4 g / (R sin α).
  const double tilt = 0.4;
  const double thickness = 1e-5;
  const double rate = std::sqrt(4 * 10 / std::sin(tilt));
  const Vector to_contact{std::cos(tilt), 0, -std::sin(tilt)};
  const Scene scene{.dimension = 3,
                    .gravity = {0, 0, -10},
                    .bodies = {{.shape = Shape::cylinder(1, thickness),
                                .position = {0, 0, std::sin(tilt) + thickness / 2 * std::cos(tilt)},
                                .orientation = {std::cos(tilt / 2), 0, std::sin(tilt / 2), 0},
                                .spin = to_contact * (-rate * std::sin(tilt))},
                               plane({0, 0, 1}, {})},
                    .friction = 1};
  const Vector axis = pose_of(run(scene, 1).scene.bodies[0]).axes[2];
  EXPECT_TRUE(near(axis, {std::sin(tilt) * std::cos(rate), std::sin(tilt) * std::sin(rate), std::cos(tilt)}, 1e-3));
}

TEST(Cylinder, IsHitByRaysOnItsSideAndItsCap) {
  const World world({.dimension = 3, .bodies = {{.shape = Shape::cylinder(1, 4)}, ball({4, 0, 6})}});
  const Hit side = cast_ray(world, {-5, 0.6, 1}, {1, 0, 0}).value_or(Hit{});
  EXPECT_NEAR(side.distance, 4.2, 1e-9);
  EXPECT_TRUE(near(side.normal, {-0.8, 0.6, 0}, 1e-7));
  EXPECT_NEAR(cast_ray(world, {0.7, 0.7, 5}, {0, 0, -1}).value_or(Hit{}).distance, 3, 1e-9);
  EXPECT_FALSE(cast_ray(world, {0.71, 0.71, 5}, {0, 0, -1}));
  EXPECT_NEAR(proximity(world, 0, 1).distance, 4.5, 1e-9);
}

} // namespace
} // namespace carom::test
