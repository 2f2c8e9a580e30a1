// A checked scene, with what follows from it: walls, sizes, inertias, pieces and restitutions.
#pragma once

#include "carom/result.hpp"
#include "collision/manifold/touch.hpp"
#include "impact/friction_laws.hpp"
#include "scene/ball_values.hpp"
#include "scene/materials.hpp"

#include <functional>

namespace carom::detail {

template <class Real> bool is_scenery(const BasicBody<Real>& body) {
  return body.fixed || body.shape.kind == ShapeKind::plane;
}
template <class Real> bool is_fixed(const BasicBody<Real>& body) { return is_scenery(body) || body.removed; }

template <class Real> bool has_drag(const BasicBody<Real>& body) {
  return body.linear_drag > 0 || body.angular_drag > 0;
}

template <class Real> bool has_shape(const BasicShape<Real>& shape, ShapeKind kind) {
  return shape.kind == kind || std::any_of(shape.parts.begin(), shape.parts.end(),
                                           [&](const auto& part) { return has_shape(part.shape, kind); });
}

/// What the body has that the ball engine lacks, in a message's words. Empty if nothing.
template <class Real> std::string_view rigid_engine_part(const BasicBody<Real>& body) {
  if (body.sensor) return "sensors";
  if (has_drag(body)) return "drag";
  if (body.yields) return "bodies that yield";
  if (!is_zero(body.surface_velocity)) return "belts";
  if (body.shape.kind == ShapeKind::mesh) return "meshes";
  return has_shape(body.shape, ShapeKind::cylinder) ? "cylinders" : "";
}

/// Whether a ball in 3D turns alike about every axis.
inline bool has_one_moment(const Body& ball) {
  return !ball.inertia || ball.inertia->rows == Inertia(ball.inertia->rows[0].x).rows;
}

/// Joints, springs and listed contacts hold points that must stay with their bodies, so those are not wrapped.
template <class Real> bool has_points_in_space(const BasicScene<Real>& scene) {
  return !scene.joints.empty() || !scene.springs.empty() || scene.contacts;
}

template <class Real> bool is_soft(const BasicScene<Real>& scene) {
  const ImpactOptions& options = scene.options;
  return scene.soft && options.custom_law == nullptr && is_compliant(options.law);
}

template <class Real> bool is_sheared(const BasicScene<Real>& scene) {
  return scene.domain && (scene.domain->shear_rate != 0 || scene.domain->shear_offset != 0);
}

/// A joint, a spring or a listed contact goes with a body that is removed.
template <class Real, class Ends> bool is_cut(const BasicScene<Real>& scene, const Ends& link) {
  return (link.a != ground && scene.bodies[link.a].removed) || (link.b != ground && scene.bodies[link.b].removed);
}

/// Whether a scene, a surface or a pair gives a positive coefficient of friction or resistance.
template <class Holder> bool is_rough(const Holder& holder) {
  const auto positive = [](const auto& value) { return value && *value > std::decay_t<decltype(*value)>(0); };
  return positive(holder.friction) || positive(holder.rolling_resistance) || positive(holder.spinning_resistance);
}

/// Whether anything in it does.
template <class Real> bool has_friction(const BasicScene<Real>& scene) {
  return is_rough(scene) || (scene.domain && is_rough(scene.domain->surface)) ||
         std::any_of(scene.pairs.begin(), scene.pairs.end(),
                     [](const auto& pair) { return is_rough(pair) || greatest_value(pair.friction_by_speed) > 0; }) ||
         std::any_of(scene.bodies.begin(), scene.bodies.end(),
                     [](const auto& body) { return is_rough(body.surface); }) ||
         (scene.contacts && std::any_of(scene.contacts->begin(), scene.contacts->end(), [](const auto& contact) {
            return contact.friction && *contact.friction > Real(0);
          }));
}

/// Whether any materials pass through each other.
template <class Real> bool has_ghosts(const BasicScene<Real>& scene) {
  return std::any_of(scene.pairs.begin(), scene.pairs.end(), [](const auto& pair) { return !pair.collide; });
}

template <class Real> bool has_pockets(const BasicScene<Real>& scene) {
  return std::any_of(scene.bodies.begin(), scene.bodies.end(),
                     [](const auto& body) { return body.pocket || body.removed; });
}

template <class Real> bool has_sensors(const BasicScene<Real>& scene) {
  return std::any_of(scene.bodies.begin(), scene.bodies.end(), [](const auto& body) { return body.sensor; });
}

template <class Real> class Model {
public:
  /// Makes the gas, checks the scene, moves centres of mass to centroids, and wraps positions.
  explicit Model(BasicScene<Real> scene);
  /// Of a table of balls, which are not made into bodies. The scene has their domain, and the recipe if they are its
  /// gas, but lists no body. Each column has an entry for each ball, or one for all.
  Model(BasicScene<Real> scene, Index count, std::vector<double> radii, std::vector<double> masses);

  bool is_gas() const { return gas_count_ > 0; }

  const BasicScene<Real>& scene() const { return scene_; }
  /// The scene without its gas, bodies, joints, springs and listed contacts.
  const BasicScene<Real>& settings() const { return settings_; }
  const std::vector<Note>& notes() const { return notes_; }

  /// Without the walls.
  Index own_body_count() const { return gas_count_ + static_cast<Index>(scene_.bodies.size()); }
  /// Zero for what is no ball.
  double radius(Index index) const {
    if (index < gas_count_) return radii_[index];
    return body(index).shape.kind == ShapeKind::ball ? to_double(body(index).shape.radius) : 0;
  }
  double mass(Index index) const { return index < gas_count_ ? masses_[index] : to_double(body(index).mass); }

  /// The scene's bodies, then two places an axis for the domain's walls.
  Index body_count() const { return gas_count_ + static_cast<Index>(sizes_.size()); }
  /// For a ball of a gas, this has all but its radius, mass, position and velocity.
  const BasicBody<Real>& body(std::size_t index) const {
    if (index < scene_.bodies.size()) return scene_.bodies[index];
    return index < gas_count_ ? gas_ball_ : walls_[index - own_body_count()];
  }
  std::string name(std::size_t index) const {
    return index < gas_count_ ? std::to_string(index) : body_name(scene_, index == ground ? index : index - gas_count_);
  }
  /// The diameter of its bounding ball; infinite for a plane.
  double size(Index index) const { return index < gas_count_ ? 2 * radius(index) : sizes_[index - gas_count_]; }
  /// Fixed bodies that move alike share this number. Not for a gas.
  const std::vector<Index>& wholes() const { return wholes_; }

  /// Zero along an axis that is not periodic.
  const Vec<Real>& period() const { return period_; }
  Vec<Real> wrapped(Vec<Real> position) const;

  BasicRigidBody<Real> rigid_body(const BasicBody<Real>& body) const;
  /// In the body's frame.
  BasicInertia<Real> own_inertia(const BasicBody<Real>& body) const;
  void add_pieces_of(Index index, std::vector<Piece<Real>>& pieces) const;
  const Materials<Real>& materials() const { return materials_; }
  /// These two read a table at no speed.
  Real restitution(std::size_t a, std::size_t b) const {
    return materials_.restitution(surface(a), surface(b), Real(0));
  }
  FrictionCoefficients friction(std::size_t a, std::size_t b) const {
    return has_friction_ ? materials_.friction(surface(a), surface(b)) : FrictionCoefficients{};
  }
  /// The radii are as a `ContactSide`'s.
  Material<Real> material(std::size_t a, std::size_t b, double radius_a, double radius_b) const {
    return materials_.material(side(a, radius_a), side(b, radius_b));
  }
  bool collide(std::size_t a, std::size_t b) const {
    return !materials_.has_ghosts() || materials_.collide(surface(a), surface(b));
  }
  bool has_friction() const { return has_friction_; }
  Closeness closeness_of(Index a, Index b, double farthest_coordinate) const {
    return closeness_for(std::min(size(a), size(b)), farthest_coordinate);
  }

  /// Exact numbers touch only exactly, unless the scene asks for a `touch` of its own.
  Closeness closeness_for(double size, double farthest_coordinate) const {
    if (is_exact<Real>) return closeness(scene_.touch == Scene().touch ? 0 : scene_.touch, scene_.accuracy, size, 0);
    return closeness(scene_.touch, scene_.accuracy, size, farthest_coordinate);
  }

  /// Of a state of this scene.
  BasicTotals<Real> totals(const BasicScene<Real>& state) const;
  /// Of these springs, and of so many bodies from a function.
  BasicTotals<Real> totals(const std::vector<BasicSpring<Real>>& springs, Index count,
                           const std::function<const BasicBody<Real>&(Index)>& body_at) const;

private:
  const BasicSurface<Real>* surface(std::size_t index) const {
    return index == ground ? nullptr : &body(index).surface;
  }
  ContactSide<Real> side(std::size_t index, double radius) const {
    return {surface(index), radius, index == ground ? infinity : size(static_cast<Index>(index))};
  }
  void copy_settings();
  void prepare();
  void move_to_centroid(std::size_t index);
  void make_walls();
  void measure_bodies();
  void check_against_period(Index index) const;

  BasicScene<Real> scene_;
  BasicScene<Real> settings_;
  std::vector<BasicBody<Real>> walls_;
  std::vector<double> sizes_;
  std::vector<Index> wholes_;
  Vec<Real> period_;
  Materials<Real> materials_;
  std::vector<Note> notes_;
  bool has_friction_ = false;

  Index gas_count_ = 0;
  BasicBody<Real> gas_ball_;
  BallValues radii_;
  BallValues masses_;
};

extern template class Model<double>;

} // namespace carom::detail
