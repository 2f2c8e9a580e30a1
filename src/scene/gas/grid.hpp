// Finds the near pairs among the soft balls from which a disordered gas is made.
#pragma once

#include "numeric/real.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace carom::detail {

/// Lengths are in ticks, of which the box's side has 2^32, so coordinates wrap by themselves.
inline constexpr double ticks_a_side = 0x1p32;

template <int D> using Ticks = std::array<std::uint32_t, D>;

/// The shortest way from one coordinate to another.
inline float ticks_between(std::uint32_t from, std::uint32_t to) {
  return static_cast<float>(static_cast<std::int32_t>(to - from));
}

template <int D> struct SoftBall {
  Ticks<D> position{};
  std::array<float, D> velocity{};
  float radius = 0;
  /// Its index in the gas.
  Index source = 0;

  float distance_squared(const Ticks<D>& point) const {
    float sum = 0;
    for (int axis = 0; axis < D; ++axis) sum += square(ticks_between(position[axis], point[axis]));
    return sum;
  }
};

/// Cells over a stretch of the list of balls. Each class of sizes has its own, so that no cell holds many balls.
template <int D> class SizeGrid {
public:
  /// For the balls from `first` to the end. Its cells are at least `width` of the largest radius wide.
  SizeGrid(const std::vector<SoftBall<D>>& balls, Index first, float width)
      : first_(first), end_(static_cast<Index>(balls.size())) {
    for (Index i = first_; i < end_; ++i) largest_radius_ = std::max(largest_radius_, balls[i].radius);
    const double most_across = ticks_a_side / (width * largest_radius_);
    while (across_ + 1 <= most_across && cells(across_ + 1) <= 2 * (end_ - first_)) ++across_;
  }

  Index first() const { return first_; }
  Index end() const { return end_; }
  float largest_radius() const { return largest_radius_; }

  /// Puts its balls in the order of their cells, which also keeps neighbours near in memory.
  void sort(std::vector<SoftBall<D>>& balls) {
    const std::vector<SoftBall<D>> unsorted(balls.begin() + first_, balls.begin() + end_);
    starts_.assign(cells(across_) + 1, 0);
    starts_[0] = first_;
    for (const SoftBall<D>& ball : unsorted) ++starts_[cell_of(ball.position)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto ball = unsorted.rbegin(); ball != unsorted.rend(); ++ball)
      balls[--starts_[cell_of(ball->position)]] = *ball;
  }

  /// Calls `visit(first, end)` with stretches of balls that include, once each, all whose centres are within `reach`.
  template <class Visit> void for_each_near(const Ticks<D>& point, float reach, Visit visit) const {
    const auto ticks = static_cast<std::uint64_t>(reach) + 1;
    std::array<Index, 3> low{};
    std::array<Index, 3> span{1, 1, 1};
    for (int axis = 0; axis < D; ++axis) {
      const auto from = static_cast<std::uint32_t>(point[axis] - ticks);
      low[axis] = column_of(from);
      span[axis] = std::min(across_, column_of(from + 2 * ticks) - low[axis] + 1);
    }
    const auto wrapped = [this](Index column) { return column < across_ ? column : column - across_; };
    const Index high = low[0] + span[0];
    for (Index k = 0; k < span[2]; ++k) {
      for (Index j = 0; j < span[1]; ++j) {
        const Index* row = &starts_[(wrapped(low[2] + k) * across_ + wrapped(low[1] + j)) * across_];
        visit(row[low[0]], row[std::min(high, across_)]);
        if (high > across_) visit(row[0], row[high - across_]);
      }
    }
  }

private:
  static Index cells(Index across) { return across * across * (D == 2 ? 1 : across); }
  Index column_of(std::uint64_t coordinate) const { return static_cast<Index>((coordinate * across_) >> 32U); }
  Index cell_of(const Ticks<D>& point) const {
    Index cell = 0;
    for (int axis = D - 1; axis >= 0; --axis) cell = cell * across_ + column_of(point[axis]);
    return cell;
  }

  Index first_;
  Index end_;
  float largest_radius_ = 0;
  Index across_ = 1;
  /// The first ball of each cell, and then `end_`.
  std::vector<Index> starts_;
};

} // namespace carom::detail
