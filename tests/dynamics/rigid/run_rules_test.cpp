// A run agrees with `resolve`, touching is like almost touching, the frame does not matter, and what is far is not
// felt.
#include "soak/trials.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"
#include "support/regressions.hpp"

#include <numbers>

namespace carom::test {
namespace {

using namespace detail;

class RunRule : public testing::TestWithParam<Check> {};

TEST_P(RunRule, HoldsInOrdinaryScenes) {
  const std::uint64_t count = seeds(GetParam() == Check::resolve || GetParam() == Check::gap ? 200 : 40);
  std::uint64_t judged = 0;
  for (std::uint64_t turn = 0; turn < count; ++turn) {
    // The other seeds give nasty scenes, which take longer.
    const Trial trial = trial_in_time(turn / 2 * 4 + turn % 2, GetParam());
    const Judgement verdict = judge(trial);
    ASSERT_EQ(verdict.fault + verdict.refusal, "") << trial.seed << '\n' << file_of(trial.scene);
    judged += verdict.cut_short ? 0 : 1;
  }
  EXPECT_GE(judged, count / 8);
}
INSTANTIATE_TEST_SUITE_P(Rules, RunRule, testing::Values(Check::resolve, Check::gap, Check::frame, Check::far),
                         [](const auto& test) { return std::string(checks.at(static_cast<int>(test.param)).name); });

TEST(Frame, DoesNotMatterAmongRedundantOrLockedContacts) {
  // The seed gives the frame in which each once moved otherwise.
  for (const auto& [name, until, seed] : {std::tuple("stone-that-pivots-on-two-corners", 0.5, 1641),
                                          {"capsule-that-begins-to-slide", 0.5, 3381},
                                          {"balls-that-can-roll-only-for-a-moment", 0.25, 1236},
                                          {"heavy-box-beside-a-loaded-one", 0.25, 4259},
                                          {"corners-that-sink-into-each-other", 0.25, 1431},
                                          {"cubes-that-fall-between-walls", 0.5, 733},
                                          {"light-ball-in-a-locked-row", 4e-4, 2879},
                                          {"star-that-meets-a-post-and-the-floor", 0.5, 2601},
                                          {"cubes-that-overlap-along-an-edge", 4.4e-14, 623},
                                          {"balls-stepped-under-a-slanting-gravity", 0.25, 1988}}) {
    const Agreement agreement = frame_against_frame(regression(std::string("frames/") + name), until, seed);
    EXPECT_EQ(agreement.kind, Agreement::agrees) << name << ": " << agreement.detail;
  }
}

TEST(Run, FollowsALongImpactAsFarAsResolveDoes) {
  for (const std::string& name : regressions_in("long-impacts")) {
    const Agreement agreement = run_against_resolve(regression(name));
    EXPECT_EQ(agreement.kind, Agreement::agrees) << name << ": " << agreement.detail;
  }
}

TEST(Run, TakesAllTheImpactsOfAnInstantBeforeItSteps) {
  const Scene scene = regression("boxes-struck-beside-a-locked-row");
  ASSERT_TRUE(was_stepped(run(scene, 0.01)));
  EXPECT_EQ(run_against_resolve(scene).kind, Agreement::agrees);
}

View turned_and_shifted(Random& random, double size) {
  return {.orientation = {random.normal(), random.normal(), random.normal(), random.normal()},
          .shift = random_vector(random, 3) * size};
}

TEST(Frame, DoesNotPinchCubesThatFitBetweenWalls) {
  Random random(1);
  for (int turn = 0; turn < 20; ++turn) {
    const Scene scene = turned_and_shifted(random, 3)(freestanding(regression("frames/cubes-that-fall-between-walls")));
    EXPECT_TRUE(near(run(scene, 0.1).scene.bodies[2].velocity, scene.gravity * 0.1, 1e-7)) << turn;
  }
}

TEST(Frame, DoesNotLetAMovingWedgeFlingItsBalls) {
  constexpr int count = 14;
  const Vector normal = unit(Vector{-1, 3e-5});
  Scene scene{.gravity = {0, -1}, .bodies = {ball({}, {1, -1})}};
  for (int i = 1; i < count; ++i) scene.bodies.push_back(ball({0, static_cast<double>(i)}));
  scene.bodies.push_back(plane({1, 0}, {-0.5, 0}));
  scene.bodies.push_back(plane(normal, normal * -0.5));
  const Vector boost{0.7, 0.4};
  const Result result = run(View{.boost = boost}(scene), 0.1);
  ASSERT_TRUE(was_stepped(result));
  const std::vector<Body> unmoved = run(scene, 0.1).scene.bodies;
  for (int i = 0; i < count; ++i)
    EXPECT_TRUE(near(result.scene.bodies[i].velocity - boost, unmoved[i].velocity, 1e-3)) << i;
}

TEST(Frame, DoesNotPressALightBallInALockedRowAgainstItsWall) {
  const Scene row = regression("frames/light-ball-in-a-locked-row");
  Random random(1);
  for (int turn = 0; turn < 20; ++turn) {
    const Result result = resolve(turned_and_shifted(random, 5e7)(freestanding(row)));
    const double momentum = row.bodies[0].mass * row.bodies[0].velocity.x;
    for (const ContactResult& contact : result.contacts) {
      if (contact.a != 0 || contact.b != 4) continue;
      EXPECT_LE(contact.impulse, 1e-5 * momentum) << turn;
    }
  }
}

TEST(LoadedContact, LetsABallBeBouncedOffTheFloor) {
  const double side = std::sqrt(0.5);
  const Scene scene{
      .gravity = {0, -9.81},
      .bodies = {ball({0, 0.5}), ball({-side - 0.3, 0.5 + side + 0.25095}, {3, -2.019}), plane({0, 1}, {})}};
  // The striker arrives at (3, -3) after 0.1, and stops. The target takes that, and the floor turns it round.
  EXPECT_TRUE(has_velocities(run(scene, 0.100001), {{3, 3}, {}}, 1e-4));
}

TEST(LoadedContact, LeavesALightlyPressedCradleACradle) {
  Scene scene{.gravity = {0, -9.81}, .bodies = {ball({-1.001, 0}, {10, 0})}};
  for (std::size_t i = 1; i < 5; ++i) {
    const Vector centre{static_cast<double>(i - 1), 0};
    scene.bodies.push_back(ball(centre));
    scene.joints.push_back({JointKind::rod, i, ground, {centre, {centre.x + 1e-4 * (1.5 - centre.x), 6}}});
  }
  EXPECT_TRUE(has_velocities(run(scene, 2e-4), {{}, {}, {}, {}, {10, 0}}, 5e-3));
}

/// A cue ball that is `start` from an object ball, which is `gap` from a cushion above its centre.
Scene ball_on_the_rail(double start, double gap) {
  const double radius = 0.028575;
  const Vector to_nose = unit(Vector{0, 0.963, 0.27});
  Scene scene{.dimension = 3,
              .restitution = 0.9,
              .gravity = {0, 0, -9.81},
              .bodies = {ball({0, -2 * radius - start, radius}, {0, 2, 0}, 0.17, radius),
                         ball({0, 0, radius}, {}, 0.17, radius), plane({0, 0, 1}, {}),
                         plane(-to_nose, Vector{0, 0, radius} + to_nose * (radius + gap))},
              .friction = 0.1};
  scene.bodies[2].surface.restitution = 0;
  return scene;
}

TEST(LoadedContact, ABallOnTheRailIsLikeOneANanometreOffIt) {
  const std::vector<Body> resolved = resolve(ball_on_the_rail(0, 0)).scene.bodies;
  for (const double gap : {0.0, 1e-10, 1e-9}) {
    EXPECT_TRUE(
        has_velocities(run(ball_on_the_rail(1e-6, gap), 1e-6), {resolved[0].velocity, resolved[1].velocity}, 1e-3))
        << gap;
  }
}

/// Logs or spheres on a floor, each in the hollow of two or three others.
Scene pyramid(int dimension, int rows, double friction) {
  Scene scene{.dimension = dimension, .restitution = 0.2, .gravity = {0, -9.81}, .friction = friction};
  const Vector up =
      dimension == 2 ? Vector{0.5, std::sqrt(0.75)} : Vector{0.5, std::sqrt(2 / 3.0), std::sqrt(1 / 12.0)};
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < rows - row; ++i) {
      for (int j = 0; j < (dimension == 2 ? 1 : rows - row - i); ++j)
        scene.bodies.push_back(ball(Vector{i + j / 2.0, 0.5, j * std::sqrt(0.75)} + up * static_cast<double>(row)));
    }
  }
  scene.bodies.push_back(plane({0, 1}, {}));
  return scene;
}

