#include "collision/shapes/mass_properties.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {
namespace {

using namespace detail;

Pose<double> any_pose(Random& random) {
  return pose_from(random_vector(random, 3), 0.0, {random.normal(), random.normal(), random.normal(), random.normal()});
}

/// Whether it is a closed surface of flat, convex faces with every point behind them.
testing::AssertionResult wraps(const Hull<double>& hull, const std::vector<Vector>& points, double tolerance) {
  const Topology& topology = *hull.topology;
  if (hull.corners.size() + topology.faces.size() != topology.edges.size() / 2 + 2)
    return testing::AssertionFailure() << "Euler's formula fails";
  for (Index face = 0; face < topology.face_count(); ++face) {
    const auto height = [&](const Vector& point) {
      return dot(point - hull.corners[topology.faces[face][0]], hull.normals[face]);
    };
    for (const Vector& point : points) {
      if (!(height(point) <= tolerance)) return testing::AssertionFailure() << "a point is out by " << height(point);
    }
    for (const Index corner : topology.faces[face]) {
      if (!(height(hull.corners[corner]) >= -tolerance)) return testing::AssertionFailure() << "a face is not flat";
    }
  }
  return testing::AssertionSuccess();
}

TEST(Hull, OfALatticeIsItsBoxInAnyPlaceAndUnits) {
  for (std::uint64_t seed = 0; seed < seeds(40); ++seed) {
    Random random(seed);
    const Pose<double> pose = seed == 0 ? Pose<double>{} : any_pose(random);
    const double scale = std::pow(10, random.uniform(-20, 20));
    std::vector<Vector> points;
    for (int i = 0; i < 128; ++i) {
      const std::array<int, 3> at{i % 4, i / 4 % 4, i / 16 % 4};
      points.push_back(pose.placed(Vector{1.0 * at[0], 2.0 * at[1], 3.0 * at[2]}) * scale);
      std::swap(points.back(), points[random.below(points.size())]);
    }
    const Hull<double> hull = convex_hull(points);
    EXPECT_EQ(hull.corners.size(), 8U) << seed;
    EXPECT_EQ(hull.normals.size(), 6U) << seed;
    EXPECT_TRUE(wraps(hull, points, 1e-13 * scale)) << seed;
    const MassProperties<double> properties = hull_properties(points);
    EXPECT_NEAR(properties.amount / (scale * scale * scale), 3 * 6 * 9, 1e-11);
    EXPECT_TRUE(near(properties.centroid / scale, pose.placed(Vector{1.5, 3, 4.5})));
    EXPECT_TRUE(near(properties.inertia(1) * pose.axes[2] / (scale * scale), pose.axes[2] * ((9 + 36) / 12.0)));
  }
}

TEST(Hull, WrapsPointsThatAreAllButCoplanar) {
  for (std::uint64_t seed = 0; seed < seeds(150); ++seed) {
    Random random(seed);
    const Pose<double> pose = any_pose(random);
    const double noise = std::pow(10, random.uniform(-16, -3));
    const auto step = [&] { return static_cast<double>(random.below(4)); };
    std::vector<Vector> points(20 + random.below(100));
    for (Vector& point : points) {
      const double angle = 2 * pi * static_cast<double>(random.below(24)) / 24;
      const Vector exact =
          seed % 2 == 0 ? Vector{step(), step(), step()} : Vector{std::cos(angle), std::sin(angle), step()};
      point = pose.placed(exact) + random_vector(random, 3) * noise;
    }
    EXPECT_TRUE(wraps(convex_hull(points), points, 2e-10)) << seed << ", noise " << noise;
  }
}

TEST(Hull, OfAPrismHasOneFaceAtEachEnd) {
  std::vector<Vector> points;
  for (const double z : {0.0, 2.0}) {
    for (int i = 0; i < 250; ++i) points.push_back({std::cos(2 * pi * i / 250), std::sin(2 * pi * i / 250), z});
  }
  EXPECT_EQ(convex_hull(points).normals.size(), 252U);
  EXPECT_NEAR(hull_properties(points).amount, 250 * std::sin(2 * pi / 250), 1e-12);
}

TEST(Hull, HasTheTextbookInertia) {
  const Shape tetrahedron = Shape::hull({{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}});
  EXPECT_NEAR(mass_properties(tetrahedron, 3).inertia(1).rows[0].x, 8.0 / 20, 1e-15);
  const Shape pyramid = Shape::hull({{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}, {0, 0, 4}});
  const MassProperties<double> properties = mass_properties(pyramid, 3);
  EXPECT_TRUE(near(properties.centroid, {0, 0, 1}));
  EXPECT_TRUE(near(properties.inertia(1) * Vector{1, 0, 1}, {4.0 / 20 + 3 * 16.0 / 80, 0, 4.0 / 10}));
}

TEST(Hull, IsRefusedWithoutVolumeOrPastItsLimit) {
  const auto refused = [](std::vector<Vector> vertices, const std::string& word, int dimension = 3) {
    const Scene scene{.dimension = dimension, .bodies = {{.shape = Shape::hull(std::move(vertices))}}};
    return refuses([&] { resolve(scene); }, {word});
  };
  EXPECT_TRUE(refused({}, "volume"));
  EXPECT_TRUE(refused({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, "volume"));
  EXPECT_TRUE(refused(std::vector<Vector>(5, {1, 2, 3}), "volume"));
  EXPECT_TRUE(refused({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}}, "volume"));
  EXPECT_TRUE(refused({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.1, 0.2, 0.7}}, "volume"));
  EXPECT_TRUE(refused(std::vector<Vector>(501), "500"));
  EXPECT_TRUE(refused({{0, 0}, {1, 0}, {0, 1}, {1, 1}}, "polygon", 2));
}

TEST(Capsule, HasTheInertiaOfItsSlices) {
  constexpr int slices = 20'000;
  double volume = 0;
  Vector moments;
  for (int i = 0; i < slices; ++i) {
    const double x = 3 * (i + 0.5) / slices - 1.5;
    const double radius_squared = 0.25 - square(std::max(0.0, std::abs(x) - 1));
    const double slice = pi * radius_squared * 3 / slices;
    volume += slice;
    moments += Vector{radius_squared / 2, radius_squared / 4 + x * x} * slice;
  }
  const Vector axis{0.6, 0, 0.8};
  const MassProperties<double> capsule = mass_properties(Shape::segment(-axis, axis, 0.5), 3, true);
  EXPECT_NEAR(capsule.amount, volume, 1e-7);
  EXPECT_TRUE(near(capsule.inertia(volume) * axis, axis * moments.x, 1e-7));
  EXPECT_TRUE(near(capsule.inertia(volume) * Vector{0, 1, 0}, {0, moments.y, 0}, 1e-7));
}

TEST(Capsule, OfNoRadiusHasARodsInertia) {
  const Inertia inertia = mass_properties(Shape::segment({0, 0, -3}, {0, 0, 3}), 3).inertia(1);
  EXPECT_TRUE(near(inertia * Vector{1, 1, 1}, {3, 3, 3e-3}));
}

} // namespace
} // namespace carom::test
