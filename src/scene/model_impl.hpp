// The body of Model. Include it once for each number type.
#pragma once

#include "collision/shapes/mass_properties.hpp"
#include "impact/notes.hpp"
#include "numeric/sum.hpp"
#include "scene/drives.hpp"
#include "scene/gas_bodies.hpp"
#include "scene/model.hpp"
#include "scene/validation.hpp"

namespace carom::detail {

template <class Real> Model<Real>::Model(BasicScene<Real> scene) : scene_(std::move(scene)) {
  if constexpr (is_exact<Real>) {
    if (scene_.gas) refuse("a \"gas\" has no exact form. List the bodies instead.");
  } else {
    make_gas(scene_);
  }
  prepare();
}

template <class Real>
Model<Real>::Model(BasicScene<Real> scene, Index count, std::vector<double> radii, std::vector<double> masses)
    : scene_(std::move(scene)), radii_(std::move(radii)), masses_(std::move(masses)) {
  prepare();
  gas_count_ = count;
}

template <class Real> void Model<Real>::prepare() {
  Validation<Real>(scene_).check();
  if (!scene_.passed_over.empty()) add_note(notes_, "passed-over", scene_.passed_over);
  scene_.passed_over.clear(); // so that neither a change to a world nor a saved state repeats it
  scene_.options.accuracy = scene_.accuracy;
  has_friction_ = detail::has_friction(scene_);
  make_walls();
  for (std::size_t i = 0; i < scene_.bodies.size(); ++i) {
    try {
      move_to_centroid(i);
    } catch (const InputError& error) {
      refuse("body {}: {}", in_quotes(name(i)), error.what());
    }
  }
  measure_bodies();
  double smallest = infinity;
  for (const double size : sizes_) smallest = size > 0 ? std::min(smallest, size) : smallest;
  materials_ = Materials<Real>(scene_, smallest < infinity ? smallest : 1);
  copy_settings();
}

template <class Real> void Model<Real>::copy_settings() {
  auto lists =
      std::tuple(std::exchange(scene_.bodies, {}), std::exchange(scene_.joints, {}), std::exchange(scene_.springs, {}),
                 std::exchange(scene_.contacts, {}), std::exchange(scene_.gas, {}));
  settings_ = scene_;
  settings_.dents = {};
  std::tie(scene_.bodies, scene_.joints, scene_.springs, scene_.contacts, scene_.gas) = std::move(lists);
}

template <class Real> void Model<Real>::move_to_centroid(std::size_t index) {
  BasicBody<Real>& body = scene_.bodies[index];
  if (body.inertia || (body.shape.vertices.empty() && body.shape.parts.empty())) return;
  const MassProperties<Real> properties = mass_properties(body.shape, scene_.dimension);
  const double gyration = std::sqrt(to_double(properties.inertia(Real(1)).rows[2].z));
  if (length_squared(properties.centroid) <= allowance<Real>(square(1e-12 * gyration))) return;
  body.position = pose_of(body).placed(properties.centroid);
  for (Vec<Real>& vertex : body.shape.vertices) vertex -= properties.centroid;
  for (BasicPart<Real>& part : body.shape.parts) part.position -= properties.centroid;
  add_note(notes_, "centroid",
           fmt::format("The centre of mass of {} was moved to the centroid of its shape, which stays "
                       "where it was written.",
                       in_quotes(name(index))));
}

template <class Real> void Model<Real>::make_walls() {
  if (!scene_.domain) return;
  const BasicDomain<Real>& domain = *scene_.domain;
  for (int axis = 0; axis < scene_.dimension; ++axis) {
    const Vec<Real> inward = axis_vector<Real>(axis);
    if (domain.periodic[axis]) period_[axis] = domain.max[axis] - domain.min[axis];
    for (const bool upper : {false, true}) {
      // A periodic side keeps its place in the numbering, as a point that nothing meets.
      walls_.push_back({.shape = domain.periodic[axis] ? BasicShape<Real>::point()
                                                       : BasicShape<Real>::plane(upper ? -inward : inward),
                        .position = inward * (upper ? domain.max[axis] : domain.min[axis]),
                        .fixed = true,
                        .surface = domain.surface});
    }
  }
}

template <class Real> double bounding_diameter(const BasicShape<Real>& shape, int dimension) {
  if (shape.kind == ShapeKind::ball) return 2 * to_double(shape.radius);
  if (shape.kind == ShapeKind::plane) return infinity;
  std::vector<Piece<Real>> pieces;
  add_pieces(shape, Pose<Real>{}, dimension, 0, pieces);
  Bounds bounds;
  for (const Piece<Real>& piece : pieces) bounds.include(piece.bounds());
  double radius = 0;
  for (const Piece<Real>& piece : pieces) {
    for (const Vec<Real>& corner : piece.corners()) {
      const Vector offset = to_double(corner) - bounds.centre();
      radius = std::max(radius, piece.core == Core::cylinder
                                    ? farthest_on_rim(offset, to_double(piece.normals[1]), piece.rim)
                                    : length(offset) + to_double(piece.radius));
    }
  }
  return 2 * radius;
}

template <class Real> void Model<Real>::measure_bodies() {
  std::map<std::array<Real, 3>, Index> whole_by_velocity;
  const auto count = static_cast<Index>(scene_.bodies.size() + walls_.size());
  for (Index i = 0; i < count; ++i) {
    const BasicBody<Real>& current = body(i);
    sizes_.push_back(bounding_diameter(current.shape, scene_.dimension));
    const Vec<Real>& v = current.velocity;
    const bool scenery = is_fixed(current) && is_zero(current.spin) && is_zero(current.surface_velocity);
    wholes_.push_back(scenery ? whole_by_velocity.try_emplace({v.x, v.y, v.z}, i).first->second : i);
  }
  if (is_zero(period_)) return;
  for (Index i = 0; i < scene_.bodies.size(); ++i) {
    if constexpr (!is_exact<Real>) {
      if (const Shear shear = Shear::of(scene_); shear.acts())
        shear.wrap(scene_.bodies[i].position, scene_.bodies[i].velocity, shear.offset);
    }
    if (!has_points_in_space(scene_)) scene_.bodies[i].position = wrapped(scene_.bodies[i].position);
    check_against_period(i);
  }
}

template <class Real> void Model<Real>::check_against_period(Index index) const {
  const BasicBody<Real>& current = body(index);
  for (int axis = 0; axis < scene_.dimension; ++axis) {
    const double period = to_double(period_[axis]);
    if (period == 0) continue;
    const char axis_name = static_cast<char>('x' + axis);
    if (current.shape.kind == ShapeKind::plane) {
      const Vector normal = unit(to_double(pose_of(current).turned(current.shape.normal)));
      if (std::abs(normal[axis]) <= 4 * epsilon) continue;
      refuse("body {}: a plane must run along the periodic axis {}. Use a segment or a box.", in_quotes(name(index)),
             axis_name);
    }
    const double farthest = std::max(largest_component(current.position), largest_component(period_));
    if (!is_fixed(current) && farthest > limit::periods_away * period) {
      refuse("body {}: its place or the domain's length, {:.3g}, is past the limit of {:g} times the period of {} "
             "along {}, which round-off would hide. Use a shorter domain, near the origin.",
             in_quotes(name(index)), farthest, limit::periods_away, period, axis_name);
    }
    const bool free_ball = current.shape.kind == ShapeKind::ball && !current.fixed;
    const double most_periods = axis == 1 && is_sheared(scene_) ? 0.5 : 1 + tolerance::overlap;
    if (sizes_[index] > (free_ball ? most_periods : limit::periods) * period) {
      refuse("body {}: it is too large for the domain's period of {} along {}. Enlarge the domain.",
             in_quotes(name(index)), period, axis_name);
    }
  }
}

template <class Real> Vec<Real> Model<Real>::wrapped(Vec<Real> position) const {
  for (int axis = 0; scene_.domain && axis < scene_.dimension; ++axis) {
    if (period_[axis] == Real(0)) continue;
    const Real& low = scene_.domain->min[axis];
    Real& value = position[axis];
    if (low <= value && value < scene_.domain->max[axis]) continue;
    value -= period_[axis] * Real(std::floor(to_double((value - low) / period_[axis])));
    if (!is_exact<Real> && (value < low || value >= scene_.domain->max[axis])) value = low;
  }
  return position;
}

template <class Real> BasicInertia<Real> Model<Real>::own_inertia(const BasicBody<Real>& body) const {
  return body.inertia ? *body.inertia : mass_properties(body.shape, scene_.dimension).inertia(body.mass);
}

template <class Real> BasicRigidBody<Real> Model<Real>::rigid_body(const BasicBody<Real>& body) const {
  BasicRigidBody<Real> rigid{body.position, body.velocity, body.spin, body.mass, {}, is_fixed(body)};
  if (body.oscillation) {
    if constexpr (is_exact<Real>) {
      refuse("an \"oscillation\" has no exact form. Give the body its \"velocity\" instead.");
    } else {
      rigid.velocity += Shake::of(body, scene_).velocity_at(DoubleDouble(scene_.time));
    }
  }
  if (rigid.fixed || body.shape.kind == ShapeKind::point) return rigid;
  const BasicInertia<Real> own = own_inertia(body);
  rigid.inertia = scene_.dimension == 2 ? BasicInertia<Real>(own.rows[2].z) : pose_of(body).turned(own);
  return rigid;
}

template <class Real> void Model<Real>::add_pieces_of(Index index, std::vector<Piece<Real>>& pieces) const {
  if (!body(index).removed) add_pieces(body(index).shape, pose_of(body(index)), scene_.dimension, index, pieces);
}

template <class Real> BasicTotals<Real> Model<Real>::totals(const BasicScene<Real>& state) const {
  std::vector<BasicSpring<Real>> springs = state.springs;
  std::erase_if(springs, [&](const BasicSpring<Real>& spring) { return is_cut(state, spring); });
  return totals(springs, own_body_count(), [&](Index index) -> const BasicBody<Real>& { return state.bodies[index]; });
}

template <class Real>
BasicTotals<Real> Model<Real>::totals(const std::vector<BasicSpring<Real>>& springs, Index count,
                                      const std::function<const BasicBody<Real>&(Index)>& body_at) const {
  Sum<Real> energy;
  std::array<Sum<Real>, 3> momentum;
  std::array<Sum<Real>, 3> angular_momentum;
  for (Index index = 0; index < count; ++index) {
    const BasicBody<Real>& current = body_at(index);
    if (is_fixed(current)) continue;
    const Vec<Real> linear = current.velocity * current.mass;
    const Vec<Real> own =
        is_zero(current.spin) ? Vec<Real>{} : rigid_body(current).inertia.value_or(Real(0)) * current.spin;
    energy.add((dot(linear, current.velocity) + dot(own, current.spin)) / Real(2));
    energy.add(-current.mass * dot(scene_.gravity, current.position));
    const Vec<Real> angular = cross(current.position, linear) + own;
    for (int axis = 0; axis < 3; ++axis) {
      momentum[axis].add(linear[axis]);
      angular_momentum[axis].add(angular[axis]);
    }
  }
  for (const BasicSpring<Real>& spring : springs) {
    if (!spring.length) continue;
    energy.add(spring.stiffness * square(length(spring.points[1] - spring.points[0]) - *spring.length) / Real(2));
  }
  const auto value = [](const std::array<Sum<Real>, 3>& sums) {
    return Vec<Real>{sums[0].value(), sums[1].value(), sums[2].value()};
  };
  return {energy.value(), value(momentum), value(angular_momentum)};
}

} // namespace carom::detail
