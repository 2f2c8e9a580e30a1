#include "numeric/random.hpp"
#include "scene/contact_search.hpp"
#include "support/engines.hpp"
#include "support/expect.hpp"
#include "support/grain_scenes.hpp"
#include "support/random_machines.hpp"

#include <numbers>

namespace carom::test {
namespace {

Hit sure_hit(const std::optional<Hit>& hit) { return hit.value_or(Hit{.distance = -1}); }

/// Of the point from all that a ray could hit, by the geometry that `resolve` uses.
double clearance(const std::vector<detail::Piece<double>>& pieces, const Vector& period, const Vector& point) {
  double least = forever;
  for (const detail::Piece<double>& piece : pieces) {
    const Vector offset = point - piece.centre;
    const bool repeats = piece.core != detail::Core::plane;
    const auto fold = [&](int axis) {
      return repeats && period[axis] > 0 ? std::remainder(offset[axis], period[axis]) : offset[axis];
    };
    least = std::min(least, detail::distance_to(piece, piece.centre + Vector{fold(0), fold(1), fold(2)}));
  }
  return least;
}

TEST(Ray, MeetsEachShapeWhereGeometrySays) {
  Body diamond = box({2, 2}, {10, 0});
  diamond.angle = std::numbers::pi / 4;
  const Body wire{.shape = Shape::segment({0, -1}, {0, 1}), .position = {20, 0}};
  const World world({.bodies = {ball({}, {}, 1, 1), diamond, wire, plane({-1, 0}, {30, 0})}});
  const Hit round = sure_hit(cast_ray(world, {-5, 0.6}, {2, 0}));
  EXPECT_NEAR(round.distance, 4.2, 1e-14);
  EXPECT_TRUE(near(round.normal, {-0.8, 0.6}, 1e-8));
  const Hit slanted = sure_hit(cast_ray(world, {0, 0.5}, {1, 0}));
  EXPECT_TRUE(near(slanted.point, {10.5 - std::numbers::sqrt2, 0.5}));
  EXPECT_TRUE(near(slanted.normal, Vector{-1, 1} / std::numbers::sqrt2));
  const Hit thin = sure_hit(cast_ray(world, {15, 0}, {1, 0.1}));
  EXPECT_TRUE(near(thin.point, {20, 0.5}));
  EXPECT_TRUE(near(thin.normal, {-1, 0}));
  EXPECT_EQ(sure_hit(cast_ray(world, {-5, 0}, {1, 0}, {.ignored = {0, 1, 2}})).body, 3);
  EXPECT_FALSE(cast_ray(world, {-5, 0}, {1, 0}, {.max_distance = 3.9}));
  EXPECT_FALSE(cast_ray(world, {-5, 0}, {-1, 0}));
  EXPECT_TRUE(refuses([&] { cast_ray(world, {}, {}); }, {"direction"}));
}

TEST(Casts, EndOnASurfaceWithNothingOnTheWay) {
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    const Scene scene = std::array{random_grains, random_world, random_world_3d}.at(seed % 3)(seed / 3);
    World world = seed % 2 == 0 ? World(scene) : kept_in_rigid_engine(scene);
    world.advance_to(0.3);
    const detail::Model<double> now(world.result().scene);
    const std::vector<detail::Piece<double>> pieces = detail::ContactSearch<double>(now).pieces();
    detail::Random random(seed);
    for (int trial = 0; trial < 20; ++trial) {
      const Vector origin =
          world.state(random.below(world.body_count())).position + random_vector(random, scene.dimension) * 2.0;
      const Vector direction = detail::unit(random_vector(random, scene.dimension));
      const double radius = trial % 2 == 0 ? 0 : 0.1;
      const double room = clearance(pieces, now.period(), origin);
      if (!detail::has_pockets(scene)) {
        EXPECT_EQ(radius == 0 ? bodies_at(world, origin).empty()
                              : bodies_in(world, {Shape::ball(radius), origin}).empty(),
                  room > radius);
      }
      if (room <= radius) continue;
      const std::optional<Hit> hit = radius == 0 ? cast_ray(world, origin, direction, {30})
                                                 : cast_shape(world, {Shape::ball(radius), origin}, direction, {30});
      const double travel = hit ? hit->distance : 30;
      for (int k = 0; k < 100; ++k)
        ASSERT_GT(clearance(pieces, now.period(), origin + direction * (travel * k / 100)), radius - 1e-9) << seed;
      if (!hit) continue;
      EXPECT_NEAR(clearance(pieces, now.period(), origin + direction * travel), radius, 1e-9) << seed;
      EXPECT_TRUE(near(hit->point + hit->normal * radius, origin + direction * travel, 1e-6)) << seed;
      EXPECT_LT(dot(hit->normal, direction), 0);
    }
  }
}

TEST(Casts, GiveTheSameHoweverManyCameBefore) {
  for (std::uint64_t seed = 0; seed < seeds(12); ++seed) {
    World world(random_machine(seed));
    detail::Random random(seed);
    const int dimension = world.scene().dimension;
    for (int ray = 0; ray < 120; ++ray) {
      if (ray == 40) world.advance_to(0.1);
      if (ray == 80) world.remove_body(0);
      const Vector origin = world.state(0).position + random_vector(random, dimension);
      const Vector direction = random_vector(random, dimension);
      const Hit first = cast_ray(World(world), origin, direction).value_or(Hit{});
      const Hit later = cast_ray(world, origin, direction).value_or(Hit{});
      ASSERT_EQ(std::pair(later.body, later.distance), std::pair(first.body, first.distance)) << seed;
    }
  }
}

TEST(ShapeCast, SlidesAlongWhatItTouchesAndStopsFaceToFace) {
  for (const int dimension : {2, 3}) {
    const double depth = dimension - 2;
    const World world(
        {.dimension = dimension, .bodies = {fixed(box({40, 2, 4 * depth}, {0, -1})), box({2, 4, 2 * depth}, {6, 2})}});
    const Part crate{Shape::box({1, 1, depth}), {0, 0.5}};
    const Hit hit = sure_hit(cast_shape(world, crate, {1, 0}));
    EXPECT_EQ(hit.body, 1);
    EXPECT_NEAR(hit.distance, 4.5, 1e-12);
    EXPECT_TRUE(near(hit.point, {5, 0.5}, 1e-9));
    EXPECT_TRUE(near(hit.normal, {-1, 0}));
    EXPECT_EQ(sure_hit(cast_shape(world, crate, {1, -1})).distance, 0);
    EXPECT_FALSE(cast_shape(world, crate, {-1, 1}));
    EXPECT_EQ(bodies_in(world, crate), std::vector<std::size_t>{0});
  }
}

TEST(ShapeCast, FeelsNoSeamBetweenTiles) {
  const World world({.bodies = {fixed(box({2, 1}, {0, -0.5})), fixed(box({2, 1}, {2, -0.5}))}});
  for (const Shape& shape : {Shape::box({0.5, 0.5}), Shape::ball(0.25)})
    EXPECT_FALSE(cast_shape(world, {shape, {0, 0.25}}, {1, 0}));
}

TEST(ShapeCast, FindsWhereTwoWiresCross) {
  const World world({.dimension = 3, .bodies = {{.shape = Shape::segment({-2, 0}, {2, 0})}}});
  const Hit hit = sure_hit(cast_shape(world, {Shape::segment({0, -1}, {0, 3}), {1.5, 0, 2}}, {0, 0, -1}));
  EXPECT_TRUE(near(hit.point, {1.5, 0, 0}, 1e-9));
}

TEST(Ray, SeesAWideFloorFromJustAbove) {
  const World world({.bodies = {fixed(box({1e6, 1}, {0, -0.5}))}});
  EXPECT_NEAR(sure_hit(cast_ray(world, {3, 1e-5}, {0, -1})).distance, 1e-5, 1e-12);
}

TEST(Proximity, GivesTheDepthOfAlignedSolids) {
  const Body rod{.shape = Shape::segment({-1, 0}, {1, 0}, 0.25), .position = {9, 9, 9}};
  Scene scene{.dimension = 3, .bodies = {fixed(box({2, 1, 1}, {})), fixed(box({1, 1, 1}, {})), fixed(rod), fixed(rod)}};
  const World world(std::move(scene));
  EXPECT_NEAR(proximity(world, 0, 1).distance, -1, 1e-12);
  EXPECT_EQ(sure_hit(cast_shape(world, {Shape::box({1, 1, 1})}, {0, -1})).distance, 0);
  const Proximity rods = proximity(world, 2, 3);
  EXPECT_NEAR(rods.distance, -0.5, 1e-12);
  EXPECT_NEAR(rods.normal.x, 0, 1e-12);
  EXPECT_TRUE(near(rods.on_a, rod.position, 1.1));
}

TEST(Proximity, IsTheTrueDistance) {
  const World flat({.bodies = {box({2, 2}, {}), box({2, 2}, {5, 6}), plane({0, 1}, {0, -3})}});
  const Proximity corners = proximity(flat, 0, 1);
  EXPECT_NEAR(corners.distance, 5, 1e-12);
  EXPECT_TRUE(near(corners.on_a, {1, 1}, 1e-9));
  EXPECT_TRUE(near(corners.on_b, {4, 5}, 1e-9));
  EXPECT_TRUE(near(proximity(flat, 2, 0).on_a, {0, -3}, 1e-9));

  const Body rod{.shape = Shape::segment({0, -1, 1}, {0, 1, -1}, 0.25), .position = {0, 3, 3}};
  const World solid({.dimension = 3, .bodies = {box({2, 2, 2}, {}), rod, box({2, 2, 2}, {3, -4, -4})}});
  EXPECT_NEAR(proximity(solid, 0, 1).distance, 2 * std::numbers::sqrt2 - 0.25, 1e-12);
  EXPECT_TRUE(near(proximity(solid, 0, 1).on_a, {0, 1, 1}, 1e-9));
  EXPECT_NEAR(proximity(solid, 0, 2).distance, 3, 1e-12);

  const World ring(
      {.domain = Domain{.max = {10, 10}, .periodic = {true, true}}, .bodies = {ball({1, 5}), ball({9, 5})}});
  EXPECT_TRUE(near(proximity(ring, 0, 1).on_b, {-0.5, 5}));
  EXPECT_NEAR(sure_hit(cast_ray(ring, {1, 5}, {-1, 0})).distance, 1.5, 1e-12);
  EXPECT_TRUE(refuses([&] { proximity(ring, 0, 2); }, {"no surface"}));
}

} // namespace
} // namespace carom::test
