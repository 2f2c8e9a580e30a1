// Centres alone misplace a small body on a wide slab. So pieces that overlap on the page are ordered by a
// plane between them: the one on the eye's side of it is in front.
#include "io/svg/depth_order.hpp"

#include <numeric>

namespace carom::detail {
namespace {

/// Pairs are tried one by one, so past this the centres decide.
constexpr std::size_t most_ordered_pieces = 5'000;

struct SeenPiece {
  const Piece<double>* piece = nullptr;
  Vector middle{};
  Bounds on_page{};
};

SeenPiece seen_from(const View& view, const Piece<double>& piece) {
  SeenPiece seen{&piece, piece.bounds().centre()};
  for (const Vector& corner : piece.corners())
    seen.on_page.include(Bounds::around({dot(corner, view.right), dot(corner, view.down)}, piece.radius + piece.rim));

  return seen;
}

/// Whether `b` may hide `a`. It cannot if any plane between them has `a` on the eye's side.
bool may_hide(const SeenPiece& b, const SeenPiece& a, const Vector& toward) {
  const Vector between = b.middle - a.middle;
  double widest = -infinity;
  bool in_front = false;
  bool behind = false;
  const auto try_plane = [&](const Vector& normal) {
    if (!(length(normal) > 0)) return;
    const Vector axis = unit(normal);
    const double gap = -b.piece->core_reach(-axis) - b.piece->radius - a.piece->core_reach(axis) - a.piece->radius;
    behind = behind || (gap >= 0 && dot(axis, toward) <= 0);
    if (gap > widest) in_front = dot(axis, toward) > 0;
    widest = std::max(widest, gap);
  };
  try_plane(between);
  for (const Vector& normal : a.piece->normals) try_plane(normal);
  for (const Vector& normal : b.piece->normals) try_plane(-normal);
  for (const Piece<double>* piece : {a.piece, b.piece}) {
    if (piece->core != Core::segment && piece->core != Core::cylinder) continue;
    const Vector along = piece->vertices[1] - piece->vertices[0];
    try_plane(cross(cross(along, between), along));
  }
  return in_front && !behind;
}

} // namespace

std::vector<std::size_t> depth_order(const std::vector<Piece<double>>& pieces, const View& view) {
  std::vector<SeenPiece> seen;
  seen.reserve(pieces.size());
  for (const Piece<double>& piece : pieces) seen.push_back(seen_from(view, piece));
  std::vector<std::size_t> by_centre(pieces.size());
  std::iota(by_centre.begin(), by_centre.end(), 0);
  std::stable_sort(by_centre.begin(), by_centre.end(), [&](std::size_t a, std::size_t b) {
    return dot(seen[a].middle, view.toward) < dot(seen[b].middle, view.toward);
  });
  if (pieces.size() > most_ordered_pieces) return by_centre;

  std::vector<std::size_t> order;
  std::vector<bool> reached(pieces.size());
  const auto paint = [&](const auto& self, std::size_t front) -> void {
    reached[front] = true;
    for (const std::size_t back : by_centre) {
      if (!reached[back] && seen[front].on_page.meets(seen[back].on_page) &&
          may_hide(seen[front], seen[back], view.toward))
        self(self, back);
    }
    order.push_back(front);
  };
  for (const std::size_t index : by_centre) {
    if (!reached[index]) paint(paint, index);
  }
  return order;
}

} // namespace carom::detail
