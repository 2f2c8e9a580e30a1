#pragma once

#include "collision/broad_phase/dynamic_tree.hpp"

namespace carom::detail {

/// The region, cut down to one period along each axis on which it is longer. It then meets the same things.
inline Bounds within_one_period(Bounds region, const Vector& period) {
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0 || region.max[axis] - region.min[axis] < period[axis]) continue;
    region.min[axis] = 0;
    region.max[axis] = period[axis];
  }
  return region;
}

/// Calls `visit(id)`, once or more, for each item that meets the region or one of its periodic images.
template <class Visit>
void query_periodically(const DynamicTree& tree, const Bounds& region, const Vector& period, Visit visit) {
  const Bounds cut = within_one_period(region, period);
  for_each_image(tree.bounds(), cut, period,
                 [&](const Vector& counts) { tree.query(cut.shifted(-image_shift(counts, period)), visit); });
}

} // namespace carom::detail
