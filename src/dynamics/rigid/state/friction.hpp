// What resists a contact's sliding, rolling and spinning.
#pragma once

#include "numeric/vector_math.hpp"

namespace carom::detail {

/// Each kind opposes one motion with a force of at most `coefficient` times the normal force. Turning counts as
/// the speed that it gives at a lever of the constraint's size, so all three are alike in their units.
struct Friction {
  enum Kind : std::uint8_t { sliding, rolling, spinning };
  enum class Mode : std::uint8_t {
    sticks,
    /// The force opposes `heading`, because the motion is too slow to give a direction, or has only one.
    creeps,
    /// The force opposes the motion.
    slips,
    /// Nothing resists rolling while the contact slides.
    idles,
  };

  double coefficient = 0;
  Mode mode = Mode::sticks;
  /// On b.
  Vector force{};
  /// Of b's motion against a's, of unit length.
  Vector heading{};

  bool sticks() const { return coefficient > 0 && mode == Mode::sticks; }
  bool acts() const { return coefficient > 0 && mode != Mode::idles; }
  bool slides() const { return acts() && mode != Mode::sticks; }
};

using Frictions = std::array<Friction, 3>;

inline constexpr std::array friction_kinds{Friction::sliding, Friction::rolling, Friction::spinning};

/// The one or two directions in which a kind of friction acts, of unit length and at right angles.
class FrictionAxes {
public:
  FrictionAxes(Friction::Kind kind, const Vector& normal, int dimension) {
    if (kind == Friction::spinning) {
      axes_[0] = normal;
    } else if (dimension == 2) {
      axes_[0] = kind == Friction::sliding ? left_of(normal) : Vector{0, 0, 1};
    } else {
      axes_[0] = unit(perpendiculars(normal)[0]);
      axes_[1] = cross(normal, axes_[0]);
      count_ = 2;
    }
  }

  /// Lays the first of two along this vector's part in their plane, if it has one.
  void turn_towards(const Vector& way) {
    const Vector flat{dot(way, axes_[0]), dot(way, axes_[1])};
    if (count_ == 1 || is_zero(flat)) return;
    const Vector turn = unit(flat);
    axes_ = {axes_[0] * turn.x + axes_[1] * turn.y, axes_[1] * turn.x - axes_[0] * turn.y};
  }

  Index size() const { return count_; }
  const Vector& operator[](Index axis) const { return axes_[axis]; }
  const Vector* begin() const { return axes_.data(); }
  const Vector* end() const { return axes_.data() + count_; }

private:
  std::array<Vector, 2> axes_;
  Index count_ = 1;
};

} // namespace carom::detail
