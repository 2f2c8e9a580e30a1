// The ball engine against independent methods, and against itself.
#include "collision/broad_phase/periods.hpp"
#include "dynamics/balls/ball_engine.hpp"
#include "scene/model.hpp"
#include "support/checkpoints.hpp"
#include "support/random_scenes.hpp"
#include "world/world_parts.hpp"

namespace carom::test {
namespace {

using namespace detail;

/// Tries every pair, every image and every wall before each collision.
class AllPairs {
public:
  explicit AllPairs(Scene start) : scene(std::move(start)) {
    if (scene.domain) domain_ = *scene.domain;
    for (int axis = 0; axis < scene.dimension; ++axis) {
      if (domain_.periodic.at(axis)) period_[axis] = domain_.max[axis] - domain_.min[axis];
    }
  }

  Scene scene;
  std::uint64_t collisions = 0;

  void advance(double duration) {
    while (duration > 0) {
      next_ = {.wait = std::min(duration, 0.02)}; // short, so that only adjacent images can be reached
      for (std::size_t a = 0; a < scene.bodies.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) try_pair(scene.bodies[a], scene.bodies[b]);
        if (scene.domain) try_walls(scene.bodies[a]);
      }
      for (Body& body : scene.bodies) body.position += body.velocity * next_.wait;
      duration -= next_.wait;
      if (next_.a != nullptr) bounce();
    }
  }

private:
  struct Hit {
    double wait = 0;
    Body* a = nullptr;
    Body* b = nullptr;
    Vector normal{};
  };

  void try_pair(Body& a, Body& b) {
    const Vector velocity = b.velocity - a.velocity;
    const double radii = a.shape.radius + b.shape.radius;
    const Bounds reach = Bounds::around(a.position, radii + length(velocity) * next_.wait);
    for_each_image(Bounds::around(b.position, 0), reach, period_, [&](const Vector& counts) {
      const Vector offset = b.position + image_shift(counts, period_) - a.position;
      const double discriminant =
          square(dot(offset, velocity)) - dot(velocity, velocity) * (dot(offset, offset) - square(radii));
      if (dot(offset, velocity) >= 0 || discriminant <= 0) return;
      const double wait = (-dot(offset, velocity) - std::sqrt(discriminant)) / dot(velocity, velocity);
      if (wait < next_.wait) next_ = {wait, &a, &b, unit(offset + velocity * wait)};
    });
  }

  void try_walls(Body& body) {
    for (int axis = 0; axis < scene.dimension; ++axis) {
      const double speed = body.velocity[axis];
      if (period_[axis] > 0 || speed == 0) continue;
      const double stop = speed > 0 ? domain_.max[axis] - body.shape.radius : domain_.min[axis] + body.shape.radius;
      const double wait = (stop - body.position[axis]) / speed;
      if (wait < next_.wait) next_ = {wait, &body, nullptr, axis_vector<double>(axis)};
    }
  }

  void bounce() {
    Body wall{.mass = infinity};
    Body& a = *next_.a;
    Body& b = next_.b == nullptr ? wall : *next_.b;
    const Vector impulse = next_.normal * ((1 + scene.restitution) * dot(a.velocity - b.velocity, next_.normal) /
                                           (1 / a.mass + 1 / b.mass));
    a.velocity -= impulse / a.mass;
    b.velocity += impulse / b.mass;
    ++collisions;
  }

  Domain domain_;
  Vector period_;
  Hit next_;
};

/// Open, walled, periodic or mixed; from roomy to barely wider than a ball; sizes up to 10 : 1.
Scene random_gas(std::uint64_t seed) {
  Random random(seed);
  Scene scene{.dimension = 2 + static_cast<int>(seed % 2), .restitution = seed % 3 == 0 ? 0.8 : 1};
  Domain domain;
  for (int axis = 0; axis < scene.dimension; ++axis) {
    domain.min[axis] = random.uniform(-5, 5);
    domain.max[axis] = domain.min[axis] +
                       (random.uniform() < 0.2 ? random.uniform(2.1, 3) : random.uniform(5, 24.0 / scene.dimension));
    domain.periodic.at(axis) = random.uniform() < 0.6;
  }
  const Periods periods =
      Periods::of(Model<double>({.dimension = scene.dimension, .domain = domain, .bodies = {ball({})}}).period());
  for (int attempt = 0; attempt < 70; ++attempt) {
    Body body =
        ball({}, random_vector(random, scene.dimension), random.uniform(0.5, 4), std::pow(10, random.uniform(-1, 0)));
    for (int axis = 0; axis < scene.dimension; ++axis) {
      body.position[axis] = random.uniform(domain.min[axis] + body.shape.radius, domain.max[axis] - body.shape.radius);
    }
    const bool room = std::all_of(scene.bodies.begin(), scene.bodies.end(), [&](const Body& other) {
      return length(periods.shortest(other.position - body.position)) > other.shape.radius + body.shape.radius;
    });
    if (room) scene.bodies.push_back(body);
  }
  if (seed % 5 != 0) scene.domain = domain;
  return scene;
}

/// Chaos would part the two, so the reference starts afresh from the engine's state at each stretch.
void expect_as_all_pairs(World& world, int stretches) {
  for (int stretch = 0; stretch < stretches; ++stretch) {
    const std::uint64_t before = world.collisions();
    const double start = world.time();
    AllPairs reference(world.result().scene);
    world.advance_to(start + 0.15);
    reference.advance(world.time() - start);
    ASSERT_EQ(world.collisions() - before, reference.collisions);
    ASSERT_LE(motion_distance(world.result().scene, reference.scene, world.scene()), 1e-7);
  }
}

TEST(BallEngine, AgreesWithAllPairs) {
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < std::max<std::uint64_t>(20, seeds(20)) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    World world(random_gas(seed));
    expect_as_all_pairs(world, 30);
    compared += world.collisions();
  }
  EXPECT_GT(compared, 2000U);
}

