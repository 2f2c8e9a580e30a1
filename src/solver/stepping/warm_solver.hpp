// The projection of projection.hpp, with friction, for long runs of problems that resemble each other: each
// starts from the last one's impulses. Every mass is 1, and every row joins at most two bodies.
//
// It is an augmented Lagrangian method. Each row is a stiff one-sided spring, preloaded with its present
// impulse. Newton's method finds which springs press and where they balance, their forces
// become the new impulses, and a few such rounds remove the give. No row is taken before another, so a
// symmetric problem has a symmetric answer, even when it is cut short.
//
// Friction is a spring that yields at a limit, and each round moves the limits to what the normal impulses
// allow. With any limits the problem is convex: if they never settle, the answer still leaves nothing
// approaching, and its friction only takes energy. A box row is such a spring whose limit is fixed.
#pragma once

#include "numeric/real.hpp"

#include <array>
#include <memory>
#include <numeric>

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
  /// A finite one makes an equality a box: its impulse stays within this either way, even if that leaves it a slack.
  double bound = infinity;

  bool is_box() const { return bound < infinity; }
  /// A guess that a box will meet its condition. One that is far from it would lose the digits of the others in trying.
  bool seems_to_hold() const { return std::abs(impulse) < bound && std::abs(slack) <= 2 * bound * response(); }
  /// The speed that a unit impulse gives it.
  double response() const {
    return std::inner_product(on_a.begin(), on_a.end(), on_a.begin(), 0.0) +
           std::inner_product(on_b.begin(), on_b.end(), on_b.begin(), 0.0);
  }
};

/// One or two rows in a row, whose impulse opposes their slack and is at most a share of another row's.
struct BlockCone {
  Index normal = 0;
  Index first = 0;
  Index count = 1;
  double coefficient = 0;
  /// A guess going in. Unless the goal `splits`, it tells coming out whether the friction is within its limit.
  bool sticks = false;
};

struct BlockProblem {
  std::vector<BlockRow> rows;
  std::vector<BlockCone> cones;

  void clear() {
    rows.clear();
    cones.clear();
  }
};

struct WarmGoal {
  /// The farthest that a row may be left from its condition.
  double tolerance = 0;
  /// It goes on towards this for as long as that is cheap.
  double ideal = 0;
  /// The share of its limit by which friction may be off, and the rounds that may be spent on that.
  double friction_share = 0;
  int friction_rounds = 0;
  /// Friction is found by `Admm`, which is less exact and, for many bodies, far quicker.
  bool splits = false;
  /// Up to so many rounds first find the limits for springs that keep their give. Where Coulomb's law has many answers,
  /// that picks the one of stiff elastic contacts, and not one that depends on how the limits swung.
  int elastic_rounds = 0;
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
  /// Brings each row's impulse to the answer. False if a row is left beyond the tolerance.
  bool solve(BlockProblem& problem, const WarmGoal& goal);
  /// The most that friction was left off Coulomb's law, as a multiple of what the goal allows.
  double friction_error() const;
  /// Of the body's velocity, by the change of the impulses.
  const double* change(Index body) const;

  class Method;

private:
  std::unique_ptr<Method> method_;
};

} // namespace carom::detail
