// The solvers of time steps on bare rows, against closed forms and plain Gauss-Seidel sweeps.
#include "solver/stepping/cold_solver.hpp"
#include "solver/stepping/warm_solver.hpp"
#include "support/random_scenes.hpp"

#include <gtest/gtest.h>

namespace carom::test {
namespace {

using namespace detail;

constexpr WarmGoal tight_goal{.tolerance = 1e-9, .ideal = 1e-11, .friction_share = 1e-7, .friction_rounds = 200};

/// Bodies of these masses stand on each other and on the floor, and all fall at unit speed.
BlockProblem falling_column(const std::vector<double>& masses) {
  BlockProblem problem;
  for (Index k = 0; k < masses.size(); ++k) {
    BlockRow& row = problem.rows.emplace_back(BlockRow{.b = k, .slack = k == 0 ? -1.0 : 0.0});
    row.on_b[1] = 1 / std::sqrt(masses[k]);
    if (k == 0) continue;
    row.a = k - 1;
    row.on_a[1] = -1 / std::sqrt(masses[k - 1]);
  }
  return problem;
}

/// A point of unit mass lands at unit speed while it slips along x and z.
BlockProblem slipping_point(double slip_x, double slip_z, double friction) {
  return {{{.b = 0, .on_b = {0, 1, 0}, .slack = -1},
           {.b = 0, .on_b = {1, 0, 0}, .slack = slip_x},
           {.b = 0, .on_b = {0, 0, 1}, .slack = slip_z}},
          {{.normal = 0, .first = 1, .count = 2, .coefficient = friction}}};
}

/// Some motion meets every row, so there is an answer. One row in five is an equality.
BlockProblem random_blocks(Random& random, Index bodies, Index freedoms) {
  std::vector<double> allowed(std::size_t{bodies} * freedoms);
  for (double& speed : allowed) speed = random.normal();
  BlockProblem problem;
  for (Index i = 0; i < bodies * freedoms * 2 / 3; ++i) {
    BlockRow& row = problem.rows.emplace_back(BlockRow{.b = i % bodies, .equality = i % 5 == 0});
    if (row.b > 0) row.a = static_cast<Index>(random.below(row.b));
    row.slack = row.equality ? 0 : random.uniform();
    for (Index k = 0; k < freedoms; ++k) {
      row.on_b[k] = random.normal();
      row.slack -= row.on_b[k] * allowed[row.b * freedoms + k];
      if (row.a == no_index) continue;
      row.on_a[k] = random.normal();
      row.slack -= row.on_a[k] * allowed[row.a * freedoms + k];
    }
  }
  return problem;
}

std::vector<double> change_by_sweeps(BlockProblem problem, Index bodies, Index freedoms) {
  std::vector<double> change(std::size_t{bodies} * freedoms);
  const auto for_each_entry = [&](const BlockRow& row, auto visit) {
    for (Index k = 0; k < freedoms; ++k) {
      visit(change[row.b * freedoms + k], row.on_b[k]);
      if (row.a != no_index) visit(change[row.a * freedoms + k], row.on_a[k]);
    }
  };
  for (double largest = 1; largest > 1e-13;) {
    largest = 0;
    for (BlockRow& row : problem.rows) {
      double slack = row.slack;
      for_each_entry(row, [&](double speed, double entry) { slack += entry * speed; });
      const double step =
          std::clamp(-slack / row.response(), (row.equality ? -row.bound : 0) - row.impulse, row.bound - row.impulse);
      row.impulse += step;
      for_each_entry(row, [&](double& speed, double entry) { speed += entry * step; });
      largest = std::max(largest, std::abs(step));
    }
  }
  return change;
}

TEST(WarmSolver, StopsAColumnWithTheWeightAboveEachContact) {
  BlockProblem problem = falling_column({1, 4, 2});
  WarmSolver solver(3);
  solver.start(3, 4);
  ASSERT_TRUE(solver.solve(problem, tight_goal));
  EXPECT_NEAR(problem.rows[0].impulse, 7, 1e-7);
  EXPECT_NEAR(problem.rows[1].impulse, 6, 1e-7);
  EXPECT_NEAR(problem.rows[2].impulse, 2, 1e-7);
  EXPECT_NEAR(solver.change(1)[1], 2, 1e-7); // a speed times the root of its mass
}

TEST(WarmSolver, TakesBackAWarmStartThatIsNoLongerNeeded) {
  BlockProblem problem{{{.b = 0, .on_b = {0, 1, 0}, .slack = 2, .impulse = 5}}, {}};
  WarmSolver solver(3);
  solver.start(1, 1);
  ASSERT_TRUE(solver.solve(problem, tight_goal));
  EXPECT_NEAR(problem.rows[0].impulse, 3, 1e-8);
  problem.rows[0].slack = 10;
  ASSERT_TRUE(solver.solve(problem, tight_goal));
  EXPECT_EQ(problem.rows[0].impulse, 0);
  EXPECT_NEAR(solver.change(0)[1], -3, 1e-8);
}

TEST(WarmSolver, FrictionSticksWithinItsRoundConeAndSlidesBeyond) {
  for (const bool splits : {false, true}) {
    for (const double slip : {0.25, 5.0}) {
      BlockProblem problem = slipping_point(0.6 * slip, -0.8 * slip, 0.5);
      WarmSolver solver(6);
      solver.start(1, 1);
      WarmGoal goal = tight_goal;
      goal.splits = splits;
      ASSERT_TRUE(solver.solve(problem, goal));
      const double error = splits ? 5e-3 : 1e-6; // as docs/running.md says of a large crowd
      EXPECT_NEAR(problem.rows[0].impulse, 1, 1e-8);
      EXPECT_NEAR(problem.rows[1].impulse, -0.6 * std::min(slip, 0.5), error);
      EXPECT_NEAR(problem.rows[2].impulse, 0.8 * std::min(slip, 0.5), error);
      EXPECT_TRUE(splits || problem.cones[0].sticks == (slip < 0.5));
    }
  }
}

TEST(SteppingSolvers, ABoxHoldsOrGivesItsBoundBesideFriction) {
  for (const double wanted : {0.5, -0.5, 3.0, -1e20}) {
    BlockProblem given = slipping_point(5, 0, 0.5);
    given.rows.push_back({.b = 0, .on_b = {0, 0, 0, 1}, .slack = -wanted, .equality = true, .bound = 2});
    for (const bool splits : {false, true}) {
      BlockProblem problem = given;
      WarmSolver solver(6);
      solver.start(1, 1);
      WarmGoal goal = tight_goal;
      goal.splits = splits;
      ASSERT_TRUE(solver.solve(problem, goal));
      EXPECT_NEAR(problem.rows[3].impulse, std::clamp(wanted, -2.0, 2.0), 1e-8) << splits;
      EXPECT_NEAR(problem.rows[1].impulse, -0.5, 5e-3) << splits;
    }
    ASSERT_TRUE(ColdSolver(6).solve(given, 1, 1e-9));
    EXPECT_NEAR(given.rows[3].impulse, std::clamp(wanted, -2.0, 2.0), 1e-8);
  }
}

TEST(ColdSolver, ABoxThatIsBlockedPressesWithItsBound) {
  BlockProblem problem{{{.b = 0, .on_b = {-1}}, {.b = 0, .on_b = {1}, .slack = -1, .equality = true, .bound = 5}}, {}};
  ASSERT_TRUE(ColdSolver(3).solve(problem, 1, 1e-9));
  EXPECT_NEAR(problem.rows[0].impulse, 5, 1e-9);
  EXPECT_NEAR(problem.rows[1].impulse, 5, 1e-9);
}

TEST(WarmSolver, SaysSoWhenRowsContradictEachOther) {
  BlockProblem problem{{{.b = 0, .on_b = {1}, .slack = -1}, {.b = 0, .on_b = {-1}, .slack = -1}}, {}};
  BlockProblem same = problem;
  WarmSolver solver(3);
  solver.start(1, 1);
  EXPECT_FALSE(solver.solve(problem, tight_goal));
  EXPECT_FALSE(ColdSolver(3).solve(same, 1, 1e-9));
}

TEST(SteppingSolvers, AgreeWithSweepsOnRandomRows) {
  for (std::uint64_t seed = 0; seed < seeds(40); ++seed) {
    Random random(seed);
    const Index freedoms = seed % 2 == 0 ? 3 : 6;
    const auto bodies = static_cast<Index>(1 + random.below(30));
    BlockProblem problem = random_blocks(random, bodies, freedoms);
    for (BlockRow& row : problem.rows) {
      if (row.equality && seed % 4 >= 2) row.bound = random.uniform();
    }
    BlockProblem same = problem;
    const std::vector<double> expected = change_by_sweeps(problem, bodies, freedoms);
    WarmSolver warm(freedoms);
    warm.start(bodies, 1);
    ASSERT_TRUE(warm.solve(problem, tight_goal)) << seed;
    ColdSolver cold(freedoms);
    ASSERT_TRUE(cold.solve(same, bodies, 1e-9)) << seed;
    for (Index j = 0; j < expected.size(); ++j) {
      ASSERT_NEAR(warm.change(j / freedoms)[j % freedoms], expected[j], 1e-7) << seed;
      ASSERT_NEAR(cold.change(j / freedoms)[j % freedoms], expected[j], 1e-7) << seed;
    }
  }
}

TEST(ColdSolver, StopsAHeavyBodyOnOneATrillionTimesLighter) {
  BlockProblem problem = falling_column({1, 1e12});
  ColdSolver solver(3);
  ASSERT_TRUE(solver.solve(problem, 2, 1e-9));
  EXPECT_NEAR(solver.change(0)[1], 1, 1e-9);
  EXPECT_NEAR(problem.rows[1].impulse / 1e12, 1, 1e-9);
}

} // namespace
} // namespace carom::test
