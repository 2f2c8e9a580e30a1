#pragma once

#include <array>
#include <string_view>

namespace carom::detail {

/// The words for a gas's start in scene files, in the order of GasStart.
inline constexpr std::array<std::string_view, 4> start_names{"automatic", "lattice", "crystal", "disordered"};

} // namespace carom::detail
