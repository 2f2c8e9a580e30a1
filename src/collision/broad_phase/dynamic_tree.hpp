#pragma once

#include "collision/broad_phase/bounds.hpp"
#include "storage/archive.hpp"

namespace carom::detail {

/// A spatial index for things that move: a tree of boxes, kept balanced as they come and go.
class DynamicTree {
public:
  /// Returns the leaf, by which it is removed.
  Index insert(const Bounds& bounds, Index id);
  void remove(Index leaf);

  Bounds bounds() const { return root_ == no_index ? Bounds{} : nodes_[root_].bounds; }

  /// Calls `visit(id)` for each item that meets `region`.
  template <class Visit> void query(const Bounds& region, Visit visit) const {
    if (root_ != no_index) query(root_, region, visit);
  }

  void persist(Archive& archive) { CAROM_PERSIST_ALL(archive, *this, nodes, unused, root) }

private:
  struct Node {
    Bounds bounds;
    Index parent = no_index;
    std::array<Index, 2> children{};
    Index id = 0;
    /// Zero for a leaf.
    int height = 0;

    void persist(Archive& archive) {
      auto& [box, above, below, item, level] = *this;
      archive(box.min, box.max, above, below, item, level);
    }
  };

  template <class Visit> void query(Index index, const Bounds& region, Visit& visit) const {
    const Node& node = nodes_[index];
    if (!node.bounds.meets(region)) return;
    if (node.height == 0) {
      visit(node.id);
      return;
    }
    for (const Index child : node.children) query(child, region, visit);
  }

  Index add_node(const Node& node);
  void replace(Index old, Index with);
  void adopt(Index parent, Index first, Index second);
  void improve(Index index);
  void mend_upwards(Index index);

  std::vector<Node> nodes_;
  std::vector<Index> unused_;
  Index root_ = no_index;
};

} // namespace carom::detail
