// How long each kind of separating direction keeps a pair apart.
#pragma once

#include "dynamics/rigid/state/world_state.hpp"

namespace carom::detail {

/// A pair's motion over a window of time, which runs from 0 to 1.
struct PairSweep {
  struct Side {
    const Collider* collider = nullptr;
    const BodySim* sim = nullptr;
    const Motion* motion = nullptr;
    Sweep sweep;
  };

  int dimension = 2;
  bool soft = false;
  Side a{};
  Side b{};
  /// From a's centre to b's.
  Series<Vector> between{};
  double radii = 0;
  double size = 0;
  double sink = 0;
  double touch = 0;
  /// Of the best separation, where one is a cylinder.
  double gap = 0;
  Vector normal{};
  /// Sinking below this gap is an event.
  double floor = 0;

  /// A soft corner that has sunk in has a contact of its own to follow it, and needs few more looks.
  double floor_under(double gap) const {
    const double depth = std::max(0.0, -gap);
    return -depth - sink -
           (soft ? std::min(threshold::soft_look_growth * depth, size / threshold::soft_looks_a_size) : 0);
  }
};

class SeparationWatch {
public:
  /// Until when a separation holds, as a share of the window.
  struct Verdict {
    double until = 1;
    bool fails = false;
    /// It fails at a corner that touches and closes already.
    bool closing = false;
  };

  explicit SeparationWatch(const PairSweep& pair) : pair_(pair) {}

  Verdict best_verdict(const Separation& best, const std::vector<Separation>& others) const;

private:
  using Side = PairSweep::Side;

  Verdict watch_face(const Side& base, Index face, const Side& other, Index lowest, double sense) const;
  Verdict watch_corners(const Feature& feature) const;
  /// `sense` is 1 if the edge is a's.
  Verdict watch_edge(const Side& base, Index edge, const Side& other, Index corner, double sense) const;
  Verdict watch_crossing(const Feature& feature) const;
  // These three are for a pair with a cylinder, and are in cylinder_watch.cpp.
  Verdict watch_cylinder(const Feature& feature) const;
  /// The direction of a feature that does not rest on b. `sense` is 1 if `base` is a.
  Series<Vector> normal_of(const Feature& feature, const Side& base, const Side& other, double sense) const;
  /// Along any unit direction from a to b, up to `until`.
  Verdict watch_along(const Series<Vector>& normal, double until) const;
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

  const PairSweep& pair_;
};

} // namespace carom::detail
