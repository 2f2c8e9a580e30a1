#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace carom::detail {

/// XXH3 of 64 bits, over bytes that come in parts.
class Checksum {
public:
  Checksum();
  Checksum(const Checksum&) = delete;
  Checksum& operator=(const Checksum&) = delete;
  ~Checksum();

  static std::uint64_t of(std::string_view bytes);

  void add(std::string_view bytes);
  std::uint64_t value() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace carom::detail
