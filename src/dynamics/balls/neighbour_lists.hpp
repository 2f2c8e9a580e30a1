#pragma once

#include "dynamics/balls/list_search.hpp"
#include "numeric/large_array.hpp"
#include "system/compiler.hpp"

#include <algorithm>
#include <span>

namespace carom::detail {

class Archive;

/// Each ball's neighbours, at a fixed stride so that finding them costs no lookup. A list is padded with its
/// owner's index, so it needs no count. One that outgrows its place moves to the heap.
class NeighbourLists {
public:
  /// A padded list's length is a multiple of this.
  static constexpr Index step = 4;

  NeighbourLists(Index count, int dimension);

  /// The lists that go must be empty.
  void set_count(Index count);
  Index stride() const { return stride_; }

  std::span<const Index> padded(Index owner) const {
    const Index* list = in_place(owner);
    if (list[0] == moved) [[unlikely]]
      return spilled_[list[1]].entries;
    return {list, stride_};
  }
  std::span<const Index> of(Index owner) const {
    const Index* list = in_place(owner);
    if (list[0] == moved) [[unlikely]]
      return {spilled_[list[1]].entries.data(), spilled_[list[1]].count};
    return {list, place_of(owner, list)};
  }

  void prefetch(Index owner) const {
    fetch_early(in_place(owner));
    fetch_early(in_place(owner) + stride_ - 1);
  }
  /// Only to prefetch by: of a list that has moved, it is mostly out of date and names what may be no ball.
  const Index* glimpse(Index owner) const { return in_place(owner); }

  /// Returns the new count.
  Index add(Index owner, Index neighbour) {
    Index* list = in_place(owner);
    const Index count = place_of(owner, list);
    if (count == stride_ || list[0] == moved) [[unlikely]]
      return add_to_spill(owner, neighbour);
    list[count] = neighbour;
    return count + 1;
  }

  void remove(Index owner, Index neighbour) {
    Index* list = in_place(owner);
    if (list[0] == moved) [[unlikely]] {
      remove_from_spill(owner, neighbour);
      return;
    }
    const Index last = place_of(owner, list) - 1;
    list[place_of(neighbour, list)] = list[last];
    list[last] = owner;
  }

  /// `neighbours` must be readable for the length of the stride.
  void assign(Index owner, std::span<const Index> neighbours);

  void persist(Archive& archive);
  /// Of a state that was loaded.
  bool is_sound(Index count) const;

private:
  /// As a first entry, it says that the second is a place in `spilled_`.
  static constexpr Index moved = no_index;
  struct Spill {
    std::vector<Index> entries;
    Index count = 0;

    void persist(Archive& archive);
  };

  /// The first, or the stride if there is none.
  Index place_of(Index ball, const Index* list) const {
    const unsigned later = stride_ == 12 ? 1 : places_among<12>(list + 12, ball) | 1U << 12U;
    return lowest_bit(places_among<12>(list, ball) | later << 12U);
  }

  Index* in_place(Index owner) { return entries_.data() + std::size_t{stride_} * owner; }
  const Index* in_place(Index owner) const { return entries_.data() + std::size_t{stride_} * owner; }
  bool is_list_sound(Index owner, Index count) const;
  Spill& spill(Index owner);
  Index add_to_spill(Index owner, Index neighbour);
  void remove_from_spill(Index owner, Index neighbour);

  /// 12 or 24.
  Index stride_;
  LargeArray<Index> entries_;
  std::vector<Spill> spilled_;
  std::vector<Index> free_spills_;
};

} // namespace carom::detail
