// Lets a front end give up a long calculation, as it must at Ctrl-C.
#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <utility>
#include <vector>

namespace carom::detail {

/// What a check throws to stop a world that is to go on.
class Interrupted : public std::exception {};

/// While it lives, long loops on this thread call `check` now and then, which may throw. What was being worked on is
/// then in no state to go on, so a World that is kept needs `unless_stopped`. An empty check shields from an outer one.
class Interruptible {
public:
  /// The work between checks, in steps of an impact.
  static constexpr int stride = 64;

  explicit Interruptible(std::function<void()> check)
      : check_(std::move(check)), outer_(std::exchange(current, this)) {}
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible() { current = outer_; }

  static void poll(int work = 1) {
    if (current == nullptr || !current->check_) return;
    current->work_ += work;
    if (current->work_ < stride) return;
    current->work_ = 0;
    current->check_();
  }

private:
  static inline thread_local Interruptible* current = nullptr;

  std::function<void()> check_;
  Interruptible* outer_;
  int work_ = 0;
};

/// Merely to clear the memory of a large factor can take seconds.
template <class Item> void resize_interruptibly(std::vector<Item>& items, std::size_t size) {
  constexpr std::size_t batch = 1 + (std::size_t{1} << 20U) / sizeof(Item);
  if (size > items.capacity()) items.reserve(std::max(size, 2 * items.size()));
  while (items.size() + batch < size) {
    items.resize(items.size() + batch);
    Interruptible::poll(Interruptible::stride);
  }
  items.resize(size);
}

} // namespace carom::detail
