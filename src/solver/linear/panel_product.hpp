// The inner loop of the sparse factorisation. Sums run in one fixed order whatever the width of
// the vector registers, so every processor gives the same bits.
#pragma once

#include <cstddef>

namespace carom::detail {

/// result = left × right. `left` has `depth` columns of `height` numbers, `stride` apart; `right`
/// has `width` columns of `depth`. The result is stored by columns. Only its entries on and below
/// the diagonal need be set.
template <class Real> struct PanelProduct {
  const Real* left = nullptr;
  const Real* right = nullptr;
  Real* result = nullptr;
  std::size_t stride = 0;
  std::size_t height = 0;
  std::size_t depth = 0;
  std::size_t width = 0;
};

template <class Real> void multiply(const PanelProduct<Real>& product) {
  for (std::size_t j = 0; j < product.width; ++j) {
    for (std::size_t i = j; i < product.height; ++i) {
      Real sum(0);
      for (std::size_t k = 0; k < product.depth; ++k) {
        sum += product.left[k * product.stride + i] * product.right[j * product.depth + k];
      }
      product.result[j * product.height + i] = sum;
    }
  }
}

/// The same in tiles that stay in registers.
void multiply_tiled(const PanelProduct<double>& product);

} // namespace carom::detail
