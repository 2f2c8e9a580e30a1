#include "resolver/energy_guard.hpp"

#include "solver/lcp/projection.hpp"

namespace carom::detail {
namespace {

/// At least as much as moving walls have done.
double most_work_of_walls(const ImpactState<double>& state) {
  const Problem<double>& problem = state.problem();
  double work = 0;
  for (Index i = 0; i < state.row_count(); ++i) work += std::abs(state.impulse[i] * problem.wall_speed[i]);
  for (Index t = 0; t < problem.tangents.size(); ++t)
    work += std::abs(state.tangent_impulse[t] * problem.tangent_wall_speed[t]);
  return work;
}

void shrink_impulses(ImpactState<double>& state, double share) {
  std::vector<double> velocity = state.velocity;
  std::vector<double> impulse = state.impulse;
  std::vector<double> speed(state.row_count());
  for (Index j = 0; j < velocity.size(); ++j) velocity[j] -= share * (velocity[j] - state.problem().velocity[j]);
  for (double& value : impulse) value -= share * value;
  for (double& value : state.tangent_impulse) value -= share * value;
  for (Index i = 0; i < state.row_count(); ++i) speed[i] = state.speed(i);
  const std::uint64_t collisions = state.collisions;
  state.jump_to(velocity, impulse);
  state.collisions = collisions;
  for (Index i = 0; i < state.row_count(); ++i)
    state.worst_violation = std::max(state.worst_violation, std::abs(state.speed(i) - speed[i]));
}

} // namespace

void remove_energy_gain(ImpactState<double>& state) {
  const Problem<double>& problem = state.problem();
  double before = 0;
  const double after = state.kinetic_energy();
  double energy_of_change = 0;
  for (Index j = 0; j < state.velocity.size(); ++j) {
    const double half_mass = 0.5 / problem.inverse_mass[j];
    before += half_mass * square(problem.velocity[j]);
    energy_of_change += half_mass * square(state.velocity[j] - problem.velocity[j]);
  }
  const double gain = after - before - most_work_of_walls(state);
  if (!(gain > tolerance::energy_drift * after)) return;
  if (gain > tolerance::runaway * after || gain > energy_of_change) {
    throw Unsolved(
        "the contacts are so near to locked that round-off added energy. Give them some play, or choose another law.");
  }
  // The energy is a parabola in the impulses' scale, and this is the other place where it has its starting value.
  shrink_impulses(state, gain / energy_of_change);
}

} // namespace carom::detail
