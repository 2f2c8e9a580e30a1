// Products and quotients of series, one term at a time. Each needs the earlier terms in place.
#pragma once

#include "numeric/series.hpp"

namespace carom::detail {

// Term k of a product. Those of `a` past `last` are zero.
inline Vector cross_term(const Series<Vector>& a, const Series<Vector>& b, int k, int last = series_order) {
  Vector sum;
  for (int j = 0; j <= std::min(k, last); ++j) sum += cross(a[j], b[k - j]);
  return sum;
}

inline double dot_term(const Series<Vector>& a, const Series<Vector>& b, int k, int last = series_order) {
  double sum = 0;
  for (int j = 0; j <= std::min(k, last); ++j) sum += dot(a[j], b[k - j]);
  return sum;
}

inline Vector scaled_term(const Series<Vector>& a, const Series<double>& b, int k, int last = series_order) {
  Vector sum;
  for (int j = 0; j <= std::min(k, last); ++j) sum += a[j] * b[k - j];
  return sum;
}

inline double product_term(const Series<double>& a, const Series<double>& b, int k) {
  double sum = 0;
  for (int j = 0; j <= k; ++j) sum += a[j] * b[k - j];
  return sum;
}

inline Series<double> product(const Series<double>& a, const Series<double>& b) {
  Series<double> result{.degree = std::min(series_order, a.degree + b.degree)};
  for (int i = 0; i <= a.degree; ++i) {
    for (int j = 0; j <= std::min(b.degree, series_order - i); ++j) result[i + j] += a[i] * b[j];
  }
  return result;
}

inline Series<Vector> cross_series(const Series<Vector>& a, const Series<Vector>& b) {
  Series<Vector> result{.degree = std::min(series_order, a.degree + b.degree)};
  for (int i = 0; i <= a.degree; ++i) {
    for (int j = 0; j <= std::min(b.degree, series_order - i); ++j) result[i + j] += cross(a[i], b[j]);
  }
  return result;
}

/// Term k of the rate of change of a series in time / `unit`.
template <class Term> Term rate_term(const Series<Term>& series, int k, double unit) {
  return series[k + 1] * ((k + 1) / unit);
}

/// Finds term k of a quotient whose numerator's own term k is `term`.
inline void add_quotient_term(double term, const Series<double>& denominator, int k, Series<double>& quotient) {
  for (int j = 0; j < k; ++j) term -= quotient[j] * denominator[k - j];
  quotient[k] = term / denominator[0];
}

/// The same for a square root.
inline void add_root_term(double term, int k, Series<double>& root) {
  for (int j = 1; j < k; ++j) term -= root[j] * root[k - j];
  root[k] = k == 0 ? std::sqrt(term) : term / (2 * root[0]);
}

/// Finds term k of the length and the direction of a vector whose own term k is `term`.
inline void add_unit_term(const Vector& term, int k, Series<double>& norm, Series<Vector>& direction) {
  if (k == 0) {
    norm[0] = length(term);
    direction[0] = term / norm[0];
    return;
  }
  // term = Σ direction × norm, and direction · direction stays 1.
  Vector rest = term;
  double bend = 0;
  for (int j = 1; j < k; ++j) {
    rest -= direction[j] * norm[k - j];
    bend += dot(direction[j], direction[k - j]);
  }
  norm[k] = dot(rest, direction[0]) + norm[0] * bend / 2;
  direction[k] = (rest - direction[0] * norm[k]) / norm[0];
}

} // namespace carom::detail
