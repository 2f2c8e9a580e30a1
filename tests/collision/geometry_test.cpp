#include "collision/broad_phase/bounds.hpp"
#include "collision/shapes/mass_properties.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {
namespace {

using namespace detail;

Body shaped(Shape shape, Vector position = {}, Vector velocity = {}) {
  return {.shape = std::move(shape), .position = position, .velocity = velocity};
}

/// Whether the contacts are just those at these points, all with this normal.
testing::AssertionResult touches_at(const Scene& scene, const std::vector<Vector>& points, const Vector& normal) {
  const std::vector<ContactResult> contacts = resolve(scene).contacts;
  if (contacts.size() != points.size()) return testing::AssertionFailure() << contacts.size() << " contacts";
  for (const ContactResult& contact : contacts) {
    if (!near(contact.normal, normal, 1e-9)) return near(contact.normal, normal, 1e-9);
    if (std::none_of(points.begin(), points.end(),
                     [&](const Vector& point) { return near(contact.point, point, 1e-9); })) {
      return testing::AssertionFailure() << "a contact at " << testing::PrintToString(contact.point);
    }
  }
  return testing::AssertionSuccess();
}

TEST(MassProperties, MatchTheTextbook) {
  const auto moment = [](const Shape& shape, int dimension) {
    return mass_properties(shape, dimension).inertia(1).rows[2].z;
  };
  EXPECT_DOUBLE_EQ(moment(Shape::ball(2), 2), 2);
  EXPECT_DOUBLE_EQ(moment(Shape::ball(2), 3), 1.6);
  EXPECT_DOUBLE_EQ(moment(Shape::box({3, 4, 7}), 3), 25 / 12.0);
  EXPECT_DOUBLE_EQ(moment(Shape::segment({0, 0}, {3, 4}), 2), 25 / 12.0);
  EXPECT_DOUBLE_EQ(moment(Shape::polygon({{0, 0}, {0, 4}, {3, 0}}), 2), (9 + 16 + 25) / 36.0);
}

TEST(MassProperties, OfACapsuleMatchAFinePolygon) {
  std::vector<Vector> outline;
  for (int i = 0; i <= 4001; ++i) {
    const double angle = pi * ((i <= 2000 ? i : i - 1) / 2000.0 - 0.5);
    outline.push_back({(i <= 2000 ? 1 : -1) + 0.5 * std::cos(angle), 0.5 * std::sin(angle)});
  }
  const MassProperties<double> capsule = mass_properties(Shape::segment({-1, 0}, {1, 0}, 0.5), 2);
  const MassProperties<double> polygon = mass_properties(Shape::polygon(outline), 2);
  EXPECT_NEAR(capsule.amount, polygon.amount, 1e-6);
  EXPECT_NEAR(capsule.inertia(1).rows[2].z, polygon.inertia(1).rows[2].z, 1e-6);
}

TEST(MassProperties, OfAnLAreTheSameAsPolygonAndAsCompound) {
  const Shape polygon = Shape::polygon({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}});
  const Shape compound = Shape::compound({{Shape::box({2, 1}), {1, 0.5}}, {Shape::box({1, 1}), {0.5, 1.5}, pi / 2}});
  for (const Shape& shape : {polygon, compound}) {
    EXPECT_NEAR(mass_properties(shape, 2).inertia(3).rows[2].z, 11 / 6.0, 1e-12);
    const Result result = resolve({.bodies = {shaped(shape, {10, 0}), ball({12.5, 0.5})}});
    EXPECT_TRUE(near(result.scene.bodies[0].position, {10 + 5 / 6.0, 5 / 6.0}));
    EXPECT_TRUE(near(result.contacts.at(0).point, {12, 0.5}));
    EXPECT_TRUE(has_note(result.notes, "centroid"));
    EXPECT_FALSE(has_note(resolve(result.scene).notes, "centroid"));
  }
}

