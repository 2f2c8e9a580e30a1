// Row k of the factor has an entry in each column on the paths, up the elimination tree, from the
// entries of row k of the matrix (Liu 1986).
#include "solver/linear/supernodes.hpp"

#include "numeric/interruption.hpp"

namespace carom::detail {

bool Supernodes::analyse(const LowerPattern& pattern, std::size_t most_entries) {
  if (!count_columns(pattern, most_entries)) return false;
  group_columns();
  list_rows(pattern);
  return true;
}

bool Supernodes::count_columns(const LowerPattern& pattern, std::size_t most_entries) {
  const auto size = static_cast<Index>(pattern.start.size() - 1);
  parent_.assign(size, no_index);
  visited_.resize(size);
  counts_.assign(size, 1);
  std::size_t entries = 0;
  for (Index k = 0; k < size && entries <= most_entries; ++k) {
    Interruptible::poll();
    visited_[k] = k;
    for (std::size_t p = pattern.start[k]; p < pattern.start[k + 1]; ++p) {
      for (Index i = pattern.columns[p]; visited_[i] != k; i = parent_[i]) {
        if (parent_[i] == no_index) parent_[i] = k;
        visited_[i] = k;
        ++counts_[i];
        ++entries;
      }
    }
  }
  return entries <= most_entries;
}

void Supernodes::group_columns() {
  nodes_.clear();
  node_of_.resize(parent_.size());
  std::size_t zeros = 0;
  for (Index k = 0; k < parent_.size(); ++k) {
    if (k > 0 && parent_[k - 1] == k && nodes_.back().width < widest) {
      // A few stored zeros are cheaper than many narrow panels.
      Node& node = nodes_.back();
      const Index height = node.width + counts_[k];
      zeros += std::size_t{node.width} * (height - node.height);
      if (node.width < 3 || 8 * zeros <= std::size_t{height} * (node.width + 1)) {
        node.height = height;
        ++node.width;
        node_of_[k] = node_of_[k - 1];
        continue;
      }
    }
    zeros = 0;
    node_of_[k] = static_cast<Index>(nodes_.size());
    nodes_.push_back({.first_column = k, .width = 1, .height = counts_[k]});
  }
  std::size_t row_count = 0;
  value_count_ = 0;
  for (Node& node : nodes_) {
    node.first_row = row_count;
    node.first_value = value_count_;
    row_count += node.height;
    value_count_ += std::size_t{node.height} * node.width;
  }
  rows_.resize(row_count);
}

void Supernodes::list_rows(const LowerPattern& pattern) {
  counts_.assign(nodes_.size(), 0);
  visited_.assign(nodes_.size(), no_index);
  const auto add_row = [this](Index node, Index row) {
    visited_[node] = row;
    rows_[nodes_[node].first_row + counts_[node]++] = row;
  };
  for (Index k = 0; k < parent_.size(); ++k) {
    Interruptible::poll();
    add_row(node_of_[k], k);
    for (std::size_t p = pattern.start[k]; p < pattern.start[k + 1]; ++p) {
      for (Index node = node_of_[pattern.columns[p]]; visited_[node] != k;) {
        add_row(node, k);
        node = node_of_[parent_[nodes_[node].first_column + nodes_[node].width - 1]];
      }
    }
  }
}

} // namespace carom::detail
