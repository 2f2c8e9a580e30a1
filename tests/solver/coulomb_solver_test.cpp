// The friction solver on bare problems. Answers are checked against Coulomb's law, clause by clause.
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

#include <carom/friction.hpp>

namespace carom::test {
namespace {

using namespace detail;

Vector part_of(const std::vector<double>& values, std::size_t contact, int dimension) {
  Vector part;
  for (int k = 0; k < dimension; ++k) part[k] = values[contact * dimension + k];
  return part;
}

testing::AssertionResult obeys_coulomb(const FrictionProblem& problem, const FrictionSolution& solution) {
  if (!solution.converged) return testing::AssertionFailure() << "the residual is " << solution.residual;
  std::vector<double> speeds = problem.free_speed;
  for (const auto& [row, column, value] : problem.response.entries) speeds[row] += value * solution.impulse[column];
  for (std::size_t i = 0; i < problem.friction.size(); ++i) {
    const Vector r = part_of(solution.impulse, i, problem.dimension);
    const Vector u = part_of(speeds, i, problem.dimension);
    const double limit = problem.friction[i] * r.x;
    const double noise = 1e-8 * (1 + r.x);
    const bool in_cone = r.x >= 0 && std::hypot(r.y, r.z) <= limit * (1 + 1e-14);
    const bool closes = u.x >= -1e-8 && r.x * u.x <= noise;
    const bool resists = r.y * u.y + r.z * u.z + limit * std::hypot(u.y, u.z) <= noise;
    if (!in_cone || !closes || !resists || !near(part_of(solution.speed, i, problem.dimension), u, noise)) {
      return testing::AssertionFailure() << "contact " << i << " has r = " << testing::PrintToString(r)
                                         << " and u = " << testing::PrintToString(u);
    }
  }
  return testing::AssertionSuccess();
}

/// Bodies of unit mass and inertia, whose contacts are added one by one.
class Assembly {
public:
  Assembly(int dimension, std::size_t bodies) : dimension_(dimension), on_body_(bodies) {}

  void add(std::size_t a, std::size_t b, Vector arm_a, Vector arm_b, Vector normal, double friction) {
    const auto [first, second] = perpendiculars(normal);
    const std::array directions{unit(normal), unit(first), unit(second)};
    for (int k = 0; k < dimension_; ++k) {
      const std::size_t row = friction_.size() * dimension_ + k;
      const Vector& force = directions.at(k);
      if (a != ground) on_body_[a].push_back({row, -force, -cross(arm_a, force)});
      on_body_[b].push_back({row, force, cross(arm_b, force)});
    }
    friction_.push_back(friction);
  }

  FrictionProblem problem(const std::function<Vector()>& next_velocity) const {
    const std::size_t size = friction_.size() * dimension_;
    FrictionProblem result{dimension_, Matrix::zero(size, size), std::vector(size, 0.0), friction_};
    for (const std::vector<Push>& pushes : on_body_) {
      const Vector velocity = next_velocity();
      for (const Push& p : pushes) {
        result.free_speed[p.row] += dot(p.force, velocity);
        for (const Push& q : pushes) {
          result.response.entries.push_back({p.row, q.row, dot(p.force, q.force) + dot(p.torque, q.torque)});
        }
      }
    }
    return result;
  }

private:
  struct Push {
    std::size_t row = 0;
    Vector force;
    Vector torque;
  };

