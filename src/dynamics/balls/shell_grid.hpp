// Finds the shells that meet a shell. Shells of any size are filed in a stack of grids, each with
// cells twice as wide as the last. All cells share one hash table, so empty space costs nothing.
#pragma once

#include "dynamics/balls/balls.hpp"
#include "geometry/bounds.hpp"

namespace carom::detail {

inline bool shells_meet(const BallRecord& shell, const Vector& anchor, double reach, const Periods& periods) {
  return length_squared(periods.shortest(shell.anchor - anchor)) < square(shell.reach + reach);
}

class ShellGrid {
public:
  /// `domain` is empty if space is unbounded. Shells of `usual_reach` fit their cells snugly.
  ShellGrid(Balls& balls, const Bounds& domain, double usual_reach);
  void attach(Balls& balls) { balls_ = &balls; }

  void insert(Index ball);
  void remove(Index ball);

  /// Replaces `found` by the filed balls whose shells meet the given one.
  void find(const Vector& anchor, double reach, std::vector<Index>& found) const;

private:
  struct Level {
    int exponent = 0;
    double widest_reach = 0;
    Vector cells_per_length;
    /// Zero where the axis is unbounded.
    std::array<std::int64_t, 3> cells{};
    std::array<std::uint64_t, 3> strides{};
    std::uint64_t first_key = 0;
    std::vector<Index> members;
    /// Holds every member's anchor. Kept only in unbounded space.
    Bounds extent;
  };
  struct Span {
    std::int64_t first = 0;
    std::int64_t count = 1;
  };

  Level& level_for(int exponent);
  std::int64_t cell_along(const Level& level, int axis, double coordinate) const;
  Span span_along(const Level& level, int axis, double centre, double distance) const;
  void find_in(const Level& level, const Vector& anchor, double reach, std::vector<Index>& found) const;

  Balls* balls_;
  Bounds domain_;
  Vector corner_;
  double usual_reach_;
  std::vector<Level> levels_;
  std::vector<Index> slots_;
  std::uint64_t slot_mask_ = 0;
  std::vector<Index> place_in_level_;
};

} // namespace carom::detail
