#pragma once

#include "storage/archive.hpp"
#include "text/words.hpp"

namespace carom::detail {

/// Persists fields behind their count, so that a later release may add more at the end. Those that an
/// older file lacks keep their defaults.
class Record {
public:
  explicit Record(Archive& archive) : archive_(archive) {}

  void label(std::string_view names) { archive_.label(names); }

  template <class... Fields> void operator()(Fields&... fields) {
    std::uint8_t count = sizeof...(fields);
    archive_(count);
    if (count > sizeof...(fields)) refuse("a newer Carom wrote it, with settings that this one lacks. Use that one.");
    std::uint8_t done = 0;
    ((done++ < count ? archive_(fields) : void()), ...);
  }

private:
  Archive& archive_;
};

} // namespace carom::detail
