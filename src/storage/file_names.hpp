// What a file's name leads to.
#pragma once

#include <filesystem>
#include <optional>

namespace carom::detail {

/// The end of a chain of symbolic links, which need not exist.
std::filesystem::path link_target(std::filesystem::path file);

/// The open descriptor that a name stands for, as /dev/fd/3 does, or the file to which standard output was sent.
std::optional<int> descriptor_named(const std::filesystem::path& file);

/// A descriptor, a device or a pipe, which can be neither replaced nor read back.
bool is_stream(const std::filesystem::path& file);

/// For "a.xyz", the first of "a.old.xyz", "a.old2.xyz" and so on that is free.
std::filesystem::path free_old_name(const std::filesystem::path& file);

} // namespace carom::detail
