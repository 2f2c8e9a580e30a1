#pragma once

#include "text/words.hpp"

#include <algorithm>
#include <cstdint>

namespace carom::detail {

struct CsvRow {
  std::uint32_t line = 0;
  /// Without the empty ones at the end, which `width` counts.
  std::vector<std::string> cells;
  std::size_t width = 0;
  /// It starts with a # that is not in quotes.
  bool hashed = false;
  bool open_quote = false;

  bool has_number() const {
    return std::any_of(cells.begin(), cells.end(),
                       [](const std::string& cell) { return cell.find_first_of("+-.0123456789") == 0; });
  }
};

/// Splits text into rows after RFC 4180, and skips those that are blank. The separator ' ' stands for any run of
/// spaces and tabs.
class CsvRows {
public:
  CsvRows(std::string_view text, char separator) : text_(text), separator_(separator) {}

  char separator() const { return separator_; }
  void set_separator(char separator) { separator_ = separator; }
  void expect_names_first() { names_first_ = true; }

  bool next(CsvRow& row) {
    while (next_or_comment(row)) {
      if (!is_comment(row)) return true;
    }
    return false;
  }

  bool next_or_comment(CsvRow& row) {
    while (at_ < text_.size()) {
      row.line = line_++;
      row.cells.clear();
      row.open_quote = false;
      skip_padding();
      row.hashed = at_ < text_.size() && text_[at_] == '#';
      do {
        row.cells.push_back(cell(row));
      } while (pass_separator());
      row.width = row.cells.size();
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) return true;
    }
    return false;
  }

private:
  /// A row that starts with a ball named #1, or with a spreadsheet's #N/A, is no comment.
  bool is_comment(const CsvRow& row) const {
    if (!row.hashed) return false;
    if (!row.has_number()) return true;
    if (separator_ == ' ') return row.cells[0] == "#";
    return row.cells[0].starts_with("# ") && !names_first_;
  }

  bool is_separator(char letter) const { return letter == separator_ || (separator_ == ' ' && letter == '\t'); }

  void skip_padding() {
    while (at_ < text_.size() && (text_[at_] == ' ' || (separator_ == ' ' && text_[at_] == '\t'))) ++at_;
  }

  /// False at the row's end.
  bool pass_separator() {
    if (separator_ == ' ') skip_padding();
    const bool more = at_ < text_.size() && text_[at_] != '\n';
    if (!more || separator_ != ' ') ++at_;
    return more;
  }

  std::string cell(CsvRow& row) {
    skip_padding();
    std::string quoted;
    if (at_ < text_.size() && text_[at_] == '"') {
      row.open_quote = true;
      for (++at_; at_ < text_.size() && row.open_quote; ++at_) {
        if (row.hashed && text_[at_] == '\n') break; // a stray quote in a comment must not swallow rows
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
    while (at_ < text_.size() && !is_separator(text_[at_]) && text_[at_] != '\n') ++at_;
    std::string_view rest = trimmed(text_.substr(start, at_ - start));
    while (rest.ends_with("\u00A0")) rest = trimmed(rest.substr(0, rest.size() - 2));
    while (rest.starts_with("\u00A0")) rest = trimmed(rest.substr(2));
    return quoted + std::string(rest);
  }

  std::string_view text_;
  char separator_;
  bool names_first_ = false;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
};

} // namespace carom::detail
