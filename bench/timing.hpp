// The same run can vary by half on a shared machine, so programs are timed in turns and compared
// turn by turn.
#pragma once

#include <algorithm>
#include <ctime>
#include <functional>
#include <vector>

namespace carom::bench {

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// The time of one call, from as many as fill `least_seconds`.
inline double seconds_a_call(const std::function<void()>& work, double least_seconds = 0.1) {
  const double start = cpu_seconds();
  int calls = 0;
  for (int batch = 1; calls == 0 || cpu_seconds() - start < least_seconds; batch *= 2) {
    for (int i = 0; i < batch; ++i) work();
    calls += batch;
  }
  return (cpu_seconds() - start) / calls;
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Contest {
  /// Medians of the seconds for a unit of work.
  double ours = 0;
  double theirs = 0;
  /// How many times as fast Carom was: the median turn, the worst and the best.
  double ratio = 0;
  double worst = 0;
  double best = 0;
};

/// Each function does some work and returns the seconds that a unit of it took.
inline Contest take_turns(const std::function<double()>& ours, const std::function<double()>& theirs, int turns = 5) {
  std::vector<double> our_times;
  std::vector<double> their_times;
  std::vector<double> ratios;
  for (int turn = 0; turn < turns; ++turn) {
    our_times.push_back(ours());
    their_times.push_back(theirs());
    ratios.push_back(their_times.back() / our_times.back());
  }
  std::sort(ratios.begin(), ratios.end());
  return {median(our_times), median(their_times), median(ratios), ratios.front(), ratios.back()};
}

} // namespace carom::bench
