// Ids, and edits that change nothing but what they touch.
#include "numeric/vector_math.hpp"
#include "support/checkpoints.hpp"
#include "support/random_edits.hpp"
#include "support/rough_worlds.hpp"
#include "world/world_parts.hpp"

namespace carom::test {
namespace {

TEST(BodyIds, StayWhileIndicesMoveAndAreNeverGivenTwice) {
  for (const Vector gravity : {Vector{}, Vector{0, -1}}) {
    World world({.gravity = gravity, .bodies = {ball({}), ball({2, 0}), ball({4, 0})}});
    const BodyId first = world.body_id(0);
    const BodyId last = world.body_id(2);
    world.remove_body(first);
    const BodyId added = world.body_id(world.add_body(ball({6, 0})));
    EXPECT_NE(added, first);
    for (const World& same : {world, parse_checkpoint(checkpoint_bytes(world)).world}) {
      EXPECT_FALSE(same.contains(first));
      EXPECT_FALSE(same.contains(BodyId{}));
      EXPECT_EQ(same.index_of(last), 1U);
      EXPECT_EQ(same.index_of(added), 2U);
      EXPECT_EQ(same.state(added).position, (Vector{6, 0}));
      EXPECT_TRUE(refuses([&] { same.state(first); }, {"removed"}));
    }
    world.set_force(added, {1, 0}); // which may change the engine
    EXPECT_EQ(world.state(last).position, (Vector{4, 0}));
  }
}

TEST(JointIds, GoWithTheirBodies) {
  const auto rod = [](std::size_t body, double x) {
    return Joint{.kind = JointKind::rod, .a = body, .points = {Vector{x, 0}, {x, 2}}};
  };
  World world({.gravity = {0, -10}, .bodies = {ball({}), ball({3, 0}, {}, 2)}, .joints = {rod(0, 0), rod(1, 3)}});
  const JointId gone = world.joint_id(0);
  const JointId kept = world.joint_id(1);
  world.remove_body(0);
  world.advance_to(1);
  EXPECT_FALSE(world.contains(gone));
  EXPECT_TRUE(near(world.result().run.value_or(RunReport{}).joints.at(world.index_of(kept)).force, {0, 20}, 1e-9));
}

TEST(PersistentWorld, AListenerHearsOfIndicesWithTheEarlierFirst) {
  for (const Body& mover : {ball({}, {1, 0}), box({1, 1}, {}, {1, 0})}) {
    World world({.domain = Domain{{-9, -9}, {9, 9}}, .bodies = {box({1, 1}, {0, 5}), ball({3, 0})}});
    world.remove_body(0);
    world.add_body(mover); // with the lower id
    std::vector<ContactResult> heard;
    world.on_collision([&](double, const ContactResult& contact) { heard.push_back(contact); });
    world.advance_to(8);
    ASSERT_EQ(heard.size(), 2U);
    EXPECT_EQ(std::pair(heard[0].a, heard[0].b), (std::pair<std::size_t, std::size_t>(0, 1)));
    EXPECT_TRUE(near(heard[0].normal, {-1, 0}));
    EXPECT_EQ(body_name(world.scene(), heard[1].b), "x-max");
  }
}

TEST(PersistentWorld, ASoftCollisionEndsAsItWouldHaveWhateverIsDoneFarAway) {
  const Scene scene{.options = {.law = Law::hertz},
                    .restitution = 0.5,
                    .stiffness = 1e3,
                    .bodies = {ball({}, {1, 0}), ball({1, 0})},
                    .soft = true};
  for (const double when : {0.03, 0.08, 0.1}) {
    World world(scene);
    world.advance_to(when);
    const BodyId far = world.body_id(world.add_body(ball({100, 0})));
    world.set_state(far, {.position = {0, 100}, .velocity = {0, 1}});
    world.advance_to(1);
    EXPECT_NEAR(world.state(1).velocity.x, 0.75, 1e-6);
    EXPECT_EQ(world.state(1).velocity, run(scene, 1).scene.bodies[1].velocity);
  }
}

TEST(PersistentWorld, ASoftCollisionEndsAsItWouldHaveIfItIsMovedAsAWhole) {
  for (const bool fixed : {false, true}) {
    Scene scene{.options = {.law = Law::hertz},
                .restitution = 0.5,
                .stiffness = 1e3,
                .bodies = {ball({}, {1, 0}), ball({1, 0})},
                .soft = true};
    scene.bodies[1].fixed = fixed;
    for (const double when : {0.03, 0.11, 0.12, 0.14}) {
      World world(scene);
      world.advance_to(when);
      const double energy = world.summary().after.energy;
      std::vector<BodyState> states{world.state(0), world.state(1)};
      for (BodyState& state : states) state.position.y += 3;
      world.set_states(states);
      EXPECT_NEAR(world.summary().after.energy, energy, 1e-12) << when;
      Checkpoint saved = parse_checkpoint(checkpoint_bytes(world));
      EXPECT_TRUE(saved.exact);
      saved.world.advance_to(1);
      EXPECT_NEAR(saved.world.state(1).velocity.x - saved.world.state(0).velocity.x, 0.5, 1e-6) << when;
      EXPECT_EQ(saved.world.collisions(), 1U);
    }
  }
}

TEST(PersistentWorld, CountsTheEnergyOfASoftOverlapAsSoonAsItIsMade) {
  World world({.options = {.law = Law::spring}, .stiffness = 100, .bodies = {ball({}), ball({0.9, 0})}, .soft = true});
  EXPECT_NEAR(world.summary().after.energy, 0.5, 1e-12);
  world.add_body(ball({-0.8, 0}));
  EXPECT_NEAR(world.summary().after.energy, 2.5, 1e-12);
  world.set_state(1, {.position = {5, 0}});
  EXPECT_NEAR(world.summary().after.energy, 2, 1e-12);
  world.advance_to(1);
  EXPECT_NEAR(world.state(0).velocity.x, std::numbers::sqrt2, 1e-6);
}

TEST(PersistentWorld, HasAveragesAgainOnceAForceIsGoneAndTheyAreRestarted) {
  World world({.gas = Gas{30, 0.2}});
  const auto has_pressure_after_restart = [&] {
    world.restart_averages();
    world.advance_to(world.time() + 2);
    return world.summary().run.value_or(RunReport{}).measurements.value_or(Measurements{}).pressure.has_value();
  };
  world.set_force(0, {1, 0});
  EXPECT_FALSE(has_pressure_after_restart());
  world.set_force(0, {});
  EXPECT_TRUE(has_pressure_after_restart());
}

TEST(PersistentWorld, AFarBodyThatComesAndGoesLeavesEveryBitOfAPile) {
  for (const double friction : {0.0, 0.5}) {
    Scene scene = example_scene("pile");
    scene.domain->max.y = 2e3; // NOLINT(bugprone-unchecked-optional-access)
    Body far = ball({3, 1e3});
    far.surface.friction = friction;
    World plain(scene);
    World edited(scene);
    for (World* world : {&plain, &edited}) world->advance_to(1.234);
    const std::size_t index = edited.add_body(far);
    edited.advance_to(1.7);
    edited.remove_body(index);
    for (World* world : {&plain, &edited}) world->advance_to(2.2);
    for (std::size_t body = 0; body < plain.body_count(); ++body)
      ASSERT_EQ(edited.state(body).position, plain.state(body).position);
  }
}

TEST(PersistentWorld, APocketedBallCanBePutBackWithoutItsSpring) {
  Body pocket = fixed(ball({4, 0}));
  pocket.pocket = true;
  World world({.bodies = {ball({}, {2, 0}), pocket, ball({0, 5})},
               .springs = {{.a = 0, .points = {Vector{}, {-1, 0}}, .stiffness = 0.01}}});
  world.advance_to(3);
  ASSERT_TRUE(world.state(0).removed);
  EXPECT_TRUE(refuses([&] { world.set_velocity(0, {1, 0}); }, {"set_state"}));
  EXPECT_TRUE(refuses([&] { world.set_state(0, {.position = {0, 5.5}}); }, {"overlap"}));
  world.set_state(0, {.position = {0, 2}, .velocity = {0, 1}});
  world.advance_to(6);
  EXPECT_TRUE(world.scene().springs.empty());
  EXPECT_TRUE(near(world.state(0).position, {0, 4}));
  EXPECT_TRUE(near(world.state(2).position, {0, 6}));
}

TEST(PersistentWorld, AJointedAssemblyTakesANewPoseThatKeepsItsJoints) {
  const auto pendulum = [](const Vector& upper, const Vector& lower) {
    return Scene{.gravity = {0, -10},
                 .bodies = {ball(upper), ball(lower)},
                 .joints = {{.kind = JointKind::rod, .a = 0, .points = {upper, Vector{}}},
                            {.kind = JointKind::rod, .a = 0, .b = 1, .points = {upper, lower}}}};
  };
  World world(pendulum({0, -2}, {0, -4}));
  world.advance_to(1);
  EXPECT_TRUE(refuses([&] { world.set_state(0, {.position = {2, 0}}); }, {"joint", "miss by 2.47"}));
  world.set_states({0, 1}, {{.position = {2, 0}}, {.position = {2, 2}}});
  world.advance_to(1.8);
  EXPECT_TRUE(near(world.state(1).position, run(pendulum({2, 0}, {2, 2}), 0.8).scene.bodies[1].position, 1e-8));
}

TEST(PersistentWorld, TheAveragesGoOnThroughEdits) {
  for (const Body& shape : {ball({}), box({1, 1}, {})}) {
    Body first = shape;
    Body second = shape;
    first.velocity = {2, 0};
    second.position = {0, 3};
    World world({.domain = Domain{{-50, -50}, {50, 50}}, .bodies = {first}});
    world.advance_to(1);
    world.add_body(second);
    world.advance_to(3);
    world.set_velocity(0, {});
    world.advance_to(4);
    // An energy of 2 for 3 of 4 units of time, among 1.75 bodies in the mean.
    EXPECT_NEAR(
        world.summary().run.value_or(RunReport{}).measurements.value_or(Measurements{}).mean_temperature.value_or(0),
        1.5 / 1.75, 1e-12);
  }
}

TEST(PersistentWorld, AGasThatHasBeenEmptiedIsSavedAndFilledAgain) {
  World world({.gas = Gas{4, 0.1}});
  while (world.body_count() > 0) world.remove_body(0);
  Checkpoint saved = parse_checkpoint(checkpoint_bytes(world));
  EXPECT_TRUE(saved.exact);
  saved.world.add_body(ball({1, 1}, {1, 0}));
  saved.world.advance_to(2);
  EXPECT_TRUE(near(saved.world.state(0).position, {3, 1}));
}

TEST(PersistentWorld, BallsGoBackToTheirOwnEngineWhenTheLastBoxLeaves) {
  World world({.bodies = {ball({}, {1, 0}), box({1, 1}, {0, 5})}});
  world.advance_to(1);
  world.remove_body(1);
  EXPECT_EQ(detail::WorldParts::of(world).rigid(), nullptr);
  world.advance_to(2);
  EXPECT_TRUE(near(world.state(0).position, {2, 0}));
}

/// After each edit the world must go on as a new one that is made from its state, and exactly as its checkpoint.
testing::AssertionResult follows_edits(const Scene& scene, std::uint64_t seed, int edits, double pause,
                                       double tolerance) {
  detail::Random random(seed);
  World world(scene);
  const bool only_balls = detail::WorldParts::of(world).rigid() == nullptr;
  for (int edit = 0; edit < edits; ++edit) {
    const std::string before = account_of(world);
    if (!edit_at_random(world, random, only_balls) && account_of(world) != before)
      return testing::AssertionFailure() << "refused edit " << edit << " left a mark";
    Checkpoint saved = parse_checkpoint(checkpoint_bytes(world));
    World fresh(world.result().scene);
    const double end = world.time() + pause;
    try {
      fresh.advance_to(end, 2000);
      world.advance_to(end, world.collisions() + 2000);
    } catch (const InputError&) {
      break; // a wall that was set moving has crushed something
    }
    if (world.time() < end || fresh.time() < end) break;
    saved.world.advance_to(end);
    if (account_of(saved.world) != account_of(world))
      return testing::AssertionFailure() << "the checkpoint differs after edit " << edit;
    if (has_note(world.summary().notes, "crowd")) continue; // whose steps fall elsewhere in a new world
    for (std::size_t body = 0; body < world.body_count(); ++body) {
      if (testing::AssertionResult same = near(world.state(body).velocity, fresh.state(body).velocity, tolerance);
          !same)
        return same << " for body " << body << " after edit " << edit;
    }
  }
  if (deepest_overlap(world.result().scene) > 1e-5) return testing::AssertionFailure() << "bodies overlap";
  return testing::AssertionSuccess();
}

TEST(PersistentWorld, BallsFollowRandomEdits) {
  const std::vector<Scene> scenes = scenes_of_balls();
  for (std::uint64_t seed = 0; seed < seeds(16); ++seed)
    EXPECT_TRUE(follows_edits(scenes[seed % scenes.size()], seed, 40, 0.4, 1e-6)) << seed;
}

TEST(PersistentWorld, RigidBodiesFollowRandomEdits) {
  for (std::uint64_t seed = 0; seed < seeds(24); ++seed) {
    Scene scene = seed % 4 == 3 ? random_world_3d(seed) : random_world(seed);
    if (seed % 2 == 0) scene = roughened(scene, seed);
    scene.options.law = Law::simultaneous;
    EXPECT_TRUE(follows_edits(scene, seed, 12, 0.0531, 1e-3)) << seed;
  }
}

} // namespace
} // namespace carom::test
