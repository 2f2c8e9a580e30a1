#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

namespace carom::detail {

/// How far a file had been written.
struct FileMark {
  std::uint64_t size = 0;
  /// Of its last bytes, by which it is known again.
  std::uint64_t checksum = 0;
};

/// A file that is written under another name beside its place, and renamed when it is whole.
/// Devices and pipes, which cannot be replaced, are written directly.
class WholeFile {
public:
  /// Throws InputError now, before any work is spent, if the file could not be made.
  explicit WholeFile(const std::filesystem::path& file);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  /// Throws Error if an earlier write has failed.
  std::ostream& stream();
  void commit();
  /// The same, and it would outlast a power cut.
  void commit_to_disk();
  /// Names the draft after the file, so that one left by a killed process is replaced by the next.
  void use_steady_draft();

  /// Puts what has been written in place and on the disk. From then on the file grows there, in the open.
  FileMark publish();
  /// Goes on in the published file, which loses what follows the mark at the next write. False if the file is
  /// gone. Throws InputError if it is another.
  bool continue_from(const FileMark& mark);
  /// Lets readers of a published file see all that has been written.
  void flush_if_published();

private:
  void put_in_place();
  void sync(const std::filesystem::path& path) const;
  void sync_folder() const;
  [[noreturn]] void fail(const std::error_code& reason) const;
  void discard();

  std::string name_;
  std::filesystem::path target_;
  /// Empty when writing directly.
  std::filesystem::path draft_;
  /// Of a published file: the bytes that stay when it is opened.
  std::optional<std::uint64_t> kept_;
  std::ofstream out_;
};

} // namespace carom::detail
