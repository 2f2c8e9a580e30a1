#pragma once

#include "numeric/random.hpp"

#include <array>

namespace carom::detail {

/// The same numbers as `Random::normal`, made in batches so that the processor can work on several at once.
class NormalStream {
public:
  explicit NormalStream(const Random& random) : random_(random) {}

  double next() {
    if (used_ == batch) refill();
    return values_[used_++];
  }

private:
  static constexpr std::size_t batch = 256;

  void refill() {
    std::array<double, batch> squares{};
    for (std::size_t kept = 0; kept < batch;) {
      const double x = values_[kept] = random_.uniform(-1, 1);
      const double y = random_.uniform(-1, 1);
      const double radius_squared = squares[kept] = x * x + y * y;
      kept += static_cast<std::size_t>(radius_squared > 0) & static_cast<std::size_t>(radius_squared < 1);
    }
    for (double& value : squares) value = -2 * logarithm(value) / value;
    for (std::size_t i = 0; i < batch; ++i) values_[i] *= std::sqrt(squares[i]);
    used_ = 0;
  }

  Random random_;
  std::array<double, batch> values_{};
  std::size_t used_ = batch;
};

} // namespace carom::detail
