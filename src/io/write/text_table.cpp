#include "io/write/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace carom::detail {

std::string short_number(double value, double scale) {
  return std::abs(value) <= 1e-13 * scale ? "0" : fmt::format("{:.6g}", value);
}

std::string printable(std::string text) {
  std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, '?');
  return text;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

void TextTable::add(Row row) {
  for (std::string& cell : row) cell = printable(std::move(cell));
  rows_.push_back(std::move(row));
}

void TextTable::write(std::ostream& out) const {
  std::vector<std::size_t> widths;
  for (const Row& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto letters =
          std::count_if(row[i].begin(), row[i].end(), [](unsigned char c) { return (c & 0xC0U) != 0x80U; });
      widths[i] = std::max(widths[i], static_cast<std::size_t>(letters));
    }
  }
  out << '\n';
  for (const Row& row : rows_) {
    std::string line = fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) line += fmt::format("   {:>{}}", row[i], widths[i]);
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

} // namespace carom::detail
