#include "scene/keywords.hpp"
#include "soak/trials.hpp"
#include "support/chains.hpp"
#include "support/crowds.hpp"
#include "support/grain_scenes.hpp"
#include "support/random_machines.hpp"
#include "support/rough_worlds.hpp"

namespace carom::test {

using namespace detail;

namespace {

template <class Value> Value one_of(Random& random, std::initializer_list<Value> choices) {
  return choices.begin()[random.below(choices.size())];
}

double power_of_ten(Random& random, double least, double most) { return std::pow(10, random.uniform(least, most)); }

Vector whole_vector(Random& random, int dimension) {
  const Vector v = random_vector(random, dimension);
  return {std::round(v.x), std::round(v.y), std::round(v.z)};
}

/// A square, cubic or close-packed lattice with whole velocities, so that many things happen exactly at once.
Scene tied_lattice(Random& random, int dimension) {
  Scene scene = random_crystal(random, dimension, 4 + random.below(14));
  if (random.below(3) > 0) {
    const std::size_t side = dimension == 2 ? 2 + random.below(3) : 2;
    const Shape cube = Shape::box({1, 1, dimension - 2.0});
    const double cubes = one_of(random, {0.0, 0.0, 0.5, 1.0});
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      const std::array place{i % side, dimension == 2 ? i / side : i / 4, dimension == 2 ? 0 : i / 2 % 2};
      for (int axis = 0; axis < 3; ++axis) scene.bodies[i].position[axis] = static_cast<double>(place.at(axis));
      if (random.uniform() < cubes) scene.bodies[i].shape = cube;
    }
  }
  const double moving = one_of(random, {0.2, 0.5, 1.0});
  for (Body& body : scene.bodies)
    body.velocity = random.uniform() < moving ? whole_vector(random, dimension) : Vector{};
  return scene;
}

Scene gaps_near_touch(Random& random, int dimension) {
  Scene scene = random.below(2) == 0 ? tied_lattice(random, dimension)
                                     : one_of(random, {random_pack, random_bricks})(random, dimension, 8);
  scene.touch = one_of(random, {1e-9, 1e-9, 1e-12, 1e-6});
  for (Body& body : scene.bodies) {
    const double shrink = 1 - scene.touch * one_of(random, {0.0, 0.5, 0.999, 1.0, 1.001, 2.0, -0.5});
    body.shape.radius *= shrink;
    body.shape.size = body.shape.size * shrink;
  }
  return scene;
}

/// A row of balls between two walls, which would be locked if it did not zigzag or they were parallel.
Scene near_locked(Random& random, int dimension) {
  Scene scene{.dimension = dimension};
  const double slack = power_of_ten(random, -14, -1);
  const bool wedge = random.below(2) == 0;
  Vector centre;
  for (std::size_t i = 1 + random.below(5); i > 0; --i) {
    scene.bodies.push_back(
        {.shape = Shape::ball(0.5), .position = centre, .velocity = random_vector(random, dimension)});
    if (i > 1) centre += unit(Vector{1, 0} + random_vector(random, dimension) * (wedge ? 0 : slack));
  }
  const Vector normal = unit(Vector{-1, wedge ? slack : 0});
  scene.bodies.push_back({.shape = Shape::plane({1, 0}), .position = {-0.5, 0}});
  scene.bodies.push_back({.shape = Shape::plane(normal), .position = centre - normal * 0.5});
  return scene;
}

/// A cluster that turns or drifts as one, so that its contacts only graze.
Scene grazing(Random& random, int dimension) {
  Scene scene = one_of(random, {random_pack, random_crystal, random_bricks})(random, dimension, 2 + random.below(7));
  const Vector spin = dimension == 2 ? Vector{0, 0, random.normal()} : random_vector(random, 3);
  const Vector drift = random_vector(random, dimension) * one_of(random, {0.0, 1.0, 1e3});
  const double approach = power_of_ten(random, -17, -5);
  for (Body& body : scene.bodies) {
    body.velocity = drift + cross(spin, body.position) + body.velocity * approach;
    body.spin = body.shape.kind == ShapeKind::ball ? Vector{} : spin;
  }
  return scene;
}

/// A stack of thin plates, needles, wedges and specks between thick blocks.
Scene slivers(Random& random, int dimension, double thinnest) {
  Scene scene{.dimension = dimension};
  const double depth = dimension - 2;
  double floor = 0;
  for (std::size_t i = 2 + random.below(5); i > 0; --i) {
    const double thickness = random.below(3) == 0 ? 0.5 : power_of_ten(random, thinnest, -2);
    const double half = thickness / 2;
    Shape shape = Shape::box({1, thickness, depth * one_of(random, {1.0, thickness})});
    switch (random.below(6)) {
    case 0: shape = Shape::ball(half); break;
    case 1: shape = Shape::segment({-0.5, 0}, {0.5, 0}, half); break;
    case 2:
      shape = dimension == 2 ? Shape::polygon({{-0.5, -half}, {0.5, -half}, {0, half}})
                             : Shape::hull({{-0.5, -half, -0.3}, {0.5, -half, -0.3}, {0, -half, 0.6}, {0, half, 0}});
      break;
    default: break;
    }
    const Vector spin = random_vector(random, 3) * one_of(random, {0.0, 1.0});
    scene.bodies.push_back({.shape = shape,
                            .position = {one_of(random, {0.0, 0.0, 0.2}), floor + half},
                            .velocity = random_vector(random, dimension),
                            .spin = dimension == 3 ? spin : Vector{0, 0, spin.z}});
    floor += thickness;
  }
  if (random.below(2) == 0) scene.bodies.push_back({.shape = Shape::plane({0, 1})});
  return scene;
}

Trial nasty_cluster(Random& random, double thinnest) {
  const int dimension = 2 + static_cast<int>(random.below(2));
  switch (random.below(6)) {
  case 0: return {"ties", tied_lattice(random, dimension)};
  case 1: return {"gaps", gaps_near_touch(random, dimension)};
  case 2: return {"near-locked", near_locked(random, dimension)};
  case 3: return {"grazing", grazing(random, dimension)};
  case 4: return {"slivers", slivers(random, dimension, thinnest)};
  default: {
    const ClusterKind kind{.walls = random.below(2) == 0, .joints = true, .mass_ratio = 1};
    return {"joints", random_cluster(random.below(1U << 30U), kind)};
  }
  }
}

void vary_masses(Random& random, Scene& scene) {
  const double ratio = one_of(random, {1.0, 1.0, 10.0, 1e3, 1e6, 1e9, 1e12});
  const bool extremes = random.below(2) == 0;
  for (Body& body : scene.bodies)
    body.mass = std::pow(ratio, extremes ? std::round(random.uniform()) : random.uniform());
}

void vary_restitution(Random& random, Scene& scene) {
  scene.restitution = one_of(random, {1.0, 1.0, 0.0, random.uniform(), random.uniform(), 1 - 1e-9, 1e-9});
  if (random.below(6) > 0) return;
  for (Body& body : scene.bodies) body.surface.restitution = std::clamp(random.uniform(-0.2, 1.4), 0.0, 1.0);
}

/// Far from the origin, though no higher, so that gravity's energy keeps its digits.
void move_away(Random& random, Scene& scene, double farthest) {
  Vector shift = unit(random_vector(random, scene.dimension));
  if (!is_zero(scene.gravity)) shift -= unit(scene.gravity) * dot(shift, unit(scene.gravity));
  shift = shift * power_of_ten(random, 2, farthest);
  for (Body& body : scene.bodies) body.position += shift;
  for (Joint& joint : scene.joints) joint.points = {joint.points[0] + shift, joint.points[1] + shift};
  for (Spring& spring : scene.springs) spring.points = {spring.points[0] + shift, spring.points[1] + shift};
  if (!scene.domain) return;
  scene.domain->min += shift;
  scene.domain->max += shift;
}

void vary_place_and_units(Random& random, Trial& trial) {
  if (random.below(4) == 0) move_away(random, trial.scene, trial.kind == "slivers" ? 3 : 8);
  if (random.below(2) == 0) return;
  const double time = power_of_ten(random, -15, 9);
  const double length = power_of_ten(random, -11, 9);
  // A stiffness must stay within the limit on numbers.
  const double mass = std::clamp(power_of_ten(random, -27, 27), 1e-45 * time * time, 1e45 * time * time);
  trial.scene = in_units(trial.scene, length, time, mass);
  trial.until *= time;
}

/// Walls at a whole distance, so that ties come again.
void enclose(Random& random, Scene& scene) {
  Domain domain;
  for (const Body& body : scene.bodies) {
    for (int axis = 0; axis < scene.dimension; ++axis) {
      domain.min[axis] = std::min(domain.min[axis], std::round(body.position[axis]) - 2.5);
      domain.max[axis] = std::max(domain.max[axis], std::round(body.position[axis]) + 2.5);
    }
  }
  const bool has_planes = scene.bodies.back().shape.kind == ShapeKind::plane;
  if (!has_planes && scene.joints.empty() && random.below(3) == 0)
    domain.periodic = {true, false, scene.dimension == 3};
  scene.domain = domain;
}

Scene dense_gas(Random& random) {
  const int dimension = 2 + static_cast<int>(random.below(2));
  const Gas gas{.count = 30 + random.below(70),
                .packing = random.uniform(0.05, dimension == 2 ? 0.65 : 0.4),
                .periodic = random.below(2) == 0,
                .seed = random.below(1000),
                .mixture = {{}, {.radius = one_of(random, {0.5, 0.3, 0.05})}}};
  return World({.dimension = dimension, .gas = gas}).scene();
}

/// A cluster that lies on a floor or against walls, often under a load.
Scene cluster_in_time(Random& random) {
  const ClusterKind kind{.walls = random.below(4) > 0,
                         .joints = random.below(4) == 0,
                         .restitution = one_of(random, {1.0, 0.9, 0.5, 0.0, -1.0}),
                         .friction = one_of(random, {0.0, 0.0, 0.2, 0.6, 1.2})};
  Scene scene = random_cluster(random.below(1U << 30U), kind);
  if (random.below(4) > 0) scene.gravity = {0, -10};
  const bool one_strikes = random.below(2) == 0;
  for (std::size_t i = 1; one_strikes && i < scene.bodies.size(); ++i)
    scene.bodies[i].velocity = scene.bodies[i].spin = {};
  return scene;
}

Scene soft_yard(std::uint64_t seed) {
  Scene scene = seed / 2 % 3 == 0 ? random_world_3d(seed) : random_world(seed);
  if (seed % 5 >= 2) scene = roughened(scene, seed);
  scene.soft = true;
  scene.options.law = seed % 2 == 0 ? Law::spring : Law::hertz;
  scene.stiffness = seed % 2 == 0 ? 3e6 : 3e7;
  for (Body& body : scene.bodies) body.mass = std::min(body.mass, 10.0);
  return scene;
}

Trial nasty_machine(std::uint64_t seed) {
  Random random(~seed);
  Trial trial{"machine", random_machine(seed), 2, Check::machines};
  trial.scene.options.step_limit = 100'000;
  vary_place_and_units(random, trial);
  return trial;
}

} // namespace

