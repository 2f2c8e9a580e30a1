// Joints' limits against closed forms.
#include "support/checkpoints.hpp"
#include "support/sections.hpp"

namespace carom::test {
namespace {

JointLoad stopped_joint(const Result& result) { return result.run.value_or(RunReport{}).joints.at(0); }
double stopped_position(const Result& result) { return stopped_joint(result).position.value_or(forever); }

/// It spins at 2 about its centre, and rebounds with half of that. Its moment is 1/8 in 2D, and 1/10 in 3D.
Scene spinning_between(int dimension, double low, double high) {
  Scene scene{.dimension = dimension, .bodies = {ball({})}, .joints = {{.limits = {{low, high}}, .restitution = 0.5}}};
  scene.bodies[0].spin = dimension == 2 ? Vector{0, 0, 2} : Vector{1, 2, 2} * (2.0 / 3);
  if (dimension == 2) {
    scene.bodies[0].angle = 20;
  } else {
    scene.joints[0].kind = JointKind::hinge;
    scene.joints[0].axis = {1, 2, 2};
  }
  return scene;
}

TEST(Limit, LetsAHingeBePlacedOverHalfATurnAway) {
  for (const double sense : {1.0, -1.0}) {
    Scene scene = spinning_between(3, -2, 2);
    const Vector axis = scene.bodies[0].spin / 2.0;
    scene.bodies[0].spin = axis * (2 * sense);
    World world(scene);
    world.advance_to(0.95);
    const auto place = [&](double angle) {
      const Vector part = axis * std::sin(angle / 2);
      world.set_state(0, {.orientation = {std::cos(angle / 2), part.x, part.y, part.z}, .spin = axis * -sense});
    };
    EXPECT_TRUE(refuses([&] { place(2.5); }, {"limits"}));
    place(-1.9 * sense);
    EXPECT_NEAR(world.joint_state(0).position, -1.9 * sense, 1e-9);
    world.advance_to(2.05);
    EXPECT_NEAR(world.joint_state(0).position, -1.5 * sense, 1e-8);
  }
}

TEST(Limit, StopsATurnAfterAnyNumberOfThem) {
  for (const int dimension : {2, 3}) {
    for (const double reach : {1.0, 40.0}) {
      World world(spinning_between(dimension, -reach, reach));
      std::vector<std::array<double, 3>> heard;
      world.on_collision([&](double time, const ContactResult& at) { heard.push_back({time, at.impulse, at.before}); });
      world.advance_to(3.5 * reach);
      EXPECT_NEAR(stopped_position(world.result()), -reach / 2, 1e-8);
      ASSERT_EQ(heard.size(), 2U);
      EXPECT_TRUE(near({heard[0][0], heard[0][1], heard[0][2]}, {reach / 2, dimension == 2 ? 0.375 : 0.3, -2}, 1e-9));
      EXPECT_NEAR(heard[1][0], 2.5 * reach, 1e-8);
    }
  }
}

TEST(Limit, IsAContactOfAnImpactInBothResolveAndRun) {
  const Scene cradle{
      .bodies = {ball({}, {1, 0}), ball({1, 0})},
      .joints = {{.kind = JointKind::slider, .a = 1, .points = {Vector{1, 0}}, .axis = {1, 0}, .limits = {{-5, 0}}}}};
  EXPECT_TRUE(has_velocities(resolve(cradle), {{-1, 0}, {0, 0}}));
  EXPECT_TRUE(has_velocities(run(cradle, 1), {{-1, 0}, {0, 0}}));

  const Result turned = resolve(spinning_between(2, -1, 0));
  ASSERT_EQ(turned.contacts.size(), 1U);
  EXPECT_TRUE(near({turned.contacts[0].impulse, turned.contacts[0].before, turned.contacts[0].after}, {0.375, -2, 1}));
  EXPECT_EQ(resolve(spinning_between(2, 0, 1)).collisions, 0U);

  const Scene door{.restitution = 0.8,
                   .bodies = {box({2, 0.2}, {1, 0}), ball({1.5, -0.6}, {0, 1})},
                   .joints = {{.limits = {{-1, 0}}}}};
  const Result struck = resolve(door);
  EXPECT_TRUE(
      has_velocities(run(door, 1e-12), {struck.scene.bodies[0].velocity, struck.scene.bodies[1].velocity}, 1e-9));
}

TEST(Limit, ItsOwnRestitutionComesBeforeATableOfItsBodies) {
  Scene scene = parse_scene(R"({"pairs": [{"between": ["m", "m"], "restitution": [[0, 1], [4, 0.5]]}],
    "bodies": [{"radius": 1, "position": [0, 0], "velocity": [2, 0], "material": "m"},
               {"radius": 1, "position": [0, 5], "fixed": true, "material": "m"}],
    "joints": [{"type": "slider", "bodies": ["0", "1"], "point": [0, 0], "axis": [1, 0], "limits": [-9, 0]}]})");
  for (const Result& result : {resolve(scene), run(scene, 1)}) EXPECT_TRUE(has_velocities(result, {{-1.5, 0}}));
  scene.joints[0].restitution = 0.25;
  for (const Result& result : {resolve(scene), run(scene, 1)}) EXPECT_TRUE(has_velocities(result, {{-0.5, 0}}));
}

TEST(Limit, CarriesAWeightOrAMotor) {
  const Scene arm{
      .restitution = 0.5, .gravity = {0, -10}, .bodies = {ball({2, 0})}, .joints = {{.limits = {{-0.5, 1}}}}};
  const Result rested = run(arm, 1e6);
  EXPECT_NEAR(stopped_position(rested), -0.5, 1e-8);
  EXPECT_NEAR(stopped_joint(rested).torque.z, 20 * std::cos(0.5), 1e-7);

  Scene lifted = arm;
  lifted.joints[0].motor = Motor{1, 30};
  EXPECT_NEAR(stopped_position(run(lifted, 1e6)), 1, 1e-8);
}

TEST(Limit, ThatIsElasticKeepsTheEnergyAndMomentaOfAFreeAssembly) {
  Scene scene{.bodies = {box({2, 0.2}, {-1, 0}, {0, 1}), box({1, 0.2}, {0.5, 0}, {0, 1})},
              .joints = {{.a = 0, .b = 1, .limits = {{-0.3, 0.4}}}}};
  scene.bodies[0].spin.z = 1;
  scene.bodies[0].velocity.y = 0;
  const Result result = run(scene, 30);
  EXPECT_GT(result.collisions, 10U);
  EXPECT_NEAR(result.after.energy, result.before.energy, 1e-8);
  EXPECT_TRUE(near(result.after.momentum, result.before.momentum, 1e-9));
  EXPECT_TRUE(near(result.after.angular_momentum, result.before.angular_momentum, 1e-9));
}

TEST(Limit, HoldsAFlapUnderACrowd) {
  for (const int count : {40, 120}) {
    Scene scene{.restitution = 0.2,
                .gravity = {0, -10},
                .domain = Domain{{0, -10}, {15, 100}},
                .bodies = {box({14.6, 0.4}, {7.5, -0.2})},
                .joints = {{.points = {Vector{0.2, -0.2}}, .limits = {{-0.05, 0.05}}}}};
    scene.friction = 0.5;
    for (int i = 0; i < count; ++i) {
      const int row = i / 12;
      scene.bodies.push_back(
          ball({0.7 + 1.15 * (i % 12 + 0.3 * (row % 2)), 0.7 + 1.15 * row}, {}, 1, 0.5 - 0.01 * (i % 5)));
    }
    const Result result = run(scene, 4);
    ASSERT_TRUE(has_note(result.notes, "crowd")) << count;
    EXPECT_NEAR(stopped_position(result), -0.05, count > 100 ? 1e-4 : 1e-6) << count;
  }
}

TEST(Limit, StaysInItsPlaceThroughSavedStatesAndCheckpoints) {
  for (const int dimension : {2, 3}) {
    World world(spinning_between(dimension, -10, 10));
    world.advance_to(4);
    EXPECT_NEAR(stopped_position(run(parse_scene(file_of(world.result().scene)), 9)), 6 - 8, 1e-8);
    const auto renumber = [](std::string& name, const std::string&) { name += name.starts_with("rigid") ? "000" : ""; };
    World other = parse_checkpoint(with_sections_changed(checkpoint_bytes(world), renumber)).world;
    World same = parse_checkpoint(checkpoint_bytes(world)).world;
    for (World* each : {&world, &other, &same}) each->advance_to(9);
    EXPECT_NEAR(stopped_position(other.result()), 6, 1e-8);
    EXPECT_EQ(account_of(same), account_of(world));
  }
}

TEST(Limit, IsRefusedWhereItMakesNoSense) {
  EXPECT_TRUE(refuses([] { resolve(spinning_between(2, 1, 2)); }, {"joint 0", "limits", "0 between"}));
  Scene scene = spinning_between(2, -1, 1);
  scene.joints[0].kind = JointKind::weld;
  EXPECT_TRUE(refuses([&] { resolve(scene); }, {"weld", "limits"}));
  scene.joints[0].limits.reset();
  EXPECT_TRUE(refuses([&] { resolve(scene); }, {"restitution", "limits"}));
}

} // namespace
} // namespace carom::test
