// Friction inside an impact, under each law that takes it.
#include "scene/scene_impact.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

#include <sstream>

namespace carom::test {
namespace {

using namespace detail;

std::vector<LawInfo> rigid_laws_with_friction() {
  std::vector<LawInfo> chosen;
  std::copy_if(laws().begin(), laws().end(), std::back_inserter(chosen), [](const LawInfo& info) {
    return info.takes_friction && info.law != Law::spring && info.law != Law::hertz;
  });
  return chosen;
}

Scene rough_scene(int dimension, double restitution, double friction, std::vector<Body> bodies,
                  Law law = Law::cascade) {
  Scene scene{.dimension = dimension, .bodies = std::move(bodies)};
  scene.restitution = restitution;
  scene.friction = friction;
  scene.options.law = law;
  return scene;
}

/// A cue ball and a triangle, mirrored in y = 0.
std::vector<Body> tight_rack(int rows) {
  std::vector<Body> balls{ball({-1, 0}, {1, 0})};
  for (int row = 0; row < rows; ++row) {
    for (int place = 0; place <= row; ++place) balls.push_back(ball({row * std::sqrt(0.75), place - row / 2.0}));
  }
  return balls;
}

double asymmetry(const std::vector<Body>& bodies) {
  double worst = 0;
  for (const Body& a : bodies) {
    for (const Body& b : bodies) {
      if (length(a.position - Vector{b.position.x, -b.position.y, b.position.z}) > 1e-6) continue;
      worst = std::max({worst, length(a.velocity - Vector{b.velocity.x, -b.velocity.y, b.velocity.z}),
                        length(a.spin + Vector{b.spin.x, -b.spin.y, b.spin.z})});
    }
  }
  return worst;
}

class FrictionLaw : public testing::TestWithParam<LawInfo> {
protected:
  static Result outcome(int dimension, double restitution, double friction, std::vector<Body> bodies) {
    return resolve(rough_scene(dimension, restitution, friction, std::move(bodies), GetParam().law));
  }

