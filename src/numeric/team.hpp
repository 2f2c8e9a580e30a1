// Shares the loops of one calculation among threads. A loop may last only microseconds, so the threads stay awake
// between loops.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

namespace carom::detail {

/// While it lives, this thread's shared loops run on up to so many threads. They start with the first such loop.
class Team {
public:
  /// More would only wait for the work that is not shared.
  static constexpr unsigned most_members = 8;

  explicit Team(unsigned threads);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  /// Whether so many jobs would be shared.
  static bool shares(std::size_t jobs) { return jobs > 1 && current != nullptr && current->size_ > 1; }
  /// Below `most_members`. It tells a job which scratch space is its own.
  static unsigned member() { return own_number; }

  /// Calls `job(k)` for each k below `count`, in any order. Each thread tends to get the same jobs as last time, whose
  /// data it has at hand. If one throws, that is thrown once the others have ended.
  template <class Job> static void share(std::size_t count, const Job& job) {
    if (shares(count)) {
      current->run(count, std::cref(job));
      return;
    }
    for (std::size_t k = 0; k < count; ++k) job(k);
  }

private:
  class Workers;

  static inline thread_local Team* current = nullptr;
  static inline thread_local unsigned own_number = 0;

  void run(std::size_t count, const std::function<void(std::size_t)>& job);

  unsigned size_;
  Team* outer_;
  std::unique_ptr<Workers> workers_;
};

/// A loop over bodies or pairs is shared in lots of so many.
inline constexpr std::size_t lot_size = 256;
inline std::size_t lots_for(std::size_t count) { return (count + lot_size - 1) / lot_size; }

/// Calls `visit(k)` for each k below `count`. Those of one lot are called in order, on one thread.
template <class Count, class Visit> void for_each_shared(Count count, const Visit& visit) {
  Team::share(lots_for(count), [&](std::size_t lot) {
    const auto end = static_cast<Count>(std::min<std::size_t>(count, (lot + 1) * lot_size));
    for (auto k = static_cast<Count>(lot * lot_size); k < end; ++k) visit(k);
  });
}

/// Keeps what one thread writes out of the cache lines of the others.
template <class Item> struct alignas(64) Apart : Item {};

} // namespace carom::detail
