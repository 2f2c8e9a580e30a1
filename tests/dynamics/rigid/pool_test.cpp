// The pool examples, as a player would judge them.
#include "support/expect.hpp"

#include <cmath>
#include <set>

namespace carom::test {
namespace {

TEST(Pool, AFullHitLeavesTheCueBallTwoSeventhsOfItsSpin) {
  for (const auto& [name, sense] : {std::pair("draw-shot", -1.0), std::pair("follow-shot", 1.0)}) {
    Scene scene = example_scene(name);
    scene.bodies[1].position.y = 0;
    for (MaterialPair& pair : scene.pairs) {
      pair.rolling_resistance = 0;
      if (pair.between[0] == pair.between[1]) pair = {.between = pair.between, .restitution = 1, .friction = 0};
    }
    World world(scene);
    ASSERT_TRUE(world.advance_to_next_impact(5));
    const double surface_speed = world.state(0).spin.y * scene.bodies[0].shape.radius;
    EXPECT_GT(sense * surface_speed, 0);
    world.advance_to(5);
    EXPECT_TRUE(near(world.state(0).velocity, {surface_speed * 2 / 7, 0}, 1e-9)) << name;
  }
}

TEST(Pool, ASwerveLeavesTheLineThatItStartsOn) {
  const Scene scene = example_scene("swerve-shot");
  const Body& cue = scene.bodies[0];
  const Vector rolling = cue.velocity * (5.0 / 7) + cross(cue.spin, {0, 0, cue.shape.radius}) * (2.0 / 7);
  ASSERT_GT(std::abs(cross(rolling, cue.velocity).z), 0.1 * dot(rolling, cue.velocity));
  Scene alone = scene;
  alone.bodies = {cue, scene.bodies.back()};

  const Vector velocity = run(alone, 1.5).scene.bodies[0].velocity;
  EXPECT_GT(dot(velocity, rolling), 0);
  EXPECT_NEAR(cross(velocity, rolling).z, 0, 1e-9);
}

TEST(Pool, TheLogOfABreakTellsTheFirstHitAndWhatWasPocketed) {
  World world(example_scene("pool-table"));
  std::string first_hit;
  std::set<std::size_t> pocketed;
  world.on_collision([&](double, const ContactResult& contact) {
    const Body& other = world.scene().bodies[contact.b];
    if (first_hit.empty() && contact.a == 0 && other.surface.material == "ball") first_hit = other.name;
    if (other.pocket) pocketed.insert(contact.a);
  });
  world.advance_to(60);
  const Result result = world.result();
  EXPECT_EQ(first_hit, "1");
  EXPECT_FALSE(pocketed.empty());
  EXPECT_FALSE(has_note(result.notes, "crowd"));
  for (std::size_t i = 0; i < 16; ++i) {
    const Body& body = result.scene.bodies[i];
    EXPECT_EQ(body.removed, pocketed.contains(i));
    EXPECT_EQ(body.velocity, Vector{});
    EXPECT_TRUE(std::abs(body.position.x) < 1.34 && std::abs(body.position.y) < 0.71) << body.name;
  }
}

} // namespace
} // namespace carom::test
