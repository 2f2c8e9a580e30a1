#include "dynamics/balls/neighbour_lists.hpp"

#include "dynamics/balls/checklist.hpp"
#include "numeric/random.hpp"
#include "system/lanes.hpp"

#include <cstring>

namespace carom::detail {

NeighbourLists::NeighbourLists(Index count, int dimension) : stride_(dimension == 2 ? 12 : 24) {
  entries_.reserve(stride_ * with_headroom(count));
  set_count(count);
}

void NeighbourLists::set_count(Index count) {
  const auto before = static_cast<Index>(entries_.size() / stride_);
  entries_.resize(std::size_t{stride_} * count);
  for (Index owner = before; owner < count; ++owner) std::fill_n(in_place(owner), stride_, owner);
}

NeighbourLists::Spill& NeighbourLists::spill(Index owner) {
  Index* list = in_place(owner);
  if (list[0] == moved) return spilled_[list[1]];
  if (free_spills_.empty()) {
    free_spills_.push_back(static_cast<Index>(spilled_.size()));
    spilled_.emplace_back();
  }
  Spill& spilled = spilled_[free_spills_.back()];
  spilled.entries.reserve(stride_ + step);
  spilled.entries.assign(list, list + stride_);
  spilled.count = stride_;
  list[0] = moved;
  list[1] = free_spills_.back();
  free_spills_.pop_back();
  return spilled;
}

Index NeighbourLists::add_to_spill(Index owner, Index neighbour) {
  auto& [entries, count] = spill(owner);
  if (count == entries.size()) entries.resize(count + step, owner);
  entries[count] = neighbour;
  return ++count;
}

void NeighbourLists::remove_from_spill(Index owner, Index neighbour) {
  auto& [entries, count] = spill(owner);
  std::size_t first = 0;
  while (first + 12 <= count && places_among<12>(&entries[first], neighbour) == 0) first += 12;
  *std::find(entries.data() + first, entries.data() + count, neighbour) = entries[count - 1];
  entries[--count] = owner;
  if (count == stride_) assign(owner, {entries.data(), count});
}

void NeighbourLists::assign(Index owner, std::span<const Index> neighbours) {
  const auto count = static_cast<Index>(neighbours.size());
  if (count > stride_) {
    Spill& spilled = spill(owner);
    spilled.entries.assign(neighbours.begin(), neighbours.end());
    spilled.entries.resize(std::size_t{count + step - 1} / step * step, owner);
    spilled.count = count;
    return;
  }
  Index* list = in_place(owner);
  if (list[0] == moved) free_spills_.push_back(list[1]);
  static_assert(sizeof(FourIntegers) == step * sizeof(Index));
  const auto all = [](Index value) { return FourIntegers{} + static_cast<std::int32_t>(value); };
  for (Index k = 0; k < stride_; k += step) {
    FourIntegers four;
    std::memcpy(&four, neighbours.data() + k, sizeof four);
    four = where_less(FourIntegers{0, 1, 2, 3}, all(count - k), four, all(owner));
    std::memcpy(list + k, &four, sizeof four);
  }
}

bool NeighbourLists::is_list_sound(Index owner, Index count) const {
  const std::span<const Index> all = padded(owner);
  const std::size_t used = of(owner).size();
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (k < used ? all[k] >= count || all[k] == owner : all[k] != owner) return false;
  }
  return true;
}

bool NeighbourLists::is_sound(Index count) const {
  if (entries_.size() != std::size_t{stride_} * count) return false;
  Checklist spills(spilled_.size());
  for (Index owner = 0; owner < count; ++owner) {
    if (const Index* list = in_place(owner); list[0] == moved) {
      if (!spills.tick(list[1])) return false;
      const auto& [entries, used] = spilled_[list[1]];
      if (used <= stride_ || used > entries.size() || entries.size() % step != 0) return false;
    }
    if (!is_list_sound(owner, count)) return false;
  }
  // Each must list those that list it. A sum of hashes tells that with no search.
  const auto mark = [](std::uint64_t a, std::uint64_t b) { return SplitMix{a << 32U | b}(); };
  std::uint64_t balance = 0;
  for (Index owner = 0; owner < count; ++owner) {
    for (const Index other : of(owner)) balance += mark(owner, other) - mark(other, owner);
  }
  return balance == 0 && spills.completes(free_spills_);
}

} // namespace carom::detail
