// Short vectors whose arithmetic goes lane by lane. A single number stands for itself in every lane.
#pragma once

#include "system/compiler.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace carom::detail {

#ifdef CAROM_HAS_AVX2_CODE
using FourDoubles [[gnu::vector_size(32)]] = double;
using EightDoubles [[gnu::vector_size(64)]] = double;
using EightFloats [[gnu::vector_size(32)]] = float;
#endif

#ifdef CAROM_HAS_GNU_EXTENSIONS

using TwoDoubles [[gnu::vector_size(16)]] = double;
using FourFloats [[gnu::vector_size(16)]] = float;
using FourIntegers [[gnu::vector_size(16)]] = std::int32_t;

/// `then` in the lanes where p < q, and `otherwise` in the rest.
template <class Lanes> Lanes where_less(const Lanes& p, const Lanes& q, const Lanes& then, const Lanes& otherwise) {
  return p < q ? then : otherwise;
}

/// The lanes at these places, which count through `p` and on through `q`.
template <int... Places, class Lanes> auto picked_lanes(const Lanes& p, const Lanes& q) {
  return __builtin_shufflevector(p, q, Places...);
}

#else

template <class Number, std::size_t Count> struct PlainLanes {
  std::array<Number, Count> lanes;

  Number& operator[](std::size_t lane) { return lanes[lane]; }
  Number operator[](std::size_t lane) const { return lanes[lane]; }

  PlainLanes operator-() const { return *this * Number{-1}; }
  PlainLanes operator+(const PlainLanes& other) const { return with(other, std::plus()); }
  PlainLanes operator-(const PlainLanes& other) const { return with(other, std::minus()); }
  PlainLanes operator*(const PlainLanes& other) const { return with(other, std::multiplies()); }
  PlainLanes operator/(const PlainLanes& other) const { return with(other, std::divides()); }
  PlainLanes operator+(Number number) const { return *this + all(number); }
  PlainLanes operator-(Number number) const { return *this - all(number); }
  PlainLanes operator*(Number number) const { return *this * all(number); }
  PlainLanes operator/(Number number) const { return *this / all(number); }
  PlainLanes& operator+=(const PlainLanes& other) { return *this = *this + other; }
  PlainLanes& operator-=(const PlainLanes& other) { return *this = *this - other; }
  PlainLanes& operator*=(const PlainLanes& other) { return *this = *this * other; }

private:
  static PlainLanes all(Number number) {
    PlainLanes result{};
    result.lanes.fill(number);
    return result;
  }

  template <class Operation> PlainLanes with(const PlainLanes& other, Operation operation) const {
    PlainLanes result{};
    for (std::size_t k = 0; k < Count; ++k) result[k] = operation(lanes[k], other[k]);
    return result;
  }
};

using TwoDoubles = PlainLanes<double, 2>;
using FourFloats = PlainLanes<float, 4>;
using FourIntegers = PlainLanes<std::int32_t, 4>;

template <class Lanes> Lanes where_less(const Lanes& p, const Lanes& q, const Lanes& then, const Lanes& otherwise) {
  Lanes result{};
  for (std::size_t k = 0; k < result.lanes.size(); ++k) result[k] = p[k] < q[k] ? then[k] : otherwise[k];
  return result;
}

template <int... Places, class Number, std::size_t Count>
auto picked_lanes(const PlainLanes<Number, Count>& p, const PlainLanes<Number, Count>& q) {
  return PlainLanes<Number, sizeof...(Places)>{(Places < Count ? p : q)[Places % Count]...};
}

#endif

} // namespace carom::detail
