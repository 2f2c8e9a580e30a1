// The shortcut that ends a long cascade, against the full law on clusters that are small enough for both.
#include "scene/scene_impact.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {
namespace {

using namespace detail;

/// As docs/laws.md states it.
constexpr double stated_tail_error = 0.02;

Scene struck_rack(int rows, double restitution) {
  Scene scene{.restitution = restitution};
  scene.bodies.push_back(ball({-1, 0}, {10, 0}));
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k <= row; ++k) scene.bodies.push_back(ball({row * std::sqrt(0.75), k - row / 2.0}));
  }
  return scene;
}

Result resolve_with_tail(const Scene& scene, const TailThresholds& least = {.rows = 100, .work = 1000}) {
  const Model<double> model(scene);
  Resolver<double> resolver;
  resolver.allow_tail_from(least);
  return SceneImpact<double>(model).resolve(scene.options, resolver);
}

Result resolve_in_full(const Scene& scene) { return resolve_with_tail(scene, {.rows = no_index}); }

double tail_energy(const Result& result) {
  double energy = 0;
  for (const Note& note : result.notes) energy += note.code == "tail" ? note.energy : 0;
  return energy;
}

void expect_within_tail_bound(const Scene& scene) {
  const Result cut = resolve_with_tail(scene);
  const Result full = resolve_in_full(scene);
  ASSERT_TRUE(has_note(cut.notes, "tail"));
  ASSERT_FALSE(has_note(full.notes, "tail"));
  double lost = 0;
  for (const ContactResult& contact : cut.contacts) {
    lost -= contact.impulse * (contact.before + contact.after) / 2;
    EXPECT_GE(contact.impulse, 0);
    EXPECT_GE(contact.after, -1e-10);
  }
  EXPECT_LE(square(motion_distance(cut.scene, full.scene, scene)) * cut.before.energy, tail_energy(cut));
  EXPECT_LE(tail_energy(cut), square(stated_tail_error) * lost);

  if (std::any_of(scene.bodies.begin(), scene.bodies.end(), is_fixed<double>)) return;
  EXPECT_TRUE(near(cut.after.momentum, cut.before.momentum, 1e-10));
  EXPECT_TRUE(near(cut.after.angular_momentum, cut.before.angular_momentum, 1e-9));
  EXPECT_LE(cut.after.energy, full.after.energy + 1e-12 * cut.before.energy);
  EXPECT_LE(full.after.energy, cut.after.energy + tail_energy(cut));
}

TEST(PlasticTail, KeepsItsBoundOnRacks) {
  for (const double restitution : {0.0, 0.1, 0.3, 0.5, 0.7}) {
    SCOPED_TRACE(restitution);
    expect_within_tail_bound(struck_rack(restitution < 0.6 ? 20 : 28, restitution));
  }
}

TEST(PlasticTail, KeepsItsBoundWithUnequalMassesAndRestitutions) {
  for (std::uint64_t seed = 0; seed < seeds(4); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scene scene = struck_rack(20, 0);
    scene.bodies[0].velocity.y = random.uniform(-5, 5);
    for (Body& body : scene.bodies) {
      body.mass = random.uniform(0.5, 2);
      body.surface.restitution = random.uniform(0, 0.6);
    }
    expect_within_tail_bound(scene);
  }
}

TEST(PlasticTail, KeepsItsBoundInThreeDimensions) {
  for (std::uint64_t seed = 0; seed < seeds(2); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scene scene{.dimension = 3, .restitution = 0.1};
    const Vector first{1, 0};
    const Vector second{0.5, std::sqrt(0.75)};
    const Vector third{0.5, std::sqrt(1 / 12.0), std::sqrt(2 / 3.0)};
    constexpr int side = 9;
    for (int i = 0; i < side; ++i) {
      for (int j = 0; i + j < side; ++j) {
        for (int k = 0; i + j + k < side; ++k)
          scene.bodies.push_back(ball(first * (1.0 * i) + second * (1.0 * j) + third * (1.0 * k)));
      }
    }
    scene.bodies[0].velocity = (first + second + third) * 4.0 + random_vector(random, 3);
    expect_within_tail_bound(scene);
  }
}

