#include "storage/file_names.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <string>

namespace carom::detail {
namespace {

namespace fs = std::filesystem;

std::optional<int> number_in_descriptor_folder(const fs::path& file) {
  std::error_code ignored;
  if (!fs::equivalent(file.parent_path() / ".", "/dev/fd", ignored)) return std::nullopt;
  const std::string name = file.filename().string();
  int descriptor = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return error == std::errc() && end == name.data() + name.size() ? std::optional(descriptor) : std::nullopt;
}

} // namespace

fs::path link_target(fs::path file) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && !number_in_descriptor_folder(file); ++links) {
    std::error_code no_link;
    const fs::path next = fs::read_symlink(file, no_link);
    if (no_link) break;
    file = file.parent_path() / next;
  }
  return file;
}

std::optional<int> descriptor_named(const fs::path& file) {
  if (const std::optional<int> descriptor = number_in_descriptor_folder(link_target(file))) return descriptor;
  struct stat named{};
  if (stat(file.c_str(), &named) != 0 || !S_ISREG(named.st_mode)) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat opened{};
    if (fstat(descriptor, &opened) == 0 && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino)
      return descriptor;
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
    name.replace_extension(".old" + (count > 1 ? std::to_string(count) : "") + file.extension().string());
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(name, ignored))) return name;
  }
}

} // namespace carom::detail
