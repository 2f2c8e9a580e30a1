#include "io/read/csv_columns.hpp"

#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace carom::detail {
namespace {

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
                                   Column{"inertia", "inertia"},
                                   Column{"angle", "angle"},
                                   Column{"orientation_w", "orientation", 0},
                                   Column{"orientation_x", "orientation", 1},
                                   Column{"orientation_y", "orientation", 2},
                                   Column{"orientation_z", "orientation", 3},
                                   Column{"spin", "spin"},
                                   Column{"spin_x", "spin", 0},
                                   Column{"spin_y", "spin", 1},
                                   Column{"spin_z", "spin", 2},
                                   Column{"restitution", "restitution"},
                                   Column{"friction", "friction"},
                                   Column{"rolling_resistance", "rolling_resistance"},
                                   Column{"spinning_resistance", "spinning_resistance"},
                                   Column{"stiffness", "stiffness"},
                                   Column{"tangential_restitution", "tangential_restitution"},
                                   Column{"youngs_modulus", "youngs_modulus"},
                                   Column{"poisson_ratio", "poisson_ratio"},
                                   Column{"shape", "shape", -1, false},
                                   Column{"material", "material", -1, false},
                                   Column{"color", "color", -1, false},
                                   Column{"fixed", "fixed", -1, false},
                                   Column{"pocket", "pocket", -1, false},
                                   Column{"removed", "removed", -1, false},
                                   Column{"time", "time"}};

/// It parts the frames of a table that has no time.
constexpr Column frame_column{"frame", "frame"};

/// Other programs' words for a key. An axis may stand before or after those of a vector.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> other_words{
    {{"position", " pos position coord coordinate center centre r "},
     {"velocity", " v u p vel velo velocity speed momentum dot "},
     {"spin", " w omega spin angularvelocity "},
     {"radius", " rad radii "},
     {"diameter", " d dia diam "},
     {"mass", " m masses weight "},
     {"time", " t "}}};

std::string compact(std::string_view heading) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == ' ' || letter == '#'; });
  return name;
}

const Column* column_named(std::string_view name) {
  static const auto names = [] {
    std::array<std::string, known_columns.size()> all;
    for (std::size_t i = 0; i < all.size(); ++i) all.at(i) = compact(known_columns.at(i).name);
    return all;
  }();
  const auto place = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  return place < names.size() ? &known_columns.at(place) : nullptr;
}

bool has_column(const std::vector<const Column*>& columns, std::string_view name) {
  return std::any_of(columns.begin(), columns.end(), [&](const Column* c) { return c != nullptr && c->name == name; });
}

bool has_size(const std::vector<const Column*>& columns) {
  return has_column(columns, "radius") || has_column(columns, "diameter");
}

/// Whether the table goes without a column that would suit it.
bool lacks(const std::vector<const Column*>& columns, const Column& column) {
  if (column.key == "radius" || column.key == "diameter") return !has_size(columns);
  const bool solid_only = column.key == "orientation" || column.name.starts_with("spin_");
  return !has_column(columns, column.name) && (!solid_only || has_column(columns, "z"));
}

/// A slip adds, drops or changes a letter, or swaps two.
bool within_slips(std::string_view a, std::string_view b, int slips) {
  const auto [rest_of_a, rest_of_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  a.remove_prefix(static_cast<std::size_t>(rest_of_a - a.begin()));
  b.remove_prefix(static_cast<std::size_t>(rest_of_b - b.begin()));
  if (a.empty() || b.empty() || slips == 0) return std::cmp_less_equal(a.size() + b.size(), slips);
  const auto after = [&](std::size_t i, std::size_t j) { return within_slips(a.substr(i), b.substr(j), slips - 1); };
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return after(1, 1) || after(1, 0) || after(0, 1) || (swapped && after(2, 2));
}

bool is_misspelt(std::string_view name, const Column& column) {
  // Any short word is near "x", and fx, ax and ix are a force, an acceleration and an image.
  if (column.key == "position") return name.size() == 2 && name.starts_with(column.name);
  if (column.name == "vz" && name.find('z') == std::string_view::npos) return false;
  if (column.key == "velocity" && (name.size() < 2 || (name.size() == 2 && name.find_first_of("fai") == 0)))
    return false;
  return within_slips(name, compact(column.name), column.numeric && column.name.size() > 5 ? 2 : 1);
}

/// Splits at all but letters.
std::vector<std::string> words_in_heading(std::string_view heading) {
  std::vector<std::string> words(1);
  for (const char letter : lower_case(heading)) {
    if (letter >= 'a' && letter <= 'z') {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

/// A vector's word without an axis counts only if it is the whole heading.
bool is_other_name(std::string_view name, const Column& column, bool is_whole) {
  std::string_view words;
  for (const auto& [key, its_words] : other_words) {
    if (key == column.key) words = its_words;
  }
  if (words.empty() || name.empty()) return false;
  const auto is_word = [&](std::string_view word) {
    return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
  };
  if (column.place < 0) return is_word(name);
  const char axis = column.name.back();
  return (name.front() == axis && is_word(name.substr(1))) ||
         (name.back() == axis && is_word(name.substr(0, name.size() - 1))) ||
         (is_whole && column.name == "vx" && is_word(name));
}

bool resembles(std::string_view heading, const Column& column) {
  if (is_misspelt(compact(heading), column)) return true;
  // The name may come with a unit or a qualifier, as in "vel x [m/s]" and "ball_mass".
  const std::vector<std::string> words = words_in_heading(heading.substr(0, heading.find_first_of("([")));
  if (column.key == "mass" && std::count(words.begin(), words.end(), "mass") > 0) return true;
  std::string start;
  for (std::size_t i = 0; i < std::min<std::size_t>(words.size(), 3); ++i) {
    start += words[i];
    const bool is_whole = i + 1 == words.size();
    if (column.numeric && start == compact(column.name)) return true;
    if ((is_whole || start.size() > 1) && is_other_name(start, column, is_whole)) return true;
  }
  return false;
}

} // namespace

std::vector<const Column*> columns_named(const std::vector<std::string>& headings) {
  std::vector<std::string> names(headings.size());
  std::transform(headings.begin(), headings.end(), names.begin(), compact);
  std::vector<const Column*> columns(names.size());
  std::transform(names.begin(), names.end(), columns.begin(), column_named);
  const auto is_there = [&](std::string_view name) { return std::count(names.begin(), names.end(), name) > 0; };
  // Beside a radius, r is a distance; and beside g and b, it is red.
  if (!has_size(columns) && !(is_there("g") && is_there("b"))) {
    for (std::size_t i = 0; i < names.size(); ++i) columns[i] = names[i] == "r" ? column_named("radius") : columns[i];
  }
  const auto frame = std::find_if(names.begin(), names.end(), [](const std::string& name) {
    return name == "frame" || name == "step" || name == "timestep";
  });
  if (frame != names.end() && !is_there("time")) columns[frame - names.begin()] = &frame_column;
  return columns;
}

const Column* near_miss(std::string_view heading, const std::vector<const Column*>& columns) {
  for (const Column& column : known_columns) {
    if (resembles(heading, column) && lacks(columns, column)) return &column;
  }
  return nullptr;
}

} // namespace carom::detail
