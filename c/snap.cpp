// Moves a body in 2D until it exactly touches its one or two nearest neighbours.
#include "boundary.hpp"
#include "collision/manifold/piece_touch.hpp"
#include "scene/keywords.hpp"
#include "scene/model.hpp"

namespace carom::c {
namespace {

using namespace detail;

/// Those within `reach`, the deepest first, with unit directions from the moved body.
std::vector<Touch<double>> touches_near(const std::vector<Piece<double>>& own, const Vector& shift,
                                        const std::vector<Piece<double>>& others, double reach) {
  std::vector<Touch<double>> touches;
  for (const Piece<double>& start : own) {
    const Piece<double> piece = start.shifted(shift);
    for (const Piece<double>& other : others) {
      if (piece.core == Core::plane && other.core == Core::plane) continue;
      // A wider tolerance than the gap would blur which features meet.
      const double gap = gap_between(piece, other);
      if (gap <= reach) touch_pieces(piece, other, {std::max(gap, 0.0) + 1e-6 * reach, reach}, touches);
    }
  }
  std::erase_if(touches, [](const Touch<double>& touch) { return is_zero(touch.direction); });
  for (Touch<double>& touch : touches) touch.direction = unit(touch.direction);
  std::stable_sort(touches.begin(), touches.end(), [](const auto& a, const auto& b) { return a.gap < b.gap; });
  return touches;
}

/// Newton's step that closes the first gap, and the next that lies across it.
Vector closing_step(const std::vector<Touch<double>>& touches) {
  constexpr double least_sine = 0.3;
  const Touch<double>& a = touches.front();
  for (const Touch<double>& b : touches) {
    const double sine = cross(a.direction, b.direction).z;
    if (std::abs(sine) < least_sine) continue;
    return Vector{a.gap * b.direction.y - b.gap * a.direction.y, b.gap * a.direction.x - a.gap * b.direction.x} / sine;
  }
  return a.direction * a.gap;
}

Vector snapping_shift(const Model<double>& model, Index moved, double reach) {
  constexpr int rounds = 12;
  const Body& body = model.body(moved);
  const auto is_joined = [&](Index other) {
    return std::any_of(model.scene().joints.begin(), model.scene().joints.end(), [&](const Joint& joint) {
      return !has_two_points(joint.kind) &&
             ((joint.a == moved && joint.b == other) || (joint.b == moved && joint.a == other));
    });
  };
  std::vector<Piece<double>> own;
  std::vector<Piece<double>> others;
  for (Index index = 0; index < model.body_count(); ++index) {
    const Body& other = model.body(index);
    if (other.shape.kind == ShapeKind::mesh) continue;
    if (index != moved &&
        (other.pocket || other.sensor || other.removed || is_joined(index) || (is_fixed(body) && is_fixed(other))))
      continue;
    model.add_pieces_of(index, index == moved ? own : others);
  }
  Vector shift;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Touch<double>> touches = touches_near(own, shift, others, reach);
    if (touches.empty()) break;
    shift += closing_step(touches);
  }
  return shift;
}

} // namespace
} // namespace carom::c

carom_status carom_scene_snap(const char* scene, size_t body, double reach, carom_vector* shift) {
  using namespace carom::c;
  return guarded([&] {
    const Model<double> model(carom::parse_scene(needed_text(scene, "scene")));
    if (model.scene().dimension != 2) refuse("only bodies in 2D can be snapped.");
    if (body >= model.own_body_count()) refuse("there is no body {}.", body);
    if (!std::isfinite(reach) || reach < 0) refuse("the reach is {}, but must be finite and not negative.", reach);
    give(shift, to_c(snapping_shift(model, static_cast<Index>(body), reach)));
  });
}
