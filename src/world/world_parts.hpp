// What is inside a World, for the parts of the library that measure or save one.
#pragma once

#include "dynamics/balls/fit.hpp"
#include "scene/tabled_scene.hpp"
#include "world/figures.hpp"
#include "world/still_tree.hpp"

#include <mutex>

namespace carom::detail {

class RigidEngine;

enum class EngineKind : std::uint8_t { balls, rigid };

/// What a run keeps of its start.
struct History {
  Totals first_totals;
  /// Of the bodies that the model started with. Those of a gas are left out, and drawn again when they are wanted.
  std::vector<Vector> first_velocities;
  /// Only in a checkpoint, up to the last body that has one.
  std::vector<Twist> pushes;
  double cpu_seconds = 0;
  std::uint64_t untimed_collisions = 0;
  /// In the count of collisions: when the engine last changed or was last kept, and how long until the next look.
  std::uint64_t last_look = 0;
  std::uint64_t look_wait = 0;
};

/// All that a new engine starts from.
struct Restart {
  Scene scene;
  Rosters rosters;
  Carryover carryover;
};

class WorldParts {
public:
  static WorldParts& of(World& world) { return *world.parts_; }
  static const WorldParts& of(const World& world) { return *world.parts_; }
  static World world_of(std::unique_ptr<WorldParts> parts) { return World(std::move(parts)); }
  /// As `World(scene.listed())`, but the table stays one if the ball engine can take it so.
  static World start_world(TabledScene tabled);

  std::unique_ptr<WorldModel> model;
  std::unique_ptr<Engine> engine;
  History history;
  Figures figures;
  StillTreeCache still_tree;
  unsigned threads = 1;
  /// The listener reads nothing of the world but its time and its model, so it may be told late.
  bool listener_is_passive = false;
  /// The rigid engine can be rewound after an interruption.
  bool backs_up = false;
  /// For tests that compare the engines: the rigid one never hands back.
  bool keeps_engine = false;
  /// The engine is at work, and may call the listener.
  bool busy = false;
  /// Shared with its copies, until a body comes, goes or is placed.
  std::shared_ptr<const void> epoch = std::make_shared<char>();

  std::unique_ptr<WorldParts> clone() const;
  /// Null unless that is the engine.
  RigidEngine* rigid() const;

  /// Makes the model and an engine that suits it and `history.pushes`, with the scene's overlaps checked.
  void start(Scene scene, std::optional<Rosters> rosters = {});
  /// For a table of balls that the ball engine can run, in a scene that has their domain.
  void start_gas(Scene scene, GasBalls balls);
  /// Goes on under this engine, which costs the whole scene. If that throws, nothing has changed.
  void change_engine(EngineKind kind);
  /// The same under the rigid engine, from what `change` makes of the present. It may call the listener.
  void restart_with(const std::function<void(Restart&)>& change);
  /// Changes the engine on the way, as hand_over.cpp decides.
  void advance_to(double time, std::uint64_t collision_limit);
  /// Whether the ball engine is the one for bodies that fit so, once so many more have come.
  bool prefers_balls(Fit fit, std::size_t more = 0) const;
  Fit fit_of_body(Index id) const;
  /// Of all that is there now.
  Fit fit() const;

  // By index.
  Index id_at(std::size_t index) const { return model->bodies().id_at(index); }
  /// Throws InputError if there is none.
  Index joint_id_at(std::size_t index) const;
  /// Wrapped, unless joints or springs hold points in space.
  Vector shown(const Vector& position) const { return model->has_links() ? position : model->wrapped(position); }
  BodyState state(std::size_t index) const;
  bool is_pocket(std::size_t index) const {
    return index < model->bodies().count() && model->body(id_at(index)).pocket;
  }
  std::vector<Vector> first_velocities() const;
  std::vector<Twist> pushes() const;
  Carryover carryover() const;
  /// These three have the radii, phases and shear offset of the present.
  Scene present_settings() const;
  Body present_body(std::size_t index) const;
  Scene present_scene() const;
  /// The bodies are in their present states, but all else is as of the model's time.
  Scene listed_states() const;
  Totals present_totals() const;

  /// Whether the model's start no longer tells what the bodies are.
  bool is_outdated() const { return outdated_; }
  void outdate();
  /// What the bodies are, by index. After an edit, the first call costs the whole scene.
  const Model<double>& listed() const;
  /// The same, with a gas made into bodies.
  const Scene& listed_scene() const;

  void check_idle() const;
  void check_index(std::size_t body) const;

private:
  /// False if the balls must be made into bodies.
  bool start_table(TabledScene& tabled);
  void replace_engine(EngineKind kind, const std::function<void(Restart&)>& change = {});
  void hand_over(EngineKind kind);
  void look_for_lively_spell();

  bool outdated_ = false;
  // Made by the first reader that wants them.
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Model<double>> listed_;
  mutable std::shared_ptr<const Scene> listed_gas_;
};

/// Whether the ball engine is the one for so many bodies that fit so.
bool suits_balls(const Scene& scene, Fit fit, std::size_t count);

/// Raises a flag for its own life.
class Raised {
public:
  explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

private:
  bool& flag_;
};

} // namespace carom::detail
