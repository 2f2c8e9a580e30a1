#include "carom/chaos.hpp"

#include "chaos/growth.hpp"
#include "chaos/perturbation.hpp"
#include "impact/notes.hpp"
#include "text/words.hpp"
#include "world/world_parts.hpp"

namespace carom {
namespace {

using namespace detail;

/// Of the collisions: with more of them simultaneous, the exponent would be off by as much.
constexpr double most_simultaneous = 1e-3;
/// The logarithm of the least growth that tells chaos from the slow parting of any two paths.
constexpr double least_growth = 32;
/// In standard errors.
constexpr double most_drift = 4;
/// Of the energy at the start.
constexpr double most_energy_change = 0.01;

/// What keeps a scene from the ball engine.
std::string_view what_hinders(const Scene& scene) {
  if (!is_zero(scene.gravity)) return "gravity";
  if (has_friction(scene)) return "friction";
  if (!scene.joints.empty() || !scene.springs.empty()) return "joints and springs";
  if (is_soft(scene)) return "soft contacts";
  if (has_pockets(scene)) return "pockets";
  if (has_ghosts(scene)) return "pairs that do not collide";
  for (const Body& body : scene.bodies) {
    if (!rigid_engine_part(body).empty()) return rigid_engine_part(body);
  }
  if (scene.growth_rate > 0) return "growth";
  if (is_sheared(scene)) return "shear";
  return "forces, oscillations, and the spin of planes and of uneven balls";
}

const Model<double>& measurable_model(const World& world) {
  const WorldParts& parts = WorldParts::of(world);
  const Model<double>& model = parts.listed();
  for (Index i = 0; i < model.own_body_count(); ++i) {
    const ShapeKind kind = model.body(i).shape.kind;
    if (kind == ShapeKind::ball || kind == ShapeKind::plane) continue;
    refuse("body {}: the Lyapunov exponent is measured only for balls, among planes and fixed balls. Remove it, or "
           "make it one of those.",
           in_quotes(model.name(i)));
  }
  if (parts.rigid() != nullptr || parts.fit() != Fit::plain) {
    refuse("the Lyapunov exponent is measured only for smooth, hard balls in free flight. Remove the {}.",
           what_hinders(model.scene()));
  }
  if (model.scene().thermostat)
    refuse("a thermostat's random kicks leave no Lyapunov exponent of the motion itself. Remove the \"thermostat\".");
  if (model.materials().has_restitution_tables())
    refuse("the Lyapunov exponent is measured only for a restitution that does not depend on speed. Remove its table.");
  return model;
}

} // namespace

struct LyapunovMeter::Parts {
  /// What has been counted since the averages started.
  struct Counts {
    std::uint64_t collisions = 0;
    std::uint64_t simultaneous = 0;
    /// That a collision has ended.
    std::uint64_t flights = 0;
  };

  explicit Parts(World given) : world(std::move(given)), perturbation(measurable_model(world), world.time()) {
    for (std::size_t body = 0; body < world.body_count(); ++body) ball_count += perturbation.moves(body) ? 1 : 0;
    if (ball_count == 0) refuse("no ball is free to move, so there is no Lyapunov exponent. Add one.");
    world.on_collision([this](double time, const ContactResult& contact) { follow(time, contact); });
    restart();
  }

  void restart() {
    counts = {};
    // A mark takes a look at every body, so blocks of as many collisions keep the cost of each constant.
    growth = Growth(now(), world.body_count());
    first_energy = world.summary().after.energy;
  }

  Growth::Mark now() const {
    return {world.time(), static_cast<double>(counts.flights) / static_cast<double>(ball_count),
            perturbation.log_size()};
  }
  Vector velocity(std::size_t body) const { return body < world.body_count() ? world.state(body).velocity : Vector{}; }

