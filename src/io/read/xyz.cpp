// Extended XYZ: a count, a line of key=value settings, then a line for each ball. A file of many
// frames stands for its last.
#include "io/read/expression.hpp"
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
  return plain;
}

std::map<std::string, std::string_view> settings_of(std::string_view line) {
  std::map<std::string, std::string_view> settings;
  for (std::size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
    const Words before = split(line.substr(0, equals));
    line = trimmed(line.substr(equals + 1));
    const bool quoted = line.starts_with('"');
    line.remove_prefix(quoted ? 1 : 0);
    const std::size_t end = std::min(line.find_first_of(quoted ? "\"" : " \t"), line.size());
    if (!before.empty()) settings[lower_case(before.back())] = line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return settings;
}

class Frame {
public:
  Frame(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  Tree read() {
    const std::size_t count = find_last_frame();
    settings_ = settings_of(next_line());
    Tree scene{Tree::Kind::object, line_};
    dimension_ = setting("dimension") == "2" ? 2 : 3;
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

  bool is_zero(std::string_view word) const {
    try {
      return evaluate<double>(word) == 0;
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  void read_domain(Tree& domain) const {
    const Words lattice = split(setting("lattice"), " \t,[]");
    const Words origin = split(setting("origin").empty() ? "0 0 0" : setting("origin"), " \t,[]");
    const Words periodic = split(setting("pbc").empty() ? "T T T" : setting("pbc"), " \t,[]");
    if (lattice.size() != 9 || origin.size() != 3 || periodic.size() != 3)
      fail("Lattice needs 9 numbers, and Origin and pbc 3 each.");
    for (std::size_t i = 0; i < lattice.size(); ++i) {
      if (i % 4 != 0 && !is_zero(lattice[i])) fail("the Lattice is slanted. Give a cell along the axes.");
    }
    for (const char* key : {"min", "max", "periodic"}) domain.add(key, Tree::Kind::list);
    for (std::size_t axis = 0; axis < dimension_; ++axis) {
      domain.items[0].add("", Tree::Kind::text, origin[axis]);
      domain.items[1].add("", Tree::Kind::text, fmt::format("{}+{}", origin[axis], lattice[4 * axis]));
      domain.items[2].add("", Tree::Kind::text, periodic[axis]);
    }
  }

  void read_properties() {
    const Words fields = split(setting("properties"), ":");
    static const std::map<std::string, std::pair<std::string_view, std::size_t>> meanings{
        {"pos", {"position", 3}},      {"positions", {"position", 3}}, {"velo", {"velocity", 3}},
        {"vel", {"velocity", 3}},      {"velocity", {"velocity", 3}},  {"velocities", {"velocity", 3}},
        {"momenta", {"momentum", 3}},  {"radius", {"radius", 1}},      {"radii", {"radius", 1}},
        {"diameter", {"diameter", 1}}, {"mass", {"mass", 1}},          {"masses", {"mass", 1}},
        {"name", {"name", 1}}};
    for (std::size_t i = 0; i < fields.size(); i += 3) {
      const std::size_t width = i + 2 < fields.size() ? whole_number(fields[i + 2]).value_or(0) : 0;
      const auto meaning = meanings.find(lower_case(fields[i]));
      if (width == 0 || width > 1000 || (meaning != meanings.end() && meaning->second.second != width)) {
        fail(fmt::format("the property {} lacks its right width. Write name:type:width, as in pos:R:3.",
                         in_quotes(fields[i])));
      }
      if (meaning != meanings.end()) columns_[meaning->second.first] = width_;
      width_ += width;
    }
    if (!columns_.contains("position") || columns_.count("radius") + columns_.count("diameter") == 0) {
      fail("balls need a position and a radius. Give Properties=species:S:1:pos:R:3:radius:R:1 and those columns.");
    }
    if (columns_.count("momentum") > columns_.count("mass")) fail("momenta need masses. Add the property masses:R:1.");
    if (columns_.contains("velocity")) columns_.erase("momentum");
  }

  Tree read_ball(const Words& words) const {
    if (words.size() != width_)
      fail(fmt::format("there are {} columns, but Properties lists {}. Make them agree.", words.size(), width_));
    Tree body{Tree::Kind::object, line_};
    for (const auto& [key, first] : columns_) {
      const bool momentum = key == "momentum";
      if (!momentum && key != "position" && key != "velocity") {
        body.add(key, Tree::Kind::text, key == "name" ? percent_decoded(words[first]) : std::string(words[first]));
        continue;
      }
      if (dimension_ == 2 && !is_zero(words[first + 2])) fail("a z is not 0, but dimension=2. Remove that setting.");
      Tree& list = body.add(momentum ? "velocity" : key, Tree::Kind::list);
      for (std::size_t axis = 0; axis < dimension_; ++axis) {
        std::string& text = list.add("", Tree::Kind::text, words[first + axis]).text;
        if (momentum) text += fmt::format("/{}", words[columns_.at("mass")]);
      }
    }
    return body;
  }

  std::string_view text_;
  std::string_view source_;
  std::uint32_t line_ = 0;
  std::map<std::string, std::string_view> settings_;
  std::size_t dimension_ = 3;
  std::map<std::string_view, std::size_t> columns_;
  std::size_t width_ = 0;
};

} // namespace

Tree parse_xyz(std::string_view text, std::string_view source) { return Frame(text, source).read(); }

} // namespace carom::detail
