#pragma once

#include "measure/survey_parts.hpp"

namespace carom::detail {

/// As SVG.
std::string chart_of(const SurveyParts& survey, std::string_view name, const Survey::Series& series);

} // namespace carom::detail
