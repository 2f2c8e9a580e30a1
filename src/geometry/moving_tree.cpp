#include "geometry/moving_tree.hpp"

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

Index MovingTree::add_node(const Node& node) {
  if (unused_.empty()) {
    nodes_.push_back(node);
    return static_cast<Index>(nodes_.size() - 1);
  }
  const Index index = unused_.back();
  unused_.pop_back();
  nodes_[index] = node;
  return index;
}

void MovingTree::replace(Index old, Index with) {
  const Index parent = nodes_[old].parent;
  nodes_[with].parent = parent;
  if (parent == no_index) {
    root_ = with;
  } else {
    nodes_[parent].children[nodes_[parent].children[0] == old ? 0 : 1] = with;
  }
}

void MovingTree::adopt(Index parent, Index first, Index second) {
  Node& node = nodes_[parent];
  node.children = {first, second};
  node.bounds = joined(nodes_[first].bounds, nodes_[second].bounds);
  node.height = 1 + std::max(nodes_[first].height, nodes_[second].height);
  nodes_[first].parent = nodes_[second].parent = parent;
}

void MovingTree::mend_upwards(Index index) {
  const auto by_height = [this](Index parent) {
    const auto [first, second] = nodes_[parent].children;
    return nodes_[first].height <= nodes_[second].height ? std::pair(first, second) : std::pair(second, first);
  };
  for (; index != no_index; index = nodes_[index].parent) {
    const auto [low, tall] = by_height(index);
    if (nodes_[tall].height - nodes_[low].height > 1) {
      const auto [stays, rises] = by_height(tall);
      adopt(tall, low, stays);
      adopt(index, tall, rises);
    } else {
      adopt(index, low, tall);
    }
  }
}

Index MovingTree::insert(const Bounds& bounds, Index id) {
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

void MovingTree::remove(Index leaf) {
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
