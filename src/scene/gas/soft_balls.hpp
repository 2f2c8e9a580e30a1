// Soft balls that push each other apart, in a periodic box or between walls.
#pragma once

#include "numeric/random.hpp"
#include "scene/gas/grid.hpp"

namespace carom::detail {

/// The most that the radii may be swollen.
inline constexpr float most_swelling = 1.02F;

/// How far swollen balls overlap. A contact's strain is its overlap as a share of the sum of its radii.
struct Overlaps {
  double energy = 0;
  /// The energy's rate of growth with the logarithm of the radii.
  double virial = 0;
  float worst_strain = 0;

  /// The share by which the radii must shrink to lose that energy, if the balls are jammed and at rest.
  double jammed_strain() const { return 2 * energy / virial; }
};

template <int D> class SoftBalls {
public:
  SoftBalls(std::size_t capacity, bool walls) : walls_(walls) { balls_.reserve(capacity); }

  /// Puts a ball at a random point outside the earlier classes of balls, which must be larger.
  void add(float radius, Index source, Random& random);
  /// Makes one class of the balls that were added since the last.
  void close_class();

  /// Sorts the balls and lists the near pairs.
  void find_pairs();
  /// Finds the forces among the listed pairs, with the radii `swelling` times as large.
  Overlaps push(float swelling);
  /// Moves the balls by those forces, keeping the share `inertia` of their velocities. Returns how much staler that
  /// made the list of pairs, which is due again at 1.
  double move(float inertia);

  std::vector<SoftBall<D>> release() && { return std::move(balls_); }

private:
  struct Load {
    std::array<float, D> force{};
    float contacts = 0;
  };

  bool is_covered(const Ticks<D>& point, float radius) const;
  void list_partners(Index ball, const SizeGrid<D>& grid, Index lowest);
  void push_from_walls(Index ball, float swelling, Overlaps& overlaps);

  bool walls_;
  std::vector<SoftBall<D>> balls_;
  /// From the largest balls to the smallest.
  std::vector<SizeGrid<D>> grids_;
  std::vector<Load> loads_;
  /// The length of each ball's path since the pairs were listed.
  std::vector<float> travels_;
  /// Each pair once, ball by ball.
  std::vector<Index> partners_;
  std::vector<Index> partners_end_;
};

extern template class SoftBalls<2>;
extern template class SoftBalls<3>;

} // namespace carom::detail
