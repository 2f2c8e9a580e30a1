#include "numeric/team.hpp"
#include "solver/stepping/sweep_solver.hpp"

#include <gtest/gtest.h>

namespace carom::detail {
namespace {

constexpr SweepGoal fine_sweeps{1e-6, 5000};

/// Columns of unit masses that fall on a floor at a speed of 1. Returns the impulse under each.
std::vector<double> impulses_in_columns(Index columns, Index height) {
  SweepSolver<2> solver;
  solver.start();
  for (Index body = 1; body <= columns * height; ++body) {
    solver.add_body(1);
    solver.add_velocity(body, {0, -1}, {});
  }
  std::vector<Index> places;
  for (Index body = 1; body <= columns * height; ++body) {
    places.push_back(solver.add((body - 1) % height == 0 ? 0 : body - 1, body, false));
    solver.set_contact(places.back(), {SweepRow{{0, 1}, {}, {}}}, 0, false);
  }
  EXPECT_TRUE(solver.solve(fine_sweeps));
  std::vector<double> impulses;
  impulses.reserve(places.size());
  for (const Index place : places) impulses.push_back(solver.impulses(place, SweepSolver<2>::own)[0]);
  return impulses;
}

TEST(SweepSolver, GivesEachContactOfAColumnAllThatIsAboveIt) {
  const std::vector<double> impulses = impulses_in_columns(400, 10);
  for (std::size_t k = 0; k < impulses.size(); ++k) ASSERT_NEAR(impulses[k], 10.0 - static_cast<double>(k % 10), 1e-3);
  const Team team(3);
  EXPECT_EQ(impulses_in_columns(400, 10), impulses);
}

TEST(SweepSolver, SlowsASlipAlongItselfUntilItSticks) {
  for (const double friction : {0.5, 6.0}) {
    SweepSolver<3> solver;
    solver.start();
    solver.add_body(1);
    solver.add_velocity(1, {3, 4, -1}, {});
    solver.set_contact(solver.add(0, 1, false),
                       {SweepRow{{0, 0, 1}, {}, {}}, SweepRow{{1, 0, 0}, {}, {}}, SweepRow{{0, 1, 0}, {}, {}}},
                       friction, false);
    ASSERT_TRUE(solver.solve({0, 200}));
    const Vector expected = Vector{0.6, 0.8} * std::max(0.0, 5 - friction);
    EXPECT_LT(length(solver.linear(1) - expected), 1e-3) << friction;
  }
}

TEST(SweepSolver, LetsOnlyAnEqualityPull) {
  for (const bool equality : {false, true}) {
    SweepSolver<2> solver;
    solver.start();
    solver.add_body(1);
    solver.add_body(1.0 / 3);
    solver.add_velocity(2, {1, 0}, {});
    solver.set_contact(solver.add(1, 2, false), {SweepRow{{1, 0}, {}, {}}}, 0, equality);
    ASSERT_TRUE(solver.solve(fine_sweeps));
    EXPECT_NEAR(solver.linear(1).x, equality ? 0.75 : 0, 1e-5);
  }
}

} // namespace
} // namespace carom::detail
