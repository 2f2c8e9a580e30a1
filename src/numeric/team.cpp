#include "numeric/team.hpp"

#include <utility>

#ifdef __EMSCRIPTEN__

namespace carom::detail {

class Team::Workers {
public:
  explicit Workers(unsigned /*members*/) {}

  static void run(std::size_t count, const std::function<void(std::size_t)>& job) {
    for (std::size_t k = 0; k < count; ++k) job(k);
  }
};

} // namespace carom::detail

#else

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <unsupported/Eigen/CXX11/ThreadPool>

namespace carom::detail {

/// On a busy machine a thread may lose its core. No loop waits for one that has taken none of its jobs, and after a
/// long wait for one that has, the first thread works alone for a while.
class Team::Workers {
public:
  explicit Workers(unsigned members) : members_(members), pool_(static_cast<int>(members) - 1, false) {
    for (unsigned number = 1; number < members; ++number) pool_.Schedule([this, number] { serve(number); });
  }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    dismissed_ = true;
    wake();
  }

  void run(std::size_t count, const std::function<void(std::size_t)>& job) {
    const Clock::time_point start = Clock::now();
    if (start < alone_until_) {
      for (std::size_t k = 0; k < count; ++k) job(k);
      return;
    }
    job_ = &job;
    undone_.store(count, std::memory_order_relaxed);
    for (unsigned number = 0; number < members_; ++number) {
      queues_[number].store(packed(count * number / members_, count * (number + 1) / members_),
                            std::memory_order_release);
    }
    wake();
    work(0);
    wait_for_others(start);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

private:
  using Clock = std::chrono::steady_clock;

  /// A thread that waits keeps its core for so many looks. A worker then offers it, and sleeps after this time.
  static constexpr int patient_looks = 4000;
  static constexpr std::chrono::microseconds wakeful_time{300};
  /// Of working alone, in the time that was lost.
  static constexpr int penalty = 8;

  static std::uint64_t packed(std::uint64_t first, std::uint64_t end) { return first << 32U | end; }

  /// From the front of its own queue, or the back of another's.
  std::optional<std::size_t> take(unsigned from, bool is_own) {
    for (std::uint64_t jobs = queues_[from].load(std::memory_order_relaxed);;) {
      const std::uint64_t first = jobs >> 32U;
      const std::uint64_t end = static_cast<std::uint32_t>(jobs);
      if (first == end) return std::nullopt;
      if (queues_[from].compare_exchange_weak(jobs, is_own ? packed(first + 1, end) : packed(first, end - 1),
                                              std::memory_order_acquire))
        return is_own ? first : end - 1;
    }
  }

  void work(unsigned number) {
    std::size_t done = 0;
    for (unsigned turn = 0; turn < members_; ++turn) {
      for (; const std::optional<std::size_t> k = take((number + turn) % members_, turn == 0); ++done) {
        try {
          (*job_)(*k);
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          error_ = std::current_exception();
        }
      }
    }
    if (done > 0) undone_.fetch_sub(done, std::memory_order_release);
  }

  void wait_for_others(Clock::time_point start) {
    const auto is_done = [this] { return undone_.load(std::memory_order_acquire) == 0; };
    for (int looks = 0; looks < patient_looks; ++looks) {
      if (is_done()) return;
    }
    const Clock::time_point idle = Clock::now();
    while (!is_done()) std::this_thread::yield();
    const Clock::time_point end = Clock::now();
    if (end - idle > idle - start + wakeful_time) alone_until_ = end + penalty * (end - idle);
  }

  void wake() {
    ++round_;
    round_.notify_all();
  }

  void wait_past(std::uint32_t round) const {
    const auto bedtime = Clock::now() + wakeful_time;
    while (Clock::now() < bedtime) {
      for (int looks = 0; looks < patient_looks; ++looks) {
        if (round_.load(std::memory_order_relaxed) != round) return;
      }
      std::this_thread::yield();
    }
    round_.wait(round);
  }

  void serve(unsigned number) {
    own_number = number;
    for (std::uint32_t round = round_; !dismissed_; round = round_) {
      work(number);
      wait_past(round);
    }
  }

  /// For each member, the first and the end of the jobs that it has left.
  std::array<Apart<std::atomic<std::uint64_t>>, most_members> queues_{};
  Apart<std::atomic<std::size_t>> undone_{};
  Apart<std::atomic<std::uint32_t>> round_{};
  const std::function<void(std::size_t)>* job_ = nullptr;
  unsigned members_;
  Clock::time_point alone_until_;
  std::atomic<bool> dismissed_ = false;
  std::mutex mutex_;
  std::exception_ptr error_;
  /// It comes last, so that its threads end before the rest.
  Eigen::ThreadPool pool_;
};

} // namespace carom::detail

#endif

namespace carom::detail {

Team::Team(unsigned threads) : size_(std::min(threads, most_members)), outer_(std::exchange(current, this)) {}

Team::~Team() { current = outer_; }

void Team::run(std::size_t count, const std::function<void(std::size_t)>& job) {
  if (!workers_) workers_ = std::make_unique<Workers>(size_);
  workers_->run(count, job);
}

} // namespace carom::detail
