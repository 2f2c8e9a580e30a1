// Everything that acts between two bodies is made of constraints: one measure of their relative place each,
// and one force along it.
#pragma once

#include "collision/manifold/convex.hpp"
#include "collision/manifold/rim.hpp"
#include "dynamics/rigid/state/compression.hpp"
#include "dynamics/rigid/state/friction.hpp"
#include "dynamics/rigid/state/path.hpp"
#include "numeric/portable_math.hpp"

namespace carom::detail {

struct Constraint {
  enum class Form : std::uint8_t {
    /// The height of b's point over a's, along a direction that a carries.
    face,
    /// The distance between the points.
    span,
    /// The cosine between a's direction and `on_b`, whose length is a lever.
    turn,
    /// The distance of b's point from a line through a's, along a direction that a carries.
    line,
    /// The height of b's line over a's, along `direction` × `direction_b`.
    cross,
    /// The gap where a rim meets a face, a point, a line or a rim. See `rim_contact`.
    rim,
    /// The angle from `on_a` to `on_b` about a's direction, times a lever that is the length of all three.
    twist,
  };
  /// What the solvers do with its row. A contact's `frictions` add the rows of its cones.
  enum class Kind : std::uint8_t {
    /// Any force keeps the gap at zero.
    equality,
    /// A force that only pushes keeps the gap from falling below zero.
    one_sided,
    /// The force follows from the gap and its speed.
    elastic,
    /// A force within ±`max_force` keeps the speed at `target_speed`, or else is at that bound. It gives no impulse.
    box,
  };
  /// What `source` counts.
  enum class Origin : std::uint8_t { contact, joint, spring };

  Form form = Form::face;
  Kind kind = Kind::one_sided;
  Origin origin = Origin::contact;
  /// The gap opens as the measure falls, as a rope's does.
  bool reversed = false;
  /// Its gap is kept as it is. A contact or rope is active while it carries a force, and a box while it holds its
  /// speed.
  bool active = false;
  Index a = 0;
  Index b = 0;
  /// In their bodies' frames.
  Vector on_a{};
  Vector on_b{};
  Vector direction{};
  /// To the periodic image of b.
  Vector shift{};
  /// The measure at which the gap is zero.
  double rest = 0;
  /// The length that its tolerances are shares of.
  double size = 0;
  /// A gap below this is an event; for an active constraint, so is one above its opposite.
  double floor = 0;
  /// The pair that it comes from, or the id of its joint or spring.
  Index source = 0;
  /// Its own place among the links, if it is one.
  Index link = 0;
  /// Of a contact. Without one, it holds only where it was made.
  std::optional<Feature> feature{};
  /// Of a spring or a soft contact.
  double stiffness = 0;
  double damping = 0;
  Compression compression{};
  /// It tends to open the gap.
  double force = 0;
  /// Of a cross, in b's frame. Both directions are of unit length. A joint keeps its axis here, in a's frame.
  Vector direction_b{};
  Frictions frictions{};
  /// A slower slip has no direction that can be followed. A box that slips less is at its speed.
  double slow_slip = 0;
  /// Of a box.
  double target_speed = 0;
  double max_force = 0;
  /// Of a twist: with `flat_turn` it is within half a turn of the angle, which tells the whole turns.
  double near_angle = 0;
  /// Of a rim: what a `RimContact` has besides its points and directions.
  std::array<RimPart::Kind, 2> rim_parts{};
  bool rounded_rim = false;
  bool left_crossing = false;
  std::array<double, 2> rim_radii{};

  /// Each part is in its body's frame.
  RimContact rim_contact() const {
    return {{rim_parts[0], on_a, direction, rim_radii[0]},
            {rim_parts[1], on_b, direction_b, rim_radii[1]},
            rounded_rim,
            left_crossing};
  }

  bool acts_on(Index body) const { return a == body || b == body; }
  bool is_contact() const { return origin == Origin::contact; }
  bool is_spring() const { return origin == Origin::spring; }
  bool is_equality() const { return kind == Kind::equality; }
  bool is_box() const { return kind == Kind::box; }
  /// It is an equality as far as its force allows.
  bool is_two_sided() const { return is_equality() || is_box(); }
  /// It acts by a torque alone.
  bool is_angular() const { return form == Form::turn || form == Form::twist; }
  /// A rope or a joint's stop, which may be slack.
  bool is_one_sided_link() const { return kind == Kind::one_sided && !is_contact(); }
  bool is_rigid_contact() const { return kind == Kind::one_sided && is_contact(); }
  bool is_soft_contact() const { return kind == Kind::elastic && is_contact(); }
  bool is_one_sided() const { return kind == Kind::one_sided; }
  bool has_friction() const {
    return frictions[0].coefficient + frictions[1].coefficient + frictions[2].coefficient > 0;
  }
  bool is_rigid() const { return is_equality() || is_one_sided(); }
  double sense() const { return reversed ? -1 : 1; }
  /// From its gap and its speed to an angle and a spin, if it is a twist.
  double lever() const { return form == Form::twist ? length(direction) : 1; }
  /// Of a twist: as much of its angle as the bodies' own angles tell in 2D.
  double flat_turn(const BodyState& of_a, const BodyState& of_b) const {
    return (of_b.angle - of_a.angle) * direction.z / lever();
  }
  /// It holds a speed, and so does work.
  bool drives() const { return active && target_speed != 0; }
  /// From one gap to another, which for a twist is less than half a turn away.
  double travel(double from, double to) const {
    return form == Form::twist ? std::remainder(to - from, 2 * pi * lever()) : to - from;
  }
};

/// A constraint at one moment. A unit force gives b `normal` and `torque_b`, and takes `normal` and
/// `torque_a` from a.
struct JacobianRow {
  Vector normal;
  /// From each centre to the place on that body's core where the constraint acts. On a face, that is b's point itself.
  Vector arm_a;
  Vector arm_b;
  Vector torque_a;
  Vector torque_b;
  double gap = 0;
  /// What a belt adds to the speed of a row of friction.
  double belt_speed = 0;

  static JacobianRow of(const Constraint& constraint, const Motion& a, const Motion& b);

  double speed(const Twist& a, const Twist& b) const {
    return dot(normal, b.linear - a.linear) + dot(torque_b, b.angular) - dot(torque_a, a.angular) + belt_speed;
  }
  double speed(const BodyState& a, const BodyState& b) const { return speed(twist_of(a), twist_of(b)); }
  /// The size of the terms in that sum.
  double speed_terms(const BodyState& a, const BodyState& b) const {
    return size_of(a.velocity) + size_of(b.velocity) + size_of(torque_a) * size_of(a.spin) +
           size_of(torque_b) * size_of(b.spin);
  }
};

/// A contact's feature holds while direction · (what the fence watches) stays above `least`.
struct Fence {
  enum class Watch : std::uint8_t {
    /// The row's `arm_a` or `arm_b`, which is a length.
    place,
    /// The row's normal, times the constraint's size to make it one.
    normal,
    /// Of a cap with that direction for its axis: how far that place is inside the `radius`.
    room_on_cap,
    /// Of a rim with that `radius`: how far the normal leans outward, times the radius.
    outward_lean,
  };
  /// Of unit length, in the frame of a or of b.
  Vector direction;
  bool on_b = false;
  Watch watch = Watch::place;
  double least = 0;
  /// Of a cap or a rim.
  Vector centre{};
  double radius = 0;
};

} // namespace carom::detail
