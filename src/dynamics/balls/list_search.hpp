#pragma once

#include "numeric/real.hpp"
#include "system/compiler.hpp"

#include <array>
#include <cstring>

#ifdef CAROM_HAS_SSE2_CODE
#include <emmintrin.h>
#endif

namespace carom::detail {

/// A bit for each of 8 or 12 entries, set where it is `value`.
template <unsigned Count> unsigned places_among(const void* entries, Index value) {
#ifdef CAROM_HAS_SSE2_CODE
  // NOLINTBEGIN(portability-simd-intrinsics): the portable code follows
  const auto equal = [&](int four) {
    return _mm_cmpeq_epi32(_mm_loadu_si128(static_cast<const __m128i*>(entries) + four),
                           _mm_set1_epi32(static_cast<int>(value)));
  };
  const __m128i rest = Count == 8 ? _mm_setzero_si128() : _mm_packs_epi32(equal(2), _mm_setzero_si128());
  return _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(equal(0), equal(1)), rest));
  // NOLINTEND(portability-simd-intrinsics)
#else
  std::array<Index, Count> copy{};
  std::memcpy(copy.data(), entries, sizeof copy);
  unsigned places = 0;
  for (unsigned k = 0; k < Count; ++k) places |= static_cast<unsigned>(copy[k] == value) << k;
  return places;
#endif
}

} // namespace carom::detail
