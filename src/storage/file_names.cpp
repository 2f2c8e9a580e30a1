#include "storage/file_names.hpp"

#include "system/system.hpp"

#include <string>

namespace carom::detail {

namespace fs = std::filesystem;

fs::path link_target(fs::path file) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && !os::descriptor_number(file); ++links) {
    std::error_code no_link;
    const fs::path next = fs::read_symlink(file, no_link);
    if (no_link) break;
    file = file.parent_path() / next;
  }
  return file;
}

std::optional<int> descriptor_named(const fs::path& file) {
  if (const std::optional<int> descriptor = os::descriptor_number(link_target(file))) return descriptor;
  for (const int descriptor : {os::standard_output, os::standard_error}) {
    if (os::is_open_on(descriptor, file)) return descriptor;
  }
  return std::nullopt;
}

bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return descriptor_named(file) || fs::is_other(file, ignored);
}

fs::path free_old_name(const fs::path& file) {
  for (int count = 1;; ++count) {
    fs::path name = file;
    name.replace_extension(
        os::path_of(".old" + (count > 1 ? std::to_string(count) : "") + os::name_of(file.extension())));
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(name, ignored))) return name;
  }
}

} // namespace carom::detail
