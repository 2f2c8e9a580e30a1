#pragma once

#include "numeric/real.hpp"

#include <numeric>
#include <vector>

namespace carom::detail {

/// Union-find. A set is named by its least member.
class DisjointSets {
public:
  /// Each of so many is a set of its own.
  void start(std::size_t count) {
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), 0);
  }
  Index find(Index member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(Index a, Index b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

private:
  std::vector<Index> parents_;
};

} // namespace carom::detail
