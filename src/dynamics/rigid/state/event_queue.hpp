#pragma once

#include "dynamics/rigid/state/path.hpp"
#include "laws/closing_queue.hpp"

namespace carom::detail {

/// The rigid engine's pending events, earliest first. A body has at most one of each kind.
class EventQueue {
public:
  /// At one instant they are taken in this order.
  enum class Kind : std::uint8_t {
    /// Of an island's first body: its time step ends.
    step_end,
    /// Of a loose body: it looks for a stepping island to step with.
    step_start,
    /// Of an island's first body: its contacts are to be found afresh.
    impact,
    /// Of an island's first body: its series runs out.
    series_end,
    /// Of a body: it may be leaving its fat boxes.
    fat_box,
    /// Of a pair: it is to be looked at again.
    pair,
  };
  struct Event {
    Kind kind;
    Index subject;
  };

  explicit EventQueue(Index bodies) : bodies_(bodies), queue_(bodies * static_cast<Index>(Kind::pair)) {}

  Instant first_time() const { return queue_.empty() ? never : queue_.first_time().time; }
  Event first() const {
    const Index kind = std::min(queue_.first() / bodies_, static_cast<Index>(Kind::pair));
    return {static_cast<Kind>(kind), queue_.first() - kind * bodies_};
  }

  void set(Kind kind, Index subject, const Instant& time) {
    const Index id = static_cast<Index>(kind) * bodies_ + subject;
    queue_.make_room(id + 1);
    if (time == never) {
      queue_.remove(id);
    } else {
      queue_.set(id, {time, id});
    }
  }
  void cancel(Kind kind, Index subject) { set(kind, subject, never); }

  void persist(Archive& archive) { CAROM_PERSIST_ALL(archive, *this, bodies, queue) }

private:
  struct Turn {
    Instant time;
    Index id = 0;

    void persist(Archive& archive) { CAROM_PERSIST_ALL(archive, *this, when, which) }
    bool operator<(const Turn& other) const { return time < other.time || (time == other.time && id < other.id); }
  };

  Index bodies_;
  ClosingQueue<Turn> queue_;
};

} // namespace carom::detail
