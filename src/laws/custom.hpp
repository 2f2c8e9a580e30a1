#pragma once

#include "impact/impact.hpp"

namespace carom::detail {

void follow_custom_law(Impact<double>& impact, const CustomLaw& law);

} // namespace carom::detail
