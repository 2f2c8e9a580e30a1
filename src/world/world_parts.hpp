// What is inside a World, for the parts of the library that measure or save one.
#pragma once

#include "dynamics/engine.hpp"
#include "dynamics/twist.hpp"
#include "scene/gas/gas.hpp"
#include "scene/model.hpp"

namespace carom::detail {

class RigidEngine;

/// What outlives a change of the scene.
struct History {
  Totals first_totals;
  std::vector<Vector> first_velocities;
  /// Up to the last body that has been given one.
  std::vector<Twist> pushes;
  double cpu_seconds = 0;
  std::uint64_t untimed_collisions = 0;
};

struct WorldParts {
  static WorldParts& of(World& world) { return *world.parts_; }
  static const WorldParts& of(const World& world) { return *world.parts_; }
  static World world_of(std::unique_ptr<WorldParts> parts) { return World(std::move(parts)); }

  std::shared_ptr<const Model<double>> model;
  std::unique_ptr<Engine> engine;
  History history;
  /// The engine is at work, and may call the listener.
  bool busy = false;
  /// Where the model is a gas: its scene as bodies, once that has been asked for.
  std::shared_ptr<const Scene> listed_gas{};

  /// Null unless that is the engine.
  RigidEngine* rigid() const;

  /// Goes on from `scene`. If that throws, nothing has changed.
  void start(Scene scene, const std::vector<Twist>& pushes);
  /// For a new world, whose scene has a gas that the ball engine can run.
  void start_gas(Scene scene, GasBalls balls);
  /// Those of a gas are otherwise drawn again when they are wanted.
  void list_first_velocities();
  Totals gas_totals() const;

  /// Wrapped, unless joints or springs hold points in space.
  Vector shown(const Vector& position) const;

  void check_idle() const;
  void check_index(std::size_t body) const;
  /// Of a value for a body, which is `axial` if it is a spin or a torque.
  void check_vector(std::size_t index, const Vector& value, std::string_view what, bool axial) const;
  void set_motion(const World& world, std::size_t index, const Vector& velocity, const Vector& spin);
};

} // namespace carom::detail
