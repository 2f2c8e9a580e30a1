// What generic code may assume of a number type: + - * /, comparisons, and what is declared here.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace carom::detail {

using Index = std::uint32_t;
using Flags = std::vector<std::uint8_t>;

inline constexpr Index no_index = std::numeric_limits<Index>::max();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// True for number types without round-off, in which every tolerance is zero.
template <class Real> inline constexpr bool is_exact = false;

inline double to_double(double value) { return value; }
inline double square_root(double value) { return std::sqrt(value); }

template <class Real> Real magnitude(const Real& value) { return value < Real(0) ? -value : value; }
inline double magnitude(double value) { return std::abs(value); }

template <class Real> Real square(const Real& value) { return value * value; }

/// `amount` where there is round-off to allow for, and zero where there is none.
template <class Real> Real allowance(double amount) {
  if constexpr (is_exact<Real>) {
    return Real(0);
  } else {
    return Real(amount);
  }
}

/// A capacity for so many, so that the first to be added do not make them all move. What is not touched takes no
/// memory.
inline std::size_t with_headroom(std::size_t count) { return count + count / 8 + 8; }

} // namespace carom::detail
