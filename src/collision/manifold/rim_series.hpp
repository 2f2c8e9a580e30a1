// A contact on a rim as Taylor series in time.
//
// Each rim's point is its centre plus a unit radial. Term k of a radial is known but for its part along the tangent,
// and that follows from a linear equation: the point stays where the distance does not change along the rim.
#pragma once

#include "collision/manifold/rim.hpp"
#include "numeric/series.hpp"

namespace carom::detail {

class RimSeries {
public:
  struct End {
    /// The caller gives these two, term by term.
    Series<Vector> point;
    Series<Vector> direction;
    /// Where it meets the other. On a face, that is its own `point`.
    Series<Vector> place;
    Series<Vector> radial;
    Series<Vector> tangent;
  };

  End a;
  End b;
  /// From a's place to b's.
  Series<Vector> offset;
  Series<Vector> normal;

  /// Only its kinds, radii and flags count.
  void start(const RimContact& contact) { contact_ = contact; }
  /// After term k of the points and directions.
  void add_term(int k);

private:
  void add_first_term();
  /// With the radials' term k as it is. Returns how far that is from the solution, for each rim.
  std::array<double, 2> follow(int k);

  RimContact contact_;
  Series<Vector> between_;
  Series<double> foot_;
  Series<double> norm_;
  /// Of those two, by how far each radial is turned.
  std::array<std::array<double, 2>, 2> slopes_{};
  double sense_ = 1;
};

} // namespace carom::detail
