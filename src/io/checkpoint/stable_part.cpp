#include "io/checkpoint/stable_part.hpp"

#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/rigid/rigid_engine.hpp"
#include "dynamics/stable_form.hpp"
#include "storage/record.hpp"
#include "world/scene_edits.hpp"

namespace carom::detail {
namespace {

void save_present(Archive& archive, const World& world) {
  // Only the engine knows where the bodies have carried the points of their joints and springs.
  Scene links = has_points_in_space(WorldParts::of(world).model->scene()) ? world.result().scene : Scene{};
  double time = world.time();
  archive(time, links.joints, links.springs);
  archive.length(world.body_count());
  for (std::size_t body = 0; body < world.body_count(); ++body) {
    BodyState state = world.state(body);
    archive(state);
  }
}

void load_present(Archive& archive, Scene& scene) {
  archive(scene.time, scene.joints, scene.springs);
  archive.require(archive.length(0) == scene.bodies.size(), "it has states for other bodies than the scene's");
  for (Body& body : scene.bodies) {
    BodyState state;
    archive(state);
    take_state(body, state);
  }
}

/// A table, which needs no Body and no second copy of the state.
void save_balls(Archive& archive, const World& world) {
  const Model<double>& model = *WorldParts::of(world).model;
  double time = world.time();
  archive(time);
  const auto save_column = [&](auto value_of, bool may_share) {
    Index count = model.own_body_count();
    Index alike = 1;
    while (may_share && alike < count && value_of(alike) == value_of(0)) ++alike;
    if (may_share && alike == count) count = 1;
    archive.length(count);
    for (Index ball = 0; ball < count; ++ball) {
      auto value = value_of(ball);
      archive(value);
    }
  };
  save_column([&](Index ball) { return model.radius(ball); }, true);
  save_column([&](Index ball) { return model.mass(ball); }, true);
  save_column([&](Index ball) { return world.state(ball).position; }, false);
  save_column([&](Index ball) { return world.state(ball).velocity; }, false);
}

/// Returns the time of the table.
double load_balls(Archive& archive, const Scene& scene, GasBalls& balls) {
  double time = 0;
  archive(time, balls.radii, balls.masses, balls.positions, balls.velocities);
  check_gas(scene, balls);
  archive.require(scene.domain && BallEngine::can_run(scene), "its scene is not that of a table of balls");
  balls.domain = scene.domain.value_or(Domain{});
  return time;
}

} // namespace

void write_scene_and_state(SectionWriter& file, const World& world) {
  const Model<double>& model = *WorldParts::of(world).model;
  file.add_values("scene", model.scene());
  if (model.is_gas()) {
    file.add("balls", [&](Archive& archive) { save_balls(archive, world); });
  } else {
    file.add("present", [&](Archive& archive) { save_present(archive, world); });
  }
}

void make_model_and_engine(SectionReader& file, std::optional<EngineKind> exact, const CustomLaw* custom_law,
                           WorldParts& parts) {
  Scene scene;
  file.read_values("scene", scene);
  scene.options.custom_law = custom_law;
  if (scene.gas) {
    GasBalls balls;
    double now = 0;
    file.read("balls", [&](Archive& archive) { now = load_balls(archive, scene, balls); });
    if (!exact) scene.time = now;
    parts.start_gas(std::move(scene), std::move(balls));
    return;
  }
  if (!exact) {
    file.read("present", [&](Archive& archive) { load_present(archive, scene); });
    parts.start(std::move(scene), parts.history.pushes);
    return;
  }
  parts.model = std::make_shared<const Model<double>>(std::move(scene));
  if (*exact == EngineKind::rigid) {
    parts.engine = std::make_unique<RigidEngine>(*parts.model);
  } else {
    parts.engine = std::make_unique<BallEngine>(*parts.model);
  }
}

void persist(Archive& archive, Tally& tally) { CAROM_PERSIST_ALL(Record(archive), tally, collisions, residual, notes) }

void persist(Archive& archive, History& history) {
  CAROM_PERSIST_ALL(Record(archive), history, first_totals, first_velocities, pushes, cpu_seconds, untimed_collisions)
}

} // namespace carom::detail
