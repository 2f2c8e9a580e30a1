#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>

namespace carom::cli {

/// A progress bar, drawn only on a terminal and only once a run has proved long.
class Progress {
public:
  explicit Progress(std::ostream& errors);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Erases the bar.
  ~Progress();

  void show(double share, double time, std::uint64_t collisions);
  /// Makes way for a message.
  void erase();

private:
  using Clock = std::chrono::steady_clock;

  std::ostream& errors_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::seconds(1);
};

} // namespace carom::cli
