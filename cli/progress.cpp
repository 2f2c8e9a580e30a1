#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

namespace carom::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

void handle_signals(void (*handler)(int)) {
  static_cast<void>(std::signal(SIGINT, handler));
  static_cast<void>(std::signal(SIGTERM, handler));
}

void on_signal(int /*signal*/) {
  interrupted = 1;
  handle_signals(SIG_DFL);
}

} // namespace

Progress::Progress(std::ostream& errors)
    : errors_(errors), on_terminal_(&errors == &std::cerr && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (drawn_) errors_ << "\r\033[K" << std::flush;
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
  interrupted = 0;
  handle_signals(on_signal);
}

Interruption::~Interruption() { handle_signals(SIG_DFL); }

bool Interruption::requested() { return interrupted != 0; }

} // namespace carom::cli