  int dimension_;
  std::vector<std::vector<Push>> on_body_;
  std::vector<double> friction_;
};

Assembly tower(std::size_t height, double friction) {
  Assembly assembly(3, height);
  for (std::size_t level = 0; level < height; ++level) {
    for (const Vector corner : {Vector{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
      assembly.add(level == 0 ? ground : level - 1, level, corner + Vector{0, 0, 1}, corner - Vector{0, 0, 1},
                   {0, 0, 1}, friction);
    }
  }
  return assembly;
}

FrictionProblem falling_crystal(std::uint64_t seed, std::size_t count, double friction) {
  Random random(seed);
  const int dimension = 2 + static_cast<int>(seed % 2);
  const std::vector<Body> balls = random_crystal(random, dimension, count).bodies;
  const Vector up = axis_vector<double>(dimension - 1);
  Assembly assembly(dimension, count);
  for (std::size_t b = 0; b < count; ++b) {
    if (dot(balls[b].position, up) == 0) assembly.add(ground, b, {}, -up, up, friction);
    for (std::size_t a = 0; a < b; ++a) {
      const Vector apart = balls[b].position - balls[a].position;
      if (length(apart) < 1.01) assembly.add(a, b, apart, -apart, apart, seed % 3 == 0 && a % 2 == 0 ? 0 : friction);
    }
  }
  return assembly.problem([&] { return random_vector(random, dimension) - up; });
}

TEST(FrictionSolver, OneContactOpensSticksOrSlipsOnARoundCone) {
  const auto impulse = [](const std::vector<double>& speed) {
    return part_of(solve_friction({3, Matrix::diagonal({1, 2, 2}), speed, {0.5}}).impulse, 0, 3);
  };
  EXPECT_TRUE(near(impulse({1, 3, 4}), {}));
  EXPECT_TRUE(near(impulse({-6, 3, 4}), {6, -1.5, -2}));
  EXPECT_TRUE(near(impulse({-2, 3, 4}), {2, -0.6, -0.8}));
}

TEST(FrictionSolver, OneContactWithAnyResponse) {
  for (std::uint64_t seed = 0; seed < seeds(2000); ++seed) {
    Random random(seed);
    const int dimension = 2 + static_cast<int>(seed % 2);
    Assembly assembly(dimension, 1);
    assembly.add(ground, 0, {}, 3.0 * random_vector(random, dimension), random_vector(random, dimension),
                 random.uniform(0, 3));
    const FrictionProblem problem = assembly.problem([&] { return random_vector(random, dimension); });
    ASSERT_TRUE(obeys_coulomb(problem, solve_friction(problem))) << seed;
  }
}

TEST(FrictionSolver, ATowerSharesItsLoadEvenlyAndNeedsNoFriction) {
  const FrictionSolution solution = solve_friction(tower(12, 0.7).problem([] { return Vector{0, 0, -1}; }));
  for (std::size_t i = 0; i < 48; ++i) {
    const std::size_t level = i / 4;
    EXPECT_TRUE(near(part_of(solution.impulse, i, 3), {static_cast<double>(12 - level) / 4}, 1e-7));
  }
}

TEST(FrictionSolver, ShakenTowers) {
  for (std::uint64_t seed = 0; seed < seeds(20); ++seed) {
    Random random(seed);
    const FrictionProblem problem = tower(1 + seed % 14, random.uniform(0.1, 1)).problem([&] {
      return random_vector(random, 3) - Vector{0, 0, 1};
    });
    EXPECT_TRUE(obeys_coulomb(problem, solve_friction(problem))) << seed;
  }
}

TEST(FrictionSolver, RedundantPiles) {
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    const FrictionProblem problem = falling_crystal(seed, 4 + seed % 30, 0.1 + 0.2 * static_cast<double>(seed % 5));
    EXPECT_TRUE(obeys_coulomb(problem, solve_friction(problem))) << seed;
  }
}

TEST(FrictionSolver, AThousandContacts) {
  const FrictionProblem problem = falling_crystal(2, 460, 0.3);
  EXPECT_GT(problem.friction.size(), 1000U);
  EXPECT_TRUE(obeys_coulomb(problem, solve_friction(problem)));
}

TEST(FrictionSolver, UnitsDoNotMatter) {
  FrictionProblem problem = falling_crystal(5, 12, 0.4);
  const FrictionSolution plain = solve_friction(problem);
  for (Matrix::Entry& entry : problem.response.entries) entry.value *= 0x1p-70;
  for (double& speed : problem.free_speed) speed *= 0x1p40;
  const FrictionSolution scaled = solve_friction(problem);
  EXPECT_EQ(scaled.residual, plain.residual);
  for (std::size_t i = 0; i < plain.impulse.size(); ++i) EXPECT_EQ(scaled.impulse[i], plain.impulse[i] * 0x1p110);
}

TEST(FrictionSolver, SaysSoWhenThereIsNoAnswer) {
  Assembly vice(2, 1);
  vice.add(ground, 0, {}, {-1, 0}, {1, 0}, 0.5);
  vice.add(ground, 0, {}, {1, 0}, {-1, 0}, 0.5);
  FrictionProblem crushed = vice.problem([] { return Vector{}; });
  crushed.free_speed = {-1, 0, -1, 0};
  for (const FrictionProblem& problem : {crushed, FrictionProblem{2, Matrix::zero(2, 2), {-1, 0}, {0.5}}}) {
    const FrictionSolution solution = solve_friction(problem);
    EXPECT_FALSE(solution.converged);
    EXPECT_NEAR(solution.residual, 1, 0.1);
    EXPECT_LE(std::abs(solution.impulse[1]), 0.5 * solution.impulse[0]);
  }
}

TEST(FrictionSolver, RefusesBadInput) {
  const auto is_refused = [](const FrictionProblem& problem, const std::string& words, double tolerance = 1e-8) {
    return refuses([&] { solve_friction(problem, {tolerance}); }, {words});
  };
  const Matrix unit_response = Matrix::diagonal({1, 1});
  Matrix stray = unit_response;
  stray.entries.push_back({0, 2, 1});
  EXPECT_TRUE(solve_friction({}).converged);
  EXPECT_TRUE(is_refused({4, unit_response, {-1, 0}, {1}}, "2 or 3"));
  EXPECT_TRUE(is_refused({3, unit_response, {-1, 0}, {1}}, "free_speed"));
  EXPECT_TRUE(is_refused({3, unit_response, {-1, 0, 0}, {1}}, "2 by 2"));
  EXPECT_TRUE(is_refused({2, stray, {-1, 0}, {1}}, "column 2"));
  EXPECT_TRUE(is_refused({2, Matrix::diagonal({1, forever}), {-1, 0}, {1}}, "finite"));
  EXPECT_TRUE(is_refused({2, Matrix::diagonal({1, -1}), {-1, 0}, {1}}, "negative"));
  EXPECT_TRUE(is_refused({2, unit_response, {-forever, 0}, {1}}, "finite"));
  EXPECT_TRUE(is_refused({2, unit_response, {-1, 0}, {-1}}, "friction"));
  EXPECT_TRUE(is_refused({2, unit_response, {-1, 0}, {1}}, "tolerance", 0));
}

} // namespace
} // namespace carom::test
