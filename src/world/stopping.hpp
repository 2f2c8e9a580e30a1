// Lets a front end stop a world in the midst of a long solve, and keep it.
#pragma once

#include "carom/world.hpp"

namespace carom::detail {

/// Calls `work`, and asks `stop` now and then. If that says so, it returns false: the solve in hand is given up, and
/// the world stands just before it, from where it goes on with the same bits.
/// `work` may only advance the world, and make it `catch_up`.
bool unless_stopped(World& world, const std::function<bool()>& stop, const std::function<void()>& work);

/// Reading a crowd in the middle of its step takes a solve. This does those now.
void catch_up(World& world);

/// The listener that has been set reads nothing of the world but its time and names, so threads may tell it late.
void mark_listener_passive(World& world);
/// Whether it may advance on several threads, which pays only in long calls.
bool shares_work(const World& world);

/// For the last look at a world that was stopped. It gives `catch_up` a moment. Then, while it lives, a crowd that is
/// still unsolved is read at the nearer end of its step, and a large island with the forces of its last event.
class Haste {
public:
  explicit Haste(World& world);
  Haste(const Haste&) = delete;
  Haste& operator=(const Haste&) = delete;
  ~Haste();

  /// Whether every body is read where it is now.
  bool is_exact() const { return exact_; }

private:
  World& world_;
  bool exact_;
};

} // namespace carom::detail
