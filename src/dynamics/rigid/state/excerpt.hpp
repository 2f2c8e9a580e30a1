// Some of a world's bodies as a small world of their own, which shares nothing with the first. A job advances one,
// and a reader solves on one. What happens to a body does not depend on what is far from it, down to the last bit,
// so an excerpt goes on as its bodies would have.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// Each list gives the index in the whole world, and keeps its order.
struct Numbering {
  std::vector<Index> bodies;
  std::vector<Index> colliders;
  std::vector<Index> links;
  std::vector<Index> pairs;
};

class Excerpt {
public:
  /// `members` are whole islands. The excerpt also has the `scenery`, the ground, and the fixed bodies that the
  /// members are paired or linked with.
  Excerpt(const WorldState& whole, std::vector<Index> members, const std::vector<Index>& scenery = {});

  WorldState world;

  /// Of a body of the whole world, or `no_index`.
  Index local(Index body) const;
  const Numbering& numbering() const { return numbering_; }
  /// In the whole world, in order.
  const std::vector<Index>& members() const { return members_; }

  /// Gives it the broad phase and the members' events, so that it can be advanced.
  void start_clock(const WorldState& whole);
  /// Gives its members' state back to the world that it was taken from.
  void put_back(WorldState& whole) const;

private:
  void choose(const WorldState& whole, const std::vector<Index>& scenery);
  /// Returns where each of its pairs has gone.
  std::vector<Index> put_back_pairs(WorldState& whole) const;
  void put_back_body(WorldState& whole, Index body, const Numbering& numbering) const;

  std::vector<Index> members_;
  Numbering numbering_;
};

} // namespace carom::detail
