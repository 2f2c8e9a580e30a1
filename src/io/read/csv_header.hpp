#pragma once

#include "io/read/csv_columns.hpp"
#include "io/read/csv_rows.hpp"

namespace carom::detail {

struct CsvHeader {
  CsvRow row;
  /// For each cell of `row`; null if it is passed over.
  std::vector<const Column*> columns;
  /// The rows below.
  CsvRows rows;
};

/// Finds the row that names the columns, and with it the separator. Refuses a column that is misspelt or repeated.
CsvHeader read_csv_header(std::string_view text, std::string_view source);

} // namespace carom::detail
