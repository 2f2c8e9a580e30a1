// The features that a run makes its contacts of, where a piece is a segment or a polyhedron in 3D.
#pragma once

#include "collision/manifold/convex.hpp"
#include "collision/manifold/space_touch.hpp"

namespace carom::detail {

class SpaceFeatures {
public:
  /// Adds the features that keep the pieces apart along a separation's direction, and that stay of use
  /// while the pieces move a little. An overlap no wider than `least_overlap` is none.
  void add_features(const ConvexPair& pair, const Separation& separation, const Nearness& near, double least_overlap,
                    std::vector<Feature>& features);

  /// The feature behind a touch whose unit `normal` runs from a to b. None where corners or edges meet
  /// with nothing to give that normal. With `again`, the last call was this one for the same pair.
  std::optional<Feature> feature_at(const ConvexPair& pair, const Vector& point, const Vector& normal,
                                    const Closeness& near, bool again);

  /// The best separation of the pieces `now` that also held at the `start`, to within `allowed`.
  Separation entered_from(const ConvexPair& start, const ConvexPair& now, const Separation& best, double allowed);

private:
  void add_polytope_features(const ConvexPair& pair, const Separation& separation, const Nearness& near,
                             double least_overlap, std::vector<Feature>& features);
  /// True if one of them is as deep as the separation.
  bool add_along(const PolytopePair<double>& pair, const Separation& separation, const Nearness& near,
                 std::vector<Feature>& features);
  void add_sharp_features(const PolytopePair<double>& pair, const Feature& axis, std::vector<Feature>& features) const;
  bool find_sharp_meetings(const PolytopePair<double>& pair, double best, const Vector& normal, double touch);

  FaceOverlap<double> overlap_;
  RoundedMeetings<double> rounded_;
  std::vector<Separation> separations_;
  std::vector<Meeting<double>> meetings_;
  /// That which `feature_at` found them along.
  std::optional<Vector> met_along_;
};

} // namespace carom::detail
