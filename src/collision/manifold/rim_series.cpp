#include "collision/manifold/rim_series.hpp"

#include "numeric/series_terms.hpp"

namespace carom::detail {

namespace {

/// As much of the term as keeps the radial of unit length and across the axis.
void start_radial(RimSeries::End& end, int k) {
  end.radial[k] = {};
  end.radial[k] = end.radial[0] * (-dot_term(end.radial, end.radial, k) / 2) -
                  end.direction[0] * dot_term(end.radial, end.direction, k);
}

void follow_rim(RimSeries::End& end, const RimPart& part, int k) {
  end.place[k] = part.is_rim() ? end.point[k] + end.radial[k] * part.radius : end.point[k];
  end.tangent[k] = part.is_rim() ? cross_term(end.direction, end.radial, k) : end.direction[k];
}

} // namespace

std::array<double, 2> RimSeries::follow(int k) {
  follow_rim(a, contact_.a, k);
  follow_rim(b, contact_.b, k);
  if (contact_.a.kind == RimPart::Kind::line) {
    between_[k] = b.place[k] - a.point[k];
    foot_[k] = dot_term(between_, a.direction, k);
    a.place[k] += scaled_term(a.direction, foot_, k);
  }
  offset[k] = b.place[k] - a.place[k];
  const Series<Vector>& way = contact_.a.kind == RimPart::Kind::face ? a.direction : offset;
  return {contact_.a.is_rim() ? dot_term(way, a.tangent, k) : 0, contact_.b.is_rim() ? dot_term(way, b.tangent, k) : 0};
}

void RimSeries::add_first_term() {
  contact_.a.point = a.point[0];
  contact_.a.direction = a.direction[0];
  contact_.b.point = b.point[0];
  contact_.b.direction = b.direction[0];
  const RimContact::Place place = contact_.locate();
  if (contact_.a.is_rim()) a.radial[0] = unit(place.on_a - a.point[0]);
  if (contact_.b.is_rim()) b.radial[0] = unit(place.on_b - b.point[0]);
  follow(0);
  sense_ = dot(place.normal, cross(a.tangent[0], b.tangent[0])) < 0 ? -1 : 1;

  const double radius_a = contact_.a.radius;
  const double radius_b = contact_.b.radius;
  const double cosine = contact_.a.is_rim() && contact_.b.is_rim() ? dot(a.tangent[0], b.tangent[0]) : 0;
  slopes_ = {{{1, radius_b * cosine}, {-radius_a * cosine, 1}}};
  if (contact_.a.is_rim()) slopes_[0][0] = -radius_a - dot(offset[0], a.radial[0]);
  if (contact_.b.is_rim()) slopes_[1][1] = radius_b - dot(offset[0], b.radial[0]);
  if (contact_.a.kind == RimPart::Kind::face) slopes_[1][1] = -dot(a.direction[0], b.radial[0]);
  if (contact_.a.kind == RimPart::Kind::line)
    slopes_[1][1] = radius_b * length_squared(cross(a.direction[0], b.tangent[0])) - dot(offset[0], b.radial[0]);
}

void RimSeries::add_term(int k) {
  if (k == 0) {
    add_first_term();
  } else {
    if (contact_.a.is_rim()) start_radial(a, k);
    if (contact_.b.is_rim()) start_radial(b, k);
    const auto [miss_a, miss_b] = follow(k);
    const double determinant = slopes_[0][0] * slopes_[1][1] - slopes_[0][1] * slopes_[1][0];
    a.radial[k] += a.tangent[0] * ((slopes_[0][1] * miss_b - slopes_[1][1] * miss_a) / determinant);
    b.radial[k] += b.tangent[0] * ((slopes_[1][0] * miss_a - slopes_[0][0] * miss_b) / determinant);
    follow(k);
  }
  const bool crosses = !contact_.rounded && contact_.a.kind != RimPart::Kind::point && contact_.b.is_rim();
  if (contact_.a.kind == RimPart::Kind::face) {
    normal[k] = a.direction[k];
  } else {
    add_unit_term(crosses ? cross_term(a.tangent, b.tangent, k) * sense_ : offset[k], k, norm_, normal);
  }
}

} // namespace carom::detail
