#pragma once

#include "impact/impact.hpp"

namespace carom::detail {

enum class ForceCurve : std::uint8_t { linear, hertz };

/// The spring and hertz laws. They integrate a differential equation, so they have no exact form.
void compliant(Impact<double>& impact, ForceCurve curve);

} // namespace carom::detail
