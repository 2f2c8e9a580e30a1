// Filing shells. The search is in grid_search.cpp.
#include "dynamics/balls/grid_level.hpp"

#include "dynamics/balls/checklist.hpp"
#include "numeric/portable_math.hpp"
#include "system/compiler.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Odd numbers with no pattern, so that the cells which share a line are far apart.
constexpr std::array<std::uint64_t, 3> scattered{1, 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F};
constexpr std::size_t fewest_lines = 16;
/// Cells are widened, by half at most, until they hold this many of the balls.
constexpr double balls_a_line = 4;

} // namespace

GridLevel::GridLevel(const Balls& balls, const Bounds& domain, double usual_reach, int exponent) {
  make_lines(lay_out(balls, domain, usual_reach, exponent));
}

std::size_t GridLevel::lay_out(const Balls& balls, const Bounds& domain, double usual_reach, int exponent) {
  exponent_ = exponent;
  widest_reach_ = std::ldexp(usual_reach, exponent) * (1 + 1e-9);
  hashed_ = true;
  // A skin is a thousand times the round-off of its place, or more.
  double width = 2 * widest_reach_ * 1.002;
  const Vector sides = domain.extent();
  const bool flat = balls.dimension == 2;
  const auto cells_along = [&](int axis) { return std::clamp(std::floor(sides[axis] / width), 1.0, 1e15); };
  const auto all_cells = [&] { return cells_along(0) * cells_along(1) * (flat ? 1 : cells_along(2)); };
  if (!domain.empty()) {
    const double excess = all_cells() / (balls.planned_count / balls_a_line + fewest_lines);
    const double widening = std::max(1.0, flat ? std::sqrt(excess) : cube_root(excess));
    hashed_ = widening > 1.5;
    if (!hashed_) width *= widening;
  }
  double widest_cell = width;
  std::uint64_t stride = 1;
  for (int index = 0; index < balls.dimension; ++index) {
    Axis& axis = axes_.at(index);
    axis.cells_per_length = 1 / width;
    axis.stride = hashed_ ? scattered.at(index) : stride;
    const bool periodic = balls.periods.lengths[index] > 0;
    if (hashed_ && !periodic) continue;
    axis.corner = domain.min[index];
    axis.cells = static_cast<std::int64_t>(cells_along(index));
    axis.cells_per_length = cells_along(index) / sides[index];
    widest_cell = std::max(widest_cell, 1 / axis.cells_per_length);
    stride *= axis.cells;
    is_roomy_ = is_roomy_ && axis.cells >= 3;
    if (periodic) continue;
    axis.lowest = 0;
    axis.highest = cells_along(index) - 1e-4;
  }
  units_per_length_ = 255 / widest_cell;
  for (int index = 0; index < balls.dimension; ++index) {
    axes_.at(index).units_per_cell = units_per_length_ / axes_.at(index).cells_per_length;
  }
  return hashed_ ? fewest_lines : stride;
}

void GridLevel::make_lines(std::size_t size) {
  lines_ = LargeArray<CellLine>();
  lines_.reserve(2 * size); // so that overflow seldom moves them; what is not touched takes no memory
  lines_.resize(size);
  free_lines_.clear();
  if (hashed_) mask_ = size - 1;
}

template <int Dimension> void GridLevel::insert(const Balls& balls, Index ball) {
  ++members_;
  if (hashed_ && members_ > 3 * mask_) rehash<Dimension>(balls, 2 * (mask_ + 1));
  add<Dimension>(balls, ball);
}

template <int Dimension>
[[gnu::always_inline]] inline std::pair<Index, std::uint32_t> GridLevel::entry_of(const Balls& balls,
                                                                                  Index ball) const {
  std::uint64_t key = 0;
  auto shell = (static_cast<std::uint32_t>(balls.reach(ball) * units_per_length_) + 1) << 24U;
  for (int axis = 0; axis < Dimension; ++axis) {
    const double place = axes_[axis].in_cells(balls.records[ball].anchor[axis]);
    const std::int64_t cell = rounded_down(place);
    key += axes_[axis].key(cell);
    shell |= static_cast<std::uint32_t>((place - static_cast<double>(cell)) * axes_[axis].units_per_cell) << (8 * axis);
  }
  return {static_cast<Index>(key & mask_), shell};
}

