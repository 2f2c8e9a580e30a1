#pragma once

#include "collision/broad_phase/periods.hpp"
#include "measure/population.hpp"

namespace carom::detail {

/// A population's centres, sorted into a grid of a few to a cell.
class CellList {
public:
  CellList(const Population& population, const Coordinates& coordinates);

  Index size() const { return static_cast<Index>(sites_.size()); }
  std::uint8_t kind(Index site) const { return kinds_[site]; }
  /// To the nearest image.
  Vector offset(Index from, Index to) const { return periods_.shortest(sites_[to] - sites_[from]); }

  /// Calls `visit(begin, end)` with ranges of sites that hold each one within `reach` of `site` once, and some others.
  template <class Visit> void for_each_range(Index site, double reach, Visit visit) const {
    const Stretch x = stretch(0, sites_[site].x, reach);
    const Stretch y = stretch(1, sites_[site].y, reach);
    const Stretch z = stretch(2, sites_[site].z, reach);
    const auto around = [this](int axis, Index cell) { return cell < cells_[axis] ? cell : cell - cells_[axis]; };
    for (Index k = z.first; k < z.end; ++k) {
      for (Index j = y.first; j < y.end; ++j) {
        const Index* row = &starts_[(around(2, k) * cells_[1] + around(1, j)) * cells_[0]];
        visit(row[x.first], row[std::min(x.end, cells_[0])]);
        if (x.end > cells_[0]) visit(row[0], row[x.end - cells_[0]]);
      }
    }
  }

private:
  /// Cells along an axis. Past the last one they go on from the first.
  struct Stretch {
    Index first = 0;
    Index end = 1;
  };

  Stretch stretch(int axis, double centre, double reach) const;
  Index clamped_cell(int axis, double coordinate) const;

  Periods periods_;
  std::array<Index, 3> cells_{1, 1, 1};
  Vector cells_a_length_;
  /// From the domain's lowest corner.
  std::vector<Vector> sites_;
  std::vector<std::uint8_t> kinds_;
  /// Of each cell's sites, and then their end.
  std::vector<Index> starts_;
};

} // namespace carom::detail
