#pragma once

#include "numeric/real.hpp"

#include <algorithm>

namespace carom::detail {

/// Leads the serial law through every order in turn, like an odometer whose wheels are its choices.
class Script {
public:
  /// Which of so many approaching contacts goes next.
  Index choose(Index options) {
    if (options == 1) return 0;
    if (next_ == choices_.size()) choices_.push_back({0, options});
    return std::min(choices_[next_++].taken, options - 1);
  }

  /// Moves on to the next order. False when all have been tried.
  bool advance() {
    next_ = 0;
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().options) choices_.pop_back();
    return !choices_.empty();
  }

private:
  struct Choice {
    Index taken = 0;
    Index options = 0;
  };

  std::vector<Choice> choices_;
  std::size_t next_ = 0;
};

} // namespace carom::detail
