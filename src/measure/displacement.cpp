#include "measure/displacement.hpp"

#include "storage/archive.hpp"

namespace carom::detail {
namespace {

/// 128 MB. The first origin is kept whatever it takes.
constexpr std::size_t most_origin_coordinates = 16'000'000;

/// The largest power of two that divides a number of ticks. All divide zero.
double binary_factor(double ticks) {
  if (ticks == 0) return infinity;
  int exponent = 0;
  std::frexp(ticks, &exponent);
  double factor = std::ldexp(1.0, exponent);
  while (std::fmod(ticks, factor) != 0) factor /= 2;
  return factor;
}

} // namespace

Displacement::Displacement(const Population& population)
    : body_count_(population.count()), coordinate_count_(population.bodies.size() * population.dimension),
      most_origins_(std::max<std::size_t>(1, most_origin_coordinates / coordinate_count_)) {}

void Displacement::add(double tick, Coordinates coordinates) {
  for (const Origin& origin : origins_) {
    const double ticks = tick - origin.tick;
    if (ticks > binary_factor(origin.tick) || ticks >= 8 * binary_factor(ticks)) continue;
    double sum = 0;
    for (std::size_t k = 0; k < coordinates.size(); ++k) sum += square(coordinates[k] - origin.coordinates[k]);
    const double value = sum / body_count_;
    Lag& lag = lags_[ticks];
    if (origin.tick == 0) lag.from_start = value;
    const double deviation = value - lag.mean;
    lag.mean += deviation / ++lag.count;
    lag.squares += deviation * (value - lag.mean);
  }
  while (!origins_.empty() && tick - origins_.back().tick >= binary_factor(origins_.back().tick)) origins_.pop_back();
  if (tick == std::floor(tick) && origins_.size() < most_origins_) origins_.push_back({tick, std::move(coordinates)});
}

Survey::Series Displacement::series(double tick_length, bool with_errors) const {
  constexpr double fewest_origins = 8;
  Survey::Series series{{{"lag", {}}, {"msd", {}}, {"msd_error", {}}, {"origins", {}}, {"msd_from_start", {}}}};
  for (const auto& [ticks, lag] : lags_) {
    const bool has_error = with_errors && lag.count >= fewest_origins;
    const double error = has_error ? std::sqrt(lag.squares / (lag.count * (lag.count - 1))) : unknown_value;
    const std::array row{ticks * tick_length, lag.mean, error, lag.count, lag.from_start};
    for (std::size_t k = 0; k < row.size(); ++k) series.columns[k].values.push_back(row[k]);
  }
  return series;
}

void Displacement::Origin::persist(Archive& archive) { archive(tick, coordinates); }
void Displacement::Lag::persist(Archive& archive) { archive(from_start, count, mean, squares); }

void Displacement::persist(Archive& archive) {
  archive(origins_, lags_);
  for (const Origin& origin : origins_) {
    archive.require(origin.coordinates.size() == coordinate_count_ && origin.tick >= 0 && origin.tick < infinity,
                    "the saved positions do not fit this world");
  }
}

} // namespace carom::detail
