// Finds when a pair may next touch.
//
// Some face, two edges, or the line to a corner keeps the pair apart now. The gap of each corner along it
// is a polynomial in time, and until the first root of any of them the pair cannot touch. At that root
// it either touches or is kept apart by something else. So nothing tunnels, however thin or fast, and
// bodies that slide past each other with no gap cost no more than distant ones.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

class TimeOfImpact {
public:
  explicit TimeOfImpact(WorldState& world) : world_(world) {}

  /// Sets the pair's next event. True instead if its bodies meet now: because they touch and close, or
  /// because one is coming within reach of a stepping island.
  bool look(Index index);

private:
  /// Until when a separation holds, as a share of the window.
  struct Verdict {
    double until = 1;
    bool fails = false;
    /// It fails at a corner that touches and closes already.
    bool closing = false;
  };
  struct Side {
    const Collider* collider = nullptr;
    const BodySim* sim = nullptr;
    const Motion* motion = nullptr;
    Sweep sweep;
  };

  double choose_window(const ContactPair& pair, double distance) const;
  double time_clear(const ContactPair& pair, double bounding_gap);
  Verdict best_verdict(const Separation& best);
  double floor_under(double gap) const;
  Verdict watch_face(const Side& base, Index face, const Side& other, Index lowest, double sense) const;
  Verdict watch_corners(const Feature& feature) const;
  /// `sense` is 1 if the edge is a's.
  Verdict watch_edge(const Side& base, Index edge, const Side& other, Index corner, double sense) const;
  Verdict watch_crossing(const Feature& feature) const;
  Verdict verdict_on(const Feature& feature) const;
  /// From a corner of `base` to one of `other`.
  Series<Vector> offset_between(const Side& base, Index from, const Side& other, Index to, double sense) const;
  Verdict watch_distance(const Series<Vector>& offset) const;
  /// An edge or a face runs from the nearest part along `own`. It must not come to point along `outward`.
  void watch_behind(const Side& side, const Vector& own, const Series<Vector>& outward, double scale,
                    Verdict& verdict) const;
  /// Ends the watch before a direction has shrunk to this share of itself.
  static void watch_shrinking(const Series<Vector>& direction, double share, Verdict& verdict);
  void watch_gap(const Series<double>& gap, Verdict& verdict) const;

  WorldState& world_;
  Side a_;
  Side b_;
  /// From a's centre to b's.
  Series<Vector> between_;
  std::vector<Separation> separations_;
  double radii_ = 0;
  double size_ = 0;
  double sink_ = 0;
  double touch_ = 0;
  double floor_ = 0;
};

} // namespace carom::detail
