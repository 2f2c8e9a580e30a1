#include "dynamics/rigid/time_stepping/step_blows.hpp"

#include <numeric>

namespace carom::detail {

Twist StepBlows::displacement(Index slot, double time) const {
  const Flight& flight = flights_[slot];
  return flight.offset + (flight.velocity + frame_.accelerations[slot] * (time / 2)) * time;
}

void StepBlows::list_pairs() {
  starts_.assign(frame_.bodies.size() + 2, 0);
  for (const StepPair& pair : frame_.pairs) {
    ++starts_[pair.a + 2];
    ++starts_[pair.b + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  pairs_.resize(starts_.back());
  for (Index index = 0; index < frame_.pairs.size(); ++index) {
    pairs_[starts_[frame_.pairs[index].a + 1]++] = index;
    pairs_[starts_[frame_.pairs[index].b + 1]++] = index;
  }
}

double StepBlows::clearance(const StepPair& pair, double time) const {
  const Flight& a = flights_[pair.a];
  const Flight& b = flights_[pair.b];
  const Vector acceleration = frame_.accelerations[pair.b].linear - frame_.accelerations[pair.a].linear;
  const Vector mean_velocity = b.velocity.linear - a.velocity.linear + acceleration * (time / 2);
  return dot(pair.normal, b.offset.linear - a.offset.linear + mean_velocity * time) - a.swing - b.swing -
         (a.swing_rate + b.swing_rate) * time;
}

/// The most for the rest of the step.
double StepBlows::closing_speed(const StepPair& pair, double time) const {
  const Flight& a = flights_[pair.a];
  const Flight& b = flights_[pair.b];
  const double pull = dot(pair.normal, frame_.accelerations[pair.a].linear - frame_.accelerations[pair.b].linear);
  return dot(pair.normal, a.velocity.linear - b.velocity.linear) + pull * (pull > 0 ? frame_.duration : time) +
         a.swing_rate + b.swing_rate;
}

bool StepBlows::rebounds(Index index, double approach) {
  if (approach <= slow_speed_) return false;
  Watch& watch = watches_[index];
  if (watch.restitution < 0 || frame_.world.model->has_restitution_tables()) {
    const BodySim& a = *frame_.bodies[frame_.pairs[index].a].sim;
    const BodySim& b = *frame_.bodies[frame_.pairs[index].b].sim;
    watch.restitution = a.pocket || b.pocket ? 0 : frame_.world.model->restitution(a.id, b.id, approach);
  }
  return watch.restitution * approach > slow_speed_ && watch.blows < threshold::most_blows;
}

void StepBlows::predict(Index index) {
  const StepPair& pair = frame_.pairs[index];
  Watch& watch = watches_[index];
  watch.end_point = watch.first_point;
  const double speed = closing_speed(pair, now_);
  const double time =
      rebounds(index, speed) ? now_ + std::max(0.0, clearance(pair, now_) - watch.level) / speed : infinity;
  if (time < frame_.duration) {
    queue_.set(index, time);
  } else {
    queue_.remove(index);
  }
}

double StepBlows::place_and_measure(Index index) {
  StepPair& pair = frame_.pairs[index];
  place(pair.a);
  place(pair.b);
  double gap = frame_.gap_along_axis(pair);
  if (!pair.round && std::abs(gap) > frame_.overlap * pair.size) gap = frame_.search(pair);
  watches_[index].level = clearance(pair, now_) - gap;
  watches_[index].looked = true;
  return gap;
}

/// Finds the points that close first. Unless that is very soon, the pair is only looked at again then.
void StepBlows::look(Index index) {
  StepPair& pair = frame_.pairs[index];
  Watch& watch = watches_[index];
  const double gap = place_and_measure(index);
  const double left = frame_.duration - now_;
  const double speed = closing_speed(pair, now_);
  queue_.remove(index);
  if (!rebounds(index, speed) || gap > speed * left) return;

  const Twist a = velocity(pair.a, now_);
  const Twist b = velocity(pair.b, now_);
  const Vector pull = frame_.accelerations[pair.a].linear - frame_.accelerations[pair.b].linear;
  const std::vector<StepPoint>& points = frame_.manifold(pair, speed * left);
  // As in a cascade, all that touches has the same tiny gap, so the fastest approach closes first.
  const double vanishing_gap = threshold::vanishing_gap * frame_.size;
  const auto approach_of = [&](const StepPoint& point) { return -dot(point.normal, point.velocity(a, b)); };
  waits_.clear();
  for (const StepPoint& point : points) {
    const double approach = approach_of(point);
    const double distance = std::max(point.gap, 0.0) + vanishing_gap;
    const double arrival = std::sqrt(std::max(0.0, square(approach) + 2 * dot(point.normal, pull) * distance));
    waits_.push_back(approach > 0 && rebounds(index, arrival) ? 2 * distance / (approach + arrival) : infinity);
  }
  const double wait = waits_.empty() ? infinity : *std::min_element(waits_.begin(), waits_.end());
  const double swing_rate = flights_[pair.a].swing_rate + flights_[pair.b].swing_rate;
  const double sideways = length(cross(pair.normal, b.linear - a.linear)) + swing_rate;
  if (wait * sideways > frame_.fall * pair.size && wait < infinity) {
    if (wait < left) queue_.set(index, now_ + wait);
  } else if (wait < left) {
    queue_.set(index, now_ + wait);
    watch.first_point = static_cast<Index>(closing_points_.size());
    // A face that is flat to within a step's errors lands flat.
    const StepPoint& first = points[std::min_element(waits_.begin(), waits_.end()) - waits_.begin()];
    for (const StepPoint& point : points) {
      if (std::max(point.gap, 0.0) <= std::max(first.gap, 0.0) + threshold::flat_share * frame_.fall * pair.size &&
          approach_of(point) >= (1 - threshold::same_approach) * approach_of(first))
        closing_points_.push_back(point);
    }
    watch.end_point = static_cast<Index>(closing_points_.size());
  } else if (!pair.round) {
    // Other corners may yet come round.
    const double pause = std::max(gap, threshold::blind_travel * pair.size) / speed;
    if (pause < left) queue_.set(index, now_ + pause);
  }
}

void StepBlows::add_party(Index slot) {
  if (blow_.find(slot) != no_index) return;
  place(slot);
  blow_.add_party(slot, velocity(slot, now_));
}

void StepBlows::add_contact(Index index, const StepPoint& point) {
  const StepPair& pair = frame_.pairs[index];
  add_party(pair.a);
  add_party(pair.b);
  blow_.contacts.push_back({&pair, point});
}

void StepBlows::add_touching(Index slot) {
  for (Index entry = starts_[slot]; entry < starts_[slot + 1]; ++entry) {
    const Index index = pairs_[entry];
    StepPair& pair = frame_.pairs[index];
    const double touch = threshold::closed_gap * frame_.overlap * pair.size;
    if (pair.start_gap > touch || std::find(struck_.begin(), struck_.end(), index) != struck_.end()) continue;
    struck_.push_back(index);
    const double near = touch + frame_.fall * pair.size;
    const double gap = place_and_measure(index);
    if (gap > near) continue;
    for (const StepPoint& point : frame_.manifold(pair, near)) add_contact(index, point);
  }
}

/// All that closes now, with what is joined to it. A cascade needs no more, since it takes the other contacts in turn.
void StepBlows::gather_blow() {
  blow_.clear();
  struck_.clear();
  while (!queue_.empty() && queue_.first_time() <= now_ + threshold::same_instant * frame_.duration) {
    const Index index = queue_.first();
    const Watch& watch = watches_[index];
    if (watch.first_point == watch.end_point) break;
    queue_.remove(index);
    struck_.push_back(index);
    for (Index k = watch.first_point; k < watch.end_point; ++k) add_contact(index, closing_points_[k]);
  }
  const WorldState& world = frame_.world;
  const ImpactOptions& options = world.model->settings().options;
  const bool cascades = options.law == Law::cascade && options.custom_law == nullptr;
  for (Index k = 0; k < blow_.parties.size(); ++k) {
    const Index slot = blow_.parties[k].slot;
    if (frame_.bodies[slot].fixed) continue;
    if (!cascades && blow_.parties.size() < threshold::most_struck_bodies) add_touching(slot);
    for (const Index index : frame_.bodies[slot].sim->links) {
      const Constraint& link = world.links[index];
      const Index other = frame_.slot_of(frame_.slot_of(link.a) == slot ? link.b : link.a);
      const bool done = blow_.find(other) < k && !frame_.bodies[other].fixed;
      if (done || !(link.is_equality() || (link.is_rigid() && link.force > 0))) continue;
      add_party(other);
      blow_.links.push_back(&link);
    }
  }
}

void StepBlows::report(const BlowResolver::Contact& contact, StepOutcome& outcome) const {
  const auto& [pair, point, impulse] = contact;
  const double normal = dot(impulse, point.normal);
  if (normal == 0) return;
  const BlowResolver::Party& a = blow_.parties[blow_.find(pair->a)];
  const BlowResolver::Party& b = blow_.parties[blow_.find(pair->b)];
  const std::size_t id_a = frame_.bodies[pair->a].sim->id;
  const std::size_t id_b = frame_.bodies[pair->b].sim->id;
  const double sense = id_a < id_b ? 1 : -1;
  outcome.impacts.push_back({now_,
                             {.a = std::min(id_a, id_b),
                              .b = std::max(id_a, id_b),
                              .point = frame_.world.model->wrapped(frame_.bodies[pair->b].position() + point.lever_b),
                              .normal = point.normal * sense,
                              .impulse = normal,
                              .before = dot(point.normal, point.velocity(a.before, b.before)),
                              .after = dot(point.normal, point.velocity(a.after, b.after)),
                              .friction_impulse = (impulse - point.normal * normal) * sense}});
}

void StepBlows::strike(StepOutcome& outcome) {
  gather_blow();
  const bool resolved = blow_.resolve();
  for (const Index index : struck_) watches_[index].blows += resolved ? 1 : threshold::most_blows;
  if (!resolved) return;
  for (const BlowResolver::Contact& contact : blow_.contacts) report(contact, outcome);
  for (const auto& [slot, before, after] : blow_.parties) {
    const StepBody& body = frame_.bodies[slot];
    outcome.note_party(slot, *body.sim, Involvement::struck);
    if (body.fixed) continue;
    Flight& flight = flights_[slot];
    const Twist change = after - before;
    outcome.kicks.push_back({now_, slot, change});
    flight.velocity += change;
    flight.offset += change * -now_;
    const double swing_rate = body.swing(after.angular);
    flight.swing += (std::exchange(flight.swing_rate, swing_rate) - swing_rate) * now_;
  }
  for (const auto& [slot, before, after] : blow_.parties) {
    const Twist change = after - before;
    // A heavy body hardly feels it, and may have very many pairs.
    if (size_of(change.linear) + size_of(change.angular) * frame_.bodies[slot].arm <=
        threshold::unfelt_share * slow_speed_)
      continue;
    for (Index entry = starts_[slot]; entry < starts_[slot + 1]; ++entry) predict(pairs_[entry]);
  }
}

void StepBlows::follow(StepOutcome& outcome) {
  now_ = 0;
  slow_speed_ = frame_.fall * frame_.size / frame_.island->plan.usual_duration;
  flights_.clear();
  for (const StepBody& body : frame_.bodies)
    flights_.push_back({{}, twist_of(*body.start), 0, body.swing(body.start->spin)});
  const auto count = static_cast<Index>(frame_.pairs.size());
  watches_.clear();
  for (const StepPair& pair : frame_.pairs) watches_.push_back({.level = -pair.start_gap});
  closing_points_.clear();
  queue_.make_room(count);
  for (Index index = 0; index < count; ++index) predict(index);
  if (!queue_.empty()) list_pairs();
  while (!queue_.empty()) {
    now_ = std::max(now_, queue_.first_time());
    const Index index = queue_.first();
    if (watches_[index].first_point == watches_[index].end_point) {
      look(index);
    } else {
      strike(outcome);
    }
  }
}

} // namespace carom::detail
