// Pieces as a run sees them: which direction keeps two apart, and which of their corners and faces
// meet. In 3D a piece is a ball or a plane.
#pragma once

#include "geometry/piece.hpp"

namespace carom::detail {

struct Convex {
  Core core = Core::point;
  double radius = 0;
  /// A plane has one, which is any point on it.
  std::vector<Vector> corners;
  /// Of unit length. Face i runs from corner i to the next. A segment has two more, at its ends.
  std::vector<Vector> normals;

  static Convex of(const Piece<double>& piece);
  /// Becomes `own`, a piece in its body's frame, at the body's `pose`.
  void place(const Convex& own, const Pose<double>& pose);
  void copy_to(Piece<double>& piece) const;

  Index corner_count() const { return static_cast<Index>(corners.size()); }
  Index next(Index corner) const { return corner + 1 == corners.size() ? 0 : corner + 1; }
  Index previous(Index corner) const { return (corner == 0 ? corner_count() : corner) - 1; }
  Index face_start(Index face) const { return face < corners.size() ? face : face - corner_count(); }
  Index face_end(Index face) const { return face < corners.size() ? next(face) : face_start(face); }
  /// Its least width.
  double thickness() const;
};

/// A face against a corner, or two corners.
struct Feature {
  enum class Kind : std::uint8_t { face_of_a, face_of_b, corners };

  Kind kind = Kind::corners;
  Index of_a = 0;
  Index of_b = 0;

  friend bool operator==(const Feature& a, const Feature& b) = default;
};

/// The direction of a feature, and the gap between two pieces along it.
struct Separation {
  Feature feature;
  double gap = -infinity;
};

/// Two pieces in place, with `b` moved on by `shift`.
struct ConvexPair {
  const Convex& a;
  const Convex& b;
  Vector shift;

  double radii() const { return a.radius + b.radius; }

  /// Lists every direction that could be the best, and returns the best. Its gap is negative only if
  /// the pieces overlap, and is never more than their distance.
  Separation separations(std::vector<Separation>& all) const;
  /// Along the normal of a face, with the corner of the other piece that is lowest over it.
  Separation along_face(Feature::Kind kind, Index face) const;

  /// Adds the features that keep the pieces apart along a separation's direction: at most two, at the
  /// ends of the facing sides' overlap. An overlap no longer than `least_overlap` is none.
  void add_features(const Separation& separation, double least_overlap, std::vector<Feature>& features) const;

  /// The feature behind a touch whose unit `normal` runs from a to b. None where corners meet with no
  /// face or rounding to give the normal.
  std::optional<Feature> feature_at(const Vector& point, const Vector& normal, double gap, double within) const;

private:
  Separation between_corners() const;
};

} // namespace carom::detail
