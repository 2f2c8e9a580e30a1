// Signed integers of 128 bits.
#pragma once

#include "system/compiler.hpp"

#include <cmath>
#include <cstdint>

namespace carom::detail {

/// Two words in two's complement, for a compiler that has no such type of its own.
class PlainWideInteger {
public:
  PlainWideInteger() = default;
  explicit PlainWideInteger(std::int64_t value)
      : high_(value < 0 ? ~std::uint64_t{0} : 0), low_(static_cast<std::uint64_t>(value)) {}

  PlainWideInteger operator+(const PlainWideInteger& other) const {
    const std::uint64_t low = low_ + other.low_;
    return {high_ + other.high_ + (low < low_ ? 1 : 0), low};
  }

  PlainWideInteger operator-(const PlainWideInteger& other) const {
    return {high_ - other.high_ - (low_ < other.low_ ? 1 : 0), low_ - other.low_};
  }

  PlainWideInteger operator*(const PlainWideInteger& other) const {
    return {upper_product(low_, other.low_) + high_ * other.low_ + low_ * other.high_, low_ * other.low_};
  }

  bool operator>(const PlainWideInteger& other) const {
    if (high_ == other.high_) return low_ > other.low_;
    return static_cast<std::int64_t>(high_) > static_cast<std::int64_t>(other.high_);
  }

  /// The nearest.
  explicit operator double() const {
    const bool is_negative = PlainWideInteger() > *this;
    PlainWideInteger size = is_negative ? PlainWideInteger() - *this : *this;
    int exponent = 0;
    // The lowest bit remembers any that was shifted out, so that the number is rounded only once.
    for (; size.high_ != 0; ++exponent)
      size = {size.high_ >> 1U, size.high_ << 63U | size.low_ >> 1U | (size.low_ & 1U)};
    const double rounded = std::ldexp(static_cast<double>(size.low_), exponent);
    return is_negative ? -rounded : rounded;
  }

private:
  PlainWideInteger(std::uint64_t high, std::uint64_t low) : high_(high), low_(low) {}

  /// The upper word of a × b, by long multiplication of half words.
  static std::uint64_t upper_product(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t half = 0xFFFF'FFFF;
    const std::uint64_t first = (a >> 32U) * (b & half) + ((a & half) * (b & half) >> 32U);
    const std::uint64_t second = (a & half) * (b >> 32U) + (first & half);
    return (a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U);
  }

  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

#if defined(CAROM_HAS_GNU_EXTENSIONS) && defined(__SIZEOF_INT128__)
__extension__ using WideInteger = __int128;
#else
using WideInteger = PlainWideInteger;
#endif

} // namespace carom::detail
