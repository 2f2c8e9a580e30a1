#include "dynamics/rigid/time_stepping/mid_step.hpp"

#include "dynamics/rigid/state/excerpt.hpp"
#include "dynamics/rigid/time_stepping/conservation.hpp"
#include "dynamics/rigid/time_stepping/moreau_jean_step.hpp"
#include "dynamics/rigid/time_stepping/pile_step.hpp"

namespace carom::detail {
namespace {

/// Bodies that touched go straight from end to end, which keeps them apart best. Their velocities change at each blow,
/// and evenly otherwise.
StepOutcome interpolated(const WorldState& world, const Island& island) {
  const StepPlan& plan = island.plan;
  const double time = elapsed(plan.start, world.now);
  const double duration = elapsed(plan.start, plan.end);
  const double share = time / duration;
  StepOutcome outcome = plan.outcome;
  for (Index k = 0; k < plan.starts.size(); ++k) {
    const Motion& end = plan.outcome.ends[k];
    Motion& motion = outcome.ends[k] = plan.starts[k];
    const Twist change = twist_of(end) - twist_of(motion);
    const Vector bend = outcome.touches[k] == Involvement::none ? change.linear * ((time - duration) / 2) : Vector{};
    motion.displace((end.position - motion.position + bend) * share, turn_between(motion, end) * share,
                    world.dimension);
    motion.velocity += change.linear * share;
    motion.spin += change.angular * share;
  }
  for (const auto& [when, slot, change] : outcome.kicks) {
    const double part = (when <= time ? 1 : 0) - share;
    outcome.ends[slot].velocity += change.linear * part;
    outcome.ends[slot].spin += change.angular * part;
  }
  std::erase_if(outcome.impacts, [&](const StepImpact& impact) { return impact.time > time; });
  outcome.unmended = true;
  Conservation conservation(world, island, time, outcome);
  conservation.keep_momenta();
  const Conservation::Energy energy = conservation.energy();
  outcome.lost_energy = -energy.gain;
  if (conservation.is_lossless()) conservation.keep_energy(energy);
  return outcome;
}

} // namespace

StepOutcome outcome_until_now(const WorldState& world, Index leader) {
  const Island& island = world.islands[leader];
  const double time = elapsed(island.plan.start, world.now);
  StepOutcome outcome;
  if (time < threshold::shortest_share * island.plan.usual_duration) {
    outcome.start(island.plan.starts);
    for (Motion& motion : outcome.ends) motion.displace(motion.velocity * time, motion.spin * time, world.dimension);
    return outcome;
  }
  if (island.plan.swept) {
    StepOutcome between = interpolated(world, island);
    PileStep step(world);
    // A straight line would cut the corner of a swing.
    if (world.precision.is_coarse || (island.constraints.empty() && step.overlap_at(island, between.ends) <= 1))
      return between;
    return step.take(island, time, outcome) ? outcome : between;
  }
  Excerpt excerpt(world, island.bodies);
  if (MoreauJeanStep(excerpt.world).take(excerpt.world.islands[excerpt.local(leader)], time, outcome)) return outcome;
  // The whole step had a way, so if this has none, its ends are near.
  outcome.start(island.plan.nearer_end(world.now));
  return outcome;
}

} // namespace carom::detail
