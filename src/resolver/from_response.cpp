#include "carom/friction.hpp"
#include "resolver/workspace.hpp"
#include "solver/coulomb/cone_solver.hpp"
#include "solver/coulomb/coulomb.hpp"
#include "solver/coulomb/one_contact.hpp"
#include "text/words.hpp"

#include <numeric>

namespace carom {
namespace {

using namespace detail;

void check_friction_problem(const FrictionProblem& given, const FrictionOptions& options) {
  if (given.dimension != 2 && given.dimension != 3) refuse("dimension: it is {}. Give 2 or 3.", given.dimension);
  const std::size_t size = given.friction.size() * given.dimension;
  if (given.free_speed.size() != size) {
    refuse("free_speed: there are {} for {} coefficients of friction. Give {} for each.", given.free_speed.size(),
           given.friction.size(), given.dimension);
  }
  if (given.response.rows != size || given.response.columns != size) {
    refuse("response: it is {} by {}, but there are {} speeds. Give a row and a column for each.", given.response.rows,
           given.response.columns, size);
  }
  for (const auto& [row, column, value] : given.response.entries) {
    if (row >= size || column >= size) {
      refuse("response: an entry is at row {}, column {}. Both must be below {}.", row, column, size);
    }
    if (!std::isfinite(value)) refuse("response: row {}, column {} is {}. It must be finite.", row, column, value);
  }
  for (std::size_t i = 0; i < size; ++i) {
    const double speed = given.free_speed[i];
    if (!std::isfinite(speed)) refuse("free_speed: entry {} is {}. It must be finite.", i, speed);
  }
  for (std::size_t i = 0; i < given.friction.size(); ++i) {
    const double friction = given.friction[i];
    if (!(friction >= 0 && std::isfinite(friction))) {
      refuse("friction: entry {} is {}. Give a finite one of 0 or more.", i, friction);
    }
  }
  if (!(options.tolerance > 0 && options.tolerance < 1)) {
    refuse("tolerance: it is {}. Give one between 0 and 1.", options.tolerance);
  }
}

template <std::size_t N> class BareFriction {
public:
  FrictionSolution solve(const FrictionProblem& given, double tolerance) {
    find_own_blocks(given);
    fastest_ = 0;
    for (std::size_t i = 0; i < given.free_speed.size(); i += N) fastest_ = std::max(fastest_, -given.free_speed[i]);
    FrictionSolution solution{std::vector(given.free_speed.size(), 0.0), given.free_speed};
    if (fastest_ > 0) solve_apart(given, tolerance, solution);
    if (solution.residual > tolerance) solve_together(given, tolerance, solution);
    solution.converged = solution.residual <= tolerance;
    return solution;
  }

private:
  static Small<N> of_contact(const std::vector<double>& values, std::size_t i) {
    Small<N> part;
    std::copy_n(&values[i * N], N, part.begin());
    return part;
  }

  void find_own_blocks(const FrictionProblem& given) {
    own_.assign(given.friction.size(), {});
    for (const auto& [row, column, value] : given.response.entries) {
      if (row / N == column / N) own_[row / N][row % N][column % N] += value;
    }
    for (std::size_t row = 0; row < given.free_speed.size(); ++row) {
      const double own = own_[row / N][row % N][row % N];
      if (own < 0) refuse("response: the diagonal is {} at row {}. It cannot be negative.", own, row);
    }
  }

  /// Sets the speeds and the residual from the impulses.
  void judge(const FrictionProblem& given, FrictionSolution& solution) const {
    solution.speed = given.free_speed;
    for (const auto& [row, column, value] : given.response.entries)
      solution.speed[row] += value * solution.impulse[column];
    double worst = 0;
    for (std::size_t i = 0; i < own_.size(); ++i) {
      const Small<N> impulse = of_contact(solution.impulse, i);
      const Small<N> speed = of_contact(solution.speed, i);
      if (impulse[0] == 0 && speed[0] >= 0) continue;
      const Coulomb<N> law{given.friction[i]};
      const double squared =
          law.squared_violation(impulse, speed, Coulomb<N>::capped(law.response_of(own_[i]), impulse, fastest_));
      worst = std::max(worst, std::isnan(squared) ? infinity : squared);
    }
    solution.residual = std::sqrt(worst) / fastest_;
  }

  /// Jacobi's method, for as long as it gains fast. It is the quickest where loaded contacts hardly act on each other.
  void solve_apart(const FrictionProblem& given, double tolerance, FrictionSolution& solution) const {
    constexpr double least_progress = 2;
    double before = infinity;
    for (solution.residual = 1; solution.residual > tolerance && solution.residual * least_progress < before;) {
      before = solution.residual;
      for (std::size_t i = 0; i < own_.size(); ++i) {
        const Small<N> last = of_contact(solution.impulse, i);
        Small<N> speed = of_contact(solution.speed, i);
        if (last[0] == 0 && speed[0] >= 0) continue;
        add_scaled(speed, -1, times(own_[i], last));
        const Small<N> next =
            Coulomb<N>{given.friction[i]}.allowed(solve_one_contact(own_[i], speed, given.friction[i]));
        std::copy_n(next.begin(), N, &solution.impulse[i * N]);
      }
      judge(given, solution);
    }
  }

  void solve_together(const FrictionProblem& given, double tolerance, FrictionSolution& solution) {
    assemble(given);
    solver_.prepare(cones_);
    solver_.start(given.free_speed);
    // Bringing the impulses within their cones may move the answer a little.
    constexpr int most_turns = 3;
    double wanted = tolerance * fastest_;
    for (int turn = 0; turn < most_turns && solution.residual > tolerance; ++turn) {
      const Verdict verdict = solver_.improve({wanted, wanted}, added_);
      solver_.get_impulses(solution.impulse);
      judge(given, solution);
      if (verdict != Verdict::solved) break;
      wanted = std::min(wanted, solver_.violation()) / 10;
    }
  }

  void assemble(const FrictionProblem& given) {
    const std::vector<Matrix::Entry>& entries = given.response.entries;
    // Counting two places ahead leaves each cursor on the start of the next contact when done.
    start_.assign(given.friction.size() + 2, 0);
    for (const Matrix::Entry& entry : entries) ++start_[entry.row / N + 2];
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    sorted_.resize(entries.size());
    for (const Matrix::Entry& entry : entries) sorted_[start_[entry.row / N + 1]++] = &entry;

    cones_.clear(N);
    for (Index i = 0; i < given.friction.size(); ++i) {
      for (std::size_t k = start_[i]; k < start_[i + 1]; ++k) {
        const auto& [row, column, value] = *sorted_[k];
        if (value != 0) cones_.block(static_cast<Index>(column / N))[row % N * N + column % N] += value;
      }

      cones_.end_contact(given.friction[i], false);
    }
  }

  std::vector<SmallBlock<N>> own_;
  double fastest_ = 0;
  std::vector<std::size_t> start_;
  std::vector<const Matrix::Entry*> sorted_;
  std::vector<double> added_;
  ConeProblem cones_;
  ConeSolver solver_;
};

} // namespace

FrictionSolution solve_friction(const FrictionProblem& problem, const FrictionOptions& options) {
  check_friction_problem(problem, options);
  const std::size_t size = problem.friction.size() + problem.response.entries.size() / 100;
  if (problem.dimension == 2) return (*Workspace<BareFriction<2>>(size)).solve(problem, options.tolerance);
  return (*Workspace<BareFriction<3>>(size)).solve(problem, options.tolerance);
}

} // namespace carom
