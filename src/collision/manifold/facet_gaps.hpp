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
  /// The two directions that are worth a try: from the node's nearest point, and across its planes.
  std::array<Gap, 2> gaps(const Facets::Node& node, const Vector& centre) const {
    const Vector across = 2 * dot(centre, node.normal) < node.low + node.high ? -node.normal : node.normal;
    const Vector offset = centre - Facets::near_point(node, centre);
    return {along(node, is_zero(offset) ? across : unit(offset), centre), along(node, across, centre)};
  }
  double gap(const Facets::Node& node) const {
    const auto [first, second] = gaps(node, centre_);
    return std::max(first.to_piece, second.to_piece);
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
  const Facets& facets_;
  Pose<double> pose_;
  const Convex& piece_;
  Vector middle_;
  Vector centre_;
  double bound_;
};

} // namespace carom::detail
