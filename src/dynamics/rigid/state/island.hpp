#pragma once

#include "dynamics/rigid/state/constraint.hpp"

namespace carom::detail {

struct NearPair {
  Index pair = 0;
  double gap = 0;
};

/// A joint, or a contact or rope that is closed at the end of a time step.
struct ClosedConstraint {
  /// With its mean force over the step.
  Constraint constraint;
  /// The part of that which was no impact.
  double steady_force = 0;
  /// It was closed at the start too.
  bool was_closed = false;
  std::array<Vector, 3> steady_frictions{};
};

struct StepOutcome {
  std::vector<Motion> ends{};
  /// False if the time was too short to solve for, and the bodies only coasted.
  bool stepped = false;
  std::vector<ClosedConstraint> closed{};
  std::vector<ContactResult> impacts{};
  double lost_energy = 0;
  /// Friction was left well off its limits.
  bool friction_unsettled = false;
};

struct StepPlan {
  Instant start;
  /// Of a step that needs no shortening.
  double usual_duration = 0;
  std::vector<NearPair> pairs;
  std::vector<Motion> starts;
  /// The end of the step is worked out at its start.
  Instant end;
  StepOutcome outcome;

  const std::vector<Motion>& nearer_end(const Instant& time) const {
    return 2 * elapsed(start, time) < elapsed(start, end) ? starts : outcome.ends;
  }
};

/// How an island advances.
enum class Mode : std::uint8_t {
  /// It stands still, and costs no time.
  asleep,
  /// One body in free flight.
  free,
  /// Along Taylor series, under lasting contacts, joints and springs.
  smooth,
  /// In time steps.
  stepping,
};

/// Bodies that move together, because forces act between them.
struct Island {
  Mode mode = Mode::free;
  /// When its constraints were found.
  Instant since{};
  std::vector<Index> bodies{};
  std::vector<Constraint> constraints{};
  /// For each constraint of a soft scene, on the time of the bodies' paths.
  std::vector<Series<double>> forces{};
  /// Empty unless it is stepping.
  StepPlan plan{};

  bool has_friction() const {
    return std::any_of(constraints.begin(), constraints.end(), std::mem_fn(&Constraint::has_friction));
  }
};

} // namespace carom::detail
