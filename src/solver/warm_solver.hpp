// The projection of projection.hpp, for long runs of problems that resemble each other: each starts from
// the last one's impulses. Every mass is 1, and every row joins at most two bodies.
//
// It is an augmented Lagrangian method. Each row is a stiff one-sided spring, preloaded with its present
// impulse. Newton's method finds which springs press and where they balance, their forces
// become the new impulses, and a few such rounds remove the give. No row is taken before another, so a
// symmetric problem has a symmetric answer, even when it is cut short.
#pragma once

#include "numeric/real.hpp"

#include <array>
#include <memory>

namespace carom::detail {

struct BlockRow {
  /// `no_index` for a body that cannot move.
  Index a = no_index;
  Index b = no_index;
  std::array<double, 6> on_a{};
  std::array<double, 6> on_b{};
  /// With `impulse` already applied.
  double slack = 0;
  double impulse = 0;
  bool equality = false;
};

class WarmSolver {
public:
  /// Three or six for each body.
  explicit WarmSolver(Index freedoms);
  WarmSolver(const WarmSolver&) = delete;
  WarmSolver& operator=(const WarmSolver&) = delete;
  ~WarmSolver();

  /// Begins a run of problems. `heaviest` is the largest mass that the rows were scaled by.
  void start(Index bodies, double heaviest);

  /// Brings each row's impulse to the answer. False if a row is left farther than `tolerance`
  /// from its condition. It goes on towards `ideal` for as long as that is cheap.
  bool solve(std::vector<BlockRow>& rows, double tolerance, double ideal);
  /// Of the body's velocity, by the change of the impulses.
  const double* change(Index body) const;

  class Method;

private:
  std::unique_ptr<Method> method_;
};

} // namespace carom::detail
