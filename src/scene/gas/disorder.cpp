#include "scene/gas/disorder.hpp"

#include "numeric/interruption.hpp"
#include "scene/gas/soft_balls.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Of the radii: with less swelling than this, the gaps would be too narrow.
constexpr double least_swell = 1e-4;
/// Of the swell: what must be left as a gap in every contact.
constexpr double kept_swell = 0.25;
/// Of the mean distance between balls: smaller ones are placed as if they had this radius, which ticks resolve.
constexpr double least_soft_radius = 2e-3;
constexpr int most_moves = 4000;
constexpr int moves_between_reviews = 50;
/// Of the energy at the last review: with more left, the swollen balls have jammed.
constexpr double stalled_energy = 0.9;
constexpr float most_inertia = 0.99F;
/// A small gas jams at a packing that varies much with chance, so it gets attempts up to this many balls in all.
constexpr std::size_t balls_in_all_attempts = 2000;
constexpr std::size_t most_attempts = 100;
/// Where many equal balls jam. Well above it, a refusal need not wait for them to do so.
constexpr double equal_disks_jam = 0.87;
constexpr double equal_spheres_jam = 0.64;

/// Moves the balls until none touch. Otherwise, returns the share of their radii at which they would just jam.
template <int D> std::optional<double> relax(SoftBalls<D>& balls) {
  double swell = most_swelling - 1;
  double staleness = infinity;
  double reviewed_energy = infinity;
  double free_share = 1;
  int moves_from_rest = 0;
  for (int moves = 0; moves < most_moves; ++moves) {
    Interruptible::poll(Interruptible::stride);
    const auto swelling = static_cast<float>(1 + swell);
    const auto is_clear = [&](const Overlaps& overlaps) {
      return swelling * (1.0 - overlaps.worst_strain) > 1 + kept_swell * swell;
    };
    const bool review = moves % moves_between_reviews == 0;
    Overlaps overlaps = review || staleness > 1 ? Overlaps{} : balls.push(swelling);
    // An old list may miss pairs, which does for moving the balls but not for judging them.
    if (is_clear(overlaps)) {
      balls.find_pairs();
      staleness = 0;
      overlaps = balls.push(swelling);
      if (is_clear(overlaps)) return std::nullopt;
    }
    if (review) {
      free_share = swelling * (1 - overlaps.jammed_strain());
      const double energy_left = overlaps.energy / std::exchange(reviewed_energy, overlaps.energy);
      if (energy_left > 1) {
        moves_from_rest = 0;
      } else if (energy_left > stalled_energy) {
        if (free_share < 1 - swell || swell < 3 * least_swell) break;
        swell /= 3;
        reviewed_energy = infinity;
      }
    }
    // The inertia grows from nothing, so that ever longer waves of density are damped in turn.
    const auto age = static_cast<float>(moves_from_rest++);
    staleness += balls.move(std::min(most_inertia, age / (age + 3)));
  }
  return std::min(free_share, 1.0);
}

/// The balls' indices, in classes whose radii differ less than twofold, the largest first.
std::vector<std::vector<Index>> size_classes(const GasContents& contents, double least_radius) {
  std::vector<std::vector<Index>> classes;
  for (Index ball = 0; ball < contents.gas.count; ++ball) {
    const double ratio = contents.largest_radius / std::max(contents.radius(ball), least_radius);
    const auto halvings = static_cast<std::size_t>(std::max(0, std::ilogb(ratio)));
    classes.resize(std::max(classes.size(), halvings + 1));
    classes[halvings].push_back(ball);
  }
  std::erase_if(classes, [](const std::vector<Index>& members) { return members.empty(); });
  return classes;
}

template <int D> Disorder attempt_disorder(const GasContents& contents, Random& random) {
  const auto packing_at = [&](double share) { return contents.gas.packing * square(share) * (D == 2 ? 1 : share); };
  const double side = contents.side();
  const double widest = 2 * contents.largest_radius * (1 + least_swell);
  if (side <= widest) return {.jammed_packing = packing_at(side / widest)};

  const auto count = static_cast<double>(contents.gas.count);
  const double least_radius = least_soft_radius * side / (D == 2 ? std::sqrt(count) : cube_root(count));
  std::vector<SoftBall<D>> placed;
  {
    SoftBalls<D> balls(contents.gas.count, !contents.gas.periodic);
    // Small balls would take long to get out from under large ones, so the large settle first.
    for (std::vector<Index>& members : size_classes(contents, least_radius)) {
      for (const Index ball : std::exchange(members, {}))
        balls.add(static_cast<float>(std::max(contents.radius(ball), least_radius) / side * ticks_a_side), ball,
                  random);
      balls.close_class();
      if (const std::optional<double> share = relax(balls)) return {.jammed_packing = packing_at(*share)};
    }
    placed = std::move(balls).release();
  }
  return {contents.placed({side, side, D == 2 ? 0 : side}, [&](std::size_t k) {
    Vector position;
    for (int axis = 0; axis < D; ++axis) position[axis] = side / ticks_a_side * placed[k].position[axis];
    return std::pair(placed[k].source, position);
  })};
}

} // namespace

Disorder disordered_balls(const GasContents& contents, Random& random) {
  const double jamming = contents.dimension == 2 ? equal_disks_jam : equal_spheres_jam;
  const bool many_alike = contents.radii.size() == 1 && contents.gas.count > balls_in_all_attempts;
  if (many_alike && contents.gas.packing > jamming + 0.02) return {.jammed_packing = jamming};

  const std::size_t attempts = std::clamp<std::size_t>(balls_in_all_attempts / contents.gas.count, 1, most_attempts);
  double densest = 0;
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    Disorder result =
        contents.dimension == 2 ? attempt_disorder<2>(contents, random) : attempt_disorder<3>(contents, random);
    if (result.balls) return result;
    densest = std::max(densest, result.jammed_packing);
  }
  return {.jammed_packing = densest};
}

} // namespace carom::detail
