#include "numeric/portable_math.hpp"
#include "support/expect.hpp"

#include <cmath>

namespace carom::test {
namespace {

using detail::pi;

Measurements measured(const World& world) {
  return world.result().run.value_or(RunReport{}).measurements.value_or(Measurements{});
}

TEST(Gas, HasItsCountPackingTemperatureAndNoMomentum) {
  for (const int dimension : {2, 3}) {
    for (const std::size_t count : {2, 7, 100, 333}) {
      const World world({.dimension = dimension, .gas = Gas{count, 0.1, 2, 3, 5, count % 2 == 0, 9}});
      const Result result = world.result();
      ASSERT_EQ(result.scene.bodies.size(), count);
      const double volume = std::pow(result.scene.domain.value_or(Domain{}).max.x, dimension);
      EXPECT_NEAR(static_cast<double>(count) * (dimension == 2 ? 4 * pi : 32 * pi / 3) / volume, 0.1, 1e-12);
      EXPECT_NEAR(measured(world).temperature, 5, 1e-12);
      EXPECT_TRUE(near(result.after.momentum, {}, 1e-11));
      EXPECT_TRUE(result.notes.empty());
    }
  }
}

TEST(Gas, ReachesCrystalDensitiesAndSaysWhenItCannot) {
  EXPECT_TRUE(World({.dimension = 3, .gas = Gas{500, 0.74}}).result().notes.empty());
  EXPECT_TRUE(World({.gas = Gas{780, 0.9}}).result().notes.empty());
  EXPECT_TRUE(refuses([] { World({.dimension = 3, .gas = Gas{500, 0.75}}); }, {"packing", "0.7404"}));
}

TEST(Gas, OfDisksFollowsTheVirialSeries) {
  // 1 + 2φ + 3.128φ² + 4.258φ³ + 5.337φ⁴ + ... (Clisby and McCoy 2006) gives 2.063 at 0.3.
  World world({.gas = Gas{400, 0.3}});
  world.advance_to(20);
  world.restart_averages();
  world.advance_to(420);
  EXPECT_NEAR(measured(world).compressibility.value_or(0), 2.063, 0.015);
}

TEST(Gas, OfSpheresFollowsCarnahanStarlingAndEnskog) {
  constexpr double packing = 0.3;
  const double expected = (1 + packing + packing * packing - std::pow(packing, 3)) / std::pow(1 - packing, 3);
  World world({.dimension = 3, .gas = Gas{256, packing}});
  world.advance_to(10);
  world.restart_averages();
  world.advance_to(90);
  EXPECT_NEAR(measured(world).compressibility.value_or(0) / expected, 1, 0.01);
  EXPECT_NEAR(measured(world).mean_free_time.value_or(0) * 6 * (expected - 1) / std::sqrt(pi), 1, 0.015);
  EXPECT_NEAR(measured(world).temperature, 1, 1e-12);
}

TEST(Gas, PressesOnItsWallsAsTheVirialSays) {
  World world({.gas = Gas{.count = 50, .packing = 0.3, .periodic = false}});
  double impulse = 0;
  world.on_collision([&](double, const ContactResult& contact) { impulse += contact.b >= 50 ? contact.impulse : 0; });
  world.advance_to(500);
  const double side = world.scene().domain.value_or(Domain{}).max.x;
  EXPECT_NEAR(measured(world).pressure.value_or(0) / (impulse / 500 / (4 * side)), 1, 0.005);
}

TEST(Gas, CoolsThroughCollapseAtAnyRestitution) {
  for (const double restitution : {0.0, 0.3}) {
    const Result result = run({.restitution = restitution, .gas = Gas{144, 0.3}}, 100);
    EXPECT_EQ(result.scene.time, 100);
    EXPECT_LT(result.after.energy, 0.05 * result.before.energy);
    EXPECT_TRUE(near(result.after.momentum, {}, 1e-10));
    EXPECT_FALSE(has_note(World(result.scene).result().notes, "overlap"));
  }
}

} // namespace
} // namespace carom::test
