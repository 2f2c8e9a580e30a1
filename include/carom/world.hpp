// A scene in time.
#pragma once

#include "carom/result.hpp"

#include <compare>
#include <functional>
#include <memory>

namespace carom {
namespace detail {
class WorldParts;
} // namespace detail

/// What changes about a body.
struct BodyState {
  Vector position{};
  Vector velocity{};
  double angle = 0;
  Quaternion orientation{};
  Vector spin{};
  /// A pocket took it.
  bool removed = false;
};

/// Names a body for as long as it is in its world, while its index moves down as earlier bodies are removed. It holds
/// in the world's copies and checkpoints too. No other body of that world ever has the same id.
struct BodyId {
  /// Not the body's index in the scene, which `World::index_of` gives.
  std::uint32_t index = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t generation = 0;

  friend auto operator<=>(const BodyId&, const BodyId&) = default;
};

/// Names a joint as a `BodyId` names a body.
struct JointId {
  std::uint32_t index = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t generation = 0;

  friend auto operator<=>(const JointId&, const JointId&) = default;
};

/// The angle or travel of a joint's first body against its second since the start, and the rate of that.
struct JointState {
  double position = 0;
  double speed = 0;
};

/// Moves a scene from impact to impact. The results do not depend on how the time is cut into calls. Any number of
/// threads may call its const functions at once.
///
/// Bodies and joints may be changed between calls, by index or by id. Each change costs what its body touches, and
/// changes nothing else. One that is refused with an InputError leaves the world as it was.
class World {
public:
  static constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

  /// Throws InputError if the scene is bad, or holds what cannot be run yet.
  explicit World(Scene scene);
  /// A copy goes on exactly as the original would, and apart from it. It starts with no listener.
  World(const World& other);
  World& operator=(const World& other);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Moves the clock to `time`, or only to the impact that brings `collisions()` to
  /// `collision_limit`. With a limit `time` may be infinite, and it is then an InputError if the
  /// collisions cease.
  ///
  /// If walls crush a body or joints contradict each other it throws InputError, and the world stays
  /// as it was at that moment.
  void advance_to(double time, std::uint64_t collision_limit = no_limit);
  /// Moves the clock to just after the next impact. If none comes by `latest`, it stops there and
  /// returns false.
  bool advance_to_next_impact(double latest);
  /// Moves the clock until PV / NkT, over the last 16 collisions of each body, has reached `reduced_pressure`, as it
  /// does when growing balls jam. The averages are then of those collisions. If it is not reached by `latest`, it stops
  /// there and returns false.
  bool advance_to_pressure(double reduced_pressure, double latest);

  /// Calls `listener` for each contact that takes an impulse, once its impact is over, and for each `passage`
  /// of a body into or out of a sensor.
  /// The listener may read or copy the world, but not advance or change it.
  void on_collision(std::function<void(double time, const ContactResult& contact)> listener);

  /// Bodies that are apart from each other advance on up to so many threads, or with 0 on all cores. The results have
  /// the same bits for any count. A world starts with one, and uses one while it has a listener or a custom law.
  void set_threads(int count);
  int threads() const;

  /// Returns the body's index, which is the last.
  std::size_t add_body(Body body);
  /// Its joints and springs go with it. Later bodies move down by one index, and keep their names.
  void remove_body(std::size_t body);
  void set_velocity(std::size_t body, const Vector& velocity);
  void set_spin(std::size_t body, const Vector& spin);
  /// Places a body where it overlaps nothing, with its springs. If a pocket took it, a state that is not `removed` puts
  /// it back, without its joints and springs.
  void set_state(std::size_t body, const BodyState& state);
  /// As `set_state`, for several bodies at once, as those with joints need. Their joints must hold in the new pose.
  void set_states(const std::vector<std::size_t>& bodies, const std::vector<BodyState>& states);
  /// Places all the bodies, with one state for each.
  void set_states(const std::vector<BodyState>& states);
  /// A force at the centre of mass and a torque, which act until they are set again.
  void set_force(std::size_t body, const Vector& force, const Vector& torque = {});
  /// As `set_force`, with the torque that the force has now at this point of the world.
  void set_force_at(std::size_t body, const Vector& force, const Vector& point);
  /// As a body's `linear_drag` and `angular_drag`.
  void set_drag(std::size_t body, double linear, double angular);
  /// Changes its velocity and spin at once. Its joints and contacts answer at the next advance.
  void apply_impulse(std::size_t body, const Vector& impulse, const Vector& point);

