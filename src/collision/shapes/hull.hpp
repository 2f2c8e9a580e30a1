// The smallest convex solid that holds some points, with each flat side as one face.
#pragma once

#include "collision/shapes/hull_triangles.hpp"
#include "collision/shapes/topology.hpp"

#include <map>
#include <numeric>

namespace carom::detail {

/// Of a hull's extent: a thinner one has no volume.
inline constexpr double thinnest_hull = 1e-7;
/// Of a hull's extent: a corner this near to the plane of a face lies in it.
inline constexpr double coplanar = 4e-12;

template <class Real> struct Hull {
  std::vector<Vec<Real>> corners;
  /// Outward, and of unit length unless the numbers are exact.
  std::vector<Vec<Real>> normals;
  std::shared_ptr<const Topology> topology;
};

template <class Real> bool encloses_volume(const std::vector<Vec<Real>>& points) {
  return wide_tetrahedron(points, thinnest_hull).has_value();
}

template <class Real> class HullBuilder {
public:
  /// The points must enclose a volume.
  explicit HullBuilder(std::vector<Vec<Real>> points) : points_(std::move(points)) {
    Bounds bounds;
    for (const Vec<Real>& point : points_) bounds.include(to_double(point));
    if (!is_exact<Real>) flat_ = coplanar * length(bounds.extent()) + 8 * epsilon * bounds.farthest_coordinate();
  }

  Hull<Real> build();

private:
  using Way = std::pair<Index, Index>;

  static Way side_of(const Triangle& triangle, std::size_t k) { return {triangle[k], triangle[(k + 1) % 3]}; }
  Index across(const Way& side) const { return triangle_at_.at({side.second, side.first}); }

  /// The largest triangles have the surest planes, so faces grow from those.
  void merge_triangles() {
    const auto area = [this](const Triangle& triangle) { return rough_length(normal_of(triangle, points_)); };
    std::stable_sort(triangles_.begin(), triangles_.end(),
                     [&](const Triangle& p, const Triangle& q) { return area(p) > area(q); });
    triangle_at_.clear();
    for (Index i = 0; i < triangles_.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) triangle_at_[side_of(triangles_[i], k)] = i;
    }
    face_of_.assign(triangles_.size(), no_index);
    seeds_.clear();
    for (Index seed = 0; seed < triangles_.size(); ++seed) {
      if (face_of_[seed] == no_index) grow_face(seed);
    }
  }

  void grow_face(Index seed) {
    const Vec<Real> normal = normal_of(triangles_[seed], points_);
    const auto in_plane = [&](Index corner) {
      const double volume = to_double(dot(normal, points_[corner] - points_[triangles_[seed][0]]));
      return std::abs(volume) <= flat_ * rough_length(normal);
    };
    face_of_[seed] = static_cast<Index>(seeds_.size());
    seeds_.push_back(seed);
    for (std::vector<Index> open{seed}; !open.empty();) {
      const Triangle triangle = triangles_[open.back()];
      open.pop_back();
      for (std::size_t k = 0; k < 3; ++k) {
        const Index next = across(side_of(triangle, k));
        if (face_of_[next] != no_index || !std::all_of(triangles_[next].begin(), triangles_[next].end(), in_plane))
          continue;
        face_of_[next] = face_of_[seed];
        open.push_back(next);
      }
    }
  }

  /// False unless the rim of every face is one loop.
  bool trace_faces() {
    std::vector<std::map<Index, Index>> rims(seeds_.size());
    for (const auto& [side, triangle] : triangle_at_) {
      if (face_of_[across(side)] != face_of_[triangle] && !rims[face_of_[triangle]].insert(side).second) return false;
    }
    faces_.clear();
    for (const std::map<Index, Index>& rim : rims) {
      if (rim.empty()) return false;
      std::vector<Index>& face = faces_.emplace_back(1, rim.begin()->first);
      while (rim.at(face.back()) != face.front()) face.push_back(rim.at(face.back()));
      if (face.size() != rim.size()) return false;
    }
    return true;
  }

  void keep_triangles() {
    faces_.clear();
    for (const Triangle& triangle : triangles_) faces_.emplace_back(triangle.begin(), triangle.end());
    seeds_.resize(triangles_.size());
    std::iota(seeds_.begin(), seeds_.end(), 0);
  }

  /// A corner is where three faces or more meet. True if there were other points.
  bool drop_needless_points() {
    std::vector<int> faces_at(points_.size(), 0);
    for (const std::vector<Index>& face : faces_) {
      for (const Index corner : face) ++faces_at[corner];
    }
    std::vector<Vec<Real>> corners;
    for (Index i = 0; i < points_.size(); ++i) {
      if (faces_at[i] >= 3) corners.push_back(points_[i]);
    }
    if (corners.size() == points_.size()) return false;
    if (!wide_tetrahedron(corners, thinnest_hull / 16)) {
      keep_triangles();
      return drop_needless_points();
    }
    points_ = std::move(corners);
    return true;
  }

  Vec<Real> normal_of_face(Index index) const {
    const std::vector<Index>& face = faces_[index];
    Vec<Real> normal;
    for (std::size_t i = 2; i < face.size(); ++i) normal += normal_of({face[0], face[i - 1], face[i]}, points_);
    if constexpr (is_exact<Real>) {
      return normal;
    } else {
      normal = unit(normal);
      const auto height = [&](const Vector& point) { return dot(normal, point - points_[face[0]]); };
      const auto behind = [&](const Vector& point) { return height(point) <= 2 * flat_; };
      const auto level = [&](Index corner) { return height(points_[corner]) >= -2 * flat_; };
      if (std::all_of(points_.begin(), points_.end(), behind) && std::all_of(face.begin(), face.end(), level))
        return normal;
      // A sliver's own plane is lost in round-off. That on the grid has every point behind it.
      const Vec<WideInteger> sure = normal_of(triangles_[seeds_[index]], without_round_off(points_));
      return unit(Vector{static_cast<double>(sure.x), static_cast<double>(sure.y), static_cast<double>(sure.z)});
    }
  }

  std::vector<Vec<Real>> points_;
  double flat_ = 0;
  std::vector<Triangle> triangles_;
  std::map<Way, Index> triangle_at_;
  std::vector<Index> face_of_;
  /// The triangle that each face grew from.
  std::vector<Index> seeds_;
  std::vector<std::vector<Index>> faces_;
};

template <class Real> Hull<Real> HullBuilder<Real>::build() {
  do {
    const std::array<Index, 4> start = wide_tetrahedron(points_, 0).value_or(std::array<Index, 4>{0, 1, 2, 3});
    triangles_ = hull_triangles(without_round_off(points_), start);
    merge_triangles();
    if (!trace_faces()) keep_triangles();
  } while (drop_needless_points());
  Hull<Real> hull{points_, {}, Topology::of(faces_, points_.size())};
  hull.normals.reserve(faces_.size());
  for (Index face = 0; face < faces_.size(); ++face) hull.normals.push_back(normal_of_face(face));
  return hull;
}

/// The points must enclose a volume.
template <class Real> Hull<Real> convex_hull(const std::vector<Vec<Real>>& points) {
  return HullBuilder<Real>(points).build();
}

extern template class HullBuilder<double>;

} // namespace carom::detail
