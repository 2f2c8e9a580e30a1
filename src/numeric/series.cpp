#include "numeric/series.hpp"

namespace carom::detail {
namespace {

double whole_power(double base, int exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

/// A bound on the downward curvature from 0 to `s`.
double sharpest_bend(const Series<double>& series, double s) {
  double sum = 0;
  for (int k = series.degree; k >= 2; --k) sum = sum * s + k * (k - 1) * std::max(0.0, -series[k]);
  return sum;
}

} // namespace

Series<double> dot(const Series<Vector>& a, const Series<Vector>& b) {
  Series<double> product{.degree = std::min(series_order, a.degree + b.degree)};
  for (int i = 0; i <= a.degree; ++i) {
    const int last = std::min(b.degree, series_order - i);
    for (int j = 0; j <= last; ++j) product[i + j] += dot(a[i], b[j]);
  }
  return product;
}

double trusted_span(double term, int order, double tolerance, double most) {
  if (term * whole_power(most, order) <= tolerance) return most;
  if (!(term < infinity)) return 0;
  int exponent = 0;
  std::frexp(tolerance / term, &exponent);
  double span = std::min(most, std::ldexp(2.0, exponent / order));
  while (term * whole_power(span, order) > tolerance) span *= 0.9;
  return span;
}

double first_fall(const Series<double>& series, double level, double from, double to) {
  double lowest = 0;
  for (int k = series.degree; k > 0; --k) lowest = (lowest + std::min(0.0, series[k])) * to;
  if (series[0] + lowest > level) return infinity;

  // Each stride ends where a parabola that stays under the series meets the level. The parabola comes
  // from the series about the present place, which is all but exact near a root.
  Series<double> ahead = series;
  ahead[0] -= level;
  ahead.recentre(from, 1);
  double reach = to - from;
  double s = from;
  for (int strides = 0; strides < 200 && ahead[0] > 0; ++strides) {
    reach = std::min(reach, to - s);
    const double slope = ahead.term_or_zero(1);
    const double bend = sharpest_bend(ahead, reach);
    const double root = std::sqrt(slope * slope + 2 * bend * ahead[0]);
    double stride = bend > 0 ? (root + slope) / bend : infinity;
    if (slope < 0) stride = 2 * ahead[0] / (root - slope);
    if (stride > to - s && reach >= to - s) return infinity;
    stride = std::min(stride, reach);
    s += stride;
    // A stride is short of the root by about its own square.
    if (stride < reach && (stride <= epsilon * s || (stride <= 1e-9 * s && bend * stride <= -1e-7 * slope))) break;
    ahead.recentre(stride, 1);
    reach = 4 * stride;
  }
  return s;
}

double closing_time(const Series<double>& gap, double level, double noise, double to) {
  if (gap[0] > noise) {
    const double zero = first_fall(gap, 0, 0, to);
    if (zero == infinity) return zero;
    const double beyond = zero + 2 * level / gap.slope_at(zero);
    const bool falls_on =
        (beyond > zero && beyond <= to && gap.at(beyond) <= level) || first_fall(gap, level, zero, to) < infinity;
    return falls_on ? zero : infinity;
  }
  const double time = first_fall(gap, level, 0, to);
  if (time == infinity) return time;
  const double depth = std::min(gap[0], 0.0);
  const double middle = gap.at(time / 2);
  return middle > depth + noise ? std::min(time, first_fall(gap, middle > noise ? 0 : depth, time / 2, time)) : time;
}

} // namespace carom::detail
