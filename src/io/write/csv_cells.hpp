#pragma once

#include <string>

namespace carom::detail {

/// Quoted if need be, and behind an apostrophe if a spreadsheet would take it for a formula.
inline std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@'\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\n\r\t #") == std::string::npos && text.find("\u00A0") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// Such as ",vx,vy".
inline std::string headings(const std::string& prefix, int dimension) {
  return ',' + prefix + "x," + prefix + 'y' + (dimension == 3 ? ',' + prefix + 'z' : "");
}

} // namespace carom::detail
