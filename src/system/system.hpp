// All that differs between operating systems. posix.cpp and windows.cpp each have the whole of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::detail::os {

inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

// Text is UTF-8 everywhere. On Windows, `path(text)` and `path::string()` take it for another encoding, so names must
// pass through these two. Elsewhere a name's bytes are kept as they are, even if they are not UTF-8.

std::filesystem::path path_of(std::string_view name);
std::string name_of(const std::filesystem::path& path);

// Files go by descriptor. A negative one, a negative count or false is a failure, whose reason is in errno.

enum class Opening : std::uint8_t {
  /// A device or a pipe that is there.
  stream,
  /// To write and read back, with what it holds or without. It is made if need be.
  kept,
  emptied,
};

int open_file(const std::filesystem::path& file, Opening opening);
/// A new file, with the owner and the permissions of the one that it will replace. It may be renamed while it is open.
int create_draft(const std::filesystem::path& draft, const std::filesystem::path& target);
/// Fails unless it is open for writing.
int duplicate_for_writing(int descriptor);
bool close_file(int descriptor);
/// A stream has no position.
std::ptrdiff_t write_some(int descriptor, std::string_view bytes, std::optional<std::uint64_t> position);
std::ptrdiff_t read_at(int descriptor, std::string& bytes, std::uint64_t position);
/// Of a file or a folder. It passes over what the system cannot sync.
bool sync_to_disk(const std::filesystem::path& path);
bool may_write(const std::filesystem::path& path);

/// The number of a name such as /dev/fd/3.
std::optional<int> descriptor_number(const std::filesystem::path& name);
/// Whether the descriptor is open on this regular file.
bool is_open_on(int descriptor, const std::filesystem::path& file);
bool is_terminal(int descriptor);
bool names_a_terminal(const std::filesystem::path& file);

/// Those that this process may use. Zero if the system does not tell.
unsigned allowed_cores();
/// Only a hint.
void ask_for_huge_pages(void* memory, std::size_t bytes);

// For a program's own use.

/// Makes the standard streams carry bytes as they are, and a closed pipe a failed write. Returns the arguments as
/// UTF-8.
std::vector<std::string> start_program(int count, char** arguments);
/// The signals that ask a program to end, but for those that it was started to ignore, as under nohup.
std::vector<int> ending_signals();

} // namespace carom::detail::os
