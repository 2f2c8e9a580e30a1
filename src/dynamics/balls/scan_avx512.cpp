// Eight neighbours at a time. Only these functions are compiled for AVX-512.
#include "dynamics/balls/scan.hpp"
#include "system/lanes.hpp"

#ifdef CAROM_HAS_AVX2_CODE
// GCC 12 takes the undefined vectors of its own header for uninitialised ones (its bug 105593).
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

namespace carom::detail {

#ifdef CAROM_HAS_AVX2_CODE
namespace {

// NOLINTBEGIN(portability-simd-intrinsics): the plain scan is the portable one
#define CAROM_AVX512 gnu::target("avx512f,avx512dq,avx512vl,popcnt")

struct EightFlights {
  using Lanes = EightDoubles;
  std::array<const Flight*, 8> eight;

  /// Loading no more than the event loop stores at once lets the processor pass on a flight that has just changed.
  [[CAROM_AVX512]] std::array<Lanes, 2> load_pair(double Flight::* member) const {
    __m512d even = _mm512_castpd128_pd512(_mm_load_pd(&(eight[0]->*member)));
    __m512d odd = _mm512_castpd128_pd512(_mm_load_pd(&(eight[1]->*member)));
    even = _mm512_insertf64x2(even, _mm_load_pd(&(eight[2]->*member)), 1);
    odd = _mm512_insertf64x2(odd, _mm_load_pd(&(eight[3]->*member)), 1);
    even = _mm512_insertf64x2(even, _mm_load_pd(&(eight[4]->*member)), 2);
    odd = _mm512_insertf64x2(odd, _mm_load_pd(&(eight[5]->*member)), 2);
    even = _mm512_insertf64x2(even, _mm_load_pd(&(eight[6]->*member)), 3);
    odd = _mm512_insertf64x2(odd, _mm_load_pd(&(eight[7]->*member)), 3);
    return {_mm512_unpacklo_pd(even, odd), _mm512_unpackhi_pd(even, odd)};
  }

  [[CAROM_AVX512]] static void round(Lanes& values) {
    values = _mm512_roundscale_pd(values, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
  [[CAROM_AVX512]] static void take_root(Lanes& values) { values = _mm512_sqrt_pd(values); }
};

template <int Dimension, bool Falls>
[[CAROM_AVX512]] ScanResult scan_avx512(const Balls& balls, Index ball, std::span<const Index> neighbours,
                                        Slack slack) {
  if (neighbours.empty()) return {};
  const Flight* const flights = balls.flights.data();
  const ScannedBall<Falls> own(balls, ball);
  const __m256i pad = _mm256_set1_epi32(static_cast<int>(ball));
  __m512d best_wait = _mm512_set1_pd(infinity);
  __m256i place = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  __m256i best = _mm256_setzero_si256();
  Index touching = 0;
  const Index* const end = neighbours.data() + neighbours.size();
  for (const Index* low = neighbours.data(); low < end && !is_padding(low, ball); low += 8) {
    // Where only four are left, they are taken twice, and the second four do not count.
    const bool full = low + 4 != end;
    const Index* high = full ? low + 4 : low;
    const __m256i names =
        _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(high), reinterpret_cast<const __m128i*>(low));
    const EightFlights eight{{flights + low[0], flights + low[1], flights + low[2], flights + low[3], flights + high[0],
                              flights + high[1], flights + high[2], flights + high[3]}};
    const GroupPass<EightFlights, Dimension, Falls> pass(balls, own, eight, slack.touch);
    const __mmask8 touches = _mm512_cmp_pd_mask(pass.distance_squared, pass.touch_squared, _CMP_LE_OQ);
    __mmask8 hits = _mm512_mask_cmp_pd_mask(~touches, pass.closing, _mm512_setzero_pd(), _CMP_LT_OQ);
    hits = _mm512_mask_cmp_pd_mask(hits, pass.discriminant, slack.graze * pass.speed_squared, _CMP_GT_OQ);
    best = _mm256_mask_mov_epi32(best, _mm512_mask_cmp_pd_mask(hits, pass.wait, best_wait, _CMP_LT_OQ), place);
    place = _mm256_add_epi32(place, _mm256_set1_epi32(8));
    best_wait = _mm512_mask_min_pd(best_wait, hits, pass.wait, best_wait);
    touching += std::popcount(_mm256_mask_cmpneq_epi32_mask(touches, names, pad) & (full ? 255U : 15U));
  }
  __m512d wait = _mm512_min_pd(best_wait, _mm512_shuffle_f64x2(best_wait, best_wait, 0x4E));
  wait = _mm512_min_pd(wait, _mm512_permutex_pd(wait, 0x4E));
  wait = _mm512_min_pd(wait, _mm512_permute_pd(wait, 0x55));
  // Of equal waits the first in the list wins, as in the plain scan.
  best = _mm256_mask_mov_epi32(_mm256_set1_epi32(-1), _mm512_cmp_pd_mask(best_wait, wait, _CMP_EQ_OQ), best);
  __m128i first = _mm_min_epu32(_mm256_castsi256_si128(best), _mm256_extracti128_si256(best, 1));
  first = _mm_min_epu32(first, _mm_shuffle_epi32(first, 0x4E));
  first = _mm_min_epu32(first, _mm_shuffle_epi32(first, 0xB1));
  return {wait[0], neighbours[_mm_cvtsi128_si32(first)], touching};
}

#undef CAROM_AVX512
// NOLINTEND(portability-simd-intrinsics)

} // namespace

Scan avx512_scan(int dimension, bool falls) {
  if (!processor_has_avx512()) return nullptr;
  if (falls) return dimension == 2 ? scan_avx512<2, true> : scan_avx512<3, true>;
  return dimension == 2 ? scan_avx512<2, false> : scan_avx512<3, false>;
}
#else
Scan avx512_scan(int /*dimension*/, bool /*falls*/) { return nullptr; }
#endif

} // namespace carom::detail
