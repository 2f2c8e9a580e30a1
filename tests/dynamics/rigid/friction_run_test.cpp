// Lasting contact with friction, and pockets, against closed forms.
#include "support/expect.hpp"

#include <cmath>
#include <numbers>
#include <sstream>

namespace carom::test {
namespace {

constexpr double gravity = 10;

/// y is up, in 2D and in 3D.
Scene on_rough_floor(int dimension, std::vector<Body> bodies, double friction, double slope = 0) {
  bodies.push_back(plane({0, 1}, {}));
  return {.dimension = dimension,
          .restitution = 0,
          .gravity = Vector{std::sin(slope), -std::cos(slope)} * gravity,
          .bodies = std::move(bodies),
          .friction = friction};
}

Body slab(int dimension, const Vector& velocity = {}, double height = 0.25) {
  return box({2, 0.5, dimension == 3 ? 1.0 : 0.0}, {0, height}, velocity);
}

BodyState state_at(Scene scene, double time, std::size_t body = 0) {
  World world(std::move(scene));
  world.advance_to(time);
  EXPECT_FALSE(has_note(world.result().notes, "crowd"));
  return world.state(body);
}

class Friction : public testing::TestWithParam<int> {
protected:
  int dimension = GetParam();
  /// A uniform ball's inertia over its mass and squared radius.
  double gyration = dimension == 2 ? 0.5 : 0.4;
};
INSTANTIATE_TEST_SUITE_P(Dimensions, Friction, testing::Values(2, 3));

TEST_P(Friction, StopsABlockAtItsTrueTime) {
  const Vector heading = dimension == 2 ? Vector{1, 0} : Vector{0.6, 0, 0.8};
  const Scene scene = on_rough_floor(dimension, {slab(dimension, heading * 2.0)}, 0.5);
  EXPECT_TRUE(near(state_at(scene, 0.4 - 1e-8).velocity, heading * 5e-8));
  EXPECT_EQ(state_at(scene, 0.4 + 1e-8).velocity, Vector{});
  EXPECT_TRUE(near(state_at(scene, 1e20).position, Vector{0, 0.25} + heading * 0.4));

  Vector friction;
  for (const ContactResult& contact : run(scene, 0.1).contacts) friction += contact.friction_force;
  EXPECT_TRUE(near(friction, heading * 5.0, 1e-8)); // on the floor
}

TEST_P(Friction, LetsABlockSlideUpASlopeAndBack) {
  const double slope = 0.6;
  const double climbing = gravity * (std::sin(slope) + 0.3 * std::cos(slope));
  const double falling = gravity * (std::sin(slope) - 0.3 * std::cos(slope));
  const BodyState end = state_at(on_rough_floor(dimension, {slab(dimension, {-3, 0})}, 0.3, slope), 3 / climbing + 2);
  EXPECT_NEAR(end.position.x, -4.5 / climbing + 2 * falling, 1e-9);
}

TEST_P(Friction, HoldsABlockUpToTheFrictionAngle) {
  const auto gone = [&](double slope) {
    return state_at(on_rough_floor(dimension, {slab(dimension)}, 0.5, slope), 1000).position.x;
  };
  EXPECT_EQ(gone(std::atan(0.5) - 1e-5), 0);
  EXPECT_NEAR(gone(std::atan(0.5) + 1e-5), gravity * std::sqrt(1.25) * 1e-5 * 5e5, 1e-4);
}

TEST_P(Friction, LetsGoOfABlockWhenASpringPullsHardEnough) {
  Scene scene = on_rough_floor(
      dimension, {slab(dimension), fixed({.shape = Shape::point(), .position = {9, 0.25}, .velocity = {1, 0}})}, 0.5);
  scene.springs = {{.a = 0, .b = 1, .points = {Vector{0, 0.25}, Vector{9, 0.25}}, .stiffness = 10}};
  EXPECT_NEAR(state_at(scene, 0.4999).position.x, 0, 1e-12);
  EXPECT_NEAR(state_at(scene, 1.5).position.x, 1 - std::sin(std::sqrt(10)) / std::sqrt(10), 1e-8);
}

TEST_P(Friction, DragsAPlankUnderABlockUntilTheyMoveAsOne) {
  Scene scene = on_rough_floor(
      dimension, {slab(dimension, {2, 0}, 0.75), box({9, 0.5, dimension == 3 ? 3.0 : 0.0}, {0, 0.25})}, 0.5);
  scene.bodies[2].surface.friction = 0.02; // with the plank's, 0.1
  // They gain on each other at 5 + 3 until 0.25, and then slow together at 1.
  EXPECT_NEAR(state_at(scene, 0.2, 1).velocity.x, 0.6, 1e-9);
  EXPECT_NEAR(state_at(scene, 0.5).velocity.x, 0.5, 1e-9);
  EXPECT_NEAR(state_at(scene, 5, 1).position.x, 1.5 * 0.0625 + 0.75 * 0.75 / 2, 1e-9);
}

TEST_P(Friction, RollsABallDownASlopeUnlessItIsTooSteep) {
  const auto end = [&](double slope) { return state_at(on_rough_floor(dimension, {ball({0, 0.5})}, 0.2, slope), 2); };
  const double steepest = std::atan(0.2 * (1 + gyration) / gyration);
  const double gentle = steepest - 0.01;
  EXPECT_NEAR(end(gentle).velocity.x, 2 * gravity * std::sin(gentle) / (1 + gyration), 1e-10);
  EXPECT_NEAR(end(gentle).spin.z, -2 * end(gentle).velocity.x, 1e-10);
  const double steep = steepest + 0.01;
  EXPECT_NEAR(end(steep).velocity.x, 2 * gravity * (std::sin(steep) - 0.2 * std::cos(steep)), 1e-10);
  EXPECT_NEAR(end(steep).spin.z, -0.8 * gravity * std::cos(steep) / gyration, 1e-10);
}

TEST_P(Friction, RollsABallOffADomeUntilItsGripFails) {
  // It rolls from the top, where its speed is v, while friction / normal force is below 0.5.
  const double v = 0.3;
  const auto speed_squared = [&](double angle) { return v * v + 4 * gravity * (1 - std::cos(angle)) / (1 + gyration); };
  double angle = 0;
  for (int bit = 1; bit < 40; ++bit) {
    const double next = angle + std::ldexp(1, -bit);
    if (gravity * std::sin(next) * gyration / (1 + gyration) <
        0.5 * (gravity * std::cos(next) - speed_squared(next) / 2))
      angle = next;
  }
  Scene scene = on_rough_floor(dimension, {ball({0, 9}, {v, 0}), fixed(ball({0, 7}, {}, 1, 1.5))}, 0.5);
  scene.bodies[0].spin.z = -2 * v;
  World world(scene);
  for (double turned = 0; turned < angle + 0.05; world.advance_to(world.time() + 1e-3)) {
    const BodyState state = world.state(0);
    turned = std::atan2(state.position.x, state.position.y - 7);
    const double slip = std::hypot(state.velocity.x, state.velocity.y) + state.spin.z / 2;
    if (turned < angle) {
      ASSERT_NEAR(slip, 0, 1e-10);
      ASSERT_NEAR(dot(state.velocity, state.velocity), speed_squared(turned), 1e-8);
    } else if (turned > angle + 0.001) {
      ASSERT_GT(slip, 1e-7);
    }
  }
}

TEST_P(Friction, StopsARollingBallByItsResistance) {
  Scene scene = on_rough_floor(dimension, {ball({0, 0.5}, {1, 0})}, 0.5);
  scene.bodies[0].spin.z = -2;
  scene.bodies[1].surface.rolling_resistance = 0.01;
  const double slowing = gravity * 0.02 / (1 + gyration);
  const BodyState end = state_at(scene, 1 / slowing + 1e-6);
  EXPECT_NEAR(end.position.x, 0.5 / slowing, 1e-9);
  EXPECT_EQ(end.spin, Vector{});
  const double turn = 1 / slowing;
  EXPECT_NEAR(dimension == 2 ? std::cos(end.angle / 2) : end.orientation.w, std::cos(turn / 2), 1e-9);
}

TEST_P(Friction, HoldsALadderThatIsSteepEnough) {
  const auto fall = [&](double angle) {
    const Vector half = Vector{-std::cos(angle), std::sin(angle)} * 2.0;
    const Body ladder{.shape = Shape::segment(-half, half, 0.01), .position = {0.01 - half.x, 0.01 + half.y}};
    Scene scene = on_rough_floor(dimension, {ladder, plane({1, 0}, {})}, 0.4);
    scene.bodies[1].surface.friction = 0;
    return ladder.position.y - state_at(scene, 0.5).position.y;
  };
  // Moments about the foot's centre, with the floor's friction 0.01 below it.
  const auto excess = [](double angle) { return 2 * std::cos(angle) - 0.4 * (4 * std::sin(angle) + 0.01); };
  ASSERT_LT(excess(0.896), 0);
  ASSERT_GT(excess(0.893), 0);
  EXPECT_NEAR(fall(0.896), 0, 1e-12);
  EXPECT_GT(fall(0.893), 1e-4);
}

TEST(Slip, CurvesDownASlopeToWhereItsIntegralsSay) {
  const double speed = 2;
  const double pull = gravity * std::sin(0.3);
  const double drag = 0.5 * gravity * std::cos(0.3);
  const Scene scene = on_rough_floor(3, {slab(3, {0, 0, speed})}, 0.5, 0.3);
  const double time = drag * speed / (drag * drag - pull * pull);
  EXPECT_NE(state_at(scene, time - 1e-4).velocity, Vector{});
  const BodyState end = state_at(scene, time + 1e-5);
  EXPECT_EQ(end.velocity, Vector{});
  const Vector gone{pull / (4 * (drag * drag - pull * pull)), 0, 2 * drag / (4 * drag * drag - pull * pull)};
  EXPECT_TRUE(near(end.position, Vector{0, 0.25} + gone * (speed * speed), 1e-9));
}

TEST(RockingBlock, ComesToRestWhereItStoodAfterHousnersLosses) {
  Scene scene = on_rough_floor(2, {box({1, 4}, {0, 2}, {0.6, 0.15})}, 2);
  scene.bodies[0].spin.z = -0.3;
  World world(scene);
  ASSERT_TRUE(world.advance_to_next_impact(10));
  EXPECT_NEAR(world.state(0).spin.z, 0.3 * (1 - 1.5 / 17), 1e-8);
  world.advance_to(100);
  EXPECT_TRUE(near(world.state(0).position, {0, 2}, 1e-7));
  EXPECT_EQ(world.state(0).spin, Vector{});
}

TEST(Cannonballs, StandOnlyWithEnoughFriction) {
  const auto drop = [](double friction) {
    const double reach = std::sqrt(1.0 / 12);
    const Vector top{0, 0.5 + std::sqrt(2.0 / 3)};
    const Scene scene = on_rough_floor(
        3, {ball(top), ball({2 * reach, 0.5}), ball({-reach, 0.5, 0.5}), ball({-reach, 0.5, -0.5})}, friction);
    return top.y - state_at(scene, 20).position.y;
  };
  const double least = std::numbers::sqrt3 - std::numbers::sqrt2;
  EXPECT_NEAR(drop(least + 0.001), 0, 1e-12);
  EXPECT_GT(drop(least - 0.001), 0.5);
}

TEST(Spin, DiesAtASteadyRateUnderItsResistance) {
  Scene scene = on_rough_floor(3, {ball({0, 0.5})}, 0.2);
  scene.bodies[0].spin.y = 8;
  EXPECT_NEAR(state_at(scene, 100).spin.y, 8, 1e-12);
  scene.spinning_resistance = 0.01;
  EXPECT_NEAR(state_at(scene, 3).spin.y, 5, 1e-10);
  EXPECT_EQ(state_at(scene, 8.000001).spin, Vector{});
}

TEST(Spin, BendsASlidingBallAlongAParabola) {
  Scene scene = on_rough_floor(3, {ball({0, 0.5}, {3, 0})}, 0.2);
  scene.bodies[0].spin = {8, 5, 0};
  // It slips at (3, 0, -4), which friction takes 5/7 to stop.
  const Vector acceleration{-1.2, 0, 1.6};
  EXPECT_TRUE(near(state_at(scene, 0.7).position, Vector{2.1, 0.5} + acceleration * 0.245, 1e-10));
  EXPECT_TRUE(near(state_at(scene, 9).velocity, Vector{3, 0} + acceleration * (5.0 / 7), 1e-10));
}

TEST(Spin, CarriesABallRoundATurntableAtTwoSevenths) {
  Scene scene = on_rough_floor(3, {ball({1, 0.5}, {0, 0, -0.5})}, 1);
  scene.bodies[1].spin.y = 1;
  scene.bodies[0].spin.x = 1; // rolling, on a table that moves at (0, 0, -1)
  const BodyState end = state_at(scene, 3.5 * std::numbers::pi);
  EXPECT_TRUE(near(end.velocity, {0, 0, 0.5}, 1e-8));
  EXPECT_TRUE(near(end.position, {1 - 2 * 0.5 * 3.5, 0.5}, 1e-8));
}

TEST(Spin, SlowsABoxOnItsFourCorners) {
  Scene scene = on_rough_floor(3, {box({1, 0.2, 1}, {0, 0.1})}, 0.3);
  scene.bodies[0].spin.y = 6;
  const BodyState end = state_at(scene, 0.25);
  EXPECT_TRUE(near(end.spin, {0, 6 - 0.25 * 6 * 0.3 * gravity * std::sqrt(0.5)}, 1e-8));
  EXPECT_TRUE(near(end.position, {0, 0.1}, 1e-8));
}

TEST(Spin, TurnsABallAsSmallStepsOfItsSpinDo) {
  Scene scene = on_rough_floor(3, {ball({0, 0.5}, {30, 0})}, 0.2);
  scene.bodies[0].spin = {40, 25, 0};
  World world(scene);
  Vector mark{1, 0};
  constexpr int steps = 20'000;
  for (int step = 0; step < steps; ++step) {
    world.advance_to(2 * (step + 0.5) / steps);
    const Vector turn = world.state(0).spin * (2.0 / steps);
    const double angle = std::sqrt(dot(turn, turn));
    mark += cross(turn, mark) * (std::sin(angle) / angle) +
            cross(turn, cross(turn, mark)) * ((1 - std::cos(angle)) / (angle * angle));
  }
  const auto [w, x, y, z] = state_at(scene, 2).orientation;
  EXPECT_TRUE(near(mark, {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)}, 1e-5));
}

TEST(Tumbling, KeepsEnergyAndAngularMomentum) {
  Scene scene{.dimension = 3, .bodies = {box({1, 2, 3}, {})}};
  scene.bodies[0].spin = {0.1, 3, 0.1};
  Inertia& inertia = scene.bodies[0].inertia.emplace(2, 3, 4);
  inertia.rows[0].y = inertia.rows[1].x = 0.5;
  const Result result = run(scene, 200);
  EXPECT_NEAR(result.after.energy / result.before.energy, 1, 1e-10);
  EXPECT_TRUE(near(result.after.angular_momentum, result.before.angular_momentum, 1e-9));
}

TEST(Tumbling, PrecessesAHeavyTopSteadily) {
  // On a level axle of length 2, at a rate of weight × length / (moment × spin).
  const double rate = gravity * 2 / (0.5 * 50);
  Scene scene{.dimension = 3, .gravity = {0, -gravity}, .bodies = {ball({2, 0}, {0, 0, -2 * rate})}, .joints = {{}}};
  scene.bodies[0].inertia = Inertia(0.5, 0.3, 0.3);
  scene.bodies[0].spin = {50, rate, 0};
  EXPECT_TRUE(near(state_at(scene, 3).position, Vector{std::cos(3 * rate), 0, -std::sin(3 * rate)} * 2.0, 1e-8));
}

Scene with_pocket() {
  Scene scene{.bodies = {ball({0, 0}, {1, 0}), ball({-5, 0}, {1, 0}), ball({0, 3}, {1, 0}), fixed(ball({3, 0}))}};
  scene.bodies[3].pocket = true;
  return scene;
}

TEST(Pocket, RemovesWhatTouchesItAndSaysSo) {
  World world(with_pocket());
  std::vector<std::pair<double, std::size_t>> taken;
  world.on_collision([&](double time, const ContactResult& contact) {
    EXPECT_EQ(contact.b, 3U);
    taken.emplace_back(time, contact.a);
  });
  world.advance_to(10);
  ASSERT_EQ(taken.size(), 2U);
  EXPECT_NEAR(taken[0].first, 2, 1e-12);
  EXPECT_NEAR(taken[1].first, 7, 1e-12);
  EXPECT_EQ(taken[1].second, 1U);
  EXPECT_TRUE(world.state(0).removed);
  const Result result = world.result();
  EXPECT_TRUE(result.scene.bodies[0].removed && result.scene.bodies[1].removed && !result.scene.bodies[2].removed);
  EXPECT_DOUBLE_EQ(result.after.energy + result.notes.at(0).energy, result.before.energy);
  EXPECT_TRUE(refuses([&] { world.set_velocity(0, {1, 0}); }, {"pocket"}));
}

TEST(Pocket, KeepsItsBodiesInASavedStateAndCutsTheirJoints) {
  Scene scene = with_pocket();
  scene.joints = {{.kind = JointKind::rod, .a = 0, .b = 2, .points = {Vector{0, 0}, Vector{0, 3}}}};
  const Result result = run(parse_scene(file_of(run(scene, 4).scene)), 10);
  EXPECT_TRUE(near(result.scene.bodies[0].position, {2, 0}));
  EXPECT_TRUE(near(result.scene.bodies[1].position, {2, 0}));
  EXPECT_TRUE(near(result.scene.bodies[2].position, {10, 3}));
}

} // namespace
} // namespace carom::test
