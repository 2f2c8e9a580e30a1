#include "command_line.hpp"

#include <csignal>
#include <iostream>

int main(int argc, char** argv) {
#ifdef SIGPIPE
  // A closed pipe is reported like any other failed write.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
#endif
#ifdef SIGXFSZ
  // So is a file that outgrows its quota.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
  std::ios::sync_with_stdio(false);
  return carom::cli::run({argv + 1, argv + argc}, {std::cin, std::cout, std::cerr});
}
