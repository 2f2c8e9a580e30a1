// A scene: bodies with shapes, and all that joins or surrounds them. It mirrors the scene file,
// which docs/scenes.md describes. Nothing is checked until the scene is resolved or run.
#pragma once

#include "carom/impact.hpp"
#include "carom/triangle_mesh.hpp"

#include <string>

namespace carom {

enum class ShapeKind : std::uint8_t { ball, box, plane, segment, polygon, compound, point, hull, cylinder, mesh };

template <class Real> struct BasicPart;

/// Make one with a function such as `Shape::ball`. Only the fields of its kind count.
template <class Real> struct BasicShape {
  ShapeKind kind = ShapeKind::ball;
  /// Of a ball, a cylinder, or a segment that is a capsule.
  Real radius{};
  /// A box's full side lengths.
  BasicVector<Real> size{};
  /// A plane's, towards its open side.
  BasicVector<Real> normal{};
  /// A polygon's or a hull's vertices, or a segment's two ends, in the body's frame.
  std::vector<BasicVector<Real>> vertices{};
  std::vector<BasicPart<Real>> parts{};
  /// Of a cylinder, along its z.
  Real length{};
  TriangleMesh triangles{};

  static BasicShape ball(const Real& radius) { return {.radius = radius}; }
  static BasicShape box(const BasicVector<Real>& size) { return {.kind = ShapeKind::box, .size = size}; }
  static BasicShape plane(const BasicVector<Real>& normal) { return {.kind = ShapeKind::plane, .normal = normal}; }
  static BasicShape segment(const BasicVector<Real>& from, const BasicVector<Real>& to, const Real& radius = {}) {
    return {.kind = ShapeKind::segment, .radius = radius, .vertices = {from, to}};
  }
  static BasicShape polygon(std::vector<BasicVector<Real>> vertices) {
    return {.kind = ShapeKind::polygon, .vertices = std::move(vertices)};
  }
  /// The smallest convex solid that holds the vertices.
  static BasicShape hull(std::vector<BasicVector<Real>> vertices) {
    return {.kind = ShapeKind::hull, .vertices = std::move(vertices)};
  }
  static BasicShape cylinder(const Real& radius, const Real& length) {
    return {.kind = ShapeKind::cylinder, .radius = radius, .length = length};
  }
  static BasicShape mesh(const TriangleMesh& triangles) { return {.kind = ShapeKind::mesh, .triangles = triangles}; }
  static BasicShape compound(std::vector<BasicPart<Real>> parts) {
    return {.kind = ShapeKind::compound, .parts = std::move(parts)};
  }
  static BasicShape point() { return {.kind = ShapeKind::point}; }
};

/// A shape placed within a compound.
template <class Real> struct BasicPart {
  BasicShape<Real> shape{};
  BasicVector<Real> position{};
  Real angle{};
  BasicQuaternion<Real> orientation{};
};

/// How a body or a wall behaves in a contact. What is not given comes from the scene.
template <class Real> struct BasicSurface {
  std::string material{};
  std::optional<Real> restitution{};
  std::optional<Real> stiffness{};
  /// Coulomb's coefficient.
  std::optional<Real> friction{};
  /// A length: the most torque against rolling, for each unit of force.
  std::optional<Real> rolling_resistance{};
  /// A length: the most torque against spinning about the normal, for each unit of force.
  std::optional<Real> spinning_resistance{};
  /// The share of its slip that a contact that sticks gives back, reversed.
  std::optional<Real> tangential_restitution{};
  /// For the hertz law, with `poisson_ratio`, in place of a stiffness.
  std::optional<Real> youngs_modulus{};
  std::optional<Real> poisson_ratio{};
};

/// A body moves from its position by amplitude × (sin(2π frequency t + phase) − sin phase), with t counted from the
/// scene's time. That is on top of what its `velocity` does.
struct Oscillation {
  Vector amplitude{};
  double frequency = 0;
  double phase = 0;
};

template <class Real> struct BasicBody {
  /// Empty means its index.
  std::string name{};
  BasicShape<Real> shape{};
  /// The centre of mass.
  BasicVector<Real> position{};
  BasicVector<Real> velocity{};
  Real mass{1};
  /// In the body's frame. Without it, that of the uniform solid.
  std::optional<BasicInertia<Real>> inertia{};
  /// 2D only.
  Real angle{};
  /// 3D only.
  BasicQuaternion<Real> orientation{};
  /// In the world frame; in 2D, its z.
  BasicVector<Real> spin{};
  /// Planes are always fixed.
  bool fixed = false;
  BasicSurface<Real> surface{};
  std::string color{};
  /// Of a fixed body: a run removes whatever touches it.
  bool pocket = false;
  /// A pocket took it. It keeps its index and its last place, and takes no more part.
  bool removed = false;
  /// Of a fixed body.
  std::optional<Oscillation> oscillation{};
  /// Nothing feels it. A run tells when a body enters it, and when one leaves.
  bool sensor = false;
  /// Of a fixed body, in its frame. Its surface slides with this, as a belt does.
  BasicVector<Real> surface_velocity{};
  /// Of a fixed body that moves: it stops where it would crush something, in place of an error.
  bool yields = false;
  /// A rate: left alone, its velocity falls as exp(−rate × time).
  double linear_drag = 0;
  /// A rate, at which its angular momentum falls in the same way.
  double angular_drag = 0;
};

/// Rows of a speed and a value, by rising speed. The value is linear between them, and constant beyond.
template <class Real> using BasicSpeedTable = std::vector<std::array<Real, 2>>;

/// What holds where two materials meet.
template <class Real> struct BasicMaterialPair {
  std::array<std::string, 2> between{};
  std::optional<Real> restitution{};
  std::optional<Real> stiffness{};
  std::optional<Real> friction{};
  std::optional<Real> rolling_resistance{};
  std::optional<Real> spinning_resistance{};
  std::optional<Real> tangential_restitution{};
  std::optional<Real> youngs_modulus{};
  std::optional<Real> poisson_ratio{};
  /// In place of `restitution`: by the speed of approach.
  BasicSpeedTable<Real> restitution_by_speed{};
  /// In place of `friction`: by the speed of slip.
  BasicSpeedTable<Real> friction_by_speed{};
  /// If false, the two pass through each other, and may start overlapped.
  bool collide = true;
};

/// The box that holds the bodies. Sides that are not periodic are walls.
template <class Real> struct BasicDomain {
  BasicVector<Real> min{};
  BasicVector<Real> max{};
  std::array<bool, 3> periodic{};
  BasicSurface<Real> surface{};
  /// Lees and Edwards: the image above, along y, moves along x at this rate × the height.
  double shear_rate = 0;
  /// How far along x that image has come.
  double shear_offset = 0;
};

enum class JointKind : std::uint8_t { pin, weld, hinge, slider, rod, rope };

/// A force or torque of at most `max_force` holds a joint's speed at `speed`. That is the speed of its first body
/// against its second, along the axis, anticlockwise or by the right hand.
template <class Real> struct BasicMotor {
  Real speed{};
  Real max_force{};
};

/// Points are world coordinates. A rod or rope has one on each body; the others use the first.
template <class Real> struct BasicJoint {
  JointKind kind = JointKind::pin;
  std::size_t a = 0;
  std::size_t b = ground;
  std::array<BasicVector<Real>, 2> points{};
  /// Of a hinge or slider.
  BasicVector<Real> axis{};
  /// Of a rope. Without it, the rope starts taut.
  std::optional<Real> length{};
  /// Of a pin in 2D, a hinge or a slider.
  std::optional<BasicMotor<Real>> motor{};
  /// Of a joint that may have a motor: the lowest and the highest angle or travel from the present pose, in the motor's
  /// sense.
  std::optional<std::array<Real, 2>> limits{};
  /// At those limits. Without it, that of the bodies.
  std::optional<Real> restitution{};
  std::string name{};
};

/// A spring and a damper between a point on `a` and one on `b`, in world coordinates.
template <class Real> struct BasicSpring {
  std::size_t a = 0;
  std::size_t b = ground;
  std::array<BasicVector<Real>, 2> points{};
  Real stiffness{1};
  /// Without it, the spring starts relaxed.
  std::optional<Real> length{};
  Real damping{};
};

/// A contact that is given, not found.
template <class Real> struct BasicListedContact {
  std::size_t a = 0;
  std::size_t b = ground;
  /// From `a` to `b`.
  BasicVector<Real> normal{};
  /// Without it, the impulse acts through the centres of mass.
  std::optional<BasicVector<Real>> point{};
  std::optional<Real> restitution{};
  std::optional<Real> friction{};
  /// Its vanishing gap, for the cascade law. Without it, 1.
  std::optional<Real> gap{};
};

/// What a soft contact has kept of its deepest overlap. A saved state lists these.
struct Dent {
  /// `a` and `b` are bodies, or walls of the domain.
  std::size_t a = 0;
  std::size_t b = 0;
  /// In the frame of `b`. It tells the contacts of one pair apart.
  Vector point{};
  double depth = 0;
  /// It has closed again without coming apart, and is damped.
  bool lasting = false;
  /// The speed at which it closed, for a table of restitution.
  double speed = 0;
};

/// One kind of ball in a mixture.
struct Species {
  /// Of the count, in proportion to the other species' shares.
  double share = 1;
  /// Without it, the gas's.
  std::optional<double> radius{};
  /// Without it, the gas's.
  std::optional<double> mass{};
};

enum class GasStart : std::uint8_t {
  /// The lattice if the balls fit on it, else disordered.
  automatic,
  /// The roomiest lattice of a square or cube.
  lattice,
  /// Triangular or face-centred cubic, in a box whose sides suit it.
  crystal,
  disordered,
};

/// Balls in a box, with no total momentum and an exact temperature.
struct Gas {
  std::size_t count = 0;
  double packing = 0;
  double radius = 0.5;
  double mass = 1;
  double temperature = 1;
  bool periodic = true;
  std::uint64_t seed = 1;
  GasStart start = GasStart::automatic;
  std::vector<Species> mixture{};
  /// The standard deviation of the radii within a species, as a share of their mean.
  double polydispersity = 0;
  /// In place of balls. The bodies then spin too, at the same temperature.
  std::optional<BasicShape<double>> shape{};
  /// Of its domain.
  double shear_rate = 0;
};

/// Andersen's: at random times, a ball takes a new velocity from Maxwell's distribution.
struct Thermostat {
  double temperature = 1;
  /// For each ball and unit of time.
  double rate = 1;
  std::uint64_t seed = 1;
};

/// All that a scene file holds.
template <class Real> struct BasicScene {
  std::string title{};
  std::string description{};
  int dimension = 2;
  ImpactOptions options{};
  Real restitution{1};
  Real stiffness{1};
  std::vector<BasicMaterialPair<Real>> pairs{};
  BasicVector<Real> gravity{};
  /// A gap below this share of the smaller body's size is a contact.
  double touch = 1e-9;
  std::optional<BasicDomain<Real>> domain{};
  std::vector<BasicBody<Real>> bodies{};
  /// Makes the bodies and the domain, which must then be left empty.
  std::optional<Gas> gas{};
  std::vector<BasicJoint<Real>> joints{};
  std::vector<BasicSpring<Real>> springs{};
  /// If present, `resolve` uses just these and looks at no geometry.
  std::optional<std::vector<BasicListedContact<Real>>> contacts{};
  Real time{};
  /// Under the spring and hertz laws, a run follows each contact through time, and bodies may overlap.
  bool soft = false;
  /// The share of a body's size below which a run does not resolve motion. Larger is faster.
  double accuracy = 1e-9;
  /// For bodies that give none, as are the two resistances.
  std::optional<Real> friction{};
  std::optional<Real> rolling_resistance{};
  std::optional<Real> spinning_resistance{};
  std::optional<Thermostat> thermostat{};
  /// Luding and McNamara's rule: a collision has a restitution of 1 if either body had another within this time.
  double contact_time = 0;
  /// What a reader left out of the table that the scene came from. A result gives it as a note.
  std::string passed_over{};
  /// If false, a run follows every impact as an event, and stops with an error where it cannot.
  bool stepping = true;
  /// For bodies that give none, as are `youngs_modulus` and `poisson_ratio`.
  std::optional<Real> tangential_restitution{};
  std::optional<Real> youngs_modulus{};
  std::optional<Real> poisson_ratio{};
  /// `stiffness` counts as given though it is 1, so that the hertz law does not take it from the bodies' shapes.
  bool gives_stiffness = false;
  /// Each ball that is not fixed has the radius r × (1 + growth_rate × t), with t counted from the scene's time.
  double growth_rate = 0;
  std::vector<Dent> dents{};
};

/// The name for an index in a result. The domain's walls follow the bodies: x-min, x-max, y-min...
template <class Real> std::string body_name(const BasicScene<Real>& scene, std::size_t index) {
  if (index == ground) return "ground";
  if (index < scene.bodies.size()) {
    return scene.bodies[index].name.empty() ? std::to_string(index) : scene.bodies[index].name;
  }
  const std::size_t wall = index - scene.bodies.size();
  return static_cast<char>('x' + wall / 2) + std::string(wall % 2 == 0 ? "-min" : "-max");
}

using Shape = BasicShape<double>;
using Part = BasicPart<double>;
using Surface = BasicSurface<double>;
using Body = BasicBody<double>;
using SpeedTable = BasicSpeedTable<double>;
using MaterialPair = BasicMaterialPair<double>;
using Domain = BasicDomain<double>;
using Motor = BasicMotor<double>;
using Joint = BasicJoint<double>;
using Spring = BasicSpring<double>;
using ListedContact = BasicListedContact<double>;
using Scene = BasicScene<double>;

} // namespace carom
