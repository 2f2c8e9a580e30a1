#include "scene/gas_bodies.hpp"

#include "collision/broad_phase/dynamic_tree.hpp"
#include "collision/manifold/convex.hpp"
#include "collision/shapes/inertia_tensor.hpp"
#include "collision/shapes/mass_properties.hpp"
#include "numeric/interruption.hpp"
#include "numeric/random.hpp"
#include "scene/gas/species.hpp"
#include "scene/model.hpp"
#include "scene/tabled_scene.hpp"

namespace carom::detail {
namespace {

/// Of a size: the narrowest gap at the start, far above the usual `touch`.
constexpr double least_gap = 1e-6;
/// So many throws in a row that find no room, or so many for each body in all, end a disordered start.
constexpr int most_misses = 20'000;
constexpr std::size_t most_throws_a_body = 200;

/// Throws bodies at random into the box, and keeps each that finds room (random sequential addition).
class Thrower {
public:
  Thrower(const Scene& scene, const Model<double>& one, std::uint64_t seed)
      : dimension_(scene.dimension), domain_(scene.domain.value_or(Domain{})), gap_(least_gap * one.size(0)),
        random_(seed) {
    std::vector<Piece<double>> pieces;
    add_pieces(one.body(0).shape, Pose<double>{}, dimension_, 0, pieces);
    for (const Piece<double>& piece : pieces) own_.push_back(Convex::of(piece));
    if (domain_.periodic[0]) period_ = domain_.max;
  }

  /// Returns how many found room.
  std::size_t place(std::vector<Body>& bodies) {
    std::size_t placed = 0;
    std::size_t throws_left = most_misses + most_throws_a_body * bodies.size();
    for (int misses = 0; placed < bodies.size() && misses < most_misses && throws_left > 0; --throws_left) {
      Interruptible::poll();
      const bool fits = try_once(bodies[placed]);
      misses = fits ? 0 : misses + 1;
      placed += fits ? 1 : 0;
    }
    return placed;
  }

private:
  bool try_once(Body& body) {
    for (int axis = 0; axis < dimension_; ++axis) body.position[axis] = random_.uniform() * domain_.max[axis];
    if (dimension_ == 2) {
      body.angle = 2 * pi * random_.uniform();
    } else {
      const Vector axis{random_.normal(), random_.normal(), random_.normal()};
      const double scalar = random_.normal();
      const double norm = std::sqrt(square(scalar) + length_squared(axis));
      body.orientation = {scalar / norm, axis.x / norm, axis.y / norm, axis.z / norm};
    }
    trial_.resize(own_.size());
    for (std::size_t k = 0; k < own_.size(); ++k) {
      trial_[k].take_form_of(own_[k]);
      trial_[k].place(own_[k], pose_of(body));
      if (!has_room(trial_[k])) return false;
    }
    for (const Convex& piece : trial_) {
      tree_.insert(piece.bounds(), static_cast<Index>(kept_.size()));
      kept_.push_back(piece);
    }
    return true;
  }

  bool has_room(const Convex& piece) {
    const Bounds bounds = piece.bounds().grown(gap_);
    for (int axis = 0; axis < dimension_ && is_zero(period_); ++axis) {
      if (bounds.min[axis] < 0 || bounds.max[axis] > domain_.max[axis]) return false;
    }
    bool is_free = true;
    for_each_image(tree_.bounds(), bounds, period_, [&](const Vector& counts) {
      const Vector shift = image_shift(counts, period_);
      tree_.query(bounds.shifted(-shift), [&](Index other) {
        is_free = is_free && ConvexPair{piece, kept_[other], shift}.separations(separations_).gap > gap_;
      });
    });
    return is_free;
  }

