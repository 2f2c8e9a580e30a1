#include "support/expect.hpp"

#include <cmath>

namespace carom::test {
namespace {

const LawOutcome& outcome_of(const Comparison& comparison, Law law) {
  return comparison.outcomes.at(static_cast<std::size_t>(law));
}

TEST(Compare, GivesTheCommutatorOfThreeDisks) {
  const Comparison comparison = compare(example_scene("three-disks"));
  const double angle = 0.4 * std::acos(-1.0);
  EXPECT_TRUE(comparison.all_orders);
  EXPECT_EQ(comparison.orders, 2U);
  const std::vector<double>& distances = comparison.order_sensitivity;
  EXPECT_TRUE(
      near({distances[0], distances[1], distances[2]}, Vector{1, 1, 2 * std::sin(angle / 2)} * std::cos(angle)));
  for (const double distance : compare(example_scene("three-disks-right-angle")).order_sensitivity)
    EXPECT_EQ(distance, 0);
}

TEST(Compare, SamplesOrdersWhereTheyAreMany) {
  Scene scene = example_scene("break");
  scene.restitution = 0.9;
  const Comparison comparison = compare(scene);
  EXPECT_FALSE(comparison.all_orders);
  EXPECT_GT(comparison.order_sensitivity.at(11), 1);
  EXPECT_EQ(comparison.order_sensitivity, compare(scene).order_sensitivity);
}

TEST(Compare, TellsWhichLawsPullOrBreakSymmetry) {
  for (const char* name : {"break", "block-hits-wall", "one-hits-three-3d"}) {
    const Comparison comparison = compare(example_scene(name));
    EXPECT_EQ(outcome_of(comparison, Law::serial).keeps_symmetry, false) << name;
    for (const Law law : {Law::cascade, Law::simultaneous, Law::symmetric, Law::reflections, Law::hertz}) {
      EXPECT_EQ(outcome_of(comparison, law).keeps_symmetry, true) << name;
      EXPECT_FALSE(outcome_of(comparison, law).pulls) << name;
    }
  }
  EXPECT_TRUE(outcome_of(compare(example_scene("break")), Law::bilateral).pulls);
  EXPECT_EQ(outcome_of(compare(example_scene("four-disks")), Law::serial).keeps_symmetry, std::nullopt);
}

TEST(Compare, AdvancesToTheFirstImpact) {
  const Result result = outcome_of(compare(example_scene("break-on-a-table")), Law::simultaneous).result;
  EXPECT_NEAR(result.scene.time, 0.55, 1e-12);
  EXPECT_EQ(result.contacts.size(), 31U);
  EXPECT_EQ(result.before.energy, 200);
  EXPECT_TRUE(refuses([] { compare({.bodies = {ball({0, 0}), ball({3, 0}, {1, 0})}}); }, {"first impact"}));
}

} // namespace
} // namespace carom::test
