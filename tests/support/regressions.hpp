// The scenes of tests/regressions/, each of which once showed a fault.
#pragma once

#include <carom/io.hpp>

#include <algorithm>
#include <filesystem>

namespace carom::test {

inline Scene regression(const std::string& name) { return read_scene(CAROM_TESTS "/regressions/" + name + ".json"); }

/// The names of the scenes in a folder, in order.
inline std::vector<std::string> regressions_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(CAROM_TESTS "/regressions/" + folder))
    names.push_back(folder + "/" + entry.path().stem().string());
  std::sort(names.begin(), names.end());
  return names;
}

} // namespace carom::test
