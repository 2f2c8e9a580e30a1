// A mesh is one collider, and only the few facets that a body is about to touch are paired with it. They are found
// along the body's path, through the mesh's tree by the earliest time that each node could be reached. So an impact
// costs the logarithm of the count of triangles.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

class FacetScout {
public:
  explicit FacetScout(WorldState& world) : world_(world) {}

  // These take a pair whose role is that of a scout. The pairs that they add are due at once.
  /// Pairs the facets that are touched or come next, and says when to look again.
  void look(Index scout);
  /// Pairs those within a gap.
  void cover(Index scout, double reach);

private:
  struct Ends {
    Index mesh = 0;
    Index mover = 0;
    /// Of the mesh, as the mover sees it across periodic sides.
    Pose<double> pose;
  };

  Ends ends_of(Index scout);
  double least_gap(const ContactPair& pair);
  double choose_window(const Ends& ends);
  std::vector<Index> paired_facets(Index scout, const Ends& ends) const;
  /// Pairs the `wanted_` facets, and drops those that are farther than `far`.
  void renew_pairs(Index scout, const Ends& ends, double far);

  WorldState& world_;
  std::vector<Index> wanted_;
  Sweep mesh_sweep_;
  Sweep mover_sweep_;
};

} // namespace carom::detail
