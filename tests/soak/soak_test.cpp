// A slice of `make soak`, and the seeds at which it has found a fault.
#include "soak/trials.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {
namespace {

testing::AssertionResult comes_through(const Trial& trial) {
  const Judgement verdict = judge(trial);
  if (verdict.fault.empty() && verdict.refusal.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << verdict.fault << verdict.refusal << "\nby time " << trial.until << " of\n"
                                     << file_of(trial.scene);
}

class NastyImpacts : public testing::TestWithParam<LawInfo> {};

TEST_P(NastyImpacts, KeepEveryPromise) {
  for (std::uint64_t seed = 0; seed < seeds(200); ++seed)
    ASSERT_TRUE(comes_through(nasty_impact(seed, GetParam().law))) << seed;
}

TEST_P(NastyImpacts, NearlyLockedOnesAreSolvedAndGainNothing) {
  for (const std::uint64_t seed : {259, 569, 1059, 1380, 1465, 1854, 2542, 3219, 3832, 3919, 4866, 5762, 7410})
    EXPECT_TRUE(comes_through(nasty_impact(seed, GetParam().law))) << seed;
}
INSTANTIATE_TEST_SUITE_P(Laws, NastyImpacts, testing::ValuesIn(laws()));

TEST(NastyImpact, TheLastPassNotesWhatItTakesFromHeavyBodies) {
  for (const Law law : {Law::serial, Law::hybrid}) EXPECT_TRUE(comes_through(nasty_impact(25615, law)));
}

TEST(NastyImpact, ASliverSqueezedByHeavyPlatesIsSolved) {
  EXPECT_TRUE(comes_through(nasty_impact(1014188, Law::hybrid)));
}

TEST(NastyImpact, AJamOfFrictionKeepsTheMomentum) {
  EXPECT_TRUE(comes_through(nasty_impact(2008808, Law::simultaneous)));
}

TEST(NastyImpact, SpringsKeepTheEnergyAcrossASliver) {
  for (const Law law : {Law::spring, Law::hertz}) EXPECT_TRUE(comes_through(nasty_impact(2068125, law)));
}

TEST(NastyImpact, APlasticFinishStopsWhatItsSqueezeFlingsSideways) {
  const Trial trial = nasty_impact(2086358, Law::symmetric);
  EXPECT_TRUE(comes_through(trial));
  EXPECT_FALSE(has_note(resolve(trial.scene).notes, "residual"));
}

TEST(NastyImpact, ANoteGivesTheEnergyThatANarrowWedgeTakes) {
  for (const Law law : {Law::symmetric, Law::reflections}) EXPECT_TRUE(comes_through(nasty_impact(56389, law)));
}

TEST(NastyImpact, NoContactApproachesWhereFrictionDoesNotConverge) {
  for (const std::uint64_t seed : {46529, 76115}) EXPECT_TRUE(comes_through(nasty_impact(seed, Law::cascade))) << seed;
}

TEST(NastyImpact, StepsWithTwiceTheDigitsCountForMoreTowardsTheLimit) {
  // Elastic cubes that fit their box exactly, the heavy ones on the light.
  Scene scene = nasty_world(1004359).scene;
  scene.options.step_limit = 1'000'000;
  const Result result = resolve(scene);
  EXPECT_TRUE(has_note(result.notes, "limit"));
  EXPECT_LT(result.collisions, scene.options.step_limit / 10);
  EXPECT_LE(result.after.energy, (1 + 1e-10) * result.before.energy);
}

TEST(NastyWorlds, KeepEveryPromise) {
  for (std::uint64_t seed = 0; seed < seeds(40); ++seed) ASSERT_TRUE(comes_through(nasty_world(seed))) << seed;
}

TEST(NastyWorlds, CrowdsOfVeryUnequalMassesGoOn) {
  for (const std::uint64_t seed : {54, 111, 157, 327, 4497}) EXPECT_TRUE(comes_through(nasty_world(seed))) << seed;
}

TEST(NastyWorlds, ALinkageAtItsDeadPointGainsNothing) { EXPECT_TRUE(comes_through(nasty_world(4348))); }

TEST(NastyWorlds, ALightLinkThatSteersAHeavyBallKeepsItsJoints) { EXPECT_TRUE(comes_through(nasty_world(2004521))); }

TEST(NastyWorlds, MendingDriftDoesNotTurnABallOffItsRod) { EXPECT_TRUE(comes_through(nasty_world(2001500))); }

TEST(NastyWorlds, ARopeThatChattersFarFromTheOriginDoesNotStretch) { EXPECT_TRUE(comes_through(nasty_world(966))); }

} // namespace
} // namespace carom::test
