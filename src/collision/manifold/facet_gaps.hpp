// Bounds on the gaps between one convex piece and the nodes of a mesh's tree. It works in the mesh's frame.
#pragma once

#include "collision/manifold/convex.hpp"

namespace carom::detail {

class FacetGaps {
public:
  /// The piece is in place, and no plane. The mesh is at `pose`.
  FacetGaps(const Facets& facets, const Pose<double>& pose, const Convex& piece)
      : facets_(facets), pose_(pose), piece_(piece), middle_(piece.bounds().centre()),
        centre_(pose.turned_back(middle_ - pose.origin)), bound_(piece.farthest_from(middle_) + piece.radius) {}

  /// Of a ball round the piece.
  const Vector& centre() const { return centre_; }
  double bound() const { return bound_; }

  /// Along a unit direction out of the node.
  struct Gap {
    Vector direction;
    /// To that ball, and to the piece as it is turned now.
    double to_ball = 0;
    double to_piece = 0;
  };

  /// With the piece's centre moved to `centre`.
  Gap along(const Facets::Node& node, const Vector& direction, const Vector& centre) const {
    const double height = dot(centre, direction) - facets_.reach(node, direction);
    const bool is_ball = piece_.core == Core::point;
    return {direction, height - bound_,
            height - piece_.radius - (is_ball ? 0 : piece_.reach(middle_, pose_.turned(-direction)))};
  }
  /// Calls `visit(gap)` along the directions that are worth a try, until that returns false: from the node's nearest
  /// point, across its planes, and across the side of the piece that faces it.
  template <class Visit> void for_each_gap(const Facets::Node& node, const Vector& centre, Visit visit) const {
    const Vector across = 2 * dot(centre, node.normal) < node.low + node.high ? -node.normal : node.normal;
    const Vector offset = centre - Facets::near_point(node, centre);
    if (!visit(along(node, is_zero(offset) ? across : unit(offset), centre)) || piece_.core == Core::point) return;
    if (!visit(along(node, across, centre))) return;
    const Vector side = side_towards(middle_ + pose_.turned(node.bounds.centre() - centre));
    if (!is_zero(side)) visit(along(node, pose_.turned_back(-unit(side)), centre));
  }
  double gap(const Facets::Node& node) const {
    double widest = -infinity;
    for_each_gap(node, centre_, [&](const Gap& next) {
      widest = std::max(widest, next.to_piece);
      return true;
    });
    return widest;
  }

  /// Calls `visit(facet)` for at least those within a gap, about the nearest first. It may narrow that gap.
  template <class Visit> void for_each_within(const double& within, Visit visit) const {
    facets_.best_first(
        [&](const Facets::Node& node, double) {
          const double least = gap(node);
          return least <= within ? least : infinity;
        },
        [&](Index facet, double least) {
          if (least <= within) visit(facet);
          return least <= within;
        });
  }

private:
  /// The normal of the side that a point is farthest beyond.
  Vector side_towards(const Vector& point) const {
    Vector side;
    double highest = -infinity;
    if (piece_.corner_count() == 2) {
      side = part_across(point - piece_.corners[0], piece_.corners[1] - piece_.corners[0]);
      highest = length(side) - piece_.rim;
    }
    for (Index face = 0; face < (piece_.is_cylinder() ? 2 : piece_.normals.size()); ++face) {
      const double height = dot(point - piece_.corners[piece_.face_start(face)], piece_.normals[face]);
      if (height > highest) side = piece_.normals[face];
      highest = std::max(highest, height);
    }
    return side;
  }

  const Facets& facets_;
  Pose<double> pose_;
  const Convex& piece_;
  Vector middle_;
  Vector centre_;
  double bound_;
};

} // namespace carom::detail
