#include "dynamics/rigid/islands/island_builder.hpp"

#include "dynamics/rigid/constraints/contact.hpp"

#include "collision/manifold/piece_touch.hpp"
#include "collision/manifold/seams.hpp"
#include "dynamics/rigid/constraints/soft_contact.hpp"
#include "text/words.hpp"

namespace carom::detail {
namespace {

/// The scene may start at the limit of overlap, and then sink a little.
Closeness closeness_in_run(double touch, double size) {
  return {touch,
          std::max(threshold::overlap_in_run * tolerance::overlap * size, threshold::touches_an_overlap * touch)};
}

/// Three contacts hold a face. The solver takes the last for those, so they must not be near to one line.
void put_widest_triangle_last(std::span<Touch<double>> touches) {
  const auto take = [&](auto measure) {
    const auto less = [&](const Touch<double>& p, const Touch<double>& q) {
      return measure(p.point) < measure(q.point);
    };
    std::swap(*std::max_element(touches.begin(), touches.end(), less), touches.back());
    const Vector taken = touches.back().point;
    touches = touches.first(touches.size() - 1);
    return taken;
  };
  const Vector any = touches[0].point;
  const Vector first = take([&](const Vector& point) { return length_squared(point - any); });
  const Vector second = take([&](const Vector& point) { return length_squared(point - first); });
  take([&](const Vector& point) { return length_squared(cross(point - first, second - first)); });
}

} // namespace

/// Past the middle, the bodies would be pushed on through each other.
void IslandBuilder::check_soft_depth(const ContactPair& pair, double depth) const {
  const Collider& a = world_.colliders[pair.a];
  const Collider& b = world_.colliders[pair.b];
  if (depth <= std::clamp(threshold::soft_crush * (a.thickness + b.thickness),
                          pair.size / threshold::soft_crushes_a_size, pair.size))
    return;
  refuse("at time {}, the soft bodies {} and {} are pressed right into each other. Raise the \"stiffness\", or leave "
         "them room.",
         to_double(world_.now), in_quotes(world_.model->name(world_.bodies[a.body].id)),
         in_quotes(world_.model->name(world_.bodies[b.body].id)));
}

Index IslandBuilder::piece_for(Index index) {
  if (places_.size() <= index) places_.resize(world_.colliders.size());
  Index& place = places_[index];
  if (place < colliders_.size() && colliders_[place] == index) return place;
  place = static_cast<Index>(colliders_.size());
  colliders_.push_back(index);
  if (pieces_.size() == place) pieces_.emplace_back();
  world_.placed(index).copy_to(pieces_[place]);
  pieces_[place].body = world_.colliders[index].body;
  return place;
}

bool IslandBuilder::add_touches(Index index, bool near_misses) {
  ContactPair& pair = world_.pairs[index];
  pair.floor = -infinity;
  Margins margins = world_.margins(pair);
  const double near_miss = std::max(margins.touch, world_.precision.near_miss * pair.size);
  if (world_.bounding_gap(pair) > near_miss + world_.colliders[pair.a].own.hair) return false;
  const ConvexPair placed = world_.placed(pair);
  const double gap = placed.separations(separations_).gap;
  if (gap > near_miss) return false;
  if (gap > margins.touch) {
    had_near_miss_ = true;
    if (!near_misses) return false;
    margins.touch = near_miss;
  }
  if (world_.soft) check_soft_depth(pair, -gap);

  const Index first_piece = piece_for(pair.a);
  const Index second_piece = piece_for(pair.b);
  Piece<double>& a = pieces_[first_piece];
  Piece<double>& b = pieces_[second_piece];
  if (placed.a.hair > 0) a.radius = placed.radii() - placed.b.radius;
  if (placed.b.hair > 0) b.radius = 0;
  const Closeness near = closeness_in_run(margins.touch, pair.size);
  const auto touch = world_.soft ? touch_soft_pieces<double> : touch_pieces<double>;
  const std::size_t first = touches_.size();
  if (is_zero(pair.shift)) {
    touch(a, b, near, touches_);
  } else {
    touch(a, b.shifted(pair.shift), near, touches_);
  }
  for (std::size_t i = first; i < touches_.size(); ++i) {
    touches_[i].a = first_piece;
    touches_[i].b = second_piece;
    touches_[i].shift = pair.shift;
    touches_[i].tolerance = margins.touch;
  }
  if (world_.dimension == 3 && touches_.size() > first + 3)
    put_widest_triangle_last(std::span(touches_).subspan(first));
  if (touches_.size() > first) pairs_.push_back(index);
  return touches_.size() > first;
}

Constraint IslandBuilder::constraint_of(const Touch<double>& touch) {
  const auto is_its = [&](const ContactPair& pair) {
    return pair.a == colliders_[touch.a] && pair.b == colliders_[touch.b] && pair.shift == touch.shift;
  };
  while (!is_its(world_.pairs[pairs_[next_pair_]])) ++next_pair_;
  const Index pair = pairs_[next_pair_];
  const Vector normal = unit(touch.direction);
  const ConvexPair placed = world_.placed(world_.pairs[pair]);
  const std::optional<Feature> feature =
      placed.has_mesh() && !placed.has_plane()
          ? space_.feature_at(placed, touch.point, normal,
                              {touch.tolerance, closeness_in_run(touch.tolerance, world_.pairs[pair].size).overlap +
                                                    std::abs(touch.gap)})
          : placed.feature_at(touch.point, normal, touch.gap,
                              2 * touch.tolerance + std::abs(touch.gap) / threshold::depths_a_blur);
  return feature ? contact_at(world_, pair, *feature) : passing_contact(world_, pair, touch.point, normal, touch.gap);
}

/// A pin lies all but in line with the contacts beside it, and would leave its face at the least slide. So
/// it is kept only where it lies deeper than all of them, or closes. A soft one would be a spring that comes and goes.
void IslandBuilder::drop_idle_pins(std::vector<Constraint>& constraints) {
  const auto is_pin = [](const Constraint& constraint) { return constraint.feature && constraint.feature->is_pin(); };
  if (std::none_of(constraints.begin(), constraints.end(), is_pin)) return;
  std::map<Index, double> lowest;
  for (const Constraint& constraint : constraints) {
    if (!constraint.is_contact() || is_pin(constraint)) continue;
    double& gap = lowest.try_emplace(constraint.source, infinity).first->second;
    gap = std::min(gap, world_.row(constraint).gap);
  }
  std::erase_if(constraints, [&](const Constraint& constraint) {
    if (!is_pin(constraint) || !lowest.contains(constraint.source)) return false;
    if (world_.soft) return true;
    const JacobianRow row = world_.row(constraint);
    const double still =
        world_.precision.accuracy * row.speed_terms(world_.motion(constraint.a), world_.motion(constraint.b));
    return row.gap > lowest[constraint.source] - world_.margins(constraint).sink / threshold::pin_leads_a_sink &&
           world_.speed(constraint, row) >= -still;
  });
}

bool IslandBuilder::gather(Index body, Group& group, bool near_misses) {
  group.clear();
  touches_.clear();
  colliders_.clear();
  pairs_.clear();
  next_pair_ = 0;
  had_near_miss_ = false;
  group.add_island_of(world_, body);
  for (Index slot = 0; slot < group.bodies.size(); ++slot) {
    const Index member = group.bodies[slot];
    group.add_links_of(world_, member);
    world_.for_each_pair(member, [&](Index pair, Index other) {
      const BodySim& sim = world_.bodies[other];
      const bool done = group.has(world_, other) && sim.slot < slot;
      if (!done && !world_.is_stepping(other) && add_touches(pair, near_misses)) group.add_island_of(world_, other);
    });
  }
  if (std::any_of(touches_.begin(), touches_.end(),
                  [](const Touch<double>& touch) { return is_zero(touch.direction); })) {
    return false;
  }
  if (touches_.size() > 1 || (!touches_.empty() && !touches_[0].choices.empty())) {
    Wholes wholes;
    const auto whole_of = [&](Index member) {
      const Motion& motion = world_.motion(member);
      return world_.bodies[member].fixed && is_zero(motion.spin) ? wholes.of_scenery(member, motion.velocity) : member;
    };
    Seams<double>(pieces_, whole_of, touches_).hide();
  }
  for (const Touch<double>& touch : touches_) group.constraints.push_back(constraint_of(touch));
  drop_idle_pins(group.constraints);
  if (world_.soft) continue_soft_contacts(group);
  return true;
}

/// A contact's past goes to the nearest of its pair's new contacts, since its feature may have changed.
void IslandBuilder::continue_soft_contacts(Group& group) {
  const auto point_of = [this](const Constraint& constraint) {
    return world_.result_of(constraint, world_.row(constraint)).point;
  };
  std::multimap<Index, Constraint*> heirs;
  for (Constraint& constraint : group.constraints) {
    if (!constraint.is_rigid_contact()) continue;
    constraint.kind = Constraint::Kind::elastic;
    constraint.compression.speed_before = world_.speed(constraint, world_.row(constraint));
    const double depth = -world_.row(constraint).gap;
    const bool placed_so =
        world_.now == std::max(world_.bodies[constraint.a].placed_time, world_.bodies[constraint.b].placed_time);
    if (depth > world_.margins(constraint).touch && !placed_so) constraint.compression.pardon = depth;
    heirs.emplace(constraint.source, &constraint);
  }
  ended_.clear();
  for (const Index body : group.bodies) {
    world_.add_soft_impulses(body);
    for (const Constraint& old : world_.islands[body].constraints) {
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
            -world_.row(old).gap + (old.compression.phase == Compression::Phase::set ? old.compression.peak : 0);
        const double pardon = -world_.row(constraint).gap - std::max(0.0, counted);
        constraint.compression = old.compression;
        constraint.compression.pardon = pardon > world_.margins(constraint).touch ? pardon : 0;
        heirs.erase(heir);
      } else if (old.compression.impulse > 0) {
        ended_.push_back(world_.result_of(old, world_.row(old)));
        ended_.back().impulse = old.compression.impulse;
        ended_.back().before = old.compression.speed_before;
      }
    }
  }
  for (Constraint& constraint : group.constraints) {
    if (!constraint.is_soft_contact()) continue;
    constraint.rest -= constraint.compression.pardon;
    choose_phase(world_, constraint, world_.row(constraint));
  }
}

} // namespace carom::detail
