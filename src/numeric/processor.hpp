// Vector code is compiled beside the plain code and chosen when the program runs.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#define CAROM_HAS_AVX2_CODE
#endif

namespace carom::detail {

inline bool processor_has_avx2() {
#ifdef CAROM_HAS_AVX2_CODE
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

} // namespace carom::detail
