// A table of balls, as a spreadsheet or a person saves it.
#include "io/read/csv_rows.hpp"
#include "io/read/table_numbers.hpp"
#include "io/read/tree.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace carom::detail {
namespace {

struct Column {
  std::string_view name;
  /// The body's key that it fills, and the place within that key's list, if it has one.
  std::string_view key;
  int place = -1;
  bool numeric = true;
};

constexpr std::array known_columns{Column{"name", "name", -1, false},
                                   Column{"x", "position", 0},
                                   Column{"y", "position", 1},
                                   Column{"z", "position", 2},
                                   Column{"vx", "velocity", 0},
                                   Column{"vy", "velocity", 1},
                                   Column{"vz", "velocity", 2},
                                   Column{"radius", "radius"},
                                   Column{"diameter", "diameter"},
                                   Column{"mass", "mass"},
                                   Column{"angle", "angle"},
                                   Column{"spin", "spin"},
                                   Column{"spinx", "spin", 0},
                                   Column{"spiny", "spin", 1},
                                   Column{"spinz", "spin", 2},
                                   Column{"restitution", "restitution"},
                                   Column{"friction", "friction"},
                                   Column{"material", "material", -1, false},
                                   Column{"color", "color", -1, false},
                                   Column{"fixed", "fixed", -1, false},
                                   Column{"time", "time"}};

const Column* column_named(std::string_view heading) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == ' ' || letter == '#'; });
  const auto* found =
      std::find_if(known_columns.begin(), known_columns.end(), [&](const Column& c) { return c.name == name; });
  return found == known_columns.end() ? nullptr : found;
}

class BallTable {
public:
  BallTable(std::string_view text, std::string_view source)
      : source_(source), rows_(find_header(text)), numbers_(rows_.separator()) {}

  Tree read() {
    preview();
    CsvRow row;
    Tree bodies{Tree::Kind::list, header_.line, "bodies"};
    std::string time;
    while (rows_.next(row)) {
      if (row.cells == header_.cells) continue;
      Tree body = read_body(row);
      // A table of frames stands for its last one.
      const Tree* stamp = body.find("time");
      if (stamp != nullptr && stamp->text != time) bodies.items.clear();
      if (stamp != nullptr) time = stamp->text;
      std::erase_if(body.items, [](const Tree& item) { return item.key == "time"; });
      bodies.items.push_back(std::move(body));
    }
    if (bodies.items.empty())
      refuse("{}, line {}: the table has no rows. Add one for each ball.", source_, header_.line);
    Tree scene{Tree::Kind::object, header_.line};
    if (!time.empty()) scene.add("time", Tree::Kind::text, time);
    scene.items.push_back(std::move(bodies));
    return scene;
  }

private:
  /// Learns how the table writes its numbers, and that no frame is too large.
  void preview() {
    const auto time_column =
        static_cast<std::size_t>(std::find(columns_.begin(), columns_.end(), column_named("time")) - columns_.begin());
    std::string time;
    std::size_t in_frame = 0;
    CsvRow row;
    for (CsvRows rows = rows_; rows.next(row);) {
      for (std::size_t i = 0; i < std::min(row.cells.size(), columns_.size()); ++i) {
        if (columns_[i] != nullptr && columns_[i]->numeric) numbers_.learn_from(row.cells[i]);
        if (i == time_column && std::exchange(time, row.cells[i]) != row.cells[i]) in_frame = 0;
      }
      check_body_count(++in_frame, source_);
    }
  }

  /// The header is the first row that names two known columns, under whichever separator allows it.
  CsvRows find_header(std::string_view text) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      CsvRows rows(text, separator);
      for (int tried = 0; tried < 100 && rows.next(header_); ++tried) {
        const auto names = [&](std::string_view key) {
          return std::count_if(header_.cells.begin(), header_.cells.end(), [&](const std::string& cell) {
            return column_named(cell) != nullptr && (key.empty() || column_named(cell)->key == key);
          });
        };
        if (names("") < 2 || names("position") == 0) continue;
        read_header();
        return rows;
      }
    }
    refuse("{}: this is no JSON scene, and no row names a table's columns. Start a table with a row such as "
           "name,x,y,vx,vy,radius,mass.",
           source_);
  }

  void read_header() {
    std::vector<std::string_view> names;
    names.reserve(known_columns.size());
    for (const Column& column : known_columns) names.push_back(column.name);
    for (const std::string& heading : header_.cells) {
      const Column* column = column_named(heading);
      if (column == nullptr && !heading.empty()) {
        refuse("{}, line {}: there is no column {}. {}", source_, header_.line, in_quotes(heading),
               suggestion(heading, names));
      }
      if (column != nullptr && std::count(columns_.begin(), columns_.end(), column) > 0) {
        refuse("{}, line {}: the column {} appears twice. Remove one.", source_, header_.line, in_quotes(heading));
      }
      if (column != nullptr && column->place == 2) dimension_ = 3;
      columns_.push_back(column);
    }
  }

  Tree read_body(const CsvRow& row) const {
    if (row.open_quote) refuse("{}, line {}: a double quote is never closed. Close or remove it.", source_, row.line);
    Tree body{Tree::Kind::object, row.line};
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      // A first column with no heading is the row number that data frames write.
      if (cell.empty() || (i == 0 && columns_[0] == nullptr)) continue;
      if (i >= columns_.size() || columns_[i] == nullptr) {
        refuse("{}, line {}: the cell {} has no heading. Remove it; or if it is half of a number with a "
               "decimal comma, put the number in quotes.",
               source_, row.line, in_quotes(cell));
      }
      const Column& column = *columns_[i];
      if (column.numeric && cell.front() == '(' && cell.find_first_not_of("0123456789.,", 1) == cell.size() - 1) {
        refuse("{}, line {}: {} could be an accountant's negative. Write it without brackets.", source_, row.line,
               in_quotes(cell));
      }
      const std::optional<std::string> value = column.numeric ? numbers_.plain(cell) : without_guard(cell);
      if (!value) {
        refuse("{}, line {}: in {} the mark could be a decimal mark or group thousands. Write it with "
               "another number of decimals, or with none.",
               source_, row.line, in_quotes(cell));
      }
      place_for(body, column).text = *value;
    }
    if (body.find("position") == nullptr) place_for(body, known_columns[1]);
    return body;
  }

  /// Undoes the apostrophe that keeps a spreadsheet from taking text for a formula.
  static std::string without_guard(const std::string& cell) {
    return cell.size() > 1 && cell[0] == '\'' && cell.find_first_of("=+-@'\t\r", 1) == 1 ? cell.substr(1) : cell;
  }

  Tree& place_for(Tree& body, const Column& column) const {
    if (column.place < 0) return body.add(column.key, Tree::Kind::text);
    for (Tree& item : body.items) {
      if (item.key == column.key && item.kind == Tree::Kind::list) return item.items[column.place];
    }
    Tree& list = body.add(column.key, Tree::Kind::list);
    for (int axis = 0; axis < dimension_; ++axis) list.add("", Tree::Kind::text, "0");
    return list.items[column.place];
  }

  std::string_view source_;
  CsvRow header_;
  std::vector<const Column*> columns_;
  int dimension_ = 2;
  CsvRows rows_;
  TableNumbers numbers_;
};

} // namespace

Tree parse_csv(std::string_view text, std::string_view source) { return BallTable(text, source).read(); }

} // namespace carom::detail
