// Makes pieces that lie flush act as one surface.
//
// 1. A corner that a flush neighbour covers makes no contact.
// 2. Where a tip lands on a seam, the corners on both sides take the directions that most of them share. A ball there
//    touches both sides.
// 3. Between two rigid wholes, a seam inside a flat overlap is no corner of it, and touches that
//    coincide are one.
#pragma once

#include "collision/manifold/touch.hpp"

#include <numeric>

#include <functional>

namespace carom::detail {

/// Whether `piece` stays behind the surface that `cover` shows in the direction `outward`.
template <class Real>
bool is_flush_behind(const Piece<Real>& piece, const Piece<Real>& cover, const Vec<Real>& outward, double within) {
  const double proud = to_double(piece.core_reach(outward) - cover.core_reach(outward)) / rough_length(outward);
  return proud + to_double(piece.radius - cover.radius) <= within;
}

/// Numbers the wholes among a few touches. Fixed bodies that do not turn and have one velocity are one whole.
class Wholes {
public:
  /// The first such body that it was asked about.
  Index of_scenery(Index body, const Vector& velocity) {
    for (const auto& [known, first] : seen_) {
      if (known == velocity) return first;
    }
    return seen_.emplace_back(velocity, body).second;
  }

private:
  std::vector<std::pair<Vector, Index>> seen_;
};

template <class Real> class Seams {
public:
  /// `whole_of` maps each body to a number that it shares with those that move as one with it.
  Seams(const std::vector<Piece<Real>>& pieces, std::function<Index(Index)> whole_of, std::vector<Touch<Real>>& touches)
      : pieces_(pieces), whole_of_(std::move(whole_of)), touches_(touches), dropped_(touches.size(), 0) {}

  void hide() {
    cover_corners();
    for (Touch<Real>& touch : touches_) choose_direction(touch);
    merge_within_wholes();
    std::size_t next = 0;
    std::erase_if(touches_, [&](const Touch<Real>&) { return dropped_[next++] != 0; });
  }

private:
  /// A touch as one of its two bodies sees it.
  struct View {
    Index whole = 0;
    Index touch = 0;
    bool reversed = false;
  };

  Index whole(Index piece) const { return whole_of_(pieces_[piece].body); }

  /// The touch turned so that the viewer is `a`.
  Touch<Real> seen(const View& view) const {
    Touch<Real> touch = touches_[view.touch];
    if (view.reversed) touch.reverse();
    return touch;
  }

  static double slack(const Touch<Real>& touch) { return touch.tolerance + std::abs(touch.gap); }

  bool reaches(const Touch<Real>& touch, const Vec<Real>& point, double within) const {
    return distance_to(pieces_[touch.b], point - touch.shift) <= within;
  }

  /// If not, the touch is on another side of its piece, and covers nothing at the point.
  static bool is_in_plane_of(const Touch<Real>& touch, const Vec<Real>& point, double within) {
    const Vector offset = to_double(point - touch.point);
    return std::abs(dot(offset, unit(to_double(touch.direction)))) <= within + lying_flat * length(offset);
  }

  void cover_corners() {
    if (std::none_of(touches_.begin(), touches_.end(), [](const Touch<Real>& t) { return t.sharpness > 0; })) return;
    std::vector<View> views;
    votes_.resize(touches_.size());
    for (Index i = 0; i < touches_.size(); ++i) {
      votes_[i].assign(touches_[i].choices.size(), 0);
      if (pieces_[touches_[i].b].core != Core::point) views.push_back({whole(touches_[i].a), i, false});
      if (pieces_[touches_[i].a].core != Core::point) views.push_back({whole(touches_[i].b), i, true});
    }
    std::stable_sort(views.begin(), views.end(), [](const View& p, const View& q) { return p.whole < q.whole; });
    for (std::size_t first = 0, end = 0; first < views.size(); first = end) {
      std::vector<Touch<Real>> around;
      for (; end < views.size() && views[end].whole == views[first].whole; ++end) around.push_back(seen(views[end]));
      for (std::size_t i = first; i < end; ++i) {
        if (around[i - first].sharpness > 0) cover_corner(views[i], around[i - first], around);
      }
    }
    for (Index i = 0; i < touches_.size(); ++i) keep_most_shared(touches_[i], votes_[i]);
  }

  void cover_corner(const View& view, const Touch<Real>& corner, const std::vector<Touch<Real>>& around) {
    for (const Touch<Real>& other : around) {
      const double within = slack(corner) + slack(other);
      if ((other.b == corner.b && other.shift == corner.shift) || !reaches(other, corner.point, within)) continue;
      const Piece<Real> piece = pieces_[corner.b].shifted(corner.shift - other.shift);
      if (other.sharpness < corner.sharpness) {
        if (!is_in_plane_of(other, corner.point, within)) continue;
        const bool inner_corner = piece.body == pieces_[other.b].body && !corner.choices.empty();
        // Right on a seam, round-off must not decide which of two bodies a ball strikes.
        const bool on_seam = pieces_[corner.a].core == Core::point && whole(corner.b) != whole(other.b) &&
                             rough_length(other.point - corner.point) <= within;
        if (inner_corner || (!on_seam && is_flush_behind(piece, pieces_[other.b], -other.direction, within)))
          dropped_[view.touch] = 1;
      } else {
        for (std::size_t k = 0; k < corner.choices.size(); ++k) {
          const auto shared = [&](const Vec<Real>& theirs) { return same_direction(corner.choices[k], theirs); };
          votes_[view.touch][k] += std::any_of(other.choices.begin(), other.choices.end(), shared) ? 1 : 0;
        }
      }
    }
  }

  static void keep_most_shared(Touch<Real>& touch, const std::vector<int>& votes) {
    if (votes.empty()) return;
    const int most = *std::max_element(votes.begin(), votes.end());
    std::size_t next = 0;
    std::erase_if(touch.choices, [&](const Vec<Real>&) { return votes[next++] < most; });
  }

  /// Corner against corner, the middle direction is the one that favours neither.
  static void choose_direction(Touch<Real>& touch) {
    if (touch.choices.empty()) return;
    Vec<Real> sum;
    for (const Vec<Real>& choice : touch.choices) sum += unit(choice);
    // Thin segments that meet end on are separated from both sides, and those cancel.
    if (rough_length(sum) > tolerance::same_direction) touch.direction = sum;
  }

  void merge_within_wholes() {
    std::vector<std::pair<Index, View>> views;
    for (Index i = 0; i < touches_.size(); ++i) {
      const Index a = whole(touches_[i].a);
      const Index b = whole(touches_[i].b);
      if (!dropped_[i]) views.push_back({std::max(a, b), {std::min(a, b), i, b < a}});
    }
    const auto key = [](const auto& entry) { return std::pair(entry.second.whole, entry.first); };
    std::stable_sort(views.begin(), views.end(), [&](const auto& p, const auto& q) { return key(p) < key(q); });
    for (std::size_t first = 0, end = 0; first < views.size(); first = end) {
      while (end < views.size() && key(views[end]) == key(views[first])) ++end;
      if (end - first == 1) continue;
      std::vector<Touch<Real>> between;
      for (std::size_t i = first; i < end; ++i) between.push_back(seen(views[i].second));
      for (std::size_t i = first; i < end; ++i) dropped_[views[i].second.touch] = is_needless(between, i - first);
    }
  }

  bool is_needless(const std::vector<Touch<Real>>& between, std::size_t index) const {
    const Touch<Real>& touch = between[index];
    const Vector normal = unit(to_double(touch.direction));
    std::vector<Vector> spokes; // to the other touches of the same flat overlap
    bool on_seam = false;
    for (std::size_t i = 0; i < between.size(); ++i) {
      const Touch<Real>& other = between[i];
      const Vector spoke = to_double(other.point - touch.point);
      const double within = slack(touch) + slack(other);
      if (i == index || std::abs(dot(spoke, normal)) > within || !same_direction(touch.direction, other.direction))
        continue;
      if (length(spoke) > within) {
        spokes.push_back(unit(spoke));
      } else if (i < index) {
        return true;
      }
      on_seam =
          on_seam || ((other.a != touch.a || other.b != touch.b || other.shift != touch.shift) &&
                      reaches(other, touch.point, within) && distance_to(pieces_[other.a], touch.point) <= within);
    }
    return on_seam && !fit_half_plane(spokes, normal);
  }

  /// Whether the spokes span less than half a turn, which makes their hub a corner.
  static bool fit_half_plane(const std::vector<Vector>& spokes, const Vector& normal) {
    return spokes.empty() || std::any_of(spokes.begin(), spokes.end(), [&](const Vector& first) {
             return std::all_of(spokes.begin(), spokes.end(), [&](const Vector& spoke) {
               const double sine = dot(cross(first, spoke), normal);
               return sine > tolerance::same_direction || (sine >= -tolerance::same_direction && dot(first, spoke) > 0);
             });
           });
  }

  const std::vector<Piece<Real>>& pieces_;
  std::function<Index(Index)> whole_of_;
  std::vector<Touch<Real>>& touches_;
  Flags dropped_;
  /// For each of a touch's choices, how many corners beside it have that too.
  std::vector<std::vector<int>> votes_;
};

} // namespace carom::detail