TEST(Polygon, ConvexPartsCoverItExactly) {
  for (std::uint64_t seed = 0; seed < seeds(50); ++seed) {
    Random random(seed);
    Outline<double> star;
    for (int i = 0; i < 30; ++i) {
      const Vector spoke = Vector{std::cos(pi * i / 15), std::sin(pi * i / 15)} * random.uniform(20, 100);
      star.push_back({std::round(spoke.x), std::round(spoke.y)});
    }
    double area = 0;
    for (const Outline<double>& part : convex_parts(tidied(star))) {
      for (std::size_t i = 0; i < part.size(); ++i)
        EXPECT_GT(turn(part[i], part[(i + 1) % part.size()], part[(i + 2) % part.size()]), 0);
      area += polygon_properties(part).amount;
    }
    EXPECT_EQ(area, polygon_properties(star).amount);
  }
}

TEST(Contacts, OfFlatFacesAreTheCornersOfTheirOverlap) {
  EXPECT_TRUE(touches_at({.bodies = {box({1, 2}, {0, 0}), box({1, 2}, {1, 0.5})}}, {{0.5, -0.5}, {0.5, 1}}, {1, 0}));
  EXPECT_TRUE(touches_at({.bodies = {shaped(Shape::segment({-1, 0}, {1, 0}, 0.25)), box({2, 1}, {0.5, -0.75})}},
                         {{-0.5, -0.25}, {1, -0.25}}, {0, -1}));
  EXPECT_TRUE(touches_at({.bodies = {shaped(Shape::segment({-1, 0}, {1, 0})), box({1, 1}, {1, 0.5})}},
                         {{0.5, 0}, {1, 0}}, {0, 1}));
  Scene cubes{.dimension = 3, .bodies = {box({2, 2, 2}, {0, 0, 0}), box({2, 2, 2}, {0.5, 1, 2})}};
  EXPECT_TRUE(touches_at(cubes, {{-0.5, 0, 1}, {1, 0, 1}, {1, 1, 1}, {-0.5, 1, 1}}, {0, 0, 1}));
  cubes.bodies[1].position = {0, 0, 2};
  cubes.bodies[1].orientation = {std::cos(pi / 8), 0, 0, std::sin(pi / 8)};
  EXPECT_EQ(resolve(cubes).contacts.size(), 8U);
}

TEST(Contacts, OfCrossedEdgesAreAtTheCrossing) {
  Scene scene{.dimension = 3, .bodies = {box({4, 1, 1}, {0, 0, 0}), box({1, 4, 1}, {0.3, 0.7, 2 * std::sqrt(0.5)})}};
  scene.bodies[0].orientation = {std::cos(pi / 8), std::sin(pi / 8), 0, 0};
  scene.bodies[1].orientation = {std::cos(pi / 8), 0, std::sin(pi / 8), 0};
  EXPECT_TRUE(touches_at(scene, {{0.3, 0, std::sqrt(0.5)}}, {0, 0, 1}));
}

TEST(Contacts, OfCornerOnCornerFavourNeitherSide) {
  EXPECT_TRUE(touches_at({.bodies = {box({1, 1}, {0, 0}), box({1, 1}, {1, 1})}}, {{0.5, 0.5}}, unit(Vector{1, 1})));
}

TEST(Contacts, ReachIntoAHollow) {
  const Shape cup = Shape::polygon({{-2, 0}, {2, 0}, {2, 3}, {1, 3}, {1, 1}, {-1, 1}, {-1, 3}, {-2, 3}});
  EXPECT_TRUE(touches_at({.bodies = {shaped(cup), ball({0, 1.5})}}, {{0, 1}}, {0, 1}));
  const Result in_corner = resolve({.bodies = {fixed(shaped(cup)), box({1, 1}, {0.5, 1.5}, {1, -2})}});
  EXPECT_EQ(in_corner.contacts.size(), 4U);
  EXPECT_TRUE(has_velocities(in_corner, {{}, {-1, 2}}));
}

