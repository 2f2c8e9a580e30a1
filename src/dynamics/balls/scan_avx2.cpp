// Four neighbours at a time, with no branch. Only these functions are compiled for AVX2.
#include "dynamics/balls/scan.hpp"
#include "system/lanes.hpp"

#ifdef CAROM_HAS_AVX2_CODE
#include <immintrin.h>
#endif

namespace carom::detail {

#ifdef CAROM_HAS_AVX2_CODE
namespace {

// NOLINTBEGIN(portability-simd-intrinsics): the plain scan is the portable one

struct FourFlights {
  using Lanes = FourDoubles;
  std::array<const Flight*, 4> four;

  [[gnu::target("avx2")]] std::array<Lanes, 2> load_pair(double Flight::* member) const {
    const __m256d even = _mm256_loadu2_m128d(&(four[2]->*member), &(four[0]->*member));
    const __m256d odd = _mm256_loadu2_m128d(&(four[3]->*member), &(four[1]->*member));
    return {_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
  }

  [[gnu::target("avx2")]] static void round(Lanes& values) {
    values = _mm256_round_pd(values, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  }
  [[gnu::target("avx2")]] static void take_root(Lanes& values) { values = _mm256_sqrt_pd(values); }
};

[[gnu::target("avx2")]] inline __m256d least_in_all_lanes(__m256d values) {
  const __m256d halves = _mm256_min_pd(values, _mm256_permute2f128_pd(values, values, 1));
  return _mm256_min_pd(halves, _mm256_permute_pd(halves, 0b0101));
}

template <int Dimension, bool Falls>
[[gnu::target("avx2")]] ScanResult scan_avx2(const Balls& balls, Index ball, std::span<const Index> neighbours,
                                             Slack slack) {
  if (neighbours.empty()) return {};
  const Flight* const flights = balls.flights.data();
  const __m256d never = _mm256_set1_pd(infinity);
  const ScannedBall<Falls> own(balls, ball);
  __m256d place = _mm256_setr_pd(0, 1, 2, 3);
  __m256d best_wait = never;
  __m256d best_place = _mm256_setzero_pd();
  Index touching = 0;
  const Index* const end = neighbours.data() + neighbours.size();
  for (const Index* group = neighbours.data(); group != end && !is_padding(group, ball); group += 4, place += 4) {
    const FourFlights four{{flights + group[0], flights + group[1], flights + group[2], flights + group[3]}};
    const GroupPass<FourFlights, Dimension, Falls> pass(balls, own, four, slack.touch);
    const __m256d touches = _mm256_cmp_pd(pass.distance_squared, pass.touch_squared, _CMP_LE_OQ);
    const __m256d hits = _mm256_and_pd(_mm256_cmp_pd(pass.closing, _mm256_setzero_pd(), _CMP_LT_OQ),
                                       _mm256_cmp_pd(pass.discriminant, slack.graze * pass.speed_squared, _CMP_GT_OQ));
    const __m256d counted = _mm256_blendv_pd(never, pass.wait, _mm256_andnot_pd(touches, hits));
    best_place = _mm256_blendv_pd(best_place, place, _mm256_cmp_pd(counted, best_wait, _CMP_LT_OQ));
    best_wait = _mm256_min_pd(counted, best_wait);
    const __m128i pads = _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(group)),
                                         _mm_set1_epi32(static_cast<int>(ball)));
    touching += std::popcount<unsigned>(_mm256_movemask_pd(touches) & ~_mm_movemask_ps(_mm_castsi128_ps(pads)));
  }
  // Of equal waits the first in the list wins, as in the plain scan.
  const __m256d wait = least_in_all_lanes(best_wait);
  const __m256d first =
      least_in_all_lanes(_mm256_blendv_pd(never, best_place, _mm256_cmp_pd(best_wait, wait, _CMP_EQ_OQ)));
  return {wait[0], neighbours[static_cast<int>(first[0])], touching};
}

// NOLINTEND(portability-simd-intrinsics)

} // namespace

Scan avx2_scan(int dimension, bool falls) {
  if (!processor_has_avx2()) return nullptr;
  if (falls) return dimension == 2 ? scan_avx2<2, true> : scan_avx2<3, true>;
  return dimension == 2 ? scan_avx2<2, false> : scan_avx2<3, false>;
}
#else
Scan avx2_scan(int /*dimension*/, bool /*falls*/) { return nullptr; }
#endif

} // namespace carom::detail
