#include "collision/manifold/space_features.hpp"

#include "collision/manifold/cylinder_pair.hpp"

namespace carom::detail {
namespace {

using Cores = PolytopePair<double>;

/// The normal of two edges swings by their tilt over the sine between them. Below these sines a pin
/// stands in for their crossing: in a step through time, where the tilt can change much, and in a contact
/// that is followed exactly.
struct ShallowSines {
  double rounded;
  /// Where a face beside the edges has much the same normal, and where none has.
  double flat;
  double steep;
  /// How far that face's normal may be off.
  double askew;
};
constexpr ShallowSines in_a_step{0.25, 0.1, 0.02, 0.1};
constexpr ShallowSines followed{1e-4, 1e-2, tolerance::same_direction, 1e-4};

bool is_crossing(const Meeting<double>& meeting) { return meeting.feature.kind == Feature::Kind::edges; }

bool lies_along(const Cores& pair, const Feature& feature, const Vector& normal, double within) {
  return length(pair.normal(feature) - normal) <= within;
}

bool needs_pin(const Cores& pair, const Meeting<double>& meeting, const Vector& normal, const ShallowSines& sines) {
  if (!meeting.pin.has_face()) return meeting.sine < sines.rounded;
  return meeting.sine < (lies_along(pair, meeting.pin, normal, sines.askew) ? sines.flat : sines.steep);
}

/// Whether b only reaches the rim of a's face, as at a seam.
bool only_grazes(const Cores& pair, Index face, double least_overlap) {
  const auto keeps_out = [&](Index edge) {
    const Vector outward = unit(pair.a.beyond(edge));
    return pair.b.lowest(pair.a.start(edge), outward).height > -least_overlap;
  };
  if (std::any_of(pair.a.topology.sides[face].begin(), pair.a.topology.sides[face].end(), keeps_out)) return true;
  const std::vector<Index>& corners = pair.a.topology.faces[face];
  for (Index wall = 0; wall < pair.b.topology.face_count(); ++wall) {
    if (std::abs(dot(pair.b.normals[wall], pair.a.normals[face])) > 0.5) continue;
    const auto outside = [&](Index corner) { return pair.b.height(wall, pair.a.corner(corner)) > -least_overlap; };
    if (std::all_of(corners.begin(), corners.end(), outside)) return true;
  }
  return false;
}

/// The same where one is a cylinder: another face keeps the two all but apart.
bool only_grazes_with_cylinder(const ConvexPair& pair, const Separation& separation, double least_overlap) {
  if (least_overlap == 0 || pair.has_plane() || pair.radii() > 0) return false;
  const Vector normal = pair.normal_of(separation.feature);
  const bool on_a = !pair.a.is_cylinder();
  const Convex& solid = on_a ? pair.a : pair.b;
  return !solid.is_cylinder() && std::any_of(solid.normals.begin(), solid.normals.end(), [&](const Vector& face) {
    const Vector way = on_a ? face : -face;
    return std::abs(dot(way, normal)) < 0.5 && pair.along({}, way).gap > -least_overlap;
  });
}

void add_corners_over_plane(const ConvexPair& pair, double margin, std::vector<Feature>& features) {
  const bool on_a = pair.a.core == Core::plane;
  const Convex& plane = on_a ? pair.a : pair.b;
  const Convex& other = on_a ? pair.b : pair.a;
  const Vector base = plane.corners[0] + (on_a ? -pair.shift : pair.shift);
  for (Index corner = 0; corner < other.corner_count(); ++corner) {
    const Feature feature{Feature::Kind::face_of_a, 0, corner};
    if (dot(other.corners[corner] - base, plane.normals[0]) - pair.radii() <= margin)
      features.push_back(on_a ? feature : feature.mirrored());
  }
}

} // namespace

void SpaceFeatures::add_sharp_features(const Cores& pair, const Feature& axis, std::vector<Feature>& features) const {
  const Vector normal = pair.normal(axis);
  for (const Meeting<double>& meeting : meetings_) {
    if (!is_crossing(meeting) || !meeting.pin.has_face()) {
      features.push_back(meeting.feature);
      continue;
    }
    // Edges whose normal is far from the pair's would part, or meet, where the pieces do not.
    const bool steady = !needs_pin(pair, meeting, normal, in_a_step);
    if (steady && lies_along(pair, meeting.feature, normal, in_a_step.askew)) {
      features.push_back(meeting.feature);
    } else if (!steady || lies_along(pair, meeting.pin, normal, in_a_step.askew)) {
      features.push_back(meeting.pin);
    }
  }
}

void SpaceFeatures::add_features(const ConvexPair& pair, const Separation& separation, const Nearness& near,
                                 double least_overlap, std::vector<Feature>& features) {
  if (pair.has_cylinder()) {
    if (only_grazes_with_cylinder(pair, separation, least_overlap)) return;
    for (const CylinderPair::Contact& contact : CylinderPair(pair).step_contacts(separation, near))
      features.push_back(contact.feature);
  } else {
    add_polytope_features(pair, separation, near, least_overlap, features);
  }
  if (!pair.has_facet()) return;
  std::erase_if(features, [&](const Feature& feature) {
    return !pair.is_exposed(pair.point_of(feature).normal, tolerance::hidden_in_a_step);
  });
}

void SpaceFeatures::add_polytope_features(const ConvexPair& pair, const Separation& separation, const Nearness& near,
                                          double least_overlap, std::vector<Feature>& features) {
  if (pair.has_plane()) {
    add_corners_over_plane(pair, near.margin, features);
    return;
  }
  const Cores cores = pair.cores();
  const Feature& axis = separation.feature;
  if (!cores_meet(cores, separation, near.slack)) {
    rounded_.find(cores, cores.radii, near, meetings_);
    for (const Meeting<double>& meeting : meetings_)
      features.push_back(is_crossing(meeting) && meeting.sine < in_a_step.rounded ? meeting.pin : meeting.feature);
    return;
  }
  if (!axis.has_face() && axis.kind != Feature::Kind::edges) {
    features.push_back(axis);
    return;
  }
  if (axis.has_face() && least_overlap > 0 && cores.radii == 0) {
    const bool on_b = axis.rests_on_b();
    if (only_grazes(on_b ? cores.mirrored() : cores, on_b ? axis.of_b : axis.of_a, least_overlap)) return;
  }
  if (add_along(cores, separation, near, features) || separation.gap > -near.slack) return;
  // Among faces that are all but coplanar, the overlap may lie under one that round-off puts second.
  SeparationSearch<double>(cores, near.slack, separations_).find(infinity, false);
  for (const Separation& other : separations_) {
    if (other.feature == axis || std::abs(other.gap - separation.gap) > near.slack) continue;
    if (add_along(cores, other, near, features)) return;
  }
}

bool SpaceFeatures::add_along(const Cores& pair, const Separation& separation, const Nearness& near,
                              std::vector<Feature>& features) {
  overlap_.find(pair, separation.feature, near, meetings_);
  add_sharp_features(pair, separation.feature, features);
  return std::any_of(meetings_.begin(), meetings_.end(),
                     [&](const Meeting<double>& meeting) { return meeting.gap <= separation.gap + near.slack; });
}

bool SpaceFeatures::find_sharp_meetings(const Cores& pair, double best, const Vector& normal, double touch) {
  keep_tied(separations_, best, 2 * touch);
  const auto nearer = [&](const Separation& p, const Separation& q) {
    return length_squared(pair.normal(p.feature) - normal) < length_squared(pair.normal(q.feature) - normal);
  };
  std::stable_sort(separations_.begin(), separations_.end(), nearer);
  return std::any_of(separations_.begin(), separations_.end(), [&](const Separation& axis) {
    if (!lies_along(pair, axis.feature, normal, lying_flat)) return false;
    overlap_.find(pair, axis.feature, {2 * touch, touch}, meetings_);
    return !meetings_.empty();
  });
}

std::optional<Feature> SpaceFeatures::feature_at(const ConvexPair& pair, const Vector& point, const Vector& normal,
                                                 const Closeness& near, bool again) {
  const Cores cores = pair.cores();
  if (!again || met_along_ != normal) {
    met_along_.reset();
    const Separation best =
        SeparationSearch<double>(cores, 2 * near.touch, separations_).find(infinity, cores.radii > 0);
    if (!cores_meet(cores, best, near.touch)) {
      rounded_.find(cores, cores.radii, {2 * near.touch, near.touch}, meetings_);
    } else if (!find_sharp_meetings(cores, best.gap, normal, near.touch)) {
      return std::nullopt;
    }
    met_along_ = normal;
  }
  const auto distance = [&](const Meeting<double>& meeting) {
    return length(part_across((meeting.on_a + meeting.on_b) / 2.0 - point, normal));
  };
  const auto found = std::min_element(meetings_.begin(), meetings_.end(),
                                      [&](const auto& p, const auto& q) { return distance(p) < distance(q); });
  if (found == meetings_.end() || distance(*found) > near.overlap) return std::nullopt;
  const bool pinned = is_crossing(*found) && needs_pin(cores, *found, normal, followed);
  if (pinned && !found->pin.has_face()) return found->pin;
  if (!pinned && lies_along(cores, found->feature, normal, lying_flat)) return found->feature;
  if (found->pin.has_face() && lies_along(cores, found->pin, normal, lying_flat)) return found->pin;
  return std::nullopt;
}

Separation SpaceFeatures::entered_from(const ConvexPair& start, const ConvexPair& now, const Separation& best,
                                       double allowed) {
  /// The cosine within which a direction is still that which the pieces came from.
  constexpr double same_side = 0.9;
  if (now.has_cylinder()) {
    const Separation held = start.separations(separations_);
    const Vector from = start.normal_of(held.feature);
    if (held.gap < -allowed || dot(from, now.normal_of(best.feature)) > same_side) return best;
    const Vector way = now.normal_of(held.feature);
    return dot(from, way) > 0 ? now.along(held.feature, way) : Separation{};
  }
  const Cores before = start.cores();
  const Cores after = now.cores();
  const Vector normal = after.normal(best.feature);
  SeparationSearch<double>(before, allowed, separations_).find(infinity, before.radii > 0);
  Separation entry;
  for (const Separation& held : separations_) {
    if (held.gap + before.radii < -allowed) continue;
    const Vector from = before.normal(held.feature);
    if (dot(from, normal) > same_side) return best;
    const Vector way = after.direction(held.feature);
    const double gap = after.gap_along(way);
    if (dot(from, way) > 0 && gap > entry.gap) entry = {held.feature, gap};
  }
  return entry;
}

} // namespace carom::detail
