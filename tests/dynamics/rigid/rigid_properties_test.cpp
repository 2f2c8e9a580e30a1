// What must hold for every run of rigid bodies.
#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "support/expect.hpp"
#include "support/random_machines.hpp"
#include "support/regressions.hpp"
#include "support/rough_worlds.hpp"

namespace carom::test {
namespace {

using namespace detail;

class RandomWorlds : public testing::TestWithParam<int> {};

TEST_P(RandomWorlds, FinishWithNoGainOverlapOrDrift) {
  for (std::uint64_t turn = 0; turn < seeds(100); ++turn) {
    const Scene scene = random_world(static_cast<std::uint64_t>(GetParam()) * seeds(100) + turn);
    ASSERT_EQ(broken_guarantee(scene, 3), "") << file_of(scene);
  }
}
INSTANTIATE_TEST_SUITE_P(Hundreds, RandomWorlds, testing::Range(0, 4));

class RoughWorlds : public testing::TestWithParam<int> {};

TEST_P(RoughWorlds, FinishWithNoGainOverlapOrDrift) {
  const bool flat = GetParam() == 2;
  for (std::uint64_t seed = 0; seed < seeds(flat ? 200 : 40); ++seed) {
    const Scene scene = roughened(flat ? random_world(seed) : random_world_3d(seed), seed);
    ASSERT_EQ(broken_guarantee(scene, flat ? 3 : 2), "") << file_of(scene);
  }
}
INSTANTIATE_TEST_SUITE_P(Dimensions, RoughWorlds, testing::Values(2, 3));

TEST(RandomMachines, FinishWithNoGainOverlapOrDrift) {
  for (std::uint64_t seed = 0; seed < seeds(40); ++seed)
    ASSERT_EQ(broken_guarantee(random_machine(seed), 1), "") << seed;
}

TEST(RoughWorld, KeepsItsGuaranteesWhereForcesAreOnlyRoundOff) {
  for (const std::string& name : regressions_in("forces-at-round-off"))
    EXPECT_EQ(broken_guarantee(regression(name), 3), "") << name;
}

TEST(RoughWorld, GetsThroughAJam) {
  for (const std::string& name : regressions_in("frictional-jams"))
    EXPECT_EQ(broken_guarantee(regression(name), 2), "") << name;
}

TEST(RoughWorld, HeapsComeToRestAndStay) {
  for (const int dimension : {2, 3}) {
    Random random(1);
    Scene scene{.dimension = dimension, .restitution = 0.2, .gravity = {0, -10}, .friction = 0.5};
    for (int i = 0; i < 40; ++i) {
      const int layer = i / 4;
      Body& cube = scene.bodies.emplace_back(box({1, 1}, {1.9 * (i % 4), 1 + 1.9 * layer}));
      if (dimension == 2) {
        cube.angle = random.uniform(0, 2);
      } else {
        cube.shape.size.z = 1;
        cube.orientation = {random.normal(), random.normal(), random.normal(), random.normal()};
      }
    }
    scene.bodies.push_back(plane({0, 1}, {}));
    const Result result = run(scene, 1e6);
    EXPECT_TRUE(has_velocities(result, std::vector<Vector>(40), 0));
    EXPECT_LT(deepest_overlap(result.scene), 1e-6);
    Vector support;
    for (const ContactResult& contact : result.contacts) {
      if (contact.b == 40) support -= contact.normal * contact.force + contact.friction_force;
    }
    EXPECT_TRUE(near(support, {0, 400}, 0.1));
  }
}

TEST(RoughWorld, KeepsAFallingPyramidSymmetric) {
  Scene scene{.restitution = 0.2, .gravity = {0, -10}, .friction = 0.6};
  for (int row = 0; row < 6; ++row) {
    for (int column = row - 5; column <= 5 - row; column += 2)
      scene.bodies.push_back(box({1, 1}, {0.55 * column, 0.6 + 1.1 * row}));
  }
  scene.bodies.push_back(plane({0, 1}, {}));
  const std::vector<Body> bodies = run(scene, 10).scene.bodies;
  for (int first = 0, width = 6; width > 0; first += width--) {
    for (int i = 0; i < width; ++i)
      EXPECT_NEAR(bodies[first + i].position.x, -bodies[first + width - 1 - i].position.x, 1e-6);
  }
}

TEST(RandomWorld, KeepsItsGuaranteesWhereBodiesWedgeOrJam) {
  for (const std::string& name : regressions_in("wedges")) EXPECT_EQ(broken_guarantee(regression(name), 3), "") << name;
}

TEST(RandomWorld, KeepsItsGuaranteesInAnyUnits) {
  for (std::uint64_t seed = 0; seed < seeds(30); ++seed) {
    Random random(seed);
    const auto unit = [&] { return std::pow(10, random.uniform(-12, 12)); };
    const double time = unit();
    const double length = unit();
    Scene scene = in_units(random_world(1000 + seed), length, time, unit());
    if (seed % 3 == 1) scene.friction = 0.5;
    ASSERT_EQ(broken_guarantee(scene, 2 * time), "") << file_of(scene);
  }
}

TEST(RandomWorld, GivesTheSameBitsHoweverItIsCutWatchedOrCopied) {
  for (std::uint64_t seed = 0; seed < seeds(30); ++seed) {
    const Scene scene = seed % 3 == 1 ? roughened(seed % 2 == 0 ? random_world_3d(seed) : random_world(seed), seed)
                                      : random_world(seed);
    World sliced(scene);
    Random random(seed);
    sliced.on_collision([&](double, const ContactResult&) { sliced.state(0); });
    while (sliced.time() < 2) {
      sliced.advance_to(std::min(2.0, sliced.time() + random.uniform(0, 0.1)),
                        sliced.collisions() + 1 + random.below(20));
      if (random.uniform() < 0.3) sliced.result();
      if (random.uniform() < 0.1) sliced = World(sliced);
    }
    sliced.advance_to(2);
    const Result whole = run(scene, 2);
    ASSERT_EQ(file_of(sliced.result().scene), file_of(whole.scene)) << seed;
    ASSERT_EQ(sliced.collisions(), whole.collisions) << seed;
  }
}

TEST(RandomWorld, GoesOnFromItsSavedState) {
  for (std::uint64_t seed = 0; seed < seeds(40); ++seed) {
    World world(random_world(seed));
    world.advance_to(0.3);
    const Result saved = world.result();
    World resumed(parse_scene(file_of(saved.scene)));
    world.advance_to(0.35);
    resumed.advance_to(0.35);
    if (has_note(world.result().notes, "crowd") || saved.scene.options.law == Law::serial)
      continue; // these have a past
    for (std::size_t i = 0; i < saved.scene.bodies.size(); ++i) {
      ASSERT_TRUE(near(resumed.state(i).velocity, world.state(i).velocity, 1e-3)) << seed;
    }
  }
}

TEST(Examples, AllPlayUnderEveryLawThatTakesThem) {
  for (const Example& entry : examples()) {
    for (const LawInfo& info : laws()) {
      const Scene scene = example_scene(entry.name, info.law);
      const bool large = scene.gas || (scene.bodies.size() > 20 && info.law != Law::cascade);
      if (scene.contacts || large || (has_friction(scene) && !info.takes_friction)) continue;
      EXPECT_EQ(broken_guarantee(scene, 2.5, 2), "") << entry.name << ' ' << info.name;
    }
  }
}

void expect_engines_agree(const Scene& scene, double until) {
  const detail::WorldModel model(std::make_shared<const Model<double>>(scene));
  BallEngine balls(model);
  RigidEngine rigid(model);
  balls.advance_to(until, World::no_limit);
  rigid.advance_to(until, World::no_limit);
  for (Index i = 0; i < model.bodies().count(); ++i) {
    ASSERT_TRUE(near(rigid.state(i).velocity, balls.state(i).velocity, 1e-7)) << i;
    ASSERT_TRUE(near(Periods::of(model.period()).shortest(rigid.state(i).position - balls.state(i).position), {}, 1e-7))
        << i;
  }
  EXPECT_EQ(rigid.tally.collisions, balls.tally.collisions);
  const Domain unit_cube{.max = {1, 1, 1}};
  EXPECT_NEAR(rigid.measure(unit_cube).pressure.value_or(-1) / balls.measure(unit_cube).pressure.value_or(1), 1, 1e-7);
}

TEST(Engines, AgreeOnTheBallExamplesUnderEveryLaw) {
  for (const char* name : {"cradle", "cradle-two-in", "break", "break-on-a-table", "three-disks-skew", "two-hit-one",
                           "one-hits-three-3d", "obstacles"}) {
    for (const LawInfo& info : laws()) {
      if (info.law == Law::serial || info.law == Law::hybrid) continue; // they follow the order of the list
      SCOPED_TRACE(std::string(name) + ' ' + std::string(info.name));
      expect_engines_agree(example_scene(name, info.law), 1);
    }
  }
}

TEST(Engines, AgreeOnGases) {
  for (std::uint64_t seed = 0; seed < seeds(12); ++seed) {
    SCOPED_TRACE(seed);
    const Gas gas{.count = 40, .packing = 0.3, .periodic = seed % 3 != 0, .seed = seed};
    expect_engines_agree(
        {.dimension = 2 + static_cast<int>(seed % 2), .restitution = seed % 4 < 2 ? 1 : 0.8, .gas = gas}, 1.5);
  }
}

TEST(Accuracy, BoundsTheErrorOfAPendulum) {
  const auto drift = [](double accuracy) {
    Scene scene = example_scene("linkage");
    scene.springs.clear();
    scene.accuracy = accuracy;
    return std::abs(run(scene, 10).after.energy);
  };
  EXPECT_LT(drift(1e-12), 1e-9);
  EXPECT_LT(drift(1e-9), 1e-6);
  EXPECT_LT(drift(1e-5), 1e-2);
  EXPECT_GT(drift(1e-5), 100 * drift(1e-9));
}

} // namespace
} // namespace carom::test
