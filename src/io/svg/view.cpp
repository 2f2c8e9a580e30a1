#include "io/svg/view.hpp"

#include "io/write/moment.hpp"
#include "scene/model.hpp"

namespace carom::detail {
namespace {

constexpr View slant{View::Kind::sketch, {0.8829, 0.4695, 0}, {0.1759, -0.3308, -0.9272}, {0.4353, -0.8187, 0.3746}};

/// A frame whose z is the axis that is nearest to opposing gravity.
Pose<double> upright_frame(const Vector& gravity) {
  int vertical = 2;
  for (const int axis : {1, 0}) {
    if (std::abs(gravity[axis]) > std::abs(gravity[vertical])) vertical = axis;
  }
  const Vector up = axis_vector<double>(vertical) * (gravity[vertical] > 0 ? -1.0 : 1.0);
  const Vector across = axis_vector<double>(vertical == 0 ? 1 : 0);
  return {{}, {across, cross(up, across), up}};
}

bool is_a_table(const Scene& scene, const Bounds& region, const Vector& up) {
  if (is_zero(scene.gravity) || has_turning_solids(scene) || !scene.joints.empty() || !scene.springs.empty())
    return false;
  double diameter = 0;
  for (const Body& body : scene.bodies) {
    if (body.shape.kind == ShapeKind::mesh) return false;
    if (is_scenery(body) && !(is_zero(body.velocity) && is_zero(body.spin))) return false;
    if (!is_scenery(body)) diameter = std::max(diameter, 2 * body.shape.radius);
  }
  return std::abs(dot(region.extent(), up)) <= (has_pockets(scene) ? 6 : 1.5) * diameter;
}

} // namespace

bool needs_shading(const Scene& scene) {
  const auto is_intricate = [](const Body& body) {
    return has_shape(body.shape, ShapeKind::hull) || has_shape(body.shape, ShapeKind::cylinder) ||
           body.shape.kind == ShapeKind::mesh;
  };
  return scene.dimension == 3 && (has_turning_solids(scene) || has_friction(scene) || has_pockets(scene) ||
                                  std::any_of(scene.bodies.begin(), scene.bodies.end(), is_intricate));
}

std::size_t crowd_of(const Scene& scene) {
  if (!needs_shading(scene)) return scene.bodies.size();
  return static_cast<std::size_t>(
      std::count_if(scene.bodies.begin(), scene.bodies.end(), [](const Body& body) { return !is_scenery(body); }));
}

View View::of(const Scene& scene, const Bounds& region) {
  if (scene.dimension == 2) return {};
  if (!needs_shading(scene)) return slant;
  const Pose<double> frame = upright_frame(scene.gravity);
  const Vector up = frame.axes[2];
  if (is_a_table(scene, region, up)) return {Kind::above, frame.axes[0], -frame.axes[1], up, up};
  return {Kind::solid, frame.turned(slant.right), frame.turned(slant.down), frame.turned(slant.toward), up};
}

} // namespace carom::detail