  static void for_clusters(bool walls, const std::function<void(const Scene&, const Result&)>& check) {
    std::uint64_t seed = 0;
    for (const double mass_ratio : {1.0, 100.0, 1e6}) {
      for (const double restitution : {1.0, 0.5, 0.0, -1.0}) {
        for (std::uint64_t i = 0; i < seeds(18) && !HasFailure(); ++i) {
          const double friction = std::array{0.1, 0.6, -1.5}.at(i / 6 % 3);
          Scene scene = random_cluster(++seed, {walls, i % 5 < 2, mass_ratio, restitution, friction});
          scene.options.law = GetParam().law;
          scene.options.step_limit = 2000;
          SCOPED_TRACE(testing::Message() << "seed " << seed);
          check(scene, resolve(scene));
        }
      }
    }
  }
};

TEST_P(FrictionLaw, ADiskSkidsThroughout) {
  const Result result = outcome(2, 0.5, 0.1, {ball({0, 0.5}, {3, -2}), plane({0, 1}, {})});
  EXPECT_TRUE(has_velocities(result, {{2.7, 1}}));
  EXPECT_NEAR(result.scene.bodies[0].spin.z, -1.2, 1e-12);
  const ContactResult& contact = result.contacts.at(0);
  EXPECT_TRUE(near(contact.friction_impulse, {contact.b == 0 ? -0.3 : 0.3, 0}));
}

TEST_P(FrictionLaw, ADiskWhoseSlipStopsKeepsTwoThirdsOfItsSpeed) {
  const Result result = outcome(2, 0.5, 0.5, {ball({0, 0.5}, {3, -2}), plane({0, 1}, {})});
  EXPECT_TRUE(has_velocities(result, {{2, 1}}));
  EXPECT_NEAR(result.scene.bodies[0].spin.z, -4, 1e-12);
}

TEST_P(FrictionLaw, ASphereIsRubbedAgainstItsSlipInAnyDirection) {
  Body sphere = ball({0, 0, 0.5}, {3, 0, -2});
  sphere.spin = {8, 0, 5}; // so it slips at (3, 4)
  const std::vector bodies{sphere, plane({0, 0, 1}, {})};
  const Result skid = outcome(3, 0.5, 0.1, bodies);
  EXPECT_TRUE(has_velocities(skid, {{3 - 0.18, -0.24, 1}}));
  EXPECT_TRUE(near(skid.scene.bodies[0].spin, {8 - 1.2, 0.9, 5}));
  EXPECT_TRUE(has_velocities(outcome(3, 0.5, 1, bodies), {{3 - 6 / 7.0, -8 / 7.0, 1}}));
}

TEST_P(FrictionLaw, ABeltDragsADisk) {
  EXPECT_TRUE(has_velocities(outcome(2, 1, 1, {ball({0, 0.5}, {0, -1}), plane({0, 1}, {}, {3, 0})}), {{1, 1}}));
}

TEST_P(FrictionLaw, ACutShotThrowsTheObjectBall) {
  // The tangent of the throw is the lesser of the friction and 2 tan(cut) / 7 (1 + e).
  for (const double cut : {0.1, 1.0}) {
    const Vector thrown = outcome(3, 0.95, 0.06, {ball({}, {1, cut}), ball({1, 0})}).scene.bodies[1].velocity;
    EXPECT_TRUE(near(thrown, Vector{1, std::min(0.06, 2 * cut / (7 * 1.95))} * 0.975));
  }
}

TEST_P(FrictionLaw, HousnersBlockRocks) {
  Body block = box({1, 4}, {0, 2}, {2, -0.5});
  block.spin.z = -1;
  EXPECT_NEAR(outcome(2, 0, 2, {block, plane({0, 1}, {})}).scene.bodies[0].spin.z, -(1 - 1.5 / 17), 1e-12);
}

TEST_P(FrictionLaw, KanesPendulumGainsNothing) {
  const auto along = [](double degrees) {
    const double angle = degrees * std::acos(-1.0) / 180;
    return Vector{std::sin(angle), -std::cos(angle)};
  };
  const Vector knee = 2.0 * along(20);
  const Vector foot = knee + 2.0 * along(30);
  const std::vector<RigidBody> rods{{knee / 2.0, -0.05 * left_of(knee), {0, 0, -0.1}, 3, 1.0},
                                    {(knee + foot) / 2.0, -0.1 * left_of(foot), {0, 0, -0.2}, 3, 1.0}};
  std::vector<Contact> contacts{
      {.a = ground, .b = 1, .point = foot, .normal = {0, 1}, .restitution = 0.7, .friction = 0.5}};
  for (const Vector axis : {Vector{1, 0}, {0, 1}}) {
    contacts.push_back({ground, 0, {}, axis, 0, ContactKind::joint});
    contacts.push_back({0, 1, knee, axis, 0, ContactKind::joint});
  }
  const auto energy = [](const std::vector<RigidBody>& bodies) {
    double sum = 0;
    for (const RigidBody& rod : bodies) sum += (3 * length_squared(rod.velocity) + length_squared(rod.spin)) / 2;
    return sum;
  };
  const BodyImpact result = resolve(rods, contacts, {GetParam().law});
  // The largest restitution that gains nothing loses nothing either.
  EXPECT_NEAR(energy(result.bodies), energy(rods), 1e-12);
  EXPECT_TRUE(has_note(result.notes, "gain"));
  const RigidBody& lower = result.bodies[1];
  EXPECT_GT((lower.velocity + cross(lower.spin, along(30))).y, 0.01);
  for (const RigidBody& rod : result.bodies) EXPECT_EQ((Vector{rod.spin.x, rod.spin.y, rod.velocity.z}), Vector{});
  EXPECT_EQ(result.friction_impulse[0].z, 0);
  EXPECT_EQ(result.friction_impulse[1], Vector{});
}

TEST_P(FrictionLaw, AWedgeEnds) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    for (const double friction : {0.05, 0.5, 5.0}) {
      const Vector side = unit(Vector{1, 0.1});
      const Vector other{-side.x, side.y};
      const Result result =
          outcome(2, restitution, friction, {ball({}, {0, -1}), plane(side, side * -0.5), plane(other, other * -0.5)});
      EXPECT_LE(result.after.energy, result.before.energy * (1 + 1e-12));
      for (const ContactResult& contact : result.contacts) EXPECT_GE(contact.after, -1e-11);
      EXPECT_FALSE(has_note(result.notes, "friction"));
    }
  }
}

TEST_P(FrictionLaw, LockedContactsRubOnlyAsHardAsTheyMustPush) {
  const auto in_slot = [](Vector velocity) {
    return outcome(2, 1, 0.1, {ball({}, velocity), plane({0, 1}, {0, -0.5}), plane({0, -1}, {0, 0.5})});
  };
  EXPECT_TRUE(has_velocities(in_slot({3, 0}), {{3, 0}}));
  EXPECT_TRUE(has_velocities(in_slot({3, -1}), {{2.9, 0}}));
}

