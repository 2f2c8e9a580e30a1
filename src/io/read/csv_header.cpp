#include "io/read/csv_header.hpp"

#include <array>
#include <optional>
#include <tuple>

namespace carom::detail {
namespace {

constexpr std::array separators{',', ';', '\t', '|', ' '};
constexpr int most_rows_above = 100;
constexpr std::size_t most_columns = 16'384;

/// A title or a comment may mention columns too. So a row is a likelier header if it is no comment, if it is not
/// split as a sentence is, and if it names more.
std::tuple<bool, bool, std::size_t> likelihood(const CsvHeader& header) {
  const auto unknown = static_cast<std::size_t>(std::count(header.columns.begin(), header.columns.end(), nullptr));
  return {!header.row.hashed, header.rows.separator() != ' ', header.columns.size() - unknown};
}

bool names_columns(const CsvHeader& header) {
  const auto is_position = [](const Column* column) { return column != nullptr && column->key == "position"; };
  return std::get<2>(likelihood(header)) >= 2 && std::any_of(header.columns.begin(), header.columns.end(), is_position);
}

std::optional<CsvHeader> likeliest_header(std::string_view text) {
  std::optional<CsvHeader> best;
  for (const char separator : separators) {
    CsvRows rows(text, separator);
    bool found = false;
    CsvRow row;
    for (int tried = 0; tried < most_rows_above && rows.next_or_comment(row); tried += row.hashed ? 0 : 1) {
      if (found && !row.hashed && row.has_number()) break;
      if (row.cells.size() > most_columns) continue;
      CsvHeader header{row, columns_named(row.cells), rows};
      if (!names_columns(header)) continue;
      found = found || !row.hashed;
      if (!best || likelihood(header) > likelihood(*best)) best = std::move(header);
    }
  }
  return best;
}

std::size_t first_width(CsvRows rows) {
  CsvRow row;
  return rows.next(row) ? row.width : 0;
}

/// NumPy's savetxt writes "# " and then the header as it was typed, whatever parts the numbers below.
void fit_commented_header(CsvHeader& header) {
  for (const char separator : separators) {
    if (first_width(header.rows) < 2) header.rows.set_separator(separator);
  }
  // A lone # may also head a column that numbers the rows.
  if (header.row.cells[0] != "#" || first_width(header.rows) >= header.row.width) return;
  header.row.cells.erase(header.row.cells.begin());
  header.columns.erase(header.columns.begin());
}

void check_headings(const CsvHeader& header, std::string_view source) {
  const std::vector<const Column*>& columns = header.columns;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& heading = header.row.cells[i];
    if (columns[i] != nullptr && std::count(columns.begin(), columns.end(), columns[i]) > 1)
      refuse("{}, line {}: the column {} appears twice. Remove one.", source, header.row.line, in_quotes(heading));
    const Column* meant = columns[i] == nullptr && !heading.empty() ? near_miss(heading, columns) : nullptr;
    if (meant == nullptr) continue;
    refuse("{}, line {}: there is no column {}. Did you mean \"{}\"? If not, remove it or give it a name less alike.",
           source, header.row.line, in_quotes(heading), meant->name);
  }
}

} // namespace

CsvHeader read_csv_header(std::string_view text, std::string_view source) {
  std::optional<CsvHeader> header = likeliest_header(text);
  if (!header) {
    refuse("{}: this is no JSON scene, and no row names a table's columns. Start a table with a row such as "
           "name,x,y,vx,vy,radius,mass, without units.",
           source);
  }
  if (header->row.hashed) fit_commented_header(*header);
  check_headings(*header, source);
  const Column* first = header->columns.front();
  if (first != nullptr && first->key == "name") header->rows.expect_names_first();
  return std::move(*header);
}

} // namespace carom::detail
