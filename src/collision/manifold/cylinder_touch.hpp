// Touches where one piece is a cylinder.
#pragma once

#include "collision/manifold/touch.hpp"

#include <functional>

namespace carom::detail {

/// As `touch_pieces`.
void touch_cylinder(const Piece<double>& a, const Piece<double>& b, const Closeness& near,
                    std::vector<Touch<double>>& touches);

/// A flat cap can tip over any point of its rim, but rests on only a few spots. This turns those to where it is
/// tipping, being struck or sliding, or else to where gravity pulls, so that no direction is favoured. `velocity_at`
/// gives that of a body's point.
void turn_rings(const std::vector<Piece<double>>& pieces, std::vector<Touch<double>>& touches, const Vector& gravity,
                const std::function<Vector(Index body, const Vector& point)>& velocity_at);

} // namespace carom::detail
