// The laws that take contacts in turn, by reflection or through springs; traces; and custom laws.
#include "support/expect.hpp"

#include <cmath>
#include <set>

namespace carom::test {
namespace {

Scene row_of(std::size_t count, Law law) {
  Scene scene{.options = {law}};
  for (std::size_t i = 0; i < count; ++i) scene.bodies.push_back(ball({static_cast<double>(i), 0}));
  scene.bodies[0].velocity = {1, 0};
  return scene;
}

TEST(Serial, FollowsItsOrder) {
  Scene scene = example_scene("two-hit-one", Law::serial);
  std::swap(scene.bodies[0], scene.bodies[2]);
  scene.options.trace = true;
  scene.options.order = Order::listed;
  EXPECT_EQ(resolve(scene).trace.at(0).impulses.at(0), 1);
  scene.options.order = Order::fastest;
  EXPECT_EQ(resolve(scene).trace.at(0).impulses.at(0), 2);
  scene.options.order = Order::random;
  std::multiset<double> firsts;
  for (scene.options.seed = 0; scene.options.seed < 400; ++scene.options.seed)
    firsts.insert(resolve(scene).trace.at(0).impulses.at(0));
  EXPECT_NEAR(static_cast<double>(firsts.count(1)), 200, 40);
}

TEST(Serial, SpinsABlockThatLandsFlat) {
  // One corner of a unit square, at W = 2.5, takes 1.6; the other then comes at 2.8 and takes 2.24.
  const Body block = resolve(example_scene("block-hits-wall", Law::serial)).scene.bodies[0];
  EXPECT_NEAR(block.velocity.x, -1.84, 1e-12);
  EXPECT_NEAR(std::abs(block.spin.z), 1.92, 1e-12);
}

TEST(Serial, SaysWhatItsGuardCost) {
  Scene scene = example_scene("heavy-on-light", Law::serial);
  const Result result = resolve(scene);
  EXPECT_TRUE(has_velocities(result, {{}, {}}));
  ASSERT_EQ(result.notes.at(0).code, "limit");
  EXPECT_GT(result.notes[0].energy, 0);
  scene.options.last_pass = false;
  EXPECT_NEAR(resolve(scene).after.energy, result.notes[0].energy, 1e-9);
}

TEST(Serial, WithSeparateJointsTreatsThemAsContactsThatPull) {
  // A rod is then one more contact in a cradle. Its ends part for ever, and the last pass joins them.
  Scene scene = row_of(3, Law::serial);
  scene.bodies[2].position.x = 5;
  scene.joints = {{.kind = JointKind::rod, .a = 1, .b = 2, .points = {{{1, 0}, {5, 0}}}}};
  EXPECT_TRUE(has_velocities(resolve(scene), {{-1 / 3.0, 0}, {2 / 3.0, 0}, {2 / 3.0, 0}}));
  scene.options.separate_joints = true;
  const Result separate = resolve(scene);
  EXPECT_TRUE(has_velocities(separate, {{}, {0.5, 0}, {0.5, 0}}));
  EXPECT_NEAR(separate.notes.at(0).energy, 0.25, 1e-12);
}

TEST(Hybrid, TakesABodysContactsTogether) {
  EXPECT_TRUE(has_velocities(resolve(example_scene("one-hits-two-blocks", Law::hybrid)), {{}, {}, {2, 0}}));
  EXPECT_TRUE(
      has_velocities(resolve(example_scene("two-hit-one", Law::hybrid)), {{-4 / 3.0, 0}, {2 / 3.0, 0}, {5 / 3.0, 0}}));
}

TEST(Symmetric, ScalesEachContactsOwnImpulse) {
  // q = (1, 1/2), so k = 2 × 2.5 / 1.5.
  EXPECT_TRUE(has_velocities(resolve(example_scene("two-hit-one", Law::symmetric)),
                             {{-4 / 3.0, 0}, {5 / 3.0 - 1, 0}, {5 / 3.0, 0}}));
}

TEST(Reflections, BlendsWithThePlasticResult) {
  Scene scene = row_of(3, Law::reflections);
  scene.restitution = 0.4;
  EXPECT_TRUE(has_velocities(resolve(scene), {{0.2, 0}, {0.2, 0}, {0.6, 0}}));
  scene.restitution = 1;
  scene.bodies[0].surface.restitution = 0.6;
  scene.bodies[2].surface.restitution = 0.2;
  const Result mixed = resolve(scene);
  EXPECT_TRUE(has_velocities(mixed, {{0.2, 0}, {0.2, 0}, {0.6, 0}}));
  EXPECT_TRUE(has_note(mixed.notes, "mean-restitution"));
}

TEST(Symmetric, GivesEachClusterItsOwnFactorAndRestitution) {
  Scene scene = example_scene("two-hit-one", Law::symmetric);
  scene.bodies.push_back(ball({0, 100}, {1, 0}));
  scene.bodies.push_back(ball({1, 100}));
  scene.bodies.back().surface.restitution = 0.5;
  const Result result = resolve(scene);
  EXPECT_TRUE(has_velocities(result, {{-4 / 3.0, 0}, {2 / 3.0, 0}, {5 / 3.0, 0}, {0.25, 0}, {0.75, 0}}));
  EXPECT_TRUE(result.notes.empty());
}

TEST(Spring, MatchesTheNormalModesOfThreeBalls) {
  // The squeezes are (sin t ± sin(√3 t) / √3) / 2 until the first is zero. The second spring then unloads alone.
  const double root = std::sqrt(3.0); // NOLINT(modernize-use-std-numbers)
  double t = 2.4;
  for (int i = 0; i < 20; ++i) t -= (std::sin(t) + std::sin(root * t) / root) / (std::cos(t) + std::cos(root * t));
  const double first = 1 / 3.0 + std::cos(t) / 2 + std::cos(root * t) / 6;
  const double parting = std::sqrt(2 * (1 - first * first) - (1 - first) * (1 - first));
  EXPECT_TRUE(has_velocities(resolve(row_of(3, Law::spring)),
                             {{first, 0}, {(1 - first - parting) / 2, 0}, {(1 - first + parting) / 2, 0}}, 1e-7));
}

TEST(Hertz, MatchesBelksPublishedBreak) {
  const Result result = resolve(example_scene("break", Law::hertz));
  for (const auto& [body, speed] :
       {std::pair(0, 1.79), {1, 1.20}, {2, 1.57}, {5, 0.12}, {11, 5.60}, {12, 2.57}, {13, 2.63}}) {
    const Vector& velocity = result.scene.bodies[body].velocity;
    EXPECT_NEAR(std::hypot(velocity.x, velocity.y), speed, 0.006) << body;
  }
}

TEST(Springs, ReturnTheSquareOfRestitutionOfTheEnergy) {
  for (const Law law : {Law::spring, Law::hertz}) {
    for (const double restitution : {0.0, 1e-3, 0.3, 0.99}) {
      Scene scene = row_of(2, law);
      scene.restitution = restitution;
      EXPECT_TRUE(has_velocities(resolve(scene), {{(1 - restitution) / 2, 0}, {(1 + restitution) / 2, 0}}, 1e-7))
          << restitution;
    }
  }
}

TEST(Springs, TendToCascadeAndSimultaneousAtExtremesOfStiffness) {
  Scene scene = row_of(3, Law::spring);
  scene.bodies[0].surface.material = "striker";
  scene.bodies[1].surface.material = "middle";
  scene.pairs = {{{"striker", "middle"}, {}, 1e8}};
  EXPECT_TRUE(has_velocities(resolve(scene), {{}, {}, {1, 0}}, 1e-3));
  scene.pairs[0].stiffness = 1e-6;
  EXPECT_TRUE(has_velocities(resolve(scene), {{-1 / 3.0, 0}, {2 / 3.0, 0}, {2 / 3.0, 0}}, 2e-3));
}

TEST(Hertz, SendsASolitaryWaveDownALongChain) {
  // The wave keeps its form, so the last ball's speed does not depend on the length.
  const Result shorter = resolve(row_of(60, Law::hertz));
  EXPECT_NEAR(resolve(row_of(300, Law::hertz)).scene.bodies.back().velocity.x, shorter.scene.bodies.back().velocity.x,
              1e-6);
}

TEST(EveryLaw, EndsAtItsLimitWithANote) {
  for (const LawInfo& info : laws()) {
    if (info.law == Law::bilateral) continue; // it takes one step
    Scene scene{.options = {info.law, 5}, .bodies = {plane({1, 0}, {}), ball({0.5, 0}), ball({1.5, 0}, {-1, 0}, 1e12)}};
    scene.bodies[1].velocity.x = 1e3;
    const Result result = resolve(scene);
    EXPECT_TRUE(has_note(result.notes, "limit")) << info.name;
    EXPECT_LE(result.after.energy, result.before.energy * (1 + 1e-12)) << info.name;
    for (const ContactResult& contact : result.contacts) EXPECT_GE(contact.after, -1e-8) << info.name;
  }
}

TEST(Trace, AddsUpToTheResultUnderEveryLaw) {
  for (const LawInfo& info : laws()) {
    Scene scene = example_scene("break", info.law);
    scene.restitution = 0.8;
    scene.options.trace = true;
    const Result result = resolve(scene);
    std::vector<double> impulses(result.contacts.size());
    std::vector<Vector> velocities = result.velocities_before;
    for (const Step& step : result.trace) {
      for (std::size_t k = 0; k < step.contacts.size(); ++k) impulses.at(step.contacts[k]) += step.impulses[k];
      for (std::size_t k = 0; k < step.bodies.size(); ++k) velocities.at(step.bodies[k]) = step.velocities[k];
    }
    EXPECT_TRUE(has_velocities(result, velocities, 0)) << info.name;
    for (std::size_t i = 0; i < impulses.size(); ++i)
      EXPECT_NEAR(impulses[i], result.contacts[i].impulse, 1e-9) << info.name;
  }
}

TEST(Trace, ComesFromMatricesTooAndSaysWhenItIsCut) {
  MatrixProblem problem{.mass = Matrix::diagonal({1, 1}), .jacobian = {{1, 0}, {-1, 1}}, .velocity = {0, -1}};
  const MatrixImpact three = resolve(problem, {.trace = true});
  ASSERT_EQ(three.trace.size(), 3U);
  EXPECT_EQ(three.trace[1].contacts, std::vector<std::size_t>{0});
  EXPECT_EQ(three.trace[1].velocity, (std::vector<double>{1, 0}));
  problem.mass = Matrix::diagonal({1, 1e8});
  EXPECT_TRUE(has_note(resolve(problem, {.trace = true}).notes, "trace-cut"));
}

class Scripted : public CustomLaw {
public:
  explicit Scripted(std::function<void(ImpactInProgress&)> steps) : steps_(std::move(steps)) {}
  std::string_view name() const override { return "scripted"; }
  void resolve(ImpactInProgress& impact) const override { steps_(impact); }

private:
  std::function<void(ImpactInProgress&)> steps_;
};

TEST(CustomLaw, SeesJointsFoldedInAndRunsInAWorld) {
  Scene scene = row_of(3, Law::cascade);
  const Scripted one_round([](ImpactInProgress& impact) {
    for (const std::size_t contact : impact.approaching())
      impact.apply({contact}, {-2 * impact.speed(contact) / impact.response(contact, contact)});
  });
  scene.options.custom_law = &one_round;
  EXPECT_TRUE(has_velocities(run(scene, 1), {{}, {0.5, 0}, {0.5, 0}})); // one round, then the plastic pass
  scene.joints = {{.kind = JointKind::pin, .a = 1, .b = 2, .points = {{{1.5, 0}}}}};
  EXPECT_TRUE(has_velocities(resolve(scene), {{-1 / 3.0, 0}, {2 / 3.0, 0}, {2 / 3.0, 0}}));
}

TEST(CustomLaw, IsStoppedWhenItLoopsOrErrs) {
  Scene scene = row_of(2, Law::cascade);
  scene.options.step_limit = 50;
  const Scripted looping([](ImpactInProgress& impact) {
    while (!impact.approaching().empty()) impact.apply({0}, {0});
  });
  scene.options.custom_law = &looping;
  EXPECT_TRUE(has_note(resolve(scene).notes, "limit"));
  const Scripted erring([](ImpactInProgress& impact) { impact.newton_step({7}); });
  scene.options.custom_law = &erring;
  EXPECT_TRUE(refuses([&] { resolve(scene); }, {"contact 7"}));
}

} // namespace
} // namespace carom::test
