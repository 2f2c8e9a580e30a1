#include "support/random_worlds.hpp"

#include "collision/manifold/piece_touch.hpp"
#include "scene/keywords.hpp"
#include "scene/mesh_pieces.hpp"
#include "scene/model.hpp"

#include <fmt/format.h>

namespace carom::test {

using namespace detail;

namespace {

/// Each fits a circle of radius 0.7 about its centre of mass.
Shape random_shape(Random& random) {
  const double scale = random.uniform(0.4, 1);
  switch (random.below(8)) {
  case 0: return Shape::ball(0.6 * scale);
  case 1: return Shape::segment({-0.45 * scale, 0}, {0.45 * scale, 0}, random.uniform(0.03, 0.2));
  case 2: return Shape::box({1.3 * scale, random.uniform(0.02, 0.2)});
  case 3: {
    std::vector<Vector> vertices; // a star, which may be concave
    const std::size_t count = 3 + random.below(5);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [sine, cosine] = sine_cosine(2 * pi * static_cast<double>(i) / static_cast<double>(count));
      vertices.push_back(Vector{cosine, sine} * random.uniform(0.2, 0.52));
    }
    return Shape::polygon(vertices);
  }
  case 4:
    return Shape::compound(
        {{Shape::box({0.8, 0.2}), {0, -0.2}}, {Shape::box({0.2, 0.4}), {-0.3, 0.1}}, {Shape::ball(0.15), {0.3, 0.05}}});
  case 5: return Shape::ball(0.5);
  default: return Shape::box({random.uniform(0.3, 0.95), random.uniform(0.3, 0.95)});
  }
}

void scatter(Random& random, Scene& scene, std::size_t count, int columns) {
  for (int i = 0; scene.bodies.size() < count; ++i) {
    if (random.uniform() < 0.2) continue;
    const int row = i / columns;
    scene.bodies.push_back({.shape = random_shape(random),
                            .position = {0.75 + 1.5 * (i % columns), 0.75 + 1.5 * row},
                            .velocity = random_vector(random, 2) * 2.0,
                            .angle = random.uniform(-3, 3),
                            .spin = {0, 0, 3 * random.normal()}});
    if (row > 0 || random.uniform() > 0.2 || scene.bodies.size() == 1) continue;
    Body& body = scene.bodies.back();
    body.fixed = true;
    body.velocity = body.spin = {};
  }
}

/// Unit boxes and balls in exact touch, so that corners coincide and contacts are redundant.
void stack(Random& random, Scene& scene, std::size_t count, int columns) {
  std::vector<double> heights(columns, 0);
  while (scene.bodies.size() < count) {
    const std::size_t column = random.below(columns);
    const double lift = random.uniform() < 0.15 ? 0.5 : 0;
    Body body{.shape = random.uniform() < 0.7 ? Shape::box({1, 1}) : Shape::ball(0.5),
              .position = {0.5 + static_cast<double>(column), heights[column] + lift + 0.5}};
    if (random.uniform() < 0.3) body.velocity = {std::round(2 * random.normal()), std::round(random.normal())};
    heights[column] += lift + 1;
    scene.bodies.push_back(body);
  }
}

/// Each fits a ball of radius 0.7 about its centre of mass.
Shape random_solid(Random& random) {
  const double scale = random.uniform(0.4, 1);
  switch (random.below(10)) {
  case 0: return Shape::ball(0.6 * scale);
  case 1:
  case 2: return Shape::segment({-0.45 * scale, 0, 0}, {0.45 * scale, 0, 0}, random.uniform(0.03, 0.2));
  case 3: return Shape::segment({0, 0, -0.65 * scale}, {0, 0, 0.65 * scale});
  case 4: return Shape::box({1.1 * scale, random.uniform(0.02, 0.2), random.uniform(0.05, 0.7)});
  case 5:
  case 6: {
    std::vector<Vector> vertices(5 + random.below(12));
    for (Vector& vertex : vertices) vertex = unit(random_vector(random, 3)) * random.uniform(0.3, 0.5);
    return Shape::hull(vertices);
  }
  case 7:
    return Shape::compound({{Shape::box({0.8, 0.2, 0.4}), {0, -0.2, 0}},
                            {Shape::box({0.2, 0.4, 0.4}), {-0.3, 0.1, 0}},
                            {Shape::segment({0, 0, -0.15}, {0, 0, 0.15}, 0.1), {0.3, 0, 0}}});
  default: return Shape::box({random.uniform(0.3, 0.8), random.uniform(0.3, 0.8), random.uniform(0.3, 0.8)});
  }
}

void scatter_solids(Random& random, Scene& scene, std::size_t count, int columns, int rows) {
  for (int i = 0; scene.bodies.size() < count; ++i) {
    if (random.uniform() < 0.2) continue;
    const int row = i / columns % rows;
    const int layer = i / (columns * rows);
    scene.bodies.push_back({.shape = random_solid(random),
                            .position = {0.75 + 1.5 * (i % columns), 0.75 + 1.5 * layer, 0.75 + 1.5 * row},
                            .velocity = random_vector(random, 3) * 2.0,
                            .orientation = {random.normal(), random.normal(), random.normal(), random.normal()},
                            .spin = random_vector(random, 3) * 3.0});
    if (layer > 0 || random.uniform() > 0.2 || scene.bodies.size() == 1) continue;
    Body& body = scene.bodies.back();
    body.fixed = true;
    body.velocity = body.spin = {};
  }
}

/// Unit cubes, with some balls and logs, in exact touch: edges are flush and corners coincide.
void stack_solids(Random& random, Scene& scene, std::size_t count, int columns, int rows) {
  std::vector<double> heights(static_cast<std::size_t>(columns) * rows, 0);
  while (scene.bodies.size() < count) {
    const std::size_t place = random.below(heights.size());
    const std::size_t row = place / columns;
    const double lift = random.uniform() < 0.15 ? 0.5 : 0;
    const double kind = random.uniform();
    const double height = kind < 0.9 ? 1 : 0.5;
    Body body{.shape = Shape::box({1, 1, 1}),
              .position = {0.5 + static_cast<double>(place % columns), heights[place] + lift + height / 2,
                           0.5 + static_cast<double>(row)}};
    if (kind >= 0.75) body.shape = kind < 0.9 ? Shape::ball(0.5) : Shape::segment({-0.25, 0, 0}, {0.25, 0, 0}, 0.25);
    if (random.uniform() < 0.3)
      body.velocity = {std::round(2 * random.normal()), std::round(random.normal()), std::round(random.normal())};
    if (random.uniform() < 0.1) body.spin.y = std::round(2 * random.normal());
    heights[place] += lift + height;
    scene.bodies.push_back(body);
  }
}

void link(Random& random, Scene& scene) {
  const std::size_t count = scene.bodies.size();
  const std::size_t a = random.below(count);
  const std::size_t b = random.uniform() < 0.6 ? (a + 1) % count : ground;
  if (scene.bodies[a].fixed) return;
  const int dimension = scene.dimension;
  const Vector on_a = scene.bodies[a].position + random_vector(random, dimension) / 5.0;
  const Vector on_b = b == ground ? on_a + Vector{random.normal(), 1.5}
                                  : scene.bodies[b].position + random_vector(random, dimension) / 5.0;
  std::vector kinds{JointKind::pin, JointKind::weld, JointKind::slider, JointKind::rod, JointKind::rope};
  if (dimension == 3) kinds.push_back(JointKind::hinge);
  const std::size_t kind = random.below(kinds.size() + 1);
  if (kind == kinds.size()) {
    scene.springs.push_back(
        {a, b, {on_a, on_b}, random.uniform(5, 100), random.uniform(0, 2), std::max(0.0, random.normal())});
    return;
  }
  scene.joints.push_back({kinds.at(kind), a, b, {on_a, on_b}, random_vector(random, dimension)});
  if (kinds.at(kind) == JointKind::rope)
    scene.joints.back().length = length(on_b - on_a) + std::max(0.0, random.normal());
}

/// How far the joint's points, or a rod's length, have drifted, and how far its bodies have turned where they must not.
std::pair<double, double> drift_of(const Joint& joint, const Scene& start, const Scene& now) {
  const auto pose = [](const Scene& scene, std::size_t body) {
    return body == ground ? Pose<double>{} : pose_of(scene.bodies[body]);
  };
  const auto turned = [&](std::size_t body, const Vector& v) {
    return pose(now, body).turned(pose(start, body).turned_back(v));
  };
  const auto carried = [&](std::size_t body, const Vector& point) {
    return pose(now, body).origin + turned(body, point - pose(start, body).origin);
  };
  const auto splay = [&](const Vector& v) { return length(turned(joint.a, v) - turned(joint.b, v)); };
  const double twist = std::max(splay({1, 0, 0}), splay({0, 1, 0}));
  const Vector offset =
      carried(joint.b, joint.points[has_two_points(joint.kind) ? 1 : 0]) - carried(joint.a, joint.points[0]);
  const double first_length = length(joint.points[1] - joint.points[0]);
  switch (joint.kind) {
  case JointKind::rod: return {std::abs(length(offset) - first_length), 0};
  case JointKind::rope: return {length(offset) - joint.length.value_or(first_length), 0};
  case JointKind::slider: return {length(cross(offset, turned(joint.a, unit(joint.axis)))), twist};
  case JointKind::hinge: return {length(offset), splay(unit(joint.axis))};
  case JointKind::weld: return {length(offset), twist};
  default: return {length(offset), 0};
  }
}

/// The worst of any joint, in sizes or radians.
double joint_drift(const Scene& start, const Scene& now, double size) {
  double worst = 0;
  for (const Joint& joint : start.joints) {
    const auto [drift, turn] = drift_of(joint, start, now);
    worst = std::max({worst, drift / size, turn});
  }
  return worst;
}

/// How far the worst joint is past a stop, likewise.
double overrun(const Scene& start, const Result& now, double size) {
  double worst = 0;
  for (std::size_t i = 0; i < start.joints.size(); ++i) {
    const auto& limits = start.joints[i].limits;
    if (!limits) continue;
    const double position = now.run.value_or(RunReport{}).joints.at(i).position.value_or(infinity);
    const double past = std::max((*limits)[0] - position, position - (*limits)[1]);
    worst = std::max(worst, start.joints[i].kind == JointKind::slider ? past / size : past);
  }
  return worst;
}

bool is_driven(const Scene& scene) {
  return std::ranges::any_of(scene.bodies,
                             [](const Body& body) { return body.yields || !is_zero(body.surface_velocity); }) ||
         std::ranges::any_of(scene.joints, [](const Joint& joint) { return joint.motor && joint.motor->speed != 0; });
}

Scene random_yard(std::uint64_t seed, int dimension) {
  Random random(seed);
  Scene scene{.dimension = dimension};
  scene.options.law = laws()[seed % 3 == 0 ? seed / 3 % laws().size() : 0].law;
  scene.restitution = std::array{0.0, 1.0, 0.5, random.uniform(), random.uniform()}.at(seed % 5);
  if (seed % 7 != 0) scene.gravity = {seed % 7 == 1 ? random.normal() : 0, -10};
  const int columns = 2 + static_cast<int>(random.below(dimension == 2 ? 3 : 2));
  const int rows = dimension == 2 ? 0 : 1 + static_cast<int>(random.below(2));
  const std::size_t count = 2 + random.below(9);
  const bool stacked = seed % 4 == 3;
  if (dimension == 2) {
    (stacked ? stack : scatter)(random, scene, count, columns);
  } else {
    (stacked ? stack_solids : scatter_solids)(random, scene, count, columns, rows);
  }
  double top = 0;
  const double mass_ratio = seed % 11 == 0 ? 1e4 : 10;
  for (Body& body : scene.bodies) {
    top = std::max(top, body.position.y + 2);
    if (!stacked || seed % 8 == 3) body.mass = std::pow(mass_ratio, random.uniform());
    if (seed % 13 == 0) body.surface.restitution = random.uniform();
  }
  const bool periodic = seed % 9 == 4;
  const double pitch = stacked && seed % 16 < 8 ? 1 : 1.5;
  scene.domain = Domain{{}, {pitch * columns, top, pitch * rows}, {periodic, false}};
  for (std::size_t links = random.below(2) * random.below(5); links > 0; --links) link(random, scene);
  return scene;
}

} // namespace

