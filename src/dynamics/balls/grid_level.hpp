// One grid of shells. With far more cells than balls it hashes them, so empty space costs nothing.
#pragma once

#include "collision/broad_phase/bounds.hpp"
#include "dynamics/balls/balls.hpp"
#include "system/compiler.hpp"

#include <span>

namespace carom::detail {

class Archive;
class Checklist;

/// What a search has found so far.
struct Finds {
  static constexpr std::size_t slack = 64;
  std::vector<Index> balls;
  std::size_t count = 0;

  Index* room_for(std::size_t more) {
    if (count + more + slack > balls.size()) balls.resize(2 * (count + more + slack));
    return balls.data() + count;
  }
};

/// One cache line holds a cell's shells, roughly, so that a search reads no ball.
struct alignas(64) CellLine {
  static constexpr Index room = 7;

  /// A byte each for x, y and z from the cell's corner, and for the reach, in the grid's units.
  std::array<std::uint32_t, room> shells{};
  /// A bit for each place, from the lowest.
  std::uint32_t filled = 0;
  std::array<Index, room> balls{};
  /// The line that takes what does not fit, or 0.
  Index next = 0;

  Index count() const { return lowest_bit(filled + 1); }
};

class GridLevel {
public:
  GridLevel() = default;
  /// For shells that reach up to `usual_reach` × 2^`exponent`.
  GridLevel(const Balls& balls, const Bounds& domain, double usual_reach, int exponent);

  /// Each grid in use costs every search, so the usual one also takes shells that are somewhat small for it.
  static int exponent_for(double reach, double usual_reach) {
    int exponent = 0;
    if (reach < 0.35 * usual_reach || reach > usual_reach) std::frexp(reach / usual_reach, &exponent);
    return exponent;
  }

  int exponent() const { return exponent_; }
  bool empty() const { return members_ == 0; }

  template <int Dimension> void insert(const Balls& balls, Index ball);
  template <int Dimension> void remove(const Balls& balls, Index ball);
  template <int Dimension> void find(const Balls& balls, const Vector& anchor, double reach, Finds& finds) const;
  /// The cells that a search from there will read.
  template <int Dimension> void prefetch(const Vector& anchor) const;

  void persist(Archive& archive);
  /// Of a state that was loaded. It ticks off its balls.
  bool is_sound(const Balls& balls, const Bounds& domain, double usual_reach, Checklist& filed) const;

private:
  struct Axis {
    double corner = 0;
    double cells_per_length = 0;
    /// At most 255.
    double units_per_cell = 0;
    /// In cells. A point beyond a wall counts as on it, which brings no two points farther apart.
    double lowest = -1e16;
    double highest = 1e16;
    /// Zero where the axis is unbounded.
    std::int64_t cells = 0;
    std::uint64_t stride = 0;

    double in_cells(double coordinate) const {
      return std::min(std::max((coordinate - corner) * cells_per_length, lowest), highest);
    }
    /// The cell before the one that holds the place, unless that puts one of the three beyond a wall.
    std::int64_t first_of_three(double place) const {
      return rounded_down(std::min(std::max(place, lowest + 1), highest - 1)) - 1;
    }
    template <class Cells>
    void fill(Cells& span, int index, double middle, std::int64_t first, std::int64_t count) const;
    /// Its share of a cell's key.
    std::uint64_t key(std::int64_t cell) const {
      while (static_cast<std::uint64_t>(cell) > static_cast<std::uint64_t>(cells - 1)) [[unlikely]]
        cell += cell < 0 ? cells : -cells;
      return static_cast<std::uint64_t>(cell) * stride;
    }
    void persist(Archive& archive);
    bool operator==(const Axis&) const = default;
  };

  static std::int64_t rounded_down(double value) {
    const auto truncated = static_cast<std::int64_t>(value);
    return truncated - (value < static_cast<double>(truncated) ? 1 : 0);
  }

  /// Returns the count of its lines, before any overflow or rehashing.
  std::size_t lay_out(const Balls& balls, const Bounds& domain, double usual_reach, int exponent);
  /// The line of the ball's cell, and its shell as that holds it.
  template <int Dimension> std::pair<Index, std::uint32_t> entry_of(const Balls& balls, Index ball) const;
  bool is_line_sound(const Balls& balls, const CellLine& line, Index first, double usual_reach, Checklist& filed) const;
  template <int Dimension> void add(const Balls& balls, Index ball);
  template <int Dimension> void rehash(const Balls& balls, std::size_t size);
  template <int Dimension> void search_around(const Vector& anchor, std::uint64_t reach, Finds& finds) const;
  template <int Dimension>
  bool search_widely(const Vector& anchor, double distance, std::uint64_t reach, Finds& finds) const;
  void make_lines(std::size_t size);
  void add_all(Finds& finds) const;

  int exponent_ = 0;
  double widest_reach_ = 0;
  double units_per_length_ = 0;
  std::array<Axis, 3> axes_{};
  bool hashed_ = false;
  /// It has three cells or more along each axis.
  bool is_roomy_ = true;
  /// Picks a cell's line from its key.
  std::uint64_t mask_ = ~std::uint64_t{0};
  Index members_ = 0;
  /// One for each cell or hash, and then those for overflow.
  LargeArray<CellLine> lines_;
  std::vector<Index> free_lines_;
};

} // namespace carom::detail
