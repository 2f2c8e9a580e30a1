#include "solver/linear/panel_product.hpp"

#include "system/lanes.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace carom::detail {
namespace {

#ifdef CAROM_HAS_AVX2_CODE
constexpr std::size_t lanes = 4;
constexpr std::size_t tile_height = 2 * lanes;

template <std::size_t Width>
[[gnu::target("avx2")]] inline void multiply_tile(const PanelProduct<double>& product, std::size_t i, std::size_t j) {
  std::array<FourDoubles, Width> upper{};
  std::array<FourDoubles, Width> lower{};
  const double* left = product.left + i;
  const double* right = product.right + j * product.depth;
  for (std::size_t k = 0; k < product.depth; ++k, left += product.stride) {
    FourDoubles top;
    FourDoubles bottom;
    std::memcpy(&top, left, sizeof top);
    std::memcpy(&bottom, left + lanes, sizeof bottom);
    for (std::size_t c = 0; c < Width; ++c) {
      upper[c] += top * right[c * product.depth + k];
      lower[c] += bottom * right[c * product.depth + k];
    }
  }
  for (std::size_t c = 0; c < Width; ++c) {
    const FourDoubles top = upper[c];
    const FourDoubles bottom = lower[c];
    double* result = product.result + (j + c) * product.height + i;
    std::memcpy(result, &top, sizeof top);
    std::memcpy(result + lanes, &bottom, sizeof bottom);
  }
}

[[gnu::target("avx2")]] void multiply_avx2(const PanelProduct<double>& product) {
  for (std::size_t next = 0; next < product.height; next += tile_height) {
    // The last tile overlaps the one before it, and writes the same numbers again.
    const std::size_t i = std::min(next, product.height - tile_height);
    const std::size_t width = std::min(product.width, i + tile_height);
    std::size_t j = 0;
    for (; j + 4 <= width; j += 4) multiply_tile<4>(product, i, j);
    for (; j < width; ++j) multiply_tile<1>(product, i, j);
  }
}
#endif

} // namespace

void multiply_tiled(const PanelProduct<double>& product) {
#ifdef CAROM_HAS_AVX2_CODE
  if (product.height >= tile_height && processor_has_avx2()) {
    multiply_avx2(product);
    return;
  }
#endif
  multiply(product);
}

} // namespace carom::detail
