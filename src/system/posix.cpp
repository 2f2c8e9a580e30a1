#ifndef _WIN32
#include "system/system.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>

namespace carom::detail::os {

namespace fs = std::filesystem;

fs::path path_of(std::string_view name) { return name; }
std::string name_of(const fs::path& path) { return path.native(); }

int open_file(const fs::path& file, Opening opening) {
  if (opening == Opening::stream) return open(file.c_str(), O_WRONLY | O_CLOEXEC);
  return open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | (opening == Opening::emptied ? O_TRUNC : 0), 0666);
}

int create_draft(const fs::path& draft, const fs::path& target) {
  struct stat earlier{};
  const bool replaces = stat(target.c_str(), &earlier) == 0;
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  if (descriptor < 0 || !replaces) return descriptor;
  // Only root may give a file away, and no other group should gain what was this one's.
  const bool same_group = fchown(descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                          fchown(descriptor, static_cast<uid_t>(-1), earlier.st_gid) == 0;
  fchmod(descriptor, earlier.st_mode & (same_group ? 0777U : 0707U));
  return descriptor;
}

int duplicate_for_writing(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  return flags < 0 || (flags & O_ACCMODE) == O_RDONLY ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool close_file(int descriptor) { return close(descriptor) == 0; }

std::ptrdiff_t write_some(int descriptor, std::string_view bytes, std::optional<std::uint64_t> position) {
  return position ? pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(*position))
                  : write(descriptor, bytes.data(), bytes.size());
}

std::ptrdiff_t read_at(int descriptor, std::string& bytes, std::uint64_t position) {
  return pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(position));
}

bool sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // A folder may be writable but not readable.
  if (descriptor < 0) return errno == EACCES;
  const bool synced = fsync(descriptor) == 0 || errno == EINVAL;
  const int reason = errno;
  close(descriptor);
  errno = reason;
  return synced;
}

bool may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

std::optional<int> descriptor_number(const fs::path& name) {
  std::error_code ignored;
  if (!fs::equivalent(name.parent_path() / ".", "/dev/fd", ignored)) return std::nullopt;
  const std::string digits = name_of(name.filename());
  int descriptor = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), descriptor);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(descriptor) : std::nullopt;
}

bool is_open_on(int descriptor, const fs::path& file) {
  struct stat named{};
  struct stat opened{};
  return stat(file.c_str(), &named) == 0 && S_ISREG(named.st_mode) && fstat(descriptor, &opened) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

bool names_a_terminal(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_character_file(file, ignored)) return false;
  const int device = open(file.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (device < 0) return false;
  const bool terminal = is_terminal(device);
  close(device);
  return terminal;
}

unsigned allowed_cores() {
#ifdef __linux__
  // A job on a cluster is often given a few of a machine's cores.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return 0;
}

void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

std::vector<std::string> start_program(int count, char** arguments) {
  // A file that outgrows its quota is a failed write too.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  return {arguments + 1, arguments + count};
}

std::vector<int> ending_signals() {
  std::vector<int> signals{SIGINT, SIGTERM};
  for (const int signal : {SIGHUP, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
    struct sigaction earlier{};
    sigaction(signal, nullptr, &earlier);
    if (earlier.sa_handler != SIG_IGN) signals.push_back(signal);
  }
  return signals;
}

} // namespace carom::detail::os
#endif
