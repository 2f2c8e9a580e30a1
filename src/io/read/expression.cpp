#include "io/read/expression.hpp"

#include <fast_float/fast_float.h>

namespace carom::detail {

bool take_decimal(std::string_view& text, double& value) {
  if (text.empty() || (text[0] != '.' && (text[0] < '0' || text[0] > '9'))) return false;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument) return false;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return true;
}

} // namespace carom::detail
