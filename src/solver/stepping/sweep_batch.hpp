// Contacts in batches of eight that share no body, and one Gauss–Seidel sweep over some batches.
//
// The numbers are single, since they hold only what a step adds to the motion that was predicted. Each lane does the
// same operations whatever the processor's width, so the bits are the same everywhere.
#pragma once

#include "numeric/real.hpp"

#include <array>
#include <span>

namespace carom::detail {

inline constexpr Index lane_count = 8;
template <class Number> using ByLane = std::array<Number, lane_count>;

/// The linear part, and the angular part in coordinates in which the inertia is 1. In 2D they are the first three
/// numbers. In 3D they start at 0 and at 4.
template <int Dimension> struct alignas(Dimension == 2 ? 16 : 32) SweepVelocity {
  static constexpr std::size_t angular = Dimension == 2 ? 2 : 4;
  std::array<float, Dimension == 2 ? 4 : 8> parts{};
};

template <int Dimension> struct alignas(32) SweepBatch {
  static constexpr std::size_t spins = Dimension == 2 ? 1 : 3;

  struct Row {
    std::array<ByLane<float>, Dimension> direction;
    std::array<ByLane<float>, spins> turn_a;
    std::array<ByLane<float>, spins> turn_b;
    /// While the velocities are zero.
    ByLane<float> slack;
    ByLane<float> impulse;
    /// Its change from the last sweep but one.
    ByLane<float> trend;
  };

  /// A lane with no contact, and a body that cannot move, have a velocity that stays zero.
  ByLane<Index> a;
  ByLane<Index> b;
  ByLane<float> inverse_mass_a;
  ByLane<float> inverse_mass_b;
  /// Of the first row's impulse. In a batch of resistances it is a share of the contact's, either way.
  ByLane<float> least;
  ByLane<float> most;
  /// The other rows' impulse is at most this share of the contact's.
  ByLane<float> friction;
  /// The speed that a unit impulse gives the first row and at most the others, and the impulse that a sweep gives them
  /// for a unit of speed.
  std::array<ByLane<float>, 2> response;
  std::array<ByLane<float>, 2> gain;
  /// The normal, and then the tangents.
  std::array<Row, Dimension> rows;
};

/// Of the changes that a sweep made.
struct SweepResidual {
  /// Of the speeds.
  float squares = 0;
  /// The largest speed among the normals.
  float worst = 0;
  /// The normals' impulses times the speeds at which they still part. It is about twice the energy of a false rebound.
  float rebound = 0;
};

template <int Dimension> struct SweepTask {
  std::span<SweepBatch<Dimension>> batches;
  /// Empty, or for each batch the rows that resist its spinning and then its rolling.
  std::span<SweepBatch<Dimension>> resistances;
  std::span<const Index> order;
  std::span<SweepVelocity<Dimension>> velocities;
  /// The share of its trend that each impulse first moves on by. The velocities have done so already.
  float momentum = 0;
};

/// Brings each contact in turn to Coulomb's law.
template <int Dimension> SweepResidual sweep(const SweepTask<Dimension>& task);
/// Adds each row's `trend` to its impulse and to the velocities.
template <int Dimension> void apply_trends(const SweepTask<Dimension>& task);

} // namespace carom::detail