TEST_P(FrictionLaw, AStepWithNoAnswerSaysSoAndStillStopsTheApproach) {
  // A belt drags a body that cannot turn into a wedge. The harder the wall pushes back, the harder it drags.
  const std::vector<RigidBody> bodies{{.velocity = {0, -1}}, {.velocity = {0, -10}, .fixed = true}};
  const Vector wall = unit(Vector{-1, 0.1});
  const BodyImpact result = resolve(bodies,
                                    {{.a = 1, .b = 0, .normal = {1, 0}, .restitution = 0, .friction = 1},
                                     {.a = ground, .b = 0, .normal = wall, .restitution = 0}},
                                    {GetParam().law});
  const Vector after = result.bodies[0].velocity;
  EXPECT_TRUE(has_note(result.notes, "friction") || has_note(result.notes, "limit"));
  if (GetParam().law == Law::simultaneous) {
    EXPECT_TRUE(has_note(result.notes, "friction"));
  }
  EXPECT_GE(after.x, -1e-9);
  EXPECT_GE(dot(after, wall), -1e-9);
  EXPECT_LE(length_squared(after) / 2, 0.5 + dot(result.friction_impulse[0], bodies[1].velocity));
  EXPECT_LE(length(result.friction_impulse[0]), result.impulse[0] * (1 + 1e-12));
}

TEST_P(FrictionLaw, KeepsBothMomenta) {
  for_clusters(false, [](const Scene& scene, const Result& result) {
    double scale = 0;
    for (const Body& body : scene.bodies) scale += body.mass * (length(body.velocity) + length(body.spin));
    EXPECT_TRUE(near(result.after.momentum, result.before.momentum, 1e-12 * scale));
    EXPECT_TRUE(near(result.after.angular_momentum, result.before.angular_momentum, 1e-11 * scale));
  });
}

