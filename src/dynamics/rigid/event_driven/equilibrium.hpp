// Coulomb's law can let a pile either stand or slide apart. This looks for forces under which it stands.
//
// Suppose that a contact could only slip by also opening, at its friction times the slip. That law is convex, so it has
// one motion, and where nothing slips in that motion it is Coulomb's. It is a projection whose rows are the edges of
// the friction cones, and those are added as they are found to matter.
#pragma once

#include "solver/stepping/warm_solver.hpp"

namespace carom::detail {

/// The row's slack after the solver's last change.
double slack_after(const BlockRow& row, const WarmSolver& solver, Index freedoms);

class Equilibrium {
public:
  /// `solver` must have been started for the bodies.
  Equilibrium(WarmSolver& solver, Index bodies, Index freedoms)
      : solver_(solver), bodies_(bodies), freedoms_(freedoms) {}

  /// `problem` has its slacks for no impulses, and the impulses of one answer. It gets those of the convex law, and
  /// slacks that allow for them. A contact with a cone that may not stick keeps its own. False if none were found.
  /// A locked contact gets no friction unless its impulse changes its slack by more than `least_pressing`.
  bool find(BlockProblem& problem, const Flags& may_stick, const WarmGoal& goal, double least_pressing);

private:
  struct Contact {
    Index normal = 0;
    std::vector<BlockCone> cones{};
  };
  /// A sum of the problem's rows, with these factors.
  using Edge = std::vector<std::pair<Index, double>>;

  /// Returns whether each row keeps its impulse.
  Flags list_contacts(const Flags& may_stick);
  void apply_kept_impulses();
  void smooth_idle_locks(double least_pressing);
  void add_edge(Edge edge);
  /// Adds an edge for each contact that slips too much. False if there is none.
  bool add_edges(double tolerance);

  WarmSolver& solver_;
  Index bodies_;
  Index freedoms_;
  BlockProblem* problem_ = nullptr;
  /// And joints.
  std::vector<Contact> contacts_;
  std::vector<Edge> edges_;
  /// One row for each edge.
  BlockProblem projection_;
};

} // namespace carom::detail