template <int Dimension> void GridLevel::add(const Balls& balls, Index ball) {
  auto [index, shell] = entry_of<Dimension>(balls, ball);
  for (; lines_[index].count() == CellLine::room; index = lines_[index].next) {
    if (lines_[index].next != 0) continue;
    if (free_lines_.empty()) {
      free_lines_.push_back(static_cast<Index>(lines_.size()));
      lines_.emplace_back();
    }
    lines_[index].next = free_lines_.back();
    free_lines_.pop_back();
  }
  CellLine& line = lines_[index];
  line.shells[line.count()] = shell;
  line.balls[line.count()] = ball;
  line.filled = 2 * line.filled + 1;
}

template <int Dimension> void GridLevel::remove(const Balls& balls, Index ball) {
  std::uint64_t key = 0;
  for (int axis = 0; axis < Dimension; ++axis) {
    key += axes_[axis].key(rounded_down(axes_[axis].in_cells(balls.records[ball].anchor[axis])));
  }
  CellLine* line = &lines_[key & mask_];
  CellLine* previous = nullptr;
  CellLine* holder = line;
  Index place = 0;
  for (;; previous = line, line = &lines_[line->next]) {
    unsigned matches = 0;
    for (Index k = 0; k < CellLine::room; ++k) matches |= static_cast<unsigned>(line->balls[k] == ball) << k;
    if ((matches & line->filled) != 0) {
      holder = line;
      place = lowest_bit(matches);
    }
    if (line->next == 0) break;
  }
  line->filled /= 2;
  holder->shells[place] = line->shells[line->count()];
  holder->balls[place] = line->balls[line->count()];
  if (previous != nullptr && line->filled == 0) free_lines_.push_back(std::exchange(previous->next, 0));

  --members_;
  if (hashed_ && mask_ >= fewest_lines && members_ < mask_ / 2) rehash<Dimension>(balls, (mask_ + 1) / 2);
}

void GridLevel::add_all(Finds& finds) const {
  Index* out = finds.room_for(members_);
  for (const CellLine& line : lines_) out = std::copy_n(line.balls.begin(), line.count(), out);
  finds.count = out - finds.balls.data();
}

template <int Dimension> void GridLevel::rehash(const Balls& balls, std::size_t size) {
  Finds members;
  add_all(members);
  make_lines(size);
  for (std::size_t k = 0; k < members.count; ++k) add<Dimension>(balls, members.balls[k]);
}

bool GridLevel::is_line_sound(const Balls& balls, const CellLine& line, Index first, double usual_reach,
                              Checklist& filed) const {
  if (line.filled >= 1U << CellLine::room || (line.filled & (line.filled + 1)) != 0) return false;
  for (Index k = 0; k < line.count(); ++k) {
    const Index ball = line.balls.at(k);
    if (!filed.tick(ball) || exponent_for(balls.reach(ball), usual_reach) != exponent_) return false;
    if ((balls.dimension == 2 ? entry_of<2>(balls, ball) : entry_of<3>(balls, ball)) !=
        std::pair(first, line.shells.at(k)))
      return false;
  }
  return line.next == 0 || line.count() == CellLine::room;
}

bool GridLevel::is_sound(const Balls& balls, const Bounds& domain, double usual_reach, Checklist& filed) const {
  constexpr int widest_exponent = 400;
  if (exponent_ < -widest_exponent || exponent_ > widest_exponent) return false;
  GridLevel fresh;
  std::size_t size = fresh.lay_out(balls, domain, usual_reach, exponent_);
  const auto shape = [](const GridLevel& level) {
    return std::tie(level.widest_reach_, level.units_per_length_, level.axes_, level.hashed_, level.is_roomy_);
  };
  if (shape(fresh) != shape(*this)) return false;
  if (hashed_) size = mask_ + 1;
  if ((hashed_ ? size < fewest_lines || (size & mask_) != 0 : mask_ != fresh.mask_) || size > lines_.size())
    return false;
  Checklist lines(lines_.size(), size);
  Index members = 0;
  for (Index first = 0; first < size; ++first) {
    for (const CellLine* line = &lines_[first];; line = &lines_[line->next]) {
      if (!is_line_sound(balls, *line, first, usual_reach, filed)) return false;
      members += line->count();
      if (line->next == 0) break;
      if (!lines.tick(line->next) || lines_[line->next].filled == 0) return false;
    }
  }
  return members == members_ && lines.completes(free_lines_) &&
         std::all_of(free_lines_.begin(), free_lines_.end(),
                     [this](Index line) { return lines_[line].filled == 0 && lines_[line].next == 0; });
}

template void GridLevel::insert<2>(const Balls&, Index);
template void GridLevel::insert<3>(const Balls&, Index);
template void GridLevel::remove<2>(const Balls&, Index);
template void GridLevel::remove<3>(const Balls&, Index);

} // namespace carom::detail
