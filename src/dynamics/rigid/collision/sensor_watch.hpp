// When bodies enter and leave sensors. Two convex pieces cannot meet or part before one of them has moved as far as
// their gap or their overlap, so the watch steps along their paths by that much, and closes in on a change by
// bisection.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

class SensorWatch {
public:
  explicit SensorWatch(WorldState& world) : world_(world) {}

  /// Adds the passages that the body has made, or seen as a sensor, and says when to look again.
  void look(Index body, std::vector<ContactResult>& passages);

private:
  /// The pairs of colliders of one other body.
  struct Partner {
    Index body = 0;
    std::vector<Index> pairs;
    bool is_inside = false;
  };

  std::vector<Partner> partners_of(Index body) const;
  ConvexPair placed_at(const ContactPair& pair, const Instant& time);
  /// The least gap, beyond that at which the partner passes. It is negative while the partner is inside.
  double clearance(const Partner& partner, const Instant& time);
  ContactResult passage_of(Index body, const Partner& partner);
  /// Its next passage, or an earlier time to look again.
  Instant next_look(Index body, const Partner& partner);

  WorldState& world_;
  std::array<Convex, 2> pieces_;
  std::vector<Separation> separations_;
};

} // namespace carom::detail