double fall_of_top(const Scene& scene, double until) {
  const std::size_t top = scene.bodies.size() - 2;
  return scene.bodies[top].position.y - run(scene, until).scene.bodies[top].position.y;
}

TEST(Pile, StandsWhereverAnEquilibriumExists) {
  // The least friction is 2 - √3 for three logs and √3 - √2 for four spheres. The others are from a linear program.
  for (const auto& [dimension, rows, least] :
       {std::tuple(2, 2, 2 - std::numbers::sqrt3), std::tuple(2, 4, 0.473), std::tuple(2, 6, 0.514),
        std::tuple(3, 2, std::numbers::sqrt3 - std::numbers::sqrt2)}) {
    SCOPED_TRACE(least);
    EXPECT_GT(fall_of_top(pyramid(dimension, rows, 0.98 * least), 0.1), 1e-5);
    for (const double more : {1.02, 1.3, 3.0}) EXPECT_EQ(fall_of_top(pyramid(dimension, rows, more * least), 5), 0);
  }
  // These could also roll apart without slipping.
  EXPECT_EQ(fall_of_top(pyramid(3, 3, 0.6), 5), 0);
}

TEST(Pile, StandsInAnyFrame) {
  const View view{.angle = 0.7, .mirrored = true, .boost = {2, 1}, .reversed_order = true};
  Scene later = pyramid(2, 4, 0.6);
  later.time = 2;
  EXPECT_TRUE(near(run(view(pyramid(2, 4, 0.6)), 2).scene.bodies[1].position, view(later).bodies[1].position, 1e-7));
}

