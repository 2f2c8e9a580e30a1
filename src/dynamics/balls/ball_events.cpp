// What happens when a ball's pending event comes due.
#include "dynamics/balls/ball_engine.hpp"
#include "dynamics/balls/prefetch.hpp"
#include "numeric/interruption.hpp"
#include "resolver/report.hpp"

namespace carom::detail {

template <int Dimension> void BallEngine::handle_routine_events(double until, std::uint64_t collision_limit) {
  const double latest = std::min({until, precise_until_, bath_.next_kick, next_announcement(), 1e100});
  const std::uint64_t most_events = events_an_origin();
  const std::uint64_t most_exits = patience();
  const bool large = balls_.count() > past_first_cache;
  while (tally.collisions < collision_limit && events_since_origin_ <= most_events &&
         exits_since_collision_ <= most_exits) {
    const Calendar::Event next = predictor_.events().first();
    if (next.time > latest || next.time == balls_.now) return;
    balls_.now = next.time;
    events_at_this_time_ = 0;
    ++events_since_origin_;
    if (large && vicinity_.cells) prefetch_for_later_events<Dimension>(balls_, predictor_.events(), *vicinity_.cells);
    if (large && vicinity_.shells) prefetch_for_later_events<Dimension>(balls_, predictor_.events(), *vicinity_.shells);
    handle_event<Dimension>(next.ball);
  }
}

template void BallEngine::handle_routine_events<2>(double, std::uint64_t);
template void BallEngine::handle_routine_events<3>(double, std::uint64_t);

void BallEngine::handle_any_event(Index ball) {
  if (balls_.dimension == 2) {
    handle_event<2>(ball);
  } else {
    handle_event<3>(ball);
  }
}

template <int Dimension> void BallEngine::handle_event(Index ball) {
  const Index partner = balls_.records[ball].partner;
  if (partner == Partner::exit) {
    ++exits_since_collision_;
    if (!balls_.quiet.empty()) balls_.quiet.erase(ball);
    if (vicinity_.cells) {
      leave_cell<Dimension>(ball, *vicinity_.cells);
    } else if (vicinity_.shells) {
      leave_shell<Dimension>(ball, *vicinity_.shells);
    }
  } else if (partner == Partner::obstacle) {
    meet_obstacle(ball);
  } else if (partner >= balls_.count() || !vicinity_.further_images.empty()) {
    if (!resolve_cluster(ball)) predictor_.predict(ball); // the partner may have been removed
  } else {
    meet<Dimension>(ball, partner);
  }
}

template <int Dimension> void BallEngine::leave_cell(Index ball, Cells& cells) {
  if (const int turns = cells.cross<Dimension>(ball)) {
    const int axis = static_cast<int>(cells.outlook(ball).exit / 2);
    Vector position = balls_.position(ball);
    position[axis] -= turns * balls_.periods.lengths[axis];
    move_by_periods(ball, position);
  }
  if (cells.are_crowded()) {
    give_shells();
    restart_predictions();
    return;
  }
  obstacles_.survey(ball);
  predictor_.predict_after_crossing<Dimension>(ball, cells);
}

template <int Dimension> void BallEngine::leave_shell(Index ball, Shells& shells) {
  for (Index next = ball;; leaving_.pop_back()) {
    const Vector position = balls_.flights[next].position_in<Dimension>(balls_.now).vector();
    for (int axis = 0; axis < Dimension; ++axis) {
      if (position[axis] < inside_.min[axis] || position[axis] >= inside_.max[axis]) wrap(next);
    }
    shells.renew<Dimension>(next, leaving_);
    obstacles_.survey(next);
    predictor_.predict_in<Dimension>(next);
    if (leaving_.empty()) return;
    next = leaving_.back();
  }
}

void BallEngine::wrap(Index ball) {
  const Vector wrapped = model().wrapped(balls_.position(ball));
  if (wrapped != balls_.position(ball)) move_by_periods(ball, wrapped);
}

void BallEngine::move_by_periods(Index ball, const Vector& wrapped) {
  const Vector position = balls_.position(ball);
  Flight& flight = balls_.flights[ball];
  flight.restart(balls_.now, wrapped, flight.velocity());
  for (int axis = 0; axis < balls_.dimension && !crossings_.empty(); ++axis) {
    crossings(ball, axis) +=
        static_cast<std::int32_t>(std::round((position[axis] - wrapped[axis]) * balls_.periods.inverses[axis]));
  }
}

void BallEngine::kick() {
  const auto ball = static_cast<Index>(bath_.random.below(balls_.count()));
  Flight& flight = balls_.flights[ball];
  const Vector velocity = bath_.velocity(mass_of(ball), balls_.dimension);
  averages_.add_energy(balls_.now, mass_of(ball) * dot(velocity - flight.velocity(), velocity + flight.velocity()) / 2);
  flight.restart(balls_.now, balls_.position(ball), velocity);
  predictor_.predict(ball);
  bath_.next_kick += bath_.wait();
  ++exits_since_collision_;
}

bool BallEngine::touches_obstacle(Index ball) {
  return balls_.records[ball].near_obstacle && !obstacles_.contacts(ball).empty();
}

/// Nearly every event is two balls alone, where all laws agree. So bounce them, and undo it if the
/// scans for their next events notice a third body in touch.
template <int Dimension> void BallEngine::meet(Index ball, Index partner) {
  const Flight a = balls_.flights[ball];
  const Flight b = balls_.flights[partner];
  const Point<Dimension> position_a = a.position_in<Dimension>(balls_.now);
  const Point<Dimension> position_b = b.position_in<Dimension>(balls_.now);
  Point<Dimension> velocity_a = a.velocity_in<Dimension>();
  Point<Dimension> velocity_b = b.velocity_in<Dimension>();
  const Point<Dimension> offset = (position_b - position_a).shortest(balls_.periods);
  const double radii = a.radius + b.radius;
  const double speeds = velocity_a.taxicab_length() + velocity_b.taxicab_length();
  const double noise = balls_.noise_at(position_a.taxicab_length(), speeds) + epsilon * radii;
  const double distance_squared = offset.length_squared();
  const double closing = offset.dot(velocity_b - velocity_a);
  if (distance_squared > square(radii + noise) || -closing <= radii * Balls::speed_noise(speeds)) {
    predictor_.predict_in<Dimension>(ball); // the partner was deflected
    return;
  }

  double restitution =
      ball_restitution_ >= 0 ? ball_restitution_ : model().restitution(balls_.body_of(ball), balls_.body_of(partner));
  if (balls_.is_in_contact(ball) || balls_.is_in_contact(partner)) restitution = 1;
  const double inverse_a = inverse_mass_of(ball);
  const double inverse_b = inverse_mass_of(partner);
  // The impulse is push × offset.
  const double push = -(1 + restitution) * closing / (distance_squared * (inverse_a + inverse_b));
  velocity_a = velocity_a - offset * (push * inverse_a);
  velocity_b = velocity_b + offset * (push * inverse_b);
  balls_.flights[ball].restart(balls_.now, position_a, velocity_a);
  balls_.flights[partner].restart(balls_.now, position_b, velocity_b);
  const Exit exit_a = vicinity_.exit_of(ball, position_a, velocity_a);
  const Exit exit_b = vicinity_.exit_of(partner, position_b, velocity_b);
  const ScanResult hit_a = predictor_.scan<Dimension>(ball, noise);
  const ScanResult hit_b = predictor_.scan<Dimension>(partner, noise);
  if (hit_a.touching != 1 || hit_b.touching != 1 || touches_obstacle(ball) || touches_obstacle(partner)) {
    balls_.flights[ball] = a;
    balls_.flights[partner] = b;
    if (!resolve_cluster(ball)) predictor_.predict(ball);
    return;
  }
  predictor_.schedule(ball, hit_a, exit_a);
  predictor_.schedule(partner, hit_b, exit_b);

  ++tally.collisions;
  exits_since_collision_ = 0;
  balls_.count_collision(ball);
  balls_.count_collision(partner);
  averages_.add_collision(balls_.now, push, distance_squared, 2);
  if (restitution < 1) averages_.add_energy(balls_.now, push * closing * (1 - restitution) / 2);
  if (!listener) return;
  const double distance = std::sqrt(distance_squared);
  report({balls_.body_of(ball), balls_.body_of(partner), (position_a + offset * (a.radius / radii)).vector(),
          offset.vector() / distance, push * distance, closing / distance, -restitution * closing / distance});
}

void BallEngine::meet_obstacle(Index ball) {
  if (resolve_cluster(ball)) return;
  // Nothing approached after all. Move on by at least a touch, so that this cannot repeat for ever.
  ++exits_since_collision_;
  const Flight& flight = balls_.flights[ball];
  const double speed = taxicab_length(flight.velocity()) + obstacles_.fastest_speed();
  const double touch = balls_.touch_distance(flight.radius, balls_.position_noise(balls_.position(ball), speed));
  predictor_.predict(ball, speed > 0 ? touch / speed : 0);
}

bool BallEngine::resolve_cluster(Index ball) {
  try {
    if (!cluster_.gather(ball)) return false;
    cluster_.resolve(tally.notes);
  } catch (const Interrupted&) {
    --events_since_origin_; // the event is still pending, and will be counted again
    show_event_time();
    throw;
  } catch (const Crush& crush) {
    show_event_time();
    refuse("at time {}, {}", time_, crush_message(crush, [this](Index bond) { return cluster_.bond_name(bond); }));
  } catch (const Error& error) {
    show_event_time();
    throw Error(fmt::format("at time {}, near {}: {}", time_, cluster_.bond_name(0), error.what()));
  }
  for (const Cluster::Member& member : cluster_.members()) {
    if (largest_component(member.velocity) <= crush_speed_) continue;
    show_event_time();
    refuse("at time {}, moving walls crush {}, whose speed has grown a million times. Stop the walls "
           "or leave it room.",
           time_, in_quotes(model().name(balls_.body_of(member.ball))));
  }
  apply_cluster();
  return true;
}

void BallEngine::apply_cluster() {
  double energy_change = 0;
  for (const Cluster::Member& member : cluster_.members()) {
    Flight& flight = balls_.flights[member.ball];
    balls_.quiet[member.ball] = {cluster_.leftover_speed(), balls_.now};
    if (member.velocity == flight.velocity()) continue;
    energy_change +=
        dot(member.velocity - flight.velocity(), member.velocity + flight.velocity()) * mass_of(member.ball) / 2;
    flight.restart(balls_.now, balls_.position(member.ball), member.velocity);
    balls_.count_collision(member.ball);
  }
  for (const Cluster::Member& member : cluster_.members()) predictor_.predict(member.ball);

  tally.collisions += cluster_.collisions();
  exits_since_collision_ = 0;
  tally.residual = std::max(tally.residual, cluster_.residual());
  averages_.add_energy(balls_.now, energy_change);
  for (const Cluster::Bond& bond : cluster_.bonds()) {
    if (bond.contact.impulse == 0) continue;
    averages_.add_collision(balls_.now, bond.contact.impulse, bond.span, bond.other == no_index ? 1 : 2);
    if (model().is_wall(bond.contact.b)) averages_.add_wall_impulse(bond.contact.impulse);
    if (listener) report(bond.contact);
  }
}

void BallEngine::report(ContactResult contact) {
  if (contact.b < contact.a) {
    std::swap(contact.a, contact.b);
    contact.normal = -contact.normal;
  }
  contact.point = model().wrapped(contact.point);
  show_event_time();
  listener(time_, model().listed(contact));
}

} // namespace carom::detail
