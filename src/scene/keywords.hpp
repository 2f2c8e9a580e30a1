// The words for shapes, joints and orders in scene files and messages, in the order of their enums.
#pragma once

#include "carom/scene.hpp"

namespace carom::detail {

inline constexpr std::array<std::string_view, 7> shape_names{"ball",    "box",      "plane", "segment",
                                                             "polygon", "compound", "point"};
inline constexpr std::array<std::string_view, 6> joint_names{"pin", "weld", "hinge", "slider", "rod", "rope"};
inline constexpr std::array<std::string_view, 3> order_names{"random", "fastest", "listed"};

inline std::string_view name_of(ShapeKind kind) { return shape_names.at(static_cast<std::size_t>(kind)); }
inline std::string_view name_of(JointKind kind) { return joint_names.at(static_cast<std::size_t>(kind)); }

inline bool has_two_points(JointKind kind) { return kind == JointKind::rod || kind == JointKind::rope; }
inline bool has_axis(JointKind kind) { return kind == JointKind::hinge || kind == JointKind::slider; }

} // namespace carom::detail
