// Coulomb friction on a bare matrix, for those who step through time themselves.
#pragma once

#include "carom/impact.hpp"

namespace carom {

/// Impulses r give the speeds u = response × r + free_speed. Each contact has `dimension` components of
/// both, the normal first. Wanted: 0 ≤ r_n ⊥ u_n ≥ 0 and |r_t| ≤ friction × r_n, with r_t at that limit
/// and against u_t wherever the contact slips.
struct FrictionProblem {
  /// 2 or 3.
  int dimension = 3;
  /// It should be symmetric and positive semidefinite; otherwise the solve may not converge.
  Matrix response{};
  std::vector<double> free_speed{};
  /// One coefficient for each contact.
  std::vector<double> friction{};
};

struct FrictionOptions {
  /// The residual to reach.
  double tolerance = 1e-10;
};

struct FrictionSolution {
  /// The best that were found. They are always within their cones.
  std::vector<double> impulse;
  std::vector<double> speed;
  /// The worst violation of the law, as a share of the fastest free approach.
  double residual = 0;
  /// Whether that is within the tolerance. Some problems have no solution.
  bool converged = false;
};

/// Finds impulses that obey Coulomb's law. Throws InputError on bad input.
FrictionSolution solve_friction(const FrictionProblem& problem, const FrictionOptions& options = {});

} // namespace carom
