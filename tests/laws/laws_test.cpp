// The laws against closed forms.
#include "support/expect.hpp"

#include <cmath>

namespace carom::test {
namespace {

const double root3 = std::sqrt(3.0); // NOLINT(modernize-use-std-numbers)

Result resolved(std::string_view name, Law law = Law::cascade) { return resolve(example_scene(name, law)); }

TEST(EveryLaw, GivesTheTextbookResultForOneContact) {
  for (const LawInfo& info : laws()) {
    const double tolerance = info.law == Law::spring || info.law == Law::hertz ? 1e-7 : 1e-12;
    const Result result = resolve(
        {.options = {info.law}, .restitution = 0.5, .bodies = {ball({0, 0}, {3, 1}, 2), ball({1, 0}, {-1, 0}, 6)}});
    EXPECT_TRUE(has_velocities(result, {{-1.5, 1}, {0.5, 0}}, tolerance)) << info.name;
    EXPECT_NEAR(result.contacts.at(0).impulse, 9, tolerance) << info.name;
    EXPECT_EQ(result.contacts.at(0).before, -4);
    EXPECT_EQ(result.collisions, 1U) << info.name;
  }
}

TEST(Cascade, PassesABlowAlongARow) {
  EXPECT_TRUE(has_velocities(resolved("cradle"), {{}, {}, {}, {}, {1, 0}}));
  EXPECT_TRUE(has_velocities(resolved("cradle-two-in"), {{}, {}, {}, {1, 0}, {1, 0}}));
  EXPECT_TRUE(has_velocities(resolved("two-hit-one"), {{-1, 0}, {}, {2, 0}}));
}

TEST(Cascade, GivesBlocksNoSpin) {
  const Result result = resolved("one-hits-two-blocks");
  EXPECT_TRUE(has_velocities(result, {{}, {}, {2, 0}}));
  for (const Body& body : result.scene.bodies) EXPECT_TRUE(near(body.spin, {}));
  EXPECT_TRUE(has_velocities(resolved("bar-hits-two"), {{}, {2, 0}, {2, 0}}));
}

TEST(Cascade, EndsThreeInelasticPucksAfterThreeCollisions) {
  // Each collision mixes two speeds as 0.1 and 0.9: (2, 0, 0), (0.2, 1.8, 0), (0.2, 0.18, 1.62).
  const Result result = resolved("one-hits-two-inelastic");
  EXPECT_TRUE(has_velocities(result, {{0.182, 0}, {0.198, 0}, {1.62, 0}}));
  EXPECT_EQ(result.collisions, 3U);
}

TEST(Cascade, SendsTheBreakDownBothEdges) {
  std::vector<Vector> expected(16);
  expected[0] = {-2, 0};
  expected[11] = {6, -2 * root3};
  expected[15] = {6, 2 * root3};
  const Result result = resolved("break");
  EXPECT_TRUE(has_velocities(result, expected));
  EXPECT_EQ(result.contacts.size(), 31U);
}

TEST(Cascade, TakesCollapseToItsLimit) {
  const Result result = resolved("collapse");
  EXPECT_TRUE(has_velocities(result, {{1, 0}, {1, 0}, {1, 0}}, 1e-9));
  EXPECT_TRUE(has_note(result.notes, "collapse"));
  Scene heavy = example_scene("heavy-on-light");
  heavy.restitution = 0.5;
  EXPECT_TRUE(has_velocities(resolve(heavy), {{}, {}}, 1e-9));
}

TEST(Cascade, CountsPiInsideOneImpact) {
  const Result result = resolve({.bodies = {plane({1, 0}, {}), ball({0.5, 0}), ball({1.5, 0}, {-1, 0}, 1e8)}});
  EXPECT_EQ(result.collisions, 31415U);
}

TEST(Cascade, ACollapseAtRightAnglesDoesNotDeadenABounce) {
  Scene scene = example_scene("heavy-on-light");
  scene.restitution = 0.5;
  scene.bodies[1].velocity = {0, -1e-3};
  scene.bodies.push_back(fixed(ball({-0.5, -1})));
  EXPECT_TRUE(has_velocities(resolve(scene), {{}, {0, 0.5e-3}}));
}

TEST(Cascade, FinishesWithSimultaneousPastItsLimit) {
  Scene scene = example_scene("cradle");
  scene.options.step_limit = 2;
  const Result result = resolve(scene);
  EXPECT_TRUE(has_note(result.notes, "limit"));
  // The third ball comes off the last two at -1/3, and then off the first two.
  EXPECT_TRUE(has_velocities(result, {{-2 / 9.0, 0}, {-2 / 9.0, 0}, {1 / 9.0, 0}, {2 / 3.0, 0}, {2 / 3.0, 0}}));
}

TEST(Cascade, KeepsALargeInelasticRackSymmetric) {
  Scene scene{.restitution = 0.7, .bodies = {ball({-1, 0}, {10, 0})}};
  constexpr int rows = 24;
  for (int row = 0; row < rows; ++row) {
    for (int place = 0; place <= row; ++place) scene.bodies.push_back(ball({row * root3 / 2, place - row / 2.0}));
  }
  const Result result = resolve(scene);
  EXPECT_TRUE(has_note(result.notes, "collapse"));
  for (int row = 0, first = 1; row < rows; first += ++row) {
    for (int place = 0; place <= row; ++place) {
      const Vector mirror = result.scene.bodies[first + row - place].velocity;
      EXPECT_TRUE(near(result.scene.bodies[first + place].velocity, {mirror.x, -mirror.y}, 1e-8));
    }
  }
}

TEST(Simultaneous, TreatsTouchingBodiesAsOne) {
  EXPECT_TRUE(
      has_velocities(resolved("cradle", Law::simultaneous), {{-0.6, 0}, {0.4, 0}, {0.4, 0}, {0.4, 0}, {0.4, 0}}));
}

TEST(Simultaneous, LeavesOutSeparatingContactsThatWouldAddEnergy) {
  // Holding the second contact at e = 0 while the first rebounds would end with more energy.
  const MatrixProblem problem{.mass = Matrix::diagonal({1, 1, 1}),
                              .jacobian = {{-1, 1, 0}, {0, -1, 1}},
                              .velocity = {1, 0, 0.8},
                              .restitution = {1, 0}};
  const MatrixImpact result = resolve(problem, {Law::simultaneous});
  EXPECT_TRUE(near({result.velocity[0], result.velocity[1], result.velocity[2]}, {0, 0.9, 0.9}));
}

TEST(Simultaneous, SharesImpulseEvenlyAmongRedundantContacts) {
  const Result result = resolved("box-lands-flat-3d", Law::simultaneous);
  EXPECT_TRUE(has_velocities(result, {{1, 0, 1}}));
  ASSERT_EQ(result.contacts.size(), 4U);
  for (const ContactResult& contact : result.contacts) EXPECT_NEAR(contact.impulse, 0.75, 1e-12);
}

TEST(Simultaneous, LeavesJointsOutOfTheLeastNorm) {
  // A pinned bar meets stops at levers 1 and 2. Together they take its angular momentum, as 1 : 2.
  Body bar = box({6, 1}, {0, 0});
  bar.inertia = 5;
  bar.spin = {0, 0, -1};
  const Result result = resolve({.options = {Law::simultaneous},
                                 .restitution = 0,
                                 .bodies = {bar, fixed(ball({1, -1})), fixed(ball({2, -1}))},
                                 .joints = {{.a = 0}}});
  EXPECT_NEAR(result.contacts.at(0).impulse, 1, 1e-12);
  EXPECT_NEAR(result.contacts.at(1).impulse, 2, 1e-12);
}

TEST(Bilateral, SolvesTheContactMatrixExample) {
  EXPECT_TRUE(
      has_velocities(resolved("contact-matrix", Law::bilateral), {{1, 2}, {1 / 3.0, 1}, {-1, 1}, {1 / 3.0, 2}}));
}

TEST(Bilateral, IsItsOwnInverseWhenElastic) {
  const Scene scene = example_scene("four-disks", Law::bilateral);
  const Result twice = resolve(resolve(scene).scene);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i)
    EXPECT_TRUE(near(twice.scene.bodies[i].velocity, scene.bodies[i].velocity));
  EXPECT_TRUE(has_note(twice.notes, "pull"));
}

TEST(Bilateral, UsesLeastSquaresWhereRedundantContactsDisagree) {
  // Two copies of one row ask for speeds 1 and 0, and get the mean.
  const MatrixProblem problem{.mass = Matrix::diagonal({1, 1}),
                              .jacobian = {{1, 1}, {1, 1}},
                              .velocity = {-1, 0},
                              .restitution = {1, 0},
                              .joints = {{0, 1}}};
  const MatrixImpact result = resolve(problem, {Law::bilateral});
  EXPECT_NEAR(result.velocity[0], 0.5, 1e-12);
  EXPECT_NEAR(result.impulse[0], 0.75, 1e-12);
  EXPECT_NEAR(result.joint_impulse[0], -1.5, 1e-12);
}

TEST(Locks, MakeAFullFrameOneBodyWithNoLoss) {
  for (const LawInfo& info : laws()) {
    const Result result = resolved("balls-in-a-frame", info.law);
    EXPECT_TRUE(has_velocities(result, {{1, 0}, {1, 0}, {1, 0}, {-1, 0}}, 1e-8)) << info.name;
    EXPECT_TRUE(has_note(result.notes, "locked")) << info.name;
  }
}

TEST(Locks, LoseTheirStartingSpeedAndSayWhatItCost) {
  const Result result = resolve({.bodies = {ball({0, 0}, {2, 1}), plane({1, 0}, {-0.5, 0}), plane({-1, 0}, {0.5, 0})}});
  EXPECT_TRUE(has_velocities(result, {{0, 1}}));
  ASSERT_EQ(result.notes.at(0).code, "locked");
  EXPECT_NEAR(result.notes[0].energy, 2, 1e-12);
}

TEST(Locks, AreFoundInAJammedCrystal) {
  Scene scene{.domain = Domain{{0, 0}, {12, 6 * root3}, {true, true}}};
  for (int row = 0; row < 12; ++row) {
    for (int place = 0; place < 12; ++place) scene.bodies.push_back(ball({place + 0.5 * (row % 2), row * root3 / 2}));
  }
  scene.bodies[5].velocity = {144, 288};
  const Result result = resolve(scene);
  EXPECT_EQ(result.contacts.size(), 3 * 144U);
  EXPECT_TRUE(has_velocities(result, std::vector<Vector>(144, {1, 2}), 1e-10));
}

TEST(Locks, DependOnHowTheWallsMove) {
  const auto between_walls = [](double left, double right) {
    return resolve(
        {.bodies = {ball({0, 0}), plane({1, 0}, {-0.5, 0}, {left, 0}), plane({-1, 0}, {0.5, 0}, {right, 0})}});
  };
  EXPECT_TRUE(has_velocities(between_walls(1, 1), {{1, 0}}));
  EXPECT_TRUE(has_note(between_walls(1, 1).notes, "locked"));
  EXPECT_TRUE(has_velocities(between_walls(1, 3), {{2, 0}}));
  EXPECT_FALSE(has_note(between_walls(1, 3).notes, "locked"));
  EXPECT_TRUE(refuses([&] { between_walls(1, 0.5); }, {"crush", R"("0"-"1")", R"("0"-"2")"}));
}

TEST(Joints, TurnAPinnedBarAboutItsEnd) {
  // The tip of a thin bar of mass 3 weighs 1 to the ball, so the two swap speeds.
  Body bar = box({2, 0.2}, {1, 0});
  bar.mass = 3;
  bar.inertia = 1;
  const Result result = resolve({.bodies = {ball({2, 0.6}, {0, -1}), bar}, .joints = {{.a = 1}}});
  EXPECT_TRUE(has_velocities(result, {{}, {0, -0.5}}));
  EXPECT_NEAR(result.scene.bodies[1].spin.z, -0.5, 1e-12);
}

TEST(Joints, ARopeSnapsOnlyWhenTaut) {
  Scene scene{.restitution = 0.5,
              .bodies = {ball({0, -2}, {1, -2})},
              .joints = {{.kind = JointKind::rope, .points = {{{0, -2}, {0, 0}}}}}};
  EXPECT_TRUE(has_velocities(resolve(scene), {{1, 1}}));
  scene.joints[0].length = 2.1;
  EXPECT_TRUE(has_velocities(resolve(scene), {{1, -2}}));
}

TEST(Joints, ThatStartToPartAreStoppedWithANote) {
  const Result result = resolve({.bodies = {ball({0, 0}, {1, 0}), ball({3, 0})},
                                 .joints = {{.kind = JointKind::weld, .a = 0, .b = 1, .points = {{{1.5, 0}}}}}});
  EXPECT_TRUE(has_velocities(result, {{0.5, 0}, {0.5, 0}}));
  EXPECT_TRUE(has_note(result.notes, "joint"));
}

TEST(Restitution, IsTheSmallerUnlessAPairSaysOtherwise) {
  Scene scene{.restitution = 0.9, .bodies = {ball({0.5, 0}, {-1, 0}), plane({1, 0}, {})}};
  scene.bodies[0].surface = {"ball", 1};
  scene.bodies[1].surface.material = "cushion";
  EXPECT_TRUE(has_velocities(resolve(scene), {{0.9, 0}}));
  scene.pairs = {{{"cushion", "ball"}, 0.95}};
  EXPECT_TRUE(has_velocities(resolve(scene), {{0.95, 0}}));
}

} // namespace
} // namespace carom::test
