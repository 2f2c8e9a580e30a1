#include "collision/manifold/convex.hpp"

#include "collision/manifold/cylinder_pair.hpp"

#include "collision/manifold/touch.hpp"

namespace carom::detail {
namespace {

using Kind = Feature::Kind;

/// Of a thin segment's length.
constexpr double hair_share = 1e-6;
/// Of the smaller piece's extent: directions this near to the best are listed, and past a gap of
/// `well_apart` any face will do.
constexpr double listed_share = 1e-6;
constexpr double well_apart = 0.05;

struct Lowest {
  Index corner = 0;
  double height = infinity;
};

Lowest lowest_along(const std::vector<Vector>& corners, const Vector& base, const Vector& direction) {
  Lowest lowest;
  for (Index i = 0; i < corners.size(); ++i) {
    const double height = dot(corners[i] - base, direction);
    if (height < lowest.height) lowest = {i, height};
  }
  return lowest;
}

Lowest closest_corner(const std::vector<Vector>& corners, const Vector& point) {
  Lowest closest;
  for (Index i = 0; i < corners.size(); ++i) {
    const double squared = length_squared(corners[i] - point);
    if (squared < closest.height) closest = {i, squared};
  }
  return closest;
}

/// The face whose normal is nearest to `direction`, with the distance between the two as its height.
Lowest most_facing(const Convex& piece, const Vector& direction) {
  Lowest best = closest_corner(piece.normals, direction);
  best.height = std::sqrt(best.height);
  return best;
}

Vector direction_of_cores(const ConvexPair& pair, const Feature& feature) {
  const Vector direction = pair.cores().direction(feature);
  return is_zero(direction) ? Vector{1, 0} : unit(direction);
}

/// A body that has sunk into a mesh a little meets the side of the next facet, which is not there.
Separation best_exposed(const ConvexPair& pair, const Separation& best, const std::vector<Separation>& all) {
  const auto shows = [&](const Separation& axis) {
    return pair.is_exposed(pair.normal_of(axis.feature), tolerance::hidden_in_a_step);
  };
  if (best.gap >= 0 || pair.radii() > 0 || shows(best)) return best;
  Separation other;
  for (const Separation& axis : all) {
    if (axis.gap > other.gap && axis.gap > best.gap - listed_share * std::min(pair.a.extent, pair.b.extent) &&
        shows(axis))
      other = axis;
  }
  return other.gap > -infinity ? other : best;
}

Convex with_topology(const Piece<double>& piece) {
  const bool segment = piece.core == Core::segment;
  Convex convex{piece.core == Core::box ? Core::hull : piece.core, piece.radius, piece.vertices, piece.normals,
                piece.topology};
  convex.rim = piece.rim;
  convex.wings = piece.wings;
  const Polytope<double> core = polytope_of(piece);
  for (Index edge = 0; edge < piece.topology->edge_count(); ++edge) {
    convex.alongs.push_back(unit(core.span(edge)));
    if (!segment && !convex.is_cylinder()) convex.inwards.push_back(-unit(core.beyond(edge)));
  }
  convex.extent = length(piece.bounds().extent());
  if ((segment && piece.radius == 0) || piece.core == Core::facet) convex.hair = hair_share * convex.extent;
  return convex;
}

} // namespace

Convex Convex::of(const Piece<double>& piece) {
  if (piece.topology) return with_topology(piece);
  Convex convex{piece.core, piece.radius, piece.vertices, {}};
  convex.facets = piece.facets;
  if (piece.facets) return convex;
  if (piece.core == Core::point) convex.extent = 2 * piece.radius;
  if (piece.vertices.empty()) convex.corners = {piece.centre};
  if (piece.core == Core::plane) convex.normals = {unit(piece.axes[0])};
  for (Index i = 0; i < piece.vertices.size(); ++i) {
    convex.normals.push_back(unit(-left_of(piece.vertices[convex.next(i)] - piece.vertices[i])));
  }
  if (piece.core == Core::segment) {
    const Vector along = unit(piece.vertices[1] - piece.vertices[0]);
    convex.normals.insert(convex.normals.end(), {-along, along});
  }
  return convex;
}

void Convex::place(const Convex& own, const Pose<double>& pose) {
  for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = pose.placed(own.corners[i]);
  for (std::size_t i = 0; i < normals.size(); ++i) normals[i] = pose.turned(own.normals[i]);
  for (std::size_t i = 0; i < wings.size(); ++i) wings[i] = {own.wings[i].part, pose.turned(own.wings[i].direction)};
}

void Convex::take_form_of(const Convex& own) {
  core = own.core;
  radius = own.radius;
  corners.resize(own.corners.size());
  normals.resize(own.normals.size());
  if (topology != own.topology) topology = own.topology;
  extent = own.extent;
  hair = own.hair;
  rim = own.rim;
  wings.resize(own.wings.size());
}

void Convex::copy_to(Piece<double>& piece) const {
  piece.core = core;
  piece.radius = radius;
  piece.centre = corners[0];
  piece.topology = topology;
  piece.rim = rim;
  piece.wings = wings;
  piece.axes.clear();
  piece.vertices.clear();
  piece.normals.clear();
  if (core == Core::plane) piece.axes = normals;
  if (corners.size() > 1) piece.vertices = corners;
  if (topology) piece.normals = normals;
}

double Convex::reach(const Vector& base, const Vector& direction) const {
  return (is_cylinder() ? rim * length(cross(direction, normals[1])) : 0) -
         lowest_along(corners, base, -direction).height;
}

double Convex::farthest_from(const Vector& point) const {
  double farthest = 0;
  for (const Vector& corner : corners)
    farthest =
        std::max(farthest, is_cylinder() ? farthest_on_rim(corner - point, normals[1], rim) : length(corner - point));
  return farthest;
}

Bounds Convex::bounds() const {
  Bounds box;
  for (const Vector& corner : corners) box.include(corner);
  return (is_cylinder() ? box.grown(disk_extents(normals[1], rim)) : box).grown(radius);
}

Vector Convex::spot(Index cap, double angle) const {
  const auto [sine, cosine] = sine_cosine(angle);
  return corners[cap] + (normals[2] * cosine + cross(normals[1], normals[2]) * sine) * rim;
}

std::optional<RimContact> rim_contact_of(const Feature& feature, const Convex& a, const Convex& b) {
  using Part = RimPart::Kind;
  const bool on_corners = feature.kind == Kind::corners;
  const bool has_rim = (b.is_cylinder() && feature.of_b < 2) || (a.is_cylinder() && on_corners);
  if (!has_rim || feature.kind == Kind::edges || feature.is_pin()) return std::nullopt;
  const auto corner = [](const Convex& piece, Index index) {
    return piece.is_cylinder() ? RimPart{Part::rim, piece.corners[index], piece.normals[index], piece.rim}
                               : RimPart{Part::point, piece.corners[index]};
  };
  RimContact contact{{}, corner(b, feature.of_b), radii_of(feature, a, b) > 0, on_corners && feature.along < 0};
  if (on_corners) {
    contact.a = corner(a, feature.of_a);
  } else if (feature.has_face()) {
    contact.a = {Part::face, a.corners[a.face_start(feature.of_a)], a.normals[feature.of_a]};
  } else {
    const Topology::Edge& ends = a.topology->edges[feature.of_a];
    contact.a = {Part::line, a.corners[ends.from], unit(a.corners[ends.to] - a.corners[ends.from])};
  }
  return contact;
}

bool ConvexPair::is_exposed(const Vector& direction, double within) const {
  if (!has_facet()) return true;
  const Convex& facet = a.core == Core::facet ? a : b;
  return detail::is_exposed(facet.corners, facet.normals[0], facet.wings, &facet == &a ? direction : -direction,
                            within);
}

double Convex::thickness() const {
  if (is_cylinder()) return std::min(2 * rim, length(corners[1] - corners[0]));
  if (core == Core::plane) return infinity;
  double least = normals.empty() ? 0 : infinity;
  for (Index face = 0; face < normals.size(); ++face) {
    least = std::min(least, -lowest_along(corners, corners[face_start(face)], normals[face]).height);
  }
  return least + 2 * radius;
}

Separation ConvexPair::along_face(Kind kind, Index face) const {
  if (kind == Kind::face_of_a) {
    const Lowest lowest = lowest_along(b.corners, a.corners[a.face_start(face)] - shift, a.normals[face]);
    return {{kind, face, lowest.corner}, lowest.height - radii()};
  }
  const Lowest lowest = lowest_along(a.corners, b.corners[b.face_start(face)] + shift, b.normals[face]);
  return {{kind, lowest.corner, face}, lowest.height - radii()};
}

Vector ConvexPair::normal_of(const Feature& feature) const {
  if (feature.has_face()) return feature.kind == Kind::face_of_a ? a.normals[feature.of_a] : -b.normals[feature.of_b];
  if (has_cylinder()) return point_of(feature).normal;
  return direction_of_cores(*this, feature);
}

Separation ConvexPair::along(const Feature& feature, const Vector& normal) const {
  if (has_cylinder())
    return {feature, -b.reach(a.corners[0] - shift, -normal) - a.reach(a.corners[0], normal) - radii()};
  if (feature.has_face())
    return along_face(feature.kind, feature.kind == Kind::face_of_a ? feature.of_a : feature.of_b);
  const Vector& base = a.corners[0];
  return {feature, lowest_along(b.corners, base - shift, normal).height +
                       lowest_along(a.corners, base, -normal).height - radii()};
}

ConvexPair::Point ConvexPair::point_of(const Feature& feature) const {
  if (feature.rests_on_b()) {
    const Point seen = ConvexPair{b, a, -shift}.point_of(feature.mirrored());
    return {-seen.normal, seen.on_b + shift, seen.on_a + shift, seen.gap, seen.sine};
  }
  const auto [radius_a, radius_b] = roundings_of(feature, a, b);
  if (std::optional<RimContact> contact = has_cylinder() ? rim_contact_of(feature, a, b) : std::nullopt) {
    contact->b.point += shift;
    const auto [on_a, on_b, normal, sine] = contact->locate();
    return {normal, on_a + normal * radius_a, on_b - normal * radius_b,
            dot(normal, on_b - on_a) - radii_of(feature, a, b), sine};
  }
  Vector on_b = shift;
  if (feature.kind == Kind::edges) {
    const PolytopePair<double> edges = cores();
    on_b = edges.b.start(feature.of_b) + edges.b.span(feature.of_b) * edges.crossing(feature.of_a, feature.of_b).second;
  } else if (b.is_cylinder() && !feature.is_pin()) {
    on_b += b.spot(feature.of_b % 2, feature.along);
  } else {
    on_b += b.corners[feature.of_b];
    if (feature.is_pin()) on_b += (b.corners[feature.towards] - b.corners[feature.of_b]) * feature.along;
  }
  const bool on_edge = feature.kind == Kind::edges || feature.kind == Kind::edge_of_a;
  const Index corner = feature.has_face() ? a.face_start(feature.of_a) : feature.of_a;
  const Vector offset = on_b - a.corners[on_edge ? a.topology->edges[feature.of_a].from : corner];
  Vector normal = feature.has_face() ? a.normals[feature.of_a] : Vector{};
  if (feature.kind == Kind::edge_of_a) {
    const Vector span = cores().a.span(feature.of_a);
    const Vector across = part_across(offset, span);
    normal = unit(is_zero(across) ? perpendiculars(span)[0] : across);
  } else if (!feature.has_face()) {
    normal = direction_of_cores(*this, feature);
  }
  const double height = dot(normal, offset);
  return {normal, on_b - normal * (height - radius_a), on_b - normal * radius_b, height - radii_of(feature, a, b)};
}

Separation ConvexPair::between_corners() const {
  Feature feature;
  double least = infinity;
  for (Index i = 0; i < a.corner_count(); ++i) {
    const Lowest closest = closest_corner(b.corners, a.corners[i] - shift);
    if (closest.height >= least) continue;
    least = closest.height;
    feature = {Kind::corners, i, closest.corner};
  }
  if (least == 0) return {feature, -radii()};
  const Vector& from = a.corners[feature.of_a];
  const Vector direction = (b.corners[feature.of_b] + shift - from) / std::sqrt(least);
  return {feature, lowest_along(b.corners, from - shift, direction).height +
                       lowest_along(a.corners, from, -direction).height - radii()};
}

Separation ConvexPair::separations(std::vector<Separation>& all) const {
  const double extent = std::min(a.extent, b.extent);
  if (has_cylinder() || (has_topology() && !has_plane())) {
    const Separation best =
        has_cylinder()
            ? CylinderPair(*this).separations(well_apart * extent, all)
            : SeparationSearch<double>(cores(), listed_share * extent, all).find(well_apart * extent, radii() > 0);
    return has_facet() ? best_exposed(*this, best, all) : best;
  }
  all.clear();
  // A rounded end is covered by its corner.
  const auto faces_of = [this](const Convex& piece) {
    return static_cast<Index>(radii() > 0 && piece.core == Core::segment ? 2 : piece.normals.size());
  };
  for (Index face = 0; b.core != Core::plane && face < faces_of(a); ++face)
    all.push_back(along_face(Kind::face_of_a, face));
  for (Index face = 0; a.core != Core::plane && face < faces_of(b); ++face)
    all.push_back(along_face(Kind::face_of_b, face));
  if (radii() > 0 && a.core != Core::plane && b.core != Core::plane) all.push_back(between_corners());
  return *std::max_element(all.begin(), all.end(), [](const auto& p, const auto& q) { return p.gap < q.gap; });
}

void ConvexPair::add_features(const Separation& separation, double least_overlap,
                              std::vector<Feature>& features) const {
  const Feature& feature = separation.feature;
  if (feature.kind == Kind::corners) {
    features.push_back(feature);
    return;
  }
  const bool on_a = feature.kind == Kind::face_of_a;
  const Convex& base = on_a ? a : b;
  const Convex& other = on_a ? b : a;
  const Index face = on_a ? feature.of_a : feature.of_b;
  const Index lowest = on_a ? feature.of_b : feature.of_a;
  const auto add = [&](Kind kind, Index of_base, Index of_other) {
    features.push_back(on_a ? Feature{kind, of_base, of_other} : Feature{kind, of_other, of_base});
  };

  // The other piece's facing side runs from `first` to `second`, against the direction of the face.
  const Vector& normal = base.normals[face];
  const Index before = other.previous(lowest);
  const bool leads = other.normals.empty() || dot(other.normals[lowest], normal) <= dot(other.normals[before], normal);
  const Index first = leads ? lowest : before;
  const Index second = other.next(first);
  if (base.core == Core::plane) {
    add(feature.kind, face, first);
    if (second != first) add(feature.kind, face, second);
    return;
  }

  const Vector start = base.corners[base.face_start(face)] + (on_a ? -shift : shift);
  const Vector along = left_of(normal);
  const double width = dot(base.corners[base.face_end(face)] - base.corners[base.face_start(face)], along);
  const double high = dot(other.corners[first] - start, along);
  const double low = dot(other.corners[second] - start, along);
  const double least = radii() > 0 ? 0 : least_overlap;
  if (high < least || low > width - least) {
    if (radii() > 0) add(Kind::corners, high < least ? base.face_start(face) : base.face_end(face), lowest);
    return;
  }
  const Kind opposite = on_a ? Kind::face_of_b : Kind::face_of_a;
  add(high <= width ? feature.kind : opposite, high <= width ? face : base.face_end(face), first);
  if (second == first) return;
  add(low >= 0 ? feature.kind : opposite, low >= 0 ? face : base.face_start(face), low >= 0 ? second : first);
}

std::optional<Feature> ConvexPair::feature_at(const Vector& point, const Vector& normal, double gap,
                                              double within) const {
  const Lowest corner_a = closest_corner(a.corners, point - normal * (a.radius + gap / 2));
  const Lowest corner_b = closest_corner(b.corners, point + normal * (b.radius + gap / 2) - shift);
  const auto is_at = [&](const Convex& piece, const Lowest& corner) {
    return piece.core == Core::point || (piece.core != Core::plane && corner.height <= square(within));
  };
  const bool at_a = is_at(a, corner_a);
  const bool at_b = is_at(b, corner_b);
  const Lowest face_a = at_b ? most_facing(a, normal) : Lowest{};
  const Lowest face_b = at_a ? most_facing(b, -normal) : Lowest{};
  const bool on_a = face_a.height <= face_b.height;
  const Lowest& face = on_a ? face_a : face_b;
  if (at_a && at_b && radii() > 0 && (face.height > 4 * epsilon || face.corner >= (on_a ? a : b).corner_count())) {
    return Feature{Kind::corners, corner_a.corner, corner_b.corner};
  }
  if (face.height > (at_a && at_b ? lying_flat : 1)) return std::nullopt;
  return on_a ? Feature{Kind::face_of_a, face.corner, corner_b.corner}
              : Feature{Kind::face_of_b, corner_a.corner, face.corner};
}

} // namespace carom::detail
