#pragma once

#include "collision/broad_phase/bounds.hpp"

namespace carom::detail {

/// A spatial index for things that stand still: a balanced tree of boxes, at ease with any sizes.
class BoundsTree {
public:
  struct Item {
    Bounds bounds;
    Index id = 0;
  };

  BoundsTree() = default;
  explicit BoundsTree(std::vector<Item> items);

  Bounds bounds() const { return nodes_.empty() ? Bounds{} : nodes_.front().bounds; }

  /// Calls `visit(id)` for each item that meets `region`.
  template <class Visit> void query(const Bounds& region, Visit visit) const {
    for (std::size_t n = 0; n < nodes_.size();) {
      const Node& node = nodes_[n];
      if (!node.bounds.meets(region)) {
        n = node.after;
        continue;
      }
      for (Index i = node.first_item; i < node.first_item + node.item_count; ++i) {
        if (items_[i].bounds.meets(region)) visit(items_[i].id);
      }
      ++n;
    }
  }

private:
  /// Stored depth first. Only leaves have items.
  struct Node {
    Bounds bounds;
    Index after = 0;
    Index first_item = 0;
    Index item_count = 0;
  };

  void build(Index first, Index count);

  std::vector<Item> items_;
  std::vector<Node> nodes_;
};

} // namespace carom::detail
