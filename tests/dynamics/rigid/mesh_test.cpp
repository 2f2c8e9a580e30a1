// Triangle meshes against planes and closed forms.
#include "support/checkpoints.hpp"
#include "support/random_machines.hpp"

namespace carom::test {
namespace {

using namespace detail;

Body ground_of(std::uint32_t cuts, const std::function<double(double, double)>& height) {
  return fixed({.shape = Shape::mesh(terrain(cuts, 24, height))});
}

TEST(Mesh, HasSeamsThatCannotBeFelt) {
  // With this much noise no triangles are merged.
  Random random(1);
  const Body ground = ground_of(8, [&](double, double) { return -1e-11 * random.uniform(); });
  for (const Shape& shape : {Shape::ball(0.2), Shape::box({1, 0.4, 0.7}), Shape::segment({-1, 0, 0}, {1, 0, 0}, 0.2)}) {
    const Scene scene{.dimension = 3,
                      .gravity = {0, -10, 0},
                      .bodies = {{.shape = shape, .position = {-8, 0.2, -5}, .velocity = {1.5, 0, 1}}, ground}};
    EXPECT_TRUE(near(run(scene, 10).scene.bodies[0].position, {7, 0.2, 5}, 1e-6));
  }
}

TEST(Mesh, TakesATumblingBoxAsAPlaneDoesOnEitherSide) {
  for (const double side : {1.0, -1.0}) {
    Scene scene{.dimension = 3, .restitution = 0.6, .gravity = {0, -10 * side, 0}, .friction = 0.3};
    scene.bodies = {box({1, 0.6, 0.4}, {0, 2 * side, 0}, {1, 0, 0.5}), plane({0, side, 0}, {})};
    scene.bodies[0].spin = {1, 2, 3};
    const Body on_plane = run(scene, 1.5).scene.bodies[0];
    Random random(2);
    scene.bodies[1] = ground_of(30, [&](double, double) { return 1e-11 * random.uniform(); });
    EXPECT_TRUE(near(run(scene, 1.5).scene.bodies[0].position, on_plane.position, 1e-5));
  }
}

TEST(Mesh, AValleyTakesBothSidesAtOnceAndARidgeItsEdge) {
  const auto rebound = [](double slope, double x) {
    const Body ground = ground_of(4, [&](double across, double) { return slope * std::abs(across); });
    return run({.dimension = 3, .bodies = {ball({x, 3, 1}, {0, -1, 0}), ground}}, 4);
  };
  EXPECT_TRUE(has_velocities(rebound(1, 0), {{0, 1, 0}}, 1e-9));
  // The normal is (0.6, 0.8).
  EXPECT_TRUE(has_velocities(rebound(-2, 0.3), {{0.96, 0.28, 0}}, 1e-9));
}

TEST(Mesh, StopsTheFastestBall) {
  const Scene scene{.dimension = 3,
                    .bodies = {ball({1, 100, 1}, {0, -1e6, 0}, 1, 0.001),
                               ground_of(50, [](double x, double z) { return x * z / 9; })}};
  EXPECT_GT(run(scene, 1e-3).scene.bodies[0].position.y, 100);
}

TEST(Mesh, IsKeptBySavedStatesAndAnswersRays) {
  const Body bowl = ground_of(6, [](double x, double z) { return (x * x + z * z) / 16; });
  const World world({.dimension = 3, .bodies = {bowl}});
  for (const World& copy :
       {World(parse_scene(file_of(world.result().scene))), parse_checkpoint(checkpoint_bytes(world)).world}) {
    EXPECT_EQ(copy.scene().bodies[0].shape.triangles.triangles(), bowl.shape.triangles.triangles());
    // Halfway between vertices at heights of 1 and 4.
    EXPECT_NEAR(cast_ray(copy, {6, 10, 0}, {0, -1, 0}).value_or(Hit{}).distance, 7.5, 1e-9);
  }
}

} // namespace
} // namespace carom::test
