#include "support/random_scenes.hpp"

#include "scene/model.hpp"

#include <cstdlib>

namespace carom::test {

using namespace detail;

namespace {

bool has_room(const Scene& scene, const Vector& position, double radius) {
  return std::all_of(scene.bodies.begin(), scene.bodies.end(), [&](const Body& other) {
    return length(other.position - position) > (other.shape.radius + radius) * (1 - 1e-12);
  });
}

void add_walls(Random& random, Scene& scene) {
  const Model<double> model(scene);
  std::vector<Piece<double>> pieces;
  for (Index i = 0; i < model.body_count(); ++i) model.add_pieces_of(i, pieces);
  for (int axis = 0; axis < 2; ++axis) {
    const Vector outward = random.uniform() < 0.5
                               ? -axis_vector<double>(axis)
                               : unit(random_vector(random, scene.dimension) / 4.0 - axis_vector<double>(axis));
    double reach = -infinity;
    for (const Piece<double>& piece : pieces) reach = std::max(reach, piece.core_reach(outward) + piece.radius);
    scene.bodies.push_back({.shape = Shape::plane(-outward), .position = outward * reach});
  }
}

void add_joints(Random& random, Scene& scene, std::size_t bodies, bool to_ground) {
  for (std::size_t count = 1 + random.below(2); count > 0; --count) {
    Joint joint{.kind = static_cast<JointKind>(random.below(6)), .a = random.below(bodies), .b = random.below(bodies)};
    if (joint.a == joint.b) joint.b = to_ground ? ground : (joint.a + 1) % bodies;
    if (joint.kind == JointKind::hinge && scene.dimension == 2) joint.kind = JointKind::pin;
    joint.points[0] = scene.bodies[joint.a].position + random_vector(random, scene.dimension) / 3.0;
    joint.points[1] =
        scene.bodies[joint.b == ground ? joint.a : joint.b].position + random_vector(random, scene.dimension) / 3.0;
    joint.axis = random_vector(random, scene.dimension);
    scene.joints.push_back(joint);
    for (const std::size_t body : {joint.a, joint.b}) {
      if (body != ground) scene.bodies[body].velocity = scene.bodies[body].spin = {};
    }
  }
}

void add_friction(Random& random, Scene& scene, double friction) {
  scene.friction = std::abs(friction);
  for (Body& body : scene.bodies) {
    if (friction < 0) body.surface.friction = std::max(0.0, random.uniform(friction / 4, -friction));
    const Vector spin = random_vector(random, 3);
    body.spin = scene.dimension == 3 ? spin : Vector{0, 0, spin.z};
  }
}

} // namespace

std::uint64_t seeds(std::uint64_t usual) {
  const char* factor = std::getenv("CAROM_TEST_SEEDS"); // NOLINT(concurrency-mt-unsafe)
  if (factor == nullptr) return usual;
  return static_cast<std::uint64_t>(std::ceil(static_cast<double>(usual) * std::stod(factor)));
}

Vector random_vector(Random& random, int dimension) {
  return {random.normal(), random.normal(), dimension == 3 ? random.normal() : 0};
}

Scene random_pack(Random& random, int dimension, std::size_t count) {
  Scene scene{.dimension = dimension, .bodies = {{.shape = Shape::ball(0.5)}}};
  while (scene.bodies.size() < count) {
    const double radius = random.uniform(0.3, 0.8);
    const Body& first = scene.bodies[random.below(scene.bodies.size())];
    const Body& second = scene.bodies[random.below(scene.bodies.size())];
    const double to_first = first.shape.radius + radius;
    const double apart = length(second.position - first.position);
    Vector position = first.position + unit(random_vector(random, dimension)) * to_first;
    if (apart > 0) {
      const double along = (square(apart) + square(to_first) - square(second.shape.radius + radius)) / (2 * apart);
      if (along >= 0.95 * to_first) continue;
      const Vector axis = unit(second.position - first.position);
      const Vector aside = unit(cross(axis, cross(axis, random_vector(random, dimension))));
      position = first.position + axis * along + aside * std::sqrt(square(to_first) - square(along));
    }
    if (has_room(scene, position, radius)) scene.bodies.push_back({.shape = Shape::ball(radius), .position = position});
  }
  for (Body& body : scene.bodies) body.velocity = random_vector(random, dimension);
  return scene;
}

Scene random_crystal(Random& random, int dimension, std::size_t count) {
  const std::array<Vector, 3> steps{{{1, 0}, {0.5, std::sqrt(0.75)}, {0.5, std::sqrt(1 / 12.0), std::sqrt(2 / 3.0)}}};
  const auto side = static_cast<std::size_t>(std::ceil(std::pow(1.1 * static_cast<double>(count), 1.0 / dimension)));
  Scene scene{.dimension = dimension};
  while (scene.bodies.size() < count) {
    Vector position;
    for (int axis = 0; axis < dimension; ++axis) position += steps.at(axis) * static_cast<double>(random.below(side));
    if (!has_room(scene, position, 0.5)) continue;
    scene.bodies.push_back(
        {.shape = Shape::ball(0.5), .position = position, .velocity = random_vector(random, dimension)});
  }
  return scene;
}

Scene random_bricks(Random& random, int dimension, std::size_t count) {
  Scene scene{.dimension = dimension};
  Vector corner;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % 3 == 0) corner = {random.uniform(0, 0.8), corner.y + 1, dimension == 3 ? random.uniform(0, 0.4) : 0};
    const bool round = random.uniform() < 0.25;
    const Vector size{round ? 1 : random.uniform(0.6, 1.6), 1, dimension == 3 ? 1.0 : 0.0};
    const Vector spin = random_vector(random, 3);
    scene.bodies.push_back({.shape = round ? Shape::ball(0.5) : Shape::box(size),
                            .position = corner + size / 2.0,
                            .velocity = random_vector(random, dimension),
                            .spin = dimension == 3 ? spin : Vector{0, 0, spin.z}});
    corner.x += size.x;
  }
  return scene;
}

Scene random_cluster(std::uint64_t seed, const ClusterKind& kind) {
  Random random(seed);
  const std::size_t count = 3 + random.below(7);
  const std::array makers{random_pack, random_crystal, random_bricks};
  Scene scene = makers.at(seed / 2 % makers.size())(random, 2 + static_cast<int>(seed % 2), count);
  scene.restitution = std::max(kind.restitution, 0.0);
  for (Body& body : scene.bodies) {
    body.mass = std::pow(kind.mass_ratio, random.uniform());
    if (kind.restitution < 0) body.surface.restitution = std::clamp(random.uniform(-0.2, 1.4), 0.0, 1.0);
  }
  if (kind.restitution < 0) scene.restitution = 1;
  scene.bodies[0].mass = 1;
  scene.bodies[1].mass = kind.mass_ratio;
  if (kind.friction != 0) add_friction(random, scene, kind.friction);
  if (kind.walls) add_walls(random, scene);
  if (kind.joints) add_joints(random, scene, count, kind.walls);
  return scene;
}

double motion_distance(const Scene& a, const Scene& b, const Scene& scale) {
  Scene difference = a;
  for (std::size_t i = 0; i < a.bodies.size(); ++i) {
    difference.bodies[i].velocity -= b.bodies[i].velocity;
    difference.bodies[i].spin -= b.bodies[i].spin;
  }
  const Model<double> model(scale);
  const double energy = model.totals(difference).energy;
  return energy == 0 ? 0 : std::sqrt(energy / model.totals(scale).energy);
}

} // namespace carom::test
