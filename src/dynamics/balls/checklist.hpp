#pragma once

#include "numeric/real.hpp"

#include <algorithm>
#include <vector>

namespace carom::detail {

/// For checking a state that was loaded: ticks off each ball, or each place for overflow, as it is met.
class Checklist {
public:
  explicit Checklist(std::size_t count, std::size_t done = 0) : seen_(count), left_(count - done) {
    std::fill_n(seen_.begin(), done, true);
  }

  /// False if it is out of range, or was met before.
  bool tick(std::size_t item) {
    if (item >= seen_.size() || seen_[item]) return false;
    seen_[item] = true;
    --left_;
    return true;
  }
  bool is_complete() const { return left_ == 0; }
  bool completes(const std::vector<Index>& items) {
    return std::all_of(items.begin(), items.end(), [this](Index item) { return tick(item); }) && is_complete();
  }

private:
  std::vector<bool> seen_;
  std::size_t left_;
};

} // namespace carom::detail
