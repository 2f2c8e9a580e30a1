// Each ball flies inside a shell, a skin wider than itself. Balls whose shells meet are neighbours,
// and only neighbours can collide (Donev, Torquato and Stillinger 2005). A skin thins in a crowd and
// thickens in empty space, so neither dense clusters nor long flights are slow.
#pragma once

#include "dynamics/balls/neighbour_lists.hpp"
#include "dynamics/balls/shell_grid.hpp"

namespace carom::detail {

class Shells {
public:
  /// `domain` is empty if space is unbounded. Each ball must then be given a shell, by `renew`.
  Shells(Balls& balls, const Bounds& domain);
  void attach(Balls& balls) {
    balls_ = &balls;
    lists_.attach(balls.records);
    grid_.attach(balls);
  }

  const NeighbourLists& neighbours() const { return lists_; }

  /// The shifts to the periodic images that may be hit besides the nearest. There are some only in
  /// a domain a few balls wide.
  const std::vector<Vector>& further_images() const { return sizing_.further_images; }

  /// Centres a new shell on the ball, which must be inside the domain. Adds to `crowded` the balls
  /// whose shells should now be renewed too.
  void renew(Index ball, std::vector<Index>& crowded);

  double wait_for_exit(Index ball, const Vector& position) const {
    const Flight& flight = balls_->flights[ball];
    const Vector offset = position - balls_->records[ball].anchor;
    const double speed_squared = length_squared(flight.velocity());
    if (speed_squared == 0) return infinity;
    const double outward = dot(offset, flight.velocity());
    const double room = std::max(0.0, square(usable_share * skin_of(ball)) - length_squared(offset));
    return (std::sqrt(square(outward) + speed_squared * room) - outward) / speed_squared;
  }

private:
  /// The rest of the skin absorbs round-off.
  static constexpr double usable_share = 0.995;

  struct Sizing {
    double usual_radius = 0;
    double thickest_skin = infinity;
    double first_skin = 0;
    std::vector<Vector> further_images{};
  };
  static Sizing choose_sizing(const Balls& balls, const Bounds& domain);

  /// Bodies within `touch` of each other must be neighbours.
  double core_of(double radius) const { return radius * (1 + balls_->touch); }
  double skin_of(Index ball) const { return balls_->records[ball].reach - core_of(balls_->flights[ball].radius); }
  double thinnest_skin(Index ball) const;
  double next_skin(Index ball);

  Balls* balls_;
  Sizing sizing_;
  Index many_neighbours_;
  NeighbourLists lists_;
  ShellGrid grid_;
  std::vector<Index> found_;
};

} // namespace carom::detail
