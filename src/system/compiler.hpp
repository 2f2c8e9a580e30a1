// What GCC and Clang offer beyond standard C++, and the plain forms that other compilers get. Both give the same bits.
// Hints such as [[gnu::noinline]] and `#pragma GCC unroll` may stand anywhere, since a compiler ignores what it does
// not know.
#pragma once

#include <bit>

#if defined(__GNUC__) && !defined(CAROM_STANDARD_CXX)
#define CAROM_HAS_GNU_EXTENSIONS
#ifdef __SSE2__
#define CAROM_HAS_SSE2_CODE
#endif
// This is compiled beside the plain code, and chosen when the program runs.
#ifdef __x86_64__
#define CAROM_HAS_AVX2_CODE
#endif
#ifdef __aarch64__
#define CAROM_HAS_NEON_CODE
#endif
#endif

namespace carom::detail {

#ifdef CAROM_HAS_AVX2_CODE
inline bool processor_has_avx2() { return __builtin_cpu_supports("avx2"); }
inline bool processor_has_avx512() { return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"); }
#endif

/// The place of the lowest bit that is set. There must be one, which spares the test that `std::countr_zero` makes.
template <class Bits> int lowest_bit(Bits bits) {
#ifdef CAROM_HAS_GNU_EXTENSIONS
  return sizeof bits > sizeof(unsigned) ? __builtin_ctzll(bits) : __builtin_ctz(bits);
#else
  return std::countr_zero(bits);
#endif
}

inline void fetch_early([[maybe_unused]] const void* address) {
#ifdef CAROM_HAS_GNU_EXTENSIONS
  __builtin_prefetch(address);
  asm volatile(""); // or GCC drops a function that only prefetches, as having no effect
#endif
}

} // namespace carom::detail
