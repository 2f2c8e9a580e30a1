// Typed reading of one object of a Tree, with messages that say where.
#pragma once

#include "io/read/expression.hpp"
#include "io/read/tree.hpp"
#include "numeric/vector_math.hpp"

#include <optional>

namespace carom::detail {

using Keys = std::vector<std::string_view>;

/// With those of the coefficients, which a scene, a surface and a pair all take.
inline Keys with_coefficients(Keys keys) {
  keys.insert(keys.end(), {"restitution", "friction", "stiffness", "rolling_resistance", "spinning_resistance",
                           "tangential_restitution", "youngs_modulus", "poisson_ratio"});
  return keys;
}

template <class Real> class Fields {
public:
  /// `subject` names the object in messages, such as `body "cue"`.
  Fields(const Tree& object, std::string_view source, std::string subject, int dimension)
      : object_(object), source_(source), subject_(std::move(subject)), dimension_(dimension) {
    if (object.kind != Tree::Kind::object) fail(object, "expected an object, in braces { }.");
  }

  Fields within(const Tree& object, const std::string& subject) const {
    Fields inner{object, source_, subject_.empty() ? subject : subject_ + ", " + subject, dimension_};
    inner.scene_file = scene_file;
    return inner;
  }
  /// Empty unless the scene is a file, which alone may name others.
  std::string_view scene_file;

  int dimension() const { return dimension_; }

  [[noreturn]] void fail(const Tree& at, std::string_view cause) const {
    refuse("{}, line {}: {}{}{}", source_, at.line, subject_, subject_.empty() ? "" : ": ", cause);
  }

  /// Refuses repeated keys, and those in neither list.
  void allow(const Keys& keys, const Keys& more = {}) const {
    for (auto item = object_.items.begin(); item != object_.items.end(); ++item) {
      if (std::count(keys.begin(), keys.end(), item->key) + std::count(more.begin(), more.end(), item->key) == 0) {
        Keys all = more;
        all.insert(all.end(), keys.begin(), keys.end());
        fail(*item, fmt::format("there is no key {} here. {}", in_quotes(item->key), suggestion(item->key, all)));
      }
      if (std::any_of(object_.items.begin(), item, [&](const Tree& earlier) { return earlier.key == item->key; })) {
        fail(*item, fmt::format("the key {} appears twice. Remove one.", in_quotes(item->key)));
      }
    }
  }

  const Tree* find(std::string_view key) const { return object_.find(key); }

  const Tree& need(std::string_view key) const {
    const Tree* item = find(key);
    if (item == nullptr) fail(object_, fmt::format("\"{}\" is missing. Add it.", key));
    return *item;
  }

  Real number(const Tree& item, std::string_view key) const {
    if (item.kind != Tree::Kind::number && item.kind != Tree::Kind::text) {
      const bool is_table = item.kind == Tree::Kind::list && (key == "restitution" || key == "friction");
      fail(item,
           fmt::format("\"{}\" must hold a number here.{}", key, is_table ? " A table belongs in \"pairs\"." : ""));
    }
    try {
      return evaluate<Real>(item.text);
    } catch (const InputError& error) {
      fail(item, fmt::format("in \"{}\", {}", key, error.what()));
    }
  }

  const std::vector<Tree>& list(const Tree& item, std::string_view key) const {
    if (item.kind != Tree::Kind::list) fail(item, fmt::format("\"{}\" must hold a list here, in brackets [ ].", key));
    return item.items;
  }

  const std::vector<Tree>& list(const Tree& item, std::string_view key, std::size_t size) const {
    if (list(item, key).size() != size) {
      fail(item, fmt::format("\"{}\" has a list of {}, but needs one of {} in this {}D scene.", key, item.items.size(),
                             size, dimension_));
    }
    return item.items;
  }

  Vec<Real> vector(const Tree& item, std::string_view key) const {
    Vec<Real> value;
    int axis = 0;
    for (const Tree& entry : list(item, key, dimension_)) value[axis++] = number(entry, key);
    return value;
  }

  std::string text(const Tree& item, std::string_view key) const {
    if (item.kind != Tree::Kind::text && item.kind != Tree::Kind::number)
      fail(item, fmt::format("\"{}\" must hold text, in quotes.", key));
    return item.text;
  }

  bool flag(const Tree& item, std::string_view key) const {
    const std::string word = lower_case(trimmed(item.text));
    if (word == "true" || word == "yes" || word == "t" || word == "1") return true;
    if (word == "false" || word == "no" || word == "f" || word == "0") return false;
    fail(item, fmt::format("\"{}\" must be true or false.", key));
  }

  /// The place of the item's word among `choices`.
  std::size_t choice(const Tree& item, const Keys& choices) const {
    const std::string word = lower_case(trimmed(text(item, item.key)));
    const auto found = std::find(choices.begin(), choices.end(), word);
    if (found == choices.end())
      fail(item, fmt::format("there is no {} {}. {}", item.key, in_quotes(word), suggestion(word, choices)));
    return static_cast<std::size_t>(found - choices.begin());
  }

  std::uint64_t whole_number(const Tree& item) const {
    const std::string_view digits = trimmed(item.text);
    if (!digits.empty() && digits.size() < 20 && digits.find_first_not_of("0123456789") == std::string_view::npos) {
      return std::stoull(std::string(digits));
    }
    const double value = to_double(number(item, item.key));
    if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
      fail(item, fmt::format("\"{}\" is {}, but must be a whole number from 0 to 1e15.", item.key, value));
    }
    return static_cast<std::uint64_t>(value);
  }

  // Each of these leaves its target as it is when the key is absent.

  void read(std::string_view key, Real& target) const {
    if (const Tree* item = find(key)) target = number(*item, key);
  }
  void read(std::string_view key, Vec<Real>& target) const {
    if (const Tree* item = find(key)) target = vector(*item, key);
  }
  void read(std::string_view key, std::string& target) const {
    if (const Tree* item = find(key)) target = text(*item, key);
  }
  void read(std::string_view key, bool& target) const {
    if (const Tree* item = find(key)) target = flag(*item, key);
  }
  template <class Value> void read(std::string_view key, std::optional<Value>& target) const {
    if (find(key) != nullptr) read(key, target.emplace());
  }
  void read_rough(std::string_view key, double& target) const {
    if (const Tree* item = find(key)) target = to_double(number(*item, key));
  }

  /// A number or a table.
  void read(std::string_view key, std::optional<Real>& value, BasicSpeedTable<Real>& table) const {
    const Tree* item = find(key);
    if (item == nullptr || item->kind != Tree::Kind::list) {
      read(key, value);
      return;
    }
    const auto is_row = [](const Tree& row) { return row.kind == Tree::Kind::list && row.items.size() == 2; };
    if (item->items.empty() || !std::all_of(item->items.begin(), item->items.end(), is_row))
      fail(*item, fmt::format("the table of \"{}\" needs rows of [speed, value], as in [[0, 0.9], [4, 0.6]].", key));
    for (const Tree& row : item->items) table.push_back({number(row.items[0], key), number(row.items[1], key)});
  }

  /// Those that a scene, a surface and a pair hold alike.
  template <class Holder> void read_coefficients(Holder& holder) const {
    read("rolling_resistance", holder.rolling_resistance);
    read("spinning_resistance", holder.spinning_resistance);
    read("tangential_restitution", holder.tangential_restitution);
    read("youngs_modulus", holder.youngs_modulus);
    read("poisson_ratio", holder.poisson_ratio);
  }

private:
  const Tree& object_;
  std::string_view source_;
  std::string subject_;
  int dimension_;
};

} // namespace carom::detail
