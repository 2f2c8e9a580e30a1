#include "numeric/random.hpp"
#include "solver/lcp/solver.hpp"
#include "solver/lcp/sparse_response.hpp"
#include "solver/linear/dissection.hpp"
#include "solver/linear/panel_product.hpp"
#include "support/random_scenes.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace carom::test {
namespace {

using namespace detail;

constexpr Index always_dense = 10'000;
constexpr Index always_sparse = 0;

/// Rows that all open along the vector of ones, so an answer exists. With more rows than columns
/// they are redundant.
Projection<double> random_projection(Random& random, Index rows, Index columns, double mass_ratio) {
  Projection<double> problem;
  std::vector<double> velocity;
  for (Index j = 0; j < columns; ++j) {
    problem.inverse_mass.push_back(std::pow(mass_ratio, -random.uniform()));
    velocity.push_back(random.normal());
  }
  for (Index i = 0; i < rows; ++i) {
    const auto first = static_cast<Index>(random.below(columns));
    double slack = 0;
    for (Index k = 0; k < 3; ++k) {
      const Index column = (first + k * (k + 1) / 2) % std::max(columns, 4U);
      const double value = k == 0 ? 2.1 : random.uniform(-1, 1);
      problem.rows.add(column, value);
      slack += value * velocity[column];
    }
    problem.end_row(slack, false, false);
  }
  return problem;
}

/// Dykstra's alternating projections: slow, simple and independent of the solver.
std::vector<double> reference_change(const Projection<double>& problem) {
  std::vector<double> change(problem.inverse_mass.size());
  std::vector<double> impulse(problem.rows.size());
  for (int sweep = 0; sweep < 20'000; ++sweep) {
    for (Index i = 0; i < problem.rows.size(); ++i) {
      const double slack = problem.slack[i] + problem.rows.dot(i, change);
      const double step = std::max(-impulse[i], -slack / problem.rows.weighted_square(i, problem.inverse_mass));
      impulse[i] += step;
      for (const auto& [column, value] : problem.rows[i]) change[column] += value * step * problem.inverse_mass[column];
    }
  }
  return change;
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b.at(i)));
  return largest;
}

Iterate<double> solved(const Projection<double>& problem, Index most_dense_rows) {
  Solver<double> solver(most_dense_rows);
  EXPECT_EQ(solver.solve(problem), Verdict::solved);
  EXPECT_LE(solver.answer().residual(), 1e-11);
  return solver.answer();
}

TEST(Solver, AgreesWithAlternatingProjections) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Projection<double> problem = random_projection(random, 12, 8, 3);
    const std::vector<double> expected = reference_change(problem);
    EXPECT_LE(largest_difference(solved(problem, always_dense).change, expected), 1e-8) << seed;
    EXPECT_LE(largest_difference(solved(problem, always_sparse).change, expected), 1e-8) << seed;
  }
}

TEST(Solver, DenseAndSparseAgreeOnRedundantRowsAtAnyMassRatio) {
  for (std::uint64_t seed = 0; seed < seeds(30); ++seed) {
    Random random(seed);
    const Projection<double> problem = random_projection(random, 120, 50, std::pow(1e3, static_cast<double>(seed % 5)));
    EXPECT_LE(largest_difference(solved(problem, always_dense).change, solved(problem, always_sparse).change), 1e-8)
        << seed;
  }
}

/// A bar of unit mass and inertia, falling onto pegs at -1, 0 and 1.
Projection<double> bar_on_pegs(double speed, double spin, int pegs) {
  Projection<double> problem;
  problem.inverse_mass = {1, 1};
  for (int peg = 0; peg < pegs; ++peg) {
    const double lever = 2.0 * peg / (pegs - 1) - 1;
    problem.rows.add(0, 1);
    problem.rows.add(1, lever);
    problem.end_row(speed + lever * spin, false, false);
  }
  return problem;
}

TEST(Solver, GivesTheImpulsesOfLeastNorm) {
  for (const auto& [method, tolerance] : {std::pair(always_dense, 1e-12), {always_sparse, 1e-6}}) {
    EXPECT_LE(largest_difference(solved(bar_on_pegs(-3, -1, 3), method).impulse, {0.5, 1, 1.5}), tolerance);
    // The straight line through these would pull at the first peg.
    EXPECT_LE(largest_difference(solved(bar_on_pegs(-3, -2.5, 3), method).impulse, {0, 0.5, 2.5}), tolerance);
  }
}

