// Nested dissection by level structures (George and Liu 1978). A breadth-first search from a far corner sorts a part
// into levels. One level separates those before it from those after it, and goes last; each side is then cut in turn.
#include "solver/linear/dissection.hpp"

#include "numeric/interruption.hpp"
#include "solver/linear/sparse_rows.hpp"

#include <algorithm>
#include <numeric>

namespace carom::detail {
namespace {

class Dissection {
public:
  Dissection(const LowerPattern& pattern, Index count) : order_(count), level_(count, outside) {
    for (Index row = 0; row < count; ++row) {
      for (std::size_t p = pattern.start[row]; p < pattern.start[row + 1]; ++p) lower_.add(pattern.columns[p], true);
      lower_.end_row();
    }
    upper_.assign_transpose(lower_, count);
    std::iota(order_.begin(), order_.end(), 0);
  }

  std::vector<Index> order() && {
    parts_.emplace_back(order_);
    while (!parts_.empty()) {
      const Part part = parts_.back();
      parts_.pop_back();
      if (part.size() > largest_leaf) split(part);
    }
    return std::move(order_);
  }

private:
  using Part = std::span<Index>;

  static constexpr std::size_t largest_leaf = 8;
  static constexpr Index outside = no_index;
  static constexpr Index unreached = no_index - 1;

  template <class Visit> void visit_neighbours(Index row, Visit visit) const {
    for (const auto& entry : lower_[row]) visit(entry.column);
    for (const auto& entry : upper_[row]) visit(entry.column);
  }

  void mark(Part part, Index level) {
    for (const Index row : part) level_[row] = level;
  }

  /// Gives a level to each unreached row that is joined to `root`, and appends it to `reached_`.
  void search(Index root) {
    level_[root] = 0;
    std::size_t next = reached_.size();
    for (reached_.push_back(root); next < reached_.size(); ++next) {
      const Index level = level_[reached_[next]] + 1;
      visit_neighbours(reached_[next], [&](Index row) {
        if (level_[row] != unreached) return;
        level_[row] = level;
        reached_.push_back(row);
      });
    }
  }

  void split(Part part) {
    Interruptible::poll(static_cast<int>(part.size()));
    mark(part, unreached);
    reached_.clear();
    search(part[0]);
    if (reached_.size() < part.size()) {
      split_into_components(part);
    } else {
      const Index corner = reached_.back();
      mark(part, unreached);
      reached_.clear();
      search(corner);
      cut(part);
    }
    mark(part, outside);
  }

  void split_into_components(Part part) {
    parts_.push_back(part.first(reached_.size()));
    for (const Index row : part) {
      if (level_[row] != unreached) continue;
      const std::size_t first = reached_.size();
      search(row);
      parts_.push_back(part.subspan(first, reached_.size() - first));
    }
    std::copy(reached_.begin(), reached_.end(), part.begin());
  }

  bool touches_next_level(Index row) const {
    bool touches = false;
    visit_neighbours(row, [&](Index other) { touches = touches || level_[other] == level_[row] + 1; });
    return touches;
  }

  /// The level with the fewest rows for the pairs that it parts.
  Index best_level() const {
    Index best = outside;
    double least_ratio = infinity;
    for (std::size_t first = 0, end = 0; first < reached_.size(); first = end) {
      const Index level = level_[reached_[first]];
      while (end < reached_.size() && level_[reached_[end]] == level) ++end;
      if (first == 0 || end == reached_.size()) continue;
      const double pairs = static_cast<double>(first) * static_cast<double>(reached_.size() - end);
      const double ratio = static_cast<double>(end - first) / pairs;
      if (ratio >= least_ratio) continue;
      least_ratio = ratio;
      best = level;
    }
    return best;
  }

  void cut(Part part) {
    const Index level = best_level();
    if (level == outside) return;
    const auto separator = std::stable_partition(
        reached_.begin(), reached_.end(), [&](Index row) { return level_[row] != level || !touches_next_level(row); });
    std::copy(reached_.begin(), reached_.end(), part.begin());
    parts_.push_back(part.first(static_cast<std::size_t>(separator - reached_.begin())));
  }

  SparseRows<bool> lower_;
  SparseRows<bool> upper_;
  std::vector<Index> order_;
  std::vector<Index> level_;
  std::vector<Index> reached_;
  std::vector<Part> parts_;
};

} // namespace

std::vector<Index> dissection_order(const LowerPattern& pattern, Index count) {
  return Dissection(pattern, count).order();
}

} // namespace carom::detail
