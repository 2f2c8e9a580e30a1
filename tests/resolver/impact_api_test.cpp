// The ways in for those who have an engine of their own.
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

#include <cmath>

namespace carom::test {
namespace {

TEST(FromBodies, UsesTheFullInertiaTensor) {
  Inertia inertia(2, 3, 4);
  inertia.rows[0].y = inertia.rows[1].x = 0.5;
  inertia.rows[1].z = inertia.rows[2].y = -1;
  inertia.rows[0].z = inertia.rows[2].x = 0.25;
  const RigidBody body{.velocity = {0, 0, -1}, .spin = {0.1, 0.2, 0.3}, .mass = 2, .inertia = inertia};
  const Vector point{1, 2, -1};
  const Vector up{0, 0, 1};
  const BodyImpact result =
      resolve({body}, {{.a = ground, .b = 0, .point = point, .normal = up * 7.0, .restitution = 0.5}});

  using detail::operator*;
  const RigidBody& after = result.bodies[0];
  EXPECT_TRUE(near((after.velocity - body.velocity) * body.mass, up * result.impulse[0]));
  EXPECT_TRUE(near(inertia * (after.spin - body.spin), cross(point, up) * result.impulse[0]));
  EXPECT_NEAR((after.velocity + cross(after.spin, point)).z, -0.5 * (body.velocity + cross(body.spin, point)).z, 1e-12);
}

TEST(FromBodies, TakesJointsAndSpinningWalls) {
  const std::vector<RigidBody> bodies{{.spin = {0, 0, 1}, .fixed = true}, {.position = {2, 1}, .inertia = 4}};
  const BodyImpact result =
      resolve(bodies, {{.a = 0, .b = 1, .point = {3, 0}, .normal = {0, 1}},
                       {.a = ground, .b = 1, .normal = {0, 0, 1}, .kind = ContactKind::angular_joint}});
  EXPECT_TRUE(near(result.bodies[1].velocity, {0, 6}));
  EXPECT_TRUE(near(result.bodies[1].spin, {}));
  EXPECT_NEAR(result.impulse[1], -6, 1e-12);
}

TEST(FromBodies, RefusesBadInputByIndex) {
  const Contact contact{.a = 0, .b = 1, .normal = {1, 0}};
  EXPECT_TRUE(refuses([&] { resolve({{}, {.mass = 0}}, {contact}); }, {"body 1", "mass"}));
  EXPECT_TRUE(refuses([&] { resolve({{}, {.inertia = Inertia(1, -1, 1)}}, {contact}); }, {"body 1", "inertia"}));
  EXPECT_TRUE(refuses([&] { resolve({{.velocity = {NAN, 0}}, {}}, {contact}); }, {"body 0", "finite"}));
  EXPECT_TRUE(refuses([&] { resolve({RigidBody{}}, {contact}); }, {"contact 0", "no body 1"}));
  EXPECT_TRUE(refuses([&] { resolve({{}, {}}, {{.a = 0, .b = 1}}); }, {"contact 0", "normal"}));
  EXPECT_TRUE(
      refuses([&] { resolve({{}, {}}, {{.a = 0, .b = 1, .normal = {1, 0}, .restitution = 2}}); }, {"restitution"}));
}

TEST(FromMatrices, GivesTheSameInAnyCoordinates) {
  // The cradle in coordinates q with velocity = T q, so that the mass matrix TᵀT is full.
  const std::array<Vector, 3> t{{{2, 1, 0}, {0, 1, -1}, {1, 0, 3}}};
  MatrixProblem problem{.mass = Matrix::zero(3, 3), .jacobian = Matrix::zero(2, 3), .velocity = {0.6, -0.2, -0.2}};
  for (int j = 0; j < 3; ++j) {
    const auto column = static_cast<std::size_t>(j);
    for (int k = 0; k < 3; ++k) {
      for (const Vector& row : t)
        problem.mass.entries.push_back({column, static_cast<std::size_t>(k), row[j] * row[k]});
    }
    for (std::size_t contact = 0; contact < 2; ++contact) {
      problem.jacobian.entries.push_back({contact, column, t.at(contact + 1)[j] - t.at(contact)[j]});
    }
  }
  const MatrixImpact result = resolve(problem);
  const Vector q{result.velocity[0], result.velocity[1], result.velocity[2]};
  EXPECT_TRUE(near({dot(t[0], q), dot(t[1], q), dot(t[2], q)}, {0, 0, 1}));
  EXPECT_TRUE(near({result.impulse[0], result.impulse[1]}, {1, 1}));
}

TEST(FromMatrices, TakesMovingWallsAndNoContactsAtAll) {
  EXPECT_EQ(resolve({.mass = {{2}}, .jacobian = {{1}}, .velocity = {0}, .wall_speed = {-1}}).velocity[0], 2);
  EXPECT_EQ(resolve({.mass = {{2}}, .velocity = {3}}).velocity[0], 3);
}

TEST(FromMatrices, RefusesBadInput) {
  const auto refused = [](const MatrixProblem& problem, const std::string& word) {
    return refuses([&] { resolve(problem); }, {word});
  };
  EXPECT_TRUE(refused({.mass = {{1}}, .velocity = {1, 2}}, "2 velocities"));
  EXPECT_TRUE(refused({.mass = {{1, 2}, {2, 1}}, .velocity = {1, 2}}, "positive definite"));
  EXPECT_TRUE(refused({.mass = {{2, 1}, {0, 2}}, .velocity = {1, 2}}, "symmetric"));
  EXPECT_TRUE(refused({.mass = {{1}}, .jacobian = {{1, 2}}, .velocity = {1}}, "jacobian"));
  EXPECT_TRUE(refused({.mass = {{1}}, .jacobian = {{INFINITY}}, .velocity = {1}}, "finite"));
  EXPECT_TRUE(refused({.mass = {{1}}, .jacobian = {{1}}, .velocity = {1}, .restitution = {1, 1}}, "restitution"));
  EXPECT_TRUE(refused({.mass = {{1}}, .jacobian = {{0}}, .velocity = {1}, .wall_speed = {-1}}, "crush"));
}

} // namespace
} // namespace carom::test
