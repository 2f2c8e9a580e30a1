#include "scene/gas/soft_balls.hpp"

namespace carom::detail {
namespace {

/// Of the smaller radius: pairs with a narrower gap are listed.
constexpr float pair_margin = 0.6F;
/// Of the margin: the list is stale once the typical ball has gone this far. Beyond it, pairs that meet unseen heat the
/// gas.
constexpr double stale_travel = 0.25;
constexpr int most_throws = 100;

void count_overlap(Overlaps& overlaps, float overlap, float reach) {
  if (overlap > overlaps.worst_strain * reach) overlaps.worst_strain = overlap / reach;
}

} // namespace

/// Half of the new ball's radius is let in, since gaps that hold all of it may be too rare to share out the balls.
template <int D> bool SoftBalls<D>::is_covered(const Ticks<D>& point, float radius) const {
  bool covered = false;
  for (const SizeGrid<D>& grid : grids_) {
    grid.for_each_near(point, grid.largest_radius() + radius, [&](Index first, Index end) {
      for (Index i = first; i < end && !covered; ++i)
        covered = balls_[i].distance_squared(point) < square(balls_[i].radius + radius / 2);
    });
  }
  return covered;
}

template <int D> void SoftBalls<D>::add(float radius, Index source, Random& random) {
  const double inset = walls_ ? radius : 0;
  Ticks<D> point{};
  for (int throws = 0; throws == 0 || (throws < most_throws && is_covered(point, radius)); ++throws) {
    for (std::uint32_t& coordinate : point)
      coordinate = static_cast<std::uint32_t>(random.uniform(inset, ticks_a_side - 1 - inset));
  }
  balls_.push_back({.position = point, .radius = radius, .source = source});
}

template <int D> void SoftBalls<D>::close_class() {
  grids_.emplace_back(balls_, grids_.empty() ? 0 : grids_.back().end(), 2 * most_swelling + pair_margin);
}

template <int D> void SoftBalls<D>::list_partners(Index ball, const SizeGrid<D>& grid, Index lowest) {
  constexpr std::size_t spare = 4096;
  const SoftBall<D> own = balls_[ball];
  const auto range = [&](float radius) {
    return most_swelling * (own.radius + radius) + pair_margin * std::min(own.radius, radius);
  };
  Index listed = partners_end_[ball];
  grid.for_each_near(own.position, range(grid.largest_radius()), [&](Index first, Index end) {
    first = std::max(first, lowest);
    if (first >= end) return;
    if (listed + (end - first) > partners_.size()) partners_.resize(listed + (end - first) + spare);
    // Writing every candidate, and keeping only the near ones, avoids a branch that cannot be predicted.
    for (Index other = first; other < end; ++other) {
      partners_[listed] = other;
      listed += balls_[other].distance_squared(own.position) < square(range(balls_[other].radius)) ? 1 : 0;
    }
  });
  partners_end_[ball] = listed;
}

template <int D> void SoftBalls<D>::find_pairs() {
  loads_ = std::vector<Load>(); // makes room for sorting
  for (SizeGrid<D>& grid : grids_) grid.sort(balls_);
  loads_.resize(balls_.size());
  travels_.assign(balls_.size(), 0);
  partners_.reserve((D == 2 ? 5 : 12) * balls_.capacity());
  partners_end_.resize(balls_.size());
  for (std::size_t size_class = 0; size_class < grids_.size(); ++size_class) {
    const SizeGrid<D>& grid = grids_[size_class];
    for (Index ball = grid.first(); ball < grid.end(); ++ball) {
      partners_end_[ball] = ball == 0 ? 0 : partners_end_[ball - 1];
      for (std::size_t larger = 0; larger < size_class; ++larger) list_partners(ball, grids_[larger], 0);
      list_partners(ball, grid, ball + 1);
    }
  }
}

/// Opposite walls are the two faces of one plane in the periodic box. Balls clear of it cannot touch across it.
template <int D> void SoftBalls<D>::push_from_walls(Index ball, float swelling, Overlaps& overlaps) {
  const float reach = swelling * balls_[ball].radius;
  for (int axis = 0; axis < D; ++axis) {
    const float offset = ticks_between(0, balls_[ball].position[axis]);
    const float overlap = reach - std::abs(offset);
    if (overlap <= 0) continue;
    loads_[ball].force[axis] += std::copysign(overlap, offset);
    loads_[ball].contacts += 1;
    overlaps.energy += square(overlap) / 2;
    overlaps.virial += overlap * reach;
    count_overlap(overlaps, overlap, reach);
  }
}

template <int D> Overlaps SoftBalls<D>::push(float swelling) {
  std::fill(loads_.begin(), loads_.end(), Load{});
  Overlaps overlaps;
  Index pair = 0;
  for (Index ball = 0; ball < balls_.size(); ++ball) {
    const SoftBall<D> own = balls_[ball];
    Load load = loads_[ball];
    float squares = 0;
    float virial = 0;
    // Half of the listed pairs overlap, so a branch on that would cost more than it saves.
    for (; pair < partners_end_[ball]; ++pair) {
      const SoftBall<D>& other = balls_[partners_[pair]];
      std::array<float, D> offset{};
      for (int axis = 0; axis < D; ++axis) offset[axis] = ticks_between(own.position[axis], other.position[axis]);
      offset[0] += 0.5F; // parts balls that lie on one point
      const float distance = std::sqrt(std::inner_product(offset.begin(), offset.end(), offset.begin(), 0.0F));
      const float reach = swelling * (own.radius + other.radius);
      const auto contact = static_cast<float>(static_cast<int>(distance < reach));
      const float overlap = contact * (reach - distance);
      const float force_a_tick = overlap / distance;
      Load& other_load = loads_[partners_[pair]];
      for (int axis = 0; axis < D; ++axis) {
        load.force[axis] -= force_a_tick * offset[axis];
        other_load.force[axis] += force_a_tick * offset[axis];
      }
      load.contacts += contact;
      other_load.contacts += contact;
      squares += square(overlap);
      virial += overlap * reach;
      count_overlap(overlaps, overlap, reach);
    }
    loads_[ball] = load;
    overlaps.energy += squares / 2;
    overlaps.virial += virial;
    if (walls_) push_from_walls(ball, swelling, overlaps);
  }
  return overlaps;
}

/// Nesterov's accelerated descent. A ball's mass is its number of contacts, so one step suits every size.
template <int D> double SoftBalls<D>::move(float inertia) {
  double fastest_class = 0;
  for (const SizeGrid<D>& grid : grids_) {
    double squares = 0;
    for (Index i = grid.first(); i < grid.end(); ++i) {
      SoftBall<D>& ball = balls_[i];
      const float mobility = 1 / (loads_[i].contacts + 1);
      // A ball that has outrun its listed pairs must not coast on through others.
      const float kept = travels_[i] < pair_margin / 2 * ball.radius ? inertia : 0;
      float speed_squared = 0;
      for (int axis = 0; axis < D; ++axis) {
        const float kick = mobility * loads_[i].force[axis];
        ball.velocity[axis] = kept * ball.velocity[axis] + kick;
        ball.position[axis] += static_cast<std::uint32_t>(static_cast<std::int64_t>(ball.velocity[axis] + kick));
        speed_squared += square(ball.velocity[axis]);
      }
      squares += speed_squared;
      travels_[i] += std::sqrt(speed_squared);
    }
    fastest_class = std::max(fastest_class, std::sqrt(squares / (grid.end() - grid.first())));
  }
  return fastest_class / (stale_travel * pair_margin * grids_.back().largest_radius());
}

template class SoftBalls<2>;
template class SoftBalls<3>;

} // namespace carom::detail
