// Each ball's next event time, and the earliest of them.
//
// A year holds about the earlier half of the times, and is cut into days of a few dozen. A day is sorted when
// it comes near. Later times are filed nowhere: each year starts with a sweep of all the balls, which also fits
// its length to the rate of events. What falls in a sorted day, or in a full one, goes to a heap. Nothing is ever
// taken out of a day; an entry counts only if its ball still has that time.
//
// Events come in the order of time and then ball, so none of this shapes a result.
#pragma once

#include "numeric/large_array.hpp"
#include "numeric/real.hpp"
#include "system/compiler.hpp"

#include <algorithm>
#include <array>

namespace carom::detail {

class Archive;

class Calendar {
public:
  struct Event {
    double time = infinity;
    Index ball = 0;

    bool operator<(const Event& other) const { return time < other.time || (time == other.time && ball < other.ball); }
  };
  /// How far `ahead` can see.
  static constexpr std::size_t foresight = 8;

  explicit Calendar(Index count);

  /// It stays the first until its ball is given another time. Its time is infinite if there is none.
  Event first() {
    for (; end_ - next_ > foresight; ++next_) {
      const Event& event = sorted_[next_];
      if (!heap_.empty() && heap_.front().time <= event.time) break;
      if (is_current(event)) return event;
    }
    return first_with_care();
  }

  /// A ball whose event is likely to come so many after the first.
  Index ahead(std::size_t places) const { return sorted_[next_ + places].ball; }

  void set(Index ball, double time) {
    times_[ball] = time;
    ++changes_;
    file({time, ball});
  }

  double time_of(Index ball) const { return times_[ball]; }
  /// One ball has come or gone at the end.
  void set_count(Index count);

  void prefetch(Index ball) const { fetch_early(&times_[ball]); }

  /// Until every ball has been given a time again, which may be earlier than the last event.
  void close_year();

  /// Loading throws unless there is a time for each of so many balls, and none before `now`.
  void persist(Archive& archive, Index count, double now);

private:
  static constexpr Index day_room = 63;
  struct alignas(64) Day {
    Index count = 0;
    std::array<Index, day_room> balls{};
  };

  bool is_current(const Event& event) const { return times_[event.ball] == event.time; }
  /// In days. The last is for all that falls after the year.
  double date_of(double time) const { return std::min(last_date_, (time - year_start_) * days_per_time_); }

  void file(const Event& event) {
    const double date = date_of(event.time);
    if (date < next_date_) {
      add_to_heap(event);
      return;
    }
    Day& day = days_[static_cast<Index>(date)];
    if (day.count == day_room) {
      add_to_heap(event);
      return;
    }
    day.balls[day.count] = event.ball;
    day.count += date < last_date_ ? 1 : 0;
  }

  /// Its top is before every day that is not sorted.
  bool heap_leads() const { return !heap_.empty() && date_of(heap_.front().time) < next_date_; }
  Event first_with_care();
  void add_to_heap(Event event);
  void sort_next_day();
  bool start_year();
  double typical_time() const;

  /// It never shrinks, because entries of balls that have gone may still be filed.
  LargeArray<double> times_;
  LargeArray<Day> days_;
  double year_start_ = 0;
  double days_per_time_ = 0;
  /// The first day that is not sorted.
  double next_date_ = 0;
  double last_date_ = 0;
  std::uint64_t changes_ = 0;

  /// From `next_` to `end_`.
  std::array<Event, 2 * foresight + day_room + 1> sorted_{};
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::vector<Event> heap_;
};

} // namespace carom::detail