  /// Returns the joint's index, which is the last. This and `remove_joint` cost the whole scene.
  std::size_t add_joint(Joint joint);
  /// Later joints move down by one index.
  void remove_joint(std::size_t joint);
  /// To or from a motor with no force, it costs the whole scene.
  void set_motor(std::size_t joint, const std::optional<Motor>& motor);
  /// A steady torque, or force along a slider, in place of its motor.
  void set_joint_force(std::size_t joint, double force);

  // The same by id.
  void set_force_at(BodyId body, const Vector& force, const Vector& point) {
    set_force_at(index_of(body), force, point);
  }
  void apply_impulse(BodyId body, const Vector& impulse, const Vector& point) {
    apply_impulse(index_of(body), impulse, point);
  }
  void set_drag(BodyId body, double linear, double angular) { set_drag(index_of(body), linear, angular); }
  void remove_joint(JointId joint) { remove_joint(index_of(joint)); }
  void set_motor(JointId joint, const std::optional<Motor>& motor) { set_motor(index_of(joint), motor); }
  void set_joint_force(JointId joint, double force) { set_joint_force(index_of(joint), force); }
  void remove_body(BodyId body) { remove_body(index_of(body)); }
  void set_velocity(BodyId body, const Vector& velocity) { set_velocity(index_of(body), velocity); }
  void set_spin(BodyId body, const Vector& spin) { set_spin(index_of(body), spin); }
  void set_state(BodyId body, const BodyState& state) { set_state(index_of(body), state); }
  void set_force(BodyId body, const Vector& force, const Vector& torque = {}) {
    set_force(index_of(body), force, torque);
  }

  /// Starts the averages and the timing afresh, as after a warm-up.
  void restart_averages();

  double time() const;
  /// The number of times so far that a contact took an impulse.
  std::uint64_t collisions() const;
  std::size_t body_count() const;
  /// What the bodies are, with a gas made into bodies. Where they are now is in `state`.
  /// A gas takes three times its memory once it is asked for this or for `result`.
  const Scene& scene() const;
  BodyState state(std::size_t body) const;
  BodyState state(BodyId body) const { return state(index_of(body)); }

  std::size_t joint_count() const;
  /// Of a pin in 2D, a hinge or a slider. The forces in joints are in `result`.
  JointState joint_state(std::size_t joint) const;
  JointState joint_state(JointId joint) const { return joint_state(index_of(joint)); }
  /// The index of the joint with that name.
  std::optional<std::size_t> find_joint(std::string_view name) const;

  BodyId body_id(std::size_t body) const;
  JointId joint_id(std::size_t joint) const;
  /// False once it has been removed. What a pocket took is still there.
  bool contains(BodyId body) const;
  bool contains(JointId joint) const;
  /// Throws InputError unless the world contains the body.
  std::size_t index_of(BodyId body) const;
  /// Throws InputError unless the world contains the joint.
  std::size_t index_of(JointId joint) const;

  /// The present state, with the lasting contacts, totals and measurements so far.
  Result result() const;
  /// As `result`, without the bodies and contacts.
  Result summary() const;

private:
  friend class detail::WorldParts;
  explicit World(std::unique_ptr<detail::WorldParts> parts);
  std::unique_ptr<detail::WorldParts> parts_;
};

} // namespace carom