Scene random_world(std::uint64_t seed) { return random_yard(seed, 2); }

Scene random_world_3d(std::uint64_t seed) { return random_yard(seed, 3); }

double deepest_overlap(const Scene& scene) {
  const Model<double> model(scene);
  std::vector<Piece<double>> pieces;
  for (Index i = 0; i < model.body_count(); ++i) model.add_pieces_of(i, pieces);
  cut_meshes_into_facets(model, false, pieces);
  const auto can_meet = [&](Index a, Index b) {
    if (!model.collide(a, b) || model.body(a).sensor || model.body(b).sensor) return false;
    const auto joins = [&](const Joint& joint) {
      return !has_two_points(joint.kind) && std::minmax<std::size_t>(a, b) == std::minmax(joint.a, joint.b);
    };
    return a != b && !(is_fixed(model.body(a)) && is_fixed(model.body(b))) &&
           std::none_of(scene.joints.begin(), scene.joints.end(), joins);
  };
  double deepest = 0;
  std::vector<Touch<double>> touches;
  for (const Piece<double>& a : pieces) {
    for (const Piece<double>& b : pieces) {
      if (a.core == Core::plane || !can_meet(a.body, b.body)) continue;
      const bool plane = b.core == Core::plane;
      for_each_image(plane ? a.bounds() : b.bounds(), a.bounds(), model.period(), [&](const Vector& counts) {
        touches.clear();
        touch_pieces(a, b.shifted(image_shift(counts, model.period())), {0, 0}, touches);
        for (const Touch<double>& touch : touches)
          deepest = std::max(deepest, -touch.gap / std::min(model.size(a.body), model.size(b.body)));
      });
    }
  }
  return deepest;
}

