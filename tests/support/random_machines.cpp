#include "support/random_machines.hpp"

#include "support/rough_worlds.hpp"

namespace carom::test {

using namespace detail;

namespace {

/// Each fits where the body that it replaces was.
void turn_some_into_cylinders(Random& random, Scene& scene, bool stacked) {
  for (Body& body : scene.bodies) {
    if (random.below(2) == 0 || (stacked && body.shape.kind == ShapeKind::segment)) continue;
    body.shape =
        stacked ? Shape::cylinder(0.5, 1) : Shape::cylinder(random.uniform(0.1, 0.5), random.uniform(0.05, 0.9));
    if (stacked && random.below(2) == 0) body.orientation = {1, 1, 0, 0};
  }
}

/// The domain's floor makes way for a belt or a mesh.
void lay_floor(Random& random, Scene& scene, bool stacked) {
  if (!scene.domain) return;
  Domain& domain = *scene.domain;
  const Vector middle{domain.max.x / 2, 0, domain.max.z / 2};
  domain.min.y = -1;
  if (scene.dimension == 2 || random.below(4) == 0) {
    scene.bodies.push_back({.shape = Shape::box({domain.max.x, 1, domain.max.z}),
                            .position = middle - Vector{0, 0.5},
                            .fixed = true,
                            .surface_velocity = {std::round(random.normal()), 0}});
    return;
  }
  const double depth = stacked ? 0 : random.uniform(0, 0.6);
  const TriangleMesh mesh = terrain(1 + random.below(8), std::max(domain.max.x, domain.max.z) + 0.5,
                                    [&](double, double) { return -depth * random.uniform(); });
  scene.bodies.push_back({.shape = Shape::mesh(mesh), .position = middle, .fixed = true});
}

void equip_joints(Random& random, Scene& scene) {
  for (Joint& joint : scene.joints) {
    const JointKind turning = scene.dimension == 2 ? JointKind::pin : JointKind::hinge;
    if (joint.kind != turning && joint.kind != JointKind::slider) continue;
    if (random.below(2) == 0) joint.motor = {std::round(random.normal()), random.uniform(0, 20)};
    if (random.below(2) == 0) joint.limits = {{std::min(0.0, random.normal()), random.uniform(0.1, 1)}};
  }
}

/// It comes down from above all the others, and does not stop by itself.
Body random_paddle(Random& random, const Scene& scene) {
  const Vector top = scene.domain.value_or(Domain{}).max;
  return {.shape = Shape::box({0.8, 0.2, scene.dimension == 3 ? 0.8 : 0}),
          .position = {random.uniform(0.5, top.x - 0.5), top.y - 0.5, top.z / 2},
          .velocity = {0, -random.uniform(1, 4)},
          .fixed = true,
          .yields = true};
}

} // namespace

TriangleMesh terrain(std::uint32_t cuts, double side, const std::function<double(double, double)>& height) {
  std::vector<Vector> vertices;
  std::vector<TriangleMesh::Triangle> triangles;
  for (std::uint32_t i = 0; i <= cuts; ++i) {
    for (std::uint32_t j = 0; j <= cuts; ++j) {
      const double x = side * i / cuts - side / 2;
      const double z = side * j / cuts - side / 2;
      vertices.push_back({x, height(x, z), z});
      if (i == cuts || j == cuts) continue;
      const std::uint32_t first = i * (cuts + 1) + j;
      triangles.push_back({first, first + 1, first + cuts + 2});
      triangles.push_back({first, first + cuts + 2, first + cuts + 1});
    }
  }
  return {vertices, triangles};
}

Scene random_machine(std::uint64_t seed) {
  Random random(seed ^ 0xa5a5U);
  Scene scene = random.below(3) == 0 ? random_world(seed) : random_world_3d(seed);
  const bool stacked = seed % 4 == 3;
  if (random.below(2) == 0) scene = roughened(scene, seed);
  if (scene.dimension == 3 && random.below(4) > 0) turn_some_into_cylinders(random, scene, stacked);
  equip_joints(random, scene);
  for (Body& body : scene.bodies) {
    if (random.below(4) == 0) body.surface.material = "ghost";
    if (body.fixed || random.below(4) > 0) continue;
    body.linear_drag = std::max(0.0, random.normal());
    body.angular_drag = std::max(0.0, random.normal());
  }
  if (random.below(2) == 0) scene.pairs.push_back({.between = {"ghost", "ghost"}, .collide = false});
  if (random.below(2) == 0) {
    const Body& other = scene.bodies[random.below(scene.bodies.size())];
    scene.bodies.push_back({.shape = other.shape,
                            .position = other.position + random_vector(random, scene.dimension) / 2.0,
                            .fixed = true,
                            .sensor = true});
  }
  if (random.below(8) == 0) scene.bodies.push_back(random_paddle(random, scene));
  if (random.below(2) == 0) lay_floor(random, scene, stacked);
  return scene;
}

} // namespace carom::test
