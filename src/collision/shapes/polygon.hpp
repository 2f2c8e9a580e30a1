// Outlines in the plane: tidying, checking, and cutting into convex pieces.
#pragma once

#include "collision/broad_phase/bounds_tree.hpp"

namespace carom::detail {

template <class Real> using Outline = std::vector<Vec<Real>>;

/// 1 if the path a, b, c turns left, -1 if right, and 0 if it is straight to round-off.
template <class Real> int turn(const Vec<Real>& a, const Vec<Real>& b, const Vec<Real>& c) {
  const Real area = cross(b - a, c - b).z;
  const double coordinates = largest_component(a) + largest_component(b) + largest_component(c);
  const double sides = largest_component(b - a) + largest_component(c - b);
  if (magnitude(area) <= allowance<Real>(2 * epsilon * coordinates * sides)) return 0;
  return area > Real(0) ? 1 : -1;
}

/// The same outline anticlockwise, with no repeated vertex and none in the middle of a side.
template <class Real> Outline<Real> tidied(const Outline<Real>& vertices) {
  const auto redundant = [](const Vec<Real>& a, const Vec<Real>& b, const Vec<Real>& c) {
    return turn(a, b, c) == 0 && dot(b - a, c - b) >= Real(0);
  };
  Outline<Real> kept;
  for (const Vec<Real>& vertex : vertices) {
    while (kept.size() >= 2 && redundant(kept[kept.size() - 2], kept.back(), vertex)) kept.pop_back();
    kept.push_back(vertex);
  }
  while (kept.size() >= 3) {
    if (redundant(kept[kept.size() - 2], kept.back(), kept[0])) {
      kept.pop_back();
    } else if (redundant(kept.back(), kept[0], kept[1])) {
      kept.erase(kept.begin());
    } else {
      break;
    }
  }
  Real twice_area(0);
  for (std::size_t i = 2; i < kept.size(); ++i) twice_area += cross(kept[i - 1] - kept[0], kept[i] - kept[0]).z;
  if (twice_area < Real(0)) std::reverse(kept.begin(), kept.end());
  return kept;
}

/// A box round some points, with room for the round-off that `turn` allows.
template <class... Points> Bounds loose_bounds(const Points&... points) {
  Bounds bounds;
  (bounds.include(to_double(points)), ...);
  return bounds.grown(1e-6 * largest_component(bounds.extent()) + 64 * epsilon * bounds.farthest_coordinate());
}

template <class Real> bool sides_meet(const Vec<Real>& a, const Vec<Real>& b, const Vec<Real>& c, const Vec<Real>& d) {
  const auto apart = [&](int axis) {
    return std::max(a[axis], b[axis]) < std::min(c[axis], d[axis]) ||
           std::max(c[axis], d[axis]) < std::min(a[axis], b[axis]);
  };
  return !apart(0) && !apart(1) && turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

/// Whether a tidied outline encloses an area without crossing or touching itself.
template <class Real> bool is_simple(const Outline<Real>& outline) {
  const auto count = static_cast<Index>(outline.size());
  if (count < 3) return false;
  const auto at = [&](Index i) -> const Vec<Real>& { return outline[i % count]; };
  std::vector<BoundsTree::Item> sides;
  sides.reserve(count);
  for (Index i = 0; i < count; ++i) sides.push_back({loose_bounds(at(i), at(i + 1)), i});
  const BoundsTree tree(sides);
  bool simple = true;
  for (Index i = 0; i < count && simple; ++i) {
    simple = turn(at(i), at(i + 1), at(i + 2)) != 0;
    tree.query(sides[i].bounds, [&](Index j) {
      if (j > i + 1 && j + 1 < i + count && sides_meet(at(i), at(i + 1), at(j), at(j + 1))) simple = false;
    });
  }
  return simple;
}

/// What is left of an outline as its ears are cut off.
template <class Real> class EarCutter {
public:
  explicit EarCutter(const Outline<Real>& outline) : outline_(outline), left_(static_cast<Index>(outline.size())) {
    std::vector<BoundsTree::Item> points;
    for (Index i = 0; i < left_; ++i) {
      corners_.push_back({.before = (i + left_ - 1) % left_, .after = (i + 1) % left_});
      points.push_back({loose_bounds(outline[i]), i});
      judge(i);
    }
    if (hollows_ > 0) tree_ = BoundsTree(std::move(points));
  }

  /// Gives no vertices once the rest is convex, or has only slivers within round-off.
  Outline<Real> next_ear() {
    if (left_ <= 3 || hollows_ == 0) return {};
    for (Index tried = 0; tried < left_; ++tried) {
      const Index a = start_;
      const Index b = corners_[a].after;
      const Index c = corners_[b].after;
      start_ = b;
      if (corners_[b].hollow || holds_a_hollow(outline_[a], outline_[b], outline_[c])) continue;
      corners_[b].cut = true;
      corners_[a].after = c;
      corners_[c].before = a;
      --left_;
      judge(a);
      judge(c);
      // Moving on, rather than fanning out from one vertex, keeps the pieces short.
      start_ = c;
      return {outline_[a], outline_[b], outline_[c]};
    }
    return {};
  }

  Outline<Real> rest() const {
    Outline<Real> kept;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      if (!corners_[i].cut) kept.push_back(outline_[i]);
    }
    return kept;
  }

private:
  struct Corner {
    Index before = 0;
    Index after = 0;
    bool hollow = false;
    bool cut = false;
  };

  void judge(Index i) {
    Corner& corner = corners_[i];
    if (corner.hollow) --hollows_;
    corner.hollow = turn(outline_[corner.before], outline_[i], outline_[corner.after]) <= 0;
    if (corner.hollow) ++hollows_;
  }

  bool holds_a_hollow(const Vec<Real>& a, const Vec<Real>& b, const Vec<Real>& c) const {
    bool holds = false;
    tree_.query(loose_bounds(a, b, c), [&](Index i) {
      if (holds || !corners_[i].hollow) return;
      const Vec<Real>& p = outline_[i];
      holds = p != a && p != c && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0;
    });
    return holds;
  }

  const Outline<Real>& outline_;
  std::vector<Corner> corners_;
  BoundsTree tree_;
  Index left_;
  Index hollows_ = 0;
  Index start_ = 0;
};

/// Cuts ears off a simple, tidied outline until what is left is convex.
template <class Real> std::vector<Outline<Real>> convex_parts(const Outline<Real>& outline) {
  std::vector<Outline<Real>> parts;
  EarCutter<Real> cutter(outline);
  for (Outline<Real> ear = cutter.next_ear(); !ear.empty(); ear = cutter.next_ear()) parts.push_back(std::move(ear));
  parts.push_back(cutter.rest());
  return parts;
}

} // namespace carom::detail
