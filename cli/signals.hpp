#pragma once

#include <utility>
#include <vector>

namespace carom::cli {

/// While it lives, Ctrl-C and the other signals that ask a program to end only set a flag, so that it can save its
/// work. Another Ctrl-C or SIGTERM, a second or more later, ends the process.
class Interruption {
public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static bool requested();

private:
  std::vector<std::pair<int, void (*)(int)>> earlier_handlers_;
};

} // namespace carom::cli
