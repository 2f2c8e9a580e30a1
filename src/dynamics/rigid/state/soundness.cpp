#include "dynamics/rigid/state/soundness.hpp"

#include "dynamics/tame_numbers.hpp"

namespace carom::detail {
namespace {

bool has_tame_terms(const Series<Vector>& series) { return is_tame(size_of(series[0]) + stray(series, 1)); }
template <class Items, class Test> bool all(const Items& items, Test test) {
  return std::all_of(items.begin(), items.end(), test);
}

/// Whether the feature's parts are ones that the pieces have.
bool fits(Feature feature, const Convex* a, const Convex* b) {
  if (feature.kind > Feature::Kind::edges) return false;
  if (feature.rests_on_b()) {
    feature = feature.mirrored();
    std::swap(a, b);
  }
  const auto is_edge = [](const Convex& piece, Index edge) {
    return piece.topology && edge < piece.topology->edge_count();
  };
  if (b->core == Core::plane) return false;
  if (feature.kind == Feature::Kind::edges) return is_edge(*a, feature.of_a) && is_edge(*b, feature.of_b);
  const bool is_spot = b->is_cylinder() && feature.has_face() && !feature.is_pin();
  if ((feature.of_b >= b->corner_count() && !is_spot) || (feature.is_pin() && feature.towards >= b->corner_count()) ||
      !is_tame(feature.along))
    return false;
  if (feature.kind == Feature::Kind::corners) return feature.of_a < a->corner_count();
  return feature.has_face() ? feature.of_a < (a->is_cylinder() ? 2 : a->normals.size()) : is_edge(*a, feature.of_a);
}

class Inspection {
public:
  explicit Inspection(const WorldState& world) : world_(world) {}

  std::string_view fault() const {
    if (!is_tame(to_double(world_.now)) || !is_length(world_.point_size)) return "its clock is out of range";
    if (world_.odometers.size() != world_.links.size() ||
        !holds_for_all(world_.links.size(), &Inspection::is_link_sound))
      return "a joint or a spring is out of place";
    if (!holds_for_all(world_.bodies.size(), &Inspection::is_body_sound)) return "a body is out of range";
    if (!holds_for_all(world_.pairs.size(), &Inspection::is_pair_sound) || !are_pairs_listed())
      return "a pair of colliders is out of place";
    if (!holds_for_all(world_.bodies.size(), &Inspection::is_island_sound) || !are_islands_whole())
      return "an island is out of place";
    if (!holds_for_all(world_.bodies.size(), &Inspection::are_events_sound)) return "an event is out of place";
    return {};
  }

private:
  bool holds_for_all(std::size_t count, bool (Inspection::*test)(Index) const) const {
    for (Index index = 0; index < count; ++index) {
      if (!(this->*test)(index)) return false;
    }
    return true;
  }

  bool is_there(Index body) const { return body < world_.bodies.size() && !world_.bodies[body].removed; }
  bool is_pair(Index pair) const { return pair < world_.pairs.size() && world_.pairs[pair].a != no_index; }
  bool is_collider(Index index) const {
    if (index >= world_.colliders.size()) return false;
    const BodySim& sim = world_.bodies[world_.colliders[index].body];
    return sim.first_collider <= index && index < sim.end_collider;
  }
  bool fits_pair(const Feature& feature, const ContactPair& pair) const {
    return fits(feature, &world_.collider_of(pair, pair.a).own, &world_.collider_of(pair, pair.b).own);
  }
  bool is_pending(const Instant& time) const { return time == never || (!(time < world_.now) && time < never); }

