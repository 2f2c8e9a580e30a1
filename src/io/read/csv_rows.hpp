#pragma once

#include "text/words.hpp"

#include <algorithm>
#include <cstdint>

namespace carom::detail {

struct CsvRow {
  std::uint32_t line = 0;
  std::vector<std::string> cells;
  bool open_quote = false;
};

/// Splits text into rows after RFC 4180, and skips those that are blank or comments.
class CsvRows {
public:
  CsvRows(std::string_view text, char separator) : text_(text), separator_(separator) {}

  char separator() const { return separator_; }

  bool next(CsvRow& row) {
    while (at_ < text_.size()) {
      row = {line_++, {}};
      const bool comment = text_[at_] == '#';
      for (bool more = true; more; ++at_) {
        row.cells.push_back(cell(row));
        more = at_ < text_.size() && text_[at_] != '\n';
      }
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      // A ball may be named #1, so a comment is a row with nothing that looks like data.
      const auto numeric = [](const std::string& cell) { return cell.find_first_of("+-.0123456789") == 0; };
      if (!row.cells.empty() && !(comment && std::none_of(row.cells.begin(), row.cells.end(), numeric))) return true;
    }
    return false;
  }

private:
  std::string cell(CsvRow& row) {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    std::string quoted;
    if (at_ < text_.size() && text_[at_] == '"') {
      row.open_quote = true;
      for (++at_; at_ < text_.size() && row.open_quote; ++at_) {
        if (text_[at_] == '"' && text_.substr(at_ + 1, 1) != "\"") {
          row.open_quote = false;
          continue;
        }
        line_ += text_[at_] == '\n' ? 1 : 0;
        quoted += text_[at_];
        at_ += text_[at_] == '"' ? 1 : 0;
      }
    }
    const std::size_t start = at_;
    while (at_ < text_.size() && text_[at_] != separator_ && text_[at_] != '\n') ++at_;
    std::string_view rest = trimmed(text_.substr(start, at_ - start));
    while (rest.ends_with("\u00A0")) rest = trimmed(rest.substr(0, rest.size() - 2));
    while (rest.starts_with("\u00A0")) rest = trimmed(rest.substr(2));
    return quoted + std::string(rest);
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
};

} // namespace carom::detail
