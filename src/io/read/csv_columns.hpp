// What the headings of a table of balls mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carom::detail {

struct Column {
  std::string_view name;
  /// The body's key that it fills, and the place within that key's list, if it has one.
  std::string_view key;
  int place = -1;
  bool numeric = true;
};

/// For each heading its column, or null if it is to be passed over.
std::vector<const Column*> columns_named(const std::vector<std::string>& headings);

/// The column that an unknown heading was probably meant for, among those that the table lacks; or null.
const Column* near_miss(std::string_view heading, const std::vector<const Column*>& columns);

} // namespace carom::detail
