// Among many balls, nearly all that an event reads is far away in memory. So it is fetched some events ahead, in
// steps that each need what the last has brought.
#pragma once

#include "dynamics/balls/calendar.hpp"
#include "dynamics/balls/vicinity.hpp"
#include "system/compiler.hpp"

namespace carom::detail {

/// Past these counts of balls, their state outgrows the processor's first cache, and then its second.
inline constexpr Index past_first_cache = 2000;
inline constexpr Index past_second_cache = 12'000;

/// The ball itself, if its event is with no other.
inline Index partner_or_self(const Balls& balls, Index ball) {
  const Index partner = balls.records[ball].partner;
  return partner < balls.count() ? partner : ball;
}

/// The index need name no ball.
inline void fetch_flight(const Balls& balls, Index ball) {
  const auto address = reinterpret_cast<std::uintptr_t>(balls.flights.data()) + ball * sizeof(Flight);
  fetch_early(reinterpret_cast<const void*>(address)); // NOLINT(performance-no-int-to-ptr)
}

template <int Dimension>
void prefetch_for_later_events(const Balls& balls, const Calendar& events, const Shells& shells) {
  const NeighbourLists& lists = shells.neighbours();
  const Index partner = partner_or_self(balls, events.ahead(4));
  for (const Index ball : {events.ahead(6), partner}) {
    fetch_early(&balls.records[ball]);
    fetch_flight(balls, ball);
    lists.prefetch(ball);
    if (!balls.rotors.empty()) balls.rotors.prefetch(ball);
  }
  events.prefetch(partner);
  if (balls.count() < past_second_cache) return;

  constexpr int most_neighbours = Dimension == 2 ? 10 : 20;
  const Index ball = events.ahead(2);
  for (int k = 0; k < most_neighbours; ++k) fetch_flight(balls, lists.glimpse(ball)[k]);
  if (balls.records[ball].partner == Partner::exit) {
    shells.prefetch<Dimension>(ball);
    for (int k = 0; k < most_neighbours; ++k) lists.prefetch(std::min(lists.glimpse(ball)[k], balls.count() - 1));
  } else {
    for (int k = 0; k < most_neighbours; ++k) fetch_flight(balls, lists.glimpse(partner_or_self(balls, ball))[k]);
  }
}

template <int Dimension> void prefetch_for_later_events(const Balls& balls, const Calendar& events, Cells& cells) {
  const Index partner = partner_or_self(balls, events.ahead(5));
  for (const Index ball : {events.ahead(7), partner}) {
    fetch_early(&balls.records[ball]);
    fetch_flight(balls, ball);
    fetch_early(&cells.outlook(ball));
  }
  events.prefetch(partner);
  if (balls.count() < past_second_cache) return;

  const auto is_crossing = [&](Index ball) { return balls.records[ball].partner == Partner::exit; };
  cells.prefetch<Dimension>(events.ahead(4), is_crossing(events.ahead(4)));
  const Index ball = events.ahead(2);
  const std::span<const Index> near =
      is_crossing(ball) ? cells.ahead<Dimension>(ball, 2) : cells.around<Dimension>(ball);
  for (const Index other : near) fetch_flight(balls, other);
}

} // namespace carom::detail
