#include "io/read/table_numbers.hpp"

#include <algorithm>
#include <vector>

namespace carom::detail {
namespace {

constexpr std::size_t npos = std::string::npos;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

std::string with_plain_signs(std::string_view cell) {
  std::string text(cell);
  replace_all(text, "\u2212", "-");
  for (const std::string_view space : {"\u00A0", "\u202F", "\u2009", "\u2019", "'"}) replace_all(text, space, " ");
  return text;
}

/// Whether `digits` are in threes, such as 12,345,678.
bool is_grouped(std::string_view digits, char mark) {
  digits.remove_prefix(std::min(digits.find_first_not_of("+-"), digits.size()));
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool at_mark = (digits.size() - i) % 4 == 0;
    if (at_mark ? digits[i] != mark : digits[i] < '0' || digits[i] > '9') return false;
  }
  return true;
}

/// The number, if `decimal` is its decimal mark.
std::optional<std::string> read_with(std::string text, char decimal) {
  if (text.find_first_not_of("0123456789+-.,eE ") != npos) return std::nullopt;
  const std::size_t whole = std::min(text.find(decimal), text.size());
  const char other = decimal == '.' ? ',' : '.';
  if (text.find_first_of(".,", whole + 1) != npos) return std::nullopt;
  if (whole < text.size()) text[whole] = '.';
  const std::size_t group = text.find_first_of(std::string{other, ' '});
  if (group >= whole) return text;
  std::string digits = text.substr(0, whole);
  if (!is_grouped(digits, text[group])) return std::nullopt;
  std::erase(digits, text[group]);
  return digits + text.substr(whole);
}

} // namespace

bool looks_like_date(std::string_view cell) {
  cell = cell.substr(0, cell.find(':') == npos ? npos : cell.find_first_of(" T")); // without a time of day
  const std::size_t mark = cell.find_first_of("/-");
  if (mark == 0 || mark == npos || cell.find_first_not_of("0123456789/-") != npos) return false;
  const std::string_view first = cell.substr(0, mark);
  const std::string_view rest = cell.substr(mark + 1);
  if (rest.empty() || rest[0] == '-') return false;
  if (cell[mark] == '-' || rest.find('/') != npos) return true;
  const auto is_padded = [](std::string_view part) { return part.size() == 2 && part[0] == '0'; };
  // 1/2000 is far likelier to be a fraction.
  const auto is_year = [](std::string_view part) { return part.size() == 4 && part > "2000" && part < "2048"; };
  return is_padded(first) || is_padded(rest) || (first.size() <= 2 && is_year(rest)) ||
         (is_year(first) && rest.size() <= 2);
}

void TableNumbers::learn_from(std::string_view cell) {
  if (cell.find_first_of(".,") == npos) return;
  const std::string text = with_plain_signs(cell);
  const bool point = read_with(text, '.').has_value();
  const bool comma = read_with(text, ',').has_value();
  seen_point_ = seen_point_ || (point && !comma);
  seen_comma_ = seen_comma_ || (comma && !point);
}

std::optional<std::string> TableNumbers::plain(std::string_view cell) const {
  const std::string text = with_plain_signs(cell);
  const std::optional<std::string> point = read_with(text, '.');
  const std::optional<std::string> comma = read_with(text, ',');
  if (!point || !comma || point == comma) return point.value_or(comma.value_or(text));
  if (seen_point_ != seen_comma_) return seen_point_ ? point : comma;
  // With no other evidence, trust a mark only where the separator makes it the usual one.
  const bool has_comma = text.find(',') != npos;
  if (seen_point_ || has_comma != (separator_ == ';')) return std::nullopt;
  return has_comma ? comma : point;
}

} // namespace carom::detail