  static bool has_tame_numbers(const Constraint& c) {
    const auto is_sound_friction = [](const Friction& friction) {
      return friction.mode <= Friction::Mode::idles && friction.coefficient >= 0 && is_tame(friction.coefficient) &&
             is_tame(friction.force) && is_tame(friction.heading);
    };
    return c.form <= (c.is_box() || c.is_one_sided_link() ? Constraint::Form::twist : Constraint::Form::rim) &&
           (c.form != Constraint::Form::rim || (c.is_contact() && is_tame({c.rim_radii[0], c.rim_radii[1]}))) &&
           c.kind <= Constraint::Kind::box && is_length(c.lever()) &&
           (c.is_box() ? c.max_force > 0 : c.target_speed == 0) &&
           is_tame({c.target_speed, c.max_force, c.near_angle}) && c.origin <= Constraint::Origin::spring &&
           (c.is_contact() ? !c.is_two_sided() : c.is_spring() == (c.kind == Constraint::Kind::elastic)) &&
           c.compression.phase <= Compression::Phase::released && is_length(c.size) &&
           all(std::array{c.on_a, c.on_b, c.direction, c.direction_b, c.shift},
               [](const Vector& v) { return is_tame(v); }) &&
           all(std::array{c.rest, c.damping, c.force, c.compression.peak, c.compression.pardon, c.compression.onset,
                          c.compression.shear_stiffness},
               [](double v) { return is_tame(v); }) &&
           all(c.compression.strains, [](const Vector& v) { return is_tame(v); }) && c.stiffness >= 0 &&
           all(c.frictions, is_sound_friction);
  }

  const Roster& roster_of(const Constraint& link) const {
    return link.is_spring() ? world_.model->rosters().springs : world_.model->rosters().joints;
  }

  bool is_link_sound(Index index) const {
    const Constraint& link = world_.links[index];
    const auto& [kind, axis, mark_a, mark_b, origin, recent] = world_.odometers[index];
    return kind <= (link.is_spring() ? Odometer::Kind::none : Odometer::Kind::angle) && is_tame(axis) &&
           is_tame(mark_a) && is_tame(mark_b) && is_tame({origin, recent}) && link.link == index &&
           !link.is_contact() && !link.feature && !link.has_friction() && link.a < world_.bodies.size() &&
           link.b < world_.bodies.size() && link.a != link.b && has_tame_numbers(link);
  }

  bool is_live_link(Index index) const {
    const Constraint& link = world_.links[index];
    const auto lists = [&](Index body) {
      const std::vector<Index>& links = world_.bodies[body].links;
      // The ground may have very many, and never looks at them.
      return is_there(body) && (world_.bodies[body].fixed || std::count(links.begin(), links.end(), index) == 1);
    };
    return roster_of(link).has(link.source) && lists(link.a) && lists(link.b) &&
           (!world_.bodies[link.b].fixed || world_.bodies[link.a].fixed);
  }

  bool is_body_sound(Index body) const {
    const BodySim& sim = world_.bodies[body];
    const Path& path = sim.path;
    const auto is_own_link = [&](Index link) {
      return link < world_.links.size() && (world_.links[link].a == body || world_.links[link].b == body) &&
             is_live_link(link);
    };
    for (Index i = sim.first_collider; i < sim.end_collider; ++i) {
      const Collider& collider = world_.colliders[i];
      if (collider.own.core != Core::plane &&
          !all(std::array{collider.anchor, collider.wrap, collider.fat_box.min, collider.fat_box.max},
               [](const Vector& v) { return is_tame(v); }))
        return false;
    }
    const bool counts_fit = sim.unrest >= 0 && sim.still_steps >= 0 &&
                            std::max(sim.unrest, sim.still_steps) < std::numeric_limits<int>::max();
    return (sim.fixed ? sim.size > 0 : is_length(sim.size)) && sim.skin >= 0 && is_tame(sim.skin) && sim.reach >= 0 &&
           is_tame(sim.reach) && sim.last_step > 0 && is_tame(sim.top_speed) && counts_fit && sim.energy_credit >= 0 &&
           is_tame(sim.energy_credit) && !(sim.fixed && sim.piled) && is_tame(sim.push.linear) &&
           is_tame(sim.push.angular) && is_length(path.unit) && has_tame_terms(path.position) &&
           has_tame_terms(path.spin) && is_tame(path.angle) && is_turn(path.orientation) &&
           is_tame(to_double(path.start)) && !(world_.now < path.start) && is_pending(path.end) &&
           sim.island < world_.bodies.size() && (!sim.fixed || (sim.island == body && path.end == never)) &&
           all(sim.links, is_own_link);
  }

