// State as bytes that are the same on every machine: little-endian, with no padding.
//
// One function serves both directions. A type joins in with a member `void persist(Archive&)`, or a
// free `void persist(Archive&, Type&)`, which calls `archive(field, field, ...)`.
#pragma once

#include "carom/vector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// Persists every field of `object`, which are named in order. It stops compiling when a field is added.
#define CAROM_PERSIST_ALL(archive, object, ...)                                                                        \
  {                                                                                                                    \
    auto& [__VA_ARGS__] = object;                                                                                      \
    (archive).label(#__VA_ARGS__);                                                                                     \
    (archive)(__VA_ARGS__);                                                                                            \
  }

namespace carom::detail {

class Archive {
public:
  using Sink = std::function<void(const char* bytes, std::size_t count)>;
  /// Gives all that is asked for, or throws.
  using Source = std::function<void(char* bytes, std::size_t count)>;

  /// The sink has everything once `finish` has been called.
  static Archive saving(Sink sink);
  /// Loading throws InputError if the `size` bytes cannot be what was saved.
  static Archive loading(Source source, std::uint64_t size);
  /// Moves no data, but adds to `outline` the types that it meets, for the tests that guard a layout.
  /// Each container stands for one default element.
  static Archive outlining(std::string& outline);

  bool is_loading() const { return static_cast<bool>(source_); }

  /// Loading overwrites the elements that a vector has, and adds or drops those at its end.
  template <class... Values> void operator()(Values&... values) { (transfer(values), ...); }

  /// The length of a list that the caller goes through itself. Each element must take a byte or more.
  std::size_t length(std::size_t count);
  /// Bytes whose count the caller knows.
  void transfer_bytes(char* bytes, std::size_t count);
  /// Words for the outline.
  void label(std::string_view text) {
    if (outline_ != nullptr) outline_->append(text) += ' ';
  }
  /// Throws if what was loaded cannot be right.
  void require(bool holds, std::string_view otherwise) const;
  /// From now on, loading throws at a real that is no number. It does not look into lists of plain numbers.
  void refuse_nan() { refuses_nan_ = true; }
  /// Unbounded while saving.
  std::uint64_t unread() const;
  /// Hands over the last bytes, or checks that all were read.
  void finish();

private:
  Archive() = default;

  /// Far above what a scene may hold, and far below what would use up the stack.
  static constexpr int deepest_list = 200;

  /// `std::size_t` is a `long`, which takes 64 bits here however wide it is in memory.
  template <class T>
  static constexpr bool is_narrow_long = (std::is_same_v<T, unsigned long> || std::is_same_v<T, long>) && sizeof(T) < 8;
  template <class T>
  static constexpr bool is_bulk =
      std::endian::native == std::endian::little &&
      (std::is_same_v<T, Vector> || (std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && !is_narrow_long<T>));

  template <class T> void transfer(T& value) {
    static_assert(!std::is_const_v<T>, "loading could not overwrite it");
    if constexpr (std::is_enum_v<T>) {
      auto number = static_cast<std::underlying_type_t<T>>(value);
      transfer(number);
      value = static_cast<T>(number);
    } else if constexpr (is_narrow_long<T>) {
      transfer_long(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      transfer_number(value);
    } else if constexpr (requires { value.persist(*this); }) {
      value.persist(*this);
    } else {
      persist(*this, value);
    }
  }

  template <class T> void transfer_number(T& value) {
    if (outline_ != nullptr) return label_number(std::is_floating_point_v<T>, sizeof value);
    char* bytes = reinterpret_cast<char*>(&value);
    if constexpr (std::endian::native == std::endian::big) std::reverse(bytes, bytes + sizeof value);
    if (end_ - place_ < sizeof value) {
      transfer_bytes(bytes, sizeof value);
    } else {
      char* buffered = buffer_.data() + place_;
      std::memcpy(is_loading() ? bytes : buffered, is_loading() ? buffered : bytes, sizeof value);
      place_ += sizeof value;
    }
    if constexpr (std::endian::native == std::endian::big) std::reverse(bytes, bytes + sizeof value);
    if constexpr (std::is_floating_point_v<T>) {
      if (refuses_nan_ && std::isnan(value)) require(false, "a real is no number");
    }
  }

  /// The largest value stays the largest, since it stands for "none".
  template <class T> void transfer_long(T& value) {
    using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    constexpr Wide widest = std::numeric_limits<Wide>::max();
    Wide wide = value == std::numeric_limits<T>::max() ? widest : value;
    transfer(wide);
    value = wide == widest ? std::numeric_limits<T>::max() : static_cast<T>(wide);
    require(wide == widest || wide == value, "a number is too large for this machine");
  }

  void transfer(bool& value);
  void transfer(std::string& text);
  void transfer(Vector& vector) { (*this)(vector.x, vector.y, vector.z); }
  void transfer(Quaternion& turn) { (*this)(turn.w, turn.x, turn.y, turn.z); }
  template <class A, class B> void transfer(std::pair<A, B>& pair) { (*this)(pair.first, pair.second); }

  template <class T, std::size_t Size> void transfer(std::array<T, Size>& items) {
    for (T& item : items) transfer(item);
  }

  template <class T> void transfer(std::optional<T>& maybe) {
    if (outline_ != nullptr) return outline_element<T>();
    bool present = maybe.has_value();
    transfer(present);
    if (!present) return maybe.reset();
    transfer(maybe ? *maybe : maybe.emplace());
  }

  template <class T, class Allocator> void transfer(std::vector<T, Allocator>& items) {
    if (outline_ != nullptr) return outline_element<T>();
    const std::size_t count = length(items.size());
    if constexpr (is_bulk<T>) {
      require(count <= unread() / sizeof(T), "a list is longer than the data");
      if (count > items.capacity()) items = std::vector<T, Allocator>(items.get_allocator());
      items.resize(count);
      transfer_bytes(reinterpret_cast<char*>(items.data()), count * sizeof(T));
    } else {
      if (count < items.size()) items.erase(items.begin() + static_cast<std::ptrdiff_t>(count), items.end());
      // A false count must not claim much more memory than the data could fill.
      if (count / 8 <= unread() / sizeof(T)) items.reserve(count);
      require(++depth_ <= deepest_list, "lists are nested too deep");
      for (T& item : items) transfer(item);
      while (items.size() < count) transfer(items.emplace_back());
      --depth_;
    }
  }

  template <class Key, class Less> void transfer(std::set<Key, Less>& set) { transfer_sorted<Key>(set); }
  template <class Key, class Value, class Less> void transfer(std::map<Key, Value, Less>& map) {
    transfer_sorted<std::pair<Key, Value>>(map);
  }
  template <class Item, class Sorted> void transfer_sorted(Sorted& items) {
    if (outline_ != nullptr) return outline_element<Item>();
    const std::size_t count = length(items.size());
    if (!is_loading()) {
      for (Item item : items) transfer(item); // NOLINT(performance-for-range-copy): keys are const
      return;
    }
    items.clear();
    for (std::size_t i = 0; i < count; ++i) {
      Item item{};
      transfer(item);
      items.insert(items.end(), std::move(item));
    }
  }

  template <class T> void outline_element() {
    static constexpr int deepest = 8; // A type may hold a list of itself.
    label("[");
    if (++depth_ <= deepest) {
      T item{};
      transfer(item);
    }
    --depth_;
    label("]");
  }

  void label_number(bool is_real, std::size_t size);

  Sink sink_;
  Source source_;
  std::string* outline_ = nullptr;
  int depth_ = 0;
  bool refuses_nan_ = false;
  /// Between `place_` and `end_` it is free while saving, and unread while loading.
  std::vector<char> buffer_;
  std::size_t place_ = 0;
  std::size_t end_ = 0;
  std::uint64_t left_in_source_ = 0;
};

template <class... Values> std::string to_bytes(const Values&... values) {
  std::string bytes;
  Archive archive = Archive::saving([&](const char* data, std::size_t count) { bytes.append(data, count); });
  archive(const_cast<Values&>(values)...); // Saving changes nothing.
  archive.finish();
  return bytes;
}

/// Throws InputError unless the bytes are just what `to_bytes` makes of such values.
template <class... Values> void from_bytes(std::string_view bytes, Values&... values) {
  Archive archive = Archive::loading(
      [&](char* data, std::size_t count) { bytes.remove_prefix(bytes.copy(data, count)); }, bytes.size());
  archive(values...);
  archive.finish();
}

} // namespace carom::detail
