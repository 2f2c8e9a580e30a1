#include "dynamics/rigid/time_stepping/step_contacts.hpp"

#include "dynamics/rigid/constraints/contact.hpp"

namespace carom::detail {

Motion StepContacts::motion_at_start(Index body) const {
  const BodySim& sim = world_.bodies[body];
  return sim.fixed ? Motion::of(sim.path.state_at(plan_->start, world_.dimension)) : plan_->starts[sim.slot];
}

void StepContacts::start(const StepPlan& plan, double duration) {
  plan_ = &plan;
  pairs_ = plan.pairs;
  contacts.clear();
  for (Index place = 0; place < plan.pairs.size(); ++place) {
    const NearPair& near = plan.pairs[place];
    for (const CachedContact& cached : world_.pairs[near.pair].cache) {
      contacts.push_back({.constraint = contact_at(world_, near.pair, cached.feature),
                          .place = place,
                          .impulse = cached.force * duration,
                          .was_closed = true});
      contacts.back().constraint.force = cached.force;
      for (std::size_t kind = 0; kind < cached.frictions.size(); ++kind) {
        contacts.back().constraint.frictions[kind].force = cached.frictions[kind];
        contacts.back().friction_impulses[kind] = cached.frictions[kind] * duration;
      }
    }
  }
}

bool StepContacts::holds(const Constraint& constraint, const JacobianRow& row, double slack, bool firmly) {
  const Pose<double>& pose_a = world_.motion(constraint.a).pose;
  const Pose<double>& pose_b = world_.motion(constraint.b).pose;
  if (constraint.form == Constraint::Form::cross &&
      length(cross(pose_a.turned(constraint.direction), pose_b.turned(constraint.direction_b))) < threshold::least_sine)
    return false;
  // On a cap that lies flat, the lowest point of the rim is anywhere.
  if (constraint.form == Constraint::Form::rim && constraint.rim_parts[0] == RimPart::Kind::face &&
      length(cross(row.normal, pose_b.turned(constraint.direction_b))) < threshold::least_sine)
    return false;
  // Points of two cores must keep their distance whether or not they are the nearest.
  const double most_lean = firmly ? infinity : threshold::lean_share * constraint.size;
  const double lean = world_.dimension == 3 ? std::max(slack, most_lean) : slack;
  fences_of(world_, constraint, fences_);
  return std::all_of(fences_.begin(), fences_.end(), [&](const Fence& fence) {
    const Vector direction = (fence.on_b ? pose_b : pose_a).turned(fence.direction);
    const Vector spoke = (fence.on_b ? row.arm_b : row.arm_a) - (fence.on_b ? pose_b : pose_a).turned(fence.centre);
    if (fence.watch == Fence::Watch::room_on_cap) return length(cross(spoke, direction)) <= fence.radius + slack;
    if (fence.watch == Fence::Watch::outward_lean)
      return dot(spoke, fence.on_b ? -row.normal : row.normal) >= fence.least - lean;
    if (fence.watch == Fence::Watch::normal) return dot(direction, row.normal * constraint.size) >= fence.least - lean;
    return dot(direction, fence.on_b ? row.arm_b : row.arm_a) >= fence.least - slack;
  });
}

/// A corner on the rim of a face has crossings right beside it, and a pin is made anew wherever its edges
/// now cross. Either is of use only if it has sunk in where the earlier contact has not.
bool StepContacts::is_served(const StepConstraint& contact, std::span<const StepConstraint> kept, double tolerance) {
  const auto place = [this](const StepConstraint& stepped) {
    return world_.motion(stepped.constraint.b).position + stepped.row.arm_b +
           (stepped.constraint.a < stepped.constraint.b ? stepped.constraint.shift : Vector{});
  };
  const Feature feature = contact.constraint.feature.value_or(Feature{});
  const double floor = -world_.pairs[contact.constraint.source].allowance;
  return std::any_of(kept.begin(), kept.end(), [&](const StepConstraint& known) {
    if (contact.row.gap < std::min(known.row.gap, floor) - tolerance / 2) return false;
    return feature.has_parts_of(known.constraint.feature.value_or(Feature{})) ||
           length_squared(place(known) - place(contact)) <
               square(threshold::same_place_share * contact.constraint.size);
  });
}

bool StepContacts::keep_contacts(Index pair, double margin, double tolerance) {
  // The more tries, the firmer a pressed contact stays, or two could take turns for ever.
  const double firm =
      tries_ == 0 ? tolerance
                  : threshold::near_share * world_.pairs[pair].size * std::max(1, tries_ - threshold::loose_tries);
  bool loaded = false;
  for (; next_earlier_ < earlier_.size() && earlier_[next_earlier_].constraint.source == pair; ++next_earlier_) {
    const StepConstraint& contact = earlier_[next_earlier_];
    const JacobianRow row = world_.row(contact.constraint);
    const bool pressed = contact.impulse > 0;
    const bool swung = contact.constraint.form == Constraint::Form::cross && dot(row.normal, contact.row.normal) < 0;
    if ((pressed || row.gap < margin) && !swung &&
        holds(contact.constraint, row, pressed ? firm : tolerance, pressed && tries_ > 0)) {
      contacts.emplace_back(contact).row = row;
      loaded = loaded || pressed;
    } else if (pressed && tries_ > 0) {
      dropped.push_back(contact);
    }
  }
  return loaded;
}

/// `near` has a bound on the pair's gap, which is kept up to date.
double StepContacts::update_pair(NearPair& near, double travel) {
  const ContactPair& pair = world_.pairs[near.pair];
  const double margin = threshold::near_share * pair.size + travel / threshold::travels_a_margin;
  const bool had_contacts = next_earlier_ < earlier_.size() && earlier_[next_earlier_].constraint.source == near.pair;
  if (!had_contacts && near.gap > margin) return 0;
  const double tolerance = step_tolerance(plan_->overlap, pair.size, world_.margins(pair));
  const std::size_t begin = contacts.size();
  const bool loaded = keep_contacts(near.pair, margin, tolerance);
  const std::size_t kept = contacts.size() - begin;

  const ConvexPair placed = world_.placed(pair);
  Separation best = narrow_phase_.separation(pair);
  near.gap = best.gap;
  const double overlap = (-best.gap - pair.allowance) / tolerance;
  const bool could_pass = 2 * travel > world_.colliders[pair.a].thickness + world_.colliders[pair.b].thickness;
  const Nearness wanted{margin, tolerance / 2};
  if (!loaded && (overlap > 1 || could_pass)) {
    const auto [a, b] = world_.bodies_of(pair);
    const Separation entry = narrow_phase_.entered_from(pair, {motion_at_start(a).pose, motion_at_start(b).pose}, best,
                                                        pair.allowance + threshold::closed_gap * tolerance);
    if (entry.gap > -(pair.allowance + 2 * travel + threshold::entry_depth * tolerance) &&
        !narrow_phase_.features(placed, entry, wanted, threshold::closed_gap * tolerance).empty())
      best = entry;
  }
  if (best.gap > margin) return overlap;
  const double least_overlap = overlap > 1 ? 0 : threshold::closed_gap * tolerance;
  for (const Feature& feature : narrow_phase_.features(placed, best, wanted, least_overlap)) {
    const auto same = [&](const StepConstraint& contact) { return contact.constraint.feature == feature; };
    if (std::any_of(contacts.begin() + static_cast<std::ptrdiff_t>(begin), contacts.end(), same)) continue;
    const Constraint constraint = contact_at(world_, near.pair, feature);
    const JacobianRow row = world_.row(constraint);
    // Off the end of its face, a feature can show an overlap that is not there.
    const bool real = (placed.has_topology() || row.gap >= best.gap - tolerance) &&
                      (row.gap < -tolerance || holds(constraint, row, tolerance, false));
    if (!real || !(row.gap < margin)) continue;
    const StepConstraint contact{constraint, static_cast<Index>(&near - pairs_.data()), row};
    if ((placed.has_plane() && !placed.has_cylinder()) ||
        !is_served(contact, std::span(contacts).subspan(begin, kept), tolerance))
      contacts.push_back(contact);
  }
  return overlap;
}

double StepContacts::update(const std::vector<Travel>& travels, int tries) {
  tries_ = tries;
  earlier_.swap(contacts);
  next_earlier_ = 0;
  contacts.clear();
  dropped.clear();
  double deepest = 0;
  for (NearPair& near : pairs_) {
    const ContactPair& pair = world_.pairs[near.pair];
    Travel both;
    for (const Index collider : {pair.a, pair.b}) {
      const BodySim& sim = world_.bodies[world_.colliders[collider].body];
      const double wall = sim.fixed && !sim.path.is_still() ? pair.size / threshold::travels_a_margin : 0;
      const Travel own = sim.fixed ? Travel{{{}, wall}, {{}, wall}} : travels[sim.slot];
      both.whole = {own.whole.shift - both.whole.shift, own.whole.swing + both.whole.swing};
      both.latest = {own.latest.shift - both.latest.shift, own.latest.swing + both.latest.swing};
    }
    near.gap -= both.latest.farthest();
    deepest = std::max(deepest, update_pair(near, both.whole.farthest()));
  }
  return deepest;
}

} // namespace carom::detail