TEST(Contacts, CrossAPeriodicSide) {
  const Result result = resolve({.domain = Domain{{0, 0}, {10, 10}, {true, false}},
                                 .bodies = {box({1, 1}, {9.75, 5}, {1, 0}), box({1, 1}, {20.75, 5})}});
  EXPECT_TRUE(has_velocities(result, {{}, {1, 0}}));
  EXPECT_TRUE(near(result.scene.bodies[1].position, {0.75, 5}));
}

TEST(Contacts, AreFoundBetweenBodiesThatHaveDriftedManyPeriodsApart) {
  const double far = 8e6;
  for (const double side : {-1.0, 1.0}) {
    // A scene with a spring keeps its bodies where they are written.
    const Result result = resolve({.domain = Domain{{0, 0}, {8, 8}, {true, true}},
                                   .bodies = {ball({7.5, 1}, {1, 0}), ball({side * far + 0.5, far + 1})},
                                   .springs = {{.a = 0, .points = {Vector{7.5, 1}, Vector{7.5, 3}}}}});
    ASSERT_EQ(result.contacts.size(), 1U);
    EXPECT_TRUE(has_velocities(result, {{}, {1, 0}}));
  }
}

TEST(Contacts, TheNearestGapIsFoundAlongAVeryLongPeriodicChannel) {
  const Result result =
      resolve({.domain = Domain{{0, 0}, {1e12, 8}, {true, true}}, .bodies = {ball({1, 1}), ball({7e11 + 1, 7})}});
  ASSERT_TRUE(has_note(result.notes, "no-impact"));
  EXPECT_NE(result.notes.back().text.find("The nearest gap is 3e+11,"), std::string::npos);
}

TEST(Contacts, APeriodThatRoundOffWouldHideIsRefused) {
  const Scene endless{.domain = Domain{{0, 0}, {1e23, 8}, {true, true}}, .bodies = {ball({1, 1}), ball({4, 1})}};
  EXPECT_TRUE(refuses([&] { resolve(endless); }, {"1e+23", "period of 8 along y"}));
  Scene walled = endless;
  walled.domain = Domain{{0, 0}, {1e23, 8}, {false, true}};
  EXPECT_TRUE(resolve(walled).contacts.empty());
  walled.bodies[1].position.x = 5e22;
  EXPECT_TRUE(refuses([&] { resolve(walled); }, {"body \"1\"", "5e+22"}));
}

TEST(Contacts, ASearchOfCountlessImagesIsRefused) {
  const Bounds wide{{0, 0, 0}, {1e20, 1, 0}};
  const auto search = [&] { for_each_image(wide, wide, {8, 8, 0}, [](const Vector&) {}); };
  EXPECT_TRUE(refuses(search, {"too many periods"}));
}

TEST(Contacts, FoundByTheIndexAreThoseOfAllPairs) {
  for (const int dimension : {2, 3}) {
    Random random(7);
    Scene scene = random_pack(random, dimension, 120);
    std::vector<std::pair<std::size_t, std::size_t>> expected;
    for (std::size_t a = 0; a < scene.bodies.size(); ++a) {
      scene.bodies[a].velocity = {};
      for (std::size_t b = a + 1; b < scene.bodies.size(); ++b) {
        const double radii = scene.bodies[a].shape.radius + scene.bodies[b].shape.radius;
        if (length(scene.bodies[a].position - scene.bodies[b].position) < radii + 1e-10) expected.emplace_back(a, b);
      }
    }
    std::vector<std::pair<std::size_t, std::size_t>> found;
    for (const ContactResult& contact : resolve(scene).contacts) found.emplace_back(contact.a, contact.b);
    EXPECT_EQ(found, expected);
  }
}

Scene on_tiles(Body body, int dimension) {
  Scene scene{.dimension = dimension, .bodies = {std::move(body)}};
  for (int i = -2; i < 2; ++i) {
    for (int k = -2; k < (dimension == 3 ? 2 : -1); ++k) {
      scene.bodies.push_back(
          fixed(dimension == 2 ? box({1, 1}, {i + 0.5, -0.5}) : box({1, 1, 1}, {i + 0.5, -0.5, k + 0.5})));
    }
  }
  return scene;
}

