// Outlines in the plane: tidying, checking, and cutting into convex pieces.
#pragma once

#include "numeric/vector_math.hpp"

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

/// Whether a tidied outline encloses an area without crossing or touching itself.
template <class Real> bool is_simple(const Outline<Real>& outline) {
  const std::size_t count = outline.size();
  if (count < 3) return false;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec<Real>& a = outline[i];
    const Vec<Real>& b = outline[(i + 1) % count];
    if (turn(a, b, outline[(i + 2) % count]) == 0) return false;
    for (std::size_t j = i + 2; j < count - (i == 0 ? 1 : 0); ++j) {
      const Vec<Real>& c = outline[j];
      const Vec<Real>& d = outline[(j + 1) % count];
      const auto apart = [&](int axis) {
        return std::max(a[axis], b[axis]) < std::min(c[axis], d[axis]) ||
               std::max(c[axis], d[axis]) < std::min(a[axis], b[axis]);
      };
      if (apart(0) || apart(1)) continue;
      if (turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0) return false;
    }
  }
  return true;
}

/// Cuts ears off a simple, tidied outline until what is left is convex.
template <class Real> std::vector<Outline<Real>> convex_parts(Outline<Real> outline) {
  std::vector<Outline<Real>> parts;
  const auto at = [&](std::size_t i) -> const Vec<Real>& { return outline[i % outline.size()]; };
  Outline<Real> hollows;
  for (std::size_t start = 0; outline.size() > 3;) {
    hollows.clear();
    for (std::size_t i = 0; i < outline.size(); ++i) {
      if (turn(at(i), at(i + 1), at(i + 2)) <= 0) hollows.push_back(at(i + 1));
    }
    if (hollows.empty()) break;
    const auto is_ear = [&](const Vec<Real>& a, const Vec<Real>& b, const Vec<Real>& c) {
      return turn(a, b, c) > 0 && std::none_of(hollows.begin(), hollows.end(), [&](const Vec<Real>& p) {
               return p != a && p != c && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0;
             });
    };
    const std::size_t end = start + outline.size();
    while (start < end && !is_ear(at(start), at(start + 1), at(start + 2))) ++start;
    if (start == end) break; // only slivers within round-off are left
    parts.push_back({at(start), at(start + 1), at(start + 2)});
    // Moving on, rather than fanning out from one vertex, keeps the pieces short.
    start = (start + 1) % outline.size();
    outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(start));
  }
  parts.push_back(std::move(outline));
  return parts;
}

} // namespace carom::detail
