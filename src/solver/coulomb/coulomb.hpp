// Coulomb's law at one contact as an equation (Alart and Curnier 1991). The trial z = r - u / w is
// projected on to what the law allows, and the law holds where that gives r again.
#pragma once

#include "solver/linear/small_block.hpp"

#include <algorithm>

namespace carom::detail {

template <std::size_t N> struct Coulomb {
  double friction = 0;
  bool joint = false;

  /// Newton's equation for the next impulse and speed: on_speed u + on_impulse r = 0.
  struct Linear {
    SmallBlock<N> on_speed{};
    SmallBlock<N> on_impulse{};
    bool closed = false;
    bool sticks = false;
  };

  /// The one number that stands for a contact's own block of W.
  double response_of(const SmallBlock<N>& own) const {
    double trace = 0;
    CAROM_UNROLL
    for (std::size_t k = 0; k < N; ++k) trace += own[k][k];
    return friction > 0 ? trace / N : own[0][0];
  }

  /// Lowers a response so that it turns the impulse into no more than `speed`. A large impulse, as on a
  /// light body between heavy ones, is then judged against its own size.
  static double capped(double response, const Small<N>& impulse, double speed) {
    const double size = std::abs(impulse[0]);
    return response * size > speed ? speed / size : response;
  }

  /// The nearest normal impulse, and then the nearest friction that it allows.
  Small<N> allowed(Small<N> impulse) const {
    if (!joint) impulse[0] = std::max(impulse[0], 0.0);
    const double radius = friction * std::abs(impulse[0]);
    const double size = tangent_length(impulse);
    if (size <= radius) return impulse;
    const double share = radius / size;
    CAROM_UNROLL
    for (std::size_t k = 1; k < N; ++k) impulse[k] *= share;
    return impulse;
  }

  /// The square of the speed by which the law is broken. `response` is w, which turns impulses into speeds.
  double squared_violation(const Small<N>& impulse, const Small<N>& speed, double response) const {
    Small<N> scaled{};
    add_scaled(scaled, response, impulse);
    Small<N> trial = scaled;
    add_scaled(trial, -1, speed);
    add_scaled(scaled, -1, allowed(trial));
    double sum = 0;
    CAROM_UNROLL
    for (const double value : scaled) sum += value * value;
    return sum;
  }

  /// A contact within `noise` of closing counts as closed, so that round-off breaks no tie.
  Linear linearised(const Small<N>& impulse, const Small<N>& speed, double response, double noise) const {
    Small<N> trial{};
    add_scaled(trial, response, impulse);
    add_scaled(trial, -1, speed);
    Linear linear;
    linear.closed = joint || trial[0] > -noise;
    if (!linear.closed) return linear;
    linear.on_speed[0][0] = 1;
    const double radius = friction * std::max(trial[0], 0.0);
    const double size = tangent_length(trial);
    linear.sticks = friction > 0 && size <= radius + noise;
    for (std::size_t i = 1; i < N; ++i) {
      if (linear.sticks) {
        linear.on_speed[i][i] = 1;
        continue;
      }
      linear.on_impulse[i][i] = response;
      if (friction == 0) continue;
      // r_t = μ r_n t + (radius / size) (1 - t tᵀ) z_t, where t is the direction of z_t.
      linear.on_impulse[i][0] = -response * friction * (trial[i] / size);
      for (std::size_t j = 1; N == 3 && j < N; ++j) {
        linear.on_speed[i][j] = radius / size * ((i == j ? 1 : 0) - (trial[i] / size) * (trial[j] / size));
        linear.on_impulse[i][j] -= response * linear.on_speed[i][j];
      }
    }
    return linear;
  }
};

} // namespace carom::detail
