#ifdef _WIN32
#include "system/system.hpp"

#include <windows.h>

// These need windows.h first.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace carom::detail::os {
namespace {

namespace fs = std::filesystem;

/// The C library's own opening would not let the file be renamed while it is open.
int open_shared(const fs::path& file, DWORD access, DWORD creation) {
  HANDLE handle = CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle != INVALID_HANDLE_VALUE) return _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY);
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND: errno = ENOENT; break;
  case ERROR_FILE_EXISTS: errno = EEXIST; break;
  case ERROR_DISK_FULL: errno = ENOSPC; break;
  case ERROR_INVALID_NAME: errno = EINVAL; break;
  default: errno = EACCES;
  }
  return -1;
}

bool seek(int descriptor, std::uint64_t position) {
  return _lseeki64(descriptor, static_cast<__int64>(position), SEEK_SET) >= 0;
}

unsigned int at_once(std::size_t bytes) { return static_cast<unsigned int>(std::min<std::size_t>(bytes, 1U << 30U)); }

} // namespace

// The standard's conversions would throw at a broken character. These put U+FFFD in its place.

fs::path path_of(std::string_view name) {
  const auto size = static_cast<int>(name.size());
  std::wstring wide(name.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, name.data(), size, wide.data(), size));
  return wide;
}

std::string name_of(const fs::path& path) {
  constexpr int most_bytes_a_unit = 3;
  const auto size = static_cast<int>(path.native().size());
  std::string name(path.native().size() * most_bytes_a_unit, '\0');
  name.resize(
      WideCharToMultiByte(CP_UTF8, 0, path.c_str(), size, name.data(), size * most_bytes_a_unit, nullptr, nullptr));
  return name;
}

int open_file(const fs::path& file, Opening opening) {
  if (opening == Opening::stream) return open_shared(file, GENERIC_WRITE, OPEN_EXISTING);
  return open_shared(file, GENERIC_READ | GENERIC_WRITE, opening == Opening::emptied ? CREATE_ALWAYS : OPEN_ALWAYS);
}

/// It has the permissions of its folder.
int create_draft(const fs::path& draft, const fs::path& /*target*/) {
  return open_shared(draft, GENERIC_WRITE, CREATE_NEW);
}

int duplicate_for_writing(int descriptor) { return _dup(descriptor); }
bool close_file(int descriptor) { return _close(descriptor) == 0; }

std::ptrdiff_t write_some(int descriptor, std::string_view bytes, std::optional<std::uint64_t> position) {
  return position && !seek(descriptor, *position) ? -1 : _write(descriptor, bytes.data(), at_once(bytes.size()));
}

std::ptrdiff_t read_at(int descriptor, std::string& bytes, std::uint64_t position) {
  return seek(descriptor, position) ? _read(descriptor, bytes.data(), at_once(bytes.size())) : -1;
}

bool sync_to_disk(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return true;
  const int descriptor = open_file(path, Opening::stream);
  if (descriptor < 0) return false;
  const bool synced = _commit(descriptor) == 0;
  return close_file(descriptor) && synced;
}

bool may_write(const fs::path& path) {
  constexpr int for_writing = 2;
  return _waccess(path.c_str(), for_writing) == 0;
}

std::optional<int> descriptor_number(const fs::path& name) {
  if (name == "/dev/stdout") return standard_output;
  return name == "/dev/stderr" ? std::optional(standard_error) : std::nullopt;
}

bool is_open_on(int /*descriptor*/, const fs::path& /*file*/) { return false; }

bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)), &mode) != 0;
}

bool names_a_terminal(const fs::path& file) { return _wcsicmp(file.c_str(), L"con") == 0; }
unsigned allowed_cores() { return 0; }
void ask_for_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

std::vector<std::string> start_program(int /*count*/, char** /*arguments*/) {
  for (const int descriptor : {0, standard_output}) _setmode(descriptor, _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int k = 1; k < count; ++k) arguments.push_back(name_of(wide[k]));
  LocalFree(wide);
  return arguments;
}

std::vector<int> ending_signals() { return {SIGINT, SIGTERM, SIGBREAK}; }

} // namespace carom::detail::os
#endif
