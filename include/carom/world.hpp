// A scene in time.
#pragma once

#include "carom/result.hpp"

#include <functional>
#include <memory>

namespace carom {

/// What changes about a body.
struct BodyState {
  Vector position{};
  Vector velocity{};
  double angle = 0;
  Quaternion orientation{};
  Vector spin{};
};

/// Moves a scene from impact to impact, with no time step. The results do not depend on how the
/// time is cut into calls.
class World {
public:
  static constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

  /// Throws InputError if the scene is bad, or holds what cannot be run yet.
  explicit World(Scene scene);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Moves the clock to `time`, or only to the impact that brings `collisions()` to
  /// `collision_limit`. With a limit `time` may be infinite, and it is then an InputError if the
  /// collisions cease.
  ///
  /// If walls crush a ball it throws InputError, and the world stays as it was at that moment.
  void advance_to(double time, std::uint64_t collision_limit = no_limit);

  /// Calls `listener` for each contact that takes an impulse, once its impact is over.
  /// The listener may read the world, but not advance it.
  void on_collision(std::function<void(double time, const ContactResult& contact)> listener);

  /// Starts the averages and the timing afresh, as after a warm-up.
  void restart_averages();

  double time() const;
  std::uint64_t collisions() const;
  /// The scene as it started, with a gas made into bodies.
  const Scene& scene() const;
  BodyState state(std::size_t body) const;
  /// The present state, with the totals and measurements so far.
  Result result() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

} // namespace carom
