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

  /// Calls `visit(id)` for each item that the box meets within `longest`, the near ones first. That may shorten it.
  template <class Visit> void query_along(const SweptBounds& box, const double& longest, Visit visit) const {
    if (!nodes_.empty()) query_along(0, box, longest, visit);
  }

private:
  /// Stored depth first. Only leaves have items.
  struct Node {
    Bounds bounds;
    Index after = 0;
    Index first_item = 0;
    Index item_count = 0;
  };

  template <class Visit>
  void query_along(Index index, const SweptBounds& box, const double& longest, Visit& visit) const {
    const Node& node = nodes_[index];
    for (Index i = node.first_item; i < node.first_item + node.item_count; ++i) {
      if (box.travel_to(items_[i].bounds) <= longest) visit(items_[i].id);
    }
    if (node.item_count > 0) return;
    const std::array children{index + 1, nodes_[index + 1].after};
    const std::array travels{box.travel_to(nodes_[children[0]].bounds), box.travel_to(nodes_[children[1]].bounds)};
    const std::size_t nearer = travels[1] < travels[0] ? 1 : 0;
    for (const std::size_t child : {nearer, 1 - nearer}) {
      if (travels[child] <= longest) query_along(children[child], box, longest, visit);
    }
  }

  void build(Index first, Index count);

  std::vector<Item> items_;
  std::vector<Node> nodes_;
};

} // namespace carom::detail
