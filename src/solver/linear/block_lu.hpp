// Sparse L U in small blocks, for a matrix whose pattern is symmetric though its values are not. Rows
// are exchanged only within a block. Columns that are left out, and blocks that stay zero, cost nothing.
#pragma once

#include "solver/linear/block_cholesky.hpp"
#include "solver/linear/small_block.hpp"

namespace carom::detail {

template <std::size_t N> class BlockLu {
public:
  /// Makes every block zero and leaves every column out.
  void reset(const BlockPattern& pattern) {
    pattern_ = &pattern;
    resize_interruptibly(blocks_, pattern.rows.size());
    filled_.assign(pattern.rows.size(), 0);
    pivots_.resize(pattern.size());
    place_.resize(pattern.size());
  }

  /// A block of the pattern, or its mirror image above the diagonal. Asking for a diagonal one takes its column in.
  SmallBlock<N>& at(Index block, bool above) { return above ? filled(block).above : filled(block).below; }

  void factor() {
    for (Index column = 0; column < pivots_.size(); ++column) {
      const Index first = pattern_->start[column];
      const Index end = pattern_->start[column + 1];
      if (!filled_[first]) continue;
      Interruptible::poll(pattern_->work_of(column));
      for (Index b = first; b < end; ++b) place_[pattern_->rows[b]] = b;
      for (Index u = pattern_->update_start[column]; u < pattern_->update_start[column + 1]; ++u) {
        if (filled_[pattern_->updates[u].block]) apply(pattern_->updates[u], first);
      }
      pivots_[column].factor(blocks_[first].below);
      for (Index b = first + 1; b < end; ++b) {
        if (filled_[b]) blocks_[b].above = pivots_[column].solve(blocks_[b].above);
      }
    }
  }

  /// In place. Columns that are left out keep their values.
  void solve(std::vector<Small<N>>& x) const {
    Interruptible::poll(static_cast<int>(x.size()));
    const std::vector<Index>& start = pattern_->start;
    const std::vector<Index>& rows = pattern_->rows;
    for (Index column = 0; column < pivots_.size(); ++column) {
      if (!filled_[start[column]]) continue;
      const Small<N> own = x[column] = pivots_[column].solve(x[column]);
      for (Index b = start[column] + 1; b < start[column + 1]; ++b) {
        if (filled_[b]) add_scaled(x[rows[b]], -1, times(blocks_[b].below, own));
      }
    }
    for (auto column = static_cast<Index>(pivots_.size()); column-- > 0;) {
      if (!filled_[start[column]]) continue;
      for (Index b = start[column] + 1; b < start[column + 1]; ++b) {
        if (filled_[b]) add_scaled(x[column], -1, times(blocks_[b].above, x[rows[b]]));
      }
    }
  }

private:
  struct Pair {
    SmallBlock<N> below{};
    SmallBlock<N> above{};
  };

  Pair& filled(Index block) {
    if (!filled_[block]) blocks_[block] = {};
    filled_[block] = 1;
    return blocks_[block];
  }

  /// Subtracts what an earlier column gives to the one whose blocks are in `place_`.
  void apply(const BlockPattern::Update& update, Index diagonal) {
    const Pair across = blocks_[update.block];
    add_product(blocks_[diagonal].below, -1, across.below, across.above);
    const Index end = pattern_->start[update.column + 1];
    for (Index b = update.block + 1; b < end; ++b) {
      if (!filled_[b]) continue;
      Pair& target = filled(place_[pattern_->rows[b]]);
      add_product(target.below, -1, blocks_[b].below, across.above);
      add_product(target.above, -1, across.below, blocks_[b].above);
    }
  }

  const BlockPattern* pattern_ = nullptr;
  std::vector<Pair> blocks_;
  Flags filled_;
  std::vector<SmallLu<N>> pivots_;
  std::vector<Index> place_;
};

} // namespace carom::detail