bool is_in_cells(const World& world) {
  return dynamic_cast<const BallEngine&>(*WorldParts::of(world).engine).is_in_cells();
}

TEST(BallEngine, AgreesWithAllPairsInCells) {
  for (std::uint64_t seed = 0; seed < seeds(4) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Gas gas{.count = 90,
                  .packing = seed % 2 == 0 ? 0.2 : 0.03,
                  .periodic = seed / 2 % 2 == 0,
                  .seed = seed,
                  .mixture = {{}, {.radius = 0.4, .mass = 3}}};
    World world({.dimension = 2 + static_cast<int>(seed % 2), .gas = gas});
    expect_as_all_pairs(world, 25);
    EXPECT_TRUE(is_in_cells(world));
    EXPECT_GT(world.collisions(), 30U);
  }
}

TEST(BallEngine, LeavesCellsForShellsWhenBallsBunchUp) {
  // An even gas that implodes.
  Scene scene = World({.gas = Gas{144, 0.002}}).result().scene;
  const Vector centre = scene.domain.value_or(Domain{}).max / 2.0;
  for (Body& body : scene.bodies) body.velocity += (centre - body.position) / 2.0;
  World world(scene);
  World unbroken = world;
  ASSERT_TRUE(is_in_cells(world));
  expect_as_all_pairs(world, 16);
  EXPECT_FALSE(is_in_cells(world));
  unbroken.advance_to(world.time());
  EXPECT_EQ(account_of(world), account_of(unbroken));
}

TEST(BallEngine, IsTheLimitThatCascadeStandsFor) {
  for (std::uint64_t seed = 0; seed < seeds(120); ++seed) {
    const std::array restitutions{1.0, 0.9, 0.75};
    if (seed / 2 % 3 == 2) continue; // bricks
    Scene scene = random_cluster(seed, {.walls = seed % 5 < 2, .restitution = restitutions.at(seed / 6 % 3)});
    const Result at_once = resolve(scene);
    if (has_note(at_once.notes, "collapse") || has_note(at_once.notes, "locked")) continue;
    constexpr double hair = 1e-9;
    scene.touch = 0;
    for (Body& body : scene.bodies) {
      if (body.shape.kind == ShapeKind::ball) body.shape.radius -= hair;
      if (body.shape.kind == ShapeKind::plane) body.position -= body.shape.normal * hair;
    }
    EXPECT_LE(motion_distance(run(scene, 1e4 * hair).scene, at_once.scene, scene), 1e-3) << seed;
  }
}

/// Balls in a box of obstacles, some in exact rows, at any restitution.
Scene random_maze(std::uint64_t seed) {
  Random random(seed);
  Scene scene = example_scene("obstacles", laws()[seed % laws().size()].law);
  scene.restitution = std::array{1.0, 0.9, 0.4, 0.0}.at(seed / laws().size() % 4);
  scene.domain = Domain{{0, 0}, {12, 7}, {seed % 5 == 0, false}};
  for (int i = 0; i < 24; ++i) {
    const int row = i / 12;
    const Vector velocity =
        i % 3 == 0 ? Vector{} : Vector{std::round(2 * random.normal()), std::round(2 * random.normal())};
    scene.bodies.push_back(ball({0.25 + 0.5 * (i % 12), 0.75 + 0.5 * row}, velocity, 1, 0.25));
  }
  return scene;
}

TEST(BallEngine, NeverLetsBodiesOverlapOrGainEnergy) {
  for (std::uint64_t seed = 0; seed < seeds(24); ++seed) {
    World world(random_maze(seed));
    for (int stretch = 1; stretch <= 10; ++stretch) {
      world.advance_to(3.0 * stretch);
      Result result = world.result();
      ASSERT_LE(result.after.energy, result.before.energy * (1 + 1e-11)) << seed;
      for (Body& body : result.scene.bodies) body.velocity = {};
      ASSERT_FALSE(has_note(resolve(result.scene).notes, "overlap")) << seed;
    }
  }
}

} // namespace
} // namespace carom::test
