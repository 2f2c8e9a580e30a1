#include "frontend/slices.hpp"
#include "scene/model.hpp"
#include "soak/trials.hpp"
#include "support/chains.hpp"
#include "support/crowd_rules.hpp"
#include "support/crowds.hpp"
#include "support/grain_scenes.hpp"
#include "support/random_worlds.hpp"

#include <fmt/format.h>

#include <ctime>

namespace carom::test {

using namespace detail;

namespace {

/// What a result says of its own residual is believed only up to this.
constexpr double most_residual = 1e-6;

bool notes_any(const Result& result, std::initializer_list<std::string_view> codes) {
  return std::any_of(result.notes.begin(), result.notes.end(),
                     [&](const Note& note) { return std::find(codes.begin(), codes.end(), note.code) != codes.end(); });
}

std::string fault_in_energy(const Scene& scene, const Result& result) {
  const double allowed = 1e-10 * result.before.energy;
  double gain = result.after.energy - result.before.energy;
  if (!(gain <= allowed)) return fmt::format("energy gained: {}", gain / result.before.energy);
  const auto elastic = [&](const Body& body) { return body.surface.restitution.value_or(scene.restitution) == 1; };
  if (scene.friction || !std::all_of(scene.bodies.begin(), scene.bodies.end(), elastic)) return "";
  for (const Note& note : result.notes) gain += (1 + 1e-6) * note.energy; // to the digits that are shown
  // The huge impulses of a wedge magnify the error of the speeds that they act on: round-off, and the stated residual.
  double speed = 0;
  for (const Body& body : scene.bodies) speed = std::max(speed, length(body.velocity));
  const double error = (1e-14 + std::min(2 * result.residual, most_residual)) * speed;
  for (const ContactResult& contact : result.contacts) gain += error * std::abs(contact.impulse);
  return gain >= -allowed ? "" : fmt::format("energy lost without a note: {}", gain / result.before.energy);
}

std::string fault_in_momentum(const Scene& scene, const Result& result) {
  const auto grounded = [](const Joint& joint) { return joint.b == ground; };
  if (std::any_of(scene.joints.begin(), scene.joints.end(), grounded)) return "";
  double mass = 0;
  for (const Body& body : scene.bodies) {
    if (is_fixed(body)) return "";
    mass += body.mass;
  }
  const double change = length(result.after.momentum - result.before.momentum);
  const double most = std::sqrt(2 * mass * result.before.energy);
  return change <= 1e-11 * most ? "" : fmt::format("momentum changed: {}", change / most);
}

std::string fault_in_contacts(const Scene& scene, const Result& result) {
  if (scene.options.law == Law::bilateral) return "";
  double approach = 0;
  double impulse = 0;
  for (const ContactResult& contact : result.contacts) {
    approach = std::max(approach, -contact.before);
    impulse = std::max(impulse, contact.impulse);
  }
  const auto speed_at = [&](std::size_t index, const Vector& point) {
    if (index >= scene.bodies.size()) return 0.0;
    double speed = 0;
    for (const Body* body : {&scene.bodies[index], &result.scene.bodies[index]})
      speed += length(body->velocity) + length(body->spin) * length(point - body->position);
    return speed;
  };
  for (const ContactResult& contact : result.contacts) {
    const double round_off = 1e-13 * (speed_at(contact.a, contact.point) + speed_at(contact.b, contact.point));
    if (!(contact.after >= -std::clamp(2 * result.residual, 1e-9, most_residual) * approach - round_off))
      return fmt::format("a contact still approaches: {}", contact.after / approach);
    if (!(contact.impulse >= 0)) return fmt::format("a contact pulled: {}", contact.impulse / impulse);
  }
  return "";
}

Judgement judge_impact(const Scene& scene) {
  const Result result = resolve(scene);
  if (result.scene.bodies.size() != scene.bodies.size()) return {.fault = "a body is lost"};
  for (const auto check : {fault_in_energy, fault_in_momentum, fault_in_contacts}) {
    if (std::string fault = check(scene, result); !fault.empty()) return {.fault = std::move(fault)};
  }
  return {.fell_short = notes_any(result, {"limit", "friction", "residual"})};
}

/// A light body between heavy ones truly rattles millions of times, so a run may be cut short.
Judgement judge_run(const Trial& trial, double most_seconds) {
  constexpr std::uint64_t most_collisions = 100'000;
  World world(trial.scene);
  frontend::Slices slices;
  slices.plan(most_collisions, trial.until);
  const std::clock_t start = std::clock();
  const auto advance = [&](double time) {
    while (!slices.advance(world, time)) {
      const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      if (world.collisions() >= most_collisions || seconds > most_seconds) return false;
    }
    return true;
  };
  return {.fault = broken_guarantee(world, trial.until, 8, advance),
          .fell_short = notes_any(world.summary(), {"limit", "friction", "residual"}),
          .cut_short = world.time() < trial.until,
          .stepped = was_stepped(world.summary())};
}

Agreement agreement_of(const Trial& trial) {
  switch (trial.check) {
  case Check::resolve: return run_against_resolve(trial.scene);
  case Check::gap: return touching_against_gap(trial.scene);
  case Check::frame: return frame_against_frame(trial.scene, trial.until, trial.seed);
  case Check::far: return alone_against_company(trial.scene, trial.until);
  case Check::momenta: return keeps_momenta(trial.scene, trial.until);
  case Check::energy: return keeps_energy(trial.scene, trial.until);
  case Check::soft: return keeps_soft_energy(trial.scene, trial.until);
  case Check::engines: return ball_against_rigid_engine(trial.scene);
  case Check::swing: return keeps_heavy_swing(trial.scene, trial.until);
  case Check::statistics:
    return stepping_against_events([&](std::uint64_t sample) { return poured_grains(trial.seed, sample); },
                                   trial.until);
  default: return run_against_minimal_coordinates(trial.scene, trial.until);
  }
}

Judgement judge_comparison(const Trial& trial) {
  const auto [kind, detail, stepped] = agreement_of(trial);
  return {.fault = kind == Agreement::differs ? detail : "",
          .cut_short = kind == Agreement::no_verdict,
          .tied = kind == Agreement::tied ? detail : "",
          .stepped_apart = kind == Agreement::stepped_apart ? detail : "",
          .stepped = stepped};
}

} // namespace

Judgement judge(const Trial& trial, double most_seconds) {
  try {
    if (trial.check != Check::guarantees && trial.check != Check::machines) return judge_comparison(trial);
    return trial.until == 0 ? judge_impact(trial.scene) : judge_run(trial, most_seconds);
  } catch (const InputError& error) {
    return {.refusal = error.what()};
  } catch (const std::exception& error) {
    return {.fault = fmt::format("an error that is not the input's: {}", error.what())};
  }
}

} // namespace carom::test
