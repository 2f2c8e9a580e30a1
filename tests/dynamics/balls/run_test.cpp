// The ball engine against closed forms.
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {
namespace {

using namespace detail;

Vector position(const Result& result, std::size_t body = 0) { return result.scene.bodies.at(body).position; }

TEST(Run, CountsPi) {
  Scene scene = example_scene("pi");
  scene.bodies[2].mass = 1e8;
  const Result result = run(scene, 1e9);
  EXPECT_EQ(result.collisions, 31415U);
  EXPECT_NEAR(result.after.energy / result.before.energy, 1, 1e-12);
}

TEST(Run, SendsATouchingClusterThroughTheChosenLaw) {
  for (const LawInfo& info : laws()) {
    Scene scene = example_scene("break", info.law);
    const Result at_once = resolve(scene);
    scene.bodies[0].position.x -= 10;
    EXPECT_LE(motion_distance(run(scene, 1.001).scene, at_once.scene, scene), 1e-7) << info.name;
  }
}

TEST(Run, FollowsBilateralWithAPlasticPass) {
  const Result result =
      run({.options = {Law::bilateral}, .bodies = {ball({0, 0}, {1, 0}), ball({1, 0}), ball({2, 0}, {1, 0})}}, 1);
  EXPECT_TRUE(has_velocities(result, {{1 / 3.0, 0}, {5 / 6.0, 0}, {5 / 6.0, 0}}));
  EXPECT_TRUE(has_note(result.notes, "plastic-pass"));
}

TEST(Run, KeepsACradlePeriodicForAThousandSwings) {
  Scene scene = example_scene("cradle");
  scene.domain = Domain{{-1.5, -2}, {5.5, 2}};
  const Result result = run(scene, 4000.5);
  EXPECT_TRUE(near(position(result, 4), {4.5, 0}, 1e-8));
  EXPECT_EQ(result.collisions, 10'004U);
}

TEST(Run, PassesThroughInelasticCollapse) {
  const Result result = run({.restitution = 0.05, .bodies = {ball({-2, 0}, {3, 0}), ball({0, 0}), ball({2, 0})}}, 100);
  EXPECT_TRUE(has_velocities(result, {{1, 0}, {1, 0}, {1, 0}}, 1e-9));
  EXPECT_TRUE(near(position(result, 1), {100, 0}, 1e-6));
  EXPECT_TRUE(has_note(result.notes, "collapse"));
}

TEST(Run, StartsNoImpactFromRoundOff) {
  const View turned{.angle = 0.3, .shift = {40, 17}};
  EXPECT_EQ(run(turned(example_scene("break")), 100).collisions, 10U);
}

TEST(Run, LetsAnExactGrazePass) {
  for (const Body& other : {ball({5, 1}), fixed(ball({5, 1})), fixed(box({1, 1}, {5, 1}))}) {
    EXPECT_EQ(run(View{.angle = 0.4}({.bodies = {ball({0, 0}, {1, 0}), other}}), 10).collisions, 0U);
  }
}

TEST(Run, TunnelsThroughNothing) {
  const Body wall = fixed({.shape = Shape::segment({0, -1}, {0, 1}), .position = {1, 0}});
  EXPECT_TRUE(near(position(run({.bodies = {ball({0, 0}, {1e9, 0}, 1, 1e-6), wall}}, 2e-9)), {-2e-6, 0}, 1e-12));
  const Result far = run({.bodies = {ball({-1e9, 0.6}, {1, 0}), ball({0, 0})}}, 2e9);
  EXPECT_TRUE(has_velocities(far, {{0.36, 0.48}, {0.64, -0.48}}, 1e-9));
}

TEST(Run, BouncesOffCornersAndEdges) {
  const Result corner = run({.bodies = {ball({0.3, 3}, {0, -1}), fixed(box({2, 2}, {-1, -1}))}}, 4);
  EXPECT_TRUE(has_velocities(corner, {{0.96, 0.28}}));
  const Result edge =
      run({.dimension = 3, .bodies = {ball({0.3, 3, -9}, {0, -1, 3}), fixed(box({2, 2, 20}, {-1, -1, 0}))}}, 4);
  EXPECT_TRUE(has_velocities(edge, {{0.96, 0.28, 3}}));
}

TEST(Run, FeelsNoSeamsWhileSlidingOrLanding) {
  for (const int dimension : {2, 3}) {
    for (const double sunk : {0.0, 1e-12, -1e-12, 1e-4}) {
      const double depth = dimension == 3 ? 1 : 0;
      Scene scene{.dimension = dimension, .bodies = {ball({0.25, 0.5 - sunk, 0}, {1, 0, 0})}};
      for (int i = 0; i < 12; ++i) {
        for (int side = 0; side < dimension - 1; ++side)
          scene.bodies.push_back(fixed(box({1, 1, depth}, {i + 0.5, -0.5, depth * (side - 0.5)})));
      }
      const View turned{.angle = 0.5, .orientation = {3, 1, 2, -1}};
      EXPECT_EQ(run(scene, 10).collisions, 0U) << dimension << ' ' << sunk;
      EXPECT_LE(motion_distance(run(turned(scene), 10).scene, turned(scene), scene), 1e-12) << dimension << ' ' << sunk;
      scene.bodies[0] = ball({1 + sunk / 10, 0.5 + 3e-3, 0}, {1, -1e-3, 0});
      EXPECT_TRUE(has_velocities(run(scene, 10), {{1, 1e-3, 0}})) << dimension << ' ' << sunk;
    }
  }
}

TEST(Run, MeetsMovingObstacles) {
  Body pusher = fixed(box({1, 4}, {0, 0}, {1, 0}));
  EXPECT_TRUE(near(position(run({.bodies = {ball({3, 0}), pusher}}, 5)), {9, 0}));
  // In a ring the pusher comes round again and again, and each blow swaps the ball's speed between 0 and 2.
  pusher.position = {0, 5};
  const Result ring = run({.domain = Domain{{0, 0}, {10, 10}, {true, true}}, .bodies = {ball({3, 5}), pusher}}, 83);
  EXPECT_EQ(ring.collisions, 11U);
  EXPECT_TRUE(has_velocities(ring, {{2, 0}}));
}

TEST(Run, StopsAtACrushAndKeepsItsState) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    World world(
        {.restitution = restitution, .bodies = {ball({2, 0}), plane({1, 0}, {}, {1, 0}), plane({-1, 0}, {4, 0})}});
    EXPECT_TRUE(refuses([&] { world.advance_to(10); }, {"crush", "at time", "\"0\""}));
    EXPECT_NEAR(world.time(), 3, 1e-4);
    EXPECT_TRUE(near(world.state(0).position, {3.5, 0}, 1e-4));
  }
}

TEST(Run, TreatsAClosedRingAsOneBody) {
  Scene scene{.domain = Domain{{0, 0}, {4, 9}, {true, true}}};
  for (int i = 0; i < 4; ++i) scene.bodies.push_back(ball({i + 0.5, 5}, {i == 0 ? 4.0 : 0.0, 0}));
  const Result result = run(scene, 10);
  EXPECT_TRUE(near(position(result), {2.5, 5}, 1e-9));
  EXPECT_TRUE(has_note(result.notes, "locked"));
}

TEST(Run, TurnsSpinningBalls) {
  Scene scene{.bodies = {ball({})}};
  scene.bodies[0].spin = {0, 0, 2};
  EXPECT_EQ(run(scene, 5).scene.bodies[0].angle, 10);
  scene.dimension = 3;
  const Quaternion turned = run(scene, 5).scene.bodies[0].orientation;
  EXPECT_TRUE(near({turned.w, turned.x, turned.z}, {std::cos(5.0), 0, std::sin(5.0)}));
}

TEST(World, GivesTheSameBitsHoweverTimeIsCut) {
  const Scene scene = example_scene("cooling-gas");
  World cut(scene);
  for (int i = 1; i <= 300; ++i) {
    cut.advance_to(0.1 * i, cut.collisions() + 7);
    cut.advance_to(0.1 * i);
  }
  const Result whole = run(scene, 30);
  for (std::size_t i = 0; i < whole.scene.bodies.size(); ++i) ASSERT_EQ(cut.state(i).position, position(whole, i));
}

TEST(World, TellsItsListenerOfEachCollision) {
  World world({.bodies = {ball({0, 0}, {2, 0}), ball({3, 0}), plane({-1, 0}, {5.5, 0})}, .time = 10});
  std::vector<Vector> heard;
  world.on_collision([&](double time, const ContactResult& contact) {
    heard.push_back({time, contact.point.x, contact.impulse});
    EXPECT_EQ(world.time(), time);
    EXPECT_TRUE(refuses([&] { world.advance_to(99); }, {"listener"}));
  });
  world.advance_to(forever, 2);
  EXPECT_EQ(heard, (std::vector<Vector>{{11, 2.5, 2}, {12, 5.5, 4}}));
  EXPECT_EQ(world.time(), 12);
  EXPECT_TRUE(refuses([&] { world.advance_to(11); }, {"forward"}));
  world.on_collision(nullptr);
  EXPECT_TRUE(refuses([&] { world.advance_to(forever, 9); }, {"never end"}));
}

TEST(World, RefusesListedContacts) {
  EXPECT_TRUE(refuses([] { World({.bodies = {ball({})}, .contacts = std::vector<ListedContact>{}}); }, {"contacts"}));
}

} // namespace
} // namespace carom::test
