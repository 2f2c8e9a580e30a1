// Motors against closed forms, from event to event and in time steps.
#include "support/checkpoints.hpp"
#include "support/regressions.hpp"
#include "support/sections.hpp"

namespace carom::test {
namespace {

JointLoad joint_in(const Result& result, std::size_t index = 0) {
  return result.run.value_or(RunReport{}).joints.at(index);
}
double position_in(const Result& result, std::size_t index = 0) {
  return joint_in(result, index).position.value_or(forever);
}
double speed_in(const Result& result, std::size_t index = 0) { return joint_in(result, index).speed.value_or(forever); }

/// A disk with a moment of 1/8, on a pin through its centre.
Scene driven_disk(const Motor& motor) { return {.bodies = {ball({})}, .joints = {{.motor = motor}}}; }

/// A ball with a moment of 1/10, on an oblique hinge through its centre.
Scene driven_ball(const Motor& motor) {
  Scene scene{
      .dimension = 3, .bodies = {ball({})}, .joints = {{.kind = JointKind::hinge, .axis = {1, 2, 2}, .motor = motor}}};
  scene.bodies[0].orientation = {0.5, 0.5, -0.5, 0.5};
  return scene;
}

/// A bob that hangs 2 below its pin, with a weight of 10.
Scene driven_pendulum(const Motor& motor) {
  return {.gravity = {0, -10}, .bodies = {ball({0, -2})}, .joints = {{.motor = motor}}};
}

/// A platform of mass 20 that a motor lifts between smooth walls, under grains of unit mass that are falling onto it.
Scene lift_under_grains(int count, const Motor& motor) {
  Body platform = box({14.9, 1}, {7.5, -0.5});
  platform.mass = 20;
  Scene scene{.restitution = 0.2,
              .gravity = {0, -10},
              .domain = Domain{{0, -100}, {15, 100}, {}, {.friction = 0}},
              .bodies = {platform},
              .joints = {{.kind = JointKind::slider, .points = {platform.position}, .axis = {0, 1}, .motor = motor}}};
  scene.friction = 0.5;
  for (int i = 0; i < count; ++i) {
    const int row = i / 12;
    const Vector place{0.7 + 1.15 * (i % 12 + 0.3 * (row % 2) + 0.01 * (i % 7)), 0.7 + 1.15 * row};
    scene.bodies.push_back(ball(place, {}, 1, 0.5 - 0.01 * (i % 5)));
  }
  return scene;
}

TEST(Motor, SpinsADiskUpWithItsWholeTorqueAndThenHoldsItsSpeed) {
  for (const double sense : {1.0, -1.0}) {
    World world(driven_disk({4 * sense, 0.25}));
    constexpr double spin_up = 0.125 * 4 / 0.25;
    world.advance_to(spin_up - 1e-6);
    EXPECT_NEAR(speed_in(world.result()), sense * (4 - 2e-6), 1e-11);
    EXPECT_NEAR(joint_in(world.result()).torque.z, sense * 0.25, 1e-12);
    world.advance_to(spin_up + 1e-6);
    EXPECT_NEAR(speed_in(world.result()), sense * 4, 1e-11);
    EXPECT_NEAR(joint_in(world.result()).torque.z, 0, 1e-9);
    world.advance_to(1000);
    EXPECT_NEAR(position_in(world.result()), sense * (4 + 4 * 998), 1e-8);
  }
}

TEST(Motor, CountsEveryTurnOfAHinge) {
  const Result result = run(driven_ball({4, 0.2}), 100);
  EXPECT_TRUE(near(result.scene.bodies[0].spin, Vector{1, 2, 2} * (4.0 / 3), 1e-9));
  EXPECT_NEAR(position_in(result), 4 + 4 * 98, 1e-7);
}

TEST(Motor, TakesAnyBoundAndAnyTarget) {
  for (const double huge : {1e6, 1e12, 1e30}) {
    EXPECT_NEAR(position_in(run(driven_disk({4, huge}), 3)), 12 - 1 / huge, 1e-8) << huge;
    EXPECT_NEAR(position_in(run(driven_disk({huge, 0.25}), 3)), 9, 1e-8) << huge;
  }
  EXPECT_EQ(position_in(run(driven_disk({4, 0}), 3)), 0);
}

TEST(Motor, WithNoSpeedIsABrakeThatSleeps) {
  Scene scene = driven_disk({0, 0.25});
  scene.bodies[0].spin.z = 4;
  const Result result = run(scene, 1e12);
  EXPECT_NEAR(position_in(result), 4, 1e-9);
  EXPECT_EQ(speed_in(result), 0);
}

TEST(Motor, StallsUnderAPendulum) {
  constexpr double speed = 1e-4;
  const double stall = std::asin(12.0 / 20);
  World world(driven_pendulum({speed, 12}));
  world.advance_to(0.999 * stall / speed);
  EXPECT_NEAR(speed_in(world.result()), speed, 1e-12);
  EXPECT_NEAR(joint_in(world.result()).torque.z, 20 * std::sin(position_in(world.result())), 1e-7);
  // What is left is a swing about that angle, with the motor's speed.
  const double rate = std::sqrt(20 * std::cos(stall) / 4.125);
  for (const double wait : {1.0, 2.0, 50.0}) {
    world.advance_to(stall / speed + wait);
    EXPECT_NEAR(std::hypot(position_in(world.result()) - stall, speed_in(world.result()) / rate), speed / rate, 1e-8);
    EXPECT_NEAR(joint_in(world.result()).torque.z, 12, 1e-7);
  }
}

TEST(Motor, ThatIsStrongEnoughTakesAPendulumRoundEvenly) {
  Scene scene = driven_pendulum({2, 21});
  scene.bodies[0].spin.z = 2;
  scene.bodies[0].velocity.x = 4;
  const Result result = run(scene, 50);
  EXPECT_NEAR(position_in(result), 100, 1e-8);
  EXPECT_NEAR(joint_in(result).torque.z, 20 * std::sin(100), 1e-6);
}

TEST(Motor, OnASliderLiftsALoadOrIsPushedDownByIt) {
  Scene scene{.restitution = 0,
              .gravity = {0, -10},
              .bodies = {box({2, 1}, {}), box({1, 1}, {0, 1})},
              .joints = {{.kind = JointKind::slider, .axis = {0, 3}, .motor = Motor{1, 24}}}};
  const Result lifted = run(scene, 3);
  EXPECT_NEAR(lifted.scene.bodies[1].position.y, 1 + 0.25 + 2.5, 1e-8);
  EXPECT_TRUE(near(joint_in(lifted).force, {0, 20}, 1e-7));
  scene.joints[0].motor = Motor{1, 16};
  EXPECT_NEAR(position_in(run(scene, 3)), -9, 1e-8);
}

TEST(Motor, InAFreeAssemblyKeepsTheMomenta) {
  for (Scene scene : {driven_disk({8, 0.1}), driven_ball({8, 0.1})}) {
    const double moment = scene.dimension == 2 ? 0.125 : 0.1;
    const Vector axis = scene.dimension == 2 ? Vector{0, 0, 1} : Vector{1, 2, 2} / 3.0;
    scene.bodies.push_back(ball({}, {}, 3));
    scene.joints[0].b = 1;
    const Result result = run(scene, 20);
    EXPECT_TRUE(near(result.scene.bodies[0].spin, axis * 6.0, 1e-9));
    EXPECT_TRUE(near(result.scene.bodies[1].spin, axis * -2.0, 1e-9));
    EXPECT_NEAR(position_in(result), 8 * (20 - moment * 6 / 0.1 / 2), 1e-7);
  }
  const Scene arms{.bodies = {box({2, 0.2}, {-1, 0}), box({1, 0.2}, {0.5, 0})},
                   .joints = {{.a = 0, .b = 1, .motor = Motor{3, 1}}}};
  const Result result = run(arms, 30);
  EXPECT_GT(position_in(result), 30);
  EXPECT_TRUE(near(result.after.momentum, {}, 1e-9));
  EXPECT_TRUE(near(result.after.angular_momentum, {}, 1e-9));
}

TEST(Motor, GivesNoImpulseWhenItIsStruckAndThenCatchesUp) {
  const Scene scene{.bodies = {box({1, 1}, {}, {1, 0}), ball({1, 0}, {-3, 0})},
                    .joints = {{.kind = JointKind::slider, .axis = {1, 0}, .motor = Motor{1, 2}}}};
  EXPECT_TRUE(has_velocities(resolve(scene), {{-3, 0}, {1, 0}}));
  EXPECT_TRUE(has_velocities(run(scene, 1), {{-1, 0}, {1, 0}}, 1e-10));
  const Result result = run(scene, 5);
  EXPECT_TRUE(has_velocities(result, {{1, 0}, {1, 0}}, 1e-10));
  EXPECT_NEAR(position_in(result), -2 + 3, 1e-9);
}

TEST(Motor, StallsAgainstAWall) {
  const Scene scene{.restitution = 0.5,
                    .bodies = {box({1, 1}, {}), plane({-1, 0}, {2.5, 0})},
                    .joints = {{.kind = JointKind::slider, .axis = {1, 0}, .motor = Motor{1, 7}}}};
  const Result result = run(scene, 1e9);
  EXPECT_NEAR(position_in(result), 2, 1e-8);
  EXPECT_NEAR(joint_in(result).force.x, 7, 1e-9);
}

TEST(Motor, TwoOnOneShaftAddTheirTorques) {
  Scene scene = driven_pendulum({0.01, 4});
  scene.joints.push_back({.motor = Motor{0.01, 8}});
  const Result shared = run(scene, 70);
  EXPECT_FALSE(has_note(shared.notes, "crowd"));
  EXPECT_NEAR(position_in(shared), position_in(run(driven_pendulum({0.01, 12}), 70)), 1e-7);
}

TEST(Motor, DrivesACartUntilItsWheelsRollAtItsSpeed) {
  Scene scene{.restitution = 0,
              .gravity = {0, -10},
              .bodies = {box({3, 0.2}, {0, 0.5}), ball({-1, 0.5}), ball({1, 0.5}), plane({0, 1}, {})},
              .joints = {{.a = 1, .b = 0, .points = {Vector{-1, 0.5}}, .motor = Motor{-4, 0.5}},
                         {.a = 2, .b = 0, .points = {Vector{1, 0.5}}, .motor = Motor{-4, 0.5}}}};
  scene.friction = 1;
  scene.stepping = false;
  // A force of 2 moves a mass of 3, and the wheels' moments count as 1 more.
  EXPECT_NEAR(run(scene, 2).scene.bodies[0].position.x, 1, 1e-7);
  EXPECT_NEAR(run(scene, 10).scene.bodies[0].position.x, 4 + 2 * 6, 1e-7);
}

TEST(Motor, TakesAParallelogramThroughItsDeadPoints) {
  const Scene scene{.gravity = {0, -10},
                    .bodies = {box({0.1, 1}, {0, -0.5}), box({0.1, 1}, {2, -0.5}), box({2, 0.1}, {1, -1})},
                    .joints = {{.a = 0, .motor = Motor{2, 100}},
                               {.a = 1, .points = {Vector{2, 0}}},
                               {.a = 0, .b = 2, .points = {Vector{0, -1}}},
                               {.a = 1, .b = 2, .points = {Vector{2, -1}}}}};
  const Result result = run(scene, 10);
  EXPECT_NEAR(speed_in(result), 2, 1e-9);
  EXPECT_NEAR(position_in(result, 1), position_in(result), 1e-6);
}

TEST(Motor, BeginsToSlipAmongVeryUnequalMasses) {
  const Result result = run(regression("brakes-among-unequal-masses"), 1);
  EXPECT_GT(std::abs(position_in(result, 3)), 1e-6);
  EXPECT_LT(result.after.energy, result.before.energy);
}

TEST(Motor, HoldsItsSpeedUnderACrowd) {
  for (const int count : {24, 60, 120}) {
    Scene scene = lift_under_grains(count, {0.5, 1e7});
    scene.bodies[0].velocity.y = 0.5;
    const Result result = run(scene, 4);
    ASSERT_TRUE(has_note(result.notes, "crowd")) << count;
    EXPECT_NEAR(speed_in(result), 0.5, 1e-3) << count;
    EXPECT_NEAR(position_in(result), 2, 1e-3) << count;
  }
}

TEST(Motor, AtItsBoundGivesACrowdThatMomentum) {
  for (const int count : {24, 60, 120}) {
    const double weight = 10.0 * (20 + count);
    const Result result = run(lift_under_grains(count, {1000, 1.1 * weight}), 4);
    ASSERT_TRUE(has_note(result.notes, "crowd")) << count;
    // The guard on energy takes a little from a crowd that is landing, as it does under any steady push.
    EXPECT_NEAR(result.after.momentum.y / (0.1 * weight * 4), 1, 1e-3) << count;
    EXPECT_LE(result.after.energy - result.before.energy, 1.1 * weight * position_in(result)) << count;
  }
}

TEST(Motor, ResumesFromACheckpointWithTheSameBits) {
  for (const Scene& scene : {driven_ball({4, 0.2}), driven_pendulum({1, 12}), lift_under_grains(30, {0.5, 600})}) {
    World world(scene);
    for (const double time : {0.7, 1.9, 3.1}) {
      world.advance_to(time);
      world = parse_checkpoint(checkpoint_bytes(world)).world;
    }
    world.advance_to(5);
    World unbroken(scene);
    unbroken.advance_to(5);
    EXPECT_EQ(account_of(world), account_of(unbroken));
  }
}

TEST(Motor, KeepsItsPositionUnderAnotherLayout) {
  World world(driven_ball({4, 0.2}));
  world.advance_to(10);
  const auto renumber = [](std::string& name, const std::string&) { name += name.starts_with("rigid") ? "000" : ""; };
  world = parse_checkpoint(with_sections_changed(checkpoint_bytes(world), renumber)).world;
  world.advance_to(20);
  EXPECT_TRUE(has_note(world.result().notes, "checkpoint"));
  EXPECT_NEAR(position_in(world.result()), 4 + 4 * 18, 1e-8);
}

TEST(Motor, IsSavedWithItsSenseWhicheverEndIsTheGround) {
  Scene scene = driven_disk({4, 0.25});
  std::swap(scene.joints[0].a, scene.joints[0].b);
  const Result half = run(scene, 1);
  EXPECT_NEAR(speed_in(half), 2, 1e-12);
  EXPECT_NEAR(run(parse_scene(file_of(half.scene)), 3).scene.bodies[0].spin.z, -4, 1e-12);
}

TEST(Motor, IsRefusedWhereItMakesNoSense) {
  const auto refused = [](const std::string& body, const std::string& joint, const std::vector<std::string>& words) {
    const std::string text = R"({"bodies": [{)" + body + R"(}], "joints": [{"bodies": ["0"], )" + joint + "}]}";
    return refuses([&] { run(parse_scene(text), 1); }, words);
  };
  const std::string disk = R"("radius": 1, "position": [0, 0])";
  const std::string pin = R"("type": "pin", "point": [0, 0], "motor": )";
  const std::string motor = R"({"speed": 1, "max_force": 1})";
  EXPECT_TRUE(refused(disk, pin + R"({"speed": 1})", {"motor", "max_force", "missing"}));
  EXPECT_TRUE(refused(disk, pin + R"({"speed": 1, "max_force": -1})", {"joint 0", "max_force", "negative"}));
  EXPECT_TRUE(refused(disk, pin + "3", {"motor", "object"}));
  EXPECT_TRUE(refused(disk, R"("type": "weld", "point": [0, 0], "motor": )" + motor, {"weld", "motor"}));
  EXPECT_TRUE(refused(R"("shape": "point", "position": [1, 0])", pin + motor, {"motor", "point"}));
  EXPECT_TRUE(refused(R"("radius": 1, "position": [0, 0, 0])",
                      R"("type": "pin", "point": [0, 0, 0], "motor": )" + motor, {"pin in 3D", "hinge"}));
}

} // namespace
} // namespace carom::test
