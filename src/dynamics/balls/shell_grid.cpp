#include "dynamics/balls/shell_grid.hpp"

namespace carom::detail {
namespace {

/// Odd numbers with no pattern, so that cells which share a key are astronomically far apart.
constexpr std::array<std::uint64_t, 3> scattered{1, 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F};
constexpr std::uint64_t level_stride = 0x165667B19E3779F9;
constexpr double most_cells_an_axis = 1e15;

} // namespace

ShellGrid::ShellGrid(Balls& balls, const Bounds& domain, double usual_reach)
    : balls_(&balls), domain_(domain), corner_(domain.empty() ? Vector{} : domain.min), usual_reach_(usual_reach),
      place_in_level_(balls.count()) {
  std::size_t slots = 64;
  while (slots < balls.count()) slots *= 2;
  slots_.assign(slots, no_index);
  slot_mask_ = slots - 1;
}

ShellGrid::Level& ShellGrid::level_for(int exponent) {
  for (Level& level : levels_) {
    if (level.exponent == exponent) return level;
  }
  Level& level = levels_.emplace_back();
  level.exponent = exponent;
  level.widest_reach = std::ldexp(usual_reach_, exponent);
  level.first_key = static_cast<std::uint64_t>(exponent) * level_stride;
  level.strides = scattered;
  double total_cells = 1;
  for (int axis = 0; axis < balls_->dimension; ++axis) {
    level.cells_per_length[axis] = 1 / (2 * level.widest_reach);
    if (domain_.empty()) continue;
    const double side = domain_.extent()[axis];
    const double cells = std::clamp(std::floor(side / (2 * level.widest_reach)), 1.0, most_cells_an_axis);
    level.cells[axis] = static_cast<std::int64_t>(cells);
    level.cells_per_length[axis] = cells / side;
    total_cells *= cells;
  }
  // Where the cells nearly fit the table, number them in order, so that neighbours stay near.
  if (!domain_.empty() && total_cells <= 4 * static_cast<double>(slots_.size())) {
    level.strides = {1, static_cast<std::uint64_t>(level.cells[0]),
                     static_cast<std::uint64_t>(level.cells[0] * level.cells[1])};
  }
  return level;
}

std::int64_t ShellGrid::cell_along(const Level& level, int axis, double coordinate) const {
  const double cell = (coordinate - corner_[axis]) * level.cells_per_length[axis];
  const auto truncated = static_cast<std::int64_t>(std::clamp(cell, -1e18, 1e18));
  return truncated - (cell < static_cast<double>(truncated) ? 1 : 0);
}

void ShellGrid::insert(Index ball) {
  BallRecord& record = balls_->records[ball];
  int exponent = 0;
  std::frexp(record.reach / usual_reach_ * (1 - 1e-12), &exponent);
  Level& level = level_for(exponent);
  record.level = static_cast<std::int16_t>(exponent);
  record.cell = level.first_key;
  for (int axis = 0; axis < balls_->dimension; ++axis) {
    std::int64_t cell = cell_along(level, axis, record.anchor[axis]);
    if (level.cells[axis] > 0) cell = std::clamp<std::int64_t>(cell, 0, level.cells[axis] - 1);
    record.cell += static_cast<std::uint64_t>(cell) * level.strides[axis];
  }
  Index& first = slots_[record.cell & slot_mask_];
  record.next_in_slot = first;
  first = ball;
  place_in_level_[ball] = static_cast<Index>(level.members.size());
  level.members.push_back(ball);
  if (domain_.empty()) level.extent.include(record.anchor);
}

void ShellGrid::remove(Index ball) {
  const BallRecord& record = balls_->records[ball];
  Index* link = &slots_[record.cell & slot_mask_];
  while (*link != ball) link = &balls_->records[*link].next_in_slot;
  *link = record.next_in_slot;

  Level& level = level_for(record.level);
  place_in_level_[level.members.back()] = place_in_level_[ball];
  level.members[place_in_level_[ball]] = level.members.back();
  level.members.pop_back();
  if (level.members.empty()) level.extent = {};
}

ShellGrid::Span ShellGrid::span_along(const Level& level, int axis, double centre, double distance) const {
  double low = centre - distance;
  double high = centre + distance;
  if (domain_.empty()) {
    low = std::max(low, level.extent.min[axis]);
    high = std::min(high, level.extent.max[axis]);
    if (low > high) return {0, 0};
  }
  std::int64_t first = cell_along(level, axis, low);
  std::int64_t last = cell_along(level, axis, high);
  const std::int64_t cells = level.cells[axis];
  if (balls_->periods.lengths[axis] > 0) {
    if (last - first + 1 >= cells) return {0, cells};
    return {first < 0 ? first + cells : first, last - first + 1};
  }
  if (cells > 0) {
    first = std::clamp<std::int64_t>(first, 0, cells - 1);
    last = std::clamp<std::int64_t>(last, 0, cells - 1);
  }
  return {first, last - first + 1};
}

void ShellGrid::find(const Vector& anchor, double reach, std::vector<Index>& found) const {
  found.clear();
  for (const Level& level : levels_) {
    if (!level.members.empty()) find_in(level, anchor, reach, found);
  }
}

void ShellGrid::find_in(const Level& level, const Vector& anchor, double reach, std::vector<Index>& found) const {
  std::array<Span, 3> spans;
  double cell_count = 1;
  const double distance = (reach + level.widest_reach) * (1 + 1e-9) + balls_->position_noise(anchor, 0);
  for (int axis = 0; axis < balls_->dimension; ++axis) {
    spans[axis] = span_along(level, axis, anchor[axis], distance);
    cell_count *= static_cast<double>(spans[axis].count);
  }
  if (cell_count == 0) return;
  if (cell_count > static_cast<double>(level.members.size())) {
    for (const Index ball : level.members) {
      if (shells_meet(balls_->records[ball], anchor, reach, balls_->periods)) found.push_back(ball);
    }
    return;
  }
  const auto key_along = [&](int axis, std::int64_t step) {
    std::int64_t cell = spans[axis].first + step;
    if (cell >= level.cells[axis]) cell -= level.cells[axis];
    return static_cast<std::uint64_t>(cell) * level.strides[axis];
  };
  for (std::int64_t k = 0; k < spans[2].count; ++k) {
    for (std::int64_t j = 0; j < spans[1].count; ++j) {
      const std::uint64_t row = level.first_key + key_along(2, k) + key_along(1, j);
      for (std::int64_t i = 0; i < spans[0].count; ++i) {
        const std::uint64_t key = row + key_along(0, i);
        for (Index ball = slots_[key & slot_mask_]; ball != no_index;) {
          const BallRecord& record = balls_->records[ball];
          if (record.cell == key && shells_meet(record, anchor, reach, balls_->periods)) found.push_back(ball);
          ball = record.next_in_slot;
        }
      }
    }
  }
}

} // namespace carom::detail
