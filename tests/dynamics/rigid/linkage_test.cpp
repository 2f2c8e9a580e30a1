// Joints that point any way, and linkages whose rows depend on each other.
#include "support/chains.hpp"
#include "support/expect.hpp"
#include "support/random_worlds.hpp"

#include <numbers>

namespace carom::test {
namespace {

using namespace detail;

/// Of angle'' = pull(angle), by Runge and Kutta's rule.
double angle_after(double angle, double rate, double until, const std::function<double(double)>& pull) {
  constexpr int steps = 20'000;
  const double step = until / steps;
  for (int taken = 0; taken < steps; ++taken) {
    const double first = pull(angle);
    const double second = pull(angle + step * (rate / 2 + step * first / 8));
    const double third = pull(angle + step * (rate + step * second / 2));
    angle += step * (rate + step * (first + 2 * second) / 6);
    rate += step * (first + 4 * second + third) / 6;
  }
  return angle;
}

/// A ball of radius 0.1, let go level with a hinge along (1, 1, 0) that is √2 away.
Scene ball_on_oblique_hinge() {
  return {.dimension = 3,
          .gravity = {0, 0, -10},
          .bodies = {ball({-1, 1, 0}, {}, 1, 0.1)},
          .joints = {{.kind = JointKind::hinge, .axis = {1, 1, 0}}}};
}

TEST(Hinge, SwingsAboutItsAxisWhicheverWayThatPoints) {
  const double dip =
      angle_after(0, 0, 3, [](double angle) { return 10 * std::numbers::sqrt2 * std::cos(angle) / 2.004; });
  Scene swung = ball_on_oblique_hinge();
  swung.bodies[0].position = {-std::cos(dip), std::cos(dip), -std::numbers::sqrt2 * std::sin(dip)};
  Random random(1);
  for (int turn = 0; turn < 6; ++turn) {
    const View view{.orientation = {1, turn * random.normal(), turn * random.normal(), turn * random.normal()}};
    EXPECT_TRUE(
        near(run(view(ball_on_oblique_hinge()), 3).scene.bodies[0].position, view(swung).bodies[0].position, 1e-8));
  }
}

TEST(Hinge, OfAReleasedCheckpointKeepsItsAxisFromThenOn) {
  for (const char* name : {"level-hinge", "oblique-hinge"}) {
    const std::string stem = std::string(CAROM_TESTS "/released/0.1.0/checkpoints/") + name;
    World world = read_checkpoint(stem + ".checkpoint").world;
    world.advance_to(3);
    EXPECT_TRUE(near(world.state(0).position, run(read_scene(stem + ".json"), 3).scene.bodies[0].position, 1e-7))
        << name;
  }
}

TEST(Chains, MoveAsTheyDoInMinimalCoordinates) {
  std::uint64_t judged = 0;
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    const Scene chain = random_chain(seed);
    const Agreement agreement = run_against_minimal_coordinates(chain, 0.5);
    ASSERT_NE(agreement.kind, Agreement::differs) << agreement.detail << '\n' << file_of(chain);
    ASSERT_EQ(broken_guarantee(chain, 2), "") << file_of(chain);
    judged += agreement.kind == Agreement::agrees ? 1 : 0;
  }
  EXPECT_GT(2 * judged, seeds(60));
}

/// Cranks of length 1 and masses 1 and 5, which carry a bar of mass 2 off its centre. It is flat at the angles 0 and π.
Scene parallelogram(double angle, double rate, double excess = 0) {
  const Vector arm{std::cos(angle), std::sin(angle)};
  const Vector base{3, 0};
  const auto crank = [&](const Vector& pivot, double mass) {
    Body body = ball(pivot + arm / 2.0, left_of(arm) * (rate / 2), mass, 0.02);
    body.inertia = mass / 12;
    body.spin.z = rate;
    return body;
  };
  Body bar = box({1, 0.1}, arm + Vector{1.7, 0.2}, left_of(arm) * rate);
  bar.mass = 2;
  return {.gravity = {3, -10},
          .bodies = {crank({}, 1), crank(base, 5), bar},
          .joints = {{.a = 0},
                     {.a = 1, .points = {base}},
                     {.a = 0, .b = 2, .points = {arm}},
                     {.a = 1, .b = 2, .points = {base + arm * (1 + excess)}}}};
}

void expect_one_pendulum(Scene scene, double angle, double rate, double tolerance) {
  // The moment about a pivot is 6 / 3 + 2, and the weight acts at a lever of 6 / 2 + 2.
  const double turned =
      angle_after(angle, rate, 10, [](double at) { return -1.25 * (3 * std::sin(at) + 10 * std::cos(at)); });
  const Result result = run(std::move(scene), 10);
  EXPECT_NEAR(result.scene.bodies[0].angle, turned - angle, tolerance);
  EXPECT_NEAR(result.scene.bodies[2].angle, 0, tolerance);
  EXPECT_NEAR(result.after.energy, result.before.energy, 1e-6);
  EXPECT_TRUE(result.notes.empty());
}

TEST(Parallelogram, TurnsThroughItsDeadPointsAsOnePendulum) {
  for (const double accuracy : {1e-9, 1e-12}) {
    Scene scene = parallelogram(1.5, 6);
    scene.accuracy = accuracy;
    expect_one_pendulum(scene, 1.5, 6, 1e-7);
    scene.friction = 0.5;
    expect_one_pendulum(scene, 1.5, 6, 1e-7);
  }
}

TEST(Parallelogram, MayMissItsDeadPointsByTheDigitsOfAFile) {
  for (const double excess : {1e-13, 1e-12, 1e-11, 1e-10, 1e-9})
    expect_one_pendulum(parallelogram(1.5, 6, excess), 1.5, 6, 1e-6);
}

TEST(Parallelogram, MayHaveAThirdCrankThatFitsToTheDigitsOfAFile) {
  for (const double excess : {0.0, 1e-12, 1e-10, 1e-9, -1e-9}) {
    Scene scene = parallelogram(1.5, 6, excess);
    const Vector pivot{6.5, 0};
    // The first crank's mass is shared out, so the pendulum stays the same.
    scene.bodies[0].mass = 0.5;
    scene.bodies[0].inertia = 0.5 / 12;
    scene.bodies.push_back(scene.bodies[0]);
    scene.bodies[3].position += pivot;
    scene.joints.push_back({.a = 3, .points = {pivot}});
    scene.joints.push_back({.a = 3, .b = 2, .points = {pivot + scene.joints[2].points[0]}});
    scene.bodies[2].inertia = 0.2;
    scene.bodies[2].shape = Shape::ball(0.02);
    SCOPED_TRACE(excess);
    expect_one_pendulum(scene, 1.5, 6, 1e-6);
  }
}

TEST(Parallelogram, MayStartAtOrNearADeadPoint) {
  for (const double angle : {0.0, 1e-7, 1e-5, -1e-5, 1e-3}) {
    for (const double rate : {0.0, 6.0}) expect_one_pendulum(parallelogram(angle, rate), angle, rate, 1e-5);
  }
}

TEST(Parallelogram, StruckAtADeadPointKeepsTheEnergy) {
  Scene scene = parallelogram(0, 0);
  scene.gravity = {};
  scene.bodies.push_back(ball({0.5, -0.13}, {0, 1}, 1, 0.1));
  const Result result = run(scene, 0.5);
  EXPECT_GT(result.collisions, 0U);
  EXPECT_NEAR(result.after.energy, 0.5, 1e-6);
}

TEST(Door, MayHaveItsSecondHingeOffTheAxisByTheDigitsOfAFile) {
  for (const double misfit : {1e-12, 1e-9, 1e-8, 1e-7}) {
    // At its radius of gyration the door acts as a mass of 1, so it takes all of the ball's speed.
    const double lever = std::sqrt((1 + 0.01 / 4) / 3);
    const Scene scene{.dimension = 3,
                      .bodies = {box({1, 0.1, 2}, {0.5, 0, 0}), ball({lever, -0.15, 0}, {0, 1, 0}, 1, 0.1)},
                      .joints = {{JointKind::hinge, 0, ground, {Vector{0, 0, -0.8}}, {0, 0, 1}},
                                 {JointKind::hinge, 0, ground, {Vector{misfit, 0, 0.8}}, {0, 0, 1}}}};
    EXPECT_TRUE(near(resolve(scene).scene.bodies[0].spin, {0, 0, 1 / lever}, 1e-6)) << misfit;
    EXPECT_TRUE(near(run(scene, 2).scene.bodies[0].spin, {0, 0, 1 / lever}, 1e-6)) << misfit;
  }
}

TEST(Parallelogram, ThatFloatsKeepsBothMomenta) {
  Scene scene = parallelogram(1.5, 6, 1e-11);
  scene.gravity = {};
  scene.bodies.push_back(ball({1.2, -0.3}, {}, 50, 0.01));
  scene.bodies.back().inertia = 100;
  scene.joints[0].b = scene.joints[1].b = 3;
  // Nothing but the joints is to act.
  scene.bodies[2].inertia = 1;
  scene.bodies[2].shape = Shape::ball(0.01);
  const Result result = run(scene, 20);
  EXPECT_GT(result.scene.bodies[0].angle - result.scene.bodies[3].angle, 50);
  EXPECT_NEAR(result.after.energy, result.before.energy, 1e-8 * result.before.energy);
  EXPECT_TRUE(near(result.after.momentum, result.before.momentum, 1e-9));
  EXPECT_TRUE(near(result.after.angular_momentum, result.before.angular_momentum,
                   1e-9 * length(result.before.angular_momentum)));
}

TEST(StraightChain, BetweenFixedEndsCarriesItsLoad) {
  for (const JointKind kind : {JointKind::rope, JointKind::rod}) {
    Scene scene{.restitution = 0.3, .gravity = {0, -10}};
    for (std::size_t i = 0; i < 5; ++i) {
      scene.bodies.push_back(ball({static_cast<double>(i), 0}, {}, 1, 0.2));
      scene.bodies[i].fixed = i % 4 == 0;
      if (i > 0) scene.joints.push_back({kind, i - 1, i, {scene.bodies[i - 1].position, scene.bodies[i].position}});
    }
    EXPECT_EQ(broken_guarantee(scene, 2), "");
    // A stretch of 1e-7 in each link lets the middle sag by its square root.
    EXPECT_NEAR(run(scene, 2).scene.bodies[2].position.y, 0, 2e-3);
  }
}

TEST(TautNet, CatchesABall) {
  Scene scene{.dimension = 3, .restitution = 0.3, .gravity = {0, 0, -9.81}};
  for (std::size_t i = 0; i < 16; ++i) {
    const std::size_t row = i / 4;
    const std::size_t column = i % 4;
    scene.bodies.push_back(ball(Vector{static_cast<double>(row), static_cast<double>(column)} * 0.2, {}, 0.05, 0.03));
    scene.bodies[i].fixed = row % 3 == 0 && column % 3 == 0;
    const auto tie_to = [&](std::size_t other) {
      scene.joints.push_back({JointKind::rope, other, i, {scene.bodies[other].position, scene.bodies[i].position}});
    };
    if (row > 0) tie_to(i - 4);
    if (column > 0) tie_to(i - 1);
  }
  scene.bodies.push_back(ball({0.31, 0.3, 0.3}, {}, 1, 0.2));
  // It lies on the four middle knots.
  EXPECT_NEAR(run(scene, 0.4).scene.bodies[16].position.z, std::sqrt(square(0.23) - 0.02), 0.02);
}

} // namespace
} // namespace carom::test
