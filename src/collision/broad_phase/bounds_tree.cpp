#include "collision/broad_phase/bounds_tree.hpp"

namespace carom::detail {

BoundsTree::BoundsTree(std::vector<Item> items) : items_(std::move(items)) {
  if (!items_.empty()) build(0, static_cast<Index>(items_.size()));
}

void BoundsTree::build(Index first, Index count) {
  constexpr Index leaf_items = 6;
  const auto begin = items_.begin() + first;
  const std::size_t self = nodes_.size();
  Node node;
  Bounds centres;
  for (auto item = begin; item != begin + count; ++item) {
    node.bounds.include(item->bounds);
    centres.include(item->bounds.centre());
  }
  nodes_.emplace_back();
  if (count <= leaf_items) {
    node.first_item = first;
    node.item_count = count;
    // Libraries differ in the order that nth_element leaves, and results must not.
    std::sort(begin, begin + count, [](const Item& a, const Item& b) { return a.id < b.id; });
  } else {
    const Vector extent = centres.extent();
    int axis = extent.y > extent.x ? 1 : 0;
    if (extent.z > extent[axis]) axis = 2;
    std::nth_element(begin, begin + count / 2, begin + count, [axis](const Item& a, const Item& b) {
      return std::pair(a.bounds.min[axis] + a.bounds.max[axis], a.id) <
             std::pair(b.bounds.min[axis] + b.bounds.max[axis], b.id);
    });
    build(first, count / 2);
    build(first + count / 2, count - count / 2);
  }
  node.after = static_cast<Index>(nodes_.size());
  nodes_[self] = node;
}

} // namespace carom::detail
