#include "dynamics/rigid/islands/mode_policy.hpp"

#include "dynamics/rigid/islands/pace.hpp"
#include "numeric/limits.hpp"

#include <utility>

namespace carom::detail::mode_policy {
namespace {

/// Work counts the rows in a body's impacts. Time pays off this many, and one for each row, in the span of one time
/// step. Past the most, stepping is far cheaper than following each event.
constexpr double work_decay = 20;
constexpr double most_work = 1000;
/// Work counts for less among elastic bodies, whose energy a time step would lose. It counts for next to nothing where
/// their impacts are no chatter, since many quick ones may be the very point of a scene.
constexpr double elastic_work = 0.01;
constexpr double lively_work = 1e-5;
/// With friction, more contacts than this stay elastic only while they close in an exact tie, which round-off soon
/// breaks.
constexpr std::size_t few_contacts = 12;
/// For each row in each iteration of an impact with friction, which takes very many among wedged bodies.
constexpr double friction_work_share = 0.02;
/// So many collisions within an impact cost as much as one row.
constexpr double collisions_a_row = 4;
/// So many collisions for each contact are the mark of a wedge, which the next impact will find again.
constexpr std::uint64_t wedged_collisions = 200;

/// Series that shrink without end lead up to a linkage that locks.
struct Stall {
  /// Of the island's pace: a shorter series counts.
  double span;
  /// So many of those in a row are a stall.
  double count;
};
constexpr Stall smooth_stall{1e-5, 64};
/// Series also shrink, for a while, wherever a slip curves as it starts or stops, and as a cap wobbles down flat.
constexpr Stall frictional_stall{1e-3, 256};
/// Of the island's pace: after a longer series, its bodies' still steps no longer count.
constexpr double real_motion_span = 1e-3;

/// Steps without a change of contacts, after which a small island goes back to exact events. A large one takes one
/// more for so many bodies, and a body that touches nothing only the last few.
constexpr int calm_steps = 6;
constexpr std::size_t bodies_a_calm_step = 16;
constexpr int flying_steps = 2;
/// With friction, an island that has not moved for this many steps is at rest.
constexpr int sleepy_steps = 8;
/// In tolerances for overlap: how far a still body may go in a step, and how far its speed would take it.
constexpr double still_shift = 4;
constexpr double still_speed = 100;
/// The shifts of its two axes, over this, are about how far its turning has moved its surface, in sizes.
constexpr double still_turns = 4;
/// Of a whole step: a shorter one proves no stillness.
constexpr double telling_share = 0.4;
/// With friction, more bodies in touch than this keep stepping until they rest. Their contacts would stick and slip too
/// often to follow.
constexpr std::ptrdiff_t large_heap = 32;
/// More bodies than this are a pile: at a fine accuracy, and at a coarse one.
constexpr std::size_t large_island = 100;
constexpr std::size_t large_coarse_island = 12;
/// A link is taut if it would pull its two bodies together so many times as fast as they fall.
constexpr double taut_load = 40;

bool is_calm(const WorldState& world, const Group& group, const std::vector<NearPair>& pairs) {
  const auto restless = [&](Index body) { return world.bodies[body].unrest > 0 || world.bodies[body].unmended; };
  if (std::any_of(group.bodies.begin(), group.bodies.end(), restless)) return false;
  const auto is_closed = [&](const NearPair& near) { return !world.pairs[near.pair].cache.empty(); };
  const auto has_friction = [&](const NearPair& near) {
    const auto [a, b] = world.bodies_of(world.pairs[near.pair]);
    return is_closed(near) && world.model->friction(world.bodies[a].id, world.bodies[b].id) != FrictionCoefficients{};
  };
  if (group.bodies.size() <= threshold::few_bodies) return true;
  if (std::none_of(pairs.begin(), pairs.end(), has_friction)) return true;
  const std::ptrdiff_t closed = std::count_if(pairs.begin(), pairs.end(), is_closed);
  // Among more, a step's friction is inexact. An exact impact would take the tilt that this leaves for real, so they
  // step until all have landed.
  const bool is_landing = closed + std::ssize(group.constraints) < std::ssize(group.bodies);
  const bool is_heap = std::ssize(group.bodies) > large_heap && closed > large_heap;
  return !is_landing && !is_heap;
}

bool has_come_to_rest(WorldState& world, const Group& group, const std::vector<NearPair>& pairs, double longest_step) {
  const auto still = [&](Index body) {
    const BodySim& sim = world.bodies[body];
    return sim.still_steps >= sleepy_steps && !sim.unmended &&
           fastest_point(sim, world.motion(body)) * std::min(longest_step, limit::largest_number) <=
               still_speed * world.precision.step_overlap * sim.size;
  };
  const auto driven = [&](const NearPair& near) {
    const auto [a, b] = world.bodies_of(world.pairs[near.pair]);
    return world.bodies[a].is_moving_wall() || world.bodies[b].is_moving_wall();
  };
  const auto towed = [&](const Constraint& constraint) {
    const bool creeps_on =
        constraint.target_speed != 0 && std::abs(constraint.force) < threshold::full_friction * constraint.max_force;
    return creeps_on || world.bodies[constraint.a].is_moving_wall();
  };
  return std::all_of(group.bodies.begin(), group.bodies.end(), still) &&
         std::none_of(pairs.begin(), pairs.end(), driven) &&
         std::none_of(group.constraints.begin(), group.constraints.end(), towed);
}

void count_still_steps(WorldState& world, const Island& island, const StepOutcome& outcome) {
  const double share = elapsed(island.plan.start, world.now) / island.plan.usual_duration;
  for (Index k = 0; k < island.bodies.size(); ++k) {
    BodySim& sim = world.bodies[island.bodies[k]];
    if (!outcome.has_friction) {
      sim.still_steps = 0;
      continue;
    }
    const Motion& start = island.plan.starts[k];
    const Motion& end = outcome.ends[k];
    const double turn = length(end.pose.axes[0] - start.pose.axes[0]) + length(end.pose.axes[1] - start.pose.axes[1]);
    const double tolerance =
        step_tolerance(world.precision, sim.size, world.margins(island.bodies[k], island.bodies[k], 0));
    const bool still =
        length(end.position - start.position) + turn * sim.size / still_turns <= still_shift * tolerance * share;
    sim.still_steps = still ? sim.still_steps + static_cast<int>(share > telling_share) : 0;
  }
}

} // namespace

bool is_overworked(WorldState& world, const Group& group) {
  const Pace pace = Pace::of(world, group.bodies, group.constraints);
  const double relief = (work_decay + static_cast<double>(group.constraints.size())) / pace.time_step(world.precision);
  double work = 0;
  bool released = false;
  for (const Index body : group.bodies) {
    BodySim& sim = world.bodies[body];
    work = std::max(work, sim.work - relief * elapsed(sim.work_time, world.now));
    released = std::exchange(sim.released, false) || released;
  }
  for (const Index body : group.bodies) {
    BodySim& sim = world.bodies[body];
    sim.work = work;
    sim.top_speed = std::max(sim.top_speed, pace.speed);
    sim.work_time = world.now;
  }
  const bool chatters = keeps_chattering(*world.model) && group.constraints.size() <= few_contacts;
  return work > most_work && !released && !chatters && world.model->settings().stepping;
}

bool has_work_piling_up(const WorldState& world) {
  return std::any_of(world.bodies.begin(), world.bodies.end(),
                     [](const BodySim& sim) { return !sim.fixed && sim.work > most_work / 8; });
}

void add_work(WorldState& world, const Group& group, const Effort& effort) {
  const bool outruns_friction = effort.lively && group.constraints.size() <= few_contacts;
  const auto elastic = [&](const Constraint& constraint) {
    return !constraint.is_one_sided() ||
           (world.restitution(constraint) == 1 && (outruns_friction || !constraint.has_friction()));
  };
  double work =
      1 + static_cast<double>(group.constraints.size()) + static_cast<double>(effort.collisions) / collisions_a_row;
  if (effort.settled && std::all_of(group.constraints.begin(), group.constraints.end(), elastic)) {
    const bool wedged = effort.collisions > wedged_collisions * group.constraints.size();
    work *= effort.lively && !wedged ? lively_work : elastic_work;
  }
  work += static_cast<double>(effort.friction_work) * friction_work_share;
  for (const Index body : group.bodies) world.bodies[body].work += work;
}

Mode after_series(WorldState& world, Index leader, bool ran_out) {
  const Island& island = world.islands[leader];
  BodySim& first = world.bodies[leader];
  const double span = elapsed(world.now, first.path.end);
  const auto is_on_rim = [](const Constraint& constraint) { return constraint.form == Constraint::Form::rim; };
  const Stall& stall =
      island.has_friction() || std::any_of(island.constraints.begin(), island.constraints.end(), is_on_rim)
          ? frictional_stall
          : smooth_stall;
  if (!world.soft && ran_out && span < stall.span * first.path.unit) {
    const double steps = elapsed(first.work_time, world.now) / (world.precision.time_step * first.path.unit);
    first.work = std::max(0.0, first.work - work_decay * steps) + most_work / stall.count;
    first.work_time = world.now;
    if (first.work > most_work) return Mode::stepping;
  }
  for (const Index body : island.bodies) {
    if (span > real_motion_span * first.path.unit) world.bodies[body].still_steps = 0;
  }
  if (island.constraints.empty()) return Mode::free;
  return span == infinity && first.path.is_still() ? Mode::asleep : Mode::smooth;
}

void unsettle(WorldState& world, const std::vector<Index>& bodies) {
  for (const Index body : bodies) world.bodies[body].unrest = calm_steps;
}

Mode before_step(WorldState& world, const Group& group, const std::vector<NearPair>& pairs, double longest_step) {
  if (has_come_to_rest(world, group, pairs, longest_step)) {
    for (const Index body : group.bodies) world.bodies[body].still_steps = 0;
    return Mode::asleep;
  }
  if (longest_step != infinity && !is_calm(world, group, pairs)) return Mode::stepping;
  for (const Index body : group.bodies) world.bodies[body].released = true;
  return Mode::free;
}

bool is_pile(const WorldState& world, const Group& group) {
  return group.bodies.size() > (world.precision.is_coarse ? large_coarse_island : large_island);
}

bool needs_sweeps(const WorldState& world, const Group& group) {
  const auto is_unmended = [&](Index body) { return world.bodies[body].unmended; };
  return is_pile(world, group) || std::any_of(group.bodies.begin(), group.bodies.end(), is_unmended);
}

bool has_taut_chain(WorldState& world, const Group& group) {
  double pull = 0;
  for (const Constraint& link : group.constraints) {
    const BodySim& a = world.bodies[link.a];
    if (link.is_rigid() && !a.fixed)
      pull = std::max(pull, std::abs(link.force) * (a.inverse_mass + world.bodies[link.b].inverse_mass));
  }
  if (pull == 0) return false;
  const Pace pace = Pace::of(world, group.bodies, group.constraints);
  return pull * square(pace.time_step(world.precision) / world.precision.time_step) > taut_load * pace.size;
}

void after_step(WorldState& world, const Island& island, const StepOutcome& outcome) {
  count_still_steps(world, island, outcome);
  for (Index k = 0; k < island.bodies.size(); ++k) {
    BodySim& sim = world.bodies[island.bodies[k]];
    sim.unrest = std::max(0, sim.unrest - 1);
    sim.unmended = outcome.unmended;
    if (outcome.touches[k] < Involvement::held) {
      sim.unrest = std::min(sim.unrest, flying_steps);
      sim.work = std::min(sim.work, most_work);
      continue;
    }
    if (outcome.touches[k] == Involvement::newly_held)
      sim.unrest = calm_steps + static_cast<int>(island.bodies.size() / bodies_a_calm_step);
    sim.work = std::max(sim.work - work_decay, most_work + 2 * work_decay);
    sim.work_time = world.now;
  }
}

} // namespace carom::detail::mode_policy
