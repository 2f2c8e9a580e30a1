#include "dynamics/rigid/islands/soft_contact_history.hpp"

#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "text/words.hpp"

#include <map>

namespace carom::detail {

void check_soft_depth(const WorldState& world, const ContactPair& pair, double depth) {
  const Collider& a = world.colliders[pair.a];
  const Collider& b = world.colliders[pair.b];
  if (depth <= std::clamp(threshold::soft_crush * (a.thickness + b.thickness),
                          pair.size / threshold::soft_crushes_a_size, pair.size))
    return;
  refuse("at time {}, the soft bodies {} and {} are pressed right into each other. Raise the \"stiffness\", or leave "
         "them room.",
         to_double(world.now), in_quotes(world.model->name(world.bodies[a.body].id)),
         in_quotes(world.model->name(world.bodies[b.body].id)));
}

/// A contact's past goes to the nearest of its pair's new contacts, since its feature may have changed.
void continue_soft_contacts(WorldState& world, Group& group, std::vector<ContactResult>& ended) {
  const auto point_of = [&](const Constraint& constraint) {
    return world.result_of(constraint, world.row(constraint)).point;
  };
  std::multimap<Index, Constraint*> heirs;
  for (Constraint& constraint : group.constraints) {
    if (!constraint.is_rigid_contact()) continue;
    constraint.kind = Constraint::Kind::elastic;
    constraint.compression.speed_before = world.speed(constraint, world.row(constraint));
    const double depth = -world.row(constraint).gap;
    const bool placed_so =
        world.now == std::max(world.bodies[constraint.a].placed_time, world.bodies[constraint.b].placed_time);
    if (depth > world.margins(constraint).touch && !placed_so) constraint.compression.pardon = depth;
    heirs.emplace(constraint.source, &constraint);
  }
  ended.clear();
  for (const Index body : group.bodies) {
    world.add_soft_impulses(body);
    for (const Constraint& old : world.islands[body].constraints) {
      if (!old.is_soft_contact()) continue;
      const auto [first, end] = heirs.equal_range(old.source);
      const auto distance = [&](const auto& heir) { return length(point_of(*heir.second) - point_of(old)); };
      const auto heir =
          std::min_element(first, end, [&](const auto& p, const auto& q) { return distance(p) < distance(q); });
      // A point lies midway through the overlap that counts, so it shifts with what is pardoned or set.
      if (heir != end &&
          distance(*heir) < old.size / threshold::heir_shifts_a_size + old.compression.pardon + old.compression.peak) {
        Constraint& constraint = *heir->second;
        const double counted =
            -world.row(old).gap + (old.compression.phase == Compression::Phase::set ? old.compression.peak : 0);
        const double pardon = -world.row(constraint).gap - std::max(0.0, counted);
        constraint.compression = old.compression;
        constraint.compression.pardon = pardon > world.margins(constraint).touch ? pardon : 0;
        heirs.erase(heir);
      } else if (old.compression.impulse > 0) {
        ended.push_back(world.result_of(old, world.row(old)));
        ended.back().impulse = old.compression.impulse;
        ended.back().before = old.compression.speed_before;
      }
    }
  }
  for (Constraint& constraint : group.constraints) {
    if (!constraint.is_soft_contact()) continue;
    constraint.rest -= constraint.compression.pardon;
    choose_phase(world, constraint, world.row(constraint));
  }
}

} // namespace carom::detail