Trial nasty_impact(std::uint64_t seed, Law law) {
  Random random(seed);
  Trial trial = nasty_cluster(random, -6.5);
  Scene& scene = trial.scene;
  vary_masses(random, scene);
  vary_restitution(random, scene);
  const double friction = one_of(random, {0.0, 0.0, 0.0, 0.0, random.uniform(), power_of_ten(random, -9, 2)});
  if (friction > 0 && laws()[static_cast<std::size_t>(law)].takes_friction) scene.friction = friction;
  if (seed % 4 == 3) scene = with_materials(scene, seed);
  // The default would let a nearly locked cluster take a minute. A lower limit also tries the shortcuts more often.
  scene.options = {.law = law, .step_limit = random.below(200) == 0 ? 1'000'000U : 5'000U, .seed = seed};
  vary_place_and_units(random, trial);
  return trial;
}

Trial nasty_world(std::uint64_t seed) {
  Random random(~seed);
  Trial trial;
  switch (random.below(10)) {
  case 0: trial = {"gas", dense_gas(random)}; break;
  case 1:
  case 2: trial = {"yard", random_world(seed)}; break;
  case 3: trial = {"yard", random_world_3d(seed)}; break;
  default:
    trial = nasty_cluster(random, -4);
    enclose(random, trial.scene);
    if (random.below(3) == 0) trial.scene.gravity = {0, -10};
  }
  Scene& scene = trial.scene;
  trial.until = trial.kind == "grazing" ? 0.1 : 2;
  vary_masses(random, scene);
  vary_restitution(random, scene);
  scene.options.law = laws()[random.below(2) * random.below(laws().size())].law;
  if (trial.kind != "gas" && random.below(4) == 0) scene = roughened(scene, seed);
  if (seed % 3 == 2) {
    scene = with_materials(scene, seed);
    if (scene.friction && seed % 2 == 0) scene.options.law = seed % 4 == 0 ? Law::hertz : Law::spring;
  }
  scene.options.step_limit = 100'000;
  vary_place_and_units(random, trial);
  return trial;
}

Trial trial_in_time(std::uint64_t seed, Check check) {
  switch (check) {
  case Check::guarantees: return nasty_world(seed);
  case Check::chain: return {"chain", random_chain(seed), 0.5, check};
  case Check::momenta: return {"drum", free_drum(seed), 2, check};
  case Check::energy: return {"bed", elastic_bed(seed), 1, check};
  case Check::swing: return {"heavy", heavy_among_grains(seed), 4, check};
  case Check::statistics: return {"pour", poured_grains(seed, 0), 1.5, check, seed};
  case Check::engines: return {"grains", random_grains(seed), 1, check};
  case Check::soft: return {"yard", soft_yard(seed), 1, check};
  case Check::machines: return nasty_machine(seed);
  default: break;
  }
  Random random(seed);
  Trial trial{"cluster", cluster_in_time(random), 2};
  // In a yard or a lattice, a gap would move corners from the edges that they meet.
  if (seed % 4 == 1 && check != Check::gap) {
    const std::uint64_t yard = seed / 4;
    trial = {"yard", random.below(2) == 0 ? random_world(yard) : random_world_3d(yard), 4};
    if (random.below(2) == 0) trial.scene = roughened(trial.scene, yard);
  }
  if (seed % 4 >= 2 && check != Check::gap) trial = nasty_world(seed);
  return {trial.kind, trial.scene, trial.until / 8, check, seed};
}

} // namespace carom::test
