// The state that the parts of the ball engine share.
#pragma once

#include "dynamics/balls/flight.hpp"
#include "numeric/tolerances.hpp"

namespace carom::detail {

/// The rest of what an event needs to know about a ball, in a second cache line.
struct alignas(64) BallRecord {
  /// The ball stays within the shell of radius `reach` round `anchor`; leaving it is an event.
  Vector anchor;
  double reach = 0;
  double inverse_mass = 0;
  std::uint64_t cell = 0;
  Index next_in_slot = no_index;
  Index neighbour_count = 0;
  /// The other ball of its pending event, or one of the codes in `Partner`.
  Index partner = no_index;
  std::int16_t level = 0;
  std::uint8_t exits_since_collision = 0;
  bool near_obstacle = false;
};

struct Partner {
  static constexpr Index shell = no_index;
  static constexpr Index obstacle = no_index - 1;
};

/// What an impact left of a ball's approaches is below `speed`, and must not start another at once.
struct Quiet {
  double speed = 0;
  double since = 0;
};

struct Balls {
  int dimension = 2;
  double touch = 0;
  Periods periods;
  double longest_period = 0;
  /// Counted from a moving origin, so that it keeps its precision.
  double now = 0;

  std::vector<Flight> flights;
  std::vector<BallRecord> records;
  /// Each ball's index among the scene's bodies.
  std::vector<Index> bodies;
  /// Empty until a cluster has been resolved.
  std::vector<Quiet> quiet;

  Index count() const { return static_cast<Index>(flights.size()); }
  Vector position(Index ball) const { return flights[ball].position_at(now); }

  /// How far round-off in coordinates and in the clock may misplace a body.
  double position_noise(const Vector& position, double speed) const {
    return tolerance::position_round_off * (taxicab_length(position) + longest_period + speed * now);
  }

  double touch_distance(double smaller_radius, double noise) const {
    return std::max(2 * touch * smaller_radius, 2 * noise);
  }

  /// A little above the laws' floor, so that what is predicted is always an approach to them too.
  static double speed_noise(double speeds) { return 2 * tolerance::speed_round_off * speeds; }

  /// How long a touching ball may go on approaching at `speed` before that is an impact: at once,
  /// unless it is what a law left, and then when it has sunk in by a tenth of the default `touch`.
  double grace(Index ball, double speed) const {
    if (quiet.empty() || speed > quiet[ball].speed) return 0;
    return std::max(0.0, quiet[ball].since - now + 2e-10 * flights[ball].radius / speed);
  }
};

} // namespace carom::detail
