// Extended XYZ: a count, a line of key=value settings, then a line for each ball. A file of many
// frames stands for its last.
#include "io/read/atomic_weights.hpp"
#include "io/read/expression.hpp"
#include "io/read/text_file.hpp"
#include "io/read/tree.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

namespace carom::detail {
namespace {

using Words = std::vector<std::string_view>;

Words split(std::string_view text, std::string_view separators = " \t") {
  Words words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

std::optional<std::size_t> whole_number(std::string_view text, int base = 10) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' && i + 2 < text.size() ? whole_number(text.substr(i + 1, 2), 16) : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : text[i];
    i += byte ? 2 : 0;
  }
  return is_utf8(plain) ? plain : std::string(text);
}

/// A backslash hides the quote behind it.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

std::map<std::string, std::string_view> settings_of(std::string_view line) {
  std::map<std::string, std::string_view> settings;
  for (std::size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
    const Words before = split(line.substr(0, equals));
    line = trimmed(line.substr(equals + 1));
    const bool quoted = line.starts_with('"');
    line.remove_prefix(quoted ? 1 : 0);
    const std::size_t end = quoted ? closing_quote(line) : std::min(line.find_first_of(" \t"), line.size());
    if (!before.empty()) settings[lower_case(before.back())] = line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return settings;
}

class Frame {
public:
  Frame(std::string_view text, std::string_view source, std::string_view radius)
      : text_(text), source_(source), radius_(radius) {}

  Tree read() {
    const std::size_t count = find_last_frame();
    settings_ = settings_of(next_line());
    Tree scene{Tree::Kind::object, line_};
    dimension_ = setting("dimension") == "2" ? 2 : 3;
    if (radius_.empty()) radius_ = setting("radius");
    if (!setting("time").empty()) scene.add("time", Tree::Kind::text, setting("time"));
    if (!setting("lattice").empty()) read_domain(scene.add("domain", Tree::Kind::object));
    read_properties();
    Tree& bodies = scene.add("bodies", Tree::Kind::list);
    for (std::size_t i = 0; i < count; ++i) bodies.items.push_back(read_ball(split(next_line())));
    return scene;
  }

private:
  [[noreturn]] void fail(std::string_view cause) const { refuse("{}, line {}: {}", source_, line_, cause); }

  std::string_view next_line() {
    ++line_;
    if (text_.empty()) fail("the file ends inside a frame. Check the count on the frame's first line.");
    const std::string_view line = text_.substr(0, text_.find('\n'));
    text_.remove_prefix(std::min(line.size() + 1, text_.size()));
    return trimmed(line);
  }

  std::size_t find_last_frame() {
    while (true) {
      std::string_view first = next_line();
      while (first.empty()) first = next_line();
      const std::optional<std::size_t> count = whole_number(first);
      if (!count)
        fail(fmt::format("a frame starts with its number of balls, not {}. Check the count before.", in_quotes(first)));
      check_body_count(*count, source_);
      const auto start = std::pair(text_, line_);
      next_line();
      for (std::size_t i = 0; i < *count; ++i) next_line();
      if (text_.find_first_not_of(" \t\n") != std::string_view::npos) continue;
      std::tie(text_, line_) = start;
      return *count;
    }
  }

  std::string_view setting(const std::string& key) const {
    const auto found = settings_.find(key);
    return found == settings_.end() ? std::string_view() : found->second;
  }

  double number(std::string_view word) const {
    try {
      return evaluate<double>(word);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  void read_domain(Tree& domain) {
    const Words lattice = split(setting("lattice"), " \t,[]");
    const Words origin = split(setting("origin").empty() ? "0 0 0" : setting("origin"), " \t,[]");
    const Words periodic = split(setting("pbc").empty() ? "T T T" : setting("pbc"), " \t,[]");
    if (lattice.size() != 9 || origin.size() != 3 || periodic.size() != 3)
      fail("Lattice needs 9 numbers, and Origin and pbc 3 each.");
    for (std::size_t i = 0; i < lattice.size(); ++i) {
      // A cell that was made from right angles has the round-off of their cosines.
      if (i % 4 != 0 && std::abs(number(lattice[i])) > 4 * epsilon * std::abs(number(lattice[i / 3 * 4])))
        fail("the Lattice is slanted. Give a cell along the axes.");
    }
    if (number(lattice[8]) == 0) dimension_ = 2; // as ASE writes a flat cell
    for (const char* key : {"min", "max", "periodic"}) domain.add(key, Tree::Kind::list);
    for (std::size_t axis = 0; axis < dimension_; ++axis) {
      domain.items[0].add("", Tree::Kind::text, origin[axis]);
      domain.items[1].add("", Tree::Kind::text, fmt::format("{}+{}", origin[axis], lattice[4 * axis]));
      domain.items[2].add("", Tree::Kind::text, periodic[axis]);
    }
  }

  void read_properties() {
    const Words fields = split(setting("properties").empty() ? "species:S:1:pos:R:3" : setting("properties"), ":");
    static const std::map<std::string, std::pair<std::string_view, std::size_t>> meanings{
        {"pos", {"position", 3}},      {"positions", {"position", 3}}, {"velo", {"velocity", 3}},
        {"vel", {"velocity", 3}},      {"velocity", {"velocity", 3}},  {"velocities", {"velocity", 3}},
        {"momenta", {"momentum", 3}},  {"radius", {"radius", 1}},      {"radii", {"radius", 1}},
        {"diameter", {"diameter", 1}}, {"mass", {"mass", 1}},          {"masses", {"mass", 1}},
        {"name", {"name", 1}},         {"species", {"species", 1}}};
    for (std::size_t i = 0; i < fields.size(); i += 3) {
      const std::size_t width = i + 2 < fields.size() ? whole_number(fields[i + 2]).value_or(0) : 0;
      const auto meaning = meanings.find(lower_case(fields[i]));
      if (width == 0 || width > 1000 || (meaning != meanings.end() && meaning->second.second != width)) {
        fail(fmt::format("the property {} lacks its right width. Write name:type:width, as in pos:R:3.",
                         in_quotes(fields[i])));
      }
      if (meaning != meanings.end()) columns_[meaning->second.first] = width_;
      has_velo_ = has_velo_ || fields[i] == "velo";
      width_ += width;
    }
    if (!columns_.contains("position")) fail("balls need a position. Give the property pos:R:3.");
    if (columns_.contains("radius") || columns_.contains("diameter")) {
      radius_ = {};
    } else if (radius_.empty()) {
      fail("the atoms have no radius. Add the property radius:R:1, or give one for all: radius=R on this line, or "
           "the flag --radius R.");
    }
  }

  /// Of a ball with a momentum. ASE leaves out the masses that go without saying.
  std::string_view mass_of(const Words& words) const {
    if (columns_.contains("mass")) return words[columns_.at("mass")];
    const std::string_view weight = columns_.contains("species") ? atomic_weight(words[columns_.at("species")]) : "";
    if (weight.empty()) fail("momenta need masses, and the species is no element. Add the property masses:R:1.");
    return weight;
  }

  /// ASE carries Carom's `velo` along unchanged when it changes the momenta. It writes eight decimals.
  void check_momentum(const Words& words) const {
    const double mass = number(words[columns_.at("mass")]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double velocity = number(words[columns_.at("velocity") + axis]);
      const double momentum = number(words[columns_.at("momentum") + axis]);
      if (std::abs(mass * velocity - momentum) <= 1e-4 * std::abs(momentum) + 1e-8 * (1 + mass + std::abs(velocity)))
        continue;
      fail("velo and momenta disagree. Remove the one that is out of date; in ASE, del atoms.arrays[\"velo\"].");
    }
  }

  void add_vector(Tree& body, std::string_view key, const Words& words, std::size_t first,
                  std::string_view divisor = {}) const {
    if (dimension_ == 2 && number(words[first + 2]) != 0)
      fail("a z is not 0, but the frame is flat. Remove dimension=2, and give the Lattice a height.");
    Tree& list = body.add(key, Tree::Kind::list);
    for (std::size_t axis = 0; axis < dimension_; ++axis) {
      std::string& text = list.add("", Tree::Kind::text, words[first + axis]).text;
      if (!divisor.empty()) text += fmt::format("/{}", divisor);
    }
  }

  Tree read_ball(const Words& words) const {
    if (words.size() != width_)
      fail(fmt::format("there are {} columns, but Properties lists {}. Make them agree.", words.size(), width_));
    Tree body{Tree::Kind::object, line_};
    if (!radius_.empty()) body.add("radius", Tree::Kind::text, radius_);
    for (const auto& [key, first] : columns_) {
      if (key == "position" || key == "velocity") {
        add_vector(body, key, words, first);
      } else if (key == "name") {
        body.add(key, Tree::Kind::text, percent_decoded(words[first]));
      } else if (key != "species" && key != "momentum") {
        body.add(key, Tree::Kind::text, words[first]);
      }
    }
    if (!columns_.contains("momentum")) return body;
    if (!columns_.contains("mass")) body.add("mass", Tree::Kind::text, mass_of(words));
    if (!columns_.contains("velocity")) add_vector(body, "velocity", words, columns_.at("momentum"), mass_of(words));
    if (has_velo_ && columns_.contains("mass")) check_momentum(words);
    return body;
  }

  std::string_view text_;
  std::string_view source_;
  std::string_view radius_;
  std::uint32_t line_ = 0;
  std::map<std::string, std::string_view> settings_;
  std::size_t dimension_ = 3;
  std::map<std::string_view, std::size_t> columns_;
  std::size_t width_ = 0;
  bool has_velo_ = false;
};

} // namespace

Tree parse_xyz(std::string_view text, std::string_view source, std::string_view radius) {
  return Frame(text, source, radius).read();
}

} // namespace carom::detail
