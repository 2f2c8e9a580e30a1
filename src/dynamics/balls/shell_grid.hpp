// Finds the shells that may meet a shell. Shells of any size are filed in a stack of grids, each with cells twice
// as wide as the last.
#pragma once

#include "dynamics/balls/checklist.hpp"
#include "dynamics/balls/grid_level.hpp"

#include <set>

namespace carom::detail {

class ShellGrid {
public:
  /// `domain` is empty if space is unbounded. Shells of `usual_reach` fit their cells snugly.
  ShellGrid(const Balls& balls, const Bounds& domain, double usual_reach)
      : balls_(&balls), domain_(domain), usual_reach_(usual_reach) {}
  void attach(const Balls& balls) { balls_ = &balls; }

  Vector centre() const { return domain_.empty() ? Vector{} : domain_.centre(); }

  // With the shell that its record holds.
  template <int Dimension> void insert(Index ball) { level_of(ball).insert<Dimension>(*balls_, ball); }
  template <int Dimension> void remove(Index ball) { level_of(ball).remove<Dimension>(*balls_, ball); }

  /// The filed balls whose shells meet the given one, and a few that all but do. A ball may be there more than once.
  /// They are valid until the next call, and `Finds::slack` entries after them can be read.
  template <int Dimension> std::span<Index> find(const Vector& anchor, double reach) {
    return find<Dimension>(anchor, reach, finds_);
  }
  template <int Dimension> std::span<Index> find(const Vector& anchor, double reach, Finds& finds) const {
    finds.count = 0;
    finds.room_for(0);
    for (const GridLevel& level : levels_) {
      if (!level.empty()) level.find<Dimension>(*balls_, anchor, reach, finds);
    }
    return {finds.balls.data(), finds.count};
  }

  template <int Dimension> void prefetch(const Vector& anchor) const { levels_.front().prefetch<Dimension>(anchor); }

  void persist(Archive& archive);
  /// Of a state that was loaded.
  bool is_sound(const Bounds& domain) const {
    if (domain.min != domain_.min || domain.max != domain_.max || !(usual_reach_ > 0 && usual_reach_ < infinity))
      return false;
    Checklist filed(balls_->count());
    std::set<int> exponents;
    return std::all_of(levels_.begin(), levels_.end(),
                       [&](const GridLevel& level) {
                         return exponents.insert(level.exponent()).second &&
                                level.is_sound(*balls_, domain_, usual_reach_, filed);
                       }) &&
           filed.is_complete();
  }

private:
  GridLevel& level_of(Index ball) {
    const int exponent = GridLevel::exponent_for(balls_->reach(ball), usual_reach_);
    for (GridLevel& level : levels_) {
      if (level.exponent() == exponent) return level;
    }
    return levels_.emplace_back(*balls_, domain_, usual_reach_, exponent);
  }

  const Balls* balls_;
  Bounds domain_;
  double usual_reach_;
  std::vector<GridLevel> levels_;
  Finds finds_;
};

} // namespace carom::detail
