// Coulomb's law among very many bodies, by projected Gauss–Seidel sweeps that start from the last step's impulses.
//
// Contacts are coloured so that eight go into one vector. Plain sweeps would spread a load through n layers in n²
// passes. Here each pass moves on along the trend of those before it, with Nesterov's momentum, which takes about n.
// Time and memory are linear in the contacts. The contacts of one colour share no body, so a `Team` may share them.
#pragma once

#include "numeric/vector_math.hpp"
#include "solver/stepping/sweep_batch.hpp"

#include <vector>

namespace carom::detail {

/// Its speed is slack + direction · (linear of b - linear of a) + turn_b · (angular of b) - turn_a · (angular of a),
/// where the angular velocities are in coordinates in which the inertia is 1.
struct SweepRow {
  Vector direction;
  Vector turn_a;
  Vector turn_b;
  double slack = 0;
};

/// For a normal and its one or two tangents.
using RowValues = std::array<double, 3>;

struct SweepGoal {
  /// The speed by which any normal may be left off its condition, and the sweeps that may be spent on that.
  double tolerance = 0;
  int most_sweeps = 0;
  /// It goes on towards this for up to so many sweeps in all.
  double ideal = 0;
  int ideal_sweeps = 0;
  /// The next step mends an approach that is left, but never a rebound. So while a normal is off by more than the
  /// first, the sweeps do not end before `SweepResidual::rebound` is below the second.
  double harmless = infinity;
  double most_rebound = 0;
};

/// Its numbers must be of the order of 1, and its bodies count from 1. Body 0 stands for all that cannot move.
template <int Dimension> class SweepSolver {
public:
  static constexpr Index row_count = Dimension;
  using Rows = std::array<SweepRow, Dimension>;
  /// A contact has rows of its own. It may have those against spinning and rolling too.
  enum Part : std::uint8_t { own, resistance };

  /// Forgets all but its memory.
  void start();
  void add_body(double inverse_mass);

  /// Returns the place for a contact, once all bodies have been added. Different places may be set at the same time.
  Index add(Index a, Index b, bool resists);
  /// The tangents count only if it has friction.
  void set_contact(Index place, const Rows& rows, double friction, bool equality);
  void set_resistance(Index place, const Rows& rows, double spinning, double rolling);
  /// Makes it a box, whose impulse stays within this either way.
  void set_bound(Index place, double bound);
  /// Its impulse so far stays applied as it was.
  void turn_normal(Index place, const SweepRow& row);
  void set_slack(Index place, Part part, Index row, double slack) {
    batch(place, part).rows[row].slack[place % lane_count] = static_cast<float>(slack);
  }

  /// Adds to the impulses as the next solve begins.
  void warm_start(Index place, Part part, const RowValues& impulses) {
    for (Index k = 0; k < row_count; ++k)
      batch(place, part).rows[k].trend[place % lane_count] = static_cast<float>(impulses[k]);
  }
  /// Starts the next solve with each impulse given once more.
  void repeat_impulses();
  void add_velocity(Index body, const Vector& linear, const Vector& angular);

  /// The impulses are within their cones even if the sweeps run out. False if the numbers have overflowed, or if a
  /// false rebound is left.
  bool solve(const SweepGoal& goal);

  /// Of its normal.
  double speed(Index place) const;
  RowValues impulses(Index place, Part part) const {
    RowValues values{};
    for (Index k = 0; k < row_count; ++k)
      values[k] = batches_[part][place / lane_count].rows[k].impulse[place % lane_count];
    return values;
  }
  Vector linear(Index body) const {
    const auto& parts = velocities_[body].parts;
    return {parts[0], parts[1], Dimension == 3 ? parts[2] : 0};
  }
  Vector angular(Index body) const {
    const float* parts = &velocities_[body].parts[Velocity::angular];
    return Dimension == 3 ? Vector{parts[0], parts[1], parts[2]} : Vector{0, 0, parts[0]};
  }

private:
  using Batch = SweepBatch<Dimension>;
  using Velocity = SweepVelocity<Dimension>;

  Batch& batch(Index place, Part part) { return batches_[part][place / lane_count]; }
  void add_batch(Index colour);
  void set_rows(Index place, Part part, const Rows& rows, bool has_friction);
  /// Returns its response.
  double set_row(Index place, Part part, Index index, const SweepRow& row);
  void move_on(float momentum);
  /// Calls `visit(a task, its number)` with all the batches, a colour after the other. Returns the count of tasks.
  template <class Visit> std::size_t for_each_task(float momentum, const Visit& visit);
  SweepResidual sweep_all(float momentum);
  template <class Visit> void for_each_row(const Visit& visit);

  std::array<std::vector<Batch>, 2> batches_;
  /// The batches of each colour, which share no body, and the places that its last one has filled.
  struct Colour {
    std::vector<Index> batches;
    Index filled = lane_count;
    /// Stands for body 0 in its last run of batches, so that no two threads write the same velocity.
    Index ground = 0;
  };
  std::vector<Colour> colours_;
  std::vector<Index> order_;
  std::vector<SweepResidual> residuals_;

  // One entry a body.
  std::vector<float> inverse_masses_;
  /// A bit for each colour that it has.
  std::vector<std::uint64_t> taken_;
  std::vector<Velocity> velocities_;
  /// After the last sweep but one.
  std::vector<Velocity> earlier_;
};

extern template class SweepSolver<2>;
extern template class SweepSolver<3>;

} // namespace carom::detail
