// Finds everything that is in touch with a body now, or joined to it, and all that touches those.
#pragma once

#include "collision/manifold/space_features.hpp"
#include "dynamics/rigid/islands/group.hpp"

namespace carom::detail {

class IslandBuilder {
public:
  explicit IslandBuilder(WorldState& world) : world_(world) {}

  /// False if two bodies overlap too deeply to say where they touch. Throws InputError if soft ones are crushed.
  /// With `near_misses`, bodies that all but touch count too.
  bool gather(Index body, Group& group, bool near_misses = false);
  /// Whether the last group all but touched something.
  bool had_near_miss() const { return had_near_miss_; }

  /// The soft contacts that came to an end, each with all its impulse.
  const std::vector<ContactResult>& ended() const { return ended_; }

private:
  void check_soft_depth(const ContactPair& pair, double depth) const;
  Index piece_for(Index index);
  bool add_touches(Index index, bool near_misses);
  Constraint constraint_of(const Touch<double>& touch);
  void drop_idle_pins(std::vector<Constraint>& constraints);

  void continue_soft_contacts(Group& group);

  WorldState& world_;
  /// The colliders that have been tried for touches, each with its piece. Pieces are kept for their memory.
  std::vector<Index> colliders_;
  std::vector<Piece<double>> pieces_;
  /// By collider, its place in those if it has one.
  std::vector<Index> places_;
  std::vector<Touch<double>> touches_;
  /// The pairs that touch, in the order of their touches.
  std::vector<Index> pairs_;
  std::size_t next_pair_ = 0;
  bool had_near_miss_ = false;
  std::vector<Separation> separations_;
  SpaceFeatures space_;
  std::vector<ContactResult> ended_;
};

} // namespace carom::detail
