// What resolving or running a scene gives.
#pragma once

#include "carom/scene.hpp"

namespace carom {

/// What a body does at a sensor.
enum class Passage : std::uint8_t { none, enter, leave };

/// A contact in an impact, or one that lasts. `body_name` gives the names of `a` and `b`.
template <class Real> struct BasicContactResult {
  std::size_t a = 0;
  std::size_t b = 0;
  BasicVector<Real> point{};
  /// Of unit length, from `a` to `b`.
  BasicVector<Real> normal{};
  Real impulse{};
  /// The separation speed before the impact, negative for an approach.
  Real before{};
  /// The separation speed after it.
  Real after{};
  /// Along the normal, at a lasting contact.
  Real force{};
  /// On `b`, across the normal.
  BasicVector<Real> friction_impulse{};
  /// On `b`, across the normal, at a lasting contact.
  BasicVector<Real> friction_force{};
  /// For a listener: unless this is `none`, one of the two is a sensor, and there is no impulse.
  Passage passage = Passage::none;
};

/// Sums over the bodies that are not fixed.
template <class Real> struct BasicTotals {
  /// Kinetic, gravity's, springs' and soft contacts'.
  Real energy{};
  BasicVector<Real> momentum{};
  /// About the origin; in 2D, its z.
  BasicVector<Real> angular_momentum{};
};

/// What a run in a bounded domain measures. An average needs some time to have passed.
struct Measurements {
  /// 2K / dN, at the end.
  double temperature = 0;
  /// The mean, from the virial.
  std::optional<double> pressure;
  /// PV / NkT, with the mean temperature.
  std::optional<double> compressibility;
  /// The mean time between one ball's collisions.
  std::optional<double> mean_free_time;
  /// The mean force on the domain's walls, over their area.
  std::optional<double> wall_pressure{};
  std::optional<double> mean_temperature{};
  /// This and the other errors are standard errors of the means, by block averaging.
  std::optional<double> pressure_error{};
  std::optional<double> compressibility_error{};
  std::optional<double> mean_free_time_error{};
  std::optional<double> wall_pressure_error{};
  std::optional<double> mean_temperature_error{};
  /// The share of the domain that the moving bodies fill, at the end.
  double packing = 0;
  /// The mean, by rows. The `pressure` is the mean of its diagonal.
  std::optional<std::array<Vector, 3>> pressure_tensor{};
  /// Twice the energy of spin for each way in which a body can turn, at the end, if anything turns.
  std::optional<double> rotational_temperature{};
};

/// What a joint does to its body `a`, with its motor. The torque is about the joint's point on that body.
struct JointLoad {
  Vector force{};
  Vector torque{};
  /// Of a pin in 2D, a hinge or a slider: the angle or travel of `a` against `b` since the start.
  std::optional<double> position{};
  /// The rate of `position`.
  std::optional<double> speed{};
};

/// What only the result of a run has.
struct RunReport {
  /// Spent advancing since the averages started.
  double cpu_seconds = 0;
  double collisions_per_second = 0;
  std::optional<Measurements> measurements;
  /// One for each of the scene's joints.
  std::vector<JointLoad> joints{};
  /// The count of the bodies, which a summary does not list.
  std::size_t body_count = 0;
  /// The lasting contacts that carry a force.
  std::size_t contact_count = 0;
};

/// The state after an impact or a run, and what happened on the way.
template <class Real> struct BasicResult {
  /// The final state, which can be resolved, run or saved.
  BasicScene<Real> scene{};
  /// Each body's velocity at the start.
  std::vector<BasicVector<Real>> velocities_before{};
  /// The contacts of the impact, for `resolve`; those that carry a force, after a run.
  std::vector<BasicContactResult<Real>> contacts{};
  BasicTotals<Real> before{};
  BasicTotals<Real> after{};
  /// The number of times that a contact took an impulse.
  std::uint64_t collisions = 0;
  /// The solver's worst violation, as a share of its impact's fastest starting approach.
  double residual = 0;
  std::vector<Note> notes{};
  std::optional<RunReport> run{};
  /// For `resolve`, if the options ask for it. Its contacts are indices into `contacts`.
  std::vector<BasicStep<Real>> trace{};
};

using ContactResult = BasicContactResult<double>;
using Totals = BasicTotals<double>;
using Result = BasicResult<double>;

/// Finds the contacts and gives the velocities just after this instant. Throws InputError.
Result resolve(Scene scene);
/// As `resolve`, with a vanishing gap for each of the result's contacts, as `outcomes` lists them.
Result resolve_with_gaps(Scene scene, const std::vector<double>& gaps);

} // namespace carom
