// What each law promises, on seeded random clusters in 2D and 3D.
#include "resolver/resolver.hpp"
#include "scene/scene_impact.hpp"
#include "support/expect.hpp"
#include "support/random_scenes.hpp"

namespace carom::test {
namespace {

using namespace detail;

/// A light body that rattles this often between heavy ones magnifies round-off without bound.
bool is_chaotic(const Result& result) { return result.collisions > 5000; }

class LawProperty : public testing::TestWithParam<LawInfo> {
protected:
  static bool may_pull() { return GetParam().law == Law::bilateral; }

  /// On hard clusters these reach a guard, which may cost energy and then says so.
  static bool is_guarded() {
    return GetParam().law == Law::serial || GetParam().law == Law::hybrid || GetParam().law == Law::symmetric;
  }
  /// These integrate a differential equation, to 1e-10 a step.
  static bool is_integrated() { return GetParam().law == Law::spring || GetParam().law == Law::hertz; }
  static double repeatability(const Result& result) {
    return (is_integrated() ? 1e-6 : 1e-9) * static_cast<double>(10 + result.collisions);
  }

  /// Calls `check(scene, result)` on clusters with and without joints, at each mass ratio.
  static void for_clusters(bool walls, const std::vector<double>& restitutions, const std::vector<double>& mass_ratios,
                           const std::function<void(const Scene&, const Result&)>& check) {
    const std::uint64_t usual = is_integrated() ? 4 : 24;
    std::uint64_t first_seed = 1;
    for (const double mass_ratio : mass_ratios) {
      for (const double restitution : restitutions) {
        for (std::uint64_t i = 0; i < seeds(usual) && !HasFailure(); ++i) {
          // Springs take as many steps as the lightest body makes swings, so their masses are kept closer.
          Scene scene =
              random_cluster(first_seed + i, {walls, i / 2 % 2 == 1,
                                              is_integrated() ? std::min(mass_ratio, 1e2) : mass_ratio, restitution});
          scene.options.order = Order::listed;
          if (is_guarded()) scene.options.step_limit = 100'000;
          scene.options.law = GetParam().law;
          SCOPED_TRACE(file_of(scene));
          check(scene, resolve(scene));
        }
        first_seed += std::max(usual, seeds(usual)); // a shorter run tries some of the usual scenes
      }
    }
  }

