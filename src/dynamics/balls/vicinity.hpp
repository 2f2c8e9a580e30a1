// Which balls a ball can meet before its next exit: by plain cells in a thin and even gas, and else by shells.
#pragma once

#include "dynamics/balls/cells.hpp"
#include "dynamics/balls/shells.hpp"

namespace carom::detail {

struct Exit {
  double wait = infinity;
  /// Of a cell.
  Cells::Side side = 0;
};

/// It has one or the other.
struct Vicinity {
  std::optional<Cells> cells;
  std::optional<Shells> shells;
  /// The shifts to the periodic images that may be hit besides the nearest. There are some only in
  /// a domain a few balls wide.
  std::vector<Vector> further_images;

  void attach(Balls& balls) {
    if (cells) cells->attach(balls);
    if (shells) shells->attach(balls);
  }

  void persist(Archive& archive, Balls& balls);

  // For edits. A ball is filed with the cell or shell that its record holds.
  void fit_to_count() {
    if (cells) cells->fit_to_count();
    if (shells) shells->fit_to_count();
  }
  void file(Index ball) {
    if (cells) cells->file(ball);
    if (shells) shells->file(ball);
  }
  void unfile(Index ball) {
    if (cells) cells->unfile(ball);
    if (shells) shells->unfile(ball);
  }
  void add_near(const Bounds& region, std::vector<Index>& found) const {
    if (cells) cells->add_near(region, found);
    if (shells) shells->add_near(region, found);
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access)
  /// As a scan takes them.
  template <int Dimension> std::span<const Index> padded(Index ball) const {
    return cells ? cells->around<Dimension>(ball) : shells->neighbours().padded(ball);
  }
  /// The ball itself may be among them. Valid until the next call.
  std::span<const Index> of(Index ball, int dimension) const {
    if (!cells) return shells->neighbours().of(ball);
    return dimension == 2 ? padded<2>(ball) : padded<3>(ball);
  }

  template <int Dimension>
  Exit exit_of(Index ball, const Point<Dimension>& position, const Point<Dimension>& velocity) const {
    if (!cells) return {shells->wait_for_exit(ball, position, velocity)};
    const auto [wait, side] = cells->exit_of(ball, position, velocity);
    return {wait, side};
  }
  // NOLINTEND(bugprone-unchecked-optional-access)
};

} // namespace carom::detail
