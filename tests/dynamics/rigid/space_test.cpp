// Shapes in 3D: where they touch at an instant, and how they run.
#include "collision/manifold/piece_touch.hpp"
#include "support/expect.hpp"
#include "support/random_worlds.hpp"

namespace carom::test {
namespace {

using namespace detail;

constexpr Vector up{0, 0, 1};

Quaternion turn_about(const Vector& axis, double angle) { return after_spinning({}, unit(axis), angle); }

Body turned(Body body, const Vector& axis, double angle) {
  body.orientation = after_spinning(body.orientation, unit(axis), angle);
  return body;
}

Body capsule(const Vector& half, double radius, const Vector& position, const Vector& velocity = {}) {
  return {.shape = Shape::segment(-half, half, radius), .position = position, .velocity = velocity};
}

Body cube(const Vector& position, const Vector& velocity = {}) { return box({1, 1, 1}, position, velocity); }

Body as_hull(Body body) {
  std::vector<Piece<double>> pieces;
  add_pieces(body.shape, Pose<double>{}, 3, 0, pieces);
  body.shape = Shape::hull(pieces[0].vertices);
  return body;
}

Scene in_space(std::vector<Body> bodies, double gravity = 0, double restitution = 1) {
  return {.dimension = 3, .restitution = restitution, .gravity = up * -gravity, .bodies = std::move(bodies)};
}

/// The scene as it is, and at a slant in other units. Nothing may depend on which.
struct Frame {
  Vector spin;
  double unit = 1;