TEST_P(FrictionLaw, GainsNothingLeavesNothingApproachingAndKeepsToTheCones) {
  for (const bool walls : {false, true}) {
    for_clusters(walls, [](const Scene& scene, const Result& result) {
      const Model<double> model(scene);
      EXPECT_LE(result.after.energy, result.before.energy * (1 + 1e-11));
      for (const ContactResult& contact : result.contacts) {
        EXPECT_GE(contact.after, -1e-9);
        EXPECT_LE(length(contact.friction_impulse),
                  model.friction(contact.a, contact.b)[0] * contact.impulse * (1 + 1e-12));
        EXPECT_LE(std::abs(dot(contact.friction_impulse, contact.normal)), 1e-12 * contact.impulse);
      }
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Laws, FrictionLaw, testing::ValuesIn(rigid_laws_with_friction()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(FrictionImpact, ABoxThatLandsFlatIsNotRubbed) {
  for (const Law law : {Law::cascade, Law::simultaneous, Law::hybrid}) {
    const Result result =
        resolve(rough_scene(3, 0.5, 0.8, {box({1, 2, 3}, {0, 0, 1.5}, {0, 0, -2}), plane({0, 0, 1}, {})}, law));
    EXPECT_TRUE(has_velocities(result, {{0, 0, 1}}));
    ASSERT_EQ(result.contacts.size(), 4U);
    for (const ContactResult& corner : result.contacts) {
      EXPECT_NEAR(corner.impulse, 0.75, 1e-11);
      EXPECT_TRUE(near(corner.friction_impulse, {}, 1e-11));
    }
  }
}

TEST(FrictionImpact, AHeavyBoxSlidesOnALightOne) {
  for (const double mass : {1e3, 1e6, 1e9}) {
    Scene scene = rough_scene(2, 0, 0.25, {box({2, 1}, {0, 1.5}, {1, -1}), box({4, 1}, {0, 0.5}), plane({0, 1}, {})},
                              Law::simultaneous);
    scene.bodies[0].mass = mass;
    scene.bodies[2].surface.friction = 1;
    EXPECT_TRUE(has_velocities(resolve(scene), {{0.75, 0}, {}}, 1e-10)) << mass;
  }
}

TEST(FrictionImpact, ASymmetricRackStaysSymmetric) {
  for (const Law law : {Law::cascade, Law::simultaneous, Law::hertz}) {
    for (const int dimension : {2, 3}) {
      for (const double restitution : {1.0, 0.95, 0.5, 0.0}) {
        for (const double friction : {0.05, 0.5}) {
          Scene scene = rough_scene(dimension, restitution, friction, tight_rack(5), law);
          if (dimension == 3) scene.bodies[0].spin.y = 2;
          if (dimension == 3) scene.bodies.push_back(plane({0, 0, 1}, {0, 0, -0.5}));
          EXPECT_LE(asymmetry(resolve(scene).scene.bodies), 1e-9)
              << law_name(law) << dimension << ' ' << restitution << ' ' << friction;
        }
      }
    }
  }
}

TEST(FrictionImpact, OrderViewAndUnitsDoNotMatter) {
  const View& view = odd_view;
  for (std::uint64_t seed = 0; seed < seeds(120); ++seed) {
    Scene scene = random_cluster(seed, {seed % 5 < 2, seed % 7 < 2, 10, 0.7, 0.3});
    scene.options.law = seed / 6 % 2 == 0 ? Law::cascade : Law::simultaneous;
    const Result result = resolve(scene);
    // Each step of a cascade may fall on either side of its window for ties.
    EXPECT_LE(motion_distance(resolve(view(scene)).scene, view(result.scene), view(scene)),
              1e-9 * static_cast<double>(10 + result.collisions))
        << seed;
  }
}

TEST(FrictionImpact, TheClothDoesNotDeadenABreak) {
  std::vector<Body> bodies = tight_rack(5);
  bodies[0].spin.y = 2;
  bodies[0].velocity.y = 0.03;
  bodies.push_back(plane({0, 0, 1}, {0, 0, -0.5}));
  bodies.back().surface.restitution = 0.5;
  bodies.back().surface.friction = 0.8;
  const Result result = resolve(rough_scene(3, 0.95, 0.05, bodies));
  // Of 0.7. One plastic hit of the cue ball would cost 0.25.
  EXPECT_GT(result.after.energy, 0.5);
  EXPECT_LT(result.collisions, 1000U);
}

TEST(FrictionImpact, AListedContactHasItsOwnFriction) {
  Scene scene = rough_scene(2, 0.5, 0.5, {ball({0, 0.5}, {3, -2})});
  scene.contacts = {{.a = ground, .b = 0, .normal = {0, 1}, .friction = 0.1}};
  const Result result = resolve(scene);
  EXPECT_TRUE(has_velocities(result, {{2.7, 1}}));
  EXPECT_NEAR(result.scene.bodies[0].spin.z, -1.2, 1e-12);
}

TEST(FrictionImpact, TheOtherLawsRefuseItAndAreLeftOutOfAComparison) {
  for (const LawInfo& info : laws()) {
    if (info.takes_friction) continue;
    EXPECT_TRUE(
        refuses([&] { resolve(rough_scene(2, 1, 0.1, tight_rack(2), info.law)); },
                {std::string(info.name), "friction", "cascade, simultaneous, serial, hybrid, spring and hertz"}));
    EXPECT_NO_THROW(resolve(rough_scene(2, 1, 0, tight_rack(2), info.law)));
  }
  Scene scene = rough_scene(2, 1, 0.1, tight_rack(2));
  const Comparison comparison = compare(scene);
  ASSERT_EQ(comparison.outcomes.size(), 6U);
  EXPECT_EQ(comparison.outcomes[0].keeps_symmetry, true);
  std::ostringstream table;
  write_table(table, comparison);
  EXPECT_NE(table.str().find("reflections take no friction"), std::string::npos);
  scene.bodies[0].spin.z = 1;
  EXPECT_EQ(compare(scene).outcomes[0].keeps_symmetry, std::nullopt);
}

TEST(FrictionImpact, RefusesABadCoefficient) {
  const auto with = [](double friction, ContactKind kind) {
    return [=] { resolve({RigidBody{}}, {{ground, 0, {}, {0, 1}, 1, kind, 1, friction}}); };
  };
  EXPECT_TRUE(refuses(with(-1, ContactKind::contact), {"contact 0", "friction"}));
  EXPECT_TRUE(refuses(with(forever, ContactKind::contact), {"contact 0", "friction"}));
  EXPECT_TRUE(refuses(with(1, ContactKind::joint), {"joint", "friction"}));
}

} // namespace
} // namespace carom::test