TEST(PlasticTail, KeepsItsBoundWithAMovingWallAndJoints) {
  Scene scene = struck_rack(20, 0.2);
  scene.bodies.push_back(plane({1, 0}, {-1.5, 0}, {0.1, 0}));
  for (const std::size_t a : {30, 60, 90}) {
    const Vector between = (scene.bodies[a].position + scene.bodies[a + 2].position) / 2.0;
    scene.joints.push_back({.a = a, .b = a + 2, .points = {between, between}});
  }
  expect_within_tail_bound(scene);
}

TEST(PlasticTail, DoesNotDependOnTheView) {
  for (const double restitution : {0.0, 0.5}) {
    const Scene scene = struck_rack(20, restitution);
    const Result result = resolve_with_tail(scene);
    ASSERT_TRUE(has_note(result.notes, "tail"));
    for (const View& view : {View{.mirrored = true}, View{.reversed_order = true}, View{.angle = 0.7, .shift = {3, 1}},
                             View{.boost = {2, -3}}, View{.length_unit = 1e-3, .time_unit = 7, .mass_unit = 1e5}}) {
      EXPECT_LE(motion_distance(resolve_with_tail(view(scene)).scene, view(result.scene), view(scene)), 1e-10);
    }
  }
}

TEST(PlasticTail, JudgesEachClusterAlone) {
  const std::array racks{struck_rack(20, 0.3), struck_rack(18, 0.3), struck_rack(5, 0.3)};
  const std::array speeds{1.0, 0.037, 0.0011};
  Scene all{.restitution = 0.3};
  Scene apart = all;
  for (std::size_t k = 0; k < racks.size(); ++k) {
    Scene rack = View{.shift = {0, 32.0 * static_cast<double>(k)}}(racks[k]);
    rack.bodies[0].velocity.x *= speeds[k];
    const Result alone = resolve_with_tail(rack);
    EXPECT_EQ(has_note(alone.notes, "tail"), k < 2);
    all.bodies.insert(all.bodies.end(), rack.bodies.begin(), rack.bodies.end());
    apart.bodies.insert(apart.bodies.end(), alone.scene.bodies.begin(), alone.scene.bodies.end());
  }
  EXPECT_LE(motion_distance(resolve_with_tail(all).scene, apart, all), 1e-10);
}

TEST(PlasticTail, IsNotTakenWithAnElasticOrRoughContactOrAHighStepLimit) {
  const auto takes_tail = [](const std::function<void(Scene&)>& change) {
    Scene scene = struck_rack(20, 0.3);
    change(scene);
    return has_note(resolve_with_tail(scene).notes, "tail");
  };
  EXPECT_TRUE(takes_tail([](Scene&) {}));
  EXPECT_FALSE(
      takes_tail([](Scene& scene) { scene.bodies[0].surface.restitution = scene.bodies[1].surface.restitution = 1; }));
  EXPECT_FALSE(
      takes_tail([](Scene& scene) { scene.bodies[0].surface.friction = scene.bodies[1].surface.friction = 0.1; }));
  EXPECT_FALSE(takes_tail([](Scene& scene) { scene.options.step_limit = 1'000'000'000'000; }));
}

TEST(PlasticTail, ByDefaultEndsOnlyALargeRackAndKeepsItSymmetric) {
  EXPECT_FALSE(has_note(resolve(struck_rack(20, 0)).notes, "tail"));
  constexpr std::size_t rows = 50;
  const Result result = resolve(struck_rack(rows, 0));
  EXPECT_TRUE(has_note(result.notes, "tail"));
  for (std::size_t row = 0, first = 1; row < rows; first += ++row) {
    for (std::size_t k = 0; k <= row; ++k) {
      const Vector twin = result.scene.bodies[first + row - k].velocity;
      EXPECT_TRUE(near(result.scene.bodies[first + k].velocity, {twin.x, -twin.y}));
    }
  }
}

} // namespace
} // namespace carom::test