  Pose<double> pose() const { return pose_from({}, 0.0, after_spinning({}, spin, 1)); }
  Vector back(const Vector& vector) const { return pose().turned_back(vector) / unit; }
  Scene of(Scene scene) const {
    scene.gravity = pose().turned(scene.gravity);
    for (Body& body : scene.bodies) {
      for (Vector* vector : {&body.position, &body.velocity, &body.spin}) *vector = pose().turned(*vector);
      body.orientation = after_spinning(body.orientation, spin, 1);
    }
    return in_units(scene, unit, 1, 1 / unit);
  }
};
const std::array<Frame, 3> frames{Frame{}, Frame{{0.3, 0.6, 0.9}, 1e-7}, Frame{{-2, 0.1, 0.5}, 3e8}};

testing::AssertionResult meets_at(const std::vector<Body>& bodies, const std::vector<Vector>& points,
                                  const Vector& normal = up) {
  for (const Frame& frame : frames) {
    const std::vector<ContactResult> contacts = resolve(frame.of(in_space(bodies))).contacts;
    if (contacts.size() != points.size())
      return testing::AssertionFailure() << contacts.size() << " contacts in units of " << frame.unit;
    for (const ContactResult& contact : contacts) {
      const auto is_its = [&](const Vector& point) { return near(frame.back(contact.point), point, 1e-8); };
      if (std::none_of(points.begin(), points.end(), is_its))
        return testing::AssertionFailure() << "a contact at " << testing::PrintToString(frame.back(contact.point));
      const testing::AssertionResult aligned = near(frame.back(contact.normal) * frame.unit, normal, 1e-8);
      if (!aligned) return aligned;
    }
  }
  return testing::AssertionSuccess();
}

/// Whether the last body ends with this place and velocity, with every event followed by itself.
testing::AssertionResult ends_at(const Scene& scene, double until, const Vector& position, const Vector& velocity,
                                 double tolerance = 1e-8) {
  for (const Frame& frame : frames) {
    const Result result = run(frame.of(scene), until);
    if (has_note(result.notes, "crowd")) return testing::AssertionFailure() << "a crowd in units of " << frame.unit;
    const Body& body = result.scene.bodies.back();
    for (const testing::AssertionResult& check :
         {near(frame.back(body.position), position, tolerance), near(frame.back(body.velocity), velocity, tolerance)}) {
      if (!check) return check;
    }
  }
  return testing::AssertionSuccess();
}

const double root_half = std::sqrt(0.5);

/// A bar along x with an edge on top, at the height 0.
Body ridge() { return turned(box({4, 1, 1}, {0, 0, -root_half}), {1, 0, 0}, pi / 4); }

TEST(SpaceContacts, OfFacesAreTheCornersOfTheirOverlap) {
  const Body wedge{.shape = Shape::hull({{0, 0, 0}, {1.5, 0, 0}, {0, 1.5, 0}, {0, 0, 1}})};
  EXPECT_TRUE(meets_at({box({2, 2, 2}, -up), wedge}, {{0, 0, 0}, {1, 0, 0}, {1, 0.5, 0}, {0.5, 1, 0}, {0, 1, 0}}));
  EXPECT_TRUE(meets_at({as_hull(cube(up * -0.5)), cube({0.25, 0, 0.5})},
                       {{-0.25, -0.5, 0}, {-0.25, 0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}}));
  EXPECT_TRUE(meets_at({plane(up, {}), wedge}, {{0, 0, 0}, {1.5, 0, 0}, {0, 1.5, 0}}));
}

TEST(SpaceContacts, OfEdgesAndCorners) {
  EXPECT_TRUE(meets_at({ridge(), cube({1.75, 0.2, 0.5})}, {{1.25, 0, 0}, {2, 0, 0}}));
  Body upper = turned(ridge(), up, 0.3);
  upper.position = {0.5, 0, root_half};
  EXPECT_TRUE(meets_at({as_hull(ridge()), upper}, {{0.5, 0, 0}}));
  const Body tip{.shape = Shape::hull({{0, 0, 0}, {1, 0, 1}, {-1, 1, 1}, {-1, -1, 1}}), .position = {0.2, 0.1, 0}};
  EXPECT_TRUE(meets_at({cube(up * -0.5), tip}, {{0.2, 0.1, 0}}));
  EXPECT_TRUE(meets_at({cube({}), cube({1, 1, 1})}, {{0.5, 0.5, 0.5}}, unit(Vector{1, 1, 1})));
}

TEST(SpaceContacts, OfABallOnAHull) {
  const Body block = as_hull(cube({-0.5, -0.5, -0.5}));
  EXPECT_TRUE(meets_at({block, ball({-0.2, -0.3, 0.5})}, {{-0.2, -0.3, 0}}));
  EXPECT_TRUE(meets_at({block, ball({0.3, -0.3, 0.4})}, {{0, -0.3, 0}}, {0.6, 0, 0.8}));
  EXPECT_TRUE(meets_at({block, ball(Vector{1, 2, 2} / 6.0)}, {{}}, Vector{1, 2, 2} / 3.0));
}

TEST(SpaceContacts, OfCapsules) {
  const Body log = capsule({1, 0, 0}, 0.25, up * -0.25);
  EXPECT_TRUE(meets_at({log, capsule({0.3, 1, 0}, 0.5, {0.4, 0, 0.5})}, {{0.4, 0, 0}}));
  EXPECT_TRUE(meets_at({log, capsule({1, 0, 0}, 0.5, {0.4, 0, 0.5})}, {{-0.6, 0, 0}, {1, 0, 0}}));
  EXPECT_TRUE(meets_at({log, capsule(up, 0.5, {0.4, 0, 1.5})}, {{0.4, 0, 0}}));
  EXPECT_TRUE(meets_at({log, capsule({1, 0, 0}, 0.5, {2.75, 0, -0.25})}, {{1.25, 0, -0.25}}, {1, 0, 0}));
}

TEST(SpaceContacts, OfACapsuleOrARodOnABox) {
  for (const double radius : {0.0, 0.25}) {
    const Body table = box({2, 2, 2}, -up);
    EXPECT_TRUE(meets_at({table, capsule({0.5, 0.25, 0}, radius, up * radius)}, {{-0.5, -0.25, 0}, {0.5, 0.25, 0}}));
    EXPECT_TRUE(meets_at({table, capsule({1, 0.5, 0}, radius, {0.5, 0, radius})}, {{-0.5, -0.5, 0}, {1, 0.25, 0}}));
    EXPECT_TRUE(meets_at({table, capsule({2, 2, 0}, radius, up * radius)}, {{-1, -1, 0}, {1, 1, 0}}));
    EXPECT_TRUE(meets_at({ridge(), capsule({0.3, 1, 0}, radius, {0.4, 0, radius})}, {{0.4, 0, 0}}));
    EXPECT_TRUE(meets_at({ridge(), capsule({1, 0, 0}, radius, {1.5, 0, radius})}, {{0.5, 0, 0}, {2, 0, 0}}));
  }
}

std::vector<Body> on_tiled_floor(Body body) {
  std::vector<Body> bodies;
  for (int i = -2; i < 8; ++i) {
    for (int j = -2; j < 4; ++j) bodies.push_back(fixed(cube({1.0 * i, 1.0 * j, -0.5})));
  }
  bodies.push_back(std::move(body));
  return bodies;
}

TEST(SpaceContacts, HideTheSeamsUnderACapsule) {
  EXPECT_TRUE(meets_at(on_tiled_floor(capsule({1.5, 0.2, 0}, 0.25, up * 0.25)), {{-1.5, -0.2, 0}, {1.5, 0.2, 0}}));
}

TEST(SpaceContacts, RefuseDeepOverlapsAndRodsThatCutEachOther) {
  for (const Body& other : {as_hull(cube({0.9, 0, 0})), capsule({2, 0, 0}, 0, {}), capsule(up, 0.2, {0.6, 0.6, 0})})
    EXPECT_TRUE(refuses([&] { resolve(in_space({cube({}), other})); }, {"overlap"}));
  EXPECT_TRUE(refuses([] { resolve(in_space({capsule(up, 0, {}), capsule({1, 0, 0}, 0, {})})); }, {"radius"}));
}

/// The distance of two cores by Gilbert's method, which knows nothing of faces or edges: bounds from below and above.
std::pair<double, double> distance_bounds(const Piece<double>& a, const Piece<double>& b) {
  const auto farthest = [](const Piece<double>& piece, const Vector& way) {
    const auto less = [&](const Vector& p, const Vector& q) { return dot(p, way) < dot(q, way); };
    return *std::max_element(piece.corners().begin(), piece.corners().end(), less);
  };
  Vector offset = b.corners()[0] - a.corners()[0];
  double least = -infinity;
  for (int step = 0; step < 3000 && !is_zero(offset); ++step) {
    const Vector stride = farthest(b, -offset) - farthest(a, offset) - offset;
    least = std::max(least, dot(offset + stride, unit(offset)));
    if (!is_zero(stride)) offset += stride * std::clamp(-dot(offset, stride) / dot(stride, stride), 0.0, 1.0);
  }
  return {least, length(offset)};
}

/// The first pieces of two bodies of a random world, one above the other.
std::array<Piece<double>, 2> random_pieces(std::uint64_t seed) {
  const Scene scene = random_world_3d(4 * seed);
  std::array<Piece<double>, 2> pieces;
  for (Index i = 0; i < 2; ++i) {
    Pose<double> pose = pose_of(scene.bodies[i]);
    pose.origin = up * (1.5 * i);
    std::vector<Piece<double>> parts;
    add_pieces(scene.bodies[i].shape, pose, 3, i, parts);
    pieces.at(i) = parts[0];
  }
  return pieces;
}

TEST(SpaceGaps, AgreeWithGilbertsMethod) {
  for (std::uint64_t seed = 0; seed < seeds(200); ++seed) {
    const auto [a, b] = random_pieces(seed);
    const auto [least, most] = distance_bounds(a, b);
    const double distance = gap_between(a, b) + a.radius + b.radius;
    EXPECT_GE(distance, least - 1e-12) << seed;
    EXPECT_LE(distance, most + 1e-12) << seed;
  }
}

/// Along the best of all faces and all pairs of edges, with none ruled out.
double widest_gap(const Piece<double>& a, const Piece<double>& b) {
  std::vector<Vector> ways = a.normals;
  for (const Vector& normal : b.normals) ways.push_back(-normal);
  for (Index i = 0; i < a.topology->edge_count(); ++i) {
    for (Index j = 0; j < b.topology->edge_count(); j += 2)
      ways.push_back(cross(polytope_of(a).span(i), polytope_of(b).span(j)));
  }
  double widest = -infinity;
  for (const Vector& way : ways) {
    if (!is_zero(way)) widest = std::max(widest, -(a.core_reach(way) + b.core_reach(-way)) / length(way));
  }
  return widest - a.radius - b.radius;
}

TEST(SpaceGaps, OfOverlapsAreThoseOfAnUnprunedSearch) {
  for (std::uint64_t seed = 0; seed < seeds(2000); ++seed) {
    Random random(seed);
    auto [a, b] = random_pieces(seed);
    b = b.shifted(random_vector(random, 3) * 0.1 - up * 1.5);
    if (seed % 2 == 0) { // cubes that are all but aligned
      const Quaternion tilt = after_spinning({}, random_vector(random, 3), std::pow(10, random.uniform(-12, -1)));
      std::vector<Piece<double>> cubes;
      add_pieces(Shape::box({1, 1, 1}), Pose<double>{}, 3, 0, cubes);
      add_pieces(Shape::box({1, 1, 1}), pose_from(Vector{0.999, seed % 4 == 0 ? 0.999 : 0.0, 0}, 0.0, tilt), 3, 1,
                 cubes);
      a = cubes[0];
      b = cubes[1];
    }
    if (a.normals.empty() || !b.topology || widest_gap(a, b) > -b.radius) continue;
    EXPECT_NEAR(gap_between(a, b), widest_gap(a, b), 1e-12) << seed;
  }
}

TEST(SpaceContacts, LieOnBothSurfacesAndSeparateThem) {
  int met = 0;
  for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
    auto [a, b] = random_pieces(seed);
    for (int step = 0; step < 500 && gap_between(a, b) > 1e-10; ++step) b = b.shifted(up * (-0.9 * gap_between(a, b)));
    if (gap_between(a, b) > 1e-10) continue;
    ++met;
    std::vector<Touch<double>> touches;
    touch_pieces(a, b, {1e-9, 1e-3}, touches);
    ASSERT_EQ(touches.size(), 1U) << seed;
    const Vector normal = unit(touches[0].direction);
    EXPECT_NEAR(distance_to(a, touches[0].point), 0, 1e-8) << seed;
    EXPECT_NEAR(distance_to(b, touches[0].point), 0, 1e-8) << seed;
    EXPECT_NEAR(a.core_reach(normal) + a.radius + b.core_reach(-normal) + b.radius, 0, 1e-8) << seed;
  }
  EXPECT_GT(met, static_cast<int>(seeds(200)));
}

TEST(SpaceRun, EdgeStrikesEdgeOffCentre) {
  // The bar's moment about x is (16 + 1) / 12, and it is struck at an arm of 1.
  const Body bar = turned(turned(box({4, 1, 1}, {0.5, 1, root_half + 1}, -up), {1, 0, 0}, pi / 4), up, pi / 2);
  const double impulse = 2 / (1 + 12.0 / 17);
  EXPECT_TRUE(
      ends_at(in_space({fixed(ridge()), bar}), 1.01, {0.5, 1, root_half + 0.01 * (impulse - 1)}, up * (impulse - 1)));
}

TEST(SpaceRun, ThinRodsDoNotPassThroughEachOther) {
  const Body rod = capsule({1, 0, 0}, 0, {});
  EXPECT_TRUE(ends_at(in_space({fixed(rod), capsule({0.2, 1, 0}, 0, up, up * -1e3)}), 2e-3, up, up * 1e3, 1e-5));
  EXPECT_TRUE(
      ends_at(in_space({fixed(rod), capsule({1, 0, 0}, 0, {3, 0, 0}, {-1, 0, 0})}), 2, {3, 0, 0}, {1, 0, 0}, 1e-5));
}

TEST(SpaceRun, PrismsMoveAsTheirOutlinesDoIn2D) {
  const Vector start{0.6, 0.5};
  const Vector push{0.5, 0};
  const Scene flat{.gravity = {0, -10}, .bodies = {fixed(box({2, 1}, {0, -0.5})), box({1, 1}, start, push)}};
  const Body expected = run(flat, 2).scene.bodies[1];
  ASSERT_LT(expected.position.y, -1);
  for (const double depth : {0.5, 1.0, 2.0}) {
    Scene scene = in_space({fixed(box({2, 1, depth}, {0, -0.5})), as_hull(cube(start, push))});
    scene.gravity = flat.gravity;
    EXPECT_TRUE(ends_at(scene, 2, expected.position, expected.velocity, 1e-6)) << depth;
  }
}

TEST(SpaceRun, ALogLeavesAnEdgeWhereABallDoes) {
  // It leaves at cos θ = (2 + v² / gr) / 3, with the speed √(gr cos θ), and keeps the level part of that.
  const double cosine = (2 + 0.25 / 2.5) / 3;
  for (const double half : {0.5, 1.0, 1.5}) {
    const Scene scene =
        in_space({fixed(box({2, 2, 2}, -up)), capsule({0, half, 0}, 0.25, {0.5, 0, 0.25}, {0.5, 0, 0})}, 10);
    for (const Frame& frame : frames) {
      EXPECT_NEAR(frame.back(run(frame.of(scene), 2).scene.bodies[1].velocity).x, std::sqrt(2.5 * cosine) * cosine,
                  1e-7)
          << half;
    }
  }
}

TEST(SpaceRun, CubesThatAreAllButAlignedSettleAndSlide) {
  for (const double yaw : {0.0, 1e-10, 1e-8, 1e-5, 3e-3, 0.3}) {
    Scene tower = in_space({plane(up, {})}, 10, 0.3);
    for (int i = 0; i < 4; ++i) {
      tower.bodies.push_back(cube(up * (0.6 + 1.1 * i)));
      tower.bodies.back().orientation = turn_about(up, yaw * (i * 2 % 5 - 2));
    }
    EXPECT_TRUE(ends_at(tower, 3, up * 3.5, {}, 1e-7)) << yaw;
    const Scene rail = in_space({fixed(box({8, 1, 1}, up * -0.5)), turned(cube({-3, 0, 0.5}, {2, 0, 0}), up, yaw)}, 10);
    EXPECT_TRUE(ends_at(rail, 3, {3, 0, 0.5}, {2, 0, 0})) << yaw;
  }
}

TEST(SpaceRun, ACubeSpinsOnAnother) {
  Scene scene = in_space({plane(up, {}), cube(up * 0.5), cube(up * 1.5)}, 10);
  scene.bodies[2].spin = up * 3.0;
  EXPECT_TRUE(ends_at(scene, 3, up * 1.5, {}));
  EXPECT_TRUE(near(run(scene, 3).scene.bodies[2].spin, up * 3.0, 1e-9));
}

TEST(SpaceRun, SeamsAreNotFelt) {
  for (Body body : {cube(up * 0.5), capsule({0.7, 0, 0}, 0.2, up * 0.2), capsule({0.7, 0, 0}, 0, {}), ball(up * 0.5)}) {
    for (const double swerve : {0.0, 0.5}) {
      body.velocity = {2, swerve, 0};
      body.spin = up * (2 * swerve);
      EXPECT_TRUE(ends_at(in_space(on_tiled_floor(body), 10), 3, body.position + body.velocity * 3.0, body.velocity));
    }
  }
}

TEST(SpaceRun, ALogSettlesIntoAGroove) {
  for (const double yaw : {0.0, 1e-7, 1e-3}) {
    const Scene scene =
        in_space({fixed(capsule({1, 0, 0}, 0.25, {0, -0.3, 0})), fixed(capsule({1, 0, 0}, 0.25, {0, 0.3, 0})),
                  turned(capsule({0.8, 0, 0}, 0.25, up * 0.6), up, yaw)},
                 10, 0.2);
    EXPECT_TRUE(ends_at(scene, 2, up * 0.4, {}, 1e-7)) << yaw;
  }
}

TEST(SpaceRun, ASpinningPaddleStrikesABallAtItsTrueTime) {
  // The paddle's face is 0.5 + 0.1 from the ball's centre when 2 cos(t) is, and it moves there at 2 sin(t).
  Body paddle = fixed(as_hull(box({6, 0.2, 1}, {})));
  paddle.spin = up;
  const double time = std::acos(0.3);
  const Vector velocity = Vector{-std::sin(time), 0.3, 0} * (4 * std::sin(time));
  const Vector start{0, 2, 0.2};
  EXPECT_TRUE(ends_at(in_space({paddle, ball(start)}), time + 0.1, start + velocity * 0.1, velocity));
}

TEST(SpaceRun, ABallBouncesOffAFixedHullInEitherEngine) {
  const Body octahedron{.shape = Shape::hull({up, -up, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}), .fixed = true};
  const std::array<std::pair<Vector, double>, 3> reaches{
      {{up, 1}, {unit(Vector{1, 1, 0}), root_half}, {unit(Vector{1, 1, 1}), std::numbers::inv_sqrt3}}};
  for (const auto& [way, reach] : reaches) {
    const Body shot = ball(way * (reach + 1.5), -way);
    EXPECT_TRUE(ends_at(in_space({octahedron, shot}), 2, shot.position, way));
    EXPECT_TRUE(ends_at(in_space({cube({9, 9, 9}), octahedron, shot}), 2, shot.position, way));
  }
}

TEST(SpaceRun, RandomWorldsKeepTheGuarantees) {
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    const double length = seed % 2 == 0 ? 1 : 1e-6;
    const double time = seed % 3 == 0 ? 1 : 1e4;
    EXPECT_EQ(broken_guarantee(in_units(random_world_3d(seed), length, time, 1 / length), 2 * time), "") << seed;
  }
}

} // namespace
} // namespace carom::test
