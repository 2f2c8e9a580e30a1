#pragma once

#include "io/checkpoint/sections.hpp"

#include <sstream>

namespace carom::test {

/// The checkpoint after `change(name, bytes)` of each section, with checksums that pass.
inline std::string with_sections_changed(std::string_view checkpoint,
                                         const std::function<void(std::string&, std::string&)>& change) {
  detail::SectionReader reader(std::make_unique<std::istringstream>(std::string(checkpoint)), checkpoint.size());
  std::string copy;
  detail::SectionWriter writer(&copy);
  for (const detail::Section& section : reader.sections()) {
    std::string name = section.name;
    std::string bytes(section.size, '\0');
    const auto transfer = [&](detail::Archive& archive) { archive.transfer_bytes(bytes.data(), bytes.size()); };
    reader.read(name, transfer);
    change(name, bytes);
    writer.add(name, transfer);
  }
  writer.commit();
  return copy;
}

} // namespace carom::test
