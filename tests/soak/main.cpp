// Runs the trials in worker processes, so that a crash or a hang is caught and the rest go on.
#include "soak/trials.hpp"

#include <carom/io.hpp>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <map>
#include <memory>

namespace {

using namespace carom;
using namespace carom::test;

/// Of processor time. A run is cut short after the first, and a trial that does not answer by the second has hung.
constexpr int run_seconds = 20;
constexpr int patience_seconds = 60;

struct Tally {
  std::atomic<std::uint64_t> tried;
  std::atomic<std::uint64_t> fell_short;
  std::atomic<std::uint64_t> cut_short;
  std::atomic<std::uint64_t> tied;
  std::atomic<std::uint64_t> stepped;
  std::atomic<std::uint64_t> stepped_apart;
  std::atomic<std::uint64_t> refused;
  std::atomic<std::uint64_t> failed;
  std::atomic<std::uint64_t> ticks;
  std::atomic<std::uint64_t> most_ticks;
};

/// Shared by all the processes.
struct Board {
  std::atomic<std::uint64_t> next;
  /// The trial that each worker is at.
  std::array<std::atomic<std::uint64_t>, 256> current;
  /// One for each law, and then one for each check of the scenes in time.
  std::array<Tally, 32> tallies;
};

Board* shared_board() {
  void* memory = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw Error("no memory could be shared with the workers.");
  return std::construct_at(static_cast<Board*>(memory));
}

struct Soak {
  std::filesystem::path folder;
  std::uint64_t impacts = 0;
  std::uint64_t worlds = 0;
  std::uint64_t first_seed = 0;
  Board* board = nullptr;

  /// The one row to try, or none for all.
  std::string_view only{};

  // The scenes in time come first, since they take longest.
  std::uint64_t runs() const { return worlds * checks.size(); }
  std::size_t row_of(std::uint64_t index) const {
    return index < runs() ? laws().size() + index % checks.size() : (index - runs()) % laws().size();
  }
  std::uint64_t seed_of(std::uint64_t index) const {
    return first_seed + (index < runs() ? index / checks.size() : (index - runs()) / laws().size());
  }
  static std::string_view name_of(std::size_t row) {
    return row < laws().size() ? laws()[row].name : checks.at(row - laws().size()).name;
  }

  bool is_wanted(std::uint64_t index) const {
    if (!only.empty() && only != name_of(row_of(index))) return false;
    return index >= runs() || index / checks.size() * checks.at(index % checks.size()).rarity < worlds;
  }

  Trial trial_at(std::uint64_t index) const {
    return index < runs() ? trial_in_time(seed_of(index), static_cast<Check>(index % checks.size()))
                          : nasty_impact(seed_of(index), laws()[row_of(index)].law);
  }

  void report(std::uint64_t index, std::string_view outcome, std::string_view cause) const {
    const Trial trial = trial_at(index);
    const auto file = folder / fmt::format("{}-{}.json", name_of(row_of(index)), seed_of(index));
    std::ofstream out(file);
    write_scene(out, trial.scene);
    const std::string until = trial.until > 0 ? fmt::format(" --until {}", trial.until) : "";
    fmt::print("{} {}{} ({}): {}\n", outcome, file.string(), until, trial.kind, cause);
    std::fflush(stdout);
  }

  void try_one(std::uint64_t index) const {
    const itimerval alarm{.it_interval = {}, .it_value = {patience_seconds, 0}};
    setitimer(ITIMER_PROF, &alarm, nullptr);
    Tally& tally = board->tallies.at(row_of(index));
    ++tally.tried;
    const std::clock_t start = std::clock();
    const Judgement verdict = judge(trial_at(index), run_seconds);
    const auto ticks = static_cast<std::uint64_t>(std::clock() - start);
    tally.ticks += ticks;
    if (ticks > tally.most_ticks) tally.most_ticks = ticks;
    tally.fell_short += verdict.fell_short ? 1 : 0;
    tally.stepped += verdict.stepped ? 1 : 0;
    tally.cut_short += verdict.cut_short ? 1 : 0;
    if (!verdict.fault.empty()) {
      ++tally.failed;
      report(index, "FAILED", verdict.fault);
    } else if (!verdict.refusal.empty()) {
      ++tally.refused;
      report(index, "refused", verdict.refusal);
    } else if (!verdict.tied.empty()) {
      ++tally.tied;
      report(index, "tied", verdict.tied);
    } else if (!verdict.stepped_apart.empty()) {
      ++tally.stepped_apart;
      report(index, "stepped", verdict.stepped_apart);
    }
  }

  pid_t start_worker(std::size_t worker) const {
    const pid_t process = fork();
    if (process < 0) throw Error("no worker process could be started.");
    if (process > 0) return process;
    for (std::uint64_t index = board->next++; index < runs() + impacts * laws().size(); index = board->next++) {
      board->current.at(worker) = index;
      if (is_wanted(index)) try_one(index);
    }
    _exit(0);
  }

  void run(std::size_t jobs) const {
    std::map<pid_t, std::size_t> workers;
    for (std::size_t worker = 0; worker < std::min(jobs, board->current.size()); ++worker)
      workers[start_worker(worker)] = worker;
    while (!workers.empty()) {
      int status = 0;
      const std::size_t worker = workers.extract(wait(&status)).mapped();
      if (status == 0) continue;
      const std::uint64_t index = board->current.at(worker);
      ++board->tallies.at(row_of(index)).failed;
      report(index, "FAILED", WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? "it hung" : "it crashed");
      workers[start_worker(worker)] = worker;
    }
  }

  /// Returns whether all was well.
  bool print_tallies() const {
    constexpr auto layout = "{:<14}{:>8}{:>12}{:>11}{:>6}{:>9}{:>15}{:>9}{:>8}{:>9.1f}{:>11.2f}\n";
    fmt::print("\n{:>22}{:>12}{:>11}{:>6}{:>9}{:>15}{:>9}{:>8}{:>9}{:>11}\n", "tried", "fell short", "cut short",
               "tied", "stepped", "stepped apart", "refused", "failed", "seconds", "slowest");
    bool well = true;
    for (std::size_t row = 0; row < laws().size() + checks.size(); ++row) {
      const Tally& tally = board->tallies.at(row);
      if (tally.tried == 0) continue;
      const auto seconds = [](std::uint64_t ticks) { return static_cast<double>(ticks) / CLOCKS_PER_SEC; };
      fmt::print(layout, name_of(row), tally.tried.load(), tally.fell_short.load(), tally.cut_short.load(),
                 tally.tied.load(), tally.stepped.load(), tally.stepped_apart.load(), tally.refused.load(),
                 tally.failed.load(), seconds(tally.ticks), seconds(tally.most_ticks));
      well = well && tally.failed == 0;
    }
    return well;
  }
};

} // namespace

int main(int count, char** words) try {
  if (count != 6 && count != 7)
    throw InputError("give FOLDER JOBS IMPACTS SCENES FIRST_SEED [ROW], or use `make soak`.");
  const Soak soak{words[1],       std::stoull(words[3]),     std::stoull(words[4]), std::stoull(words[5]),
                  shared_board(), count == 7 ? words[6] : ""};
  std::filesystem::create_directories(soak.folder);
  soak.run(std::stoull(words[2]));
  return soak.print_tallies() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "carom_soak: %s\n", error.what());
  return 2;
}
