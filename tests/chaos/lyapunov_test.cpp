#include "numeric/random.hpp"
#include "support/expect.hpp"

#include <carom/chaos.hpp>

#include <cmath>
#include <numbers>

namespace carom::test {
namespace {

LyapunovResult exponent_of(Scene scene, double warmup, double until) {
  LyapunovMeter meter{World(std::move(scene))};
  meter.advance_to(warmup);
  meter.restart_averages();
  meter.advance_to(until);
  return meter.result();
}

/// Benettin's method, which knows no tangent map: a second world runs beside the first, and is pulled back to it.
/// Round-off, beside so small a distance, leaves it good to about four digits.
double exponent_from_two_worlds(const Scene& scene, double warmup, double until) {
  constexpr double distance = 1e-7;
  constexpr double step = 0.25;
  const Domain domain = scene.domain.value_or(Domain{});
  World world(scene);
  Scene beside = world.result().scene;
  for (Body& body : beside.bodies) body.velocity.x += body.fixed || body.shape.radius == 0 ? 0 : distance * body.mass;
  double growth = 0;
  while (world.time() < until) {
    World other(beside);
    const std::uint64_t earlier = world.collisions();
    do { // until neither is a collision ahead
      world.advance_to(world.time() + step);
      other.advance_to(world.time());
    } while (world.collisions() - earlier != other.collisions() && world.time() < until);
    beside = other.result().scene;
    double squares = 0;
    for (std::size_t i = 0; i < beside.bodies.size(); ++i) {
      const Vector change = beside.bodies[i].velocity - world.state(i).velocity;
      squares += beside.bodies[i].mass * dot(change, change);
    }
    const double factor = std::sqrt(squares) / distance;
    if (world.time() > warmup) growth += std::log(factor);
    for (std::size_t i = 0; i < beside.bodies.size(); ++i) {
      Body& body = beside.bodies[i];
      const BodyState state = world.state(i);
      Vector offset = body.position - state.position;
      for (int axis = 0; axis < scene.dimension; ++axis) {
        if (domain.periodic[axis]) offset[axis] = std::remainder(offset[axis], domain.max[axis] - domain.min[axis]);
      }
      body.position = state.position + offset / factor;
      body.velocity = state.velocity + (body.velocity - state.velocity) / factor;
    }
  }
  return growth / (until - warmup);
}

/// Unequal balls about a fixed one, with periodic sides, walls and a slanted plane.
Scene mixed_scene(int dimension) {
  const double depth = dimension == 3 ? 1 : 0;
  Scene scene{.dimension = dimension, .domain = Domain{.max = {6, 5, 2.5 * depth}, .periodic = {true, false, false}}};
  detail::Random random(5);
  for (int i = 0; i < 6; ++i) {
    const Vector position{1.0 + 2 * (i % 3), i < 3 ? 1.2 : 3.6, 1.2 * depth};
    const Vector velocity{random.normal(), random.normal(), random.normal() * depth};
    scene.bodies.push_back(ball(position, velocity, random.uniform(0.3, 4), random.uniform(0.3, 0.8)));
  }
  scene.bodies[1] = fixed(ball(scene.bodies[1].position, {}, 1, 0.7));
  scene.bodies.push_back(plane({0, -1, -0.2 * depth}, {0, 4.8, 0}));
  return scene;
}

TEST(Lyapunov, AgreesWithTwoNearbyWorlds) {
  for (const int dimension : {2, 3}) {
    const Scene scene = mixed_scene(dimension);
    EXPECT_NEAR(exponent_of(scene, 300, 400).exponent / exponent_from_two_worlds(scene, 300, 400), 1, 1e-3);
  }
}

TEST(Lyapunov, AgreesWithTwoNearbyWorldsWhenInelasticAndStirred) {
  for (const int dimension : {2, 3}) {
    Scene scene = mixed_scene(dimension);
    scene.restitution = 0.8;
    scene.bodies[1] = fixed(ball(scene.bodies[1].position, {3, 0}, 1, 0.3));
    scene.bodies[4] = fixed(ball(scene.bodies[4].position, {}, 1, 0.3));
    EXPECT_NEAR(exponent_of(scene, 300, 400).exponent / exponent_from_two_worlds(scene, 300, 400), 1, 1e-3);
  }
}

TEST(Lyapunov, OfABounceBetweenTwoFixedBallsIsThatOfTwoConvexMirrors) {
  // A flight of 3 between mirrors of radius 1.5 stretches by exp(arcosh(1 + 3/1.5)), and takes a time of 1.5.
  // In all, that is far more than a double can hold.
  for (const int dimension : {2, 3}) {
    const Scene scene{
        .dimension = dimension,
        .bodies = {fixed(ball({-3, 0}, {}, 1, 1)), ball({0, 0}, {2, 0}, 7), fixed(ball({3, 0}, {}, 1, 1))}};
    const LyapunovResult result = exponent_of(scene, 30, 3030);
    EXPECT_NEAR(result.exponent, std::acosh(3.0) / 1.5, 1e-12);
    EXPECT_NEAR(result.mean_free_time, 1.5, 1e-12);
    EXPECT_TRUE(result.notes.empty());
  }
}

TEST(Lyapunov, KeepsAPartThatFallsFarBehindAnother) {
  // The first ball bounces between two fixed ones that draw apart and so slow it. Its change first runs
  // beyond a double's range ahead of the second ball's, which goes on growing and overtakes it.
  const auto mirror = [](Vector position, Vector velocity = {}) { return fixed(ball(position, velocity, 1, 1)); };
  const Scene scene{.bodies = {mirror({-3, 0}), ball({0, 0}, {200, 0}), mirror({3, 0}, {0.05, 0}), mirror({-3, 9}),
                               ball({0, 9}, {2, 0}), mirror({3, 9})}};
  EXPECT_GT(exponent_of(scene, 0, 300).exponent * 300, std::acosh(3.0) / 1.5 * 300 + 1000);
  EXPECT_NEAR(exponent_of(scene, 30'000, 33'000).exponent, std::acosh(3.0) / 1.5, 1e-9);
}

TEST(Lyapunov, OfTwoSmallDisksIsThatOfTheSinaiBilliard) {
  // For each collision, -2 ln R + 1 - 4 ln 2 + 27 ζ(3) / 2π², to within R ln² R (Dahlqvist, chao-dyn/9601007).
  constexpr double diameter = 0.02;
  const Scene scene{
      .domain = Domain{.max = {1, 1}, .periodic = {true, true}},
      .bodies = {ball({0.2, 0.3}, {0.6, 0.3719}, 1, 0.3 * diameter), ball({0.7, 0.6}, {-0.1, 0}, 3, 0.7 * diameter)}};
  const LyapunovResult result = exponent_of(scene, 1000, 200'000);
  const double constant = 1 - 4 * std::numbers::ln2 + 27 * 1.2020569 / (2 * detail::pi * detail::pi);
  EXPECT_NEAR(result.exponent_per_mean_free_time, -2 * std::log(diameter) + constant, 0.08);
}

TEST(Lyapunov, ErrorIsTheScatterBetweenSeeds) {
  constexpr int runs = 80;
  struct Scatter {
    double sum = 0;
    double squares = 0;
    double errors = 0;

    void add(double value, std::optional<double> error) {
      sum += value;
      squares += value * value;
      errors += error.value_or(0);
    }
    double error_over_deviation() const { return errors / runs / std::sqrt((squares - sum * sum / runs) / (runs - 1)); }
  };
  Scatter per_time;
  Scatter per_flight;
  for (std::uint64_t seed = 1; seed <= runs; ++seed) {
    const LyapunovResult result = exponent_of({.gas = Gas{.count = 16, .packing = 0.3, .seed = seed}}, 30, 230);
    per_time.add(result.exponent, result.exponent_error);
    per_flight.add(result.exponent_per_mean_free_time, result.exponent_per_mean_free_time_error);
  }
  EXPECT_NEAR(per_time.error_over_deviation(), 1, 0.35);
  EXPECT_NEAR(per_flight.error_over_deviation(), 1, 0.35);
}

TEST(Lyapunov, DependsOnNeitherUnitsNorSlices) {
  const Scene scene{.gas = Gas{.count = 30, .packing = 0.3, .periodic = false}};
  const LyapunovResult whole = exponent_of(scene, 0, 200);
  LyapunovMeter sliced{World(scene)};
  while (sliced.world().time() < 200) sliced.advance_to(200, sliced.world().collisions() + 37);
  EXPECT_EQ(sliced.result().exponent, whole.exponent);
  EXPECT_EQ(sliced.result().exponent_error, whole.exponent_error);

  for (const double scale : {0x1p-40, 0x1p40}) {
    const double unit = scale * scale; // of time
    const LyapunovResult scaled = exponent_of({.gas = Gas{30, 0.3, scale / 2, unit, 1, false}}, 0, 200 * unit);
    EXPECT_NEAR(scaled.exponent * unit, whole.exponent, 6 * whole.exponent_error.value_or(0));
    EXPECT_NEAR(scaled.mean_free_time / unit / whole.mean_free_time, 1, 0.05);
  }
}

TEST(Lyapunov, NotesWhatCastsDoubtOnIt) {
  const LyapunovResult flat =
      // NOLINTNEXTLINE(modernize-use-std-numbers): any slope that does not soon repeat
      exponent_of({.domain = Domain{.max = {4, 3}}, .bodies = {ball({1, 1}, {1, 0.3183})}}, 0, 1000);
  EXPECT_NEAR(flat.exponent, 0, 1e-15);
  EXPECT_TRUE(has_note(flat.notes, "short") && !flat.exponent_error);
  EXPECT_TRUE(has_note(exponent_of({.gas = Gas{100, 0.3}}, 0, 1).notes, "short"));

  const LyapunovResult cooling = exponent_of({.restitution = 0.98, .gas = Gas{100, 0.3}}, 10, 500);
  EXPECT_TRUE(has_note(cooling.notes, "unsteady") && has_note(cooling.notes, "unsettled"));

  const Scene cradle{.domain = Domain{.max = {8, 4}},
                     .bodies = {ball({1, 2}, {1, 0}), ball({3, 2}), ball({4, 2}), ball({7, 1}, {0.01, 0.02})}};
  EXPECT_TRUE(refuses([&] { exponent_of(cradle, 0, 3); }, {"together", "warm up"}));
  EXPECT_TRUE(has_note(exponent_of(cradle, 0, 100'000).notes, "simultaneous"));
  EXPECT_FALSE(has_note(exponent_of(cradle, 1000, 5000).notes, "simultaneous"));
}

TEST(Lyapunov, RefusesWhatItCannotMeasure) {
  const auto refuses_scene = [](const Scene& scene, const std::vector<std::string>& words) {
    return refuses([&] { exponent_of(scene, 0, 50); }, words);
  };
  const Gas gas{9, 0.2};
  EXPECT_TRUE(refuses_scene({.gravity = {0, -1}, .gas = gas}, {"gravity"}));
  EXPECT_TRUE(refuses_scene({.gas = gas, .friction = 0.1}, {"friction"}));
  EXPECT_TRUE(refuses_scene({.gas = gas, .thermostat = Thermostat{}}, {"thermostat"}));
  EXPECT_TRUE(refuses_scene({.bodies = {ball({0, 0}), fixed(box({1, 1}, {3, 0}))}}, {"body", "1", "planes"}));
  EXPECT_TRUE(refuses_scene({.bodies = {fixed(ball({0, 0}))}}, {"no ball"}));
  EXPECT_TRUE(refuses_scene({.bodies = {ball({0, 0}, {1, 0})}}, {"nothing collided"}));
  EXPECT_TRUE(refuses_scene({.restitution = 0, .domain = Domain{.max = {4, 3}}, .bodies = {ball({1, 1}, {1, 0.3})}},
                            {"restitution"}));
  World pushed({.gas = gas});
  pushed.set_force(0, {1, 0});
  EXPECT_TRUE(refuses([&] { LyapunovMeter{pushed}; }, {"forces"}));
}

} // namespace
} // namespace carom::test
