#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carom::detail {

/// Whether a cell that would pass for a sum or a quotient is a date, such as 2026-01-05, 1/5/2026 or 01/05.
/// A plain fraction such as 1/5 is none.
bool looks_like_date(std::string_view cell);

/// Reads numbers as spreadsheets write them, with a decimal point or comma and with grouped digits.
/// Whether 1,234 is about one or about a thousand is learnt from the table's other cells.
class TableNumbers {
public:
  explicit TableNumbers(char separator) : separator_(separator) {}

  void learn_from(std::string_view cell);

  /// The cell as a scene would write it; nothing if it is ambiguous. What is not a plain number
  /// comes back as it is.
  std::optional<std::string> plain(std::string_view cell) const;

private:
  char separator_;
  bool seen_point_ = false;
  bool seen_comma_ = false;
};

} // namespace carom::detail
