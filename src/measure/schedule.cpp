#include "measure/schedule.hpp"

#include "carom/io.hpp"
#include "numeric/real.hpp"
#include "storage/archive.hpp"

#include <fmt/format.h>

namespace carom::detail {
namespace {

/// Three times 0.1 is a little more than 0.3, and a run to 0.3 would miss its last sample.
double nearby_decimal(double time) {
  const double rounded = parse_number(fmt::format("{:.12g}", time));
  return std::abs(rounded - time) <= 4 * epsilon * std::abs(time) ? rounded : time;
}

} // namespace

Schedule::Schedule(double start, double interval, double shortest_lag, double samples_an_octave)
    : start_(start), interval_(interval), samples_an_octave_(samples_an_octave), time_(start) {
  const double shortest = std::max({shortest_lag, 1e-8 * std::abs(start), 1e-12 * interval});
  while (first_tick_ * interval > shortest) first_tick_ /= 2;
}

void Schedule::move_on() {
  if (samples_an_octave_ > 0 && tick_ >= 2 * samples_an_octave_ * step_) step_ *= 2;
  tick_ = tick_ < 1 ? std::max(first_tick_, 2 * tick_) : tick_ + step_;
  time_ = nearby_decimal(start_ + tick_ * interval_);
}

void Schedule::persist(Archive& archive) {
  archive(start_, interval_, first_tick_, samples_an_octave_, tick_, time_, step_);
  archive.require(interval_ > 0 && first_tick_ > 0 && step_ >= 1 && tick_ >= 0 && std::isfinite(tick_ + step_),
                  "the times of the samples are impossible");
}

} // namespace carom::detail
