// What the generic code needs of Exact. Include it before any of that code.
#pragma once

#include "carom/exact.hpp"
#include "numeric/real.hpp"

namespace carom {

bool take_decimal(std::string_view& text, Exact& value);
std::string json_of(const Exact& value);
std::string short_number(const Exact& value, double scale = 0);

namespace detail {

template <> inline constexpr bool is_exact<Exact> = true;

/// While it lives, this thread's exact arithmetic is refused once it has done a few seconds' work.
class ExactBudget {
public:
  ExactBudget();
  ExactBudget(const ExactBudget&) = delete;
  ExactBudget& operator=(const ExactBudget&) = delete;
  ~ExactBudget();
};

} // namespace detail
} // namespace carom