std::string broken_guarantee(const Scene& scene, double until, int looks) {
  World world(scene);
  return broken_guarantee(world, until, looks, [&](double time) {
    world.advance_to(time);
    return true;
  });
}

std::string broken_guarantee(World& world, double until, int looks, const std::function<bool(double)>& advance_to) {
  const Scene& scene = world.scene();
  const Model<double> model(scene);
  double mass = 0;
  double size = 0;
  for (const Body& body : scene.bodies) mass += is_fixed(body) ? 0 : body.mass;
  for (Index i = 0; i < scene.bodies.size(); ++i) size = std::max(size, is_fixed(scene.bodies[i]) ? 0 : model.size(i));
  double allowed = 1e-6;
  double lift = 0;
  for (Index i = 0; i < scene.bodies.size(); ++i) {
    if (is_fixed(scene.bodies[i])) continue;
    // Far from the origin, the round-off of a coordinate takes over.
    const double blur = 1e-12 * largest_component(scene.bodies[i].position);
    allowed = std::max(allowed, blur / model.size(i));
    if (blur > 1e-9 * size) lift += scene.bodies[i].mass * length(scene.gravity) * blur;
  }
  bool goes_on = true;
  for (int look = 1; look <= looks && goes_on; ++look) {
    goes_on = advance_to(until * look / looks);
    const Result result = world.result();
    if (result.scene.bodies.size() != scene.bodies.size()) return "a body is lost";
    if (!std::isfinite(result.after.energy)) return fmt::format("the state is not finite at time {}", world.time());
    const double gain = (result.after.energy - result.before.energy - lift) /
                        (std::abs(result.before.energy) + mass * length(scene.gravity) * size);
    if (gain > 1e-9 && !is_driven(scene)) return fmt::format("energy gained by time {}: {}", world.time(), gain);
    const double overlap = scene.soft ? 0 : deepest_overlap(result.scene);
    if (!(overlap <= allowed)) return fmt::format("overlap at time {}: {}", world.time(), overlap);
    const double drift = std::max(joint_drift(scene, result.scene, size), overrun(scene, result, size));
    if (!(drift <= allowed))
      return fmt::format("a joint drifted, twisted or passed a stop by time {}: {}", world.time(), drift);
  }
  return "";
}

} // namespace carom::test