  bool is_pair_sound(Index index) const {
    const ContactPair& pair = world_.pairs[index];
    if (pair.a == no_index) return world_.events.time_of(EventQueue::Kind::pair, index) == never;
    if (!is_collider(pair.a) || !is_collider(pair.b) || pair.a >= pair.b) return false;
    const auto [a, b] = world_.bodies_of(pair);
    const auto is_cached_well = [&](const CachedContact& cached) {
      return fits_pair(cached.feature, pair) && is_tame(cached.force);
    };
    return a != b && !(world_.bodies[a].fixed && world_.bodies[b].fixed) && is_tame(pair.shift) &&
           is_length(pair.size) && pair.allowance >= 0 && is_tame(pair.allowance) && pair.idle_looks >= 0 &&
           pair.idle_looks <= threshold::most_idle_looks && all(pair.cache, is_cached_well) &&
           (!pair.axis || fits_pair(*pair.axis, pair)) &&
           is_pending(world_.events.time_of(EventQueue::Kind::pair, index));
  }

  /// Each by its two colliders, once.
  bool are_pairs_listed() const {
    std::vector<std::uint8_t> ends(world_.pairs.size(), 0);
    for (Index index = 0; index < world_.colliders.size(); ++index) {
      const std::vector<Index>& pairs = world_.colliders[index].pairs;
      for (Index place = 0; place < pairs.size(); ++place) {
        if (!is_pair(pairs[place])) return false;
        const ContactPair& pair = world_.pairs[pairs[place]];
        const unsigned end = (pair.a == index ? 1U : 0U) | (pair.b == index ? 2U : 0U);
        const bool misplaced = world_.bodies[world_.colliders[index].body].fixed && pair.place != place;
        if (end == 0 || (ends[pairs[place]] & end) != 0 || misplaced) return false;
        ends[pairs[place]] |= end;
      }
    }
    for (Index pair = 0; pair < ends.size(); ++pair) {
      if (is_pair(pair) && ends[pair] != 3) return false;
    }
    return true;
  }

  bool belongs(Index body, Index leader) const {
    return is_there(body) && (world_.bodies[body].fixed || world_.bodies[body].island == leader);
  }

  bool is_constraint_sound(const Constraint& constraint, Index leader) const {
    if (!has_tame_numbers(constraint) || !belongs(constraint.a, leader) || !belongs(constraint.b, leader)) return false;
    if (world_.bodies[constraint.a].fixed && world_.bodies[constraint.b].fixed) return false;
    if (!constraint.is_contact()) {
      if (constraint.link >= world_.links.size() || constraint.feature || constraint.has_friction()) return false;
      const Constraint& link = world_.links[constraint.link];
      return std::tie(link.a, link.b, link.kind, link.origin, link.source) ==
                 std::tie(constraint.a, constraint.b, constraint.kind, constraint.origin, constraint.source) &&
             is_live_link(constraint.link);
    }
    if (!is_pair(constraint.source)) return false;
    const ContactPair& pair = world_.pairs[constraint.source];
    const auto [a, b] = world_.bodies_of(pair);
    return pair.role == ContactPair::Role::contact && std::minmax(a, b) == std::minmax(constraint.a, constraint.b) &&
           (!constraint.feature || fits_pair(*constraint.feature, pair));
  }