TEST(Solver, TakesABodyWithVeryManyContacts) {
  constexpr int pegs = 20'000;
  const Iterate<double> answer = solved(bar_on_pegs(-1, 0, pegs), always_sparse);
  EXPECT_LE(largest_difference(answer.change, {1, 0}), 1e-12);
  EXPECT_LE(largest_difference(answer.impulse, std::vector(pegs, 1.0 / pegs)), 1e-7);
}

TEST(Solver, ProvesThatContradictoryRowsHaveNoAnswer) {
  Projection<double> problem;
  problem.inverse_mass = {1, 1};
  for (const auto& [x, y] : {std::pair(1.0, 0.0), {0.0, 1.0}, {-1.0, -2.0}}) {
    problem.rows.add(0, x);
    problem.rows.add(1, y);
    problem.end_row(-1, false, false);
  }
  for (const Index method : {always_dense, always_sparse}) {
    Solver<double> solver(method);
    ASSERT_EQ(solver.solve(problem), Verdict::infeasible);
    const std::vector<double>& proof = solver.answer().impulse;
    EXPECT_NEAR(proof[1] / proof[0], 2, 1e-9);
    EXPECT_NEAR(proof[2] / proof[0], 1, 1e-9);
  }
}

/// Each cell of a square grid must be no slower than those to its left and below it.
Projection<double> grid_projection(Random& random, Index side) {
  Projection<double> problem;
  problem.inverse_mass.assign(std::size_t{side} * side, 1);
  std::vector<double> velocity(problem.inverse_mass.size());
  for (double& value : velocity) value = random.normal();
  const auto add = [&](Index from, Index to) {
    problem.rows.add(from, -1);
    problem.rows.add(to, 1);
    problem.end_row(velocity[to] - velocity[from], false, false);
  };
  for (Index cell = 0; cell < velocity.size(); ++cell) {
    if (cell % side > 0) add(cell - 1, cell);
    if (cell >= side) add(cell - side, cell);
  }
  return problem;
}

TEST(Solver, SolvesAProblemWhoseFactorsAreCostly) {
  Random random(1);
  const Projection<double> problem = grid_projection(random, 124);
  ASSERT_GE(problem.rows.size(), costly_factor_rows);
  const Iterate<double> answer = solved(problem, always_sparse);
  EXPECT_GE(*std::min_element(answer.impulse.begin(), answer.impulse.end()), 0);
}

TEST(Dissection, ListsEveryRowOnceWhateverTheGraph) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const auto count = static_cast<Index>(10 * seed);
    // From lone rows and small parts to a complete graph.
    const double density = std::array{0.0, 0.005, 0.02, 0.2, 1.0}[seed % 5];
    LowerPattern pattern;
    for (Index row = 0; row < count; ++row) {
      for (Index column = 0; column < row; ++column) {
        if (random.uniform() < density) pattern.columns.push_back(column);
      }
      pattern.start.push_back(pattern.columns.size());
    }
    std::vector<Index> order = dissection_order(pattern, count);
    std::sort(order.begin(), order.end());
    std::vector<Index> all(count);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(order, all);
  }
}

TEST(Dissection, CutsAChainInTheMiddle) {
  LowerPattern chain;
  chain.start.push_back(0);
  for (Index row = 1; row < 101; ++row) {
    chain.columns.push_back(row - 1);
    chain.start.push_back(row);
  }
  EXPECT_EQ(dissection_order(chain, 101).back(), 50U);
}

TEST(PanelProduct, TiledAndPlainGiveTheSameBits) {
  Random random(1);
  std::vector<double> numbers(4000);
  for (double& number : numbers) number = random.normal();
  for (std::size_t height = 1; height < 40; height += 3) {
    const std::size_t width = (height + 1) / 2;
    std::vector<double> plain(height * width);
    std::vector<double> tiled(height * width);
    multiply<double>({numbers.data(), numbers.data() + 2000, plain.data(), 41, height, 7, width});
    multiply_tiled({numbers.data(), numbers.data() + 2000, tiled.data(), 41, height, 7, width});
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t i = j; i < height; ++i) EXPECT_EQ(plain[j * height + i], tiled[j * height + i]);
    }
  }
}

} // namespace
} // namespace carom::test
