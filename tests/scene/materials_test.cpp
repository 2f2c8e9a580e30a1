// Tangential restitution, and coefficients that depend on speed.
#include "support/checkpoints.hpp"
#include "support/expect.hpp"

namespace carom::test {
namespace {

/// Of clay, whose restitution falls from 1 at rest to 0.6 at a speed of 4.
Scene clay_scene(std::vector<Body> bodies) {
  for (Body& body : bodies) body.surface.material = "clay";
  return {.pairs = {{.between = {"clay", "clay"}, .restitution_by_speed = {{0, 1}, {4, 0.6}}}},
          .bodies = std::move(bodies)};
}

Scene superball(double tangential_restitution, double friction) {
  Scene scene{.dimension = 3, .bodies = {ball({0, 0, 0.5}, {0.6, 0.8, -1}), plane({0, 0, 1}, {})}};
  scene.friction = friction;
  scene.tangential_restitution = tangential_restitution;
  return scene;
}

TEST(TangentialRestitution, ReversesTheSlipOfAContactThatSticks) {
  for (const Law law : {Law::cascade, Law::simultaneous, Law::serial, Law::hybrid}) {
    for (const double share : {0.4, 1.0}) {
      Scene scene = superball(share, 10);
      scene.options.law = law;
      const Vector after = Vector{0.6, 0.8} * (1 - 2 * (1 + share) / 7) + Vector{0, 0, 1};
      EXPECT_TRUE(has_velocities(resolve(scene), {after})) << law_name(law);
      EXPECT_TRUE(has_velocities(run(scene, 0.1), {after})) << law_name(law);
    }
  }
}

TEST(TangentialRestitution, StaysWithinTheConeAndIsTheSmallerOfTwo) {
  EXPECT_TRUE(has_velocities(resolve(superball(1, 0.1)), {{0.48, 0.64, 1}}));
  Scene scene = superball(1, 10);
  scene.bodies[1].surface.tangential_restitution = 0;
  EXPECT_TRUE(has_velocities(resolve(scene), {{3.0 / 7, 4.0 / 7, 1}}));
}

TEST(SpeedTable, GivesEveryLawTheRestitutionAtItsApproach) {
  for (const LawInfo& info : laws()) {
    for (const auto& [speed, restitution] : {std::pair(2.0, 0.8), std::pair(9.0, 0.6)}) {
      Scene scene = clay_scene({ball({}, {speed, 0}), ball({1, 0})});
      scene.options.law = info.law;
      EXPECT_NEAR(resolve(scene).scene.bodies[1].velocity.x, speed * (1 + restitution) / 2, 1e-6) << info.name;
    }
  }
}

TEST(SpeedTable, IsReadAtEachCollisionOfACascadeAndOfARun) {
  // The second collision is at 1.8, and the third at 0.2 - 0.162.
  const double last = 1.8 * (1 + 0.82) / 2;
  EXPECT_NEAR(resolve(clay_scene({ball({}, {2, 0}), ball({1, 0}), ball({2, 0})})).scene.bodies[2].velocity.x, last,
              1e-12);
  Scene scene = clay_scene({ball({}, {2, 0}), ball({1.5, 0}), ball({3, 0})});
  EXPECT_NEAR(run(scene, 1).scene.bodies[2].velocity.x, last, 1e-12);
  scene.bodies.push_back(box({1, 1}, {0, 50}));
  EXPECT_NEAR(run(scene, 1).scene.bodies[2].velocity.x, last, 1e-12);
}

TEST(SpeedTable, GivesAnImpactTheFrictionAtItsSlip) {
  for (const Law law : {Law::cascade, Law::hertz}) {
    Scene scene = clay_scene({ball({0, 0.5}, {3, -1}), plane({0, 1}, {})});
    scene.options.law = law;
    scene.pairs = {{.between = {"clay", "clay"}, .friction_by_speed = {{0, 0}, {6, 0.2}}}};
    EXPECT_TRUE(has_velocities(resolve(scene), {{2.8, 1}}, 1e-7)) << law_name(law);
    EXPECT_TRUE(has_velocities(run(scene, 0.1), {{2.8, 1}}, 1e-7)) << law_name(law);
  }
}

TEST(SpeedTable, GivesLastingContactItsFirstFriction) {
  Scene scene = clay_scene({box({1, 0.2}, {0, 0.1}, {3, 0}), plane({0, 1}, {})});
  scene.gravity = {0, -10};
  scene.pairs = {{.between = {"clay", "clay"}, .friction_by_speed = {{1, 0.3}, {2, 0.1}}}};
  EXPECT_TRUE(has_velocities(run(scene, 0.5), {{1.5, 0}}, 1e-9));
}

TEST(Materials, AreKeptInFilesAndCheckpoints) {
  Scene scene = clay_scene({ball({}, {2, 0}), ball({1.5, 0})});
  scene.pairs[0].friction_by_speed = {{0.5, 0.25}};
  scene.pairs[0].tangential_restitution = 0.125;
  scene.bodies[0].surface.youngs_modulus = 3e9;
  scene.poisson_ratio = 0.45;
  const std::string file = file_of(scene);
  for (const Scene& kept : {parse_scene(file), parse_checkpoint(checkpoint_bytes(World(scene))).world.scene()}) {
    EXPECT_EQ(kept.pairs[0].restitution_by_speed, scene.pairs[0].restitution_by_speed);
    EXPECT_EQ(kept.pairs[0].friction_by_speed, scene.pairs[0].friction_by_speed);
    EXPECT_EQ(kept.pairs[0].tangential_restitution, 0.125);
    EXPECT_EQ(kept.bodies[0].surface.youngs_modulus, 3e9);
    EXPECT_EQ(kept.poisson_ratio, 0.45);
  }
}

TEST(Materials, ThatAreOutOfRangeAreRefusedByName) {
  const auto with_pair = [](const std::string& entry) {
    return [entry] {
      resolve(parse_scene(R"({"bodies": [{"radius": 1}], "pairs": [{"between": ["a", "b"], )" + entry + "}]}"));
    };
  };
  EXPECT_TRUE(refuses(with_pair(R"("restitution": [])"), {"restitution", "[speed, value]"}));
  EXPECT_TRUE(refuses(with_pair(R"("friction": [0.1, 0.2])"), {"friction", "[speed, value]"}));
  EXPECT_TRUE(refuses(with_pair(R"("friction": [[2, 0.1], [2, 0.2]])"), {"friction", "row 1", "rise"}));
  EXPECT_TRUE(refuses(with_pair(R"("restitution": [[0, 1.5]])"), {"restitution", "1.5"}));
  EXPECT_TRUE(refuses(with_pair(R"("tangential_restitution": -0.1)"), {"tangential_restitution"}));
  EXPECT_TRUE(refuses(with_pair(R"("youngs_modulus": 0)"), {"youngs_modulus", "positive"}));
  EXPECT_TRUE(refuses(with_pair(R"("poisson_ratio": 0.6)"), {"poisson_ratio", "0.5"}));
}

} // namespace
} // namespace carom::test
