#pragma once

#include <cstdint>

namespace carom::detail::layout {

// Raise an engine's number whenever its `persist` changes, or what the saved values mean. A checkpoint with any
// other number goes on from its stable part. tests/io/checkpoint/checkpoint_layout_test.cpp keeps watch.
inline constexpr std::uint32_t ball_engine = 3;
inline constexpr std::uint32_t rigid_engine = 8;

} // namespace carom::detail::layout