TEST(Pile, StandsBesideAPuckThatSlidesOnItsTable) {
  for (const double friction : {0.49, 0.6}) {
    Scene scene = pyramid(2, 4, friction);
    scene.bodies.back().position.y = -1;
    scene.bodies.push_back(box({40, 1}, {0, -0.5}));
    scene.bodies.back().mass = 100;
    scene.bodies.push_back(box({1, 0.4}, {8, 0.2}, {6, 0}));
    const std::vector<Body> bodies = run(scene, 2).scene.bodies;
    EXPECT_TRUE(near(bodies[9].position, scene.bodies[9].position, 1e-8));
    EXPECT_NEAR(bodies[12].position.x, 8 + 18 / (friction * 9.81), 1e-8);
  }
}

TEST(Pile, ADrawerThatFitsExactlyIsNotPinched) {
  const Scene scene{.dimension = 3,
                    .gravity = {6, -10, 0},
                    .bodies = {box({3, 1, 1}, {0, 0.5, 0}), plane({0, 1, 0}, {}), plane({0, 0, 1}, {0, 0, -0.5}),
                               plane({0, 0, -1}, {0, 0, 0.5})},
                    .friction = 0.4};
  EXPECT_TRUE(has_velocities(run(scene, 1), {{2, 0, 0}}, 1e-7));
}

TEST(Pile, StruckFromAboveStaysItsOwnMirrorImage) {
  Scene scene = pyramid(2, 5, 0.3);
  scene.restitution = 0.9;
  scene.bodies.push_back(ball(scene.bodies[14].position + Vector{0, 1}, {0, -5}, 5));
  const std::vector<Body> bodies = run(scene, 0.1).scene.bodies;
  for (int first = 0, width = 5; width > 0; first += width--) {
    for (int i = 0; i < width; ++i)
      EXPECT_NEAR(bodies[first + i].velocity.x, -bodies[first + width - 1 - i].velocity.x, 1e-11);
  }
}

TEST(Rebound, ARubberBallThatRollsIntoAWallLeavesTheFloor) {
  for (const Law law : {Law::cascade, Law::simultaneous, Law::serial, Law::hybrid}) {
    for (const double friction : {1.01, 1.5, 5.0}) {
      Scene scene{.options = {law},
                  .restitution = 0.9,
                  .gravity = {0, -9.81},
                  .bodies = {ball({-0.5, 0.5}, {2, 0}), plane({-1, 0}, {}), plane({0, 1}, {})},
                  .friction = friction};
      scene.bodies[0].spin.z = -4;
      // The wall stops a slip of 2, and a third of that goes to the centre.
      EXPECT_TRUE(has_velocities(resolve(scene), {{-1.8, 2 / 3.0}}, 1e-9)) << law_name(law) << friction;
      EXPECT_TRUE(has_velocities(run(scene, 0), {{-1.8, 2 / 3.0}}, 1e-9)) << law_name(law) << friction;
    }
  }
}

TEST(Seam, ABallRightOnItStrikesBothBoxesInAnyFrame) {
  const Scene scene{.bodies = {ball({-1, 0}, {1, 0}), box({1, 1}, {0, 0.5}), box({1, 1}, {0, -0.5})}};
  for (int turn = 0; turn < 20; ++turn) {
    const View view{.angle = 0.3 * turn, .shift = {3, -7}};
    // Each box answers a blow on its corner as a mass of 0.4, so the ball meets 0.8.
    EXPECT_NEAR(length(resolve(view(scene)).scene.bodies[0].velocity), 1 / 9.0, 1e-9) << turn;
  }
}

TEST(Seam, ThreeCubesThatMeetAtACornerAreAlike) {
  Scene scene{.dimension = 3};
  for (int axis = 0; axis < 3; ++axis)
    scene.bodies.push_back(box({1, 1, 1}, axis_vector<double>(axis), -axis_vector<double>(axis)));
  const std::vector<Body> bodies = resolve(scene).scene.bodies;
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(bodies[axis].velocity[axis], bodies[0].velocity.x, 1e-12);
    EXPECT_NEAR(bodies[axis].velocity[(axis + 1) % 3], bodies[axis].velocity[(axis + 2) % 3], 1e-12);
  }
}

TEST(Cascade, OfBoxesThatCollapseOnALightOneIsTheSameWhenTurned) {
  const View view{.angle = 0.7, .orientation = {0.5, -0.3, 0.8, 0.1}, .shift = {3, -7, 2}};
  for (const double restitution : {0.7, 0.3}) {
    const Scene scene = random_cluster(17, {.walls = true, .mass_ratio = 1e9, .restitution = restitution});
    EXPECT_LE(motion_distance(resolve(view(scene)).scene, view(resolve(scene).scene), scene), 1e-7);
  }
}

} // namespace
} // namespace carom::test
