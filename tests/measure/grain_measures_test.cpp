#include "support/expect.hpp"

#include <cmath>
#include <numbers>
#include <sstream>

namespace carom::test {
namespace {

/// Three balls of mass 2, one on another.
Scene standing_column() {
  Scene scene{.gravity = {0, -10}, .bodies = {ball({2, 0.5}, {}, 2), ball({2, 1.5}, {}, 2), ball({2, 2.5}, {}, 2)}};
  scene.domain = Domain{.max = {4, 5}};
  return scene;
}

TEST(Profiles, AreBarometricInAThinGas) {
  Scene scene{.gravity = {0, -0.02}, .gas = Gas{.count = 400, .packing = 0.01, .periodic = false}};
  scene.thermostat = Thermostat{.temperature = 1, .rate = 0.05};
  World world(scene);
  world.advance_to(1000);
  Survey survey(world, {.interval = 10, .profile_bins = 10});
  survey.advance_to(world, 9000);
  const Survey::Series density = survey.series("density_profile");
  const double rise = density["position"][6] - density["position"][1];
  EXPECT_NEAR(std::log(density["density"][1] / density["density"][6]) / rise, 0.02, 0.0015);
  EXPECT_NEAR(survey.series("temperature_profile")["temperature"][3], 1, 0.03);
}

TEST(Profiles, FollowTheFlowOfAShear) {
  Scene scene{.gas = Gas{.count = 400, .packing = 0.3, .shear_rate = 0.2}};
  scene.thermostat = Thermostat{.rate = 0.5};
  World world(scene);
  Survey survey(world, {.interval = 0.5, .profile_bins = 4});
  survey.advance_to(world, 50);
  survey = Survey::restore(world, survey.save());
  survey.advance_to(world, 200);
  const Survey::Series flow = survey.series("velocity_profile");
  const double rise = flow["position"][3] - flow["position"][0];
  EXPECT_NEAR((flow["velocity_x"][3] - flow["velocity_x"][0]) / rise, 0.2, 0.005);
  EXPECT_NEAR(survey.series("temperature_profile")["temperature"][0], 1.05, 0.08);
  EXPECT_TRUE(refuses([&] { survey.series("msd"); }, {"under shear"}));
  EXPECT_TRUE(refuses([&] { Survey(world, {.profile_axis = 2}); }, {"x or y"}));
}

TEST(RotationalTemperature, EqualsTheOtherForPerfectlyRoughBalls) {
  for (const int dimension : {2, 3}) {
    Scene scene{.dimension = dimension, .gas = Gas{.count = 4000, .packing = 0.3}};
    scene.friction = 1e6;
    scene.tangential_restitution = 1;
    World world(scene);
    world.advance_to(10);
    const double share = dimension == 2 ? 2.0 / 3 : 0.5;
    EXPECT_NEAR(measured_in(world).temperature, share, 0.02);
    EXPECT_NEAR(measured_in(world).rotational_temperature.value_or(0), share, 0.04);
  }
}

TEST(PressureTensor, OfAColumnAtRestIsTheMomentOfItsWeight) {
  World world(standing_column());
  world.advance_to(1);
  const std::array<Vector, 3> tensor = measured_in(world).pressure_tensor.value_or(std::array<Vector, 3>{});
  EXPECT_TRUE(near(tensor[0], {}, 1e-9));
  EXPECT_TRUE(near(tensor[1], {0, 20 * (0.5 + 1.5 + 2.5) / 20}, 1e-9));
  EXPECT_NEAR(measured_in(world).packing, 3 * std::numbers::pi / 4 / 20, 1e-12);
  EXPECT_EQ(world.summary().run.value_or(RunReport{}).contact_count, 3);
}

TEST(ForceChains, AreAsThickAsTheirForces) {
  std::ostringstream out;
  write_force_chains(out, run(standing_column(), 1));
  for (const char* part : {"3 pairs", "40 on average", R"(width="16.00")", R"(width="10.67")", R"(width="5.33")"})
    EXPECT_NE(out.str().find(part), std::string::npos) << part;
}

TEST(GasOfShapes, HasItsPackingAndTemperatureWithNoOverlap) {
  for (const Shape& shape : {Shape::box({1, 1, 1}), Shape::segment({-2.5, 0}, {2.5, 0}, 0.5)}) {
    World world({.dimension = 3, .gas = Gas{.count = 200, .packing = 0.2, .temperature = 2, .shape = shape}});
    EXPECT_NEAR(measured_in(world).packing, 0.2, 1e-12);
    EXPECT_NEAR(measured_in(world).temperature, 2, 1e-12);
    world.advance_to(1);
    EXPECT_NEAR(measured_in(world).rotational_temperature.value_or(0), 2, 0.3);
  }
}

} // namespace
} // namespace carom::test
