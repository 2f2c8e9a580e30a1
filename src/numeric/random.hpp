#pragma once

#include "numeric/portable_math.hpp"

#include <cmath>
#include <cstdint>
#include <random>

namespace carom::detail {

/// The standard fixes the generator's bits but not its distributions, so those are written here.
class Random {
public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  /// From 0 up to, but not including, 1.
  double uniform() { return static_cast<double>(bits_() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  /// Mean 0 and variance 1, by Marsaglia's polar method.
  double normal() {
    while (true) {
      const double x = uniform(-1, 1);
      const double y = uniform(-1, 1);
      const double radius_squared = x * x + y * y;
      if (radius_squared > 0 && radius_squared < 1) {
        return x * std::sqrt(-2 * logarithm(radius_squared) / radius_squared);
      }
    }
  }

private:
  std::mt19937_64 bits_;
};

} // namespace carom::detail
