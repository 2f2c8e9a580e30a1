#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>
#include <iostream>

namespace carom::cli {
namespace {

/// On the steady clock, in nanoseconds. Zero until a signal has come.
std::atomic<std::int64_t> interrupted_at = 0;

void handle_signals(void (*handler)(int)) {
  static_cast<void>(std::signal(SIGINT, handler));
  static_cast<void>(std::signal(SIGTERM, handler));
}

/// `timeout` and job schedulers send one request twice: to the process, and to its group.
void on_signal(int signal) {
  constexpr std::int64_t second = 1'000'000'000;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * second + clock.tv_nsec + 1;
  std::int64_t first = 0;
  if (interrupted_at.compare_exchange_strong(first, now) || now - first < second) return;
  handle_signals(SIG_DFL);
  static_cast<void>(std::raise(signal));
}

} // namespace

Progress::Progress(std::ostream& errors)
    : errors_(errors), on_terminal_(&errors == &std::cerr && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { erase(); }

void Progress::erase() {
  if (drawn_) errors_ << "\r\033[K" << std::flush;
  drawn_ = false;
}

void Progress::show(double share, double time, std::uint64_t collisions) {
  if (!on_terminal_ || Clock::now() < next_) return;
  constexpr std::size_t width = 20;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  share = std::clamp(share, 1e-9, 1.0);
  const auto left =
      static_cast<std::uint64_t>(std::chrono::duration<double>(Clock::now() - start_).count() * (1 - share) / share);
  errors_ << fmt::format("\r[{:<{}}] {:3.0f}%  time {:<9.4g} {:.3g} collisions  {}:{:02} left\033[K",
                         std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share, time,
                         static_cast<double>(collisions), left / 60, left % 60)
          << std::flush;
  drawn_ = true;
}

Interruption::Interruption() {
  interrupted_at = 0;
  handle_signals(on_signal);
}

Interruption::~Interruption() { handle_signals(SIG_DFL); }

bool Interruption::requested() { return interrupted_at != 0; }

} // namespace carom::cli
