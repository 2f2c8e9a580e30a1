#include "dynamics/balls/fit.hpp"

namespace carom::detail {
namespace {

/// In 3D, two such segments have no side to be on.
bool has_hair(const Shape& shape) {
  return (shape.kind == ShapeKind::segment && shape.radius == 0) ||
         std::any_of(shape.parts.begin(), shape.parts.end(), [](const Part& part) { return has_hair(part.shape); });
}

} // namespace

Fit fit_of_settings(const Scene& scene) {
  if (!scene.joints.empty() || !scene.springs.empty() || is_soft(scene) || has_ghosts(scene)) return Fit::none;
  return is_zero(scene.gravity) && !has_friction(scene) && !needs_ball_engine(scene) ? Fit::plain : Fit::while_lively;
}

Fit fit_of(const Body& body, const BodyState& state, double size, const WorldModel& model) {
  if (!rigid_engine_part(body).empty()) return Fit::none;
  const bool is_plain = !body.pocket && !state.removed && !is_rough(body.surface) && !body.oscillation;
  if (is_scenery(body)) return is_plain && is_zero(state.spin) ? Fit::plain : Fit::while_lively;
  const int dimension = model.settings().dimension;
  if (body.shape.kind == ShapeKind::ball) {
    const bool may_spin = !is_zero(state.spin) || model.has_friction() || is_rough(body.surface);
    if (dimension == 3 && may_spin && !has_one_moment(body)) return Fit::none;
    return is_plain ? Fit::plain : Fit::while_lively;
  }
  if (body.shape.kind == ShapeKind::point || has_hair(body.shape)) return Fit::none;
  for (int axis = 0; axis < dimension; ++axis) {
    if (model.period()[axis] > 0 && size > model.period()[axis] / 2) return Fit::none;
  }
  return Fit::while_lively;
}

Fit fit_of(const WorldModel& model) {
  Fit fit = fit_of_settings(model.start().scene());
  const std::vector<Body>& bodies = model.start().scene().bodies;
  for (Index index = 0; index < bodies.size(); ++index)
    fit = std::max(fit, fit_of(bodies[index], state_of(bodies[index]), model.start().size(index), model));
  return fit;
}

} // namespace carom::detail
