#include "dynamics/balls/calendar.hpp"

namespace carom::detail {
namespace {

constexpr Index balls_a_day = 32;

constexpr auto comes_later = [](const Calendar::Event& a, const Calendar::Event& b) { return b < a; };

/// How many of the keys are less than each. Counting takes no branch, unlike any sort that is cleverer.
template <std::size_t Count>
void rank(const std::array<std::int16_t, 64>& keys, Index used, std::array<std::int16_t, 64>& ranks) {
  std::array<std::int16_t, Count> counts{};
  for (Index other = 0; other < used; ++other) {
    const std::int16_t key = keys[other];
    for (std::size_t k = 0; k < Count; ++k) counts[k] = static_cast<std::int16_t>(counts[k] + (key < keys[k] ? 1 : 0));
  }
  std::copy(counts.begin(), counts.end(), ranks.begin());
}

} // namespace

Calendar::Calendar(Index count) : days_(count / balls_a_day + 2) {
  times_.reserve(with_headroom(count));
  times_.assign(count, infinity);
  close_year();
}

void Calendar::set_count(Index count) {
  if (count > times_.size()) times_.resize(count, infinity);
  if (count < times_.size()) times_[count] = infinity;
  // `ahead` must name only balls that are there.
  for (Event& event : sorted_) event.ball = event.ball < count ? event.ball : 0;
}

void Calendar::close_year() {
  for (Day& day : days_) day.count = 0;
  heap_.clear();
  next_ = end_ = 0;
  changes_ = 0;
  // Every date is now the last.
  next_date_ = last_date_ = 0;
  year_start_ = -infinity;
  days_per_time_ = 1;
}

/// About half of the finite times are earlier.
double Calendar::typical_time() const {
  std::array<double, 128> sample{};
  const std::size_t stride = times_.size() / sample.size() + 1;
  std::size_t count = 0;
  for (std::size_t ball = 0; ball < times_.size(); ball += stride) {
    sample[count] = times_[ball];
    count += times_[ball] < infinity ? 1 : 0;
  }
  if (count < sample.size() / 4) return infinity;
  std::nth_element(sample.begin(), sample.begin() + count / 2, sample.begin() + count);
  return sample[count / 2];
}

/// False if no ball has an event.
bool Calendar::start_year() {
  if (times_.empty()) return false;
  const double end_of_last = last_date_ > 0 ? year_start_ + last_date_ / days_per_time_ : infinity;
  close_year();
  const double typical = typical_time();
  // Any start is right that is before the typical time, and the last year's end saves a sweep.
  const bool follows = end_of_last < typical && typical < 1e150;
  const double start = follows ? end_of_last : *std::min_element(times_.begin(), times_.end());
  if (start == infinity) return false;

  year_start_ = start;
  last_date_ = static_cast<double>(days_.size() - 1);
  // With few events, or many at once, the year is one endless day and the heap does the work.
  const double length = typical - start;
  days_per_time_ = last_date_ / (length > 1e-200 && length < 1e200 ? length : 1e200);
  const double beyond = (start + last_date_ / days_per_time_) * (1 + 1e-9);
  std::array<Index, 256> due{};
  for (Index first = 0; first < times_.size(); first += due.size()) {
    const auto end = static_cast<Index>(std::min(times_.size(), first + due.size()));
    std::size_t count = 0;
    for (Index ball = first; ball < end; ++ball) {
      due[count] = ball;
      count += times_[ball] < beyond ? 1 : 0;
    }
    for (std::size_t k = 0; k < count; ++k) file({times_[due[k]], due[k]});
  }
  return true;
}

void Calendar::add_to_heap(Event event) {
  heap_.push_back(event);
  std::push_heap(heap_.begin(), heap_.end(), comes_later);
}

void Calendar::sort_next_day() {
  for (std::size_t k = 0; k < foresight; ++k) sorted_[k] = sorted_[next_ + k];
  end_ -= next_;
  next_ = 0;
  const auto today = static_cast<Index>(next_date_);
  const Day& day = days_[today];
  const Day& tomorrow = days_[today + 1];
  for (Index k = 0; k < tomorrow.count && times_.size() > 20'000; ++k) prefetch(tomorrow.balls[k]);

  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): filled as far as they are read
  std::array<Event, 64> events;
  std::array<std::int16_t, 64> ranks;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  std::array<std::int16_t, 64> keys{};
  Index count = 0;
  const double* const times = times_.data();
  const double start = year_start_;
  const double days_per_time = days_per_time_;
  const double last_date = last_date_;
  for (Index k = 0; k < day.count; ++k) {
    const double time = times[day.balls[k]];
    // A time before the year, which is in the heap, counts as after it.
    const double date = (time - start) * days_per_time;
    const auto moment = static_cast<std::int64_t>((date >= 0 ? std::min(last_date, date) : last_date) * 1024);
    events[count] = {time, day.balls[k]};
    keys[count] = static_cast<std::int16_t>(((moment & 1023) - 512) * 64 + count);
    count += moment >> 10 == today ? 1 : 0;
  }
  (count <= 32 ? rank<32> : rank<64>)(keys, count, ranks);
  Event* const sorted = sorted_.data() + end_;
  for (Index k = 0; k < count; ++k) sorted[ranks[k]] = events[k];
  // The keys do not tell the closest times apart.
  for (Index k = 1; k < count; ++k) {
    for (Index j = k; j > 0 && sorted[j] < sorted[j - 1]; --j) std::swap(sorted[j], sorted[j - 1]);
  }
  end_ += count;
  ++next_date_;
}

Calendar::Event Calendar::first_with_care() {
  // A burst of events within one day must not fill the heap with those that no longer count.
  if (changes_ > 4 * times_.size() + 256) close_year();
  while (true) {
    while (next_ < end_ && !is_current(sorted_[next_])) ++next_;
    if (end_ - next_ <= foresight && next_date_ < last_date_ && (next_ < end_ || !heap_leads())) {
      sort_next_day();
      continue;
    }
    while (!heap_.empty() && !is_current(heap_.front())) {
      std::pop_heap(heap_.begin(), heap_.end(), comes_later);
      heap_.pop_back();
    }
    if (next_ < end_) return heap_.empty() ? sorted_[next_] : std::min(sorted_[next_], heap_.front());
    if (heap_leads()) return heap_.front();
    if (next_date_ == last_date_ && !start_year()) return {};
  }
}

} // namespace carom::detail
