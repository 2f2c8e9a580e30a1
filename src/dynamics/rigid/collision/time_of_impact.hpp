// Finds when a pair may next touch.
//
// Some face, two edges, or the line to a corner keeps the pair apart now. The gap of each corner along it
// is a polynomial in time, and until the first root of any of them the pair cannot touch. At that root
// it either touches or is kept apart by something else. So nothing tunnels, however thin or fast, and
// bodies that slide past each other with no gap cost no more than distant ones.
#pragma once

#include "dynamics/rigid/collision/separation_watch.hpp"

namespace carom::detail {

class TimeOfImpact {
public:
  explicit TimeOfImpact(WorldState& world) : world_(world), sweep_{world.dimension, world.soft} {}

  /// Sets the pair's next event. True instead if its bodies meet now: because they touch and close, or
  /// because one is coming within reach of a stepping island.
  bool look(Index index);

private:
  double choose_window(const ContactPair& pair, double distance) const;
  double time_clear(const ContactPair& pair, double bounding_gap);

  WorldState& world_;
  PairSweep sweep_;
  std::vector<Separation> separations_;
};

} // namespace carom::detail