  int dimension_;
  Domain domain_;
  Vector period_;
  double gap_;
  Random random_;
  std::vector<Convex> own_;
  std::vector<Convex> trial_;
  std::vector<Convex> kept_;
  DynamicTree tree_;
  std::vector<Separation> separations_;
};

/// All turned alike, on the grid that leaves the box round each the most room. False if that has none.
bool line_up(Scene& scene, const Model<double>& one, double side, Random& random) {
  std::vector<Piece<double>> pieces;
  add_pieces(one.body(0).shape, Pose<double>{}, scene.dimension, 0, pieces);
  Bounds bounds;
  for (const Piece<double>& piece : pieces) bounds.include(piece.bounds());
  std::array<std::size_t, 3> counts{1, 1, 1};
  const auto room_with_more = [&](int axis) {
    return side / (static_cast<double>(counts.at(axis) + 1) * bounds.extent()[axis]);
  };
  while (counts[0] * counts[1] * counts[2] < scene.bodies.size()) {
    int roomiest = 0;
    for (int axis = 1; axis < scene.dimension; ++axis)
      roomiest = room_with_more(axis) > room_with_more(roomiest) ? axis : roomiest;
    if (room_with_more(roomiest) <= 1 + least_gap) return false;
    ++counts.at(roomiest);
  }
  std::size_t placed = 0;
  for (std::size_t site = 0, sites = counts[0] * counts[1] * counts[2]; site < sites; ++site) {
    if (random.below(sites - site) >= scene.bodies.size() - placed) continue;
    Body& body = scene.bodies[placed++];
    body.angle = 0;
    body.orientation = {};
    std::size_t rest = site;
    for (int axis = 0; axis < scene.dimension; rest /= counts.at(axis++)) {
      const double share = (static_cast<double>(rest % counts.at(axis)) + 0.5) / static_cast<double>(counts.at(axis));
      body.position[axis] = side * share - bounds.centre()[axis];
    }
  }
  return true;
}

/// Maxwell's distribution, scaled to the exact temperature.
void draw_spins(Scene& scene, const Inertia& inertia, double temperature, Random& random) {
  const std::optional<Vector> idle = idle_axis(scene.bodies[0].shape, scene.dimension, has_friction(scene));
  double twice_energy = 0;
  for (Body& body : scene.bodies) {
    Vector own{0, 0, random.normal() / std::sqrt(inertia.rows[2].z)};
    if (scene.dimension == 3)
      own = InertiaTensor(inertia).unscaled({random.normal(), random.normal(), random.normal()});
    if (idle) own -= *idle * dot(*idle, own);
    twice_energy += dot(own, inertia * own);
    body.spin = pose_of(body).turned(own);
  }
  const int freedoms = scene.dimension == 2 ? 1 : 3 - static_cast<int>(idle.has_value());
  const double scale = std::sqrt(temperature * freedoms * static_cast<double>(scene.bodies.size()) / twice_energy);
  for (Body& body : scene.bodies) body.spin = body.spin * scale;
}

Model<double> model_of_one(const Scene& scene, const Gas& gas) {
  const Shape shape = gas.shape.value_or(Shape{});
  if (shape.kind == ShapeKind::ball || shape.kind == ShapeKind::plane || shape.kind == ShapeKind::point ||
      shape.kind == ShapeKind::mesh)
    refuse("gas: its \"shape\" must be a box, a segment, a polygon, a hull, a cylinder or a compound. For balls, leave "
           "it out.");
  if (!gas.mixture.empty() || gas.polydispersity != 0 || gas.shear_rate != 0 || gas.start == GasStart::crystal)
    refuse("gas: a \"mixture\", \"polydispersity\", \"shear_rate\" or crystal is only for balls. Remove it, or the "
           "\"shape\".");
  return Model<double>(
      Scene{.dimension = scene.dimension, .bodies = {{.name = "gas", .shape = shape, .mass = gas.mass}}});
}

void make_gas_of_shapes(Scene& scene) {
  Gas gas = scene.gas.value_or(Gas{});
  const Model<double> one = model_of_one(scene, gas);
  const MassProperties<double> properties = mass_properties(one.body(0).shape, scene.dimension, true);
  if (properties.thin) refuse("gas: its shape fills nothing, so it has no \"packing\". Give the segment a \"radius\".");
  // Balls that fill as much give the box and the velocities.
  gas.radius = scene.dimension == 2 ? std::sqrt(properties.amount / pi) : cube_root(properties.amount * 3 / (4 * pi));
  const double side = GasContents(gas, scene.dimension).side();
  if (side < (gas.periodic ? 2 : 1) * one.size(0))
    refuse("gas: its box, of side {:.3g}, is too small for bodies of size {:.3g}. Raise the \"count\".", side,
           one.size(0));
  scene.gas = gas;
  for (const Vector& velocity : starting_velocities(scene))
    scene.bodies.push_back({.shape = one.body(0).shape, .velocity = velocity, .mass = gas.mass});
  scene.gas.reset();
  const bool is_solid = scene.dimension == 3;
  scene.domain = {.max = {side, side, is_solid ? side : 0},
                  .periodic = {gas.periodic, gas.periodic, gas.periodic && is_solid}};

  Random random(gas.seed ^ 0x9e3779b97f4a7c15U);
  const std::size_t thrown = gas.start == GasStart::lattice ? 0 : Thrower(scene, one, ~gas.seed).place(scene.bodies);
  if (thrown < gas.count && gas.start == GasStart::disordered) {
    refuse("gas: in disorder its bodies find room only up to a \"packing\" of about {:.2g}. Give less, or leave out "
           "\"start\".",
           gas.packing * static_cast<double>(thrown) / static_cast<double>(gas.count));
  }
  if (thrown < gas.count && !line_up(scene, one, side, random))
    refuse("gas: {} bodies do not fit, even in rows, at a \"packing\" of {}. Give less.", gas.count, gas.packing);
  draw_spins(scene, one.own_inertia(one.body(0)), gas.temperature, random);
}

} // namespace

std::optional<Vector> idle_axis(const Shape& shape, int dimension, bool has_friction) {
  if (shape.kind == ShapeKind::cylinder && !has_friction) return Vector{0, 0, 1};
  if (shape.kind != ShapeKind::segment || dimension == 2 || (has_friction && shape.radius > 0)) return std::nullopt;
  return unit(shape.vertices[1] - shape.vertices[0]);
}

void make_gas(Scene& scene) {
  if (!scene.gas) return;
  check_is_alone(scene);
  if (scene.gas->shape) {
    make_gas_of_shapes(scene);
    return;
  }
  GasBalls balls = make_balls(scene);
  balls.domain.shear_rate = scene.gas->shear_rate;
  scene.domain = balls.domain;
  for (std::size_t ball = 0; ball < balls.positions.size() && scene.gas->shear_rate != 0; ++ball)
    balls.velocities[ball].x += scene.gas->shear_rate * (balls.positions[ball].y - balls.domain.max.y / 2);
  scene.gas.reset();
  scene = TabledScene{std::move(scene), std::move(balls)}.listed();
}

} // namespace carom::detail