  static void expect_same_from(const View& view, bool walls = true) {
    const bool relists = view.reversed_order || view.mirrored || view.angle != 0;
    if (relists && GetParam().law == Law::serial) GTEST_SKIP() << "serial depends on the order of contacts";
    // Plastic steps leave contacts equally fast, and round-off then decides which one hybrid takes.
    const auto restitutions = GetParam().law == Law::hybrid ? std::vector{1.0, 0.7} : std::vector{1.0, 0.7, 0.0, -1.0};
    for_clusters(walls, restitutions, {10, 1e9}, [&](const Scene& scene, const Result& result) {
      if (is_chaotic(result) || has_note(result.notes, "limit")) return;
      const Result seen = resolve(view(scene));
      const View unboosted{.length_unit = view.length_unit,
                           .time_unit = view.time_unit,
                           .mass_unit = view.mass_unit,
                           .reversed_order = view.reversed_order};
      // Each step may fall on either side of the law's 1e-9 window for ties.
      EXPECT_LE(motion_distance(seen.scene, view(result.scene), unboosted(scene)), repeatability(result));
    });
  }
};

double fastest_approach(const Result& result) {
  double fastest = 0;
  for (const ContactResult& contact : result.contacts) fastest = std::max(fastest, -contact.before);
  return fastest;
}

TEST_P(LawProperty, KeepsMomentumAndAngularMomentum) {
  for_clusters(false, {1, 0.5, 0, -1}, {1, 1e3, 1e9}, [](const Scene& scene, const Result& result) {
    double scale = 0;
    for (const Body& body : scene.bodies) scale += body.mass * (length(body.velocity) + length(body.spin));
    EXPECT_TRUE(near(result.after.momentum, result.before.momentum, 1e-12 * scale));
    EXPECT_TRUE(near(result.after.angular_momentum, result.before.angular_momentum, 1e-11 * scale));
  });
}

TEST_P(LawProperty, NeverGainsEnergy) {
  for (const bool walls : {false, true}) {
    for_clusters(walls, {0.9, 0.3, 0, -1}, {1, 1e3, 1e9}, [](const Scene&, const Result& result) {
      EXPECT_LE(result.after.energy, result.before.energy * (1 + 1e-12));
    });
  }
}

TEST_P(LawProperty, KeepsEnergyWhenElastic) {
  for (const bool walls : {false, true}) {
    for_clusters(walls, {1}, {1, 1e3, 1e6, 1e9}, [](const Scene&, const Result& result) {
      double noted = 0; // locked contacts that start with a speed lose it
      for (const Note& note : result.notes)
        noted += note.code == "locked" || (is_guarded() && note.code == "limit") ? note.energy : 0;
      EXPECT_NEAR(result.after.energy + noted, result.before.energy, 1e-12 * result.before.energy);
    });
  }
}

TEST_P(LawProperty, PullsOnlyWhereItSaysSo) {
  for_clusters(true, {1, 0.6, 0, -1}, {1, 1e3, 1e9}, [](const Scene&, const Result& result) {
    if (!may_pull()) {
      EXPECT_FALSE(has_note(result.notes, "pull"));
    }
    if (has_note(result.notes, "pull")) return;
    const double round_off = may_pull() ? 1e-10 * result.scene.bodies[1].mass : 0; // the heaviest
    for (const ContactResult& contact : result.contacts) EXPECT_GE(contact.impulse, -round_off);
  });
}

TEST_P(LawProperty, LeavesNothingApproachingOrReversesEverything) {
  for_clusters(true, {1, 0.6, 0}, {1, 1e3, 1e9}, [](const Scene& scene, const Result& result) {
    EXPECT_TRUE(is_guarded() || !has_note(result.notes, "limit"));
    EXPECT_LE(result.residual, 1e-9);
    const double tolerance = 1e-11 * std::max(fastest_approach(result), 1.0);
    for (const ContactResult& contact : result.contacts) {
      if (!may_pull()) {
        EXPECT_GE(contact.after, -tolerance);
      } else if (!has_note(result.notes, "locked")) {
        // Impulses of 1e9 that cancel on a body of mass 1 leave their round-off in its velocity.
        EXPECT_NEAR(contact.after, -scene.restitution * contact.before, tolerance + 1e-15 * scene.bodies[1].mass);
      }
    }
  });
}

TEST_P(LawProperty, KeepsJointsTogether) {
  for_clusters(true, {1, 0.5}, {1, 1e9}, [](const Scene&, const Result& result) {
    for (const Joint& joint : result.scene.joints) {
      const auto velocity_at = [&](std::size_t index, const Vector& point) {
        if (index == ground) return Vector{};
        const Body& body = result.scene.bodies[index];
        return body.velocity + cross(body.spin, point - body.position);
      };
      const Vector slip = velocity_at(joint.b, joint.points[has_two_points(joint.kind) ? 1 : 0]) -
                          velocity_at(joint.a, joint.points[0]);
      if (joint.kind == JointKind::rod) {
        EXPECT_NEAR(dot(slip, joint.points[1] - joint.points[0]), 0, 1e-9);
      } else if (joint.kind != JointKind::rope) {
        EXPECT_TRUE(near(joint.kind == JointKind::slider ? cross(slip, joint.axis) : slip, {}, 1e-9));
      }
    }
  });
}

TEST_P(LawProperty, IgnoresTheOrderOfBodies) { expect_same_from({.reversed_order = true}); }
TEST_P(LawProperty, IgnoresRotation) {
  expect_same_from({.angle = 0.7, .orientation = {0.5, -0.3, 0.8, 0.1}, .shift = {3, -7, 2}});
}
TEST_P(LawProperty, IgnoresMirroring) { expect_same_from({.mirrored = true}); }
TEST_P(LawProperty, IgnoresAMovingFrame) { expect_same_from({.boost = {5, -3, 4}}, false); }
TEST_P(LawProperty, IgnoresUnitsOfAtoms) {
  expect_same_from({.length_unit = 3e-10, .time_unit = 1e-12, .mass_unit = 7e-26});
}
TEST_P(LawProperty, IgnoresUnitsOfPlanets) {
  expect_same_from({.length_unit = 6e6, .time_unit = 9e4, .mass_unit = 6e24});
}

TEST_P(LawProperty, GivesTheSameThroughTheDenseAndTheSparseSolver) {
  for_clusters(true, {1, 0.7, 0}, {1, 1e2, 1e9}, [](const Scene& scene, const Result& result) {
    if (is_chaotic(result)) return;
    const Model<double> model(scene);
    const SceneImpact<double> impact(model);
    Resolver<double> dense(Index{1000});
    Resolver<double> sparse(Index{0});
    const Result by_dense = impact.resolve(scene.options, dense);
    const Result by_sparse = impact.resolve(scene.options, sparse);
    EXPECT_LE(motion_distance(by_dense.scene, by_sparse.scene, scene), is_integrated() ? repeatability(result) : 1e-7);
  });
}

INSTANTIATE_TEST_SUITE_P(Laws, LawProperty, testing::ValuesIn(laws().begin(), laws().end()),
                         [](const auto& instance) { return std::string(instance.param.name); });

} // namespace
} // namespace carom::test
