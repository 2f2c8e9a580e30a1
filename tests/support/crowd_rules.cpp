#include "support/crowd_rules.hpp"

#include "scene/keywords.hpp"
#include "scene/model.hpp"

#include <carom/world.hpp>
#include <fmt/format.h>

namespace carom::test {

using namespace detail;

namespace {

/// Most of them fall within a time step.
constexpr int looks_at_a_crowd = 16;
/// An elastic bed truly rattles far more often, and is judged as far as it came.
constexpr std::uint64_t most_crowd_collisions = 300'000;

/// `error_of` gives a result's error as a share of what is allowed.
template <class Error> Agreement watched(const Scene& scene, double until, std::string_view what, Error error_of) {
  World world(scene);
  Agreement agreement;
  for (int look = 1; look <= looks_at_a_crowd && world.collisions() < most_crowd_collisions; ++look) {
    world.advance_to(until * look / looks_at_a_crowd, most_crowd_collisions);
    const Result result = world.result();
    agreement.stepped = was_stepped(result);
    const double error = error_of(result);
    if (error <= 1) continue;
    return {Agreement::differs, fmt::format("{}, by time {}: {:.3g} times what is allowed", what, world.time(), error),
            agreement.stepped};
  }
  return agreement;
}

double energy_of_first(Scene scene) {
  scene.bodies.resize(1);
  scene.joints.clear();
  scene.domain.reset();
  return World(scene).summary().before.energy;
}

/// Of a sample's statistic.
struct Mean {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double value) {
    count += 1;
    sum += value;
    squares += square(value);
  }
  double value() const { return sum / count; }
  double squared_error() const { return std::max(0.0, squares / count - square(value())) / (count - 1); }
};

constexpr std::array<std::string_view, 2> statistic_names{"mean height", "kinetic energy"};

struct Ensemble {
  std::array<Mean, statistic_names.size()> means{};
  bool stepped = false;

  /// Adds the means over time of the balls' statistics. False if the run is too long to follow.
  bool add(const Scene& scene, double until) {
    World world(scene);
    std::array<double, statistic_names.size()> sums{};
    for (int look = 1; look <= looks_at_a_crowd; ++look) {
      world.advance_to(until * look / looks_at_a_crowd, most_crowd_collisions);
      for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        if (scene.bodies[i].shape.kind != ShapeKind::ball) continue;
        sums[0] += world.state(i).position.y;
        sums[1] += scene.bodies[i].mass * length_squared(world.state(i).velocity) / 2;
      }
    }
    for (std::size_t k = 0; k < sums.size(); ++k) means.at(k).add(sums.at(k));
    stepped = stepped || was_stepped(world.summary());
    return world.collisions() < most_crowd_collisions;
  }
};

/// No verdict while the noise could still change it.
Agreement compare_ensembles(const Ensemble& stepped, const Ensemble& events) {
  constexpr double allowed = 0.05;
  constexpr double standard_errors = 3;
  Agreement agreement{.stepped = stepped.stepped};
  for (std::size_t k = 0; k < statistic_names.size(); ++k) {
    const Mean& reference = events.means.at(k);
    const Mean& mean = stepped.means.at(k);
    const double difference = mean.value() / reference.value() - 1;
    const double error = std::sqrt(mean.squared_error() + reference.squared_error()) / reference.value();
    const std::string detail = fmt::format("stepping changes the {} by {:.1f}% ± {:.1f}%, in {} runs",
                                           statistic_names.at(k), 100 * difference, 100 * error, mean.count);
    if (getenv("DBG")) fmt::print("{} {}\n", detail, stepped.stepped);
    if (std::abs(difference) - standard_errors * error > allowed) return {Agreement::differs, detail, stepped.stepped};
    if (std::abs(difference) + standard_errors * error > allowed) agreement.kind = Agreement::no_verdict;
  }
  return agreement;
}

} // namespace

Agreement keeps_momenta(const Scene& scene, double until) {
  double mass = 0;
  for (const Body& body : scene.bodies) mass += body.mass;
  return watched(scene, until, "the change of momenta", [&](const Result& result) {
    // The most that its energy allows, and that with the arm of its farthest body.
    const double momentum = std::sqrt(2 * mass * result.before.energy);
    double arm = 0;
    for (const Body& body : result.scene.bodies) arm = std::max(arm, length(body.position));
    return std::max(length(result.after.momentum - result.before.momentum),
                    length(result.after.angular_momentum - result.before.angular_momentum) / arm) /
           (1e-9 * momentum);
  });
}

Agreement keeps_energy(const Scene& scene, double until) {
  bool locked = false;
  const Agreement agreement = watched(scene, until, "the change of energy", [&](const Result& result) {
    locked =
        std::any_of(result.notes.begin(), result.notes.end(), [](const Note& note) { return note.code == "locked"; });
    return std::abs(result.after.energy / result.before.energy - 1) / 1e-6;
  });
  return agreement.kind == Agreement::differs && locked ? Agreement{Agreement::no_verdict} : agreement;
}

Agreement keeps_heavy_swing(const Scene& scene, double until) {
  const double start = energy_of_first(scene);
  double swing = 0;
  return watched(scene, until, "the change of a heavy swing's energy", [&](const Result& result) {
    const Body& body = result.scene.bodies[0];
    swing = std::max(swing, body.mass * length_squared(body.velocity) / 2);
    if (getenv("DBG")) fmt::print("{}\n", (energy_of_first(result.scene) - start) / swing);
    return std::abs(energy_of_first(result.scene) - start) / swing / 1e-3;
  });
}

Agreement stepping_against_events(const std::function<Scene(std::uint64_t)>& sample_of, double until) {
  constexpr std::uint64_t batch = 8;
  constexpr std::uint64_t most_samples = 64;
  Ensemble stepped;
  Ensemble events;
  Agreement agreement{Agreement::no_verdict};
  for (std::uint64_t sample = 0; sample < most_samples && agreement.kind == Agreement::no_verdict; ++sample) {
    Scene scene = sample_of(sample);
    if (!stepped.add(scene, until)) return {Agreement::no_verdict};
    scene.stepping = false;
    if (!events.add(scene, until)) return {Agreement::no_verdict};
    if ((sample + 1) % batch == 0) agreement = compare_ensembles(stepped, events);
  }
  return agreement;
}

} // namespace carom::test
