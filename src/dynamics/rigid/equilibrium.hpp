// Coulomb's law can let a pile either stand or slide apart. This looks for forces under which it stands.
//
// Suppose that a contact could only slip by also opening, at its friction times the slip. That law is convex, so it has
// one motion, and where nothing slips in that motion it is Coulomb's. It is a projection whose rows are the edges of
// the friction cones, and those are added as they are found to matter.
#pragma once

#include "resolver/locks.hpp"
#include "solver/warm_solver.hpp"

namespace carom::detail {

class Equilibrium {
public:
  explicit Equilibrium(Index freedoms) : freedoms_(freedoms) {}

  /// `problem` has its slacks for no impulses, and the impulses of one answer. Cones that are not to stick keep theirs.
  /// The others get those of the convex law, and all slacks then allow for the impulses. False if none were found.
  bool find(BlockProblem& problem, const Flags& may_stick, Index bodies, double tolerance);

private:
  /// A sum of the problem's rows, with these factors.
  using Edge = std::vector<std::pair<Index, double>>;

  template <class Visit> void for_each_entry(const BlockRow& row, Visit visit) const;
  double speed(Index row, const std::vector<double>& change) const;
  void push(Index row, double impulse, std::vector<double>& change) const;
  Flags find_idle_locks();
  void add_edge(Edge edge);
  /// Adds an edge for each contact that the change would make slip too much. False if there is none.
  bool add_edges(const std::vector<double>& change, double tolerance);

  Index freedoms_;
  BlockProblem* problem_ = nullptr;
  /// The rows that are no friction, and for each the cones that may stick.
  std::vector<std::pair<Index, std::vector<BlockCone>>> normals_;
  /// By the friction that is kept.
  std::vector<double> kept_change_;
  std::vector<Edge> edges_;
  Projection<double> projection_;
  Solver<double> solver_;
};

} // namespace carom::detail
