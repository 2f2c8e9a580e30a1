#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace carom::detail {

/// Six digits, and 0 for what is round-off beside `scale`.
std::string short_number(double value, double scale = 0);

/// Columns of text, aligned for a terminal: the first to the left, the others to the right.
class TextTable {
public:
  using Row = std::vector<std::string>;

  void add(Row row);
  /// Writes a blank line first. Cells cannot hold control characters.
  void write(std::ostream& out) const;

private:
  std::vector<Row> rows_;
};

/// The text with control characters replaced, so that a name cannot command a terminal.
std::string printable(std::string text);

/// "1 body" or "2 bodies".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);

} // namespace carom::detail
