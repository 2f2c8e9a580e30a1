// A slice of `make soak`, and the scenes in which it has found a fault.
#include "soak/trials.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"
#include "support/regressions.hpp"

namespace carom::test {
namespace {

testing::AssertionResult comes_through(const Trial& trial) {
  const Judgement verdict = judge(trial);
  if (verdict.fault.empty() && verdict.refusal.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << verdict.fault << verdict.refusal << "\nby time " << trial.until << " of\n"
                                     << file_of(trial.scene);
}

Trial impact_of(const std::string& name, Law law) {
  Trial trial{name, regression(name)};
  trial.scene.options.law = law;
  if (!laws()[static_cast<std::size_t>(law)].takes_friction) trial.scene.friction = 0;
  return trial;
}

Trial run_of(const std::string& name, double until) { return {name, regression(name), until}; }

class NastyImpacts : public testing::TestWithParam<LawInfo> {};

TEST_P(NastyImpacts, KeepEveryPromise) {
  for (std::uint64_t seed = 0; seed < seeds(200); ++seed)
    ASSERT_TRUE(comes_through(nasty_impact(seed, GetParam().law))) << seed;
}

TEST_P(NastyImpacts, NearlyLockedOnesAreSolvedAndGainNothing) {
  for (const std::string& name : regressions_in("near-locked"))
    EXPECT_TRUE(comes_through(impact_of(name, GetParam().law))) << name;
}
INSTANTIATE_TEST_SUITE_P(Laws, NastyImpacts, testing::ValuesIn(laws()));

TEST(NastyImpact, TheLastPassNotesWhatItTakesFromHeavyBodies) {
  for (const Law law : {Law::serial, Law::hybrid})
    EXPECT_TRUE(comes_through(impact_of("heavy-bodies-in-a-last-pass", law)));
}

TEST(NastyImpact, ASliverSqueezedByHeavyPlatesIsSolved) {
  EXPECT_TRUE(comes_through(impact_of("sliver-between-heavy-plates", Law::hybrid)));
}

TEST(NastyImpact, AJamOfFrictionKeepsTheMomentum) {
  EXPECT_TRUE(comes_through(impact_of("friction-jam-with-joints", Law::simultaneous)));
}

TEST(NastyImpact, SpringsKeepTheEnergyAcrossASliver) {
  for (const Law law : {Law::spring, Law::hertz}) EXPECT_TRUE(comes_through(impact_of("springs-across-a-sliver", law)));
}

TEST(NastyImpact, APlasticFinishStopsWhatItsSqueezeFlingsSideways) {
  const Trial trial = impact_of("squeeze-that-flings-sideways", Law::symmetric);
  EXPECT_TRUE(comes_through(trial));
  EXPECT_FALSE(has_note(resolve(trial.scene).notes, "residual"));
}

TEST(NastyImpact, ANoteGivesTheEnergyThatANarrowWedgeTakes) {
  for (const Law law : {Law::symmetric, Law::reflections}) EXPECT_TRUE(comes_through(impact_of("narrow-wedge", law)));
}

TEST(NastyImpact, NoContactApproachesWhereFrictionDoesNotConverge) {
  for (const std::string& name : regressions_in("unconverged-friction"))
    EXPECT_TRUE(comes_through(impact_of(name, Law::cascade))) << name;
}

TEST(NastyImpact, StepsWithTwiceTheDigitsCountForMoreTowardsTheLimit) {
  Scene scene = regression("heavy-cubes-on-light-in-a-tight-box");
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
  for (const Trial& trial :
       {run_of("unequal-masses/4-balls-in-3d-jointed", 147549.4413734212), run_of("unequal-masses/5-bodies-in-2d", 0.1),
        run_of("unequal-masses/8-bodies-in-3d", 1.2626709041810777), run_of("unequal-masses/8-bodies-in-3d-b", 2),
        run_of("unequal-masses/8-bodies-in-3d-jointed", 84904035.59863491)})
    EXPECT_TRUE(comes_through(trial)) << trial.kind;
}

TEST(NastyWorlds, ALinkageAtItsDeadPointGainsNothing) {
  EXPECT_TRUE(comes_through(run_of("linkage-at-its-dead-point", 2)));
}

TEST(NastyWorlds, ALightLinkThatSteersAHeavyBallKeepsItsJoints) {
  EXPECT_TRUE(comes_through(run_of("light-link-steers-a-heavy-ball", 394966.35147429013)));
}

TEST(NastyWorlds, MendingDriftDoesNotTurnABallOffItsRod) {
  EXPECT_TRUE(comes_through(run_of("ball-on-a-drifting-rod", 2)));
}

TEST(NastyWorlds, ARopeThatChattersFarFromTheOriginDoesNotStretch) {
  EXPECT_TRUE(comes_through(run_of("chattering-rope-far-from-the-origin", 0.0006936651806636674)));
}

TEST(NastyWorlds, AHardBlowDoesNotTurnASliderRound) {
  EXPECT_TRUE(comes_through(run_of("slider-between-heavy-balls", 2)));
}

TEST(NastyWorlds, APlateSwingsOnAsItsSpinDwindlesToNothing) {
  EXPECT_TRUE(comes_through({"plate", regression("grains-on-a-plate-that-a-slider-holds"), 1.5, Check::swing}));
}

class CrowdRule : public testing::TestWithParam<Check> {};

/// Seeds are tried until enough of them have been stepped and judged.
TEST_P(CrowdRule, HoldsInTimeSteps) {
  const std::uint64_t wanted = seeds(GetParam() == Check::momenta || GetParam() == Check::swing ? 4 : 1);
  std::uint64_t judged = 0;
  for (std::uint64_t seed = 0; judged < wanted; ++seed) {
    ASSERT_LT(seed, 10 * wanted) << "too few of the scenes are stepped";
    const Judgement verdict = judge(trial_in_time(seed, GetParam()));
    ASSERT_EQ(verdict.fault + verdict.refusal, "") << seed;
    judged += verdict.stepped && !verdict.cut_short ? 1 : 0;
  }
}
INSTANTIATE_TEST_SUITE_P(Rules, CrowdRule,
                         testing::Values(Check::momenta, Check::energy, Check::swing, Check::statistics),
                         [](const auto& test) { return std::string(checks.at(static_cast<int>(test.param)).name); });

} // namespace
} // namespace carom::test