  bool is_plan_sound(Index leader) const {
    const Island& island = world_.islands[leader];
    const StepPlan& plan = island.plan;
    if (island.mode != Mode::stepping) return plan.pairs.empty() && plan.starts.empty() && plan.outcome.closed.empty();
    const auto is_own = [&](const NearPair& near) {
      return is_pair(near.pair) && world_.pairs[near.pair].role == ContactPair::Role::contact &&
             world_.pairs[near.pair].in_step &&
             all(world_.bodies_of(world_.pairs[near.pair]), [&](Index body) { return belongs(body, leader); });
    };
    const auto is_closed_well = [&](const ClosedConstraint& closed) {
      if (!is_tame(closed.force) || !is_tame(closed.friction) || !is_tame(closed.steady.force)) return false;
      if (!closed.is_contact) return closed.place < island.constraints.size();
      return closed.place < plan.pairs.size() &&
             fits_pair(closed.steady.feature, world_.pairs[plan.pairs[closed.place].pair]);
    };
    const auto is_kicked_well = [&](const Kick& kick) {
      return kick.slot < island.bodies.size() && is_tame(kick.change.linear) && is_tame(kick.change.angular);
    };
    const auto is_known = [&](std::size_t id) {
      return id == ground || world_.model->bodies().has(id) || world_.model->is_wall(id);
    };
    return plan.starts.size() == island.bodies.size() && plan.outcome.ends.size() == island.bodies.size() &&
           plan.outcome.touches.size() == island.bodies.size() && all(plan.outcome.kicks, is_kicked_well) &&
           is_length(plan.overlap) && is_tame(plan.outcome.energy_credit) && plan.start < plan.end &&
           is_length(plan.usual_duration) && is_tame(to_double(plan.start)) && !(world_.now < plan.start) &&
           plan.end != never && all(plan.pairs, is_own) && all(plan.outcome.closed, is_closed_well) &&
           all(
               plan.outcome.impacts,
               [&](const StepImpact& impact) { return is_known(impact.contact.a) && is_known(impact.contact.b); }) &&
           all(island.constraints, [](const Constraint& constraint) { return !constraint.is_contact(); });
  }

  bool is_island_sound(Index leader) const {
    const Island& island = world_.islands[leader];
    const BodySim& first = world_.bodies[leader];
    if (first.fixed || first.island != leader) {
      return island.mode < Mode::stepping &&
             island.bodies == (first.fixed ? std::vector{leader} : std::vector<Index>{}) &&
             island.constraints.empty() && island.compressions.empty() && is_plan_sound(leader);
    }
    const bool stepping = island.mode == Mode::stepping;
    for (Index slot = 0; slot < island.bodies.size(); ++slot) {
      if (!belongs(island.bodies[slot], leader)) return false;
      const BodySim& sim = world_.bodies[island.bodies[slot]];
      const auto steps_along = [&](Index link) {
        return belongs(world_.links[link].a, leader) && belongs(world_.links[link].b, leader);
      };
      if (sim.fixed || (sim.reach > 0) != stepping || (stepping && (sim.slot != slot || !all(sim.links, steps_along))))
        return false;
    }
    return island.mode <= Mode::stepping &&
           (island.compressions.empty() || island.compressions.size() == island.constraints.size()) &&
           all(island.constraints,
               [&](const Constraint& constraint) { return is_constraint_sound(constraint, leader); }) &&
           is_plan_sound(leader);
  }

  /// Each body is listed by one, once.
  bool are_islands_whole() const {
    std::vector<Index> listings(world_.bodies.size(), 0);
    for (const Island& island : world_.islands) {
      for (const Index body : island.bodies) ++listings[body];
    }
    return all(listings, [](Index count) { return count == 1; });
  }

  bool are_events_sound(Index body) const {
    using Kind = EventQueue::Kind;
    const auto time_of = [&](Kind kind) { return world_.events.time_of(kind, body); };
    const BodySim& sim = world_.bodies[body];
    const Island& island = world_.islands[body];
    const bool stepping = island.mode == Mode::stepping;
    const bool has_events = !sim.fixed && sim.island == body && !stepping;
    return all(EventQueue::body_kinds, [&](Kind kind) { return is_pending(time_of(kind)); }) &&
           time_of(Kind::step_end) == (stepping ? island.plan.end : never) &&
           all(std::array{Kind::step_start, Kind::impact, Kind::series_end},
               [&](Kind kind) { return has_events || time_of(kind) == never; });
  }

  const WorldState& world_;
};

} // namespace

std::string_view fault_in(const WorldState& world) { return Inspection(world).fault(); }

} // namespace carom::detail