  void follow(double time, const ContactResult& contact) {
    // The world counts all of an impact's collisions before it tells of the first.
    if (world.collisions() == heard + 1 && contact.before < 0) {
      perturbation.collide(time, contact, velocity(contact.b) - velocity(contact.a));
    } else {
      perturbation.mirror(time, contact);
      ++counts.simultaneous;
    }
    heard = world.collisions();
    counts.flights += perturbation.moves(contact.a) && perturbation.moves(contact.b) ? 2 : 1;
    if (growth.is_due(++counts.collisions)) growth.add(now());
  }

  void check_measurable(const Growth::Mark& end) const {
    const double from = growth.start().time;
    if (counts.collisions == 0 || end.time == from) {
      refuse("nothing collided in the time from {} to {}, so there is no Lyapunov exponent. Run for longer, or enclose "
             "the balls.",
             from, end.time);
    }
    if (static_cast<double>(counts.simultaneous) > most_simultaneous * static_cast<double>(counts.collisions)) {
      refuse("{} of {} collisions came together with others, where the motion has no derivative and so no Lyapunov "
             "exponent. Start the balls apart, warm up for longer, or raise the restitution.",
             counts.simultaneous, counts.collisions);
    }
    if (!std::isfinite(end.log_size))
      refuse("plastic collisions have made all nearby paths one, so there is no Lyapunov exponent. Raise the "
             "restitution.");
  }

  void add_errors(LyapunovResult& result, const Growth::Mark& end) const {
    if (!growth.has_error() || end.log_size - growth.start().log_size < least_growth) {
      add_note(result.notes, "short",
               "Nearby paths parted too little to tell an error. The run is too short, or the motion is not chaotic.");
      return;
    }
    result.exponent_error = growth.error(end, &Growth::Mark::time);
    result.exponent_per_mean_free_time_error = growth.error(end, &Growth::Mark::flights);
    if (growth.drift() > most_drift) {
      add_note(result.notes, "unsettled",
               "The first quarter of the run gives another exponent than the rest. Warm up for longer.");
    }
  }

  void add_doubts(LyapunovResult& result, double energy) const {
    if (std::abs(energy - first_energy) > most_energy_change * first_energy) {
      add_note(result.notes, "unsteady",
               fmt::format("The energy went from {:.3g} to {:.3g}, so the exponent is only a mean over this run.",
                           first_energy, energy));
    }
    if (counts.simultaneous > 0) {
      add_note(result.notes, "simultaneous",
               "Collisions that came together have no derivative, and were taken to add no growth.",
               counts.simultaneous);
    }
  }

  World world;
  Perturbation perturbation;
  std::size_t ball_count = 0;
  /// The world's count of collisions at the last one.
  std::uint64_t heard = world.collisions();
  Counts counts;
  Growth growth{{}, 1};
  double first_energy = 0;
};

LyapunovMeter::LyapunovMeter(World world) : parts_(std::make_unique<Parts>(std::move(world))) {}
LyapunovMeter::LyapunovMeter(LyapunovMeter&& other) noexcept = default;
LyapunovMeter& LyapunovMeter::operator=(LyapunovMeter&& other) noexcept = default;
LyapunovMeter::~LyapunovMeter() = default;

void LyapunovMeter::advance_to(double time, std::uint64_t collision_limit) {
  parts_->world.advance_to(time, collision_limit);
}

void LyapunovMeter::restart_averages() {
  parts_->world.restart_averages();
  parts_->restart();
}

const World& LyapunovMeter::world() const { return parts_->world; }

LyapunovResult LyapunovMeter::result() const {
  const Growth::Mark& start = parts_->growth.start();
  const Growth::Mark end = parts_->now();
  parts_->check_measurable(end);
  const Result run = world().summary();
  LyapunovResult result{.exponent = Growth::slope(start, end, &Growth::Mark::time),
                        .exponent_per_mean_free_time = Growth::slope(start, end, &Growth::Mark::flights),
                        .mean_free_time = (end.time - start.time) / end.flights,
                        .from = start.time,
                        .until = end.time,
                        .collisions = parts_->counts.collisions,
                        .notes = run.notes};
  parts_->add_errors(result, end);
  parts_->add_doubts(result, run.after.energy);
  return result;
}

} // namespace carom