TEST(Seams, MakeNoContactUnderABall) {
  for (const int dimension : {2, 3}) {
    for (const double x : {0.0, 1e-13, -1e-9, 1e-5}) {
      const Vector spot{x, 0, dimension == 3 ? x / 2 : 0};
      EXPECT_TRUE(touches_at(on_tiles(ball(spot + Vector{0, 0.5}), dimension), {spot}, {0, -1}))
          << dimension << ' ' << x;
    }
  }
}

TEST(Seams, MakeNoContactUnderABox) {
  EXPECT_TRUE(touches_at(on_tiles(box({2, 1}, {0, 0.5}), 2), {{-1, 0}, {1, 0}}, {0, -1}));
  EXPECT_TRUE(touches_at(on_tiles(box({2.5, 1}, {0.1, 0.5}), 2), {{-1.15, 0}, {1.35, 0}}, {0, -1}));
  EXPECT_TRUE(touches_at(on_tiles(box({2, 1, 1.5}, {0, 0.5, 0}), 3),
                         {{-1, 0, -0.75}, {1, 0, -0.75}, {-1, 0, 0.75}, {1, 0, 0.75}}, {0, -1}));
}

TEST(Seams, AreNoGrooveToATip) {
  Body diamond = box({1, 1}, {0, std::sqrt(0.5)});
  diamond.angle = pi / 4;
  EXPECT_TRUE(touches_at(on_tiles(diamond, 2), {{0, 0}}, {0, -1}));
}

TEST(Seams, DoNotStopABoxThatHasSunkInALittle) {
  EXPECT_TRUE(has_velocities(resolve(on_tiles(box({1, 1}, {-0.49995, 0.4999}, {1, 0}), 2)), {{1, 0}}));
}

TEST(Seams, BetweenFreeBodiesKeepTheirInnerCorners) {
  const Result result =
      resolve({.bodies = {box({1, 2}, {-1, 0}, {1, 0}), box({1, 1}, {0, 0.5}), box({1, 1}, {0, -0.5})}});
  EXPECT_TRUE(has_velocities(result, {{-1 / 3.0, 0}, {2 / 3.0, 0}, {2 / 3.0, 0}}));
  const Scene grid{.bodies = {box({1, 1}, {0, 0}), box({1, 1}, {1, 0}), box({1, 1}, {0, 1}), box({1, 1}, {1, 1})}};
  EXPECT_EQ(resolve(grid).contacts.size(), 8U);
}

TEST(Overlaps, AreNotedWhenShallowAndRefusedWhenDeep) {
  EXPECT_TRUE(has_note(resolve({.bodies = {ball({0, 0}), ball({0.9995, 0})}}).notes, "overlap"));
  const Body triangle = shaped(Shape::polygon({{-3, -2}, {3, -2}, {0, 4}}));
  const Body cross_bar = shaped(Shape::segment({0, -1}, {0, 1}, 0.1));
  for (const auto& bodies : std::vector<std::vector<Body>>{{ball({0, 0}), ball({0.99, 0})},
                                                           {ball({0, 0}), triangle},
                                                           {box({1, 1}, {0, 0}), triangle},
                                                           {ball({0, -3}), plane({0, 1}, {})},
                                                           {cross_bar, shaped(Shape::segment({-1, 0}, {1, 0}))}}) {
    EXPECT_TRUE(refuses([&] { resolve({.bodies = bodies}); }, {R"("0" and "1" overlap)"}));
  }
}

TEST(NoImpact, NamesTheNearestGap) {
  const Result result = resolve({.bodies = {ball({0, 0}), ball({100, 0}), box({2, 2}, {104, 5})}});
  ASSERT_EQ(result.notes.at(0).code, "no-impact");
  EXPECT_NE(result.notes[0].text.find(R"(4.5, between "1" and "2")"), std::string::npos) << result.notes[0].text;
}

} // namespace
} // namespace carom::test
