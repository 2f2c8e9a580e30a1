// Where the two colliders of a pair meet. Events and time steps both make their contacts of the features found here.
//
// An event asks what touches now. It gets the touches that `resolve` would find, so the two agree. A time step asks
// which features may come to touch, which is cheaper and needs no tolerance of touch.
#pragma once

#include "collision/manifold/space_features.hpp"
#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

class NarrowPhase {
public:
  explicit NarrowPhase(WorldState& world) : world_(world) {}

  /// The direction that best keeps the pair apart, with the gap along it.
  Separation separation(const ContactPair& pair) { return world_.placed(pair).separations(separations_); }

  /// Forgets the touches so far.
  void clear();
  /// False if the pair has none `within` this gap.
  bool add_touches(Index index, double within);
  /// Hides the seams among the touches, and adds a contact for each that is left. False if two bodies overlap too
  /// deeply to say where they touch.
  bool add_contacts(std::vector<Constraint>& constraints);

  /// The features that keep the pair apart along a separation's direction. They last until the next call.
  const std::vector<Feature>& features(const ConvexPair& placed, const Separation& separation, const Nearness& near,
                                       double least_overlap);
  /// After `separation` gave `best`: the best one that also held at the bodies' earlier poses. So a body is put back on
  /// the side that it came from, even if it is now nearer the other, or right through.
  Separation entered_from(const ContactPair& pair, const std::array<Pose<double>, 2>& starts, const Separation& best,
                          double allowed);

private:
  struct TouchingPair {
    Index pair = 0;
    Index piece_a = 0;
    Index piece_b = 0;
  };

  Index piece_for(const ContactPair& pair, Index index);
  Constraint constraint_of(const Touch<double>& touch);
  void drop_idle_pins(std::vector<Constraint>& constraints);

  WorldState& world_;
  std::vector<Separation> separations_;
  SpaceFeatures space_;
  /// The colliders that have been tried for touches, each with its piece. Pieces are kept for their memory.
  std::vector<Index> colliders_;
  std::vector<Piece<double>> pieces_;
  /// By collider, its place in those if it has one.
  std::vector<Index> places_;
  std::vector<Touch<double>> touches_;
  /// The pairs that touch, in the order of their touches.
  std::vector<TouchingPair> pairs_;
  std::size_t next_pair_ = 0;
  std::vector<Feature> features_;
  Convex start_a_;
  Convex start_b_;
};

} // namespace carom::detail
