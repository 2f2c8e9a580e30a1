#include "collision/manifold/cylinder_touch.hpp"

#include "collision/manifold/cylinder_pair.hpp"

#include <algorithm>
#include <map>

namespace carom::detail {

namespace {

/// Whether it is a face or a cylinder's side that gives the direction.
bool is_blunt(const ConvexPair& pair, const Feature& feature) {
  if (feature.kind == Feature::Kind::edges) return pair.a.is_cylinder() && pair.b.is_cylinder();
  const Convex& base = feature.rests_on_b() ? pair.b : pair.a;
  const Convex& other = feature.rests_on_b() ? pair.a : pair.b;
  return feature.has_face() || (feature.kind != Feature::Kind::corners && base.is_cylinder() && other.normals.empty());
}

/// The piece whose spot a touch on a ring is.
Index ring_piece(const Touch<double>& touch) {
  return touch.feature.value_or(Feature{}).rests_on_b() ? touch.a : touch.b;
}

class RingTurner {
public:
  RingTurner(const std::vector<Piece<double>>& pieces, const std::function<Vector(Index, const Vector&)>& velocity_at)
      : pieces_(pieces), velocity_at_(velocity_at) {}

  /// `blow` is the hardest on the ring's body elsewhere, as a velocity.
  void turn(std::span<Touch<double>> ring, const Vector& blow, const Vector& gravity) const {
    const Piece<double>& piece = pieces_[ring_piece(ring[0])];
    const Vector& axis = piece.normals[1];
    Vector centre;
    Vector slip;
    Vector tipping;
    for (const Touch<double>& touch : ring) centre += touch.point / static_cast<double>(ring.size());
    for (const Touch<double>& touch : ring) {
      slip += velocity(touch) / static_cast<double>(ring.size());
      tipping += (touch.point - centre) * (dot(velocity(touch), axis) / piece.rim);
    }
    Vector way;
    for (const Vector& next : {tipping, blow, slip}) {
      if (length(part_across(next, axis)) > length(way)) way = part_across(next, axis);
    }
    if (length(way) <= tolerance::approach * length(slip)) {
      way = part_across(gravity, axis);
      if (length(way) <= tolerance::approach * length(gravity)) return;
    }
    const double first = spot_angle(axis, piece.normals[2], way);
    for (std::size_t k = 0; k < ring.size(); ++k) {
      const double angle = first + 2 * pi * static_cast<double>(k) / ring_spots;
      const auto [sine, cosine] = sine_cosine(angle);
      ring[k].point = centre + (piece.normals[2] * cosine + cross(axis, piece.normals[2]) * sine) * piece.rim;
      if (std::optional<Feature>& feature = ring[k].feature) feature->along = angle;
    }
  }

  /// Of b against a.
  Vector velocity(const Touch<double>& touch) const {
    return velocity_at_(pieces_[touch.b].body, touch.point - touch.shift) -
           velocity_at_(pieces_[touch.a].body, touch.point);
  }

private:
  const std::vector<Piece<double>>& pieces_;
  const std::function<Vector(Index, const Vector&)>& velocity_at_;
};

} // namespace

void touch_cylinder(const Piece<double>& a, const Piece<double>& b, const Closeness& near,
                    std::vector<Touch<double>>& touches) {
  const Convex first = Convex::of(a);
  const Convex second = Convex::of(b);
  const ConvexPair pair{first, second, {}};
  std::vector<Separation> all;
  const Separation best = pair.separations(all);
  if (best.gap > near.touch) return;
  if (best.gap < -near.overlap) {
    touches.push_back({.gap = best.gap});
    return;
  }
  const Vector normal = pair.normal_of(best.feature);
  const bool has_rival = std::any_of(all.begin(), all.end(), [&](const Separation& other) {
    return other.feature.has_face() && other.gap >= -near.overlap &&
           is_new_direction(pair.normal_of(other.feature), {normal});
  });
  for (const auto& [feature, point, on_ring] : CylinderPair(pair).touches(best, near.touch)) {
    if (!pair.is_exposed(point.normal, tolerance::hidden_direction)) continue;
    touches.push_back({.point = (point.on_a + point.on_b) / 2.0,
                       .direction = point.normal,
                       .gap = std::max(point.gap, best.gap),
                       .sharpness = has_rival || !is_blunt(pair, best.feature) ? 1 : 0,
                       .feature = feature,
                       .on_ring = on_ring});
  }
}

void turn_rings(const std::vector<Piece<double>>& pieces, std::vector<Touch<double>>& touches, const Vector& gravity,
                const std::function<Vector(Index, const Vector&)>& velocity_at) {
  if (std::none_of(touches.begin(), touches.end(), [](const Touch<double>& touch) { return touch.on_ring; })) return;
  const RingTurner turner(pieces, velocity_at);
  std::map<Index, Vector> blows;
  for (const Touch<double>& touch : touches) {
    if (touch.on_ring) continue;
    const Vector normal = unit(touch.direction);
    const double approach = -dot(turner.velocity(touch), normal);
    for (const Index piece : {touch.a, touch.b}) {
      if (Vector& blow = blows[pieces[piece].body]; approach > length(blow)) blow = normal * approach;
    }
  }
  for (auto first = touches.begin(); first != touches.end();) {
    const auto end = std::find_if(first + 1, touches.end(), [&](const Touch<double>& touch) {
      return !touch.on_ring || touch.a != first->a || touch.b != first->b || ring_piece(touch) != ring_piece(*first);
    });
    if (first->on_ring && end - first == ring_spots)
      turner.turn({&*first, ring_spots}, blows[pieces[ring_piece(*first)].body], gravity);
    first = end;
  }
}

} // namespace carom::detail
