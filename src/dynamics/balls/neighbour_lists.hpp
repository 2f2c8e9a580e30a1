#pragma once

#include "dynamics/balls/balls.hpp"

#include <span>
#include <unordered_map>

namespace carom::detail {

/// Each ball's neighbours, at a fixed stride so that finding them costs no lookup. A list that
/// outgrows its place moves to the heap. Every list can be read up to the next multiple of four.
class NeighbourLists {
public:
  explicit NeighbourLists(Balls& balls)
      : records_(&balls.records), stride_(balls.dimension == 2 ? 16 : 32),
        entries_(stride_ * balls.count() + line_entries) {
    while (reinterpret_cast<std::uintptr_t>(entries_.data() + first_) % (line_entries * sizeof(Index)) != 0)
      ++first_; // NOLINT
  }

  void attach(std::vector<BallRecord>& records) { records_ = &records; }

  std::span<const Index> of(Index owner) const {
    const Index count = (*records_)[owner].neighbour_count;
    return {count <= stride_ ? in_place(owner) : spilled_.at(owner).data(), count};
  }

  void prefetch(Index owner) const { __builtin_prefetch(in_place(owner)); }

  void add(Index owner, Index neighbour) {
    Index& count = (*records_)[owner].neighbour_count;
    if (count < stride_) {
      in_place(owner)[count++] = neighbour;
      return;
    }
    std::vector<Index>& list = spilled_[owner];
    if (count == stride_) list.assign(in_place(owner), in_place(owner) + stride_);
    list.resize(count + 4);
    list[count++] = neighbour;
  }

  void remove(Index owner, Index neighbour) {
    Index& count = (*records_)[owner].neighbour_count;
    Index* list = count <= stride_ ? in_place(owner) : spilled_.at(owner).data();
    *std::find(list, list + count, neighbour) = list[count - 1];
    if (--count != stride_) return;
    std::copy_n(list, count, in_place(owner));
    spilled_.erase(owner);
  }

  void clear(Index owner) {
    if ((*records_)[owner].neighbour_count > stride_) spilled_.erase(owner);
    (*records_)[owner].neighbour_count = 0;
  }

private:
  static constexpr std::size_t line_entries = 16;

  Index* in_place(Index owner) { return entries_.data() + first_ + stride_ * owner; }
  const Index* in_place(Index owner) const { return entries_.data() + first_ + stride_ * owner; }

  std::vector<BallRecord>* records_;
  std::size_t stride_;
  std::vector<Index> entries_;
  /// Where the first cache line starts.
  std::size_t first_ = 0;
  std::unordered_map<Index, std::vector<Index>> spilled_;
};

} // namespace carom::detail
