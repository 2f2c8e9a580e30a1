// Pieces as a run sees them: which direction keeps two apart, and which of their corners and faces
// meet. For segments and polyhedra in 3D, space_features.hpp finds the latter.
#pragma once

#include "collision/manifold/polytope_pair.hpp"
#include "collision/manifold/rim.hpp"
#include "collision/shapes/piece.hpp"

namespace carom::detail {

struct Convex {
  Core core = Core::point;
  double radius = 0;
  /// A plane has one, which is any point on it.
  std::vector<Vector> corners;
  /// Of unit length. In 2D, face i runs from corner i to the next, and a segment has two more, at its ends.
  std::vector<Vector> normals;
  /// Of a segment or a polyhedron in 3D.
  std::shared_ptr<const Topology> topology{};
  /// For each edge of the topology, in the body's frame and of unit length: along it, and into its face.
  std::vector<Vector> alongs{};
  std::vector<Vector> inwards{};
  /// The diagonal of a box round it.
  double extent = infinity;
  /// Two thin segments in 3D are kept this far apart, or neither would have a side to be on.
  double hair = 0;
  // As a Piece has them.
  double rim = 0;
  std::vector<Wing> wings{};
  std::shared_ptr<const Facets> facets{};

  static Convex of(const Piece<double>& piece);
  /// Becomes `own`, a piece in its body's frame, at the body's `pose`.
  void place(const Convex& own, const Pose<double>& pose);
  /// Makes it fit to be placed as `own`. It gets nothing that is in the body's frame.
  void take_form_of(const Convex& own);
  void copy_to(Piece<double>& piece) const;

  bool is_cylinder() const { return core == Core::cylinder; }
  /// How far its core reaches from `base` along a unit direction. For a plane that must be its normal.
  double reach(const Vector& base, const Vector& direction) const;
  /// How far it reaches from a point. Not for a plane, nor are the bounds.
  double farthest_from(const Vector& point) const;
  Bounds bounds() const;
  /// Of a cylinder: the point of a rim at this angle.
  Vector spot(Index cap, double angle) const;

  Index corner_count() const { return static_cast<Index>(corners.size()); }
  Index next(Index corner) const { return corner + 1 == corners.size() ? 0 : corner + 1; }
  Index previous(Index corner) const { return (corner == 0 ? corner_count() : corner) - 1; }
  Index face_start(Index face) const {
    if (topology && !is_cylinder()) return topology->faces[face][0];
    return face < corners.size() ? face : face - corner_count();
  }
  Index face_end(Index face) const { return face < corners.size() ? next(face) : face_start(face); }
  /// Calls `visit` with the unit direction of each edge that leaves a corner. For a piece in its body's frame.
  template <class Visit> void for_each_spoke(Index corner, Visit visit) const {
    if (topology) {
      for (const Index edge : topology->spokes[corner]) visit(alongs[edge]);
    } else if (corners.size() > 1) {
      for (const Index neighbour : {previous(corner), next(corner)}) visit(unit(corners[neighbour] - corners[corner]));
    }
  }
  /// Its least width.
  double thickness() const;
  Polytope<double> polytope(const Vector& shift = {}) const {
    return {topology ? *topology : Topology::point(), corners, normals, shift};
  }
};

/// The distance of two pieces' cores when they touch.
inline double radii_of(const Convex& a, const Convex& b) { return a.radius + b.radius + std::min(a.hair, b.hair); }

/// How far the surfaces are from the parts of a feature that does not rest on b. A cylinder's side is its axis,
/// rounded.
inline std::array<double, 2> roundings_of(const Feature& feature, const Convex& a, const Convex& b) {
  const bool crosses = feature.kind == Feature::Kind::edges;
  return {a.radius + (crosses || feature.kind == Feature::Kind::edge_of_a ? a.rim : 0),
          b.radius + (crosses || feature.is_pin() ? b.rim : 0)};
}

/// The distance of those parts when the pieces touch.
inline double radii_of(const Feature& feature, const Convex& a, const Convex& b) {
  const auto [of_a, of_b] = roundings_of(feature, a, b);
  return of_a + of_b + std::min(a.hair, b.hair);
}

/// Of such a feature, if it runs round a rim. Each part is in the frame of its piece.
std::optional<RimContact> rim_contact_of(const Feature& feature, const Convex& a, const Convex& b);

/// Two pieces in place, with `b` moved on by `shift`.
struct ConvexPair {
  const Convex& a;
  const Convex& b;
  Vector shift;

  double radii() const { return radii_of(a, b); }
  bool has_topology() const { return a.topology || b.topology; }
  bool has_cylinder() const { return a.is_cylinder() || b.is_cylinder(); }
  bool has_facet() const { return a.core == Core::facet || b.core == Core::facet; }
  /// Whether a unit direction from a to b is none that a mesh hides by more than the angle `within`.
  bool is_exposed(const Vector& direction, double within) const;
  bool has_plane() const { return a.core == Core::plane || b.core == Core::plane; }
  /// For a pair with a topology and no plane.
  PolytopePair<double> cores() const { return {a.polytope(), b.polytope(shift), radii()}; }

  /// Lists every direction that could be the best, and returns the best. Its gap is negative only if
  /// the pieces overlap, and is never more than their distance.
  Separation separations(std::vector<Separation>& all) const;
  /// Along the normal of a face, with the corner of the other piece that is lowest over it.
  Separation along_face(Feature::Kind kind, Index face) const;

  /// From a to b, and of unit length.
  Vector normal_of(const Feature& feature) const;
  /// Along any feature, whose `normal` that is.
  Separation along(const Feature& feature, const Vector& normal) const;

  /// Where the surfaces are nearest at a feature.
  struct Point {
    Vector normal;
    Vector on_a;
    Vector on_b;
    double gap = 0;
    /// As a rim's place has it.
    double sine = 1;
  };
  Point point_of(const Feature& feature) const;

  // These two are for pairs without a topology. The second also serves any pair with a plane.

  /// Adds the features that keep the pieces apart along a separation's direction: at most two, at the
  /// ends of the facing sides' overlap. An overlap no longer than `least_overlap` is none.
  void add_features(const Separation& separation, double least_overlap, std::vector<Feature>& features) const;

  /// The feature behind a touch whose unit `normal` runs from a to b. None where corners meet with no
  /// face or rounding to give the normal.
  std::optional<Feature> feature_at(const Vector& point, const Vector& normal, double gap, double within) const;

  /// Along the line between the two nearest corners.
  Separation between_corners() const;
};

} // namespace carom::detail
