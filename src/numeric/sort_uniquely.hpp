#pragma once

#include <algorithm>
#include <vector>

namespace carom::detail {

template <class Value> void sort_uniquely(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

} // namespace carom::detail
