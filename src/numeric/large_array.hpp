// Arrays that are read at random. On huge pages, their addresses stay in the processor's cache of them.
#pragma once

#include <cstddef>
#include <vector>

namespace carom::detail {

/// Aligned to a cache line at least.
void* allocate_large(std::size_t bytes);
void free_large(void* memory, std::size_t bytes) noexcept;

template <class Item> struct LargeAllocator {
  using value_type = Item; // NOLINT(readability-identifier-naming): the standard's name

  LargeAllocator() = default;
  template <class Other> explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) { return static_cast<Item*>(allocate_large(count * sizeof(Item))); }
  void deallocate(Item* items, std::size_t count) noexcept { free_large(items, count * sizeof(Item)); }
  bool operator==(const LargeAllocator&) const = default;
};

template <class Item> using LargeArray = std::vector<Item, LargeAllocator<Item>>;

} // namespace carom::detail
