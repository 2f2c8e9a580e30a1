#include "numeric/portable_math.hpp"
#include "scene/gas/gas.hpp"
#include "support/expect.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <sstream>

namespace carom::test {
namespace {

using detail::GasBalls;

GasBalls start_of(int dimension, const Gas& gas) { return detail::make_balls({.dimension = dimension, .gas = gas}); }

std::vector<Species> two_sizes(double ratio, double large_share = 0.5) {
  return {{1 - large_share}, {large_share, 0.5 * ratio, ratio * ratio}};
}

/// Calls `visit(a, b, offset)` for every pair, by its nearest image.
template <class Visit> void for_all_pairs(const GasBalls& balls, Visit visit) {
  for (std::size_t a = 0; a < balls.positions.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      Vector offset = balls.positions[b] - balls.positions[a];
      for (int axis = 0; axis < 3; ++axis) {
        const double side = balls.domain.max[axis];
        if (balls.domain.periodic[axis] && std::abs(offset[axis]) > side / 2)
          offset[axis] -= std::copysign(side, offset[axis]);
      }
      visit(a, b, offset);
    }
  }
}

/// As a share of the distance at contact, among all pairs, walls and each ball's own images.
double narrowest_gap(const GasBalls& balls, int dimension) {
  double least = forever;
  for_all_pairs(balls, [&](std::size_t a, std::size_t b, const Vector& offset) {
    least = std::min(least, std::sqrt(dot(offset, offset)) / (balls.radius(a) + balls.radius(b)));
  });
  for (std::size_t i = 0; i < balls.positions.size(); ++i) {
    for (int axis = 0; axis < dimension; ++axis) {
      const double side = balls.domain.max[axis];
      const double to_wall = std::min(balls.positions[i][axis], side - balls.positions[i][axis]);
      least = std::min(least, (balls.domain.periodic[axis] && to_wall >= 0 ? side / 2 : to_wall) / balls.radius(i));
    }
  }
  return least - 1;
}

/// Checks all that every start promises.
GasBalls sound_start(int dimension, const Gas& gas) {
  SCOPED_TRACE(testing::Message() << dimension << "D, " << gas.count << " at " << gas.packing << ", " << gas.periodic);
  GasBalls balls = start_of(dimension, gas);
  EXPECT_EQ(balls.positions.size(), gas.count);
  EXPECT_EQ(balls.domain.periodic[0], gas.periodic);
  EXPECT_GT(narrowest_gap(balls, dimension), 1e-6);
  double filled = 0;
  double twice_energy = 0;
  double heaviest = 0;
  Vector momentum;
  for (std::size_t i = 0; i < balls.positions.size(); ++i) {
    filled += detail::pi * std::pow(balls.radius(i), dimension) * (dimension == 2 ? 1 : 4.0 / 3);
    twice_energy += balls.mass(i) * dot(balls.velocities[i], balls.velocities[i]);
    momentum += balls.mass(i) * balls.velocities[i];
    heaviest = std::max(heaviest, balls.mass(i));
  }
  const Vector sides = balls.domain.max;
  EXPECT_NEAR(filled / (sides.x * sides.y * (dimension == 2 ? 1 : sides.z)) / gas.packing, 1, 1e-12);
  EXPECT_NEAR(twice_energy / dimension / static_cast<double>(gas.count) / gas.temperature, 1, 1e-12);
  EXPECT_TRUE(near(momentum / std::sqrt(heaviest * twice_energy), {}, 1e-13));
  EXPECT_TRUE(balls.velocities == detail::starting_velocities({.dimension = dimension, .gas = gas}));
  return balls;
}

/// The number that follows `lead` in the gas's refusal.
double advised(int dimension, const Gas& gas, const std::string& lead) {
  try {
    start_of(dimension, gas);
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (const auto at = message.find(lead); at != std::string::npos) return std::stod(message.substr(at + lead.size()));
    ADD_FAILURE() << message;
  }
  return 0;
}

/// The size of the mean of exp(6iθ) over the bonds of disks.
double sixfold_order(const GasBalls& balls) {
  std::complex<double> sum;
  double bonds = 0;
  for_all_pairs(balls, [&](std::size_t a, std::size_t b, const Vector& offset) {
    if (std::sqrt(dot(offset, offset)) > 1.3 * (balls.radius(a) + balls.radius(b))) return;
    sum += std::polar(1.0, 6 * std::atan2(offset.y, offset.x));
    ++bonds;
  });
  return std::abs(sum) / bonds;
}

TEST(GasStart, OfEveryKindIsSoundAtAnyCount) {
  for (const GasStart start : {GasStart::automatic, GasStart::lattice, GasStart::crystal, GasStart::disordered}) {
    for (const int dimension : {2, 3}) {
      for (const std::size_t count : {2, 3, 5, 17, 64, 131}) {
        for (const bool periodic : {true, false}) {
          Gas gas{count, dimension == 2 ? 0.3 : 0.15, 2, 3, 5, periodic, count, start};
          sound_start(dimension, gas);
          gas.mixture = {{1, 1.9, 7}, {}};
          gas.polydispersity = 0.02;
          sound_start(dimension, gas);
        }
      }
    }
  }
}

TEST(GasStart, OnALatticeKeepsTheBitsOfEarlierReleases) {
  const GasBalls disks = start_of(2, {.count = 333, .packing = 0.4, .mass = 3, .seed = 9});
  EXPECT_EQ(disks.positions.back(), (Vector{25.194338019503483, 24.93111359243405}));
  EXPECT_EQ(disks.velocities.back(), (Vector{0.20681248773638639, -0.20592453880234277}));
  const GasBalls spheres = start_of(3, {.count = 333, .packing = 0.3, .periodic = false});
  EXPECT_EQ(spheres.positions.back(), (Vector{7.718454674041751, 7.718454674041751, 7.718454674041751}));
  EXPECT_EQ(spheres.velocities.back(), (Vector{1.360420318022299, 1.0188143506798304, 1.381395151749949}));
}

TEST(GasStart, IsDisorderedUpToNearJamming) {
  for (const bool periodic : {true, false}) {
    Gas gas{.count = 600, .packing = periodic ? 0.83 : 0.8, .periodic = periodic, .mixture = two_sizes(1.4)};
    EXPECT_LT(sixfold_order(sound_start(2, gas)), 0.15);
    gas.packing = periodic ? 0.63 : 0.56;
    sound_start(3, gas);
  }
}

TEST(GasStart, OfDisorderedSpheresHasNoLongRangeOrder) {
  const GasBalls balls = sound_start(3, {.count = 1372, .packing = 0.6, .start = GasStart::disordered});
  constexpr double width = 0.1;
  std::array<double, 50> pairs{};
  for_all_pairs(balls, [&](std::size_t, std::size_t, const Vector& offset) {
    if (const auto bin = static_cast<std::size_t>(std::sqrt(dot(offset, offset)) / width); bin < 50) ++pairs.at(bin);
  });
  const auto correlation = [&](std::size_t bin) {
    const double inner = width * static_cast<double>(bin);
    return pairs.at(bin) / (1372 / 2.0 * 8 * 0.6 * (std::pow(inner + width, 3) - std::pow(inner, 3)));
  };
  EXPECT_LT(correlation(14), 1) << "where a close-packed crystal has its second shell";
  for (std::size_t bin = 40; bin < 50; ++bin) EXPECT_NEAR(correlation(bin), 1, 0.1) << bin;
}

TEST(GasStart, TakesVeryUnequalSizes) {
  sound_start(2, {.count = 800, .packing = 0.8, .mixture = two_sizes(10, 0.01)});
  sound_start(2, {.count = 400, .packing = 0.75, .periodic = false, .mixture = two_sizes(100, 0.1)});
  sound_start(2, {.count = 200, .packing = 0.8, .mixture = two_sizes(1e12)});
  sound_start(3, {.count = 1000, .packing = 0.65, .mixture = two_sizes(10, 0.004)});
  sound_start(3, {.count = 500, .packing = 0.6, .polydispersity = 0.5});
  sound_start(3, {.count = 100, .packing = 1e-40, .start = GasStart::disordered});
}

TEST(GasStart, RefusesDisorderBeyondRandomClosePacking) {
  // The accepted values are 0.842 for these disks and 0.639 for equal spheres.
  EXPECT_NEAR(advised(2, {.count = 1024, .packing = 0.86, .mixture = two_sizes(1.4)}, "jam at about "), 0.842, 0.006);
  Gas spheres{.count = 1024, .packing = 0.66, .start = GasStart::disordered};
  EXPECT_NEAR(advised(3, spheres, "jam at about "), 0.639, 0.006);
  spheres.count = 10'000'000;
  spheres.packing = 0.7;
  EXPECT_TRUE(refuses([&] { start_of(3, spheres); }, {"in disorder", "\"crystal\""}));
  EXPECT_TRUE(refuses([] { start_of(2, {.count = 2, .packing = 0.9, .mixture = two_sizes(10)}); }, {"packing"}));
}

TEST(GasStart, DependsOnTheSeedButNotOnUnits) {
  Gas gas{.count = 200, .packing = 0.75, .start = GasStart::disordered, .polydispersity = 0.2};
  const GasBalls first = start_of(2, gas);
  for (const double scale : {1e-30, 3e20}) {
    gas.radius = 0.5 * scale;
    const GasBalls scaled = start_of(2, gas);
    for (std::size_t i = 0; i < gas.count; ++i) ASSERT_TRUE(near(scaled.positions[i] / scale, first.positions[i]));
  }
  gas.radius = 0.5;
  gas.seed = 2;
  EXPECT_FALSE(start_of(2, gas).positions == first.positions);
}

TEST(GasStart, OfACrystalReachesClosePacking) {
  const GasBalls disks = sound_start(2, {.count = 900, .packing = 0.9068, .start = GasStart::crystal});
  EXPECT_NEAR(sixfold_order(disks), 1, 1e-12);
  EXPECT_NEAR(disks.domain.max.y / disks.domain.max.x, std::sqrt(0.75), 1e-12);
  for (const std::size_t count : {256, 600}) {
    std::size_t bonds = 0;
    for_all_pairs(
        sound_start(3, {.count = count, .packing = 0.7404, .start = GasStart::crystal}),
        [&](std::size_t, std::size_t, const Vector& offset) { bonds += dot(offset, offset) < 1.001 ? 1 : 0; });
    EXPECT_EQ(bonds, 6 * count);
  }
}

TEST(GasStart, GivesAdviceThatWorks) {
  for (const int dimension : {2, 3}) {
    for (const std::size_t count : {3, 7, 23, 59, 211, 701}) {
      for (const bool periodic : {true, false}) {
        for (const GasStart start : {GasStart::lattice, GasStart::crystal}) {
          Gas gas{.count = count, .packing = 0.95, .periodic = periodic, .start = start};
          gas.packing = advised(dimension, gas, "at most ");
          sound_start(dimension, gas);
          gas.packing += 2e-4;
          EXPECT_TRUE(refuses([&] { start_of(dimension, gas); }, {"packing"}));
        }
      }
    }
  }
  Gas gas{.count = 1001, .packing = 0.906, .start = GasStart::crystal};
  // 25 × 40, and 28 × 36: no count between them makes an even number of rows in a compact box.
  EXPECT_TRUE(refuses([&] { start_of(2, gas); }, {"1000 or 1008"}));
  EXPECT_TRUE(refuses([] { start_of(2, {1000, 0.906}); }, {"in a square", "\"crystal\"", "0.9068"}));
}

TEST(GasStart, TiltsACrystalThatDoesNotFitAlongTheAxes) {
  const GasBalls disks = sound_start(2, {1000, 0.885});
  EXPECT_GT(sixfold_order(disks), 0.99);
  EXPECT_EQ(disks.domain.max.x, disks.domain.max.y);
  sound_start(3, {700, 0.66});
}

TEST(GasStart, ListsEachSpeciesWithItsCountSpreadAndShareOfEnergy) {
  const Gas gas{.count = 20'000,
                .packing = 0.05,
                .mass = 2,
                .temperature = 3,
                .mixture = {{1}, {0, 9}, {2, 1, 200}},
                .polydispersity = 0.1};
  const GasBalls balls = start_of(2, gas);
  for (const auto& [first, end, radius, mass] : {std::tuple(0, 6667, 0.5, 2.0), {6667, 20'000, 1.0, 200.0}}) {
    const double count = end - first;
    double mean = 0;
    double variance = 0;
    double temperature = 0;
    Vector centre;
    for (int i = first; i < end; ++i) {
      ASSERT_EQ(balls.mass(i), mass);
      mean += balls.radius(i) / count;
      variance += std::pow(balls.radius(i) - radius, 2) / count;
      temperature += mass * dot(balls.velocities[i], balls.velocities[i]) / 2 / count;
      centre += balls.positions[i] / count;
    }
    EXPECT_NEAR(mean, radius, 1e-12);
    EXPECT_NEAR(std::sqrt(variance), 0.1 * radius, 1e-12);
    EXPECT_NEAR(temperature / 3, 1, 4 / std::sqrt(count));
    EXPECT_TRUE(near(centre / balls.domain.max.x, {0.5, 0.5}, 0.02)) << "the species are mixed";
  }
}

TEST(GasStart, RunsWithoutNotes) {
  for (const char* name : {"glass", "crystal"}) {
    const Result result = run(example_scene(name), 0.5);
    EXPECT_TRUE(result.notes.empty()) << name;
    EXPECT_NEAR(result.after.energy / result.before.energy, 1, 1e-12) << name;
  }
}

TEST(GasStart, IsReadAndWritten) {
  const std::string keys =
      R"("start": "crystal", "mixture": [{"share": 3, "mass": 2}, {"share": 1, "radius": 0.7}], "polydispersity": 0.1})";
  const auto saved = [](const std::string& gas) {
    return file_of(parse_scene(R"({"gas": {"count": 8, "packing": 0.1, )" + gas + "}"));
  };
  EXPECT_NE(saved(keys).find(keys), std::string::npos) << saved(keys);
  EXPECT_NE(saved(R"("start": "Automatic", "mixture": [], "polydispersity": 0})").find("\"seed\": 1}"),
            std::string::npos);
}

TEST(GasStart, NamesWhatIsWrong) {
  const auto refused = [](const std::string& keys, const std::vector<std::string>& words) {
    return refuses([&] { resolve(parse_scene(R"({"gas": {"count": 8, "packing": 0.1, )" + keys + "}}")); }, words);
  };
  EXPECT_TRUE(refused(R"("start": "cristal")", {"start", "crystal"}));
  EXPECT_TRUE(refused(R"("mixture": {"radius": 1})", {"mixture", "list"}));
  EXPECT_TRUE(refused(R"("mixture": [{}, {"radios": 1}])", {"species 1", "radius"}));
  EXPECT_TRUE(refused(R"("mixture": [{"mass": 0}])", {"species 0", "mass", "positive"}));
  EXPECT_TRUE(refused(R"("mixture": [{}, {"share": -1}])", {"species 1", "share"}));
  EXPECT_TRUE(refused(R"("mixture": [{"share": 0}])", {"every", "share"}));
  EXPECT_TRUE(refused(R"("mixture": [{}, {"share": 0.01}])", {"species 1", "none of the 8"}));
  EXPECT_TRUE(refused(R"("polydispersity": 10)", {"polydispersity", "0.5"}));
  EXPECT_TRUE(refuses([] { start_of(2, {100, 70}); }, {"packing", "below 1"}));
}

} // namespace
} // namespace carom::test
