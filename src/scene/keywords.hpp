// The words for shapes, joints and orders in scene files and messages, in the order of their enums.
#pragma once

#include "carom/scene.hpp"
#include "text/words.hpp"

namespace carom::detail {

inline constexpr std::array<std::string_view, 10> shape_names{"ball",     "box",   "plane", "segment",  "polygon",
                                                              "compound", "point", "hull",  "cylinder", "mesh"};
inline constexpr std::array<std::string_view, 6> joint_names{"pin", "weld", "hinge", "slider", "rod", "rope"};
inline constexpr std::array<std::string_view, 3> order_names{"random", "fastest", "listed"};

inline std::string_view name_of(ShapeKind kind) { return shape_names.at(static_cast<std::size_t>(kind)); }
inline std::string_view name_of(JointKind kind) { return joint_names.at(static_cast<std::size_t>(kind)); }

/// In any letter case. `what` stands for it in the message.
inline Order order_named(std::string_view name, std::string_view what) {
  const std::string word = lower_case(name);
  for (std::size_t place = 0; place < order_names.size(); ++place) {
    if (order_names.at(place) == word) return static_cast<Order>(place);
  }
  refuse("{} is {}, but must be random, fastest or listed.", what, in_quotes(name));
}

inline bool has_two_points(JointKind kind) { return kind == JointKind::rod || kind == JointKind::rope; }
inline bool has_axis(JointKind kind) { return kind == JointKind::hinge || kind == JointKind::slider; }
/// It allows just one motion, which a motor can drive and limits can end.
inline bool has_position(JointKind kind, int dimension) {
  return has_axis(kind) || (kind == JointKind::pin && dimension == 2);
}

/// The three coefficients of a scene, a surface or a pair, each with its key.
template <class Holder> auto frictions_of(const Holder& holder) {
  using Entry = std::pair<std::string_view, const decltype(holder.friction)*>;
  return std::array{Entry{"friction", &holder.friction}, Entry{"rolling_resistance", &holder.rolling_resistance},
                    Entry{"spinning_resistance", &holder.spinning_resistance}};
}

/// Likewise, those of its elasticity.
template <class Holder> auto elasticities_of(const Holder& holder) {
  using Entry = std::pair<std::string_view, const decltype(holder.friction)*>;
  return std::array{Entry{"tangential_restitution", &holder.tangential_restitution},
                    Entry{"youngs_modulus", &holder.youngs_modulus}, Entry{"poisson_ratio", &holder.poisson_ratio}};
}

} // namespace carom::detail
