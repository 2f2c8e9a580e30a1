#include "measure/pair_correlation.hpp"

#include "measure/ideal_pairs.hpp"

#include <fmt/format.h>

namespace carom::detail {
namespace {

/// About 100 neighbours in 2D and 250 in 3D, or up to 2,000 to take in the largest balls of a mixture.
double usual_pair_range(const Population& population) {
  const bool flat = population.dimension == 2;
  return std::clamp(2.2 * population.largest_diameter, (flat ? 6 : 4) * population.spacing,
                    (flat ? 24 : 8) * population.spacing);
}

} // namespace

PairCorrelation::PairCorrelation(const Population& population, std::optional<double> range) {
  const std::size_t kinds = population.kinds.size();
  for (std::size_t a = 0; kinds > 1 && a < kinds; ++a) {
    for (std::size_t b = a; b < kinds; ++b)
      rows_[a * Population::most_kinds + b] = rows_[b * Population::most_kinds + a] = row_count_++;
  }
  const double reach = std::min(range.value_or(usual_pair_range(population)),
                                IdealPairs(population, population.largest_diameter / 2).longest_distance());
  // A bin starts at the smallest diameter, where g jumps. Tens of them fit in it where it is not too small for that.
  const double diameter = 2 * population.kinds[0].radius;
  width_ = std::min(reach, std::max(reach / 10, 6 * population.spacing)) / 250;
  const double bins_a_diameter = std::ceil(diameter / width_);
  if (diameter >= width_ / 4)
    width_ = diameter / (bins_a_diameter > 10 ? 10 * std::round(bins_a_diameter / 10) : bins_a_diameter);
  bins_ = static_cast<std::size_t>(reach / width_ + 1e-9);
  histogram_ = MeanHistogram(row_count_ * bins_);
}

void PairCorrelation::add(const CellList& cells, double weight) {
  // Balls in touch must not fall short of their bin by round-off.
  const double bins_a_length = (1 + 1e-7) / width_;
  const double reach = static_cast<double>(bins_) / bins_a_length;
  std::vector<double> counts(row_count_ * bins_);
  std::vector<std::pair<double, Index>> near;
  for (Index site = 0; site < cells.size(); ++site) {
    // Whether a candidate is in reach cannot be predicted, so they are sifted without a branch.
    std::size_t found = 0;
    cells.for_each_range(site, reach, [&](Index begin, Index end) {
      if (end <= site) return;
      if (near.size() < found + (end - begin)) near.resize(2 * (found + (end - begin)));
      for (Index other = std::max(begin, site + 1); other < end; ++other) {
        const double distance_squared = length_squared(cells.offset(site, other));
        near[found] = {distance_squared, other};
        found += distance_squared < reach * reach ? 1 : 0;
      }
    });
    for (std::size_t k = 0; k < found; ++k) {
      const std::size_t bin =
          std::min<std::size_t>(static_cast<Index>(std::sqrt(near[k].first) * bins_a_length), bins_ - 1);
      ++counts[row_of(cells.kind(site), cells.kind(near[k].second)) * bins_ + bin];
    }
  }
  for (std::size_t k = bins_; k < counts.size(); ++k) counts[k % bins_] += counts[k];
  histogram_.add(counts, weight);
}

Survey::Series PairCorrelation::series(const Population& population, bool with_errors) const {
  const std::vector<BodyKind>& kinds = population.kinds;
  const auto edge = [this](std::size_t bin) { return static_cast<double>(bin) * width_; };
  std::vector<std::string> names(row_count_, "g");
  std::vector<double> ideal(row_count_ * bins_);
  for (std::size_t a = 0; a < kinds.size(); ++a) {
    for (std::size_t b = a; b < kinds.size(); ++b) {
      const std::size_t row = row_of(a, b);
      if (row > 0) names[row] = fmt::format("g_{}{}", a + 1, b + 1);
      const double pairs = kinds[a].count * (a == b ? (kinds[a].count - 1) / 2 : kinds[b].count);
      // Near the larger ball, the smaller one is spread over its own, larger room.
      const IdealPairs gas(population, kinds[a].radius);
      for (std::size_t bin = 0; bin < bins_; ++bin) {
        ideal[row * bins_ + bin] = pairs * gas.chance(edge(bin), edge(bin + 1));
        if (row > 0) ideal[bin] += ideal[row * bins_ + bin];
      }
    }
  }

  Survey::Series series{{{"r", {}}}};
  for (std::size_t bin = 0; bin < bins_; ++bin) series.columns[0].values.push_back((edge(bin) + edge(bin + 1)) / 2);
  for (std::size_t row = 0; row < row_count_; ++row) {
    std::vector<double> values(bins_, unknown_value);
    std::vector<double> errors(bins_, unknown_value);
    for (std::size_t bin = 0; bin < bins_; ++bin) {
      const std::size_t k = row * bins_ + bin;
      if (ideal[k] > 0) values[bin] = histogram_.mean(k) / ideal[k];
      if (ideal[k] > 0 && with_errors) errors[bin] = histogram_.error(k) / ideal[k];
    }
    series.columns.push_back({names[row], std::move(values)});
    series.columns.push_back({names[row] + "_error", std::move(errors)});
  }
  return series;
}

} // namespace carom::detail
