#include "dynamics/balls/cells.hpp"

#include "dynamics/balls/checklist.hpp"
#include "dynamics/balls/list_search.hpp"
#include "numeric/portable_math.hpp"
#include "system/compiler.hpp"

namespace carom::detail {
namespace {

constexpr Index longest_chain = 5;
/// In cores: the least width, whose margin absorbs round-off.
constexpr double cores_a_cell = 2.02;
/// Of a cell's diagonal: the skin that reaches its corners.
constexpr double cell_skin = 0.53;
/// To pick one by its axis with no branch.
constexpr std::array coordinates{&Vector::x, &Vector::y, &Vector::z};

/// The balls to a cell that ran fastest, or 0 where shells did. `packing` is as if all were of the largest size.
double balls_a_cell(double packing, int dimension) {
  if (packing > (dimension == 2 ? 0.34 : 0.2)) return 0;
  // The longer the flights, the more it pays to cross seldom and scan many.
  const double wanted = dimension == 2 ? 0.8 / std::sqrt(packing) : 0.2 / cube_root(packing);
  return std::clamp(wanted, 0.5, dimension == 2 ? 2.5 : 1.5);
}

} // namespace

std::optional<Cells> Cells::if_they_suit(Balls& balls, const Bounds& domain) {
  if (domain.empty() || balls.count() == 0 || balls.rotors.has_solids() || balls.shear.acts()) return std::nullopt;
  const bool flat = balls.dimension == 2;
  const Vector sides = domain.extent();
  double radius = 0;
  for (const Flight& flight : balls.flights) radius = std::max(radius, flight.radius);
  const double volume_each = sides.x * sides.y * (flat ? 1 : sides.z) / balls.count();
  const double share = balls_a_cell(pi * square(radius) * (flat ? 1 : 4 * radius / 3) / volume_each, balls.dimension);
  if (share == 0) return std::nullopt;
  const double least_width =
      cores_a_cell * balls.core_of(radius) + 1e3 * balls.noise_at(3 * domain.farthest_coordinate(), 0);
  const double width = std::max(least_width, flat ? std::sqrt(share * volume_each) : cube_root(share * volume_each));

  for (int axis = 0; axis < balls.dimension; ++axis) {
    if (!(sides[axis] >= fewest_an_axis * width)) return std::nullopt;
  }
  std::array<int, 3> counts{1, 1, 1};
  for (int axis = 0; axis < balls.dimension; ++axis) counts.at(axis) = static_cast<int>(sides[axis] / width);
  Cells cells(balls);
  const Index grid_cells = cells.lay_out(domain, counts);
  cells.cells_.reserve(with_headroom(grid_cells));
  cells.cells_.resize(grid_cells);
  cells.outlooks_.reserve(with_headroom(balls.count()));
  cells.fit_to_count();
  for (Index ball = 0; ball < balls.count() && !cells.crowded_; ++ball) cells.place(ball);
  if (cells.crowded_) return std::nullopt;
  return cells;
}

Index Cells::lay_out(const Bounds& domain, const std::array<int, 3>& counts) {
  Index stride = 1;
  for (int index = 0; index < balls_->dimension; ++index) {
    Axis& axis = axes_.at(index);
    axis.corner = domain.min[index];
    axis.count = counts.at(index);
    axis.width = domain.extent()[index] / axis.count;
    axis.inverse_width = 1 / axis.width;
    axis.periodic = balls_->periods.lengths[index] > 0;
    axis.keys.clear();
    for (int cell = -2; cell < axis.count + 2; ++cell) {
      const bool beyond = !axis.periodic && (cell < 0 || cell >= axis.count);
      axis.keys.push_back(stride * (beyond ? axis.count : (cell + axis.count) % axis.count));
    }
    stride *= axis.count + (axis.periodic ? 0 : 1);
  }
  return stride;
}

bool Cells::holds(double radius) const {
  return std::all_of(axes_.begin(), axes_.begin() + balls_->dimension,
                     [&](const Axis& axis) { return axis.width >= cores_a_cell * balls_->core_of(radius); });
}

void Cells::place(Index ball) {
  BallRecord& record = balls_->records[ball];
  record.skin = ShortLength::of(cell_skin * diagonal());
  for (int index = 0; index < balls_->dimension; ++index) {
    const Axis& axis = axes_.at(index);
    record.anchor[index] = axis.centre_of(std::clamp(axis.cell_at(balls_->position(ball)[index]), 0, axis.count - 1));
  }
  file(ball);
}

void Cells::file(Index ball) { add(balls_->dimension == 2 ? index_of<2>(ball) : index_of<3>(ball), ball); }
void Cells::unfile(Index ball) { remove(balls_->dimension == 2 ? index_of<2>(ball) : index_of<3>(ball), ball); }

void Cells::add_near(const Bounds& region, std::vector<Index>& found) const {
  std::array<std::vector<Index>, 3> keys{{{}, {}, {0}}};
  // A core is at most half a cell, and the rest is the margin that obstacles are surveyed with.
  const double reach = cell_skin * diagonal() + 0.6 * std::min(axes_[0].width, axes_[1].width);
  for (int index = 0; index < balls_->dimension; ++index) {
    const Axis& axis = axes_.at(index);
    double first = std::ceil((region.min[index] - reach - axis.corner) * axis.inverse_width - 0.5);
    double last = std::floor((region.max[index] + reach - axis.corner) * axis.inverse_width - 0.5);
    if (!axis.periodic) {
      first = std::clamp<double>(first, 0, axis.count);
      last = std::min<double>(last, axis.count - 1);
    } else if (last - first < axis.count - 1) {
      const double turns = std::floor(first / axis.count) * axis.count;
      first = std::clamp<double>(first - turns, 0, axis.count);
      last = std::min(last - turns, first + axis.count - 1);
    } else {
      first = 0;
      last = axis.count - 1;
    }
    keys.at(index).clear();
    for (auto cell = static_cast<int>(first); cell <= last; ++cell)
      keys.at(index).push_back(axis.keys[cell % axis.count + 2]);
  }
  const auto take = [&](const Cell* cell) {
    for (;; cell = &cells_[cell->next()]) {
      found.insert(found.end(), cell->balls.begin(), cell->balls.begin() + cell->count());
      if (cell->next() == 0) return;
    }
  };
  for (const Index z : keys[2]) {
    for (const Index y : keys[1]) {
      for (const Index x : keys[0]) take(&cells_[x + y + z]);
    }
  }
}

template <int Dimension> Index Cells::index_of(Index ball) const {
  Index index = 0;
  for (int axis = 0; axis < Dimension; ++axis) index += *axes_[axis].keys_at(balls_->records[ball].anchor[axis]);
  return index;
}

void Cells::add(Index cell, Index ball) {
  for (Index links = 1; cells_[cell].count() == Cell::room; cell = cells_[cell].next(), ++links) {
    if (cells_[cell].next() != 0) continue;
    if (free_cells_.empty()) {
      free_cells_.push_back(static_cast<Index>(cells_.size()));
      cells_.emplace_back();
    }
    cells_[cell].count_and_next |= free_cells_.back() << 3U;
    free_cells_.pop_back();
    crowded_ = ++overflows_ > 8 + balls_->count() / 50 || links == longest_chain || crowded_;
  }
  cells_[cell].balls[cells_[cell].count()] = ball;
  ++cells_[cell].count_and_next;
}

void Cells::remove(Index cell, Index ball) {
  Cell* last = &cells_[cell];
  Cell* previous = nullptr;
  Index* place = last->balls.data();
  for (;; previous = last, last = &cells_[last->next()]) {
    const unsigned matches = places_among<8>(last, ball) & ((1U << last->count()) - 1);
    if (matches != 0) place = &last->balls[lowest_bit(matches)];
    if (last->next() == 0) break;
  }
  --last->count_and_next;
  *place = last->balls[last->count()];
  if (previous == nullptr || last->count() != 0) return;
  free_cells_.push_back(previous->next());
  previous->count_and_next = Cell::room;
  --overflows_;
}

template <int Dimension> int Cells::cross(Index ball) {
  const Side side = outlooks_[ball].exit;
  const Axis& axis = axes_[side / 2];
  double& centre = balls_->records[ball].anchor.*coordinates[side / 2];
  const Index* keys = axis.keys_at(centre);
  const int step = static_cast<int>(side % 2) * 2 - 1;
  const int cell = axis.cell_at(centre) + step;
  const int turns = (cell == axis.count ? 1 : 0) - (cell < 0 ? 1 : 0);
  if (turns != 0 && !axis.periodic) {
    crowded_ = true; // a point-like ball is at the wall itself, and shells can hold it
    return 0;
  }
  const Index from = index_of<Dimension>(ball);
  remove(from, ball);
  add(from - keys[0] + keys[step], ball);
  centre = axis.centre_of(cell - turns * axis.count);
  return turns;
}

template <int Dimension, class Visit> void Cells::visit_around(Index ball, Visit visit) const {
  const Vector& centre = balls_->records[ball].anchor;
  const Index* xs = axes_[0].keys_at(centre.x);
  const Index* ys = axes_[1].keys_at(centre.y);
  const Index* zs = axes_[2].keys_at(Dimension == 2 ? 0 : centre.z);
  const Cell* const cells = cells_.data();
  const std::array<std::size_t, 3> along{xs[-1], xs[0], xs[1]};
#pragma GCC unroll 9
  for (int row = 0; row < (Dimension == 2 ? 3 : 9); ++row) {
    const Cell* first = cells + ys[row % 3 - 1] + (Dimension == 2 ? 0 : zs[row / 3 - 1]);
    visit(first[along[0]]);
    visit(first[along[1]]);
    visit(first[along[2]]);
  }
}

template <int Dimension, class Visit> void Cells::visit_ahead(Index ball, int steps, Visit visit) const {
  const Side side = outlooks_[ball].exit;
  const auto keys_along = [&](Side axis) {
    axis -= axis >= Side{Dimension} ? Dimension : 0;
    return axes_[axis].keys_at(balls_->records[ball].anchor.*coordinates[axis]);
  };
  const Cell* const layer = cells_.data() + keys_along(side / 2)[steps * (static_cast<int>(side % 2) * 2 - 1)];
  const Index* across = keys_along(side / 2 + 1);
  const Index* up = keys_along(side / 2 + 2);
#pragma GCC unroll 9
  for (int cell = 0; cell < (Dimension == 2 ? 3 : 9); ++cell) {
    visit(layer[across[cell % 3 - 1] + (Dimension == 2 ? 0 : up[cell / 3 - 1])]);
  }
}

template <class VisitCells> std::span<const Index> Cells::gather(Index ball, VisitCells visit_cells) const {
  // Each cell is copied whole, and the next overwrites what was not in use.
  Index* end = gathered_.data();
  Index all_counts = 0;
  const auto take = [&](const Cell& cell) {
    const Index count_and_next = cell.count_and_next;
    std::memcpy(end, &cell, sizeof cell);
    end += count_and_next & Cell::room;
    all_counts |= count_and_next;
  };
  visit_cells(take);
  if (all_counts > Cell::room) [[unlikely]] {
    visit_cells([&](const Cell& cell) {
      if (cell.next() != 0) end = gather_overflow(cell, end);
    });
  }
  std::fill_n(end, 8, ball);
  return {gathered_.data(), static_cast<std::size_t>(end - gathered_.data() + 3) / 4 * 4};
}

Index* Cells::gather_overflow(const Cell& cell, const Index* end) const {
  std::size_t count = end - gathered_.data();
  for (Index next = cell.next(); next != 0; next = cells_[next].next()) {
    if (gathered_.size() < count + 16) gathered_.resize(2 * gathered_.size());
    std::copy_n(cells_[next].balls.begin(), Cell::room, gathered_.data() + count);
    count += cells_[next].count();
  }
  return gathered_.data() + count;
}

template <int Dimension> std::span<const Index> Cells::around(Index ball) const {
  return gather(ball, [&](const auto& visit) { visit_around<Dimension>(ball, visit); });
}

template <int Dimension> std::span<const Index> Cells::ahead(Index ball, int steps) const {
  return gather(ball, [&](const auto& visit) { visit_ahead<Dimension>(ball, steps, visit); });
}

template <int Dimension> void Cells::prefetch(Index ball, bool crossing) const {
  const auto fetch = [](const Cell& cell) { fetch_early(&cell); };
  if (!crossing) return visit_around<Dimension>(ball, fetch);
  visit_ahead<Dimension>(ball, 2, fetch);
  const Side side = outlooks_[ball].exit;
  const Index* keys = axes_[side / 2].keys_at(balls_->records[ball].anchor.*coordinates[side / 2]);
  const Index own = index_of<Dimension>(ball);
  fetch(cells_[own]);
  fetch(cells_[own - keys[0] + keys[static_cast<int>(side % 2) * 2 - 1]]);
}

bool Cells::is_sound(const Bounds& domain) const {
  const int dimension = balls_->dimension;
  if (domain.empty() || outlooks_.size() != balls_->count()) return false;
  std::array<int, 3> counts{1, 1, 1};
  double all = 1;
  for (int axis = 0; axis < dimension; ++axis) {
    counts.at(axis) = axes_.at(axis).count;
    all *= counts.at(axis);
    if (counts.at(axis) < fewest_an_axis || all > static_cast<double>(cells_.size())) return false;
  }
  Cells fresh(*balls_);
  const Index grid_cells = fresh.lay_out(domain, counts);
  if (fresh.axes_ != axes_ || grid_cells > cells_.size()) return false;
  for (Index ball = 0; ball < balls_->count(); ++ball) {
    const BallRecord& record = balls_->records[ball];
    if (outlooks_[ball].exit >= 2U * dimension || !holds(balls_->flights[ball].radius)) return false;
    for (int axis = 0; axis < dimension; ++axis) {
      if (!(record.anchor[axis] > domain.min[axis] &&
            record.anchor[axis] < domain.max[axis] - axes_.at(axis).width / 4))
        return false;
    }
  }
  return are_chains_sound(grid_cells);
}

bool Cells::are_chains_sound(Index grid_cells) const {
  Checklist balls(balls_->count());
  Checklist cells(cells_.size(), grid_cells);
  for (Index first = 0; first < grid_cells; ++first) {
    for (const Cell* cell = &cells_[first];; cell = &cells_[cell->next()]) {
      for (Index k = 0; k < cell->count(); ++k) {
        const Index ball = cell->balls.at(k);
        if (!balls.tick(ball) || (balls_->dimension == 2 ? index_of<2>(ball) : index_of<3>(ball)) != first)
          return false;
      }
      if (cell->next() == 0) break;
      if (cell->count() < Cell::room || !cells.tick(cell->next()) || cells_[cell->next()].count() == 0) return false;
    }
  }
  return balls.is_complete() && cells.completes(free_cells_) &&
         std::all_of(free_cells_.begin(), free_cells_.end(),
                     [this](Index cell) { return cells_[cell].count_and_next == 0; });
}

template int Cells::cross<2>(Index);
template int Cells::cross<3>(Index);
template std::span<const Index> Cells::around<2>(Index) const;
template std::span<const Index> Cells::around<3>(Index) const;
template std::span<const Index> Cells::ahead<2>(Index, int) const;
template std::span<const Index> Cells::ahead<3>(Index, int) const;
template void Cells::prefetch<2>(Index, bool) const;
template void Cells::prefetch<3>(Index, bool) const;

} // namespace carom::detail
