#include "dynamics/rigid/time_stepping/pile_step.hpp"

#include "dynamics/rigid/time_stepping/conservation.hpp"

namespace carom::detail {

/// What half a step of Euler's equations adds.
Vector PileStep::precession(Index slot, const Pose<double>& pose, const Vector& spin) const {
  const InertiaTensor* tensor = frame_.bodies[slot].tensor;
  if (tensor == nullptr) return {};
  return pose.turned(tensor->precessed(pose.turned_back(spin), frame_.duration / 2)) - spin;
}

void PileStep::predict() {
  predicted_.resize(frame_.bodies.size());
  swings_.resize(frame_.bodies.size());
  for_each_shared(static_cast<Index>(frame_.bodies.size()), [this](Index slot) {
    const Motion& start = *frame_.bodies[slot].start;
    Twist mean = blows_.displacement(slot, frame_.duration) * (1 / frame_.duration);
    mean.angular += precession(slot, start.pose, start.spin);
    predicted_[slot] = mean;
    const Twist displacement = mean * frame_.duration;
    swings_[slot] = frame_.bodies[slot].swing(displacement.angular);
    // A body that hardly moves is not worth placing again.
    const bool stays =
        size_of(displacement.linear) + swings_[slot] <= threshold::unmoved_overlaps * frame_.overlap * frame_.size;
    frame_.displace(slot, stays && !frame_.bodies[slot].fixed ? Twist{} : displacement);
  });
  wanderings_.assign(frame_.bodies.size(), 0);
}

/// Half a step of the forces that are known, in place of the accelerations that were expected.
template <class Contacts> void PileStep::kick(Contacts& contacts, bool at_end) {
  const double time = frame_.duration / 2;
  for_each_shared(frame_.member_count(), [&](Index slot) {
    const Twist free = frame_.world.free_acceleration(*frame_.bodies[slot].sim);
    contacts.add_velocity(slot, (free - frame_.accelerations[slot]) * time);
  });
  for (const Constraint& spring : frame_.island->constraints) {
    if (!spring.is_spring()) continue;
    const Index a = frame_.slot_of(spring.a);
    const Index b = frame_.slot_of(spring.b);
    const Motion& start_a = *frame_.bodies[a].start;
    const Motion& start_b = *frame_.bodies[b].start;
    const JacobianRow row = at_end ? frame_.row(spring) : JacobianRow::of(spring, start_a, start_b);
    const double speed = at_end
                             ? row.speed(frame_.bodies[a].displacement, frame_.bodies[b].displacement) / frame_.duration
                             : row.speed(start_a, start_b);
    const double impulse = frame_.spring_impulse(spring, row, speed, at_end);
    if (!frame_.bodies[a].fixed) contacts.add_velocity(a, frame_.response(a, row.normal, row.torque_a) * -impulse);
    contacts.add_velocity(b, frame_.response(b, row.normal, row.torque_b) * impulse);
  }
}

/// The most by which its gap has changed since the start.
double PileStep::travel(const PlannedPair& pair) const {
  return length(frame_.bodies[pair.b].displacement.linear - frame_.bodies[pair.a].displacement.linear) +
         swings_[pair.a] + swings_[pair.b];
}

double PileStep::clearance(Index index) const {
  return clearances_[index] - wanderings_[frame_.pairs[index].a] - wanderings_[frame_.pairs[index].b];
}

void PileStep::note_gap(Index index, double gap) {
  clearances_[index] = gap + wanderings_[frame_.pairs[index].a] + wanderings_[frame_.pairs[index].b];
}

template <class Contacts>
PileStep::Look PileStep::find_contacts(Contacts& contacts, Index index, double margin, bool warm) {
  StepPair& pair = frame_.pairs[index];
  const bool unmoved = warm && !blows_.has_looked_at(index) && is_zero(frame_.bodies[pair.a].displacement) &&
                       is_zero(frame_.bodies[pair.b].displacement);
  const double old_gap = unmoved ? pair.start_gap : frame_.gap_along_axis(pair);
  note_gap(index, old_gap);
  if (frame_.bodies[pair.a].sim->pocket || frame_.bodies[pair.b].sim->pocket) return Look::none;
  if (old_gap > margin) return Look::done;
  const ContactPair& source = frame_.source(pair);
  const double tolerance = frame_.overlap * pair.size;
  const double wanted = std::max(margin, threshold::next_points * pair.size);
  if (pair.round || old_gap + source.allowance >= -tolerance) {
    const std::vector<StepPoint>& points = frame_.manifold(pair, wanted);
    contacts.add_manifold(index, points, warm);
    if (points.empty()) note_gap(index, frame_.search(pair));
    return Look::done;
  }
  const double thickness =
      std::min(frame_.world.colliders[source.a].thickness + frame_.world.colliders[source.b].thickness, 2 * pair.size);
  const double gap = frame_.search(pair);
  note_gap(index, gap);
  const bool could_pass = -2 * old_gap > thickness;
  if (!could_pass && gap > margin) return Look::done;
  if (!could_pass &&
      gap + source.allowance > -(warm ? threshold::deep_share : threshold::deep_share_later) * thickness) {
    contacts.add_manifold(index, frame_.manifold(pair, wanted), warm);
    return Look::done;
  }
  pair.axis.gap = old_gap;
  return Look::deep;
}

/// Deep inside each other, shapes no longer show the side that they came from. They are taken back to where they met.
template <class Contacts> void PileStep::find_deep_contacts(Contacts& contacts, Index index, double margin, bool warm) {
  StepPair& pair = frame_.pairs[index];
  const double wanted = std::max(margin, threshold::next_points * pair.size);
  const double start_gap = std::max(pair.start_gap, 0.0);
  const double share = start_gap / (start_gap - pair.axis.gap);
  const Twist whole_a = frame_.bodies[pair.a].displacement;
  const Twist whole_b = frame_.bodies[pair.b].displacement;
  const double ahead = travel(pair);
  frame_.displace(pair.a, whole_a * share);
  frame_.displace(pair.b, whole_b * share);
  frame_.search(pair);
  contacts.add_manifold(index, frame_.manifold(pair, wanted + ahead), warm);
  frame_.displace(pair.a, whole_a);
  frame_.displace(pair.b, whole_b);
}

template <class Contacts, class Margin>
void PileStep::find_all_contacts(Contacts& contacts, const Margin& margin_of, bool warm) {
  contacts.follow_frame();
  looks_.resize(frame_.pairs.size());
  frame_.for_each_pair([&](Index index) {
    const std::optional<double> margin = margin_of(index);
    looks_[index] = {margin ? find_contacts(contacts, index, *margin, warm) : Look::none, margin.value_or(0)};
  });
  for (Index index = 0; index < looks_.size(); ++index) {
    if (looks_[index].first == Look::deep) find_deep_contacts(contacts, index, looks_[index].second, warm);
  }
  contacts.add_rows();
}

template <class Contacts> void PileStep::find_first_contacts(Contacts& contacts) {
  const double unrest = std::min(threshold::near_share * frame_.size, frame_.travel / threshold::travels_a_margin);
  clearances_.resize(frame_.pairs.size());
  const auto margin_of = [&](Index index) {
    const StepPair& pair = frame_.pairs[index];
    const double moved = travel(pair);
    const double margin = unrest + frame_.fall * pair.size + moved / threshold::travels_a_margin;
    clearances_[index] = pair.start_gap - moved;
    return clearances_[index] <= margin ? std::optional(margin) : std::nullopt;
  };
  find_all_contacts(contacts, margin_of, true);
}

template <class Contacts> void PileStep::place(const Contacts& contacts) {
  for_each_shared(frame_.member_count(), [&](Index slot) {
    const StepBody& body = frame_.bodies[slot];
    const Twist displacement = (predicted_[slot] + contacts.change(slot)) * frame_.duration;
    const Twist move = displacement - body.displacement;
    wanderings_[slot] += length(move.linear) + body.swing(move.angular);
    swings_[slot] = body.swing(displacement.angular);
    frame_.displace(slot, displacement);
  });
}

void PileStep::take_in_far_pairs() {
  const std::vector<NearPair>& all = frame_.island->plan.pairs;
  for (; known_pairs_ < all.size(); ++known_pairs_) {
    const auto [a, b] = frame_.world.bodies_of(frame_.world.pairs[all[known_pairs_].pair]);
    frame_.far_pairs.push_back({static_cast<Index>(known_pairs_), frame_.slot_for(a), frame_.slot_for(b)});
  }
  for (auto slot = static_cast<Index>(predicted_.size()); slot < frame_.bodies.size(); ++slot) {
    const StepBody& wall = frame_.bodies[slot];
    predicted_.push_back(twist_of(*wall.start));
    frame_.displace(slot, predicted_[slot] * frame_.duration);
    swings_.push_back(wall.swing(wall.displacement.angular));
    wanderings_.push_back(0);
  }
  double farthest = 0;
  for (Index slot = 0; slot < swings_.size(); ++slot)
    farthest = std::max(farthest, length_squared(frame_.bodies[slot].displacement.linear));
  farthest = std::sqrt(farthest) + *std::max_element(swings_.begin(), swings_.end());
  std::erase_if(frame_.far_pairs, [&](const PlannedPair& pair) {
    if (all[pair.place].gap > 2 * farthest || all[pair.place].gap > travel(pair)) return false;
    frame_.pairs.push_back(frame_.pair_from(pair));
    clearances_.push_back(-infinity);
    return true;
  });
}

/// Gives new rows to the pairs that overlap too deeply, or nearly so. Returns the deepest, as a share of a size.
template <class Contacts> double PileStep::check_pairs(Contacts& contacts) {
  take_in_far_pairs();
  const auto margin_of = [this](Index index) {
    const StepPair& pair = frame_.pairs[index];
    const double aim = frame_.overlap * threshold::renewed_overlap * pair.size;
    return clearance(index) < -aim ? std::optional(-aim - frame_.source(pair).allowance) : std::nullopt;
  };
  find_all_contacts(contacts, margin_of, false);
  double deepest = 0;
  for (Index index = 0; index < looks_.size(); ++index) {
    const StepPair& pair = frame_.pairs[index];
    if (looks_[index].first != Look::none)
      deepest = std::max(deepest, -(clearance(index) + frame_.source(pair).allowance) / pair.size);
  }
  return deepest;
}

/// Whether some overlap is deeper than bodies at rest may have.
bool PileStep::is_unmended() {
  const double share = std::min(frame_.overlap, threshold::closed_gap * frame_.fine_overlap);
  for (Index index = 0; index < frame_.pairs.size(); ++index) {
    StepPair& pair = frame_.pairs[index];
    if (clearance(index) >= -share * pair.size) continue;
    const double least = -share * pair.size - frame_.source(pair).allowance;
    if (frame_.gap_along_axis(pair) < least && frame_.search(pair) < least) return true;
  }
  return false;
}

/// Of a false rebound: a share of the kinetic energy about the centre of mass, and what would lift the pile by its
/// overlap.
double PileStep::harmless_energy() const {
  const Vector& first = frame_.bodies[0].start->velocity;
  double mass = 0;
  double twice = 0;
  Vector momentum;
  for (const StepBody& body : std::span(frame_.bodies).first(frame_.member_count())) {
    const Vector velocity = body.start->velocity - first;
    mass += 1 / body.inverse_mass;
    momentum += velocity / body.inverse_mass;
    twice += length_squared(velocity) / body.inverse_mass;
  }
  const double weight = mass * length(frame_.world.model->settings().gravity);
  return threshold::false_rebound * (twice - length_squared(momentum) / mass) / 2 +
         weight * frame_.overlap * frame_.size;
}

/// As the pile calms, it is solved more finely, so that it can come to rest.
SweepGoal PileStep::goal(bool second_half) const {
  const double tolerance =
      frame_.overlap * (second_half ? threshold::second_sweep_error : threshold::first_sweep_error);
  const double share = std::max(threshold::ideal_travel, frame_.overlap);
  const double ideal =
      std::clamp(frame_.travel / frame_.size * share, frame_.fine_overlap * threshold::ideal_rest, tolerance);
  if (second_half) return {ideal, threshold::second_sweeps, 0, 0, threshold::harmless_sweep_error, most_rebound_};
  return {tolerance,    threshold::first_sweeps, ideal, threshold::first_ideal_sweeps, threshold::harmless_sweep_error,
          most_rebound_};
}

template <class Contacts> bool PileStep::take(Contacts& contacts, StepOutcome& outcome, const MakeRoom& make_room) {
  contacts.start();
  find_first_contacts(contacts);
  kick(contacts, false);
  most_rebound_ = 2 * harmless_energy();
  SweepGoal aim = goal(false);
  double deepest = infinity;
  double worst_link = 0;
  for (int tries = 0; !(deepest <= frame_.overlap && worst_link <= frame_.overlap); ++tries) {
    if (tries == threshold::most_tries || !contacts.solve(aim)) return false;
    aim.ideal_sweeps = 0;
    place(contacts);
    if (make_room && !make_room(frame_)) return false;
    worst_link = contacts.follow_links();
    deepest = check_pairs(contacts);
  }
  outcome.unmended = is_unmended() || worst_link > threshold::closed_gap * frame_.fine_overlap;

  for_each_shared(frame_.member_count(), [&](Index slot) {
    const Twist mean = frame_.bodies[slot].displacement * (1 / frame_.duration);
    outcome.ends[slot] = frame_.motion(slot);
    predicted_[slot] += frame_.accelerations[slot] * (frame_.duration / 2) + blows_.second_kicks(slot);
    predicted_[slot].angular += precession(slot, outcome.ends[slot].pose, mean.angular);
  });
  contacts.start_second_half();
  kick(contacts, true);
  if (!contacts.solve(goal(true))) return false;
  for_each_shared(frame_.member_count(), [&](Index slot) {
    const Twist velocity = predicted_[slot] + contacts.change(slot);
    outcome.ends[slot].velocity = velocity.linear;
    outcome.ends[slot].spin = velocity.angular;
  });
  contacts.record(outcome);
  return true;
}

bool PileStep::take(const Island& island, double duration, StepOutcome& outcome, const MakeRoom& make_room) {
  outcome.start(island.plan.starts);
  outcome.stepped = true;
  frame_.start(island, duration);
  known_pairs_ = island.plan.pairs.size();
  blows_.follow(outcome);
  predict();
  if (!(frame_.world.dimension == 2 ? take(flat_contacts_, outcome, make_room)
                                    : take(solid_contacts_, outcome, make_room)))
    return false;
  for (const Constraint& link : island.constraints) {
    for (const Index body : {link.a, link.b})
      outcome.note_party(frame_.slot_of(body), frame_.world.bodies[body], Involvement::held);
  }
  Conservation conservation(frame_.world, island, frame_.duration, outcome);
  conservation.keep_momenta();
  conservation.keep_energy(conservation.energy());
  return true;
}

double PileStep::overlap_at(const Island& island, const std::vector<Motion>& motions) {
  frame_.start(island, elapsed(island.plan.start, frame_.world.now));
  for (Index slot = 0; slot < frame_.bodies.size(); ++slot) {
    const Motion& start = *frame_.bodies[slot].start;
    frame_.displace(slot, slot < motions.size()
                              ? Twist{motions[slot].position - start.position, turn_between(start, motions[slot])}
                              : twist_of(start) * frame_.duration);
  }
  double deepest = 0;
  for (StepPair& pair : frame_.pairs) {
    const double allowed = frame_.overlap * pair.size + frame_.source(pair).allowance;
    if (frame_.gap_along_axis(pair) < -allowed) deepest = std::max(deepest, -frame_.search(pair) / allowed);
  }
  return deepest;
}

} // namespace carom::detail
