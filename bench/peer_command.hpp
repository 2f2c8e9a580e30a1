// Peers that are built outside the project are run as commands.
#pragma once

#include <carom/io.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace carom::bench {

class PeerCommand {
public:
  /// The environment's `variable` names the command. It is handed `state`, in a file with this `ending`.
  PeerCommand(const char* variable, const Result& state, std::string_view ending)
      : command_(std::getenv(variable)), // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
        file_(std::filesystem::temp_directory_path() / fmt::format("carom-bench-{}{}", getpid(), ending)) {
    if (is_set()) Output::by_ending(file_).finish(state);
  }
  PeerCommand(const PeerCommand&) = delete;
  PeerCommand& operator=(const PeerCommand&) = delete;
  ~PeerCommand() {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
  }

  bool is_set() const { return command_ != nullptr; }

  /// Runs `command FILE arguments`, and returns the numbers that it prints.
  template <std::size_t Count> std::array<double, Count> numbers(const std::string& arguments) const {
    const std::filesystem::path answer = std::filesystem::path(file_).replace_extension("txt");
    const std::string line = fmt::format("{} '{}' {} > '{}'", command_, file_.string(), arguments, answer.string());
    // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): running the user's own command is the point
    const bool ran = std::system(line.c_str()) == 0;
    std::array<double, Count> printed{};
    std::ifstream text(answer);
    for (double& number : printed) text >> number;
    std::filesystem::remove(answer);
    if (!ran || !text) throw Error(fmt::format("the peer did not print {} numbers: {}", Count, line));
    return printed;
  }

private:
  const char* command_;
  std::filesystem::path file_;
};

} // namespace carom::bench
