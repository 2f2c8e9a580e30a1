#include "charts/plot_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom::detail {
namespace {

std::string with_true_minus(const std::string& number) { return number[0] == '-' ? "−" + number.substr(1) : number; }

} // namespace

PlotAxis::PlotAxis(double low, double high, bool logarithmic, bool padded)
    : logarithmic_(logarithmic), low_(logarithmic ? std::log10(low) : low),
      high_(logarithmic ? std::log10(high) : high) {
  const double size = std::max(std::abs(low_), std::abs(high_));
  double room = padded ? (high_ - low_) / 20 : 0;
  if (logarithmic) {
    room = std::max(room, (1 - (high_ - low_)) / 2);
  } else if (high_ - low_ <= 1e-9 * size) {
    room = size > 0 ? size / 10 : 1;
  }
  low_ = !logarithmic && low_ >= 0 ? std::max(0.0, low_ - room) : low_ - room;
  high_ += room;
}

double PlotAxis::place(double value) const {
  return ((logarithmic_ ? std::log10(std::max(value, 1e-300)) : value) - low_) / (high_ - low_);
}

std::vector<PlotAxis::Tick> PlotAxis::even_ticks() const {
  const double least_step = (high_ - low_) / 8;
  const int exponent = static_cast<int>(std::floor(std::log10(least_step)));
  double step = 0;
  for (const double digit : {10, 5, 2}) {
    if (digit * std::pow(10.0, exponent) >= least_step * 0.999 || step == 0) step = digit * std::pow(10.0, exponent);
  }
  const double size = std::max(std::abs(low_), std::abs(high_));
  const int decimals = -static_cast<int>(std::floor(std::log10(step) + 0.01));
  const bool plain = size >= 1e-3 && size < 1e6;
  std::vector<Tick> ticks;
  const double first = std::ceil(low_ / step - 1e-6);
  for (int k = 0; (first + k) * step <= high_ + 1e-6 * step; ++k) {
    const double value = (first + k) * step;
    const std::string label =
        plain ? fmt::format("{:.{}f}", value, std::max(0, decimals))
              : fmt::format("{:.{}e}", value, decimals + static_cast<int>(std::floor(std::log10(size))));
    ticks.push_back({value, value == 0 ? "0" : with_true_minus(label)});
  }
  return ticks;
}

std::vector<PlotAxis::Tick> PlotAxis::decade_ticks() const {
  const int stride = 1 + static_cast<int>((high_ - low_) / 10);
  std::vector<Tick> ticks;
  for (auto decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
    for (int digit = 1; digit < (stride == 1 ? 10 : 2); ++digit) {
      const double value = digit * std::pow(10.0, decade);
      if (place(value) < 0 || place(value) > 1) continue;
      std::string label;
      if (high_ - low_ < 2 && (digit <= 2 || digit == 5)) {
        label = fmt::format("{:g}", value);
      } else if (digit == 1 && decade % stride == 0) {
        label = fmt::format(R"(10<tspan dy="-6" font-size="10">{}</tspan>)", with_true_minus(std::to_string(decade)));
      }
      ticks.push_back({value, label});
    }
  }
  return ticks;
}

} // namespace carom::detail
