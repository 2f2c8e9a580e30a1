#include "solver/linear/dense_matrix.hpp"

#include "system/lanes.hpp"

#include <cstring>

namespace carom::detail {
namespace {

#ifdef CAROM_HAS_AVX2_CODE
[[gnu::target("avx2")]] void subtract_outer_avx2(DenseMatrix<double>& matrix, const double* left, const double* right) {
  const std::size_t stride = matrix.stride();
  const Index size = matrix.size();
  double* row = matrix[0];
  for (Index i = 0; i < size; ++i, row += stride) {
    const double factor = left[i];
    if (factor == 0) continue;
#pragma GCC unroll 4
    for (std::size_t j = 0; j < stride; j += 4) {
      FourDoubles values;
      FourDoubles others;
      std::memcpy(&values, row + j, sizeof values);
      std::memcpy(&others, right + j, sizeof others);
      values -= factor * others;
      std::memcpy(row + j, &values, sizeof values);
    }
  }
}
#endif

} // namespace

void subtract_outer(DenseMatrix<double>& matrix, const double* left, const double* right) {
#ifdef CAROM_HAS_AVX2_CODE
  if (processor_has_avx2()) {
    subtract_outer_avx2(matrix, left, right);
    return;
  }
#endif
  subtract_outer<double>(matrix, left, right);
}

} // namespace carom::detail
