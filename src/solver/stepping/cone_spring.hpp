// Friction as the warm solver has it: a stiff spring in one or two directions, which yields at a limit.
#pragma once

#include "solver/stepping/warm_solver.hpp"

namespace carom::detail {

/// Along a cone's rows. With one row, y is zero.
struct Flat {
  double x = 0;
  double y = 0;

  friend Flat operator-(const Flat& a, const Flat& b) { return {a.x - b.x, a.y - b.y}; }
  friend Flat operator*(const Flat& a, double k) { return {a.x * k, a.y * k}; }
  friend double dot(const Flat& a, const Flat& b) { return a.x * b.x + a.y * b.y; }
  double size() const { return y == 0 ? std::abs(x) : std::sqrt(x * x + y * y); }
  Flat across() const { return {-y, x}; }
};

struct ConeSpring : BlockCone {
  /// Finite for a box, which is its own `normal`.
  double bound = infinity;
  double limit = 0;
  /// How far the limit was from its due when it was last moved.
  double lag = 0;
  /// The speed that a unit impulse gives one of its rows.
  double response = 0;
  /// Of the force, where it slides.
  Flat heading{1, 0};
  /// A spring that slides is still stiff across its heading. These are as the factor has them.
  Flat side{};
  double side_stiffness = 0;

  bool is_box() const { return bound < infinity; }
  /// The limit that this normal impulse allows.
  double due(double load) const { return is_box() ? bound : coefficient * load; }

  /// The force of a spring that would give `trial` if it had no limit.
  Flat force(const Flat& trial) const {
    const double size = trial.size();
    return size <= limit ? trial : trial * (limit / size);
  }

  /// Its stiffness along `rate`, times the square of that, as a share of the spring's own.
  double bend(const Flat& trial, const Flat& rate) const {
    const double size = trial.size();
    if (size < limit) return dot(rate, rate);
    return size > 0 ? square(dot(rate, trial.across()) / size) * limit / size : 0;
  }

  /// How far, as a speed, it would be from sticking or not as the factor has it.
  double misjudged(const Flat& trial, double stiffness) const {
    if (sticks) return (trial.size() - limit) * response;
    return limit > 0 ? std::min((limit - dot(trial, heading)) / stiffness, 2 * limit * response) : 0;
  }
};

} // namespace carom::detail
