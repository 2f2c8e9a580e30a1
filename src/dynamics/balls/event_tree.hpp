#pragma once

#include "numeric/real.hpp"

#include <algorithm>
#include <cstring>

namespace carom::detail {

/// Each ball's next event time, as a tournament whose winner is the earliest. A change replays one
/// path, with no branch to mispredict and with every address known from the start. Unlike a
/// calendar it needs no tuning when the rate of events swings, as it does in a collapse.
class EventTree {
public:
  explicit EventTree(Index count) : leaves_(std::max<Index>(count, 1)), nodes_(2 * leaves_, {key_of(infinity), 0}) {}

  Index first() const { return static_cast<Index>(nodes_[1].ball); }
  double first_time() const {
    double time = 0;
    std::memcpy(&time, &nodes_[1].key, sizeof time);
    return time;
  }

  /// `time` must not be negative.
  void set(Index ball, double time) {
    std::uint64_t key = key_of(time);
    std::uint64_t winner = ball;
    std::size_t node = leaves_ + ball;
    nodes_[node] = {key, winner};
    for (; node > 1; node /= 2) {
      const Node rival = nodes_[node ^ 1U];
      const std::uint64_t rival_wins = rival.key < key ? ~std::uint64_t{0} : 0;
      winner ^= (winner ^ rival.ball) & rival_wins;
      key = std::min(key, rival.key);
      nodes_[node / 2] = {key, winner};
    }
  }

  void prefetch(Index ball) const {
    const std::size_t leaf = leaves_ + ball;
    for (unsigned level = 0; level < 3; ++level) __builtin_prefetch(&nodes_[leaf >> level]);
  }

private:
  struct Node {
    std::uint64_t key;
    std::uint64_t ball;
  };

  /// Doubles that are not negative sort as their bits do.
  static std::uint64_t key_of(double time) {
    std::uint64_t key = 0;
    std::memcpy(&key, &time, sizeof key);
    return key & ~(std::uint64_t{1} << 63U);
  }

  std::size_t leaves_;
  std::vector<Node> nodes_;
};

} // namespace carom::detail
