// The contacts of a stepping island, as its bodies are tried in one place after another within a step.
#pragma once

#include "dynamics/rigid/collision/narrow_phase.hpp"

namespace carom::detail {

/// A joint, rope or contact within a step.
struct StepConstraint {
  Constraint constraint;
  /// As a `ClosedConstraint` has it.
  Index place = 0;
  JacobianRow row{};
  /// The gap that it is to end with, or for a box the one that its speed would give it.
  double target = 0;
  double impulse = 0;
  /// Of a link: as much of that as acts along its row at the start of the step.
  double impulse_at_start = 0;
  /// It was closed when the step began.
  bool was_closed = false;
  std::array<Vector, 3> friction_impulses{};
};

/// How far a body has gone: from the start of the step, and from where it was last tried.
struct Travel {
  struct Leg {
    Vector shift;
    /// The most that turning adds.
    double swing = 0;

    double farthest() const { return length(shift) + swing; }
  };

  Leg whole;
  Leg latest;
};

class StepContacts {
public:
  explicit StepContacts(WorldState& world) : world_(world) {}

  /// In the order of their pairs.
  std::vector<StepConstraint> contacts;
  /// Those that the last `update` let go, with the rows that they had.
  std::vector<StepConstraint> dropped;

  /// Begins with the contacts that the last step left closed, pushing for `duration`. The bodies have
  /// their slots, and the plan its pairs and starts.
  void start(const StepPlan& plan, double duration);
  /// Follows the bodies to where they now are, each having gone as far as `travels`. Returns the deepest
  /// overlap beyond what the scene started with, as a share of what a step may leave.
  double update(const std::vector<Travel>& travels, int tries);

  Motion motion_at_start(Index body) const;

private:
  double update_pair(NearPair& near, double travel);
  /// `firmly` lets a normal in 3D lean any way.
  bool holds(const Constraint& constraint, const JacobianRow& row, double slack, bool firmly);
  /// True if one of them is pressed.
  bool keep_contacts(Index pair, double margin, double tolerance);
  /// Whether a contact that was kept does the work of a new one.
  bool is_served(const StepConstraint& contact, std::span<const StepConstraint> kept, double tolerance);

  WorldState& world_;
  const StepPlan* plan_ = nullptr;
  std::vector<NearPair> pairs_;
  /// The places that the bodies have been tried in before.
  int tries_ = 0;
  std::vector<StepConstraint> earlier_;
  std::size_t next_earlier_ = 0;
  NarrowPhase narrow_phase_{world_};
  std::vector<Fence> fences_;
};

} // namespace carom::detail
