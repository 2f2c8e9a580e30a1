#include "dynamics/balls/ball_events.hpp"

#include "dynamics/balls/prefetch.hpp"
#include "numeric/interruption.hpp"
#include "resolver/report.hpp"

namespace carom::detail {

template <int Dimension> void BallEvents::handle_routine_in(double until, std::uint64_t collision_limit) {
  const double latest =
      std::min({until, world_.precise_until, world_.bath.next_kick, world_.next_announcement(), 1e100});
  const std::uint64_t most_events = world_.events_an_origin();
  const std::uint64_t most_exits = world_.patience();
  const bool large = world_.balls.count() > past_first_cache;
  while (tally_.collisions < collision_limit && world_.events_since_origin <= most_events &&
         world_.exits_since_collision <= most_exits) {
    const Calendar::Event next = world_.predictor.events().first();
    if (next.time > latest || next.time == world_.balls.now) return;
    world_.balls.now = next.time;
    world_.events_at_this_time = 0;
    ++world_.events_since_origin;
    if (large && world_.vicinity.cells)
      prefetch_for_later_events<Dimension>(world_.balls, world_.predictor.events(), *world_.vicinity.cells);
    if (large && world_.vicinity.shells)
      prefetch_for_later_events<Dimension>(world_.balls, world_.predictor.events(), *world_.vicinity.shells);
    handle_in<Dimension>(next.ball);
  }
}

void BallEvents::handle_routine(double until, std::uint64_t collision_limit) {
  if (world_.balls.dimension == 2) {
    handle_routine_in<2>(until, collision_limit);
  } else {
    handle_routine_in<3>(until, collision_limit);
  }
}

void BallEvents::handle(Index ball) {
  if (world_.balls.dimension == 2) {
    handle_in<2>(ball);
  } else {
    handle_in<3>(ball);
  }
}

template <int Dimension> void BallEvents::handle_in(Index ball) {
  const Index partner = world_.balls.records[ball].partner;
  if (partner == Partner::exit) {
    ++world_.exits_since_collision;
    if (!world_.balls.quiet.empty()) world_.balls.quiet.erase(ball);
    if (world_.vicinity.cells) {
      leave_cell<Dimension>(ball, *world_.vicinity.cells);
    } else if (world_.vicinity.shells) {
      leave_shell<Dimension>(ball, *world_.vicinity.shells);
    }
  } else if (partner == Partner::obstacle) {
    meet_obstacle(ball);
  } else if (partner >= world_.balls.count() || !world_.vicinity.further_images.empty()) {
    if (!resolve_cluster(ball)) world_.predictor.predict(ball); // the partner may have been removed
  } else {
    meet<Dimension>(ball, partner);
  }
}

template <int Dimension> void BallEvents::leave_cell(Index ball, Cells& cells) {
  if (const int turns = cells.cross<Dimension>(ball)) {
    const int axis = static_cast<int>(cells.outlook(ball).exit / 2);
    Vector position = world_.balls.position(ball);
    position[axis] -= turns * world_.balls.periods.lengths[axis];
    world_.move_by_periods(ball, position);
  }
  if (cells.are_crowded()) {
    world_.give_shells();
    world_.restart_predictions();
    return;
  }
  world_.obstacles.survey(ball);
  world_.predictor.predict_after_crossing<Dimension>(ball, cells);
}

template <int Dimension> void BallEvents::leave_shell(Index ball, Shells& shells) {
  for (Index next = ball;; leaving_.pop_back()) {
    const Vector position = world_.balls.flights[next].position_in<Dimension>(world_.balls.now).vector();
    for (int axis = 0; axis < Dimension; ++axis) {
      if (position[axis] < world_.inside.min[axis] || position[axis] >= world_.inside.max[axis]) world_.wrap(next);
    }
    shells.renew<Dimension>(next, leaving_);
    world_.obstacles.survey(next);
    world_.predictor.predict_in<Dimension>(next);
    if (leaving_.empty()) return;
    next = leaving_.back();
  }
}

void BallEvents::kick() {
  const auto ball = static_cast<Index>(world_.bath.random.below(world_.balls.count()));
  Flight& flight = world_.balls.flights[ball];
  const Vector velocity = world_.bath.velocity(world_.mass_of(ball), world_.balls.dimension);
  world_.averages.add_energy(world_.balls.now, world_.mass_of(ball) *
                                                   dot(velocity - flight.velocity(), velocity + flight.velocity()) / 2);
  flight.restart(world_.balls.now, world_.balls.position(ball), velocity);
  world_.predictor.predict(ball);
  world_.bath.next_kick += world_.bath.wait();
  ++world_.exits_since_collision;
}

bool BallEvents::touches_obstacle(Index ball) {
  return world_.balls.records[ball].near_obstacle && !world_.obstacles.contacts(ball).empty();
}

/// Nearly every event is two balls alone, where all laws agree. So bounce them, and undo it if the
/// scans for their next events notice a third body in touch.
template <int Dimension> void BallEvents::meet(Index ball, Index partner) {
  BallWorld& world = world_; // a member would be loaded again after each call
  Balls& balls = world.balls;
  const Flight a = balls.flights[ball];
  const Flight b = balls.flights[partner];
  const Point<Dimension> position_a = a.position_in<Dimension>(balls.now);
  const Point<Dimension> position_b = b.position_in<Dimension>(balls.now);
  Point<Dimension> velocity_a = a.velocity_in<Dimension>();
  Point<Dimension> velocity_b = b.velocity_in<Dimension>();
  const Point<Dimension> offset = (position_b - position_a).shortest(balls.periods);
  const double radii = a.radius + b.radius;
  const double speeds = velocity_a.taxicab_length() + velocity_b.taxicab_length();
  const double noise = balls.noise_at(position_a.taxicab_length(), speeds) + epsilon * radii;
  const double distance_squared = offset.length_squared();
  const double closing = offset.dot(velocity_b - velocity_a);
  if (distance_squared > square(radii + noise) || -closing <= radii * Balls::speed_noise(speeds)) {
    world.predictor.predict_in<Dimension>(ball); // the partner was deflected
    return;
  }

  double restitution = world.ball_restitution >= 0
                           ? world.ball_restitution
                           : world.model.restitution(balls.body_of(ball), balls.body_of(partner), -closing / radii);
  if (balls.is_in_contact(ball) || balls.is_in_contact(partner)) restitution = 1;
  const double inverse_a = world.inverse_mass_of(ball);
  const double inverse_b = world.inverse_mass_of(partner);
  // The impulse is push × offset.
  const double push = -(1 + restitution) * closing / (distance_squared * (inverse_a + inverse_b));
  velocity_a = velocity_a - offset * (push * inverse_a);
  velocity_b = velocity_b + offset * (push * inverse_b);
  balls.flights[ball].restart(balls.now, position_a, velocity_a);
  balls.flights[partner].restart(balls.now, position_b, velocity_b);
  const Exit exit_a = world.vicinity.exit_of(ball, position_a, velocity_a);
  const Exit exit_b = world.vicinity.exit_of(partner, position_b, velocity_b);
  const ScanResult hit_a = world.predictor.scan<Dimension>(ball, noise);
  const ScanResult hit_b = world.predictor.scan<Dimension>(partner, noise);
  if (hit_a.touching != 1 || hit_b.touching != 1 || touches_obstacle(ball) || touches_obstacle(partner)) {
    balls.flights[ball] = a;
    balls.flights[partner] = b;
    if (!resolve_cluster(ball)) world.predictor.predict(ball);
    return;
  }
  world.predictor.schedule(ball, hit_a, exit_a);
  world.predictor.schedule(partner, hit_b, exit_b);

  ++tally_.collisions;
  world.exits_since_collision = 0;
  balls.count_collision(ball);
  balls.count_collision(partner);
  world.averages.add_collision(balls.now, push, distance_squared, 2);
  if (restitution < 1) world.averages.add_energy(balls.now, push * closing * (1 - restitution) / 2);
  if (!listener_) return;
  const double distance = std::sqrt(distance_squared);
  report({balls.body_of(ball), balls.body_of(partner), (position_a + offset * (a.radius / radii)).vector(),
          offset.vector() / distance, push * distance, closing / distance, -restitution * closing / distance});
}

void BallEvents::meet_obstacle(Index ball) {
  if (resolve_cluster(ball)) return;
  // Nothing approached after all. Move on by at least a touch, so that this cannot repeat for ever.
  ++world_.exits_since_collision;
  const Flight& flight = world_.balls.flights[ball];
  const double speed = taxicab_length(flight.velocity()) + world_.obstacles.fastest_speed();
  const double touch =
      world_.balls.touch_distance(flight.radius, world_.balls.position_noise(world_.balls.position(ball), speed));
  world_.predictor.predict(ball, speed > 0 ? touch / speed : 0);
}

bool BallEvents::resolve_cluster(Index ball) {
  try {
    if (!world_.cluster.gather(ball)) return false;
    world_.cluster.resolve(tally_.notes);
  } catch (const Interrupted&) {
    --world_.events_since_origin; // the event is still pending, and will be counted again
    world_.show_event_time();
    throw;
  } catch (const Crush& crush) {
    world_.show_event_time();
    refuse("at time {}, {}", world_.time,
           crush_message(crush, [this](Index bond) { return world_.cluster.bond_name(bond); }));
  } catch (const Error& error) {
    world_.show_event_time();
    throw Error(fmt::format("at time {}, near {}: {}", world_.time, world_.cluster.bond_name(0), error.what()));
  }
  for (const Cluster::Member& member : world_.cluster.members()) {
    if (largest_component(member.velocity) <= world_.crush_speed) continue;
    world_.show_event_time();
    refuse("at time {}, moving walls crush {}, whose speed has grown a million times. Stop the walls "
           "or leave it room.",
           world_.time, in_quotes(world_.model.name(world_.balls.body_of(member.ball))));
  }
  apply_cluster();
  return true;
}

void BallEvents::apply_cluster() {
  double energy_change = 0;
  for (const Cluster::Member& member : world_.cluster.members()) {
    Flight& flight = world_.balls.flights[member.ball];
    world_.balls.quiet[member.ball] = {world_.cluster.leftover_speed(), world_.balls.now};
    if (member.velocity == flight.velocity()) continue;
    energy_change +=
        dot(member.velocity - flight.velocity(), member.velocity + flight.velocity()) * world_.mass_of(member.ball) / 2;
    flight.restart(world_.balls.now, world_.balls.position(member.ball), member.velocity);
    world_.balls.count_collision(member.ball);
  }
  for (const Cluster::Member& member : world_.cluster.members()) world_.predictor.predict(member.ball);

  tally_.collisions += world_.cluster.collisions();
  world_.exits_since_collision = 0;
  tally_.residual = std::max(tally_.residual, world_.cluster.residual());
  world_.averages.add_energy(world_.balls.now, energy_change);
  for (const Cluster::Bond& bond : world_.cluster.bonds()) {
    if (bond.contact.impulse == 0) continue;
    world_.averages.add_collision(world_.balls.now, bond.contact.impulse, bond.span, bond.other == no_index ? 1 : 2);
    if (world_.model.is_wall(bond.contact.b)) world_.averages.add_wall_impulse(bond.contact.impulse);
    if (listener_) report(bond.contact);
  }
}

void BallEvents::report(ContactResult contact) {
  if (contact.b < contact.a) {
    std::swap(contact.a, contact.b);
    contact.normal = -contact.normal;
  }
  contact.point = world_.model.wrapped(contact.point);
  world_.show_event_time();
  listener_(world_.time, world_.model.listed(contact));
}

} // namespace carom::detail
