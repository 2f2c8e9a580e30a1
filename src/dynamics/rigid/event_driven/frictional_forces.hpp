// The forces on lasting contacts with friction, and on boxes, and which of those stick. It is a plastic impact on
// accelerations, in which a contact that slips already has its direction of friction.
#pragma once

#include "dynamics/rigid/event_driven/taylor_series.hpp"
#include "dynamics/rigid/islands/group.hpp"

namespace carom::detail {

class FrictionalForces {
public:
  /// Of the group as a whole.
  struct Scales {
    double acceleration = 0;
    /// The speed that is only the series' error.
    double noise = 0;
  };

  /// The series is of the group with no rigid constraint active, to its first term.
  FrictionalForces(WorldState& world, TaylorSeries& series) : world_(world), series_(series), solver_(world.freedoms) {}

  /// Sets the force and the frictions of each candidate. `openings` is how fast each constraint's speed would grow
  /// without them. False if it found no forces that keep Coulomb's law.
  bool find(Group& group, const std::vector<JacobianRow>& rows, const std::vector<Index>& candidates,
            const std::vector<double>& openings, const Scales& scales);

private:
  struct Source {
    Friction* friction = nullptr;
    std::array<Vector, 2> axes{};
    /// Its two bodies move as one.
    bool rests = false;
  };

  /// True if it slips already.
  bool add_friction(Index index, Constraint& constraint, const JacobianRow& row, Friction::Kind kind, Index normal);
  bool solve(BlockProblem& problem, const WarmGoal& goal);
  /// Of the last solve: the contacts at rest that begin to open or to slip.
  std::size_t count_stirred(const BlockProblem& problem, double tolerance) const;
  /// Replaces the answer, or the lack of one, by one in which fewer contacts stir. False if it found none.
  /// A contact is pressed if its force gives it a greater acceleration than `least_pressing`.
  bool prefer_rest(Index bodies, const WarmGoal& goal, double least_pressing, bool solved);
  void take_frictions();

  WorldState& world_;
  TaylorSeries& series_;
  WarmSolver solver_;
  BlockProblem problem_;
  /// One for each cone.
  std::vector<Source> sources_;
  std::vector<Index> normals_;
};

} // namespace carom::detail
