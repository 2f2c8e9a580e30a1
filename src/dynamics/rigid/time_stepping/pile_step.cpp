#include "dynamics/rigid/time_stepping/pile_step.hpp"

#include "dynamics/rigid/time_stepping/conservation.hpp"

namespace carom::detail {
namespace {

double swing_of(const StepBody& body, const Vector& turn) { return body.arm > 0 ? length(turn) * body.arm : 0; }

} // namespace

/// What half a step of Euler's equations adds.
Vector PileStep::precession(Index slot, const Pose<double>& pose, const Vector& spin) const {
  const InertiaTensor* tensor = frame_.bodies[slot].tensor;
  if (tensor == nullptr) return {};
  return pose.turned(tensor->precessed(pose.turned_back(spin), frame_.duration / 2)) - spin;
}

void PileStep::predict() {
  swings_.clear();
  for (auto slot = static_cast<Index>(predicted_.size()); slot < frame_.bodies.size(); ++slot) {
    const Motion& start = *frame_.bodies[slot].start;
    Twist mean = blows_.displacement(slot, frame_.duration) * (1 / frame_.duration);
    mean.angular += precession(slot, start.pose, start.spin);
    predicted_.push_back(mean);
    const Twist displacement = mean * frame_.duration;
    swings_.push_back(swing_of(frame_.bodies[slot], displacement.angular));
    // A body that hardly moves is not worth placing again.
    const bool stays =
        size_of(displacement.linear) + swings_.back() <= threshold::unmoved_overlaps * frame_.overlap * frame_.size;
    frame_.displace(slot, stays && !frame_.bodies[slot].fixed ? Twist{} : displacement);
  }
  wanderings_.assign(frame_.bodies.size(), 0);
}

/// Half a step of the forces that are known, in place of the accelerations that were expected.
template <class Contacts> void PileStep::kick(Contacts& contacts, bool at_end) {
  const double time = frame_.duration / 2;
  for (Index slot = 0; slot < frame_.member_count(); ++slot) {
    const Twist free = frame_.world.free_acceleration(*frame_.bodies[slot].sim);
    contacts.add_velocity(slot, (free - frame_.accelerations[slot]) * time);
  }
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
double PileStep::travel(const StepPair& pair) const {
  return length(frame_.bodies[pair.b].displacement.linear - frame_.bodies[pair.a].displacement.linear) +
         swings_[pair.a] + swings_[pair.b];
}

/// Deep inside each other, shapes no longer show the side that they came from. They are then taken back to where they
/// met.
template <class Contacts> void PileStep::find_contacts(Contacts& contacts, Index index, double margin, bool warm) {
  StepPair& pair = frame_.pairs[index];
  const auto note_gap = [&](double gap) { clearances_[index] = gap + wanderings_[pair.a] + wanderings_[pair.b]; };
  const bool unmoved = warm && !blows_.has_looked_at(index) && is_zero(frame_.bodies[pair.a].displacement) &&
                       is_zero(frame_.bodies[pair.b].displacement);
  const double old_gap = unmoved ? pair.start_gap : frame_.gap_along_axis(pair);
  note_gap(old_gap);
  if (old_gap > margin || frame_.bodies[pair.a].sim->pocket || frame_.bodies[pair.b].sim->pocket) return;
  const ContactPair& source = frame_.source(pair);
  const double tolerance = frame_.overlap * pair.size;
  const double wanted = std::max(margin, threshold::next_points * pair.size);
  if (pair.round || old_gap + source.allowance >= -tolerance) {
    const std::vector<StepPoint>& points = frame_.manifold(pair, wanted);
    contacts.add_manifold(index, points, warm);
    if (points.empty()) note_gap(frame_.search(pair));
    return;
  }
  const double thickness =
      std::min(frame_.world.colliders[source.a].thickness + frame_.world.colliders[source.b].thickness, 2 * pair.size);
  const double gap = frame_.search(pair);
  note_gap(gap);
  const bool could_pass = -2 * old_gap > thickness;
  if (!could_pass && gap > margin) return;
  if (!could_pass &&
      gap + source.allowance > -(warm ? threshold::deep_share : threshold::deep_share_later) * thickness) {
    contacts.add_manifold(index, frame_.manifold(pair, wanted), warm);
    return;
  }
  const double start_gap = std::max(pair.start_gap, 0.0);
  const double share = start_gap / (start_gap - old_gap);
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

template <class Contacts> void PileStep::find_first_contacts(Contacts& contacts) {
  const double unrest = std::min(threshold::near_share * frame_.size, frame_.travel / threshold::travels_a_margin);
  clearances_.resize(frame_.pairs.size());
  for (Index index = 0; index < frame_.pairs.size(); ++index) {
    const StepPair& pair = frame_.pairs[index];
    const double moved = travel(pair);
    const double margin = unrest + frame_.fall * pair.size + moved / threshold::travels_a_margin;
    clearances_[index] = pair.start_gap - moved;
    if (clearances_[index] <= margin) find_contacts(contacts, index, margin, true);
  }
}

template <class Contacts> void PileStep::place(const Contacts& contacts) {
  for (Index slot = 0; slot < frame_.member_count(); ++slot) {
    const StepBody& body = frame_.bodies[slot];
    const Twist displacement = (predicted_[slot] + contacts.change(slot)) * frame_.duration;
    const Twist move = displacement - body.displacement;
    wanderings_[slot] += length(move.linear) + swing_of(body, move.angular);
    swings_[slot] = swing_of(body, displacement.angular);
    frame_.displace(slot, displacement);
  }
}

void PileStep::take_in_far_pairs() {
  const std::vector<NearPair>& all = frame_.island->plan.pairs;
  for (; known_pairs_ < all.size(); ++known_pairs_) frame_.far_pairs.push_back(static_cast<Index>(known_pairs_));
  double farthest = 0;
  for (Index slot = 0; slot < swings_.size(); ++slot)
    farthest = std::max(farthest, length_squared(frame_.bodies[slot].displacement.linear));
  farthest = std::sqrt(farthest) + *std::max_element(swings_.begin(), swings_.end());
  const auto slot_for = [this](Index body) {
    const Index slot = frame_.slot_for(body);
    if (slot < predicted_.size()) return slot;
    predicted_.push_back(twist_of(*frame_.bodies[slot].start));
    frame_.displace(slot, predicted_[slot] * frame_.duration);
    swings_.push_back(swing_of(frame_.bodies[slot], frame_.bodies[slot].displacement.angular));
    wanderings_.push_back(0);
    return slot;
  };
  std::erase_if(frame_.far_pairs, [&](Index place) {
    if (all[place].gap > 2 * farthest) return false;
    const auto [a, b] = frame_.world.bodies_of(frame_.world.pairs[all[place].pair]);
    if (all[place].gap > travel({.a = slot_for(a), .b = slot_for(b)})) return false;
    frame_.add_pair(place);
    clearances_.push_back(-infinity);
    return true;
  });
}

/// Gives new rows to the pairs that overlap too deeply, or nearly so. Returns the deepest, as a share of a size.
template <class Contacts> double PileStep::check_pairs(Contacts& contacts) {
  take_in_far_pairs();
  double deepest = contacts.follow_links();
  for (Index index = 0; index < frame_.pairs.size(); ++index) {
    const StepPair& pair = frame_.pairs[index];
    const auto gap = [&] { return clearances_[index] - wanderings_[pair.a] - wanderings_[pair.b]; };
    const double aim = frame_.overlap * threshold::renewed_overlap * pair.size;
    if (gap() < -aim) {
      const double allowance = frame_.source(pair).allowance;
      find_contacts(contacts, index, -aim - allowance, false);
      if (frame_.bodies[pair.a].sim->pocket || frame_.bodies[pair.b].sim->pocket) continue;
      deepest = std::max(deepest, -(gap() + allowance) / pair.size);
    }
  }
  return deepest;
}

/// Whether some overlap is deeper than bodies at rest may have.
bool PileStep::is_unmended() {
  const double share = std::min(frame_.overlap, threshold::closed_gap * frame_.fine_overlap);
  for (Index index = 0; index < frame_.pairs.size(); ++index) {
    StepPair& pair = frame_.pairs[index];
    if (clearances_[index] - wanderings_[pair.a] - wanderings_[pair.b] >= -share * pair.size) continue;
    const double least = -share * pair.size - frame_.source(pair).allowance;
    if (frame_.gap_along_axis(pair) < least && frame_.search(pair) < least) return true;
  }
  return false;
}

/// As the pile calms, it is solved more finely, so that it can come to rest.
SweepGoal PileStep::goal(bool second_half) const {
  const double tolerance =
      frame_.overlap * (second_half ? threshold::second_sweep_error : threshold::first_sweep_error);
  const double ideal = std::clamp(frame_.travel / frame_.size * threshold::ideal_travel,
                                  frame_.fine_overlap * threshold::ideal_rest, tolerance);
  return {tolerance, second_half ? threshold::second_sweeps : threshold::first_sweeps, ideal,
          second_half ? threshold::second_ideal_sweeps : threshold::first_ideal_sweeps};
}

template <class Contacts> bool PileStep::take(Contacts& contacts, StepOutcome& outcome, const MakeRoom& make_room) {
  contacts.start();
  find_first_contacts(contacts);
  kick(contacts, false);
  SweepGoal aim = goal(false);
  double deepest = infinity;
  for (int tries = 0; !(deepest <= frame_.overlap); ++tries) {
    if (tries == threshold::most_tries || !contacts.solve(aim)) return false;
    aim.ideal_sweeps = 0;
    place(contacts);
    if (make_room && !make_room(frame_)) return false;
    deepest = check_pairs(contacts);
  }
  outcome.unmended = is_unmended() || contacts.follow_links() > threshold::closed_gap * frame_.fine_overlap;

  for (Index slot = 0; slot < frame_.member_count(); ++slot) {
    const Twist mean = frame_.bodies[slot].displacement * (1 / frame_.duration);
    outcome.ends[slot] = frame_.motion(slot);
    predicted_[slot] += frame_.accelerations[slot] * (frame_.duration / 2) + blows_.second_kicks(slot);
    predicted_[slot].angular += precession(slot, outcome.ends[slot].pose, mean.angular);
  }
  contacts.start_second_half();
  kick(contacts, true);
  if (!contacts.solve(goal(true))) return false;
  for (Index slot = 0; slot < frame_.member_count(); ++slot) {
    const Twist velocity = predicted_[slot] + contacts.change(slot);
    outcome.ends[slot].velocity = velocity.linear;
    outcome.ends[slot].spin = velocity.angular;
  }
  contacts.record(outcome);
  return true;
}

bool PileStep::take(const Island& island, double duration, StepOutcome& outcome, const MakeRoom& make_room) {
  outcome.start(island.plan.starts);
  outcome.stepped = true;
  frame_.start(island, duration);
  known_pairs_ = island.plan.pairs.size();
  blows_.follow(outcome);
  predicted_.clear();
  predict();
  if (!(frame_.world.dimension == 2 ? take(flat_contacts_, outcome, make_room)
                                    : take(solid_contacts_, outcome, make_room)))
    return false;
  for (const Constraint& link : island.constraints) {
    for (const Index body : {link.a, link.b})
      outcome.note_party(frame_.slot_of(body), frame_.world.bodies[body], Involvement::held);
  }
  Conservation conservation(frame_.world, island, outcome);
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
