#include "collision/broad_phase/dynamic_tree.hpp"

namespace carom::detail {
namespace {

double girth(const Bounds& bounds) {
  const Vector extent = bounds.extent();
  return extent.x + extent.y + extent.z;
}

Bounds joined(Bounds first, const Bounds& second) {
  first.include(second);
  return first;
}

} // namespace

Index DynamicTree::add_node(const Node& node) {
  if (unused_.empty()) {
    nodes_.push_back(node);
    return static_cast<Index>(nodes_.size() - 1);
  }
  const Index index = unused_.back();
  unused_.pop_back();
  nodes_[index] = node;
  return index;
}

void DynamicTree::replace(Index old, Index with) {
  const Index parent = nodes_[old].parent;
  nodes_[with].parent = parent;
  if (parent == no_index) {
    root_ = with;
  } else {
    nodes_[parent].children[nodes_[parent].children[0] == old ? 0 : 1] = with;
  }
}

void DynamicTree::adopt(Index parent, Index first, Index second) {
  Node& node = nodes_[parent];
  node.children = {first, second};
  node.bounds = joined(nodes_[first].bounds, nodes_[second].bounds);
  node.height = 1 + std::max(nodes_[first].height, nodes_[second].height);
  nodes_[first].parent = nodes_[second].parent = parent;
}

/// Swaps a child of the node with one of the other child's, if that makes the boxes tighter. Where one
/// side has grown much the taller, it makes the swap that evens them.
void DynamicTree::improve(Index index) {
  constexpr int most_lean = 4;
  const auto [first, second] = nodes_[index].children;
  std::array<Index, 4> best{
      no_index}; // the child that stays, the one that sinks into it, its child that stays, and that rises
  double best_gain = 0;
  for (const auto& [inner, sinks] : {std::pair(first, second), std::pair(second, first)}) {
    const Node& node = nodes_[inner];
    for (std::size_t k = 0; k < 2 && node.height > 0; ++k) {
      const Index stays = node.children.at(k);
      const Index rises = node.children.at(1 - k);
      const int lean = 1 + std::max(nodes_[sinks].height, nodes_[stays].height) - nodes_[rises].height;
      const bool needed = node.height - nodes_[sinks].height > most_lean && nodes_[rises].height + 1 == node.height;
      const double gain =
          needed ? infinity : girth(node.bounds) - girth(joined(nodes_[sinks].bounds, nodes_[stays].bounds));
      if (gain <= best_gain || (!needed && lean > most_lean)) continue;
      best_gain = gain;
      best = {inner, sinks, stays, rises};
    }
  }
  if (best[0] == no_index) {
    adopt(index, first, second);
    return;
  }
  adopt(best[0], best[1], best[2]);
  adopt(index, best[0], best[3]);
}

void DynamicTree::mend_upwards(Index index) {
  for (; index != no_index; index = nodes_[index].parent) improve(index);
}

Index DynamicTree::insert(const Bounds& bounds, Index id) {
  const Index leaf = add_node({.bounds = bounds, .id = id});
  if (root_ == no_index) return root_ = leaf;
  // Go down the side that would grow least, for as long as that is cheaper than stopping.
  const auto cost = [&](Index index) {
    const Node& node = nodes_[index];
    return girth(joined(node.bounds, bounds)) - (node.height == 0 ? 0 : girth(node.bounds));
  };
  Index sibling = root_;
  while (nodes_[sibling].height > 0) {
    const auto [first, second] = nodes_[sibling].children;
    const Index better = cost(first) <= cost(second) ? first : second;
    if (nodes_[sibling].height <= 2 && girth(nodes_[sibling].bounds) < cost(better)) break;
    sibling = better;
  }
  const Index parent = add_node({});
  replace(sibling, parent);
  adopt(parent, sibling, leaf);
  mend_upwards(parent);
  return leaf;
}

void DynamicTree::remove(Index leaf) {
  unused_.push_back(leaf);
  const Index parent = nodes_[leaf].parent;
  if (parent == no_index) {
    root_ = no_index;
    return;
  }
  const Index sibling = nodes_[parent].children[nodes_[parent].children[0] == leaf ? 1 : 0];
  replace(parent, sibling);
  unused_.push_back(parent);
  mend_upwards(nodes_[sibling].parent);
}

} // namespace carom::detail
