#include "dynamics/rigid/collision/narrow_phase.hpp"

#include "collision/manifold/piece_touch.hpp"
#include "collision/manifold/seams.hpp"
#include "dynamics/rigid/constraints/contact.hpp"

#include <map>

namespace carom::detail {
namespace {

/// The scene may start at the limit of overlap, and then sink a little.
Closeness closeness_in_run(const WorldState& world, double touch, double size) {
  return {touch, std::max(threshold::overlap_in_run * most_overlap(world.model->settings().accuracy) * size,
                          threshold::touches_an_overlap * touch)};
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

/// A facet gets a new one for each of its pairs.
Index NarrowPhase::piece_for(const ContactPair& pair, Index index) {
  if (places_.size() <= index) places_.resize(world_.colliders.size());
  Index& place = places_[index];
  if (place < colliders_.size() && colliders_[place] == index && world_.colliders[index].own.core != Core::mesh)
    return place;
  place = static_cast<Index>(colliders_.size());
  colliders_.push_back(index);
  if (pieces_.size() == place) pieces_.emplace_back();
  world_.placed(pair, index).copy_to(pieces_[place]);
  pieces_[place].body = world_.colliders[index].body;
  return place;
}

void NarrowPhase::clear() {
  touches_.clear();
  colliders_.clear();
  pairs_.clear();
  next_pair_ = 0;
}

bool NarrowPhase::add_touches(Index index, double within) {
  const ContactPair& pair = world_.pairs[index];
  const ConvexPair placed = world_.placed(pair);
  const Index first_piece = piece_for(pair, pair.a);
  const Index second_piece = piece_for(pair, pair.b);
  Piece<double>& a = pieces_[first_piece];
  Piece<double>& b = pieces_[second_piece];
  if (placed.a.hair > 0) a.radius = placed.radii() - placed.b.radius;
  if (placed.b.hair > 0) b.radius = 0;
  const Closeness near = closeness_in_run(world_, within, pair.size);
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
    touches_[i].tolerance = within;
  }
  if (world_.dimension == 3 && touches_.size() > first + 3 && !placed.has_cylinder())
    put_widest_triangle_last(std::span(touches_).subspan(first));
  if (touches_.size() > first) pairs_.push_back({index, first_piece, second_piece});
  return touches_.size() > first;
}

Constraint NarrowPhase::constraint_of(const Touch<double>& touch) {
  const auto is_its = [&](const TouchingPair& known) {
    return known.piece_a == touch.a && known.piece_b == touch.b && world_.pairs[known.pair].shift == touch.shift;
  };
  const bool again = &touch != touches_.data() && is_its(pairs_[next_pair_]);
  while (!is_its(pairs_[next_pair_])) ++next_pair_;
  const Index pair = pairs_[next_pair_].pair;
  if (touch.feature) return contact_at(world_, pair, *touch.feature);
  const Vector normal = unit(touch.direction);
  const ConvexPair placed = world_.placed(world_.pairs[pair]);
  const std::optional<Feature> feature =
      placed.has_topology() && !placed.has_plane()
          ? space_.feature_at(
                placed, touch.point, normal,
                {touch.tolerance,
                 closeness_in_run(world_, touch.tolerance, world_.pairs[pair].size).overlap + std::abs(touch.gap)},
                again)
          : placed.feature_at(touch.point, normal, touch.gap,
                              2 * touch.tolerance + std::abs(touch.gap) / threshold::depths_a_blur);
  return feature ? contact_at(world_, pair, *feature) : passing_contact(world_, pair, touch.point, normal, touch.gap);
}

/// A pin lies all but in line with the contacts beside it, and would leave its face at the least slide. So
/// it is kept only where it lies deeper than all of them, or closes. A soft one would be a spring that comes and goes.
void NarrowPhase::drop_idle_pins(std::vector<Constraint>& constraints) {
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

bool NarrowPhase::add_contacts(std::vector<Constraint>& constraints) {
  if (std::any_of(touches_.begin(), touches_.end(),
                  [](const Touch<double>& touch) { return is_zero(touch.direction); })) {
    return false;
  }
  turn_rings(pieces_, touches_, world_.model->settings().gravity, [this](Index body, const Vector& point) {
    const Motion& motion = world_.motion(body);
    return motion.velocity + cross(motion.spin, point - motion.position) +
           world_.bodies[body].belt_velocity(motion.pose);
  });
  if (touches_.size() > 1 || (!touches_.empty() && !touches_[0].choices.empty())) {
    Wholes wholes;
    const auto whole_of = [&](Index member) {
      const Motion& motion = world_.motion(member);
      return world_.bodies[member].fixed && is_zero(motion.spin) && is_zero(world_.bodies[member].surface_velocity)
                 ? wholes.of_scenery(member, motion.velocity)
                 : member;
    };
    Seams<double>(pieces_, whole_of, touches_).hide();
  }
  for (const Touch<double>& touch : touches_) constraints.push_back(constraint_of(touch));
  drop_idle_pins(constraints);
  // Edges that only graze have no face to press on, and the least slide would end their contact.
  std::erase_if(constraints, [this](const Constraint& constraint) {
    return world_.soft && constraint.is_contact() && !constraint.feature &&
           -world_.row(constraint).gap < world_.margins(constraint).sink / 2;
  });
  return true;
}

Separation NarrowPhase::entered_from(const ContactPair& pair, const std::array<Pose<double>, 2>& starts,
                                     const Separation& best, double allowed) {
  start_a_ = world_.collider_of(pair, pair.a).own;
  start_a_.place(world_.collider_of(pair, pair.a).own, starts[0]);
  start_b_ = world_.collider_of(pair, pair.b).own;
  start_b_.place(world_.collider_of(pair, pair.b).own, starts[1]);
  const ConvexPair start{start_a_, start_b_, pair.shift};
  if (start.has_cylinder() || (start.has_topology() && !start.has_plane()))
    return space_.entered_from(start, world_.placed(pair), best, allowed);
  Separation entry;
  for (const Separation& separation : separations_) {
    const auto& [kind, of_a, of_b, towards, along] = separation.feature;
    if (separation.gap <= entry.gap) continue;
    const bool held =
        kind == Feature::Kind::corners
            ? dot(start_b_.corners[of_b] + pair.shift - start_a_.corners[of_a],
                  world_.placed(pair.b).corners[of_b] + pair.shift - world_.placed(pair.a).corners[of_a]) > 0
            : start.along_face(kind, kind == Feature::Kind::face_of_a ? of_a : of_b).gap + start.radii() >= -allowed;
    if (held) entry = separation;
  }
  return entry;
}

const std::vector<Feature>& NarrowPhase::features(const ConvexPair& placed, const Separation& separation,
                                                  const Nearness& near, double least_overlap) {
  features_.clear();
  if (placed.has_topology()) {
    space_.add_features(placed, separation, near, least_overlap, features_);
  } else {
    placed.add_features(separation, least_overlap, features_);
  }
  return features_;
}

} // namespace carom::detail
