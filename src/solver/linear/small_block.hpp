// Vectors and matrices of one contact.
#pragma once

#include "numeric/real.hpp"

#include <array>
#include <cstring>
#include <utility>

// At -O2, loops of two or three turns would otherwise stay loops.
#define CAROM_UNROLL _Pragma("GCC unroll 3")

namespace carom::detail {

template <std::size_t N> using Small = std::array<double, N>;
/// By rows.
template <std::size_t N> using SmallBlock = std::array<Small<N>, N>;

template <std::size_t N> SmallBlock<N> block_at(const double* values) {
  SmallBlock<N> block;
  std::memcpy(&block, values, sizeof block);
  return block;
}

/// target += factor × x
template <std::size_t N> inline void add_scaled(Small<N>& target, double factor, const Small<N>& x) {
  CAROM_UNROLL
  for (std::size_t i = 0; i < N; ++i) target[i] += factor * x[i];
}

template <std::size_t N> inline Small<N> times(const SmallBlock<N>& block, const Small<N>& x) {
  Small<N> result;
  CAROM_UNROLL
  for (std::size_t i = 0; i < N; ++i) {
    result[i] = block[i][0] * x[0] + block[i][1] * x[1];
    if constexpr (N == 3) result[i] += block[i][2] * x[2];
  }
  return result;
}

/// target += sign × left × right
template <std::size_t N>
inline void add_product(SmallBlock<N>& target, double sign, const SmallBlock<N>& left, const SmallBlock<N>& right) {
  const SmallBlock<N> rows = right;
  CAROM_UNROLL
  for (std::size_t i = 0; i < N; ++i) {
    Small<N> sum = target[i];
    CAROM_UNROLL
    for (std::size_t k = 0; k < N; ++k) add_scaled(sum, sign * left[i][k], rows[k]);
    target[i] = sum;
  }
}

/// The length of all but the first component.
template <std::size_t N> inline double tangent_length(const Small<N>& x) {
  if constexpr (N == 2) {
    return std::abs(x[1]);
  } else {
    return std::sqrt(x[1] * x[1] + x[2] * x[2]);
  }
}

/// L U with row exchanges. An inverse would lose the digits that redundant contacts need.
template <std::size_t N> class SmallLu {
public:
  void factor(const SmallBlock<N>& block) {
    rows_ = block;
    CAROM_UNROLL
    for (std::size_t k = 0; k < N; ++k) order_[k] = static_cast<std::uint8_t>(k);
    CAROM_UNROLL
    for (std::size_t k = 0; k < N; ++k) {
      CAROM_UNROLL
      for (std::size_t i = k + 1; i < N; ++i) {
        if (std::abs(rows_[i][k]) <= std::abs(rows_[k][k])) continue;
        std::swap(rows_[i], rows_[k]);
        std::swap(order_[i], order_[k]);
      }
      rows_[k][k] = 1 / rows_[k][k];
      CAROM_UNROLL
      for (std::size_t i = k + 1; i < N; ++i) {
        rows_[i][k] *= rows_[k][k];
        CAROM_UNROLL
        for (std::size_t j = k + 1; j < N; ++j) rows_[i][j] -= rows_[i][k] * rows_[k][j];
      }
    }
  }

  /// For a vector, or for each column of a block.
  template <class Row> std::array<Row, N> solve(const std::array<Row, N>& right) const {
    std::array<Row, N> x;
    CAROM_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
      x[i] = right[order_[i]];
      CAROM_UNROLL
      for (std::size_t k = 0; k < i; ++k) subtract(x[i], rows_[i][k], x[k]);
    }
    CAROM_UNROLL
    for (std::size_t back = 1; back <= N; ++back) {
      const std::size_t i = N - back;
      CAROM_UNROLL
      for (std::size_t k = i + 1; k < N; ++k) subtract(x[i], rows_[i][k], x[k]);
      scale(x[i], rows_[i][i]);
    }
    return x;
  }

private:
  static void subtract(double& target, double factor, double x) { target -= factor * x; }
  static void subtract(Small<N>& target, double factor, const Small<N>& x) { add_scaled(target, -factor, x); }
  static void scale(double& target, double factor) { target *= factor; }
  static void scale(Small<N>& target, double factor) {
    CAROM_UNROLL
    for (double& value : target) value *= factor;
  }

  /// The diagonal holds reciprocals.
  SmallBlock<N> rows_{};
  std::array<std::uint8_t, N> order_{};
};

} // namespace carom::detail
