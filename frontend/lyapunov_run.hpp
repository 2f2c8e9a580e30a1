#pragma once

#include <carom/chaos.hpp>

namespace carom::frontend {

/// Warms up and then measures, in slices, for as long as `goes_on()`. Returns whether the averages have started.
template <class GoesOn> bool measure_until(LyapunovMeter& meter, double warmup, double until, GoesOn goes_on) {
  constexpr std::uint64_t collisions_a_slice = 20'000;
  const auto reach = [&](double time) {
    while (goes_on()) {
      if (meter.world().time() >= time) return true;
      meter.advance_to(time, meter.world().collisions() + collisions_a_slice);
    }
    return false;
  };
  if (!reach(warmup)) return false;
  meter.restart_averages();
  reach(until);
  return true;
}

} // namespace carom::frontend
