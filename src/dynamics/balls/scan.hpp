// The engine's inner loop: which neighbour does a ball hit first? The plain and vector versions do
// the same arithmetic in the same order, and give the same bits.
#pragma once

#include "dynamics/balls/balls.hpp"

#include <cstring>
#include <span>

namespace carom::detail {

struct Slack {
  /// A neighbour with a smaller gap is only counted. Its approach needs a closer look.
  double touch = 0;
  /// A pass that would cut in by less than `graze` / (2 × the distance of centres) is a miss.
  double graze = 0;
};

struct ScanResult {
  double wait = infinity;
  /// Meaningless if `wait` is infinite.
  Index partner = no_index;
  Index touching = 0;
};

/// The count of `neighbours` is a multiple of four. The ball's own index pads them, and may stand once among them.
using Scan = ScanResult (*)(const Balls& balls, Index ball, std::span<const Index> neighbours, Slack slack);

inline bool is_padding(const Index* two, Index ball) {
  std::uint64_t both = 0;
  std::memcpy(&both, two, sizeof both);
  return both == ball * 0x1'0000'0001ULL;
}

/// The products of one ball's offset and velocity from another, for one pair or for a vector of them.
template <class Number> struct Pass {
  Number closing{};
  Number distance_squared{};
  Number speed_squared{};
  /// The square of the cross product, which stays accurate from afar.
  Number miss{};

  [[gnu::always_inline]] void start(const Number& x, const Number& y, const Number& vx, const Number& vy) {
    x_ = x;
    y_ = y;
    vx_ = vx;
    vy_ = vy;
    const Number cross = x * vy - y * vx;
    closing = x * vx + y * vy;
    distance_squared = x * x + y * y;
    speed_squared = vx * vx + vy * vy;
    miss = cross * cross;
  }

  [[gnu::always_inline]] void add_depth(const Number& z, const Number& vz) {
    const Number cross_x = y_ * vz - z * vy_;
    const Number cross_y = z * vx_ - x_ * vz;
    closing += z * vz;
    distance_squared += z * z;
    speed_squared += vz * vz;
    miss += cross_x * cross_x + cross_y * cross_y;
  }

private:
  Number x_{};
  Number y_{};
  Number vx_{};
  Number vy_{};
};

/// The ball whose neighbours are scanned, as it is now.
template <bool Falls> struct ScannedBall {
  const Flight& flight;
  Vector position;
  Vector velocity;

  [[gnu::always_inline]] ScannedBall(const Balls& balls, Index ball)
      : flight(balls.flights[ball]), position(Falls ? balls.position(ball) : flight.position_at(balls.now)),
        velocity(Falls ? balls.velocity(ball) : flight.velocity()) {}
};

/// The passes of a group of neighbours, one in each lane. `Group` has what differs between processors: the type
/// `Lanes`, `load_pair` for two adjacent members of the flights, `round` and `take_root`. No vector is passed by value,
/// since this code is compiled for the processor only once it is inlined.
template <class Group, int Dimension, bool Falls> struct GroupPass : Pass<typename Group::Lanes> {
  using Lanes = typename Group::Lanes;

  /// The square of the distance within which a neighbour touches.
  Lanes touch_squared{};
  Lanes discriminant{};
  /// Meaningless for a miss.
  Lanes wait{};

  [[gnu::always_inline]] GroupPass(const Balls& balls, const ScannedBall<Falls>& own, const Group& group,
                                   double touch) {
    auto [x, y] = group.load_pair(&Flight::x);
    auto [vx, vy] = group.load_pair(&Flight::vx);
    const auto [time, radius] = group.load_pair(&Flight::time);
    const Lanes elapsed = balls.now - time;
    make_relative(balls, own, &Vector::x, elapsed, x, vx);
    make_relative(balls, own, &Vector::y, elapsed, y, vy);
    this->start(x, y, vx, vy);
    if constexpr (Dimension == 3) {
      auto [z, vz] = group.load_pair(&Flight::z);
      make_relative(balls, own, &Vector::z, elapsed, z, vz);
      this->add_depth(z, vz);
    }
    const Lanes radii = radius + own.flight.radius;
    const Lanes radii_squared = radii * radii;
    touch_squared = (radii + touch) * (radii + touch);
    discriminant = radii_squared * this->speed_squared - this->miss;
    Lanes root = discriminant;
    Group::take_root(root);
    wait = (this->distance_squared - radii_squared) / (root - this->closing);
  }

private:
  /// Moves a coordinate and its speed on to the present, and takes them from the nearest image of the scanned ball.
  [[gnu::always_inline]] static void make_relative(const Balls& balls, const ScannedBall<Falls>& own,
                                                   double Vector::* axis, const Lanes& elapsed, Lanes& place,
                                                   Lanes& speed) {
    if constexpr (Falls) {
      place += (speed + balls.gravity.*axis * (elapsed / 2)) * elapsed;
      speed += balls.gravity.*axis * elapsed;
    } else {
      place += speed * elapsed;
    }
    place -= own.position.*axis;
    speed -= own.velocity.*axis;
    Lanes turns = place * balls.periods.inverses.*axis;
    Group::round(turns);
    place -= turns * balls.periods.lengths.*axis;
  }
};

/// The wait until two balls meet, given the offset and velocity of one from the other; infinite if they never do.
template <int Dimension> double wait_for_hit(const Vector& offset, const Vector& velocity, double radii, double graze) {
  Pass<double> pass;
  pass.start(offset.x, offset.y, velocity.x, velocity.y);
  if constexpr (Dimension == 3) pass.add_depth(offset.z, velocity.z);
  const double discriminant = square(radii) * pass.speed_squared - pass.miss;
  if (!(pass.closing < 0 && discriminant > graze * pass.speed_squared)) return infinity;
  return (pass.distance_squared - square(radii)) / (std::sqrt(discriminant) - pass.closing);
}

/// Two balls, with the offset and the velocity of the second from the first.
struct Encounter {
  Index ball = 0;
  Index other = 0;
  Vector offset;
  Vector velocity;
};

/// The same for balls that may touch or grow. It is infinite if that is `horizon` or more.
double wait_with_care(const Balls& balls, const Encounter& encounter, double noise, double horizon);

// Gravity is the same on all, so two balls still approach along a straight line.
Scan plain_scan(int dimension);

// Null where the processor lacks the instructions.
Scan avx2_scan(int dimension, bool falls);
Scan avx512_scan(int dimension, bool falls);
Scan neon_scan(int dimension, bool falls);

/// The widest that the processor has. In the environment, CAROM_NO_SIMD asks for the plain one, and CAROM_NO_AVX512
/// rules that out.
Scan best_scan(const Balls& balls);

} // namespace carom::detail
