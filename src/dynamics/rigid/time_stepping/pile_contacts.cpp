#include "dynamics/rigid/time_stepping/pile_contacts.hpp"

namespace carom::detail {
namespace {

/// In the solver's units: the slack of a row that is open.
constexpr double wide_open = 1e6;

/// A cached force is on the b of the feature's constraint, which may be the pair's a.
double sense_of(const Feature& feature) { return feature.rests_on_b() ? -1 : 1; }

} // namespace

template <int Dimension> inline Vector PileContacts<Dimension>::scaled(Index slot, const Vector& torque) const {
  const StepBody& body = frame_.bodies[slot];
  if (Dimension == 3 && body.tensor != nullptr)
    return body.tensor->scaled(body.start->pose.turned_back(torque)) * root_mass_;
  return body.fixed ? Vector{} : torque * turn_scales_[slot];
}

template <int Dimension>
inline SweepRow PileContacts<Dimension>::solver_row(Index a, Index b, const Vector& direction, const Vector& torque_a,
                                                    const Vector& torque_b, double slack) const {
  return {direction, scaled(a, torque_a), scaled(b, torque_b), slack * slowness_};
}

template <int Dimension> Twist PileContacts<Dimension>::change(Index slot) const {
  const StepBody& body = frame_.bodies[slot];
  const Vector angular = solver_.angular(slot + 1) * speed_;
  return {solver_.linear(slot + 1) * speed_, body.tensor != nullptr
                                                 ? body.start->pose.turned(body.tensor->unscaled(angular)) * root_mass_
                                                 : angular * turn_scales_[slot]};
}

template <int Dimension> void PileContacts<Dimension>::add_velocity(Index slot, const Twist& change) {
  const StepBody& body = frame_.bodies[slot];
  const Vector angular = is_zero(change.angular)
                             ? Vector{}
                             : scaled(slot, body.sim->momentum_of(body.start->pose, change.angular)) / mass_;
  solver_.add_velocity(slot + 1, change.linear * slowness_, angular * slowness_);
}

/// An overlap is mended over a whole step, or a short one would take a great speed to mend it.
template <int Dimension> inline double PileContacts<Dimension>::slack(double gap, double allowance) const {
  return (gap + allowance) / frame_.duration;
}

template <int Dimension>
inline double PileContacts<Dimension>::slack(const StepPair& pair, const StepPoint& rows, double gap) const {
  const double allowance = frame_.source(pair).allowance;
  const double left = kept_share() * std::clamp(-pair.start_gap - allowance, 0.0, frame_.overlap * pair.size);
  return slack(gap - dot(rows.normal, rows.velocity(detour(pair.a), detour(pair.b))), allowance + left);
}

template <int Dimension>
double PileContacts<Dimension>::slack(const Constraint& constraint, const JacobianRow& rows, double gap) const {
  return slack(gap - rows.speed(detour(frame_.slot_of(constraint.a)), detour(frame_.slot_of(constraint.b))), 0);
}

/// A link pulls along its row at the start of the step, as in SHAKE, so that it damps no swing.
template <int Dimension> void PileContacts<Dimension>::start() {
  mass_ = infinity;
  for (Index k = 0; k < frame_.member_count(); ++k) mass_ = std::min(mass_, frame_.bodies[k].sim->mass);
  root_mass_ = std::sqrt(mass_);
  speed_ = frame_.size / frame_.duration;
  slowness_ = 1 / speed_;
  solver_.start();
  turn_scales_.clear();
  for (Index k = 0; k < frame_.member_count(); ++k) {
    solver_.add_body(frame_.bodies[k].inverse_mass * mass_);
    turn_scales_.push_back(frame_.bodies[k].sim->root_inverse_moment * root_mass_);
  }
  for (Lot& lot : lots_) {
    lot.contacts.clear();
    lot.solved = 0;
  }
  first_contacts_.clear();
  links_.clear();
  for (Index index = 0; index < frame_.island->constraints.size(); ++index) {
    const Constraint& constraint = frame_.island->constraints[index];
    if (constraint.is_spring()) continue;
    const Index a = frame_.slot_of(constraint.a);
    const Index b = frame_.slot_of(constraint.b);
    const JacobianRow row = JacobianRow::of(constraint, *frame_.bodies[a].start, *frame_.bodies[b].start);
    const Index place = solver_.add(solver_body(a), solver_body(b), false);
    solver_.set_contact(place, {solver_row(a, b, row.normal, row.torque_a, row.torque_b, 0)}, 0,
                        constraint.is_equality());
    if (constraint.is_box()) solver_.set_bound(place, constraint.max_force * frame_.duration / 2 * slowness_ / mass_);
    solver_.warm_start(place, Solver::own, {constraint.force * frame_.duration / 2 * slowness_ / mass_});
    links_.push_back({index, place, row});
  }
  follow_links();
}

template <int Dimension> void PileContacts<Dimension>::follow_frame() {
  first_contacts_.resize(frame_.pairs.size(), no_index);
  lots_.resize(std::max(lots_.size(), lots_for(frame_.pairs.size())));
}

template <int Dimension> double PileContacts<Dimension>::follow_links() {
  double worst = 0;
  for (const Link& link : links_) {
    const Constraint& constraint = frame_.island->constraints[link.constraint];
    const double gap = frame_.row(constraint).gap;
    if (constraint.is_box()) {
      const double miss = constraint.travel(link.row.gap, gap) - constraint.target_speed * frame_.duration;
      solver_.set_slack(link.place, Solver::own, 0,
                        std::clamp(slack(constraint, link.row, miss) * slowness_, -wide_open, wide_open));
      continue;
    }
    const double play = frame_.overlap * constraint.size;
    const double left = kept_share() * std::clamp(link.row.gap, -play, constraint.is_equality() ? play : 0);
    solver_.set_slack(link.place, Solver::own, 0, slack(constraint, link.row, gap - left) * slowness_);
    worst = std::max(worst, (constraint.is_equality() ? std::abs(gap) : -gap) / constraint.size);
  }
  return worst;
}

/// Rolling meets no resistance in a step that its contact begins by sliding.
template <int Dimension> void PileContacts<Dimension>::set_resistance(const Contact& contact) {
  const CachedContact* cached = contact.cached;
  const StepPair& pair = frame_.pairs[contact.pair];
  const Vector velocity =
      contact.point.slip(twist_of(*frame_.bodies[pair.a].start), twist_of(*frame_.bodies[pair.b].start));
  const bool slides = contact.has_friction() && length(cross(contact.point.normal, velocity)) * frame_.duration >
                                                    threshold::sliding_travel * pair.size;
  std::array<Vector, 3> axes = contact.axes();
  if (Dimension == 2) axes = {Vector{}, axes[2]};
  const Vector spin = predicted_[pair.b].angular - predicted_[pair.a].angular;
  typename Solver::Rows rows;
  RowValues warm{};
  for (Index k = 0; k < Solver::row_count; ++k) {
    const Vector torque = axes[k] * pair.size;
    rows[k] = solver_row(pair.a, pair.b, {}, torque, torque, dot(torque, spin));
    if (cached == nullptr) continue;
    warm[k] = dot(axes[k], cached->frictions[k == 0 ? Friction::spinning : Friction::rolling]) *
              sense_of(cached->feature) * frame_.duration / 2 * slowness_ / mass_;
  }
  solver_.set_resistance(contact.place, rows, contact.friction[Friction::spinning] / pair.size,
                         slides ? 0 : contact.friction[Friction::rolling] / pair.size);
  solver_.warm_start(contact.place, Solver::resistance, warm);
}

template <int Dimension>
void PileContacts<Dimension>::add_contact(Index index, const StepPoint& point, const FrictionCoefficients& friction,
                                          const CachedContact* cached) {
  std::vector<Contact>& contacts = lots_[index / lot_size].contacts;
  contacts.push_back({.pair = index,
                      .next = std::exchange(first_contacts_[index], static_cast<Index>(contacts.size())),
                      .friction = friction,
                      .cached = cached,
                      .slack = slack(frame_.pairs[index], point, point.gap),
                      .point = point});
}

template <int Dimension> void PileContacts<Dimension>::set_rows(Contact& contact) {
  const StepPair& pair = frame_.pairs[contact.pair];
  const StepPoint& point = contact.point;
  const CachedContact* cached = contact.cached;
  contact.tangent = FrictionAxes(Friction::sliding, point.normal, Dimension)[0];
  const std::array<Vector, 3> axes = contact.axes();
  const Vector velocity = point.slip(predicted_[pair.a], predicted_[pair.b]);
  typename Solver::Rows rows;
  for (Index k = 0; k < Solver::row_count; ++k) {
    rows[k] = solver_row(pair.a, pair.b, axes[k], cross(point.lever_a, axes[k]), cross(point.lever_b, axes[k]),
                         k == 0 ? contact.slack : dot(axes[k], velocity));
  }
  solver_.set_contact(contact.place, rows, contact.friction[Friction::sliding], false);
  if (contact.resists()) set_resistance(contact);
  if (cached == nullptr) return;
  const double scale = frame_.duration / 2 * slowness_ / mass_;
  RowValues warm{cached->force * scale};
  for (Index k = 1; k < Solver::row_count; ++k)
    warm[k] = dot(axes[k], cached->frictions[Friction::sliding]) * sense_of(cached->feature) * scale;
  solver_.warm_start(contact.place, Solver::own, warm);
}

template <int Dimension> void PileContacts<Dimension>::add_rows() {
  for (Lot& lot : lots_) {
    for (Contact& contact : std::span(lot.contacts).subspan(lot.solved)) {
      const StepPair& pair = frame_.pairs[contact.pair];
      contact.place = solver_.add(solver_body(pair.a), solver_body(pair.b), contact.resists());
    }
  }
  Team::share(lots_for(frame_.pairs.size()), [this](std::size_t index) {
    for (Lot& lot = lots_[index]; lot.solved < lot.contacts.size(); ++lot.solved) set_rows(lot.contacts[lot.solved]);
  });
}

template <int Dimension>
void PileContacts<Dimension>::add_manifold(Index index, const std::vector<StepPoint>& points, bool warm) {
  const StepPair& pair = frame_.pairs[index];
  const FrictionCoefficients friction =
      frame_.world.model->friction(frame_.bodies[pair.a].sim->id, frame_.bodies[pair.b].sim->id);
  if (!warm) {
    const std::vector<Contact>& contacts = lots_[index / lot_size].contacts;
    const Index earlier = first_contacts_[index];
    for (const StepPoint& point : points) {
      const auto serves = [&](const StepPoint& known) {
        return dot(known.normal, point.normal) > threshold::same_normal &&
               length_squared(known.lever_a - point.lever_a) < square(threshold::same_lever * pair.size) &&
               known.feature.has_parts_of(point.feature);
      };
      Index known = earlier;
      while (known != no_index && !serves(contacts[known].point)) known = contacts[known].next;
      if (known == no_index) {
        add_contact(index, point, friction, nullptr);
      } else {
        const Contact& contact = contacts[known];
        solver_.set_slack(contact.place, Solver::own, 0, slack(pair, contact.point, point.gap) * slowness_);
      }
    }
    return;
  }

  // A force whose feature is gone passes to a new one.
  const std::vector<CachedContact>& cache = frame_.source(pair).cache;
  auto orphan = cache.begin();
  for (const StepPoint& point : points) {
    auto cached = std::find_if(cache.begin(), cache.end(),
                               [&](const CachedContact& old) { return old.feature.has_parts_of(point.feature); });
    for (; cached == cache.end() && orphan != cache.end(); ++orphan) {
      const auto keeps_it = [&](const StepPoint& other) { return orphan->feature.has_parts_of(other.feature); };
      if (std::none_of(points.begin(), points.end(), keeps_it)) cached = orphan;
    }
    add_contact(index, point, friction, cached == cache.end() ? nullptr : &*cached);
  }
}

template <int Dimension> void PileContacts<Dimension>::set_slips(const Contact& contact, const Vector& velocity) {
  const StepPair& pair = frame_.pairs[contact.pair];
  const std::array<Vector, 3> axes = contact.axes();
  for (Index k = 1; k < Solver::row_count; ++k)
    solver_.set_slack(contact.place, Solver::own, k, dot(axes[k], velocity) * slowness_);
  if (!contact.resists()) return;
  const Vector spin = (predicted_[pair.b].angular - predicted_[pair.a].angular) * (pair.size * slowness_);
  for (Index k = Dimension == 2 ? 1 : 0; k < Solver::row_count; ++k)
    solver_.set_slack(contact.place, Solver::resistance, k, dot(axes[Dimension == 2 ? 2 : k], spin));
}

template <int Dimension> void PileContacts<Dimension>::start_second_half(Contact& contact) {
  const StepPair& pair = frame_.pairs[contact.pair];
  const Vector velocity = contact.point.slip(predicted_[pair.a], predicted_[pair.b]);
  contact.pressed = solver_.impulses(contact.place, Solver::own)[0] > 0;
  const bool closed = contact.pressed || solver_.speed(contact.place) <= frame_.overlap;
  solver_.set_slack(contact.place, Solver::own, 0,
                    closed ? dot(contact.point.normal, velocity) * slowness_ : wide_open);
  if (closed) {
    set_slips(contact, velocity);
  } else {
    contact.pair = no_index;
  }
}

/// The impulses go on adding up, so this half can take back the speed that mended an overlap.
template <int Dimension> void PileContacts<Dimension>::start_second_half() {
  Team::share(lots_for(frame_.pairs.size()), [this](std::size_t index) {
    for (Contact& contact : lots_[index].contacts) start_second_half(contact);
  });
  for (Link& link : links_) {
    const Constraint& constraint = frame_.island->constraints[link.constraint];
    const Index a = frame_.slot_of(constraint.a);
    const Index b = frame_.slot_of(constraint.b);
    link.row = frame_.row(constraint);
    const bool taut = constraint.is_two_sided() || solver_.impulses(link.place, Solver::own)[0] > 0;
    const double open = wide_open * speed_;
    const double speed =
        taut ? std::clamp(link.row.speed(predicted_[a], predicted_[b]) - constraint.target_speed, -open, open) : open;
    if (constraint.is_box()) solver_.set_bound(link.place, constraint.max_force * frame_.duration * slowness_ / mass_);
    solver_.turn_normal(link.place, solver_row(a, b, link.row.normal, link.row.torque_a, link.row.torque_b, speed));
  }
  solver_.repeat_impulses();
}

template <int Dimension> void PileContacts<Dimension>::record(const Contact& contact, StepOutcome& outcome) const {
  const StepPair& pair = frame_.pairs[contact.pair];
  const RowValues sum = solver_.impulses(contact.place, Solver::own);
  if (sum[0] == 0 && !contact.pressed) return;
  const Involvement touch = contact.cached != nullptr ? Involvement::held : Involvement::newly_held;
  outcome.note_party(pair.a, *frame_.bodies[pair.a].sim, touch);
  outcome.note_party(pair.b, *frame_.bodies[pair.b].sim, touch);
  if (sum[0] == 0) return;
  outcome.has_friction = outcome.has_friction || contact.has_friction();

  const std::array<Vector, 3> axes = contact.axes();
  const double to_force = mass_ * speed_ / frame_.duration;
  const double on_b = sense_of(contact.point.feature) * to_force;
  const Vector friction = (axes[1] * sum[1] + axes[2] * sum[2]) * on_b;
  ClosedConstraint& closed = outcome.closed.emplace_back(ClosedConstraint{
      pair.place, true, sum[0] * to_force, friction, {contact.point.feature, sum[0] * to_force, {friction}}});
  if (!contact.resists()) return;
  const RowValues turning = solver_.impulses(contact.place, Solver::resistance);
  const Vector rolling = Dimension == 2 ? axes[2] * turning[1] : axes[1] * turning[1] + axes[2] * turning[2];
  closed.steady.frictions[Friction::rolling] = rolling * on_b;
  closed.steady.frictions[Friction::spinning] = axes[0] * (turning[0] * on_b);
}

template <int Dimension> void PileContacts<Dimension>::record(StepOutcome& outcome) const {
  for (const Lot& lot : lots_) {
    for (const Contact& contact : lot.contacts) {
      if (contact.pair != no_index) record(contact, outcome);
    }
  }
  const double to_force = mass_ * speed_ / frame_.duration;
  for (const Link& link : links_) {
    const double force = solver_.impulses(link.place, Solver::own)[0] * to_force;
    outcome.closed.push_back({link.constraint, false, force, {}, {{}, force}});
  }
}

template class PileContacts<2>;
template class PileContacts<3>;

} // namespace carom::detail
