// Driving a world from outside.
#include "support/expect.hpp"

namespace carom::test {
namespace {

TEST(WorldEdit, AForceAndATorqueActUntilTheyAreSetAgain) {
  World world({.bodies = {ball({}, {}, 2)}});
  world.advance_to(1);
  world.set_force(0, {4, 0}, {0, 0, 1});
  world.advance_to(3);
  world.set_force(0, {});
  world.advance_to(4);
  EXPECT_TRUE(near(world.state(0).position, {8, 0}));
  EXPECT_NEAR(world.state(0).spin.z, 2 / 0.25, 1e-12);
  EXPECT_NEAR(world.state(0).angle, 16, 1e-12);
}

TEST(WorldEdit, ABodyAtRestWakesWhenPushedAndLiftsWhenPulledEnough) {
  World world({.gravity = {0, -10}, .bodies = {box({1, 1}, {0, 0.5}), plane({0, 1}, {})}});
  world.advance_to(1);
  world.set_force(0, {2, 6});
  world.advance_to(2);
  EXPECT_TRUE(near(world.state(0).position, {1, 0.5}));
  EXPECT_NEAR(world.result().contacts.at(0).force, 2, 1e-12);
  world.set_force(0, {0, 12});
  world.advance_to(3);
  EXPECT_TRUE(near(world.state(0).position, {3, 1.5}));
}

TEST(WorldEdit, AVelocityCanBeSetOnEitherEngineAndOnAWall) {
  for (const Body& mover : {ball({}), box({1, 1}, {})}) {
    World world({.bodies = {mover, plane({-1, 0}, {3, 0})}});
    int impacts = 0;
    world.on_collision([&](double, const ContactResult&) { ++impacts; });
    world.advance_to(1);
    world.set_velocity(0, {1, 0});
    world.set_velocity(1, {-1.5, 0});
    ASSERT_TRUE(world.advance_to_next_impact(10));
    EXPECT_NEAR(world.time(), 2, 1e-12);
    EXPECT_TRUE(near(world.state(0).velocity, {-4, 0}));
    EXPECT_EQ(impacts, world.collisions());
    world.set_spin(0, {0, 0, 0.5});
    EXPECT_FALSE(world.advance_to_next_impact(10));
    EXPECT_NEAR(world.state(0).angle, 4, 1e-12);
  }
}

TEST(WorldEdit, RemovingASupportDropsWhatItHeldAndKeepsNames) {
  World world({.restitution = 0,
               .gravity = {0, -10},
               .bodies = {box({1, 1}, {0, 0.5}), box({1, 1}, {0, 1.5}), ball({5, 3}), plane({0, 1}, {})},
               .joints = {{.kind = JointKind::pin, .a = 0, .points = {Vector{0, 0.5}}},
                          {.kind = JointKind::rod, .a = 2, .points = {Vector{5, 3}, {5, 5}}}}});
  world.advance_to(1);
  world.remove_body(0);
  EXPECT_EQ(world.add_body(ball({-3, 0.5})), 3U);
  world.advance_to(1.2);
  EXPECT_TRUE(near(world.state(0).position, {0, 1.3}));
  EXPECT_TRUE(near(world.state(1).position, {5, 3}));
  EXPECT_EQ(world.scene().joints.size(), 1U);
  EXPECT_EQ(body_name(world.scene(), 0), "1");
  EXPECT_EQ(body_name(world.scene(), 3), "4");
}

TEST(WorldEdit, AnAddedBoxJoinsBallsThatHaveAlreadyCollided) {
  World world(example_scene("cradle"));
  world.advance_to(1);
  world.add_body(box({1, 1}, {8, 0}));
  world.advance_to(5);
  EXPECT_TRUE(near(world.state(5).position, {10, 0}));
  EXPECT_EQ(world.collisions(), 5U);
}

TEST(WorldEdit, AWorldCanBeEmptiedAndFilledAgain) {
  World world({.gravity = {0, -10}, .bodies = {ball({})}});
  world.remove_body(0);
  world.advance_to(1);
  world.add_body(ball({}));
  world.advance_to(2);
  EXPECT_TRUE(near(world.state(0).position, {0, -5}));
}

TEST(WorldEdit, ThatIsRefusedChangesNothing) {
  World world(example_scene("box-falls-over"));
  world.advance_to(0.1);
  EXPECT_TRUE(refuses([&] { world.add_body(ball({0, 3})); }, {"overlap", "\"box\""}));
  EXPECT_TRUE(refuses([&] { world.remove_body(7); }, {"no body 7"}));
  EXPECT_TRUE(refuses([&] { world.set_velocity(0, {forever, 0}); }, {"\"box\"", "finite"}));
  EXPECT_TRUE(refuses([&] { world.set_spin(0, {1, 0}); }, {"about z"}));
  EXPECT_TRUE(refuses([&] { world.set_force(1, {1, 0}); }, {"\"floor\"", "fixed"}));
  world.on_collision(
      [&](double, const ContactResult&) { EXPECT_TRUE(refuses([&] { world.remove_body(0); }, {"listener"})); });
  world.advance_to(1);
  EXPECT_EQ(world.state(0).position, run(example_scene("box-falls-over"), 1).scene.bodies[0].position);
}

TEST(WorldEdit, InTheMiddleOfACrowdsStepTakesEffectAtOnce) {
  World world(example_scene("pile"));
  world.advance_to(2.003);
  ASSERT_TRUE(has_note(world.result().notes, "crowd"));
  const BodyState before = world.state(49);
  world.set_velocity(49, {0, 8});
  EXPECT_EQ(world.state(49).position, before.position);
  world.advance_to(2.31);
  EXPECT_GT(world.state(49).position.y, before.position.y + 1);
}

TEST(WorldEdit, APictureFollowsTheBodiesThatStay) {
  const ScratchFolder folder;
  World world({.bodies = {ball({}, {1, 0}), ball({0, 3})}});
  Output picture = Output::by_ending(folder.path("a.svg"));
  picture.add_frame(world);
  world.advance_to(1);
  world.remove_body(0);
  world.add_body(ball({5, 5}));
  world.advance_to(2);
  picture.finish(world.result());
  EXPECT_EQ(folder.read("a.svg").find("animateTransform"), std::string::npos); // neither has moved
}

TEST(WorldCopy, OfAGasBranchesAndOutlivesTheOriginal) {
  auto original = std::make_unique<World>(example_scene("gas"));
  original->advance_to(1);
  World twin = *original;
  World branch = *original;
  branch.set_velocity(0, {5, 5});
  original->advance_to(3);
  const Vector position = original->state(0).position;
  original.reset();
  twin.advance_to(3);
  branch.advance_to(3);
  EXPECT_EQ(twin.state(0).position, position);
  EXPECT_NE(branch.state(0).position, position);
}

TEST(Compare, AdvancesUnderGravityToTheFirstImpact) {
  const Scene scene{.restitution = 0.5, .gravity = {0, -10}, .bodies = {box({2, 1}, {0, 5.5}), plane({0, 1}, {})}};
  EXPECT_TRUE(has_velocities(compare(scene).outcomes.at(0).result, {{0, 5}}));
}

} // namespace
} // namespace carom::test
